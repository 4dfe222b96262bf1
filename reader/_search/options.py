"""The options of search, research and summaries. The marks are those of `ReadOptions`."""
# ruff: noqa: RUF009  (it cannot see that an aliased Literal is immutable)

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from reader._declared import declare
from reader._errors import UsageError
from reader._providers.contract import Recency
from reader._providers.shortening import shortened
from reader._result import printable

MOST_QUERY_CHARS = 100_000
_MOST_USED_CHARS = 2_000
"""Some providers state no limit, but take the query in an address."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _Common:
    provider: str | None = declare(None, "Use this provider alone.", most=100)
    max_chars: int | None = declare(None, "The most characters to return; 0 lifts the bound.", least=0, setting=True)
    format: Literal["markdown", "json"] = declare("markdown", "Output format.")
    refresh: bool = declare(False, "Skip the cache.")
    timeout: float = declare(60.0, "Seconds allowed in all.", least=0.001, most=86_400)


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchOptions(_Common):
    max_results: int = declare(8, "Default 8.", least=1, most=50, tool=True)
    recency: Recency | None = declare(None, "Only pages this new.", tool=True)
    include_domains: tuple[str, ...] = declare((), "Only these domains.", most=20, tool=True)
    exclude_domains: tuple[str, ...] = declare((), "Never these domains.", most=20)


@dataclass(frozen=True, slots=True, kw_only=True)
class ResearchOptions(_Common):
    site: str | None = declare(None, "Docs URL: crawl it instead of searching.", tool=True)
    max_pages: int | None = declare(None, "The most pages to read: 5, or 25 on a site.", least=1, most=100)
    recency: Recency | None = declare(None, "Only pages this new.")
    include_domains: tuple[str, ...] = declare((), "Only these domains.", most=20)
    exclude_domains: tuple[str, ...] = declare((), "Never these domains.", most=20)


@dataclass(frozen=True, slots=True, kw_only=True)
class SummaryOptions(_Common):
    prompt: str | None = declare(None, "What to ask about the page.", most=20_000, tool=True)


class SummaryKeywords(TypedDict, total=False):
    """The options as keywords, for editors and type checkers. A test keeps the two alike."""

    provider: str | None
    max_chars: int | None
    format: Literal["markdown", "json"] | None
    refresh: bool | None
    timeout: float | None


class _FilterKeywords(SummaryKeywords, total=False):
    recency: Recency | None
    include_domains: str | Sequence[str] | None
    exclude_domains: str | Sequence[str] | None


class SearchKeywords(_FilterKeywords, total=False):
    max_results: int | None


class ResearchKeywords(_FilterKeywords, total=False):
    site: str | None
    max_pages: int | None


def checked_query(query: object, noun: str) -> str:
    if not isinstance(query, str) or not printable(query[: MOST_QUERY_CHARS + 1]).strip():
        raise UsageError(f"The {noun} is empty or is not text. Say what to look for.")
    if len(query) > MOST_QUERY_CHARS:
        raise UsageError(f"The {noun} has {len(query):,} characters; the limit is {MOST_QUERY_CHARS:,}. Shorten it.")
    return " ".join(printable(query).split())


def usable_part(query: str) -> tuple[str, tuple[str, ...]]:
    """As much of a long query as is searched for, and a note if that is not all."""
    used = shortened(query, _MOST_USED_CHARS)
    note = f"The query has {len(query):,} characters, so only its start and end were used."
    return used, () if used == query else (note,)
