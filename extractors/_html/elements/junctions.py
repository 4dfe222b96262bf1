"""The place where two texts touch in the source, and what the elements at either side of it are."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.elements.nodes import class_words, classes
from extractors._html.elements.styling import effect_on, has_gap, style_of
from extractors._patterns import lazy_pattern

_CASELESS_LETTER = "क"
_DEEPEST = 8
_FIELD_TAGS = frozenset({"time", "data", "output", "label", "button"})
_FIELD_WORDS = frozenset(
    "badge pill chip tag label count counter num date time price value unit type meta status required optional "  # noqa: SIM905
    "deprecated rating score author caption subtitle credit attribution citation classifier clipped offscreen".split()
)
_GAP_WORDS = frozenset({"icon", "fa", "br", "separator", "sep", "divider", "dot", "bullet", "spacer", "space", "bg"})
# The classes of a run of text that differs from the next only in its looks.
_RUN_CLASS = lazy_pattern(
    r"""
      [cst]\d+ | \w*TextRun | CharOverride-\d+ | calibre\d* | ql-.* | Apple-.* | Spell\w+ | GramE  # editors
    | (?: .*[-_] )? (?: highlight(?:ed)? | hl | hit | match | mark | searchword )  # search results
    | (?: .*[-_] )? (?: bold | italic | underline | colou?r | accent | gradient | drop-?cap | initial | caps )
    | token | hljs-.* | pre | (?: kw | sy | me | br | nu )\d  # highlighters
    """,
    re.IGNORECASE | re.VERBOSE,
)
WORD = lazy_pattern(r"[^\W_]+")
_LAST_WORD = lazy_pattern(r"[^\W_]*\Z")


class Edge(NamedTuple):
    text: str
    elements: list[LexborNode]
    """Those that end, or start, exactly where the texts meet. The outermost is first."""


class Junction(NamedTuple):
    left: Edge
    right: Edge
    parent: LexborNode
    has_icon: bool
    """A picture without text stands between the two."""


def junction_before(node: LexborNode, text: str) -> Junction | None:
    opened = [node] if node.is_element_node else []
    has_icon = False
    for _ in range(_DEEPEST):
        for before in islice(_earlier_siblings(node), _DEEPEST):
            if left := _ending(before):
                if node.parent is None or not (left.elements or opened or has_icon):
                    return None
                return Junction(left, Edge(_marks_as_letters(text), opened[::-1]), node.parent, has_icon)
            has_icon = has_icon or _is_icon(before)
        if node.parent is None:
            break
        node = node.parent
        opened.append(node)
    return None


def _marks_as_letters(text: str) -> str:
    """Vowel signs and accents are no letters to Python, yet they end most words in Hindi or Thai."""
    if text.isascii():
        return text
    return "".join([_CASELESS_LETTER if unicodedata.category(each)[0] == "M" else each for each in text[:200]])


def _earlier_siblings(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.prev
    while sibling is not None:
        yield sibling
        sibling = sibling.prev


def _ending(node: LexborNode) -> Edge | None:
    """The last text in `node`, with the elements that it ends."""
    closed: list[LexborNode] = []
    for _ in range(_DEEPEST):
        if text := node.text_content:
            return Edge(_marks_as_letters(text[-200:]), closed)
        child = node.last_child if node.is_element_node and node.tag != "svg" else None
        while child is not None and (child.tag == "svg" or (child.first_child is None and not child.text_content)):
            child = child.prev
        if child is None:
            break
        closed.append(node)
        node = child
    return None


def _is_icon(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    if node.tag not in ("i", "span"):
        return node.tag in ("svg", "input", "img")
    style = style_of(node)
    is_spacer = has_gap(style, "left") or has_gap(style, "right") or ("width" in style and style["width"][0] != "0")
    return is_spacer or not _GAP_WORDS.isdisjoint(class_words(node))


def is_script(node: LexborNode) -> bool:
    return node.tag in ("sup", "sub") or (effect := effect_on(node)).is_raised or effect.is_lowered


def last_word(text: str) -> str:
    found = _LAST_WORD.search(text[-40:])
    return found[0] if found else ""


def first_word(text: str) -> str:
    found = WORD.match(text[:40])
    return found[0] if found else ""


def is_run(node: LexborNode) -> bool:
    """Whether an editor or a highlighter made the element, only to style a stretch of text."""
    attributes = node.attributes
    if names := classes(node):
        return any(map(_RUN_CLASS.fullmatch, names[:8]))
    return node.tag in ("font", "mark", "u") or "style" in attributes or "lang" in attributes


def is_field(node: LexborNode) -> bool:
    return node.tag in _FIELD_TAGS or not (_FIELD_WORDS.isdisjoint(class_words(node)) or is_run(node))
