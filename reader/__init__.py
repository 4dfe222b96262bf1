"""A keyless web reader for coding agents: `read(url).content` is the page's main content, as Markdown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reader._errors import (
    AccessWall,
    BlockedAddress,
    BotWall,
    CacheError,
    EmptyShell,
    HTTPStatusError,
    InternalError,
    InvalidURL,
    NetworkError,
    NoContent,
    Overloaded,
    ProviderError,
    ReaderError,
    SectionNotFound,
    SettingsError,
    Timeout,
    TooLarge,
    TooManyRedirects,
    UnsupportedType,
    UsageError,
)
from reader._version import __version__

if TYPE_CHECKING:
    from reader._api import aread, aread_many, crawl, read, read_many, research, search, site_map, summarize
    from reader._options import ReadOptions
    from reader._reader import Reader
    from reader._result import Result
    from reader._search.results import Research, SearchResult, Summary
    from reader._site.kept.report import CrawlReport
    from reader._site.results import SiteMap

__all__ = [
    "AccessWall",
    "BlockedAddress",
    "BotWall",
    "CacheError",
    "CrawlReport",
    "EmptyShell",
    "HTTPStatusError",
    "InternalError",
    "InvalidURL",
    "NetworkError",
    "NoContent",
    "Overloaded",
    "ProviderError",
    "ReadOptions",
    "Reader",
    "ReaderError",
    "Research",
    "Result",
    "SearchResult",
    "SectionNotFound",
    "SettingsError",
    "SiteMap",
    "Summary",
    "Timeout",
    "TooLarge",
    "TooManyRedirects",
    "UnsupportedType",
    "UsageError",
    "__version__",
    "aread",
    "aread_many",
    "crawl",
    "read",
    "read_many",
    "research",
    "search",
    "site_map",
    "summarize",
]

_HOMES = {"ReadOptions": "_options", "Reader": "_reader", "Result": "_result", "SiteMap": "_site.results"}
_HOMES |= {"CrawlReport": "_site.kept.report"}
_HOMES |= dict.fromkeys(("Research", "SearchResult", "Summary"), "_search.results")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Worker processes and `reader extract` import this package, and need no event loop or client.
        if name not in __all__:
            raise AttributeError(f"module 'reader' has no attribute {name!r}")
        return getattr(import_module(f"reader.{_HOMES.get(name, '_api')}"), name)
