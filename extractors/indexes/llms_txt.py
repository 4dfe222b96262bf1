"""llms.txt (llmstxt.org): a Markdown list of links, each with what the page is about."""

import re
from collections.abc import Iterator

from extractors._urls import resolve_page
from extractors.indexes._files import Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing, collected

_LINK = re.compile(
    r"""
    \[ (?P<title> [^\[\]\n]{0,300}+ ) \]
    \( \s*+ <? (?P<target> (?: [^()\s<>]++ | \( [^()\s]{0,200}+ \) )++ ) [^()\n]{0,200}+ \)
    (?: :[ ] (?P<about> [^\n]*+ ) )?
    """,
    re.VERBOSE,
)


def read(site: Site, files: Files) -> SiteListing:
    urls = [f"{site.root}llms.txt", resolve_page(site.base or site.root, "llms.txt" if site.base else "/llms.txt")]
    for url, data in zip(urls, files.data(*urls), strict=True):
        if data:
            links = collected(markdown_links(as_text(data)))
            return SiteListing([link._replace(url=resolve_page(url, link.url) or url) for link in links], ["llms.txt"])
    return SiteListing()


def markdown_links(markdown: str) -> Iterator[MapEntry]:
    for link in _LINK.finditer(markdown):
        yield MapEntry(link["target"], link["title"].strip("*` "), "page", link["about"] or "")
