"""The tables that a page's structure tags declare."""

from collections import defaultdict

from extractors._formats.pdf.page import CellLines, PdfPage, TaggedCell
from extractors._formats.pdf.tables.columns import MAX_COLUMNS
from extractors._formats.pdf.tables.phrases import Phrase, put_table, text_rows, without_empty_lines

_MOST_LINES_IN_CELL = 30
"""A cell with more is a column of the page's layout."""

_Content = list[Phrase]


def read_tagged_tables(page: PdfPage) -> None:
    if not page.tags.tables:
        return
    marked = _pieces_by_mark(page)
    for table in page.tags.tables:
        contents = [[[piece for mark in cell.marks for piece in marked.get(mark, ())] for cell in row] for row in table]
        rows = without_empty_lines([[_lines(cell) for cell in row] for row in _place(table, contents)])
        if not rows or len(rows[0]) < 2 or max(len(cell) for row in rows for cell in row) > _MOST_LINES_IN_CELL:
            continue
        put_table(page, rows, [piece for row in contents for cell in row for piece in cell])
        for mark in (mark for row in table for cell in row for mark in cell.marks):
            marked.pop(mark, None)


def _pieces_by_mark(page: PdfPage) -> dict[int, _Content]:
    marked: defaultdict[int, _Content] = defaultdict(list)
    for line in page.lines:
        for word in line.words:
            pieces = marked[word.mark]
            if pieces and pieces[-1].line is line:
                pieces[-1].words.append(word)
            else:
                pieces.append(Phrase([word], line))
    return marked


def _lines(cell: _Content) -> CellLines:
    return [" ".join(phrase.text for phrase in row) for row in text_rows(cell)]


def _place(table: list[list[TaggedCell]], contents: list[list[_Content]]) -> list[list[_Content]]:
    """A full grid, with a merged cell in the first of its places. Empty if the tags do not make one."""
    grid: list[list[_Content]] = []
    spanned_until: dict[int, int] = {}
    for index, (row, cells) in enumerate(zip(table, contents, strict=True)):
        placed: list[_Content] = []
        for cell, content in zip(row, cells, strict=True):
            while spanned_until.get(len(placed), 0) > index:
                placed.append([])
            spanned_until |= dict.fromkeys(range(len(placed), len(placed) + cell.columns), index + cell.rows)
            placed += [content] + [[] for _ in range(cell.columns - 1)]
            if len(placed) > MAX_COLUMNS:
                return []
        while spanned_until.get(len(placed), 0) > index:
            placed.append([])
        grid.append(placed)
    width = max(map(len, grid), default=0)
    full = [row for row in grid if len(row) == width]
    # A heading that spans columns says nothing of where its first one is, so the fullest rows are asked first.
    full.sort(key=lambda row: -sum(map(bool, row)))
    extents = [next(filter(None, (_extent(row[column]) for row in full)), None) for column in range(width)]
    return [row if len(row) == width else _align(row, extents) for row in grid]


def _extent(pieces: _Content) -> tuple[float, float] | None:
    return (min(piece.left for piece in pieces), max(piece.right for piece in pieces)) if pieces else None


def _align(row: list[_Content], columns: list[tuple[float, float] | None]) -> list[_Content]:
    """Many files leave out empty cells, or do not say that a cell is merged. Its place shows its column."""
    aligned: list[_Content] = [[] for _ in columns]
    cells = [(content, extent) for content in row if (extent := _extent(content))]
    first_free = 0
    for index, (content, (left, right)) in enumerate(cells):
        free = range(first_free, len(columns) - (len(cells) - index - 1))
        distances = {at: max(extent[0] - right, left - extent[1], 0) for at in free if (extent := columns[at])}
        column = min(distances, key=distances.__getitem__, default=first_free) if len(row) > 1 else 0
        aligned[column], first_free = content, column + 1
    return aligned
