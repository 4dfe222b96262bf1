"""The pages that one piece of research or one crawl loads, under one deadline."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._net.messages import Response
from reader._options import ReadOptions
from reader._page import Page
from reader._pipeline.pipeline import Pipeline
from reader._providers.contract import Progress
from reader._result import one_line
from reader._urls import without_credentials


class PageCollector:
    def __init__(self, pipeline: Pipeline, deadline: Deadline, refresh: bool, progress: Progress | None) -> None:
        self.pipeline = pipeline
        self.deadline = deadline
        self.refresh = refresh
        self.pages: list[Page] = []
        self.count = 0
        """Pages read, with those that are not quoted."""
        self.errors: list[tuple[str, ReaderError]] = []
        self.notes: list[str] = []
        self._progress = progress
        self._options = pipeline.settings.options({"refresh": refresh}, ReadOptions)

    async def load(
        self,
        url: str,
        on_redirect: Callable[[str], None] | None = None,
        on_reply: Callable[[Response], None] | None = None,
        **options: Any,
    ) -> Page | None:
        """The page, or None once its failure is recorded. It joins `pages` only through `keep`."""
        if self._progress:
            self._progress(f"Reading {one_line(without_credentials(url), 200)}")
        timeout = round(max(min(self._options.timeout, self.deadline.remaining), 0.01), 2)
        try:
            chosen = replace(self._options, timeout=timeout, **options)
            return await self.pipeline.load(url, chosen, on_redirect=on_redirect, on_reply=on_reply, to_quote=True)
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
