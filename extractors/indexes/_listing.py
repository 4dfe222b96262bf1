"""Chooses the readers for a site, and joins what they find into one list within the limits."""

import re
import struct
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from urllib.parse import quote, unquote

from extractors._errors import NoContent
from extractors.indexes._files import File, Files, FilesWanted
from extractors.indexes._model import MapEntry, Site, SiteListing, page_identity, split_anchor

GENERATORS = {
    "rustdoc": "rustdoc",
    "javadoc": "Javadoc",
    "doxygen": "Doxygen",
    "typedoc": "TypeDoc",
    "mdbook": "mdBook",
    "mkdocs": "MkDocs",
    "vitepress": "VitePress",
    "docusaurus": "Docusaurus",
    "docsify": "docsify",
    "sphinx": "Sphinx",
}
"""Each is a module with `find(page) -> Site | None` and `read(site, page, files) -> SiteListing`.

One whose index leaves out the members of types has `read_details(site, file) -> list[MapEntry]` too.
"""
MAX_ENTRIES = 300_000
_MAX_TEXT_CHARS = 20_000_000
_MAX_TITLE_CHARS = 200
_MAX_ANCHOR_CHARS = 1_000
_MAX_URL_CHARS_IN_ALL = 40_000_000
_FEWEST_PAGES = 2
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    struct.error,
    zlib.error,
)
_PLAIN_ANCHOR = re.compile(r"[\w#?=.,:;()%/$@!*+&~\[\]-]*+", re.ASCII)


def find_site(page: File) -> Site:
    """The site that `page` belongs to. Raises `Moved` if the page only leads on to another."""
    navigation = _reader("navigation")
    start = navigation.parse_start(page)
    for name in GENERATORS:
        try:
            site: Site | None = _reader(name).find(start)
        except _DAMAGE:
            continue
        if site and _is_around(site, page.url):
            return site._replace(generator=name, translations=navigation.translations(start, site))
    plain: Site = navigation.find(start)
    return plain._replace(translations=navigation.translations(start, plain))


def list_site(
    site: Site, page: File, fetched: Mapping[str, File | None], sitemaps: Iterable[str] = (), may_crawl: bool = True
) -> SiteListing:
    """The site's pages, each before what is in it. `sitemaps` are those that its robots.txt names.

    Raises `FilesWanted` until `fetched` has every file that is needed, with None for one that cannot be had.
    """
    navigation, files = _reader("navigation"), Files(fetched)
    start = navigation.parse_start(page)
    found: list[SiteListing] = []
    if site.generator:
        read = partial(_reader(site.generator).read, site, start, files)
        found += _read_all({f"{GENERATORS[site.generator]} index": read})
    if not any(listing.entries and (listing.has_anchors or listing.sources) for listing in found):
        readers = {
            "sitemap": partial(_reader("sitemaps").read, site, start, files, sitemaps),
            "llms.txt": partial(_reader("llms_txt").read, site, files),
        }
        if not site.generator:
            readers["objects.inv"] = partial(_reader("sphinx").read_inventory, site, files)
        found += _read_all(readers)
        is_listed = _lists_pages(site, found)
        found.append(navigation.read(site, start, files, may_crawl and not is_listed))
        found[-1].needs_crawl = not (is_listed or may_crawl)
    return _joined(site, found)


def list_details(site: Site, file: File) -> list[MapEntry]:
    """The symbols and sections in one of the site's pages, or in a file that its `SiteListing` names."""
    reader = _reader(site.generator or "navigation")
    read = getattr(reader, "read_details", _reader("navigation").read_details)
    try:
        return _joined(site, [SiteListing(read(site, file))]).entries
    except (*_DAMAGE, NoContent):
        return []


def list_members(site: Site, url: str, fetched: Mapping[str, File | None]) -> SiteListing:
    """The qualified names in a listing's `member_index`. Raises `FilesWanted`, as `list_site` does."""

    def read() -> SiteListing:
        return SiteListing(_reader(site.generator).read_members(site, url, Files(fetched)))

    return _joined(site, _read_all({"index of members": read}))


def _is_around(site: Site, url: str) -> bool:
    """A page cannot speak for a folder that it is not in."""
    top = site.base or site.root
    is_folder = top.count("/") >= 3 and top.endswith("/") and site.root.endswith("/")
    return is_folder and site.root.startswith(top) and f"{url.partition('?')[0]}/".startswith(top)


def _read_all(readers: Mapping[str, Callable[[], SiteListing]]) -> list[SiteListing]:
    """A file that is damaged costs only its own entries. What the readers want is asked for together."""
    found, wanted = [], []
    for name, read in readers.items():
        try:
            found.append(read())
        except FilesWanted as more:
            wanted += more.urls
        except (*_DAMAGE, NoContent) as error:
            reason = str(error).rstrip(".") if isinstance(error, NoContent) else "it is not in the expected form"
            found.append(SiteListing(notes=[f"The site's {name} was left out: {reason}."]))
    if wanted:
        raise FilesWanted(wanted)
    return found


def _lists_pages(site: Site, listings: list[SiteListing]) -> bool:
    joiner, entries = _Joiner(site), (entry for listing in listings for entry in listing.entries)
    return any(joiner.add(entry) and len(joiner) >= _FEWEST_PAGES for entry in entries)


def _joined(site: Site, listings: list[SiteListing]) -> SiteListing:
    joiner, whole = _Joiner(site), SiteListing()
    for listing in listings:
        if sum(map(joiner.add, listing.entries)):
            whole.sources += listing.sources
            whole.has_anchors |= listing.has_anchors
        whole.notes += listing.notes
        whole.files_by_initial |= listing.files_by_initial
        whole.page_sources |= listing.page_sources
        whole.member_index = whole.member_index or listing.member_index
        whole.member_files += listing.member_files
        whole.needs_crawl |= listing.needs_crawl
    whole.entries, whole.other_editions = joiner.entries(), sorted(joiner.edition_folders)
    if joiner.over_limit:
        whole.notes.append(f"The site lists more than a map holds: {joiner.over_limit:,} entries were left out.")
    if joiner.text_room < 0:
        whole.notes.append("The site's index has more text than a map holds, so some pages are known by title only.")
    if joiner.other_editions:
        whole.notes.append(f"Pages of other versions or languages were left out: {joiner.other_editions:,}.")
    return whole


class _Joiner:
    """Keeps one spelling of each page within the site, and each of its anchors once."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._titles: dict[str, str] = {}
        self._texts: dict[str, list[str]] = {}
        self._inner: dict[tuple[str, str], MapEntry] = {}
        self._spellings: dict[str, str] = {}
        self._locate = cache(self._spelling)
        self._url_room = _MAX_URL_CHARS_IN_ALL
        self.edition_folders: set[str] = set()
        self.text_room = _MAX_TEXT_CHARS
        self.over_limit = self.other_editions = 0

    def __len__(self) -> int:
        return len(self._titles) + len(self._inner)

    def add(self, entry: MapEntry) -> bool:
        if not all(isinstance(field, str) for field in entry):
            return False
        if len(self) >= MAX_ENTRIES or self._url_room < 0:
            self.over_limit += 1
            return False
        reference, anchor = split_anchor(entry.url)
        if len(anchor) > _MAX_ANCHOR_CHARS or not (page := self._locate(reference)):
            return False
        self._url_room -= len(page) + len(anchor)
        title = " ".join(entry.title[:_MAX_TITLE_CHARS].split())
        self._titles[page] = self._titles.get(page) or (title if entry.kind == "page" else "")
        url = page + (anchor if _PLAIN_ANCHOR.fullmatch(anchor) else _escaped(anchor))
        # `/` and `/#/` are one page, but an anchor of the one spelling means something else after the other.
        is_in_page = not anchor or split_anchor(url)[0] == page
        if title and is_in_page and (entry.kind != "page" or title != self._titles[page]):
            self._inner.setdefault(
                (url, title), MapEntry(url, title, "symbol" if entry.kind == "symbol" else "section")
            )
        self.text_room -= len(entry.text)
        if entry.text and self.text_room >= 0:
            self._texts.setdefault(page, []).append(entry.text)
        return True

    def entries(self) -> list[MapEntry]:
        pages = [
            MapEntry(url, title or self._title_from_path(url), "page", " ".join(self._texts.get(url, ())))
            for url, title in self._titles.items()
        ]
        entries = [*pages, *self._inner.values()]
        if not self.edition_folders:
            return entries
        return [entry for entry in entries if page_identity(entry.url) not in self.edition_folders]

    def _spelling(self, reference: str) -> str:
        from extractors._urls import resolve_page  # Imported on use: a cached map needs no resolver.

        url = resolve_page(self._site.root, reference or "./")
        if not self._site.contains(url):
            if self._site.is_other_edition(url):
                self.other_editions += 1
                self.edition_folders.add(self._site.root + url.removeprefix(self._site.root).partition("/")[0])
            return ""
        return self._spellings.setdefault(page_identity(url), url)

    def _title_from_path(self, url: str) -> str:
        name = unquote(page_identity(url).rpartition("/")[2])
        return " ".join(re.sub(r"\.html?$", "", name).split())[:_MAX_TITLE_CHARS]


def _escaped(anchor: str) -> str:
    return quote(anchor, safe="#?=,:;()%/$@!*+&[]", errors="replace")


def _reader(name: str) -> ModuleType:
    return import_module(f"extractors.indexes.{name}")
