"""Sitemaps (sitemaps.org), packed or not, and the indexes that list further ones."""

import html
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from extractors._urls import resolve_page
from extractors.indexes._files import Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing, page_identity
from extractors.indexes._page import HtmlPage

MAX_SITEMAPS = 12
_AT_ONCE = 4
_LOCATION = re.compile(r"<(?:sm:|ns\d:)?loc>\s*+(?:<!\[CDATA\[\s*+)?([^<>\s\]]++)")
_LINE = re.compile(r"^(https?://\S++)\s*?$", re.MULTILINE)


def read(site: Site, page: HtmlPage, files: Files, named: Iterable[str]) -> SiteListing:
    """The sitemap beside the site is enough. Without one, those of the whole host are read."""
    host = page.resolve("/")
    own = f"{site.base or site.root}sitemap.xml"
    of_host = [url for url in named if url.startswith(host)] or [f"{host}sitemap.xml"]
    waiting = [own] if files.data(own)[0] and own != f"{host}sitemap.xml" else [own, *of_host]
    asked: set[str] = set()
    pages: list[str] = []
    while (waiting := [url for url in dict.fromkeys(waiting) if url not in asked]) and len(asked) < MAX_SITEMAPS:
        waiting.sort(key=lambda url: -_nearness(url, site.root))
        chosen = waiting[: min(_AT_ONCE, MAX_SITEMAPS - len(asked))]
        asked.update(chosen)
        for sitemap in map(as_text, files.data(*chosen)):
            listed = [html.unescape(url) for url in _LOCATION.findall(sitemap)] or _LINE.findall(sitemap)
            if "sitemapindex" in sitemap[:2000]:
                waiting += [url for url in listed if resolve_page(host, url).startswith(host)]
            else:
                pages += listed
    listing = SiteListing([MapEntry(url, "") for url in _on_this_host(pages, page)], ["sitemap"])
    if waiting:
        listing.notes.append(f"Only {len(asked)} sitemaps were read, and {len(waiting):,} more were left out.")
    return listing


def _nearness(sitemap: str, root: str) -> int:
    """How much of the root's path a sitemap's address has, such as `docs` and `en` in `/sitemap-docs-en.xml`."""
    return len(set(re.findall(r"[a-z0-9]+", sitemap)) & set(re.findall(r"[a-z0-9]+", root)))


def _on_this_host(urls: list[str], page: HtmlPage) -> list[str]:
    """A mirror or a preview lists the pages under the original's host. If it lists this very page so, they are ours."""
    host = page.resolve("/")
    if not urls or any(url.startswith(host) for url in urls):
        return urls
    first = urlsplit(urls[0])
    other = f"{first.scheme}://{first.netloc}/"
    moved = [host + url.removeprefix(other) for url in urls if url.startswith(other)]
    return moved if page_identity(page.url) in map(page_identity, moved) else urls
