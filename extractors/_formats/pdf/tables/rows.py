"""Which lines of a table belong to one row, by its rules where it has them and by its text where it has not."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from extractors._formats.pdf.page import CellLines, Ruling, Rulings
from extractors._formats.pdf.tables.columns import MAX_COLUMNS, assign_columns, columns_under, find_borders
from extractors._formats.pdf.tables.phrases import Phrase, TextRow, is_figure, without_empty_lines

_MOST_HEADER_LINES = 7
_OPEN_ENDINGS = ("-", "–", "/", ",", "&", " and", " or", " of", " to", " the", " in", " for", " by", " with")


def build_table(rows: list[TextRow], rulings: Rulings) -> list[list[CellLines]]:
    """The cells of the table that `rows` make; empty if they make none. `rulings` are those inside it."""
    borders = find_borders(rows, rulings.vertical)
    if not 0 < len(borders) < MAX_COLUMNS:
        return []
    assign_columns(rows, borders, rulings.vertical)
    table = _Table(rows, borders, rulings)
    cells = without_empty_lines(table.cells())
    return cells if len(cells[0]) > 1 else []


class _Table:
    def __init__(self, rows: list[TextRow], borders: list[float], rulings: Rulings) -> None:
        self.rows, self.borders, self.is_grid = rows, borders, bool(rulings.vertical)
        self.every_column = set(range(len(borders) + 1))
        self.extents: dict[int, tuple[float, float]] = {}
        for phrase in (phrase for row in rows for phrase in row if len(columns_under(phrase, borders)) == 1):
            column = columns_under(phrase, borders).start
            left, right = self.extents.get(column, (phrase.left, phrase.right))
            self.extents[column] = min(left, phrase.left), max(right, phrase.right)
        self.breaks: dict[float, set[int]] = {}
        """The y of each break between rows, with the columns in which it holds."""
        for ruling in rulings.horizontal:
            self._add_ruling(ruling)
        self._add_undrawn_breaks()

    def cells(self) -> list[list[CellLines]]:
        ys = sorted(self.breaks)
        cells: list[list[CellLines]] = [[[] for _ in self.every_column] for _ in range(len(ys) + 1)]
        first_rows = [[0] * len(self.every_column)]
        for index, y in enumerate(ys, 1):
            first_rows.append([index if at in self.breaks[y] else first for at, first in enumerate(first_rows[-1])])
        for row in self.rows:
            for column, group in groupby(row, lambda phrase: phrase.column):
                phrases = list(group)
                first_row = first_rows[bisect(ys, phrases[0].y)][column]
                cells[first_row][column].append(" ".join(phrase.text for phrase in phrases))
        return cells

    def _add_ruling(self, ruling: Ruling) -> None:
        if not self.rows[0][0].y < ruling.at < self.rows[-1][0].y:
            return
        covered = {at for at, (left, right) in self.extents.items() if ruling.start < (left + right) / 2 < ruling.end}
        # A line under the words of one column is an underline.
        if len(covered) < (1 if self.is_grid else 2):
            return
        self.breaks.setdefault(ruling.at, set()).update(covered, self.every_column - set(self.extents))
        # A heading above a short rule heads all of the columns under that rule.
        above = self.rows[bisect(self.rows, ruling.at, key=lambda row: row[0].y) - 1]
        heads = [phrase for phrase in above if ruling.start < (phrase.left + phrase.right) / 2 < ruling.end]
        if len(heads) == 1 and not self.is_grid and min(covered) > 0:
            heads[0].column = min(covered)

    def _add_undrawn_breaks(self) -> None:
        ys = sorted(self.breaks)
        bands = [list(band) for _, band in groupby(self.rows, lambda row: bisect(ys, row[0].y))]
        each_row_is_ruled = len(bands) > (2 if self.is_grid else 3) and median(map(_count_records, bands)) < 2.5
        for index, band in enumerate(bands):
            if len(band) == 1:
                continue
            if _has_rows_of_figures(band, least=3 if index == 0 and len(bands) > 1 else 2):
                self._split(band)
            elif len(band) <= _MOST_HEADER_LINES and index < len(bands) - 1 and self._is_in_header(bands, index):
                self._split_header(band)
            elif not each_row_is_ruled and not (self.is_grid and len(bands) > 1 and _count_records(band) < 2):
                self._split(band)

    def _is_in_header(self, bands: list[list[TextRow]], index: int) -> bool:
        """The header ends at the first rule that runs across the whole table."""
        above = (columns for y, columns in self.breaks.items() if y < bands[index][0][0].y)
        return index < 4 and self.every_column not in above

    def _split_header(self, band: list[TextRow]) -> None:
        """A heading over several columns gets a row above their own headings."""
        for row, below in pairwise(band) if not self.is_grid else ():
            for phrase in row:
                under = [other.column for other in below if other.left < phrase.right and other.right > phrase.left]
                if len(set(under)) > 1:
                    self.breaks.setdefault((row[0].y + below[0].y) / 2, set()).update(under)

    def _split(self, band: list[TextRow]) -> None:
        figure_rows = [row for row in band if _figures(row)]
        steps = [below[0].y - above[0].y for above, below in pairwise(figure_rows)]
        row_step = min(steps) if len(steps) > 1 else 0.0
        line_steps = [below[0].y - above[0].y for above, below in pairwise(band)]
        tightest = min((step for step in line_steps if step > 0.9 * band[0][0].line.size), default=0.0)
        current = _by_column(band[0])
        for (above, row), step in zip(pairwise(band), line_steps, strict=True):
            if self._starts_row(current, row, step, tightest, row_step):
                self.breaks[(above[0].y + row[0].y) / 2] = self.every_column
                current = {}
            current |= _by_column(row)

    def _starts_row(self, current: dict[int, Phrase], row: TextRow, step: float, tightest: float, usual: float) -> bool:
        """`current` holds the last phrase of each column in the row so far. `usual` is the step between figures."""
        cells = _by_column(row)
        if step < 0.8 * row[0].line.size:
            return False  # The lines overlap, as those of cells that are centred on one row do.
        if step > 1.3 * tightest:
            return True
        pairs = [(current[column], phrase) for column, phrase in cells.items() if column in current]
        if any(after.column and is_figure(before.text) and is_figure(after.text) for before, after in pairs):
            return not any(before.text.endswith(_OPEN_ENDINGS) and len(before.text) > 1 for before, _ in pairs)
        if step < 0.85 * usual and step < 1.35 * row[0].line.size and not _figures(row):
            return False
        if not pairs:
            return 0 in cells and not _figures(list(current.values()))
        if 0 not in cells:
            return all(not self._wraps(before, after, surely=False) for before, after in pairs) and len(cells) > 1
        return not all(self._wraps(before, after, surely=after.column == 0) for before, after in pairs)

    def _wraps(self, before: Phrase, after: Phrase, *, surely: bool) -> bool:
        """Whether `after` goes on with the text of `before`."""
        if before.text.endswith(_OPEN_ENDINGS) and len(before.text) > 2:
            return True
        left, right = self.extents.get(before.column, (before.left, before.right))
        room = (right - left) - (before.right - before.left)
        is_full = room < after.words[0].right - after.words[0].left + 2 * after.line.size
        if after.text[0] == "(" or (after.text[0].islower() and not before.text[0].islower()):
            return is_full or not surely
        return is_full and len(before.words) > 1 and (after.text[0].islower() or not surely)


def _by_column(row: TextRow) -> dict[int, Phrase]:
    return {phrase.column: phrase for phrase in row}


def _figures(row: Sequence[Phrase]) -> set[int]:
    return {phrase.column for phrase in row if phrase.column and is_figure(phrase.text)}


def _count_records(band: list[TextRow]) -> int:
    """The lines that could start a row: they have a first cell that is no continuation, and another."""
    return sum(row[0].column == 0 and row[-1].column > 0 and not row[0].text[0].islower() for row in band)


def _has_rows_of_figures(band: list[TextRow], least: int) -> bool:
    """A figure with its error or share in brackets below it is still one cell."""
    counted = [
        row
        for row in band
        if (figures := _figures(row))
        and 2 * len(figures) >= len(_by_column(row)) - 1
        and not row[-1].text.startswith("(")
        and (row[0].column == 0 or len(figures) > 1)
    ]
    return len(counted) >= least
