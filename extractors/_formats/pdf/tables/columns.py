"""Where a table's columns are, and which of them each phrase stands in."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from extractors._formats.pdf.page import Ruling
from extractors._formats.pdf.tables.phrases import Phrase, TextRow, is_figure

MAX_COLUMNS = 100


def find_borders(rows: list[TextRow], vertical: Sequence[Ruling]) -> list[float]:
    """The x of each border between two columns."""
    drawn = sorted({ruling.at for ruling in vertical})
    if not drawn:
        return _gutters(rows)
    # Some tables rule off groups of columns only.
    borders = list(drawn)
    groups: list[list[TextRow]] = [[] for _ in range(len(drawn) + 1)]
    for row in rows:
        for group, phrases in groupby(row, lambda phrase: bisect(drawn, (phrase.left + phrase.right) / 2)):
            groups[group].append(list(phrases))
    for group_rows in groups:
        divided = [row for row in group_rows if len(row) > 1 and _could_be_cells(row)]
        if len(divided) >= max(2, 0.6 * len(group_rows)):
            borders += _gutters(group_rows)
    return sorted(borders)


def _could_be_cells(row: TextRow) -> bool:
    """The wide spaces of justified text are not gutters, nor is the gap before a figure's share in brackets."""
    last = row[-1].text
    return not last.startswith("(") and (is_figure(last) or row[-1].left - row[-2].right > 2.5 * row[0].line.size)


def _gutters(rows: list[TextRow]) -> list[float]:
    """The places that some rows leave free between two phrases, and that few rows write across."""
    gaps: Counter[float] = Counter()
    texts: Counter[float] = Counter()
    for row in rows:
        for phrase in row:
            texts[phrase.left] += 1
            texts[phrase.right] -= 1
        gaps[row[0].left] += 1
        gaps[row[-1].right] -= 1
    # Sweep from the left. A gutter is a valley in the number of rows that write at a place.
    gutters: list[tuple[float, int]] = []
    written = spanned = peak = 0
    best: tuple[int, float, float] | None = None
    for x, following in pairwise([*sorted(texts), max(texts) + 1]):
        written, spanned = written + texts[x], spanned + gaps[x]
        if best and written > 2 * best[0]:
            gutters.append((best[2], best[0]))
            best, peak = None, 0
        peak = max(peak, written)
        is_free = spanned - written > 1.5 * written and peak > 2 * written
        if is_free and (best is None or (written, x - following) < best[:2]):
            best = written, x - following, (x + following) / 2
    return _without_half_columns(rows, [x for x, _ in gutters])


def _without_half_columns(rows: list[TextRow], gutters: list[float]) -> list[float]:
    """A heading that stands a little aside from its figures shares no row with them, and is no column of its own."""
    used = [{bisect(gutters, (phrase.left + phrase.right) / 2) for phrase in row} for row in rows]
    kept: list[float] = []
    first = 0
    for index, gutter in enumerate(gutters):
        before = set(range(first, index + 1))
        counts = sum(bool(before & row) for row in used), sum(index + 1 in row for row in used)
        if min(counts) > 2 or any(before & row and index + 1 in row for row in used):
            kept.append(gutter)
            first = index + 1
    return kept


def assign_columns(rows: list[TextRow], borders: list[float], vertical: Sequence[Ruling]) -> None:
    """Sets each phrase's column. One that spans several goes in the first."""
    drawn = _mostly_drawn(rows, vertical)
    for row in rows:
        row[:] = [part for phrase in row for part in _cut(phrase, borders, drawn)]
        taken = -1
        for phrase in row:
            phrase.column = _column_of(phrase, borders)
            while phrase.column > taken + 1 and _is_open(drawn.get(borders[phrase.column - 1]), phrase.y):
                phrase.column -= 1
            taken = phrase.column


def columns_under(phrase: Phrase, borders: list[float]) -> range:
    reach = min(0.5 * phrase.line.size, (phrase.right - phrase.left) / 2)
    return range(bisect(borders, phrase.left + reach), bisect(borders, phrase.right - reach) + 1)


def _column_of(phrase: Phrase, borders: list[float]) -> int:
    return columns_under(phrase, borders).start


def _mostly_drawn(rows: list[TextRow], vertical: Sequence[Ruling]) -> dict[float, list[Ruling]]:
    """The pieces of each border that is drawn beside at least half of the text."""
    pieces: dict[float, list[Ruling]] = {}
    for ruling in vertical:
        pieces.setdefault(ruling.at, []).append(ruling)
    return {x: own for x, own in pieces.items() if 2 * sum(_is_open(own, row[0].y) for row in rows) <= len(rows)}


def _is_open(border: list[Ruling] | None, y: float) -> bool:
    """Whether a drawn border breaks off at `y`, where a merged cell crosses it."""
    return border is not None and not any(piece.start <= y <= piece.end for piece in border)


def _cut(phrase: Phrase, borders: list[float], drawn: dict[float, list[Ruling]]) -> list[Phrase]:
    """Figures in narrow columns may have no more than a space between them."""
    parts = [Phrase([phrase.words[0]], phrase.line)]
    for before, word in pairwise(phrase.words):
        column = bisect(borders, (word.left + word.right) / 2)
        crosses = column > bisect(borders, (before.left + before.right) / 2) and borders[column - 1] not in drawn
        is_roomy = word.left - before.right > 0.45 * phrase.line.size
        if crosses and (is_roomy or (is_figure(word.text) and (is_figure(before.text) or word is phrase.words[-1]))):
            parts.append(Phrase([word], phrase.line))
        else:
            parts[-1].words.append(word)
    return parts


def aligned_share(rows: list[TextRow]) -> float:
    """Justified text and the labels of a chart have gaps too, but what follows those gaps does not line up."""
    columns: defaultdict[int, list[Phrase]] = defaultdict(list)
    for phrase in (phrase for row in rows for phrase in row):
        columns[phrase.column].append(phrase)
    aligned = 0
    for phrases in columns.values():
        pairs = [pair for pair in pairwise(phrases) if _line_up(*pair)]
        aligned += len({phrase for pair in pairs for phrase in pair})
    # A header is often set in another way than the rows below it.
    return (aligned + (len(rows[0]) if len(rows) > 2 else 0)) / sum(map(len, rows))


def _line_up(above: Phrase, below: Phrase) -> bool:
    left, right = below.left - above.left, below.right - above.right
    slack = (1.2 if is_figure(below.text) or below.column == 0 else 0.15) * below.line.size
    return above.line is not below.line and min(abs(left), abs(right), abs(left + right) / 2) < slack
