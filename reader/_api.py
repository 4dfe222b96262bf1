"""The module-level functions: one shared `Reader`, on an event loop of its own, for any thread or loop to use."""

import asyncio
import atexit
import os
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar, Unpack

from reader._errors import ReaderError
from reader._options import KeywordsAfterQuery, ReadKeywords
from reader._reader import Reader
from reader._result import Result

if TYPE_CHECKING:
    from reader._search.options import ResearchKeywords, SearchKeywords, SummaryKeywords
    from reader._search.results import Research, SearchResult, Summary
    from reader._site.kept.options import CrawlKeywords
    from reader._site.kept.report import CrawlReport
    from reader._site.options import MapKeywords
    from reader._site.results import SiteMap

T = TypeVar("T")
_Outcomes = AsyncGenerator[Result | ReaderError]


class _BackgroundReader:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, Reader] | None = None

    def submit(self, call: Callable[[Reader], Awaitable[T]]) -> Future[T]:
        with self._lock:
            if self._running is None:
                self._running = asyncio.new_event_loop(), Reader()
                threading.Thread(target=self._running[0].run_forever, name="reader", daemon=True).start()
            loop, reader = self._running

        async def run() -> T:
            return await call(reader)

        return asyncio.run_coroutine_threadsafe(run(), loop)

    def wait(self, call: Callable[[Reader], Awaitable[T]]) -> T:
        future = self.submit(call)
        try:
            # On Windows an endless wait does not notice Ctrl-C.
            while not future.done():
                with suppress(TimeoutError):
                    future.exception(0.2)
            return future.result()
        finally:
            future.cancel()

    def close(self) -> None:
        if self._running:
            with suppress(TimeoutError):
                self.submit(Reader.aclose).result(5)


_shared = _BackgroundReader()
atexit.register(_shared.close)
if hasattr(os, "register_at_fork"):
    # The loop's thread does not survive a fork.
    os.register_at_fork(after_in_child=_shared.reset)


def read(url: str, query: str | Sequence[str] | None = None, **options: Unpack[KeywordsAfterQuery]) -> Result:
    """Read one address. `options` are the fields of `ReadOptions`. Raises `ReaderError`."""
    return _shared.wait(lambda reader: reader.read(url, query=query, **options))


async def aread(url: str, query: str | Sequence[str] | None = None, **options: Unpack[KeywordsAfterQuery]) -> Result:
    return await asyncio.wrap_future(_shared.submit(lambda reader: reader.read(url, query=query, **options)))


def read_many(urls: Iterable[str], **options: Unpack[ReadKeywords]) -> Iterator[Result | ReaderError]:
    """Each address's result or error, in input order, as soon as it is ready."""
    outcomes = _begin(urls, options).result()
    try:
        while outcome := _shared.wait(lambda _: anext(outcomes, None)):
            yield outcome
    finally:
        _shared.submit(lambda _: outcomes.aclose())


async def aread_many(urls: Iterable[str], **options: Unpack[ReadKeywords]) -> AsyncIterator[Result | ReaderError]:
    outcomes = await asyncio.wrap_future(_begin(urls, options))
    try:
        while outcome := await asyncio.wrap_future(_shared.submit(lambda _: anext(outcomes, None))):
            yield outcome
    finally:
        _shared.submit(lambda _: outcomes.aclose())


def search(query: str, **options: Unpack["SearchKeywords"]) -> "SearchResult":
    return _shared.wait(lambda reader: reader.search(query, **options))


def research(question: str, **options: Unpack["ResearchKeywords"]) -> "Research":
    return _shared.wait(lambda reader: reader.research(question, **options))


def crawl(url: str, **options: Unpack["CrawlKeywords"]) -> "CrawlReport":
    """Keep the whole site that `url` belongs to, or refresh the kept copy."""
    return _shared.wait(lambda reader: reader.crawl(url, **options))


def summarize(url: str, prompt: str | None = None, **options: Unpack["SummaryKeywords"]) -> "Summary":
    return _shared.wait(lambda reader: reader.summarize(url, prompt, **options))


def site_map(url: str, query: str | None = None, **options: Unpack["MapKeywords"]) -> "SiteMap":
    """The pages of the site that `url` belongs to, or its best pages and symbols for `query`."""
    return _shared.wait(lambda reader: reader.site_map(url, query, **options))


def _begin(urls: Iterable[str], options: ReadKeywords) -> Future[_Outcomes]:
    # A generator must run on its caller's thread: on ours, one that itself reads would wait for ever.
    listed = urls if isinstance(urls, str) else list(urls)

    async def begin(reader: Reader) -> _Outcomes:
        return reader.read_many(listed, **options)

    return _shared.submit(begin)
