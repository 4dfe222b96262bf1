"""mdBook: the search index has every section's title and text. A book without one has its table of contents."""

import re

from extractors.indexes import navigation
from extractors.indexes._files import Files
from extractors.indexes._model import MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage
from extractors.indexes._scripts import string_at, value_after


def find(page: HtmlPage) -> Site | None:
    root = page.in_scripts(r'\bpath_to_root\s*=\s*"([./]*)"')
    return None if root is None else Site(page.folder(root))


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    named = page.in_scripts(r'path_to_searchindex_js\s*=\s*"([^"]+)"')
    script = files.text(page.resolve(named) if named else f"{site.root}searchindex.js")
    if not script:
        return _contents(site, page, files)
    if call := re.search(r"JSON\.parse\(", script[:200]):
        script = string_at(script, call.end())
    # The rest of the file, most of it, is a tree of letters.
    urls, sections = value_after(script, '"doc_urls":'), value_after(script, '"documentStore":')["docs"]
    entries, pages = [], set()
    for number, url in enumerate(urls):
        section, path = sections[str(number)], url.partition("#")[0]
        entries.append(MapEntry(url, section["title"], "section" if path in pages else "page", section.get("body", "")))
        pages.add(path)
    return SiteListing(entries, ["mdBook index"], has_anchors=True)


def _contents(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    if not page.tree.css_first("ol.chapter a") and (file := files.get([f"{site.root}toc.html"])[0]):
        page = HtmlPage(file)
    return SiteListing(list(navigation.links_of(page, "ol.chapter a[href]")), ["mdBook contents"])
