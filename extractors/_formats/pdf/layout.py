"""What is known from places alone: which lines are running heads, and in what order columns are read."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from extractors._formats.pdf.page import Line, PdfPage

_NUMBER = re.compile(r"\d{1,6}|^[ivxl]{1,7}\b|\b[ivxl]{1,7}$")
_FOLIO = re.compile(r"\W{0,3}(?:page )?#(?: ?(?:of|/) ?#)?\W{0,3}", re.I)


class Body(NamedTuple):
    """The measures of a document's ordinary text."""

    size: float
    leading: float
    """The distance between baselines, as a multiple of the size."""
    monospaced: bool
    """The whole document is typewritten, so its font does not tell code from prose."""


def measure_body(pages: list[PdfPage]) -> Body:
    prose: Counter[float] = Counter()
    code: Counter[float] = Counter()
    steps: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            (code if line.code else prose)[line.size] += len(line.text)
        # Only a line that wraps shows the leading; the step after a short one may be a paragraph's.
        steps.update(
            round((below.y - above.y) / above.size, 1)
            for above, below in pairwise(page.lines)
            if above.size == below.size and len(above.text) > 30 and above.text[-1] not in ".:!?"
        )
    monospaced = prose.total() * 50 < code.total()
    leading = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.2)
    sizes = prose if prose.total() * 5 > code.total() else prose + code
    return Body(sizes.most_common(1)[0][0], leading, monospaced)


def remove_running_heads(pages: list[PdfPage], body: Body) -> None:
    """Drop the headers, footers and page numbers: lines in the margins whose place and wording recur."""
    places: defaultdict[int, list[tuple[PdfPage, Line]]] = defaultdict(list)
    for page in pages:
        for line in _in_margins(page, body):
            places[round(line.y / 3)].append((page, line))
    doomed: dict[int, int] = {}
    for found in places.values():
        marks = [_marks(page, line) for page, line in found]
        counts = Counter(mark for own in marks for mark in own)
        least = 2 if len(pages) <= 4 else 3
        recurring = [any(counts[mark] >= least for mark in own) for own in marks]
        # Where most pages have a running head, the odd one out is that of a short chapter.
        reserved = sum(recurring) >= max(0.7 * len(found), 0.3 * len(pages), 4)
        doomed |= {id(line): len(line.text) for (_, line), hit in zip(found, recurring, strict=True) if hit or reserved}
    if sum(doomed.values()) * 3 > sum(len(line.text) for page in pages for line in page.lines) * 2:
        return
    for page in pages:
        page.lines = [line for line in page.lines if id(line) not in doomed]


def _marks(page: PdfPage, line: Line) -> set[str | int]:
    """What a running head has in common with others: its words, or a number that keeps step with the pages."""
    numbers = _NUMBER.findall(line.text)
    ends = (line.text.partition(" ")[0], line.text.rpartition(" ")[2])
    words = _NUMBER.sub("#", line.text)
    return {words, " ".join(words.split()[:3]), *(int(n) - page.number for n in numbers if n in ends and n.isdecimal())}


def _in_margins(page: PdfPage, body: Body) -> list[Line]:
    """The outermost rows at the top and bottom, up to three, if a gap sets them off from the text."""
    rows = sorted((line for line in page.lines if not line.turn), key=lambda line: line.y)
    height, found = page.bottom - page.top, []
    for edge, inward in ((page.top, rows), (page.bottom, rows[::-1])):
        apart = 0
        for index, line in enumerate(inward[:6]):
            reach = 0.2 if _FOLIO.fullmatch(_NUMBER.sub("#", line.text)) else 0.13 if index == 0 else 0.1
            if abs(line.y - edge) > reach * height and not (index and abs(line.y - inward[index - 1].y) < 2):
                break
            if line.size > 1.25 * body.size or abs(line.y - inward[0].y) > 3 * body.size:
                break
            if index + 1 == len(inward) or abs(inward[index + 1].y - line.y) > 1.3 * body.leading * body.size:
                apart = index + 1
                if abs(line.y - edge) > 0.07 * height:
                    break
        found += inward[:apart]
    return list({id(line): line for line in found}.values())


def order_columns(lines: list[Line]) -> list[Line]:
    """Most files draw their text in reading order. This mends those that draw two columns row by row."""
    gutter = _find_gutter(lines)
    if gutter is None:
        return lines
    sided = [part for line in lines for part in _split(line, gutter)]
    sides = [side for side, _ in sided if side]
    returns = sum(before > after for before, after in pairwise(sides))
    if len(sided) == len(lines) and returns <= 2 and sides[0] < sides[-1]:
        return lines
    ordered: list[Line] = []
    waiting: list[Line] = []
    for side, line in sorted(sided, key=lambda pair: pair[1].y):
        if not side:
            ordered += waiting
            waiting = []
        (waiting if side > 0 else ordered).append(line)
    return ordered + waiting


def _find_gutter(lines: list[Line]) -> float | None:
    """The place just before a second column of prose, as wide as the first and beside it."""
    cells = [(cell, line.y) for line in lines for cell in line.stretches if not line.turn]
    prose = [(cell, y) for cell, y in cells if len(cell.text) >= 18]
    if len(prose) < 6:
        return None
    left, right = min(cell.left for cell, _ in prose), max(cell.right for cell, _ in prose)
    width = right - left
    starts = Counter(round(cell.left) for cell, _ in prose if 0.45 < (cell.left - left) / (width or 1) < 0.75)
    if not starts:
        return None
    gutter = starts.most_common(1)[0][0] - 2.0
    second = [y for cell, y in prose if 0 < cell.left - gutter < 4]
    top, bottom = min(second) - 2, max(second) + 2
    beside = [cell for cell, y in cells if top <= y <= bottom and cell.right < gutter]
    full = [cell for cell in beside if len(cell.text) >= 18 and cell.right - cell.left > 0.4 * (gutter - left)]
    # In a table or a list of options, the cells on the left are mostly short.
    return gutter if len(second) >= 3 and len(full) >= max(3, 0.6 * len(beside), 0.6 * len(second)) else None


def _split(line: Line, gutter: float) -> list[tuple[int, Line]]:
    """A line's parts, each with its side: -1 for left, 1 for right, and 0 for one that spans both columns."""
    before = [stretch for stretch in line.stretches if stretch.right <= gutter]
    after = [stretch for stretch in line.stretches if stretch.left >= gutter]
    if line.turn or len(before) + len(after) != len(line.stretches):
        return [(0, line)]
    if not (before and after):
        return [(-1 if before else 1, line)]
    left, right = replace(line), replace(line)
    left.keep([word for word in line.words if word.left < gutter])
    right.keep([word for word in line.words if word.left >= gutter])
    return [(-1, left), (1, right)]
