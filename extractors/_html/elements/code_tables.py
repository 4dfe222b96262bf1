"""Listings that are drawn as tables: a numbered row for each line, or a cell of numbers beside a cell of code."""

from collections.abc import Set

from selectolax.lexbor import LexborNode

from extractors._html.elements.code_likeness import looks_like_code
from extractors._html.elements.code_lines import Listing, is_gutter, read_listing
from extractors._html.elements.code_rows import count_of_lines
from extractors._html.elements.diffs import ADDED, GREEN, RED, REMOVED, change_by_class
from extractors._html.elements.grid import TableCell
from extractors._html.elements.monospace import is_monospaced
from extractors._html.elements.nodes import class_words, short_text
from extractors._html.elements.styling import effect_on
from extractors._html.parsing.tree import ancestors, attribute
from extractors._patterns import lazy_pattern

_NUMBER = lazy_pattern(r"[\d\s.…]*")
_SIGNS = ("+", "-", "−")
_CODE_WORDS = frozenset({"code", "diff", "highlight", "source", "syntax"})


def read_code_table(table: LexborNode, rows: list[list[TableCell]], holds_code: Set[int]) -> Listing | None:
    if len(rows) == 1:
        return _beside_numbers(rows[0], holds_code)
    gutter = set()
    for cell in (cell for row in rows for cell in row[:-1]):
        text = short_text(cell.node)
        if text is not None and _NUMBER.fullmatch(text):
            gutter.add(cell.node.mem_id)
        elif text not in _SIGNS:
            return None
    lines = [row[-1] for row in rows if row]
    if not lines or any(cell.is_header for cell in lines):
        return None
    code = [cell.node for cell in lines[:20]]
    is_named = any(node.mem_id in holds_code or _CODE_WORDS & class_words(node) for node in code)
    is_named = is_named or (bool(gutter) and _shows_changes(code))
    is_certain = is_named and any(is_gutter(row[0].node) for row in rows[:20] if len(row) > 1)
    if not is_certain and (
        table.css_first("img, p, blockquote") or not (_is_styled_as_code(table, code) or (gutter and is_named))
    ):
        return None
    if not (gutter or is_named or max(map(len, rows)) == 1 or is_monospaced(table) or _CODE_WORDS & class_words(table)):
        return None
    listing = read_listing(table, preformatted=table.mem_id in holds_code, gutter=gutter)
    is_certain = is_certain or (bool(gutter) and _is_typewritten(code) and "\n\xa0" in listing.text)
    return listing if is_certain or (listing.is_diff and gutter) or looks_like_code(listing.text) else None


def _beside_numbers(row: list[TableCell], holds_code: Set[int]) -> Listing | None:
    # A `pre` in the cell is written as any other is.
    if len(row) < 2 or row[1].node.mem_id in holds_code or any(len(cell.node.text().strip()) > 2 for cell in row[2:]):
        return None
    if (count := count_of_lines(row[0].node)) < 2:
        return None
    code = row[1].node
    listing = read_listing(code, preformatted=code.css_first("br, div") is None)
    lines = listing.text.strip("\n").count("\n") + 1
    is_code = _is_styled_as_code(code, [code]) or looks_like_code(listing.text)
    return listing if is_code and abs(lines - count) <= 2 else None


def _shows_changes(cells: list[LexborNode]) -> bool:
    """Whether some rows are named as removed and others as added. A colour alone may be a league's top and bottom."""
    names = (attribute(each, "class") for cell in cells for each in (cell, *ancestors(cell, 1)))
    changes = {change_by_class("tr", name) for name in names if "bg-" not in name}
    return bool(changes & {REMOVED, RED} and changes & {ADDED, GREEN})


def _is_typewritten(cells: list[LexborNode]) -> bool:
    firsts = (cell.first_child for cell in cells)
    return all(first is None or (first.tag in ("tt", "code") and first.next is None) for first in firsts)


def _is_styled_as_code(table: LexborNode, cells: list[LexborNode]) -> bool:
    if any(is_monospaced(node) or effect_on(node).keeps_spaces for node in (table, cells[0])):
        return True
    if _is_typewritten(cells) and ("\xa0" in table.text() or table.css_first("tr[style*=background]")):
        return True
    tokens = sum(len(cell.css("span[style*=color], font[color], span[class]")) for cell in cells)
    has_tokens = tokens >= len(cells) and all(cell.css_first("a[href]") is None for cell in cells)
    return has_tokens or bool(_CODE_WORDS & class_words(table))
