"""Doxygen: lists of its pages, and a search index in one file for each first letter, which is read when asked for."""

import re
from collections.abc import Iterator
from html import unescape

from extractors._urls import resolve_page
from extractors.indexes._files import File, Files, as_text
from extractors.indexes._model import Kind, MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage, text_of

_LISTS = {
    "classes": "annotated.html",
    "namespaces": "namespaces.html",
    "files": "files.html",
    "groups": "topics.html",
    "pages": "pages.html",
}
_TOPICS_SINCE = (1, 9, 8)
_INITIALS = re.compile(r'indexSectionsWithContent\s*=\s*\{\s*0:\s*"((?:[^"\\]|\\.)*+)"')
_TEXT = r"(?:[^'\\\n]|\\.)*+"
_SYMBOL_OR_PLACE = re.compile(
    rf"""
      \[' [^'\n]*+ ',\[' (?P<name>{_TEXT}) '
    | \[' (?P<url>[^'\n]*+) ',[01],' (?P<scope>{_TEXT}) '\]
    """,
    re.VERBOSE,
)


def find(page: HtmlPage) -> Site | None:
    if "doxygen" not in page.generator and not page.folder_of_asset(r"dynsections\.js"):
        return None
    return Site(page.folder_of_asset(r"dynsections\.js|search/search\.js|doxygen\.css") or page.folder(""))


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    # Before 1.8.9, the table of the index's files was part of the script.
    table = next((url for name in ("searchdata", "search") for url in page.assets if f"search/{name}.js" in url), "")
    script = files.text(table)
    lists = [name for kind, name in _LISTS.items() if not script or f'"{kind}"' in script]
    if tuple(map(int, re.findall(r"\d{1,4}", page.generator)[:3])) < _TOPICS_SINCE:
        lists = [name.replace("topics", "modules") for name in lists]
    entries = [MapEntry("index.html", "Main page")]
    for file in filter(None, files.get(site.root + name for name in lists)):
        entries += _listed(HtmlPage(file))
    initials = found[1].replace('\\"', '"').replace("\\\\", "\\") if (found := _INITIALS.search(script)) else ""
    by_initial = {initial: f"{site.root}search/all_{number:x}.js" for number, initial in enumerate(initials[:5000])}
    if len(entries) == 1 and not by_initial:
        return SiteListing()
    return SiteListing(entries, ["Doxygen index"], has_anchors=bool(by_initial), files_by_initial=by_initial)


def read_details(site: Site, file: File) -> list[MapEntry]:
    if file.url.endswith(".js"):
        return list(_searchable(file))
    page = HtmlPage(file)
    owner = re.search(r"(\S+)(?:<.*>)? (?:Class|Struct|Union|Namespace|Interface)\b", page.title[:300])
    links = page.links(".memItemRight > a.el:first-child, .memTemplItemRight > a.el:first-child")
    return [MapEntry(url, f"{owner[1]}::{text_of(node)}" if owner else text_of(node), "symbol") for url, node in links]


def _listed(page: HtmlPage) -> Iterator[MapEntry]:
    """A list of classes is a tree, in which a row's id extends that of the namespace or class around it."""
    names: dict[str, str] = {}
    is_nested = page.url.endswith(("annotated.html", "namespaces.html"))
    for row in page.tree.css(".contents tr"):
        if label := row.css_first("a.el, b"):
            outer = names.get((row.id or "").rstrip("_").rpartition("_")[0] + "_") if is_nested else None
            name = names[row.id or ""] = f"{outer}::{text_of(label)}" if outer else text_of(label)
            about = row.css_first("td.desc, td.indexvalue")
            if url := page.resolve(label.attributes.get("href") or "") if label.tag == "a" else "":
                yield MapEntry(url, name, "section" if "#" in url else "page", text_of(about) if about else "")


def _searchable(file: File) -> Iterator[MapEntry]:
    name = ""
    for found in _SYMBOL_OR_PLACE.finditer(as_text(file.body)):
        if found["name"] is not None:
            name = unescape(found["name"])
            continue
        # A name with one place has only its scope there. With several, each has the full name, and then its file.
        scope = unescape(found["scope"]).partition(":\xa0")[0]
        if re.search(rf"(?:^|::|\.){re.escape(name)}(?:\(|$)", scope) and ("(" in scope or scope != name):
            title = scope.removesuffix("()")
        else:
            title = f"{scope}::{name}" if scope and " " not in name and not re.search(r"\.\w{1,3}$", scope) else name
        kind: Kind = "page" if "#" not in found["url"] else "section" if " " in name else "symbol"
        yield MapEntry(resolve_page(file.url, found["url"]), title, kind)
