"""The options of a crawl. None is a tool's, since only the operator starts one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from reader._declared import declare

CrawlProgress = Callable[[str, int, int], None]
"""Is told the stage, how many pages of it are done, and how many are known. It may be called from any thread."""
WAITING = "Waiting"
"""The stage in which another crawl of the same site has yet to end."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlOptions:
    max_pages: int = declare(20_000, "The most pages to read.", least=1, most=200_000)
    timeout: float = declare(30.0, "Seconds allowed for each page.", least=0.001, most=86_400, setting=True)


class CrawlKeywords(TypedDict, total=False):
    max_pages: int | None
    timeout: float | None
    output: str | Path | None
    progress: CrawlProgress | None
