"""The options of a site's map. The marks are those of `ReadOptions`."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from reader._declared import declare


@dataclass(frozen=True, slots=True, kw_only=True)
class MapOptions:
    query: str | None = declare(None, "A symbol or a few words.", most=2_000, tool=True)
    max_results: int = declare(8, "The most addresses for a query.", least=1, most=100)
    offset: int = declare(0, "The pages to skip, to read on in the list.", least=0)
    max_chars: int | None = declare(None, "The most characters to return; 0 lifts the bound.", least=0, setting=True)
    format: Literal["markdown", "json"] = declare("markdown", "Output format.")
    refresh: bool = declare(False, "Skip the cache.")
    timeout: float = declare(60.0, "Seconds allowed in all.", least=0.001, most=86_400)


class MapKeywords(TypedDict, total=False):
    """The options after `query` as keywords, for editors and type checkers. A test keeps the two alike."""

    max_results: int | None
    offset: int | None
    max_chars: int | None
    format: Literal["markdown", "json"] | None
    refresh: bool | None
    timeout: float | None
