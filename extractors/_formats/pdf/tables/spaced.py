"""Finds the tables that have no rules: runs of lines whose gaps agree on columns."""

from itertools import pairwise

from extractors._formats.pdf.layout import Body
from extractors._formats.pdf.page import Line, PdfPage, Rulings
from extractors._formats.pdf.signs import CAPTION, LEADER, MARKER
from extractors._formats.pdf.tables.columns import aligned_share
from extractors._formats.pdf.tables.phrases import Phrase, stand_in, text_rows
from extractors._formats.pdf.tables.rows import build_table

_WIDEST_STEP = 2.6
"""Between two rows, in leadings."""


def read_spaced_tables(page: PdfPage, body: Body) -> None:
    lines, kept, start = page.lines, [], 0
    while start < len(lines):
        end = _end_of_rows(lines, start, body)
        table = _table(lines[start:end]) if end > start + 1 else None
        kept += [table] if table else lines[start:end]
        start = end
    page.lines = kept


def _is_row(line: Line) -> bool:
    stretches = line.stretches
    if len(stretches) < 2 or line.code or (len(stretches) == 2 and LEADER.search(line.text)):
        return False
    if _is_justified(line):
        return False
    return not (len(stretches) == 2 and MARKER.fullmatch(f"{stretches[0].text} ")) and not CAPTION.match(line.text)


def _is_justified(line: Line) -> bool:
    """Every space of such a line is stretched alike."""
    gaps = [word.left - before.right for before, word in pairwise(line.words)]
    lower_case = sum(word.text[0].islower() for word in line.words)
    return len(gaps) > 1 and max(gaps) - min(gaps) < 0.1 * line.size and 2 * lower_case >= len(line.words)


def _end_of_rows(lines: list[Line], start: int, body: Body) -> int:
    first = lines[start]
    if not _is_row(first):
        return start + 1
    end, bottom, second_column = start + 1, first.y, first.stretches[1].left
    for index in range(start + 1, len(lines)):
        line = lines[index]
        step = (line.y - bottom) / (body.leading * first.size)
        if line.rows or line.turn != first.turn or line.y < first.y - 2 * first.size or step > _WIDEST_STEP:
            break
        if abs(line.size - first.size) > 0.15 * first.size and len(line.text) > 3:
            break
        if _is_row(line):
            end, second_column = index + 1, min(second_column, line.stretches[1].left)
        elif line.left > second_column - line.size and step < 1.3:
            end = index + 1
        elif line.right > second_column or index - end > 1 or line.code:
            break
        bottom = max(bottom, line.y)
    return end


def _table(lines: list[Line]) -> Line | None:
    pieces = [Phrase(line.words, line) for line in lines]
    rows = text_rows(pieces)
    cells = build_table(rows, Rulings([], [])) if rows else []
    if not cells or aligned_share(rows) < 0.8:
        return None
    full_rows = sum(sum(map(bool, row)) > 1 for row in cells)
    filled = sum(bool(cell) for row in cells for cell in row)
    is_table = full_rows >= (3 if len(cells[0]) == 2 else 2) and 2 * filled > len(cells) * len(cells[0])
    return stand_in(cells, pieces) if is_table else None
