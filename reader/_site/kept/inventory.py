"""Lists the kept sites and removes them, for the operator."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from reader._cache.kept_sites import SiteFolder, SiteSummary, page_name
from reader._errors import CacheError
from reader._pipeline.kept import KeptLookup, spellings
from reader._result import duration
from reader._urls import URL


class ListedSite(NamedTuple):
    id: str
    site: str
    pages: int
    bytes: int
    age: int | None
    """Seconds since its last crawl began."""
    finished: bool

    def render(self) -> str:
        facts = [f"{self.pages:,} page{'' if self.pages == 1 else 's'}", f"{self.bytes / 1e6:.1f} MB"]
        facts += [] if self.age is None else [f"crawled {duration(self.age)} ago"]
        return f"{self.id}  {self.site}  {', '.join(facts)}{'' if self.finished else ', unfinished'}"


def list_sites(kept: KeptLookup) -> list[ListedSite]:
    return sorted(map(_listed, kept.sites.folders()), key=lambda site: site.site)


def remove_sites(kept: KeptLookup, ids: Collection[str], urls: Collection[URL]) -> list[ListedSite]:
    """Those with one of these ids, or whose root or start page is one of `urls`. Any other page removes no site."""
    addresses = [each for url in urls for each in spellings(url)]
    roots = {each.href.partition("?")[0] for each in addresses}
    places = {kept.site(each.href.partition("?")[0], each).path for each in addresses}
    starts = {page_name(kept.page_key(each)) for each in addresses}
    removed = []
    for folder in kept.sites.folders():
        summary = _summary(folder)
        if folder.path.name in ids or folder.path in places or summary.site in roots or summary.started_from in starts:
            removed.append(_listed(folder))
            folder.remove()
    return removed


def _listed(folder: SiteFolder) -> ListedSite:
    summary = _summary(folder)
    return ListedSite(
        id=folder.path.name,
        site=summary.site or "(its summary cannot be read)",
        pages=summary.pages if summary.finished else folder.count(),
        bytes=folder.size(),
        age=max(0, int(time.time() - summary.began)) if summary.began else None,
        finished=summary.finished,
    )


def _summary(folder: SiteFolder) -> SiteSummary:
    with suppress(CacheError):
        return folder.summary()
    return SiteSummary(site="(kept by a later release)")
