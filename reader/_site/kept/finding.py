"""Finds the kept site that an address stands for, if this process could have crawled it itself."""

import time
from typing import NamedTuple

from extractors.indexes import page_identity
from reader._cache.kept_sites import KeptSite
from reader._pipeline.pipeline import Pipeline
from reader._result import duration
from reader._urls import URL, parse_url


class FoundSite(NamedTuple):
    site: KeptSite
    root: str
    folder: str
    """The folder below `root` that the address names, if it names one."""


def find_kept_site(pipeline: Pipeline, url: URL) -> FoundSite | None:
    """For its root or one of its pages. Any other address under the root may be of another site."""
    lookup = pipeline.kept
    if not lookup.sites.folders():
        return None
    pipeline.client.guard.check_lists(url)
    page = lookup.page(url, any_spelling=True)
    final = parse_url(page.snapshot.final_url) if page else url
    for root, site in lookup.sites_above(final, url):
        is_root = page_identity(final.href.partition("?")[0]) == page_identity(root)
        if page and not is_root:
            sample = site.page(lookup.page_key(final))
        else:
            sample = next(filter(None, (site.page(label.key) for label in site.labels())), None) if is_root else None
        if sample and pipeline.is_open_to_us(sample.snapshot):
            return FoundSite(site, root, url.href if url.href.endswith("/") and not is_root else "")
    return None


def describe_age(when: float) -> str:
    return f"{duration(max(0, int(time.time() - when)))} ago" if when else "at an unknown time"
