"""Finds the tables that drawn rules mark out: full grids, and those with horizontal rules alone."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from extractors._formats.pdf.layout import Body
from extractors._formats.pdf.page import PdfPage, Ruling, Rulings
from extractors._formats.pdf.signs import CAPTION, LEADER, MARKER
from extractors._formats.pdf.tables.columns import aligned_share
from extractors._formats.pdf.tables.phrases import Phrase, TextRow, has_gap, put_table, text_rows
from extractors._formats.pdf.tables.rows import build_table

MAX_RULINGS = 600
"""Of each direction, on one page. More make a drawing, not a table."""

_TOUCHING = 3.0
_SAME_END = 6.0
_NARROWEST = 50.0


class _Frame(NamedTuple):
    """Rules that may belong to one table, or to several that stand one below the other."""

    left: float
    right: float
    ys: list[float]
    """Of the rules that cross all of it."""
    inner: Rulings


class _Band(Enum):
    """What stands between two rules that cross a frame."""

    ROWS = auto()
    LABEL = auto()
    """Little or nothing, which may be part of a table that goes on above and below it."""
    OTHER = auto()


def read_ruled_tables(page: PdfPage, rulings: Rulings, body: Body) -> None:
    if not 2 <= len(rulings.horizontal) <= MAX_RULINGS or len(rulings.vertical) > MAX_RULINGS:
        return
    grids, loose = _grids(rulings)
    for frame in [*grids, *_stacks(loose)]:
        for top, bottom in list(_regions(page, frame, body)):
            _read_region(page, frame, top, bottom)


def _grids(rulings: Rulings) -> tuple[list[_Frame], list[Ruling]]:
    """The groups of touching rules that divide columns, and the horizontal rules that are in none."""
    horizontal = rulings.horizontal
    ys = [ruling.at for ruling in horizontal]
    leaders = list(range(len(horizontal)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    anchored = []
    for upright in rulings.vertical:
        beside = range(bisect_left(ys, upright.start - _TOUCHING), bisect_right(ys, upright.end + _TOUCHING))
        touched = [
            at for at in beside if horizontal[at].start - _TOUCHING <= upright.at <= horizontal[at].end + _TOUCHING
        ]
        for index in touched:
            leaders[leader(index)] = leader(touched[0])
        if touched:
            anchored.append((touched[0], upright))
    groups: defaultdict[int, Rulings] = defaultdict(lambda: Rulings([], []))
    for index, ruling in enumerate(horizontal):
        groups[leader(index)].horizontal.append(ruling)
    for index, upright in anchored:
        groups[leader(index)].vertical.append(upright)

    grids, loose = [], []
    for across, down in groups.values():
        left, right = min(ruling.start for ruling in across), max(ruling.end for ruling in across)
        inner = [ruling for ruling in down if left + _SAME_END < ruling.at < right - _SAME_END]
        if not inner or right - left < _NARROWEST:
            loose += across
            continue
        crossing = [ruling.at for ruling in across if ruling.end - ruling.start > 0.95 * (right - left)]
        ends = min(ruling.start for ruling in down), max(ruling.end for ruling in down)
        grids.append(_Frame(left, right, sorted({*crossing, *ends}), Rulings(across, inner)))
    return grids, loose


def _stacks(horizontal: list[Ruling]) -> list[_Frame]:
    """The rules of equal length that lie one below the other, widest first."""
    stacks: list[list[Ruling]] = []
    for ruling in horizontal:
        for stack in stacks:
            if abs(stack[0].start - ruling.start) < _SAME_END and abs(stack[0].end - ruling.end) < _SAME_END:
                stack.append(ruling)
                break
        else:
            stacks.append([ruling])
    frames = []
    for stack in stacks:
        left, right = stack[0].start, stack[0].end
        if len(stack) > 1 and right - left > 2 * _NARROWEST:
            inside = [each for each in horizontal if left - _SAME_END < each.start and each.end < right + _SAME_END]
            frames.append(_Frame(left, right, sorted(ruling.at for ruling in stack), Rulings(inside, [])))
    return sorted(frames, key=lambda frame: frame.left - frame.right)


def _pieces(page: PdfPage, left: float, right: float, top: float, bottom: float) -> list[Phrase]:
    """The parts of the page's lines that stand in a rectangle."""
    pieces = []
    for line in page.lines:
        if top < line.y - 0.3 * line.size < bottom and line.turn == page.turn and line.rows is None:
            words = [word for word in line.words if 2 * left < word.left + word.right < 2 * right]
            if words:
                pieces.append(Phrase(words, line))
    return pieces


def _regions(page: PdfPage, frame: _Frame, body: Body) -> Iterator[tuple[float, float]]:
    """The top and bottom of each run of bands that holds rows."""
    top = bottom = None
    for above, below in pairwise(frame.ys):
        band = _judge_band(page, frame, above, below, body)
        if band is _Band.ROWS:
            top, bottom = above if top is None else top, below
        elif band is _Band.OTHER and top is not None and bottom is not None:
            yield top, bottom
            top = bottom = None
    if top is not None and bottom is not None:
        yield top, bottom


def _judge_band(page: PdfPage, frame: _Frame, top: float, bottom: float, body: Body) -> _Band:
    if any(ruling.start < bottom - _TOUCHING and ruling.end > top + _TOUCHING for ruling in frame.inner.vertical):
        return _Band.ROWS
    pieces = _pieces(page, frame.left, frame.right, top, bottom)
    if not pieces:
        return _Band.LABEL if bottom - top < 1.5 * body.size else _Band.OTHER
    if not frame.inner.vertical and _is_running_text(pieces, frame, body):
        return _Band.OTHER
    rows = text_rows(pieces)
    if any(CAPTION.match(row[0].text) for row in rows):
        return _Band.OTHER
    if frame.inner.vertical:
        return _Band.LABEL if len(rows) <= 6 else _Band.OTHER
    divided = sum(map(_is_divided, rows))
    if divided and divided + sum(
        row[0].left > frame.left + 0.2 * (frame.right - frame.left) for row in rows
    ) >= 0.4 * len(rows):
        return _Band.ROWS
    return _Band.LABEL if len(rows) <= 2 and bottom - top < 4 * body.size else _Band.OTHER


def _is_running_text(pieces: list[Phrase], frame: _Frame, body: Body) -> bool:
    """Rules also frame a listing, a list of contents, or all of a page between its header and its footer."""
    width = frame.right - frame.left
    lines = [piece.line for piece in pieces]
    wide = [line for line in lines if any(right - left > 0.8 * width for left, right, _ in line.stretches)]
    in_columns = [
        line
        for line in lines
        if len(line.words) > 5 and all(0.42 * width < right - left < 0.5 * width for left, right, _ in line.stretches)
    ]
    code = [line for line in lines if line.code and not body.monospaced]
    return (
        len(wide) > max(1, 0.1 * len(lines))
        or len(in_columns) > max(12, 0.4 * len(lines))
        or len(code) > 0.7 * len(lines)
        or any(line.size > 1.15 * body.size and len(line.stretches) == 1 and len(lines) > 8 for line in lines)
        or 2 * sum(bool(LEADER.search(line.text)) and len(line.stretches) < 3 for line in lines) > len(lines)
    )


def _is_divided(row: TextRow) -> bool:
    return has_gap(row[1:] if len(row) == 2 and MARKER.fullmatch(f"{row[0].text} ") else row)


def _read_region(page: PdfPage, frame: _Frame, top: float, bottom: float) -> None:
    pieces = _with_row_labels(_pieces(page, frame.left, frame.right, top, bottom), frame)
    if not pieces:
        return
    vertical = [ruling for ruling in frame.inner.vertical if ruling.start < bottom and ruling.end > top]
    horizontal = [ruling for ruling in frame.inner.horizontal if top - 1 <= ruling.at <= bottom + 1]
    if min(piece.right for piece in pieces) < frame.left or min(piece.left for piece in pieces) < frame.left - 20:
        vertical += [Ruling(frame.left, top, bottom)] if vertical else []
        horizontal = [
            Ruling(at, -1e6 if start < frame.left + _SAME_END else start, end) for at, start, end in horizontal
        ]
    if not vertical:
        pieces = _header_above(page, frame, top, pieces) + pieces
    rows = text_rows(pieces, vertical)
    if len(rows) < 2:
        return
    cells = build_table(rows, Rulings(horizontal, vertical))
    if not vertical and len(rows) > 2 and aligned_share(rows) < 0.6:
        return
    filled = sum(bool(cell) for row in cells for cell in row)
    # The grid of a chart has a few labels in it, and the boxes of a diagram share few rows.
    if len(cells) > 1 and 2 * sum(sum(map(bool, row)) > 1 for row in cells) >= len(cells) and filled >= 4:
        put_table(page, cells, pieces)


def _with_row_labels(pieces: list[Phrase], frame: _Frame) -> list[Phrase]:
    """Some tables draw a grid around their figures only."""
    outside = [piece for piece in pieces if piece.line.left < frame.left - _SAME_END and piece.line.left < piece.left]
    if len(outside) < max(3, 0.6 * len(pieces)):
        return pieces
    return [Phrase([word for word in piece.line.words if word.left < frame.right], piece.line) for piece in pieces]


def _header_above(page: PdfPage, frame: _Frame, top: float, body: list[Phrase]) -> list[Phrase]:
    """Some tables have their first rule under their header."""
    size = body[0].line.size
    header: list[Phrase] = []
    for row in reversed(text_rows(_pieces(page, frame.left, frame.right, top - 6 * size, top))):
        if top - row[0].y > 1.6 * size or not _is_divided(row) or CAPTION.match(row[0].text):
            break
        header, top = header + row, row[0].y
    return header
