"""docsify: `_sidebar.md` lists the routes, and each is a Markdown file."""

import re
from collections.abc import Iterator

from extractors._docsify import DocsifySettings
from extractors.indexes._files import File, Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing, split_anchor
from extractors.indexes._page import HtmlPage
from extractors.indexes.llms_txt import markdown_links
from extractors.markdown import scan_blocks

_MOST_SIDEBARS = 8
_NOT_IN_ANCHOR = re.compile(r"[^\w\s-]")


def find(page: HtmlPage) -> Site | None:
    if "$docsify" not in page.scripts and not any(
        re.search(r"/docsify(?:@[\w.]+|\.min\.js)", url) for url in page.assets
    ):
        return None
    settings = DocsifySettings.from_script(page.scripts, page.url)
    return Site(settings.base if settings.has_plain_addresses else page.folder(""))


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    settings = DocsifySettings.from_script(page.scripts, page.url)
    sidebar = settings.sidebar or "_sidebar.md"
    entries = [
        MapEntry(settings.address_of("/", "/"), page.title),
        *_linked(settings, files, [f"/{sidebar}", "/_navbar.md", "/"]),
    ]
    # A folder may have a sidebar of its own.
    routes = (settings.route_of(entry.url) for entry in entries)
    folders = [route for route in dict.fromkeys(routes) if route.endswith("/") and route != "/"]
    entries += _linked(settings, files, [folder + sidebar for folder in folders[:_MOST_SIDEBARS]])
    listing = SiteListing(entries, ["docsify sidebar"])
    for url in (split_anchor(entry.url)[0] for entry in entries):
        listing.page_sources[url] = settings.file_of(settings.route_of(url))
    if len(folders) > _MOST_SIDEBARS:
        listing.notes.append(f"The sidebars of {len(folders) - _MOST_SIDEBARS:,} folders were left out.")
    return listing


def read_details(site: Site, file: File) -> list[MapEntry]:
    """`file` has the address of the route, and the text of its Markdown."""
    text, entries = as_text(file.body), []
    for block in scan_blocks(text):
        if block.kind == "heading":
            title, _, anchor = text[block.content : block.end].strip("# \r\n").partition(" :id=")
            title = re.sub(r"<!--.*|\{docsify-ignore.*|`", "", title[:500]).strip()
            anchor = anchor or re.sub(r"[\s-]+", "-", _NOT_IN_ANCHOR.sub("", title.lower()))
            entries.append(MapEntry(f"{file.url}?id={'_' * anchor[:1].isdigit()}{anchor}", title, "section"))
    return [MapEntry(file.url, entries[0].title if entries else "", "page", text), *entries[1:]]


def _linked(settings: DocsifySettings, files: Files, routes: list[str]) -> Iterator[MapEntry]:
    for route, data in zip(routes, files.data(*map(settings.file_of, routes)), strict=True):
        for link in markdown_links(as_text(data)):
            if url := settings.address_of(link.url, route):
                yield MapEntry(url, link.title, "section" if "?id=" in url else "page")
