"""What is known of a page: its words and lines, the rules drawn on it, and its structure tags.

Places are in points. They are measured along the text's own direction, and downwards.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

UNTAGGED = -1


class Word(NamedTuple):
    left: float
    right: float
    text: str
    mark: int = UNTAGGED
    """The marked-content id by which a structure tag refers to it."""


class Stretch(NamedTuple):
    """Words with no wide gap between them."""

    left: float
    right: float
    text: str


CellLines = list[str]
"""The text of a table's cell, as it is wrapped on the page."""


@dataclass(slots=True, eq=False)
class Line:
    words: list[Word]
    stretches: list[Stretch]
    y: float
    """Of the baseline."""
    size: float
    bold: bool = False
    code: str = ""
    """For a line in a monospaced font: its text, with the spacing between words restored."""
    numbered: bool = False
    """It starts with a number that is set smaller or in another colour than the rest, as a listing's are."""
    code_after_number: bool = False
    blanks_above: int | None = None
    """In a numbered listing, where the numbers tell it better than the places do."""
    turn: int = 0
    """Quarter turns from the horizontal."""
    level: int = 0
    """Of a heading."""
    rows: list[list[CellLines]] | None = None
    """Set on the one line that stands in for all those of a table."""

    @property
    def left(self) -> float:
        return self.stretches[0].left

    @property
    def right(self) -> float:
        return self.stretches[-1].right

    @property
    def text(self) -> str:
        if len(self.stretches) == 1:
            return self.stretches[0].text
        return " ".join(stretch.text for stretch in self.stretches)

    def keep(self, words: list[Word]) -> None:
        """Cut the line down to `words`."""
        self.words, self.stretches = words, stretches_of(words, self.size)
        self.code = self.code and with_fixed_pitch(words)


class Ruling(NamedTuple):
    """A drawn line. `at` is its y if it is horizontal, and its x if it is vertical."""

    at: float
    start: float
    end: float


class Rulings(NamedTuple):
    horizontal: list[Ruling]
    vertical: list[Ruling]


class TaggedCell(NamedTuple):
    marks: list[int]
    columns: int
    rows: int


@dataclass(slots=True)
class Tags:
    headings: list[tuple[int, list[int]]] = field(default_factory=list)
    """The level and the marks of each."""
    tables: list[list[list[TaggedCell]]] = field(default_factory=list)


@dataclass(slots=True)
class PdfPage:
    number: int
    top: float
    bottom: float
    lines: list[Line]
    turn: int = 0
    """That of most of its text, and the one in which its rulings are measured."""
    rulings: Rulings = field(default_factory=lambda: Rulings([], []))
    shading: Rulings = field(default_factory=lambda: Rulings([], []))
    """The edges of filled rectangles."""
    tags: Tags = field(default_factory=Tags)
    scanned: bool = False
    """Its content is a picture, whose text has not been read."""
    recognised: bool = False
    """Its text comes from OCR."""
    had_unseen_text: bool = False
    links: dict[str, str] = field(default_factory=dict)


def stretches_of(words: list[Word], size: float) -> list[Stretch]:
    gaps = [(word.left - before.right) / size for before, word in pairwise(words)]
    # Justified text has wide spaces too, so a narrow gap counts only in a line that also has a plain one.
    widest = max(gaps, default=0)
    least = 0.95 if widest < 1.5 else 0.55
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > least] if widest > least else []
    return [
        Stretch(words[start].left, words[end - 1].right, text_of(words[start:end]))
        for start, end in pairwise([0, *cuts, len(words)])
    ]


def text_of(words: Iterable[Word]) -> str:
    return " ".join([word.text for word in words])


def pitch_of(words: list[Word]) -> float:
    """The width of a character in a monospaced font."""
    return max(sum(word.right - word.left for word in words) / sum(len(word.text) for word in words), 1.0)


def with_fixed_pitch(words: list[Word]) -> str:
    """The text of monospaced words, with as many spaces as there is room for between them."""
    pitch = pitch_of(words)
    text = [words[0].text]
    for before, word in pairwise(words):
        text += " " * min(max(round((word.left - before.right) / pitch), 1), 120), word.text
    return "".join(text)
