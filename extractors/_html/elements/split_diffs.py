"""Differences drawn as a table with the old text beside the new, as by difflib, MediaWiki and most forges."""

from selectolax.lexbor import LexborNode

from extractors._html.elements.code_lines import Listing
from extractors._html.elements.grid import TableCell
from extractors._html.elements.nodes import class_words
from extractors._patterns import lazy_pattern

_GUTTER_WORDS = frozenset({"header", "next", "marker", "num", "number", "lineno", "linenumber", "gutter"})
_GUTTER_TEXT = lazy_pattern(r"\s*(?:\d*|[-+−>ftn])\s*")
"""A line's number, its sign, or difflib's marks for a wrapped line and for the first, top and next change."""
_CHANGE_NAMES = ("sub", "chg", "chang", "add", "del", "ins", "rem", "-code")
_CHANGES = ", ".join(["del", "ins", *(f"[class*={name}]" for name in _CHANGE_NAMES)])


def read_split_diff(table: LexborNode, rows: list[list[TableCell]]) -> Listing | None:
    """The table as a unified diff, if each of its rows holds a line's two versions, or one text for both."""
    if not _is_named_a_diff(table, rows) or table.css_first(_CHANGES) is None:
        return None
    lines: list[str] = []
    added: list[str] = []
    has_pairs = False
    for row in rows:
        gutters = [_is_gutter(cell.node) for cell in row]
        sides = [_line(cell.node) for cell, is_gutter in zip(row, gutters, strict=True) if not is_gutter]
        # In a unified diff, all the numbers come first.
        is_lopsided = len(row) > 3 and gutters[: len(row) // 2] != gutters[len(row) // 2 :]
        if is_lopsided or len(sides) > 2 or (len(sides) == 1 and len(row) > 2):
            return None
        if not any(sides):
            continue
        old, new = sides[0], sides[-1]
        if all(cell.is_header for cell in row) and old != new:
            lines += [f"--- {old}", f"+++ {new}"]
        elif old == new:
            lines += [*added, f" {old}"]
            added = []
        else:
            has_pairs = True
            lines += [f"-{old}"] if old else []
            added += [f"+{new}"] if new else []
    is_numbered = any(len(row) > 3 for row in rows)
    return Listing("\n".join(lines + added), is_diff=True) if has_pairs and is_numbered else None


def _is_named_a_diff(table: LexborNode, rows: list[list[TableCell]]) -> bool:
    last_cells = (row[-1].node for row in rows[:3] if len(row) > 3)
    return "diff" in class_words(table) or any(class_words(cell) >= {"code", "new"} for cell in last_cells)


def _is_gutter(cell: LexborNode) -> bool:
    return not _GUTTER_WORDS.isdisjoint(class_words(cell)) and _GUTTER_TEXT.fullmatch(cell.text()) is not None


def _line(cell: LexborNode) -> str:
    lines = [line for line in cell.text().split("\n") if line.strip()]
    return " ".join(lines).rstrip()
