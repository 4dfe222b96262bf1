"""The one pipeline: URL, guard, cache, fetch, extract, view."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from extractors.sites import with_sheet_in_query
from reader._cache import PageCache, Snapshot, Store
from reader._deadline import Deadline
from reader._errors import HTTPStatusError, InvalidURL, NetworkError, ReaderError, translating
from reader._net.client import Client
from reader._net.messages import Response
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._page import Page
from reader._pipeline.batch import in_order
from reader._pipeline.cache_keys import credentials_digest
from reader._pipeline.purpose import Purpose
from reader._pipeline.runtime import LOADED_AFTER_EXTRACTION, Runtime
from reader._pipeline.stores import open_gate
from reader._result import Result
from reader._settings import Settings
from reader._urls import URL, parse_url, without_credentials

if TYPE_CHECKING:
    from reader._cache.site_indexes import SiteIndexCache
    from reader._pipeline.acquisition import Acquisition
    from reader._pipeline.kept import KeptLookup
    from reader._pipeline.loader import Loader
    from reader._pipeline.saved_file import SavedFile
    from reader._views.viewer import Viewer
    from reader._workers.pool import Workers

LoadListener = Callable[[Page | ReaderError], None]

_QUICK_VIEW_CHARS = 60_000
_LOADED_BY_A_FIRST_READ = (
    "reader._cache.disk",
    *LOADED_AFTER_EXTRACTION,
    "reader._pipeline.kept",
    "reader._pipeline.acquisition",
    "reader._net.transport",
    "reader._views.query",
)
_WARM_UP_PAUSE_SECONDS = 0.01


class Pipeline:
    """Built for one `Settings`. Whoever made `runtime` closes it."""

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self.settings = settings
        self._runtime = runtime
        self._gate = open_gate(settings)
        self.client = Client(settings.network(), runtime.network, self._gate)
        self.on_load: LoadListener = lambda outcome: None
        """Hears of every page that is loaded, and of every failure to load one."""

    @cached_property
    def store(self) -> Store:
        """Opened on first use, since reading a saved file needs none."""
        return self._runtime.store_for(self.settings)

    @cached_property
    def cache(self) -> PageCache:
        return PageCache(self.store, self.settings.cache_ttl)

    @cached_property
    def viewer(self) -> "Viewer":
        from reader._views.viewer import Viewer

        if not self.settings.semantic:
            return Viewer()
        from reader._ranking.semantic import Embedder

        return Viewer(Embedder(self.settings.semantic_model, self.store))

    @cached_property
    def site_indexes(self) -> "SiteIndexCache":
        from reader._cache.site_indexes import SiteIndexCache

        return SiteIndexCache(self.store, self.settings.cache_ttl, self.client)

    @cached_property
    def _loader(self) -> "Loader":
        from reader._pipeline.loader import Loader

        return Loader(self.settings, self.cache, self.client, self._gate)

    @property
    def workers(self) -> "Workers":
        return self._runtime.workers

    @property
    def kept(self) -> "KeptLookup":
        return self._loader.kept

    def is_open_to_us(self, snapshot: Snapshot) -> bool:
        return self._loader.is_open_to_us(snapshot)

    async def load(
        self,
        url: str,
        options: ReadOptions,
        *,
        on_redirect: Callable[[str], None] | None = None,
        to_quote: bool = False,
        to_save: bool = False,
        on_reply: Callable[[Response], None] | None = None,
    ) -> Page:
        """The whole page behind `url`, before any view of it. See `Purpose` for the keywords."""
        purpose = Purpose(on_redirect, to_quote, to_save, on_reply=on_reply)
        try:
            if not isinstance(url, str):
                raise InvalidURL(f"An address must be text, not {type(url).__name__}.")
            with translating(without_credentials(url)):
                parsed = parse_url(with_sheet_in_query(url))
                acquire = partial(self._acquire, parsed, options, purpose)
                try:
                    page = await self._loader.load(url, parsed, options, purpose, acquire)
                except NetworkError as error:
                    await self._add_advice_from_kept_site(error, parsed)
                    raise
                if other := (options.compare or "").strip():
                    page = replace(page, compared=await self._load_compared(other, parsed, options))
        except ReaderError as error:
            self.on_load(error)
            raise
        self.on_load(page)
        return page

    async def load_to_keep(
        self, url: URL, options: ReadOptions, on_redirect: Callable[[str], None], kept: Snapshot | None
    ) -> Snapshot:
        """From the site itself, which may confirm `kept`. It passes the cache by, so that a crawl evicts nothing."""
        with translating(url.href):
            self.client.guard.check_lists(url)
            deadline, purpose = Deadline(options.timeout), Purpose(on_redirect, to_quote=True, to_save=True)
            async with deadline.enforce(url.host):
                snapshot = await self._acquire(url, options, purpose, deadline, kept)
            final = parse_url(snapshot.final_url)
            return replace(snapshot, credentials=credentials_digest(final, self.settings, self.client.host_headers))

    async def load_file(self, file: "SavedFile", options: ReadOptions) -> Page:
        """The page that `file` holds, with no network and no cache."""
        with translating(file.label):
            deadline = file.deadline(options.timeout)
            async with deadline.enforce("the file"):
                response, max_bytes = file.as_response(), self.settings.max_bytes
                return file.page(await self.workers.extract(response, options.extraction(), deadline, max_bytes))

    async def show(self, url: str, options: ReadOptions) -> Result:
        return await self.view(await self.load(url, options), options)

    async def view(self, page: Page, options: ReadOptions) -> Result:
        with translating(page.url):
            is_searched, is_compared = options.query or options.find, page.previous or page.compared
            if len(page.document.markdown) > _QUICK_VIEW_CHARS or is_searched or is_compared:
                return await asyncio.to_thread(self.viewer.show, page, options)
            return self.viewer.show(page, options)

    async def show_together(
        self, urls: Sequence[str], options: ReadOptions, on_loaded: LoadListener | None = None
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
        with translating(without_credentials(url)):
            return await self._acquisition(parse_url(url), options, Purpose(), Deadline(options.timeout)).explain()

    async def explain_file(self, file: "SavedFile", options: ReadOptions) -> str:
        with translating(file.label):
            deadline = file.deadline(options.timeout)
            async with deadline.enforce("the file"):
                return await self.workers.explain(file.as_response(), options.extraction(), deadline)

    async def warm_up(self) -> None:
        """Load what a first read would wait for, in steps that can be cancelled. It leaves the cache untouched."""
        self.workers.expect_a_page()
        for module in _LOADED_BY_A_FIRST_READ:
            await asyncio.sleep(_WARM_UP_PAUSE_SECONDS)
            import_module(module)

    async def aclose(self) -> None:
        await self._gate.aclose()

    async def _load_compared(self, other: str, first: URL, options: ReadOptions) -> Page:
        try:
            if other.startswith(("./", "../", "/")):
                other = first.join(other).href
            # Custom headers are for the first origin only.
            headers = options.headers if parse_url(other).origin == first.origin else {}
            return await self.load(other, replace(options, compare=None, headers=headers))
        except ReaderError as error:
            error.message = f"The page to compare with, {without_credentials(other)[:300]}, failed. {error.message}"
            error.args = (error.message,)
            raise

    async def _add_advice_from_kept_site(self, error: ReaderError, url: URL) -> None:
        if self.kept.sites.folders():
            from reader._pipeline.nearest_pages import advice_in_outage

            error.message += await asyncio.to_thread(advice_in_outage, self.site_indexes, self.kept, url)
            error.args = (error.message,)

    async def _acquire(
        self, url: URL, options: ReadOptions, purpose: Purpose, deadline: Deadline, stale: Snapshot | None
    ) -> Snapshot:
        if not (options.provider or (stale and stale.validators)):
            self.workers.expect_a_page()
        try:
            return await self._acquisition(url, options, purpose, deadline).run(stale)
        except HTTPStatusError as error:
            if error.status in (404, 410):
                from reader._pipeline.nearest_pages import advice_on_missing

                if advice := await asyncio.to_thread(advice_on_missing, self.site_indexes, self.kept, url):
                    raise HTTPStatusError(error.message + advice, error.status) from None
            raise

    def _acquisition(self, url: URL, options: ReadOptions, purpose: Purpose, deadline: Deadline) -> "Acquisition":
        # Imported on use, so that a cache hit loads no extractor.
        from reader._pipeline.acquisition import Acquisition
        from reader._pipeline.attempt import Attempt

        attempt = Attempt(
            url=url,
            options=options,
            purpose=purpose,
            deadline=deadline,
            settings=self.settings,
            client=self.client,
            store=self.store,
            workers=self.workers,
            browser=self._runtime.browser,
        )
        return Acquisition(attempt)
