"""For an address that does not exist, the likeliest pages in its site's map, if that is already known."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from urllib.parse import unquote

from extractors.indexes import page_identity
from reader._cache.site_indexes import SiteIndex, SiteIndexCache, kept_map
from reader._errors import CacheError
from reader._pipeline.kept import KeptLookup
from reader._ranking.name_search import best_matches
from reader._ranking.near_paths import nearest_paths
from reader._urls import URL

_COUNT = 3


def advice_on_missing(cache: SiteIndexCache, kept: KeptLookup, url: URL) -> str:
    """For a page that the site says it lacks. It makes no request."""
    nearest = _nearest_pages(chain(cache.around(url.href), _kept_maps(cache, kept, url)), url)
    return f" The nearest in the site's map: {' '.join(nearest)}" if nearest else ""


def advice_in_outage(cache: SiteIndexCache, kept: KeptLookup, url: URL) -> str:
    """For a page that a kept site lacks, while the site itself cannot be asked."""
    if not (maps := list(_kept_maps(cache, kept, url))) or kept.page(url, any_spelling=True):
        return ""
    nearest = _nearest_pages(maps, url)
    advice = f"The nearest in its map: {' '.join(nearest)}" if nearest else "Look for it with map or research."
    return f" The site is kept, but not this page. {advice}"


def _kept_maps(cache: SiteIndexCache, kept: KeptLookup, url: URL) -> Iterator[SiteIndex]:
    with suppress(CacheError):
        for _, site in kept.sites_above(url, url):
            if (index := kept_map(site)) and cache.is_open_to_us(index.trail):
                yield index


def _nearest_pages(maps: Iterable[SiteIndex], url: URL) -> list[str]:
    missing = url.href + url.route
    for index in maps:
        pages = [page.url for page in index.pages() if page.url != missing]
        alike = nearest_paths(missing.removeprefix(index.root), [page.removeprefix(index.root) for page in pages])
        # A guessed address often names a symbol that has no page of its own.
        name = unquote(page_identity(missing).rpartition("/")[2]).removesuffix(".html")
        named = [match.entry.url for match in best_matches([index.names], name, _COUNT) if match.score > 0.3]
        found = [*(index.root + path for path in alike[:1]), *named, *(index.root + path for path in alike[1:])]
        if nearest := [each for each in dict.fromkeys(found) if each != missing]:
            return nearest[:_COUNT]
    return []
