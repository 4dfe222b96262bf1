"""Which kept site or kept page an address belongs to, for a process with these settings."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from extractors import ExtractOptions
from reader._cache.kept_sites import KeptPage, KeptSite, KeptSites
from reader._cache.snapshot import Snapshot
from reader._net.host_headers import HostHeaders
from reader._options import ReadOptions
from reader._pipeline.cache_keys import credentials_digest
from reader._settings import APP, Settings
from reader._urls import URL, parse_url

_INDEX_FILES = ("index.html", "index.htm")
_MOST_FOLDERS = 40


class KeptLookup:
    """It only finds things. Whether a snapshot may be served is for `Loader.is_open_to_us` to say."""

    def __init__(self, settings: Settings, host_headers: HostHeaders) -> None:
        self._settings = settings
        self._host_headers = host_headers
        # Systems and people empty the usual cache folder, so there the sites go with the user's data instead.
        folder = Path(settings.cache_dir or platformdirs.user_data_path(APP, appauthor=False))
        with suppress(OSError):
            folder = folder.absolute()
        self.sites = KeptSites(folder)

    def page_key(self, url: URL) -> str:
        return f"{url.href}{url.route} {credentials_digest(url, self._settings, self._host_headers)}"

    def site(self, root: str, start: URL) -> KeptSite:
        """A query may be the token that opened the site, so it is part of the site's name."""
        return self.sites.site(f"{self.page_key(parse_url(root))} {start.href.partition('?')[2]}")

    def page(self, url: URL, *, any_spelling: bool = False) -> KeptPage | None:
        pages = (self.sites.page(self.page_key(each)) for each in (spellings(url) if any_spelling else [url]))
        return next(filter(None, pages), None) or self._docsify_page(url)

    def _docsify_page(self, url: URL) -> KeptPage | None:
        """Only there does `?id=` name a place in the page. For another site's script it may choose the page."""
        if "?id=" not in url.route:
            return None
        page = self.sites.page(self.page_key(url._replace(fragment=url.fragment.partition("?id=")[0])))
        return page if page and page.snapshot.document.source == "docsify" else None

    def copy_for(self, url: URL, options: ReadOptions, *, in_outage: bool) -> Snapshot | None:
        """While the site is down, the page's other spellings and a copy made with other options will do too."""
        if options.headers or options.provider or options.extraction().needs_markup:
            return None
        if not (page := self.page(url, any_spelling=in_outage)):
            return None
        snapshot = page.snapshot
        if page.extraction == extraction_of(options) and (options.render != "always" or snapshot.rendered):
            return snapshot
        note = "The kept copy was extracted with the crawl's options, not with those of this read."
        return replace(snapshot, notes=(note, *snapshot.notes)) if in_outage else None

    def sites_above(self, url: URL, asked: URL) -> Iterator[tuple[str, KeptSite]]:
        """The kept sites in whose folders `url` lies, innermost first, each with its root."""
        steps = url.href.partition("?")[0].rstrip("/").split("/")[: 3 + _MOST_FOLDERS]
        for depth in range(len(steps), 2, -1):
            root = "/".join(steps[:depth]) + "/"
            for start in dict.fromkeys([asked, parse_url(root)]):
                if (site := self.site(root, start)).path.is_dir():
                    yield root, site


def spellings(url: URL) -> list[URL]:
    """`url` first, then the other addresses under which servers give a folder's page."""
    path, mark, query = url.href.partition("?")
    folder, _, name = path.rpartition("/")
    if name and name not in _INDEX_FILES:
        others = [] if name.endswith((".html", ".htm")) else [f"{path}/", f"{path}/{_INDEX_FILES[0]}"]
    else:
        others = [f"{folder}/{each}" for each in ("", *_INDEX_FILES) if each != name]
    return [url, *(parse_url(f"{other}{mark}{query}")._replace(fragment=url.fragment) for other in others)]


def extraction_of(options: ReadOptions) -> str:
    """The choices that shape a page's text. A kept page always has its list of links."""
    chosen = {name: getattr(options, name) for name in ExtractOptions.__dataclass_fields__ if name != "list_links"}
    return json.dumps({name: value for name, value in chosen.items() if value}, sort_keys=True)
