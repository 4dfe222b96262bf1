"""Chooses a page's title, author, date, site and language from what it declares and what it shows."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.metadata.authors import find_author
from extractors._html.metadata.dates import find_published
from extractors._html.metadata.declared import Declarations, is_a, text_of
from extractors._html.metadata.titles import find_title
from extractors._html.metadata.values import shown, unescaped
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import attribute
from extractors._urls import resolve_page

MAX_LINKS = 100_000


class Metadata(NamedTuple):
    title: str | None
    author: str | None
    published: str | None
    site: str | None
    language: str | None


def read_metadata(declared: Declarations, body: LexborNode, index: ElementIndex, url: str, text: str) -> Metadata:
    """`body` must be clean already, so that hidden text reaches no field."""
    site = unescaped(declared.first("og:site_name", "application-name") or _declared_site(declared))
    title, headline, site_in_title = find_title(declared, body, site, url)
    language = declared.language or declared.first("content-language", "og:locale", "dc.language")
    tag = re.match(r"[a-zA-Z]{2,3}(?:[-_][a-zA-Z0-9]{2,8}){0,2}\b", language.strip())
    return Metadata(
        title=title or None,
        author=find_author(declared, body, index, headline, site),
        published=find_published(declared, body, index, headline, url, text),
        site=site or site_in_title or None,
        language=tag[0].replace("_", "-") if tag else None,
    )


def list_links(body: LexborNode, base_url: str) -> dict[str, str]:
    links: dict[str, str] = {}
    for node in body.css("a[href]")[:MAX_LINKS]:
        reference = attribute(node, "href").strip()
        if reference[:1] not in ("", "#") and (target := resolve_page(base_url, reference)) and not links.get(target):
            image = node.css_first("img[alt]")
            links[target] = shown(node.text()) or shown(attribute(image, "alt") if image else "")
    return links


def _declared_site(declared: Declarations) -> str:
    return next((text_of(item, "name") for item in declared.items if is_a(item, "WebSite")), "")
