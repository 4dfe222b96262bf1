"""The pages that one piece of research reads, and the evidence that they give."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._options import ReadOptions
from reader._page import Page
from reader._providers.contract import Progress
from reader._providers.failover import Failure
from reader._result import one_line, printable
from reader._search.results import Research, Source, fit
from reader._urls import parse_url, without_credentials
from reader._views import Evidence

if TYPE_CHECKING:
    from reader._reader import Reader

USUAL_CHARS = 10_000
_UNBOUNDED_CHARS = 1_000_000
_MOST_UNREAD = 10


class Reading:
    def __init__(self, reader: "Reader", deadline: Deadline, refresh: bool, progress: Progress | None) -> None:
        self.reader = reader
        self.deadline = deadline
        self.refresh = refresh
        self.pages: list[Page] = []
        self.count = 0
        """Pages read, with those that are not quoted."""
        self.errors: list[tuple[str, ReaderError]] = []
        self.notes: list[str] = []
        self._progress = progress
        self._options = replace(reader.settings.options({"refresh": refresh}, ReadOptions), to_quote=True)

    async def load(self, url: str, **options: Any) -> Page | None:
        """The page, or None once its failure is recorded. It joins `pages` only through `keep`."""
        if self._progress:
            self._progress(f"Reading {one_line(without_credentials(url), 200)}")
        timeout = round(max(min(self._options.timeout, self.deadline.remaining), 0.01), 2)
        try:
            return await self.reader.load(url, replace(self._options, timeout=timeout, **options))
        except ReaderError as error:
            self.errors.append((without_credentials(url), error))
            return None

    def keep(self, page: Page, *, quotable: bool = True) -> None:
        self.count += 1
        if quotable and all(page.digest != other.digest for other in self.pages):
            self.pages.append(page)

    async def read(self, urls: Sequence[str]) -> int:
        """Read these at once, and say how many could be."""
        pages = [page for page in await asyncio.gather(*map(self.load, urls)) if page]
        for page in pages:
            self.keep(page)
        return len(pages)

    async def evidence(self, question: str, max_chars: int | None, about: Research) -> Research:
        """`about`, filled with the best passages of the pages."""
        unread = tuple(
            Failure(one_line(url, 300), error.kind, one_line(error.message, 300)) for url, error in self.errors
        )
        if len(unread) > _MOST_UNREAD:
            about = replace(about, notes=(*about.notes, f"{len(unread)} pages could not be read; the first are named."))
        about = replace(about, unread=unread[:_MOST_UNREAD], pages_read=self.count, notes=(*about.notes, *self.notes))

        def draw(room: int) -> Research:
            return _quote(self.reader.viewer.best_passages(self.pages, question, room), about, room)

        room = USUAL_CHARS if max_chars is None else max_chars or _UNBOUNDED_CHARS
        return await asyncio.to_thread(fit, draw, room, max_chars, lambda result: len(result.content))


def _quote(passages: Sequence[Evidence], about: Research, room: int) -> Research:
    numbers: dict[Source, int] = {}
    quotes = []
    for page, section, offset, text, _ in passages:
        source = Source(one_line(page.document.title or parse_url(page.final_url).host, 200), page.final_url)
        number = numbers.setdefault(source, len(numbers) + 1)
        quotes.append(
            f"[{number}] {one_line(' > '.join(section[-2:]) or source.title, 100)} @{offset}\n{printable(text).strip()}"
        )
    if not quotes or room == 1:
        return replace(about, notes=(*about.notes, "No passage matches, or none fits. Reword the question."))
    return replace(about, content="\n\n".join(quotes), sources=tuple(numbers))
