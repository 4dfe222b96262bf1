"""MkDocs, Material and Zensical: the search index has every section's title and text."""

import json
import re

from extractors.indexes import sphinx
from extractors.indexes._files import Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage, without_tags

_BASE = r"""(?:\bbase_url\s*=|__md_scope\s*=\s*new URL\(|"base":|\bbase:)\s*["']([./]*)["']"""
_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")


def find(page: HtmlPage) -> Site | None:
    has_search = page.folder_of_asset(r"search/main\.js")
    is_named = re.search("mkdocs|zensical", page.generator) or page.tree.css_first('a[href*="//www.mkdocs.org"]')
    base = page.in_scripts(_BASE)
    if base is not None and (has_search or is_named):
        return Site(page.folder(base))
    root = has_search or (is_named and page.folder_of_asset(r"(?:assets/stylesheets|css)/"))
    return Site(root) if root else None


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    name = "search.json" if "zensical" in page.generator else "search/search_index.json"
    # mkdocstrings adds an inventory, with the full names of the symbols.
    data, _ = files.data(site.root + name, f"{site.root}objects.inv")
    if not data:
        return SiteListing()
    index = json.loads(as_text(data))
    entries = []
    for section in index.get("docs") or index["items"]:
        location, text = section["location"].removeprefix("/"), without_tags(section.get("text", ""), " ")
        title, anchor = without_tags(section.get("title", "")), location.partition("#")[2]
        if _DOTTED_NAME.fullmatch(anchor) and anchor.rpartition(".")[2] in title:
            entries.append(MapEntry(location, anchor, "symbol", text))
        else:
            entries.append(MapEntry(location, title, "section" if anchor else "page", text))
    return SiteListing(entries + sphinx.read_inventory(site, files).entries, ["MkDocs index"], has_anchors=True)
