"""Docusaurus: the index of a local search plugin, if it has one. Its sitemap lists every version's pages together."""

import json
from collections.abc import Iterator
from typing import Any

from extractors.indexes import navigation
from extractors.indexes._files import Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage


def find(page: HtmlPage) -> Site | None:
    if "docusaurus" not in page.generator or not (base := page.folder_of_asset(r"assets/(?:js|css)/")):
        return None
    path = page.url.partition("?")[0]
    version = page.attribute('meta[name="docusaurus_version"]', "content")
    if version is None:
        return Site(base, base=base, may_hold_versions=True)
    before, folder, _ = f"{path}/".partition(f"/{version}/")
    is_in_folder = folder and len(before) + 1 >= len(base)
    root = before + folder if is_in_folder else navigation.named_folder(base, f"{path}/")
    return Site(root, base=base, may_hold_versions=True)


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    if page.tree.css_first(".dsla-search-field"):
        return _of_this_version(site, page, files)
    if page.tree.css_first(".DocSearch-Button") or not page.tree.css_first(".navbar__search"):
        return SiteListing()
    # The latest version's index is at the base, and each other's in its own folder.
    urls = (f"{site.root}search-index.json", f"{site.base}search-index.json", f"{site.base}search-doc.json")
    for data in filter(None, files.data(*urls)):
        index = json.loads(as_text(data))
        is_in_parts = isinstance(index, list) and "documents" in index[0]
        entries = list(_of_search_local(index) if is_in_parts else _of_lunr(index))
        if any(site.contains(page.resolve(entry.url)) for entry in entries):
            return SiteListing(entries, ["Docusaurus index"], has_anchors=True)
    return SiteListing()


def _of_this_version(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    """The plugin of @cmfcmf writes a file for each version, named after the tag that its pages carry."""
    tag = page.attribute('meta[name="docusaurus_tag"]', "content") or ""
    if not tag.startswith("docs-") or not (text := files.text(f"{site.base}search-index-{tag}.json")):
        return SiteListing()
    rows = [(row["sectionRoute"], row["sectionTitle"]) for row in json.loads(text)["documents"]]
    entries = [MapEntry(url, title, "section" if "#" in url else "page") for url, title in rows]
    return SiteListing(entries, ["Docusaurus index"], has_anchors=True)


def _of_search_local(index: Any) -> Iterator[MapEntry]:
    """Its first part has the titles, its second the headings, and the others have text."""
    titles, headings, *texts = (part["documents"] for part in index)
    yield from (MapEntry(row["u"], row["t"]) for row in titles)
    yield from (MapEntry(row["u"] + row.get("h", ""), row["t"], "section") for row in headings)
    yield from (MapEntry(row["u"], "", "page", row["t"]) for part in texts for row in part)


def _of_lunr(index: Any) -> Iterator[MapEntry]:
    for row in index["searchDocs"] if isinstance(index, dict) else index:
        yield MapEntry(row["url"], row["title"], "section" if row.get("type") else "page", row.get("content") or "")
