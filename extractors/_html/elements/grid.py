"""Reads a table's rows, and expands its spans into a full grid."""

from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from extractors._html.elements.diffs import REMOVED, change_by_class
from extractors._html.elements.nodes import class_words, classes, integer, words_in
from extractors._html.elements.styling import effect_of, is_named_struck, style_of

CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_GROUP_ROLES = ("rowgroup", "presentation", "none", "")
_TO_THE_END = 10**9
"""What a row span of zero means: to the end of its section."""


@dataclass(slots=True, eq=False)
class TableCell:
    node: LexborNode
    is_header: bool
    columns: int
    rows: int
    names: list[str]
    is_struck: bool = False
    html: str | None = None


Grid = list[list[TableCell | None]]


def row_groups(node: LexborNode) -> list[list[list[TableCell]]]:
    if node.tag != "table":
        return [_javadoc_rows(node) if "summary-table" in classes(node) else _aria_rows(node)]
    sections = [section for section in node.iter() if section.tag in ("thead", "tbody", "tfoot")]
    sections.sort(key=lambda section: section.tag == "tfoot")
    return [[_cells(row, part.tag == "thead") for row in part.iter() if row.tag == "tr"] for part in sections]


def _javadoc_rows(node: LexborNode) -> list[list[TableCell]]:
    """Javadoc lays its cells out in one flat run, and the headers tell how many make a row."""
    parts = [child for child in node.iter() if child.is_element_node]
    cells = [TableCell(part, "table-header" in classes(part), 1, 1, list(filter(None, [part.id]))) for part in parts]
    width = sum(cell.is_header for cell in cells)
    return [cells[start : start + width] for start in range(0, len(cells), width)] if width else []


def _aria_rows(node: LexborNode) -> list[list[TableCell]]:
    """The rows of a table made of `div`s, or none if anything in it is not a row of cells."""
    rows = []
    for part in _parts(node):
        for row in _parts(part) if part.is_element_node and _role(part) in _GROUP_ROLES else [part]:
            cells = _parts(row)
            if _role(row) != "row" or any(_role(cell) not in CELL_ROLES for cell in cells):
                return []
            rows.append([TableCell(cell, _role(cell).endswith("header"), 1, 1, []) for cell in cells])
    return rows


def _parts(node: LexborNode) -> list[LexborNode]:
    return [
        child for child in node.iter(include_text=True) if child.is_element_node or (child.text_content or "").strip()
    ]


def _role(node: LexborNode) -> str:
    """What the element is in a table, by its role, its `display` or its class."""
    if not node.is_element_node:
        return "text"
    if role := node.attributes.get("role"):
        return role
    words = class_words(node) | words_in(style_of(node).get("display", ""))
    if "table" not in words:
        return ""
    if "group" in words or "body" in words:
        return "rowgroup"
    is_header = not words.isdisjoint(("head", "header", "th"))
    return "row" if "row" in words else "columnheader" if is_header else "cell" if "cell" in words else ""


def _cells(row: LexborNode, in_head: bool) -> list[TableCell]:
    cells: list[TableCell] = []
    is_struck = _is_struck(row.attributes)
    for node in row.iter():
        tag = node.tag
        if tag in ("td", "th"):
            cell = TableCell(node, in_head or tag == "th", 1, 1, [], is_struck)
            if attributes := node.attributes:
                _read_attributes(cell, attributes)
            cells.append(cell)
    if cells and (name := row.id):
        cells[0].names.append(name)
    return cells


def _read_attributes(cell: TableCell, attributes: dict[str, str | None]) -> None:
    if "colspan" in attributes or "rowspan" in attributes:
        rows = integer(attributes.get("rowspan"), 1)
        cell.columns, cell.rows = max(integer(attributes.get("colspan"), 1), 1), max(rows, 1) if rows else _TO_THE_END
    if name := attributes.get("id"):
        cell.names.append(name)
    cell.is_struck = cell.is_struck or _is_struck(attributes)


def _is_struck(attributes: dict[str, str | None]) -> bool:
    """A row or a cell with a line through it, or one that a comparison shows as removed."""
    return bool(attributes) and _are_struck(attributes.get("class") or "", attributes.get("style") or "")


@lru_cache(maxsize=256)
def _are_struck(classes: str, css: str) -> bool:
    is_removed = "diff" in classes and ("deletedline" in classes or change_by_class("td", classes) == REMOVED)
    return is_removed or effect_of(classes, css).is_struck or is_named_struck(classes)


def expand(groups: list[list[list[TableCell]]]) -> Grid | None:
    """Give each cell every place that it spans. None if the grid would be out of all proportion to the table."""
    rows = [row for group in groups for row in group]
    cells = sum(map(len, rows))
    longest = max(map(len, rows))
    if cells == longest * len(rows) and all(cell.columns == cell.rows == 1 for row in rows for cell in row):
        return [list(row) for row in rows]
    widest = (3 * cells + min(20 * cells + 200, 20_000)) // len(rows)
    grid: Grid = []
    for group in groups:
        above: list[TableCell | None] = []
        for row in group:
            line = [cell if cell and cell.rows > 0 else None for cell in above]
            column = 0
            for cell in row:
                while column < len(line) and line[column]:
                    column += 1
                # Authors write `colspan="100"` for "to the end of the row".
                span = cell.columns if cell.columns <= 50 else max(min(cell.columns, longest - column), 1)
                if column + span > widest:
                    return None
                line.extend([None] * (column - len(line)))
                line[column : column + span] = [cell] * span
                column += span
            for spanning in set(filter(None, line)):
                spanning.rows -= 1
            grid.append(line)
            above = line
    width = max(map(len, grid))
    return [line + [None] * (width - len(line)) for line in grid]
