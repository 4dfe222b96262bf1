"""Sphinx: `objects.inv` has the symbols and labels, and `searchindex.js` the headings and each page's words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from extractors.indexes._files import Files, as_text, unpack
from extractors.indexes._model import MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage, without_tags
from extractors.indexes._scripts import value_after, with_quoted_keys

_OBJECT = re.compile(r"^(?P<name>.{1,500}?) (?P<role>[^\s:]++:\S++) -?\d++ (?P<uri>\S*+) (?P<title>.*)$", re.MULTILINE)
_OWN_PAGES = ("genindex", "modindex", "py-modindex", "search")


def find(page: HtmlPage) -> Site | None:
    declared = page.attribute("html[data-content_root]", "data-content_root")
    root = (
        (declared is not None and page.folder(declared))
        or page.folder_of_asset(r"_static/(?:documentation_options|doctools)\.js")
        or page.folder_of_asset(r"genindex(?:\.html|/)$")
        or next((found[1] for url, _ in page.links() if (found := re.match(r"(.*/)genindex(?:\.html|/)$", url))), None)
    )
    return Site(root) if root else None


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    inventory, script = files.data(f"{site.root}objects.inv", f"{site.root}searchindex.js")
    objects = list(_objects(inventory))
    entries = [_entry(*each) for each in objects if each[1] == "std:doc"]
    if script:
        index = _search_index(as_text(script))
        has_files = any(url.startswith(site.root) and ".html" in url for url, _ in page.links())
        known = {name: uri for name, role, uri, _ in objects if role == "std:doc"}
        names = index.get("docnames") or index["filenames"]
        pages = [known.get(name, _address(name, has_files)) for name in names]
        entries += _pages_and_headings(index, pages)
        if not objects:
            entries += _symbols(index, pages)
    entries += [_entry(*each) for each in objects if each[1] != "std:doc"]
    return SiteListing(entries, ["Sphinx index"], has_anchors=True)


def read_inventory(site: Site, files: Files) -> SiteListing:
    """Other generators publish one too, and so do sites that dress Sphinx's pages in their own markup."""
    objects = _objects(files.data(f"{site.root}objects.inv")[0])
    return SiteListing([_entry(*each) for each in objects], ["objects.inv"], has_anchors=True)


def _objects(inventory: bytes) -> Iterator[tuple[str, str, str, str]]:
    if not inventory.startswith(b"# Sphinx inventory version 2"):
        return
    for found in _OBJECT.finditer(as_text(unpack(inventory.split(b"\n", 4)[4]))):
        name, role, uri, title = found.groups()
        if not role.endswith("Param") and not (role == "std:label" and name in _OWN_PAGES):
            yield name, role, uri[:-1] + name if uri.endswith("$") else uri, name if title == "-" else title


def _entry(name: str, role: str, uri: str, title: str) -> MapEntry:
    if role == "std:doc":
        return MapEntry(uri, "" if title == "<no title>" else title)
    return MapEntry(uri, title, "section") if role == "std:label" else MapEntry(uri, name, "symbol")


def _search_index(script: str) -> Any:
    # Before version 5, its keys had no quotes.
    return value_after(
        script if re.search(r'setIndex\(\{\s*"', script[:100]) else with_quoted_keys(script), r"setIndex\("
    )


def _address(name: str, has_files: bool) -> str:
    return f"{name}.html" if has_files else re.sub(r"(^|/)index/$", r"\1", f"{name}/")


def _pages_and_headings(index: Mapping[str, Any], pages: list[str]) -> Iterator[MapEntry]:
    words = defaultdict(list)
    for table in ("terms", "titleterms"):
        for word, numbers in index.get(table, {}).items():
            for number in numbers if isinstance(numbers, list) else [numbers]:
                words[number].append(word)
    titles = dict(enumerate(index.get("titles", ())))
    for number, page in enumerate(pages):
        title = without_tags(titles.get(number, ""))
        yield MapEntry(page, "" if title == "<no title>" else title, "page", " ".join(words[number]))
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
