"""docsify: `_sidebar.md` lists the routes, and each is a Markdown file."""

import re
from collections import Counter
from collections.abc import Iterator

from extractors._docsify import DocsifySettings
from extractors.indexes._files import File, Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing, split_anchor
from extractors.indexes._page import HtmlPage
from extractors.indexes.llms_txt import markdown_links
from extractors.markdown import scan_blocks

_MOST_SIDEBARS = 8
_NOT_IN_ANCHOR = re.compile(r"[^\w\s-]")
_NOT_IN_TITLE = re.compile(
    r"""
      <!--.* | \{docsify-ignore.*
    | [`*]
    | \[ (?= [^\]]*+ \]\( ) | \]\( [^()]*+ \)      # all of a link but its text
    """,
    re.VERBOSE,
)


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
    text, entries, earlier = as_text(file.body), [], Counter[str]()
    for block in scan_blocks(text):
        if block.kind in ("heading", "underlined heading"):
            line = text[block.content : block.end].partition("\n")[0]
            title, _, anchor = line.strip("# \r").partition(" :id=")
            title = _NOT_IN_TITLE.sub("", title[:500]).strip()
            slug = _slug(anchor or title)
            anchor = f"{slug}-{earlier[slug]}" if earlier[slug] else slug
            earlier[slug] += 1
            entries.append(MapEntry(f"{file.url}?id={anchor}", title, "section"))
    return [MapEntry(file.url, entries[0].title if entries else "", "page", text), *entries[1:]]


def _slug(title: str) -> str:
    """As version 5 makes it. Only the letters of ASCII lose their case."""
    slug = re.sub(r"\s", "-", _NOT_IN_ANCHOR.sub("", title)).encode().lower().decode()
    return f"_{slug}" if slug[:1].isdigit() else slug


def _linked(settings: DocsifySettings, files: Files, routes: list[str]) -> Iterator[MapEntry]:
    for route, data in zip(routes, files.data(*map(settings.file_of, routes)), strict=True):
        for link in markdown_links(as_text(data)):
            if url := settings.address_of(link.url, route):
                yield MapEntry(url, link.title, "section" if "?id=" in url else "page")
