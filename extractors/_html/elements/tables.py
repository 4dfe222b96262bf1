"""Tables: a full grid for data, one list item a row when cells hold code, and plain blocks for layout."""

from selectolax.lexbor import LexborNode

from extractors._html.elements import code, controls, lists, marks
from extractors._html.elements.builder import Builder, OpenList, Visit, block, children
from extractors._html.elements.code_lines import is_gutter, is_numbering
from extractors._html.elements.code_tables import read_code_table
from extractors._html.elements.grid import Grid, TableCell, expand, row_groups
from extractors._html.elements.inline import without_emphasis, without_tags
from extractors._html.elements.languages import language
from extractors._html.elements.nodes import classes, neighbour, short_text
from extractors._html.elements.phrases import struck
from extractors._html.elements.split_diffs import read_split_diff
from extractors._html.parsing.tree import ancestors
from extractors._html.parsing.tree import children as children_of
from extractors._patterns import lazy_pattern

_LAYOUT = frozenset({"ltx_eqn_table", "highlighttable", "lntable", "rouge-table", "hlist", "simplelist", "footnote"})
_LABEL = lazy_pattern(r"[^\d<]{1,30}")
_MAX_REPEATED = 200
"""A spanning cell with more characters than this is written once, and pointed at from its other places."""
_LONGEST_UNHEADED_CELL = 1500


def table(node: LexborNode, out: Builder) -> Visit | None:
    if out.separator:
        return block(node, out)
    out.block_boundary()
    groups = row_groups(node)
    rows = [row for group in groups for row in group]
    if not rows and node.tag != "table":
        return block(node, out)
    if len(rows) == 1 and _give_header_to_body(node, rows[0]):
        return None
    if _is_admonition(rows):
        return _unwrap(node, [rows[0][1:], rows[1]], out)
    if node.mem_id not in out.holds_table and (
        listing := read_split_diff(node, rows) or read_code_table(node, rows, out.holds_code)
    ):
        code.write_listing(listing, language(node, None, out.languages), out)
        return None
    grid = None if _is_layout(node, rows, out) else expand(groups)
    if grid is None:
        return _unwrap(node, rows, out) if node.tag == "table" else block(node, out)
    return _write(node, grid, out)


def _give_header_to_body(node: LexborNode, row: list[TableCell]) -> bool:
    """A table whose header stays in place while it scrolls is built as two, each in a wrapper."""
    if len(row) < 2 or not all(cell.is_header for cell in row) or node.tag != "table":
        return False
    afters = (neighbour(each, after=True) for each in (node, *ancestors(node, 2)))
    body = next((after for after in afters if after is not None), None)
    for _ in range(3):
        parts = children_of(body) if body is not None and body.tag == "div" else []
        body = parts[0] if len(parts) == 1 else body
    if body is None or body.tag != "table" or body.css_first("th") is not None:
        return False
    header, first = row[0].node.parent, body.css_first("tr")
    if header is None or first is None or len(children_of(first)) != len(row):
        return False
    first.insert_before(header, move=True)
    return True


def _is_layout(node: LexborNode, rows: list[list[TableCell]], out: Builder) -> bool:
    if node.attributes.get("role") in ("presentation", "none") or not _LAYOUT.isdisjoint(classes(node)):
        return True
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return True
    if any(cell.is_header for row in rows[:2] for cell in row):
        return False
    # Asciidoctor's notes to the numbers in a listing.
    if node.parent is not None and "colist" in classes(node.parent):
        return True
    if any(node.mem_id in holding for holding in (out.holds_table, out.holds_code, out.holds_heading)):
        return True
    return len(rows) < 6 and any(len(cell.node.text()) > _LONGEST_UNHEADED_CELL for row in rows for cell in row)


def _captions(node: LexborNode, out: Builder) -> Visit:
    for child in node.iter() if node.tag == "table" else ():
        if child.is_element_node and child.tag not in ("thead", "tbody", "tfoot", "colgroup", "script", "style"):
            yield from block(child, out)


def _is_admonition(rows: list[list[TableCell]]) -> bool:
    """DocBook sets a callout's title above its text, with an icon beside both."""
    if len(rows) != 2 or [len(row) for row in rows] != [2, 1]:
        return False
    icon, title = rows[0]
    return icon.rows == 2 and title.is_header and short_text(icon.node) == ""


def _has_gutter(row: list[TableCell], rows: int, out: Builder) -> bool:
    if rows > 1 or len(row) < 2 or row[1].node.mem_id not in out.holds_code:
        return False
    first = row[0].node
    if first.mem_id in out.holds_table:
        return False
    return is_gutter(first) or (first.mem_id in out.holds_code and is_numbering(first))


def _unwrap(node: LexborNode, rows: list[list[TableCell]], out: Builder) -> Visit:
    yield from _captions(node, out)
    outer, out.open_list = out.open_list, None
    for row in rows:
        for cell in row[1:] if _has_gutter(row, len(rows), out) else row:
            out.pending_ids += cell.names
            yield from _contents(cell, out)
            out.run.append(" ")
        out.block_boundary()
    out.open_list = outer


def _write(node: LexborNode, grid: Grid, out: Builder) -> Visit:
    yield from _captions(node, out)
    if node.mem_id in out.holds_code or node.mem_id in out.holds_table:
        yield from _records(grid, out)
        return
    rows, anchors = [], []
    for line in grid:
        for cell in line:
            if cell and cell.html is None:
                yield from _read(cell, out)
        if any(cell and cell.html for cell in line):
            rows.append(line)
            anchors.append(out.anchor())
    if rows:
        _pipes(rows, anchors, out)


def _contents(cell: TableCell, out: Builder) -> Visit:
    return struck(cell.node, out) if cell.is_struck else children(cell.node, out)


def _read(cell: TableCell, out: Builder) -> Visit:
    out.pending_ids += cell.names
    out.start_line("<br>")
    yield from struck(cell.node, out) if cell.is_struck else (cell.node,)
    cell.html = out.take_line() or marks.escape(controls.icon_text(cell.node))


def _header_rows(grid: Grid) -> int:
    count = 0
    for line in grid[: min(len(grid) - 1, 4)]:
        cells = [cell for cell in line if cell and cell.html != ""]
        if not all(cell.is_header or (not count and _is_bold(cell)) for cell in cells):
            break
        if count and len(set(line)) == 1:
            break
        count += 1
    return count


def _is_bold(cell: TableCell) -> bool:
    return bool(cell.html and cell.html.startswith("<b>") and cell.html.endswith("</b>"))


def _labels(header: Grid) -> list[str]:
    """Markdown has one header row, so stacked headers are joined column by column."""
    seen: set[TableCell | None] = set()
    rows = [_texts(line, seen, blank_full_width=False) for line in header]
    return [without_emphasis(" / ".join(dict.fromkeys(filter(None, column)))) for column in zip(*rows, strict=True)]


def _looks_like_header(grid: Grid) -> bool:
    """With two columns, an unmarked first row is as likely a name and its value."""
    labels = [(cell.html or "") if cell and not cell.is_header else "" for cell in grid[0]]
    return len(grid) > 2 and len(labels) > 2 and all(map(_LABEL.fullmatch, labels))


def _paragraph(cell: TableCell | None, anchor: str, out: Builder) -> None:
    if cell and cell.html:
        out.paragraph(cell.html, anchor)
        cell.html = ""


def _pipes(grid: Grid, anchors: list[str], out: Builder) -> None:
    first = grid[0][0]
    if len(grid) > 1 and first and first.html and len(set(grid[0])) == 1:
        # One cell across the top is the table's title.
        _paragraph(first, anchors[0], out)
        grid, anchors = grid[1:], anchors[1:]
    seen: set[TableCell | None] = set()
    used = []
    for at, column in enumerate(zip(*grid, strict=True)):
        if any(cell and cell.html and cell not in seen for cell in column):
            used.append(at)
        seen.update(column)
    grid = [[line[at] for at in used] for line in grid]
    count = _header_rows(grid) or int(_looks_like_header(grid))
    if len(used) == 1 and not count:
        for line, anchor in zip(grid, anchors, strict=True):
            _paragraph(line[0], anchor, out)
        return
    labels = _labels(grid[:count]) if count else [""] * len(used)
    parts = ["<table><tr><th>", "".join(anchors[: count or 1]), " ", "<th>".join(labels)]
    seen = set()
    for index, line in enumerate(grid[count:], count):
        parts += ["<tr><td>", anchors[index] if index else "", " ", "<td>".join(_texts(line, seen))]
        out.count_added(len(parts[-1]))
    out.html.append("".join(parts) + "</table>")


def _texts(line: list[TableCell | None], seen: set[TableCell | None], *, blank_full_width: bool = True) -> list[str]:
    texts = []
    for at, cell in enumerate(line):
        html = (cell.html or "") if cell else ""
        if html and cell in seen:
            if at and blank_full_width and line[0] is line[-1]:
                html = ""
            elif len(html) > _MAX_REPEATED:
                html = "←" if at and line[at - 1] is cell else "↑"
        seen.add(cell)
        texts.append(html)
    return texts


def _records(grid: Grid, out: Builder) -> Visit:
    """A pipe table cannot hold a code block or another table, so each row becomes an item with labelled parts."""
    count = _header_rows(grid)
    header = [cell for line in grid[:count] for cell in line if cell]
    if any(cell.node.mem_id in out.holds_code or cell.node.mem_id in out.holds_table for cell in header):
        count, header = 0, []
    for each in dict.fromkeys(header):
        yield from _read(each, out)
    labels = [without_tags(label.replace("<br>", " ")) for label in _labels(grid[:count])] or [""] * len(grid[0])
    rows, outer = OpenList(), out.open_list
    out.open_list = None
    seen: set[TableCell] = set()
    for line in grid[count:]:
        lists.start_item(rows, out)
        for cell, before, label in zip(line, [None, *line], labels, strict=False):
            if cell is not None and cell is not before and not _is_empty(cell):
                yield from _field(cell, label, seen, out)
            elif line is grid[count] and label:
                out.paragraph(f"<b>{label}</b>")
        labels = [label if len(label) <= _MAX_REPEATED else "↑" for label in labels]
    lists.end(rows, out)
    out.open_list = outer


def _is_empty(cell: TableCell) -> bool:
    return cell.html is None and short_text(cell.node) == "" and cell.node.css_first("img") is None


def _field(cell: TableCell, label: str, seen: set[TableCell], out: Builder) -> Visit:
    out.count_added(len(label) + len(cell.html or ""))
    if label:
        out.label(f"<b>{label.rstrip(':')}:</b> ")
    if cell in seen:
        out.run.append(cell.html or "↑")
    else:
        seen.add(cell)
        out.pending_ids += cell.names
        cell.html = marks.escape(short_text(cell.node) or "")
        yield from _contents(cell, out)
    out.block_boundary()
