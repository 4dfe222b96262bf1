"""The one pipeline: URL, guard, cache, fetch, extract, view. Every interface wraps `Reader`."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from reader._cache import PageCache, Snapshot, open_store
from reader._deadline import Deadline
from reader._errors import InvalidURL, ReaderError, UsageError, translating
from reader._net.client import Client, Network, check_headers
from reader._net.gate import Gate, LocalGate
from reader._net.identity import choose_identity
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._page import Page
from reader._pipeline.batch import in_order
from reader._pipeline.loader import Loader
from reader._result import Result
from reader._settings import Settings, load_settings, sources_stamp
from reader._urls import URL, parse_url, without_credentials
from reader._views import Viewer
from reader._views.viewer import check_view

if TYPE_CHECKING:
    from reader._browser import Browser
    from reader._search import Research, SearchResult, Summary
    from reader._workers.pool import Workers

T = TypeVar("T")

_QUICK_VIEW_CHARS = 60_000


class _Configured:
    """The parts that depend on the settings, and are built anew when those change."""

    def __init__(self, reader: "Reader", settings: Settings) -> None:
        self.settings = settings
        self.gate: Gate = LocalGate()
        if settings.redis_url:
            from reader._redis.gate import RedisGate

            self.gate = RedisGate(settings.redis_url)
        self.client = Client(settings, reader.network, self.gate)
        self.cache = PageCache(open_store(settings), settings.cache_ttl)
        self.loader = Loader(settings, self.cache, self.client.guard, self.gate, reader._acquire)
        embedder = None
        if settings.semantic:
            from reader._ranking.semantic import Embedder

            embedder = Embedder(settings.semantic_model, self.cache.store)
        self.viewer = Viewer(embedder)


class Reader:
    """An asynchronous reader that keeps its connections and workers. It belongs to one event loop.

    `settings` override the environment and the settings files. With `isolated`, every page is extracted in
    a worker process, so that no page can stall or crash this one.
    """

    def __init__(self, settings: Mapping[str, object] | None = None, *, isolated: bool = False) -> None:
        self.network = Network()
        self._overrides = settings
        self._isolated = isolated
        self._stamp = sources_stamp()
        self._configured = _Configured(self, load_settings(settings))
        self._gates = [self._configured.gate]

    async def read(self, url: str, **options: Any) -> Result:
        """Read one address. `options` are the fields of `ReadOptions`. Raises `ReaderError`."""
        return await self.show(url, self.options(options, ReadOptions))

    def read_many(self, urls: Iterable[str], **options: Any) -> AsyncGenerator[Result | ReaderError]:
        """Each address's result or error, in input order, as soon as it is ready."""
        if isinstance(urls, str):
            raise UsageError("read_many takes a list of addresses, not one string. Use read for one.")
        chosen = self.options(options, ReadOptions)
        return in_order(urls, lambda url: self.show(url, chosen), self.settings.concurrency, self.settings.per_host)

    async def search(self, query: str, **options: Any) -> "SearchResult":
        from reader._search import SearchOptions, search

        return await search(self, query, self.options(options, SearchOptions))

    async def research(self, question: str, **options: Any) -> "Research":
        from reader._search import ResearchOptions, research

        return await research(self, question, self.options(options, ResearchOptions))

    async def summarize(self, url: str, prompt: str | None = None, **options: Any) -> "Summary":
        from reader._search import SummaryOptions, summarize

        return await summarize(self, url, self.options({"prompt": prompt, **options}, SummaryOptions))

    def options(self, given: Mapping[str, Any], kind: type[T], *, trusted: bool = True) -> T:
        """See `Settings.options`. Every call starts here, so this is also where a change of settings is noticed."""
        self.follow_settings()
        options = self.settings.options(given, kind, trusted=trusted)
        if isinstance(options, ReadOptions):
            choose_identity(options.browser, options.os)
            check_headers(options.headers)
            check_view(options)
        return options

    async def load(self, url: str, options: ReadOptions) -> Page:
        """The whole page behind `url`, before any view of it."""
        if not isinstance(url, str):
            raise InvalidURL(f"An address must be text, not {type(url).__name__}.")
        with translating(without_credentials(url)):
            return await self._configured.loader.load(url, parse_url(url), options)

    async def show(self, url: str, options: ReadOptions) -> Result:
        page = await self.load(url, options)
        with translating(url):
            slow = len(page.document.markdown) > _QUICK_VIEW_CHARS or options.query or options.find or page.previous
            if slow:
                return await asyncio.to_thread(self.viewer.show, page, options)
            return self.viewer.show(page, options)

    async def show_together(
        self, urls: Sequence[str], options: ReadOptions, on_loaded: Callable[[Page | ReaderError], None] | None = None
    ) -> list[Result | ReaderError]:
        """A batch for one tool result, whose pages share one budget. `on_loaded` hears of each as it arrives."""

        async def load(url: str) -> Page | ReaderError:
            outcome: Page | ReaderError
            try:
                outcome = await self.load(url, options)
            except ReaderError as error:
                outcome = error
            if on_loaded:
                on_loaded(outcome)
            return outcome

        outcomes = [each async for each in in_order(urls, load, self.settings.concurrency, self.settings.per_host)]
        pages = [outcome for outcome in outcomes if isinstance(outcome, Page)]
        failures = [len(str(each.to_dict()).encode()) + 100 for each in outcomes if not isinstance(each, Page)]
        reserved = 200 + sum(min(size, TOOL_RESULT_BYTES // len(urls)) for size in failures)
        with translating():
            shown = iter(await asyncio.to_thread(self.viewer.show_together, pages, options, reserved) if pages else [])
        return [next(shown) if isinstance(outcome, Page) else outcome for outcome in outcomes]

    async def explain(self, url: str, options: ReadOptions) -> str:
        """An HTML page that shows which blocks of the page selection keeps, with their scores."""
        from reader._pipeline.acquisition import Acquisition

        with translating(without_credentials(url)):
            return await Acquisition(self, parse_url(url), options, Deadline(options.timeout)).explain()

    def follow_settings(self) -> None:
        """Take up any change in the environment or the settings files. Raises `SettingsError`."""
        stamp = sources_stamp()
        if stamp != self._stamp:
            self._configured = _Configured(self, load_settings(self._overrides))
            self._gates.append(self._configured.gate)
            self._stamp = stamp

    @property
    def settings(self) -> Settings:
        return self._configured.settings

    @property
    def client(self) -> Client:
        return self._configured.client

    @property
    def cache(self) -> PageCache:
        return self._configured.cache

    @property
    def viewer(self) -> Viewer:
        return self._configured.viewer

    @cached_property
    def workers(self) -> "Workers":
        from reader._workers.pool import Workers

        return Workers(isolated=self._isolated)

    @cached_property
    def browser(self) -> "Browser":
        from reader._browser import Browser

        return Browser()

    async def aclose(self) -> None:
        if "browser" in vars(self):
            await self.browser.aclose()
        if "workers" in vars(self):
            await self.workers.aclose()
        for gate in self._gates:
            await gate.aclose()
        await self.network.aclose()
        self.cache.store.settle()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    async def _acquire(self, url: URL, options: ReadOptions, deadline: Deadline, stale: Snapshot | None) -> Snapshot:
        # Imported on use, so that a cache hit loads no extractor.
        from reader._pipeline.acquisition import Acquisition

        return await Acquisition(self, url, options, deadline).run(stale)
