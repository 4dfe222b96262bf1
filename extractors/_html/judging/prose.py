"""A rough measure of what a page says apart from its menus, for judging pages that say little."""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.judging.regions import is_outer, main_region
from extractors._html.parsing.tree import attribute
from extractors._patterns import lazy_pattern
from extractors.text import count_words

_ENOUGH_CHARACTERS = 4000
_ENOUGH_NODES = 20_000
_FRAME_TAGS = frozenset({"nav", "footer", "button", "select", "svg", "label", "script"})
_FRAME_ROLES = frozenset({"navigation", "contentinfo", "banner"})
_FRAME_NAME = lazy_pattern(
    r"(?:^|\s)(?:(?:site|page|global|main)[-_])?(?:footer|legal|copyright|navbar|topbar|nav|menu)(?:\s|$)"
)
_BANNER_NAME = lazy_pattern(r"cookie|consent|gdpr|onetrust")
_INLINE = frozenset({"b", "strong", "i", "em", "span", "code", "small", "u", "mark", "abbr", "sup", "sub", "font"})

_QUOTING = frozenset({"blockquote", "q", "code", "samp", "em", "cite"})
_LONGEST_LEAD_IN = 12
_SENTENCE_END = lazy_pattern(r"[.!?…]\s|[。！？]")
_OPENING_QUOTE = lazy_pattern(r"""(?:(?:^|\s)["']|[“„«‘「『])[^"“”»」』]*$""")
_EXPLAINING = lazy_pattern(
    r"""
    \b(?: if | when | whenever | means? | says? | saying | reads | shows? | displays? | appears? | message | sees?
        | asks? | tells? | visitors | users | wenn | bedeutet | meldung | erscheint | zeigt | besucher
        | si | quand | lorsque | signifie | affiche | visiteurs | cuando | significa | mensaje | aparece | muestra
        | quando | mensagem | messaggio | betekent | melding | oznacza | komunikat
        | если | когда | означает | сообщение )\b
    | 如果 | 表示 | 意味 | 提示 | 显示 | 访客 | 場合 | メッセージ | 경우 | 메시지
    """,
    re.VERBOSE,
)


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


def read_main_prose(body: LexborNode) -> Prose:
    return read_prose(main_region(body), skip=is_outer)


def read_own_words(body: LexborNode) -> list[str]:
    """The lines of the main region, without what they quote."""
    return read_prose(main_region(body), skip=lambda node: node.tag in _QUOTING or is_outer(node)).lines


def read_prose(body: LexborNode, skip: Callable[[LexborNode], bool] | None = None) -> Prose:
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
            if (
                is_masthead
                or _FRAME_NAME.search(names)
                or attribute(node, "role") in _FRAME_ROLES
                or (skip and skip(node))
            ):
                continue
            if _BANNER_NAME.search(names) and node.css_first("main, article, pre") is None:
                banner.append(node.text(separator=" ", strip=True)[:_ENOUGH_CHARACTERS])
                continue
            is_document = is_document or tag == "pre" or (tag == "table" and _is_data_table(node))
            pieces.append("" if tag in _INLINE else "\n")
            pending += reversed(list(node.iter(include_text=True, skip_empty=True)))
    else:
        is_document = True
    lines = [line for raw in " ".join(pieces).split("\n") if (line := " ".join(raw.split()))]
    text = " ".join(lines)
    return Prose(lines, banner, text, count_words(text), links, is_document)


def _is_data_table(table: LexborNode) -> bool:
    """Old login forms are laid out as tables, headers included."""
    return table.css_first("th") is not None and table.css_first("input[type=password]") is None


def says_itself(phrase: re.Pattern[str], line: str) -> bool:
    """Whether a line, in lower case, addresses the visitor with `phrase`, and neither quotes nor explains it."""
    if not (found := phrase.search(line)):
        return False
    before = _SENTENCE_END.split(line[: found.start()])[-1]
    after = _SENTENCE_END.split(line[found.end() :], maxsplit=1)[0]
    if _OPENING_QUOTE.search(before[-40:]) or count_words(before) > _LONGEST_LEAD_IN:
        return False
    return not _EXPLAINING.search(f"{before} {after}")
