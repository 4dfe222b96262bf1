"""Sphinx: `objects.inv` has the symbols and labels, and `searchindex.js` the headings and each page's words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from extractors.indexes._files import Files, as_text, unpack
from extractors.indexes._model import MapEntry, Site, SiteListing, collected
from extractors.indexes._page import HtmlPage, without_tags
from extractors.indexes._scripts import value_after, with_quoted_keys

_INVENTORY_LINE = re.compile(
    r"""
    ^ (?P<name> .{1,500}? )             # It may hold spaces.
    [ ] (?P<role> [^\s:]++ : \S++ )     # py:method
    [ ] -?\d++                          # its rank in Sphinx's own search
    [ ] (?P<uri> \S*+ )                 # A final $ stands for the name,
    [ ] (?P<title> .* ) $               # and so does a lone hyphen here.
    """,
    re.MULTILINE | re.VERBOSE,
)
_INVENTORY_HEAD_LINES = 4
_OWN_PAGES = ("genindex", "modindex", "py-modindex", "search")
_OWN_SCRIPT = r"_static/(?:documentation_options|doctools)\.js"
_GENERAL_INDEX = r"genindex(?:\.html|/)$"
_HAS_QUOTED_KEYS = re.compile(r'setIndex\(\{\s*"')
_PART_OF_ONE_PAGE = re.compile(r"#document-[^#]*+(?=#)")
"""A one-page edition lists `#document-api#moor`, but the page has only `#moor`."""
_NO_TITLE = "<no title>"


class _Object(NamedTuple):
    name: str
    role: str
    uri: str
    title: str

    @property
    def is_page(self) -> bool:
        return self.role == "std:doc" and "#" not in self.uri

    def entry(self) -> MapEntry:
        title = "" if self.title == _NO_TITLE else self.title
        if self.role in ("std:doc", "std:label"):
            return MapEntry(self.uri, title, "page" if self.is_page else "section")
        return MapEntry(self.uri, self.name, "symbol")


def find(page: HtmlPage) -> Site | None:
    if (declared := page.attribute("html[data-content_root]", "data-content_root")) is not None:
        root = page.folder(declared)
    else:
        root = page.folder_of_asset(_OWN_SCRIPT) or page.folder_of_asset(_GENERAL_INDEX) or _folder_of_index_link(page)
    return Site(root) if root else None


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    inventory, script = files.data(f"{site.root}objects.inv", f"{site.root}searchindex.js")
    objects = list(_objects(inventory))
    entries = [each.entry() for each in objects if each.is_page]
    index = _search_index(as_text(script)) if script else {}
    if index:
        has_files = any(url.startswith(site.root) and ".html" in url for url, _ in page.links())
        known = {each.name: each.uri for each in objects if each.role == "std:doc"}
        names = index.get("docnames") or index["filenames"]
        pages = [known.get(name, _address(name, has_files)) for name in names]
        entries += collected(_pages_and_headings(index, pages))
        if not objects:
            entries += collected(_symbols(index, pages))
    is_one_page = any(each.role == "std:doc" and not each.is_page for each in objects)
    if is_one_page:
        entries.append(MapEntry(page.url, page.title))
    entries += [each.entry() for each in objects if not each.is_page]
    # A one-page edition has no search index, and one from before version 5.2 has no headings.
    lacks_headings = is_one_page or (index and "alltitles" not in index)
    return SiteListing(entries, ["Sphinx index"], has_anchors=not lacks_headings)


def read_inventory(site: Site, files: Files) -> SiteListing:
    """Other generators publish one too, and so do sites that dress Sphinx's pages in their own markup."""
    objects = _objects(files.data(f"{site.root}objects.inv")[0])
    return SiteListing([each.entry() for each in objects], ["objects.inv"], has_anchors=True)


def _folder_of_index_link(page: HtmlPage) -> str:
    for url, _ in page.links():
        if found := re.search(f"/{_GENERAL_INDEX}", url):
            return url[: found.start() + 1]
    return ""


def _objects(inventory: bytes) -> Iterator[_Object]:
    if not inventory.startswith(b"# Sphinx inventory version 2"):
        return
    packed = inventory.split(b"\n", _INVENTORY_HEAD_LINES)[_INVENTORY_HEAD_LINES]
    for line in _INVENTORY_LINE.finditer(as_text(unpack(packed))):
        name, role, uri, title = line.groups()
        if role.endswith("Param") or (role == "std:label" and name in _OWN_PAGES):
            continue
        uri = uri[:-1] + name if uri.endswith("$") else uri
        yield _Object(name, role, _PART_OF_ONE_PAGE.sub("", uri), name if title == "-" else title)


def _search_index(script: str) -> Any:
    # Before version 5, its keys had no quotes.
    if not _HAS_QUOTED_KEYS.search(script[:100]):
        script = with_quoted_keys(script)
    return value_after(script, r"setIndex\(")


def _address(name: str, has_files: bool) -> str:
    if has_files:
        return f"{name}.html"
    return name.removesuffix("index") if name.rpartition("/")[2] == "index" else f"{name}/"


def _pages_and_headings(index: Mapping[str, Any], pages: list[str]) -> Iterator[MapEntry]:
    words = defaultdict(list)
    for table in ("terms", "titleterms"):
        for word, numbers in index.get(table, {}).items():
            for number in numbers if isinstance(numbers, list) else [numbers]:
                words[number].append(word)
    titles = dict(enumerate(index.get("titles", ())))
    for number, page in enumerate(pages):
        title = without_tags(titles.get(number, ""))
        yield MapEntry(page, "" if title == _NO_TITLE else title, "page", " ".join(words[number]))
    for title, places in index.get("alltitles", {}).items():
        for number, anchor in places:
            if anchor and title != titles.get(number):
                yield MapEntry(f"{pages[number]}#{anchor}", title, "section")


def _symbols(index: Mapping[str, Any], pages: list[str]) -> Iterator[MapEntry]:
    for prefix, members in index.get("objects", {}).items():
        # Before version 4.3, the name was a key.
        rows = [[*row, name] for name, row in members.items()] if isinstance(members, dict) else members
        for number, kind, _, anchor, name in rows:
            name = f"{prefix}.{name}" if prefix else name
            anchor = f"{index['objnames'][str(kind)][1]}-{name}" if anchor == "-" else anchor or name
            yield MapEntry(f"{pages[number]}#{anchor}", name, "symbol")
