"""`Reader`, which every interface wraps: it checks options, follows the settings, and adds search to the pipeline."""

from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack
from weakref import WeakSet

from reader._errors import ReaderError, UsageError
from reader._net.client import check_headers
from reader._net.identity import choose_identity
from reader._options import ReadKeywords, ReadOptions
from reader._pipeline.batch import in_order
from reader._pipeline.pipeline import Pipeline
from reader._pipeline.runtime import Runtime
from reader._result import Result
from reader._settings import Settings, load_settings, sources_stamp
from reader._views.asked import check_view

if TYPE_CHECKING:
    from reader._search.options import ResearchKeywords, SearchKeywords, SummaryKeywords
    from reader._search.results import Research, SearchResult, Summary
    from reader._site.kept.options import CrawlKeywords
    from reader._site.kept.report import CrawlReport
    from reader._site.options import MapKeywords
    from reader._site.results import SiteMap

T = TypeVar("T")


class Reader:
    """An asynchronous reader that keeps its connections and workers. It belongs to one event loop.

    `settings` override the environment and the settings files. With `isolated`, every page is extracted in
    a worker process, so that no page can stall or crash this one.
    """

    def __init__(self, settings: Mapping[str, object] | None = None, *, isolated: bool = False) -> None:
        self.runtime = Runtime(isolated=isolated)
        self._overrides = settings
        self._stamp = sources_stamp()
        self.pipeline = Pipeline(self._load_settings(), self.runtime)
        """The one for the present settings."""
        self._replaced: WeakSet[Pipeline] = WeakSet()
        """Those for earlier settings, for as long as reads still run in them."""

    async def read(self, url: str, **options: Unpack[ReadKeywords]) -> Result:
        """Read one address. `options` are the fields of `ReadOptions`. Raises `ReaderError`."""
        chosen = self.options(options, ReadOptions)
        return await self.pipeline.show(url, chosen)

    def read_many(self, urls: Iterable[str], **options: Unpack[ReadKeywords]) -> AsyncGenerator[Result | ReaderError]:
        """Each address's result or error, in input order, as soon as it is ready."""
        if isinstance(urls, str):
            raise UsageError("read_many takes a list of addresses, not one string. Use read for one.")
        chosen = self.options(options, ReadOptions)
        return in_order(
            urls, lambda url: self.pipeline.show(url, chosen), self.settings.concurrency, self.settings.per_host
        )

    async def search(self, query: str, **options: Unpack["SearchKeywords"]) -> "SearchResult":
        from reader._search.options import SearchOptions
        from reader._search.web import search

        chosen = self.options(options, SearchOptions)
        return await search(self.pipeline, query, chosen, by_operator=True)

    async def research(self, question: str, **options: Unpack["ResearchKeywords"]) -> "Research":
        from reader._search.options import ResearchOptions
        from reader._search.researcher import research

        chosen = self.options(options, ResearchOptions)
        return await research(self.pipeline, question, chosen, by_operator=True)

    async def crawl(self, url: str, **options: Unpack["CrawlKeywords"]) -> "CrawlReport":
        """Keep the whole site that `url` belongs to, or refresh the kept copy."""
        from reader._site.kept.keeping import keep_site
        from reader._site.kept.options import CrawlOptions

        output, progress = options.pop("output", None), options.pop("progress", None)
        chosen = self.options(options, CrawlOptions)
        return await keep_site(self.pipeline, url, chosen, output, progress)

    async def summarize(self, url: str, prompt: str | None = None, **options: Unpack["SummaryKeywords"]) -> "Summary":
        from reader._search.options import SummaryOptions
        from reader._search.summary import summarize

        chosen = self.options({"prompt": prompt, **options}, SummaryOptions)
        return await summarize(self.pipeline, url, chosen, by_operator=True)

    async def site_map(self, url: str, query: str | None = None, **options: Unpack["MapKeywords"]) -> "SiteMap":
        """The pages of the site that `url` belongs to, or its best pages and symbols for `query`."""
        from reader._site.lookup import site_map
        from reader._site.options import MapOptions

        chosen = self.options({"query": query, **options}, MapOptions)
        return await site_map(self.pipeline, url, chosen)

    def options(self, given: Mapping[str, Any], kind: type[T], *, trusted: bool = True) -> T:
        """See `Settings.options`. Every call starts here, so this is also where a change of settings is noticed."""
        self.follow_settings()
        options = self.settings.options(given, kind, trusted=trusted)
        if isinstance(options, ReadOptions):
            choose_identity(options.browser, options.os)
            check_headers(options.headers)
            check_view(options)
        return options

    def follow_settings(self) -> None:
        """Take up any change in the environment or the settings files. Raises `SettingsError`."""
        stamp = sources_stamp()
        if stamp != self._stamp:
            successor = Pipeline(self._load_settings(), self.runtime)
            self._replaced.add(self.pipeline)
            self.pipeline, self._stamp = successor, stamp

    @property
    def settings(self) -> Settings:
        return self.pipeline.settings

    async def aclose(self) -> None:
        await self.runtime.aclose()
        for pipeline in (*self._replaced, self.pipeline):
            await pipeline.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def _load_settings(self) -> Settings:
        return load_settings(self._overrides)
