"""The bodies of recent replies. Fitting and encoding a view is most of what a cached read costs."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVarTuple

from cachetools import LRUCache

from reader._errors import translating
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result
from reader._views.viewer import Viewer

Details = TypeVarTuple("Details")

_MOST_BYTES = 16_000_000
_ENTRY_BYTES = 1000


class ReplyCache:
    """The page is loaded every time, so freshness, the guard and custom headers are still the pipeline's to judge."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._recent: LRUCache[str, tuple[int, bytes]] = LRUCache(_MOST_BYTES, getsizeof=lambda entry: entry[0])

    async def body(
        self, page: Page, options: ReadOptions, write: Callable[[Result, *Details], str], *details: *Details
    ) -> bytes:
        """What `write` makes of the view. It must depend on its arguments alone, and not on the result's age."""
        key = repr((page.url, page.digest, page.fetched_at, page.notes, options, write, details))
        reusable = page.cached and page.previous is None and page.compared is None
        if reusable and key in self._recent:
            return self._recent[key][1]
        with translating(page.url):
            body = await asyncio.to_thread(lambda: write(self._viewer.show(page, options), *details).encode())
        size = len(key) + len(body) + _ENTRY_BYTES
        if reusable and size < _MOST_BYTES // 4:
            self._recent[key] = size, body
        return body


def age_of(page: Page) -> int:
    return max(0, int(time.time() - page.fetched_at)) if page.cached else 0


def noting_cut(result: Result) -> Result:
    """For the forms that promise a whole page and have no next offset."""
    if result.next_offset is None:
        return result
    return result.noting(
        f"The content is cut at character {result.next_offset} of {result.total_chars}. "
        f"POST /v1/fetch with offset {result.next_offset} gives the rest."
    )
