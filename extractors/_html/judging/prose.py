"""A rough measure of what a page says apart from its menus, for judging pages that say little."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import attribute
from extractors.text import count_words

_ENOUGH_CHARACTERS = 4000
_ENOUGH_NODES = 20_000
_FRAME_TAGS = frozenset({"nav", "footer", "button", "select", "svg", "label", "script"})
_FRAME_ROLES = frozenset({"navigation", "contentinfo", "banner"})
_FRAME_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|page|global|main)[-_])?(?:footer|legal|copyright|navbar|topbar|nav|menu)(?:\s|$)"
)
_BANNER_NAME = re.compile(r"cookie|consent|gdpr|onetrust")
_INLINE = frozenset({"b", "strong", "i", "em", "span", "code", "small", "u", "mark", "abbr", "sup", "sub", "font"})


class Prose(NamedTuple):
    lines: list[str]
    """The text outside links, menus and banners, as far as it takes to know that there is plenty."""
    banner: list[str]
    """The text of cookie banners."""
    text: str
    words: int
    links: int
    """How many links stand outside the menus."""
    is_document: bool
    """It has code or a data table, as no wall or shell does."""


def read_prose(body: LexborNode) -> Prose:
    pieces: list[str] = []
    banner: list[str] = []
    links = length = 0
    is_document = False
    pending = [body]
    for _ in range(_ENOUGH_NODES):
        if not pending or length > _ENOUGH_CHARACTERS:
            break
        node = pending.pop()
        tag = node.tag
        if tag == "-text":
            pieces.append(text := " ".join((node.text_content or "").lstrip()[:_ENOUGH_CHARACTERS].split()))
            length += len(text)
        elif tag == "a" and "href" in node.attrs:
            links += 1
            # A link inside a sentence is part of it.
            if pieces and pieces[-1][-1:].isalpha():
                pieces.append(" ".join(node.text()[:200].split()) + " ")
        elif node.is_element_node and tag not in _FRAME_TAGS:
            names = "" if tag == "body" else f"{attribute(node, 'class')[:200]} {node.id or ''}".lower()
            is_masthead = tag == "header" and node.css_first("h1, p") is None
            if is_masthead or _FRAME_NAME.search(names) or attribute(node, "role") in _FRAME_ROLES:
                continue
            if _BANNER_NAME.search(names) and node.css_first("main, article, pre") is None:
                banner.append(node.text(separator=" ", strip=True)[:_ENOUGH_CHARACTERS])
                continue
            is_document = is_document or tag in ("pre", "th")
            pieces.append("" if tag in _INLINE else "\n")
            pending += reversed(list(node.iter(include_text=True, skip_empty=True)))
    else:
        is_document = True
    lines = [line for raw in " ".join(pieces).split("\n") if (line := " ".join(raw.split()))]
    text = " ".join(lines)
    return Prose(lines, banner, text, count_words(text), links, is_document)
