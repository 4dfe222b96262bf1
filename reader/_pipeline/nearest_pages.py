"""For an address that does not exist, the likeliest pages in its site's map, if that is already known."""

from urllib.parse import unquote

from extractors.indexes import page_identity
from reader._cache.site_indexes import SiteIndexCache
from reader._ranking.name_search import best_matches
from reader._ranking.near_paths import nearest_paths
from reader._urls import URL

_COUNT = 3


def nearest_pages(cache: SiteIndexCache, url: URL) -> list[str]:
    """It makes no request."""
    missing = url.href + url.route
    for index in cache.around(url.href):
        pages = [page.url for page in index.pages() if page.url != missing]
        alike = nearest_paths(missing.removeprefix(index.root), [page.removeprefix(index.root) for page in pages])
        # A guessed address often names a symbol that has no page of its own.
        name = unquote(page_identity(missing).rpartition("/")[2]).removesuffix(".html")
        named = [match.entry.url for match in best_matches([index.names], name, _COUNT) if match.score > 0.3]
        found = [*(index.root + path for path in alike[:1]), *named, *(index.root + path for path in alike[1:])]
        if nearest := [each for each in dict.fromkeys(found) if each != missing]:
            return nearest[:_COUNT]
    return []
