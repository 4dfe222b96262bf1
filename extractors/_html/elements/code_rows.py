"""Listings whose lines are rows that only a style sheet sets apart. Each becomes one `pre` with its lines marked."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.elements.code_likeness import looks_like_code
from extractors._html.elements.code_lines import Listing, listing_of_rows, read_listing
from extractors._html.elements.line_numbers import NUMBER
from extractors._html.elements.monospace import is_monospaced
from extractors._html.elements.nodes import class_words, neighbour, short_text
from extractors._html.elements.sheets import OwnSheets
from extractors._html.elements.styling import is_block, style_of
from extractors._html.limits import paced, time_limit
from extractors._html.parsing.tree import ancestors, children, detach
from extractors._patterns import lazy_pattern

_ROW_WORDS = frozenset({"line", "row", "ln"})
_NOT_IN_CODE = "img, a[href]:not([href^='#']), h1, h2, h3, h4, h5, h6, table, input, pre"
_LINE_PARTS = frozenset({"code", "tt", "br"})
_BARE_NUMBER = lazy_pattern(r"\x00([0-9]{1,5})(?=\x00)")
_FEW_LISTINGS = 3
_MOST_GUESSES = 200
_LEVELS = 4


def mark_rows(listing: LexborNode, sheets: OwnSheets) -> None:
    """Where a listing has no line break at all, find the elements that are drawn as its lines."""
    if "\n" in listing.text().strip():
        return
    rows = _only_elements(listing)
    if len(rows) == 1:
        rows = _only_elements(rows[0])
    if len(rows) < 2 or rows[0].tag not in ("span", "code") or any(row.tag != rows[0].tag for row in rows):
        return
    if _is_grid(rows):
        for number in rows[::2]:
            detach(number)
        _mark(rows[1::2])
    elif rows[0].tag == "code" or all(_ROW_WORDS & class_words(row) for row in rows) or is_block(sheets.box(rows[-1])):
        _mark(rows)


def _is_grid(cells: list[LexborNode]) -> bool:
    """Whether numbers alternate with lines, and not with the commas or signs of one line of code."""
    if len(cells) < 4 or len(cells) % 2 or not _count_up(map(short_text, cells[::2])):
        return False
    return any(len(cell.text().strip()) > 3 for cell in cells[1::2])


def _count_up(texts: Iterable[str | None]) -> bool:
    first = None
    for at, text in enumerate(texts):
        if not (text and text.isdecimal() and len(text) < 7):
            return False
        first = int(text) if first is None else first
        if int(text) != first + at:
            return False
    return True


def _mark(rows: list[LexborNode]) -> None:
    for row in rows:
        row.attrs["data-line"] = ""


def _only_elements(node: LexborNode) -> list[LexborNode]:
    """The children, unless there is text among them."""
    return [] if node.text(deep=False).strip() else children(node)


def _put_in_listing(rows: list[LexborNode]) -> LexborNode:
    whole = rows[0].parser.create_node("pre")
    rows[0].insert_before(whole, move=True)
    for row in rows:
        whole.insert_child(row, move=True)
    return whole


def join_rows(listings: list[LexborNode]) -> list[LexborNode]:
    """Some viewers give each line a `pre` of its own, often beside its number. Put such rows in one, and return it."""
    made: list[LexborNode] = []
    joined: set[int] = set()
    for listing in listings:
        is_row = _is_line if _is_line(listing) else _is_numbered_row
        row = listing if is_row is _is_line else listing.parent
        if row is None or row.mem_id in joined or not is_row(row):
            continue
        rows = [row]
        while (after := neighbour(rows[-1], after=True)) is not None and is_row(after):
            rows.append(after)
        joined.update(each.mem_id for each in rows)
        if len(rows) > 1:
            made.append(_put_in_listing(rows))
    return made


def _is_line(node: LexborNode) -> bool:
    if node.tag != "pre" or not (attributes := node.attributes):
        return False
    has_no_margin = "style" in attributes and style_of(node).get("margin-top") in ("0", "0px", "0em")
    is_marked = has_no_margin or "data-prefix" in attributes or (attributes.get("class") or "").endswith("line")
    return is_marked and "\n" not in node.text().strip("\n") and node.css_first("br, div") is None


def _is_numbered_row(row: LexborNode) -> bool:
    parts = list(islice(row.iter(), 3)) if row.tag == "div" else []
    if len(parts) != 2 or parts[1].tag != "pre" or not NUMBER.fullmatch(short_text(parts[0]) or ""):
        return False
    return "\n" not in parts[1].text().strip("\n")


def fence_numbered_lines(root: LexborNode, texts: str) -> None:
    """Find the listings that nothing marks but their numbers: lines that are counted, and read as code.

    `texts` has every text under `root`, each after a NUL.
    """
    numbers = {int(number) for number in _BARE_NUMBER.findall(texts)}
    starts = {number for number in numbers if number + 1 in numbers and (number == 1 or number - 1 not in numbers)}
    # A page with many a `pre` puts its listings in one.
    if (starts or "\x001\n2" in texts) and len(root.css("pre")) <= _FEW_LISTINGS:
        _fence_from(root, {spelling for start in starts for spelling in (str(start), f"{start:02}", f"{start:03}")})


@time_limit()
def _fence_from(root: LexborNode, starts: set[str]) -> None:
    nodes = root.traverse(include_text=True, skip_empty=True)
    firsts = (node for node in nodes if (text := node.text_content) and (text in starts or text.startswith("1\n2")))
    examined: set[int] = set()
    for first in paced(list(islice(firsts, _MOST_GUESSES))):
        if first.mem_id not in examined and (found := _numbered_around(first)):
            examined.update(each.mem_id for each in found.holder.traverse(include_text=True))
            _fence_if_code(found)


class _NumberedRows(NamedTuple):
    holder: LexborNode
    numbers: list[LexborNode]
    rows: list[LexborNode]
    lines: int


def _numbered_around(node: LexborNode) -> _NumberedRows | None:
    for holder in ancestors(node, _LEVELS):
        if neighbour(node, after=False) is not None:
            break
        if holder.tag in ("div", "figure", "section") and (found := _numbered_rows(holder)):
            return found
        node = holder
    return None


def _numbered_rows(holder: LexborNode) -> _NumberedRows | None:
    """The numbers stand in a column of their own, alternate with the rows in a grid, or each open a row."""
    parts = _only_elements(holder)
    if len(parts) < 2:
        return None
    if len(parts) == 2 and (lines := count_of_lines(parts[0])) > 1:
        return _NumberedRows(holder, parts[:1], parts[1:], lines)
    numbers, rows = (parts[::2], parts[1::2]) if _is_grid(parts) else (list(map(_opening, parts)), parts)
    return _NumberedRows(holder, numbers, rows, len(rows)) if _count_up(map(short_text, numbers)) else None


def _fence_if_code(found: _NumberedRows) -> None:
    holder, numbers, rows, lines = found
    if holder.css_first(_NOT_IN_CODE) is not None or any(each.tag == "pre" for each in ancestors(holder, 6)):
        return
    gutter = {number.mem_id for number in numbers}
    text = "\n".join(read_listing(row, gutter=gutter).text.removesuffix("\n") for row in rows)
    if text.count("\n") + 1 == lines and (looks_like_code(text) or is_monospaced(rows[0])):
        for number in numbers:
            detach(number)
        _mark(rows)
        _put_in_listing(rows)


def _opening(row: LexborNode) -> LexborNode:
    return next((child for child in row.iter() if child.is_element_node), row)


def take_code_lines(first: LexborNode, examined: set[int]) -> Listing | None:
    """Authors without a `pre` write each line as inline code. Take such lines out of the page, as one listing.

    `first` is a `code` element that opens a block. The blocks that were looked at are added to `examined`.
    """
    block = first.parent
    if block is None or block.tag not in ("p", "div") or block.mem_id in examined:
        return None
    examined.add(block.mem_id)
    if not _is_all_code(block):
        return None
    blocks = [block]
    while (after := neighbour(blocks[-1], after=True)) is not None and after.tag == block.tag and _is_all_code(after):
        blocks.append(after)
    examined.update(each.mem_id for each in blocks)
    if len(blocks) == 1 and all(part.tag != "br" for part in block.iter()):
        return None
    lines = [read_listing(each, preformatted=False).text.removesuffix("\n") for each in blocks]
    if not looks_like_code("\n".join(lines)) or any(each.css_first("a, [id], del, s") is not None for each in blocks):
        return None
    for part in [part for each in blocks for part in each.iter(include_text=True)]:
        detach(part)
    return listing_of_rows(blocks, lines)


def _is_all_code(block: LexborNode) -> bool:
    parts = block.iter(include_text=True)
    is_bare = all(part.tag in _LINE_PARTS or (part.text_content or "").isspace() for part in parts)
    return is_bare and block.first_child is not None


def count_of_lines(column: LexborNode) -> int:
    """How many lines a column of numbers counts. Zero if it holds anything else."""
    numbers = column.text(separator=" ").split()
    return len(numbers) if _count_up(numbers) else 0
