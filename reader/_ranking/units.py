"""A document cut into the pieces that are ranked: a few sentences, a table's row, a few lines of code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reader._markdown.blocks import Block, Structure
from reader._markdown.breaks import text_break
from reader._markdown.inline import MappedText, Span, link_markup
from reader._markdown.titles import LABEL_CHARS

_PROSE_CHARS = 260
_CODE_CHARS = 480
_ROW_CHARS = 900
_STRETCH = 1.3
_SHORTEST_REST = 24
_MOST_UNITS = 60_000

_SENTENCE_END = re.compile(
    r"""
      [.?!] ["'”’)*]{0,3}+ \s++ (?=[^a-z])      # with what closes after it, and not before a lower-case word
    | [。！？।؟] \s*+
    """,
    re.VERBOSE,
)
_CLAUSE_END = re.compile(
    r"""
      [.;:] \s++
    | [；，] [ ]?
    | (?<=[\u0e00-\u0e7f]) [ ]      # Thai has spaces only between clauses
    """,
    re.VERBOSE,
)
_PROSE_ENDS = (_SENTENCE_END, _CLAUSE_END)
_CODE_ENDS = (re.compile(r"\n\r?\n"), re.compile(r"\n"))
_LETTER = re.compile(r"\w")
_NOT_SPACE = re.compile(r"\S")


class Unit(NamedTuple):
    start: int
    end: int
    block: Block


def cut_units(structure: Structure) -> list[Unit]:
    text = structure.text
    least = len(text) // _MOST_UNITS
    units = []
    for block in structure.blocks:
        if block.kind in ("heading", "term") and _fits_a_label(block, text):
            continue
        start = block.start
        if block.kind == "table":
            rows = start + len(structure.head(block))
            spans = _rows(text, rows if rows < block.end else start, block.end, least)
        elif block.kind in ("code", "verbatim"):
            spans = _cut(text, start, block.end, max(least, _CODE_CHARS), _CODE_ENDS)
        else:
            spans = _sentences(text, start, block.end, max(least, _PROSE_CHARS))
        units += [Unit(low, high, block) for low, high in spans if _LETTER.search(text, low, high)]
    return units


def _fits_a_label(title: Block, text: str) -> bool:
    """A title is shown in its passages' labels, unless it is too long or has nothing under it."""
    part = title.part
    described = _NOT_SPACE.search(text, title.end, part.end) is not None
    return described and (len(part.source) <= LABEL_CHARS or len(part.title) <= LABEL_CHARS)


def _rows(text: str, start: int, end: int, least: int) -> Iterator[Span]:
    while start < end:
        stop = text.find("\n", start + least, end) + 1 or end
        yield from _sentences(text, start, stop, max(least, _ROW_CHARS))
        start = stop


def _sentences(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    """Link targets are not shown, so they neither count towards a unit's size nor get cut."""
    if end - start > size * _STRETCH and text.find("](", start, end) >= 0:
        source, offset = text[start:end], start
        seen = MappedText(source, link_markup(source))
        for span in list(_cut(seen.text, 0, len(seen.text), size, _PROSE_ENDS))[:-1]:
            stop = offset + seen.origin(span)[1]
            yield start, stop
            start = stop
        yield start, end
    else:
        yield from _cut(text, start, end, size, _PROSE_ENDS)


def _cut(text: str, start: int, end: int, size: int, ends: Sequence[re.Pattern[str]]) -> Iterator[Span]:
    """Stretches of about `size`, which stop at the first kind of end that occurs nearby."""
    while end - start > size * _STRETCH:
        # Leaving a little at the end keeps a closing fence with its code.
        earliest, latest = start + size // 3, min(start + size * 2, end - _SHORTEST_REST)
        nearby = ([found.end() for found in kind.finditer(text, earliest, latest)] for kind in ends)
        if cuts := next(filter(None, nearby), None):
            cut = min(cuts, key=lambda cut: abs(cut - start - size))
        elif end - start <= size * 2:
            break
        else:
            cut = text_break(text, start + size, latest)
        yield start, cut
        start = cut
    yield start, end
