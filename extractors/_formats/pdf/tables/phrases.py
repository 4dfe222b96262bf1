"""The text from which a table is built, and how the table then takes its place on the page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extractors._formats.pdf.page import CellLines, Line, PdfPage, Ruling, Stretch, Word, text_of
from extractors._formats.pdf.signs import BULLET

_FIGURE = re.compile(
    r"""[-−–+±~≈<>≤≥(\[$€£¥ ]*    # a sign, bracket or currency
        \.?\d [\d.,: ]*
        (?: [^\w\s] | [\d ] | \^\w+ | [eE](?=[-−+]?\d) )*  # a range, an error or a note's mark
        [a-zA-Z]{0,2}\)?          # a unit
      | [-−–—†‡#*.…]{1,3} | n/?a  # no value""",
    re.VERBOSE | re.IGNORECASE,
)
_LEADER = re.compile(r"[.…·]{6,}")
_CURRENCIES = ("$", "€", "£", "¥")
_WIDEST_SPACE = 0.62
_LONGEST_FIGURE = 40


@dataclass(slots=True, eq=False)
class Phrase:
    """Words on one baseline that have only ordinary spaces, and no rule, between them."""

    words: list[Word]
    line: Line
    column: int = 0

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def y(self) -> float:
        """Of the middle of its small letters."""
        return self.line.y - 0.3 * self.line.size

    @property
    def text(self) -> str:
        return text_of(self.words)


TextRow = list[Phrase]
"""The phrases that share a baseline, from left to right."""


def is_figure(text: str) -> bool:
    return len(text) <= _LONGEST_FIGURE and _FIGURE.fullmatch(text) is not None


def text_rows(pieces: Iterable[Phrase], vertical: Sequence[Ruling] = ()) -> list[TextRow]:
    """Gathers pieces of lines by baseline, whatever the order of drawing, and cuts them into phrases."""
    rows: list[list[Phrase]] = []
    for piece in sorted(pieces, key=lambda piece: piece.line.y):
        above = rows[-1][0].line if rows else None
        if above and piece.line.y - above.y < 0.45 * max(above.size, piece.line.size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [phrases for row in rows if (phrases := _phrases(row, vertical))]


def _phrases(pieces: list[Phrase], vertical: Sequence[Ruling]) -> TextRow:
    y = pieces[0].y
    borders = [ruling.at for ruling in vertical if ruling.start <= y <= ruling.end]
    size = max(piece.line.size for piece in pieces)
    phrases: list[Phrase] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        for word in piece.words:
            if _LEADER.fullmatch(word.text):
                continue
            if phrases and _belongs(phrases[-1], word, size, borders):
                phrases[-1].words.append(word)
            else:
                phrases.append(Phrase([word], piece.line))
    return phrases


def _belongs(phrase: Phrase, word: Word, size: float, borders: list[float]) -> bool:
    last = phrase.words[-1]
    if borders and any(last.left + last.right < 2 * border < word.left + word.right for border in borders):
        return False
    if len(phrase.words) == 1 and (last.text in _CURRENCIES or (last.text not in "-–*" and BULLET.match(last.text))):
        return len(last.text) == 1 or word.left - last.right < _WIDEST_SPACE * size
    return -size < word.left - last.right < (1.2 if phrase.line.code else 1) * _WIDEST_SPACE * size


def has_gap(row: TextRow) -> bool:
    return any(after.left - before.right > 0.8 * before.line.size for before, after in pairwise(row))


def stand_in(rows: list[list[CellLines]], pieces: Sequence[Phrase]) -> Line:
    """The line that takes a table's place among the others."""
    first = min((piece.line for piece in pieces), key=lambda line: line.y)
    text = " ".join(line for row in rows for cell in row for line in cell)
    extent = Stretch(min(piece.left for piece in pieces), max(piece.right for piece in pieces), text)
    has_bold_header = all(piece.line.bold for piece in pieces if piece.line.y - first.y < 0.5 * first.size)
    return Line([Word(*extent)], [extent], first.y, first.size, has_bold_header, turn=first.turn, rows=rows)


def put_table(page: PdfPage, rows: list[list[CellLines]], pieces: Sequence[Phrase]) -> None:
    """Takes the table's words out of the page's lines, and puts the table where the first of them stood."""
    taken: dict[Line, set[Word]] = {}
    for piece in pieces:
        taken.setdefault(piece.line, set()).update(piece.words)
    table: Line | None = stand_in(rows, pieces)
    lines = []
    for line in page.lines:
        if line in taken:
            if table:
                lines.append(table)
                table = None
            if not (rest := [word for word in line.words if word not in taken[line]]):
                continue
            line.keep(rest)
        lines.append(line)
    page.lines = lines


def without_empty_lines(rows: list[list[CellLines]]) -> list[list[CellLines]]:
    """`rows` without the rows and columns that hold nothing."""
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)] if rows else []
    return [[row[column] for column in used] for row in rows if any(row)]
