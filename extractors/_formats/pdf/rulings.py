"""The horizontal and vertical lines that a page draws, from which a table's grid can be read."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2.raw as pdfium

from extractors._formats.pdf.objects import Drawn
from extractors._formats.pdf.page import Ruling, Rulings

MAX_SEGMENTS = 20_000
"""On one page. Only plots and maps draw more, and the rest of theirs are passed over."""

_THICKEST = 3.5
_SAME_PLACE = 2.0
_BRIDGED_GAP = 3.0
_SHORTEST = 5.0
_SMALLEST_CELL = 12.0
_WHITE = (255, 255, 255)

_Point = tuple[float, float]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def is_thin(self) -> bool:
        return min(self.right - self.left, self.bottom - self.top) <= _THICKEST

    def holds(self, other: "_Box") -> bool:
        across = self.left - 1 <= other.left and other.right <= self.right + 1
        return across and self.top - 1 <= other.top and other.bottom <= self.bottom + 1

    def edges(self) -> list["_Box"]:
        left, top, right, bottom = self
        return [
            _Box(left, top, right, top),
            _Box(left, bottom, right, bottom),
            _Box(left, top, left, bottom),
            _Box(right, top, right, bottom),
        ]


def read_rulings(objects: list[Drawn], turn: int) -> tuple[Rulings, Rulings]:
    """The page's lines, and the edges of its shaded rectangles."""
    lines: list[_Box] = []
    shaded: list[_Box] = []
    segments_left = MAX_SEGMENTS
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for path in objects:
        if path.kind != pdfium.FPDF_PAGEOBJ_PATH:
            continue
        left, bottom, right, top = path.box()
        whole = _turned(left, bottom, right, top, turn)
        if whole.is_thin:
            lines.append(whole)
            continue
        # The marks of a plot and the outlines of letters are many, and too small to hold a cell.
        if max(whole.right - whole.left, whole.bottom - whole.top) < _SMALLEST_CELL:
            continue
        segments = pdfium.FPDFPath_CountSegments(path.handle)
        if (segments_left := segments_left - segments) < 0:
            break
        pdfium.FPDFPath_GetDrawMode(path.handle, fill, stroke)
        is_one_shape = segments in (4, 5) and not stroke.value
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for points in [corners] if is_one_shape else _straight_runs(path, segments):
            if stroke.value:
                lines += [_around(ends, turn) for ends in pairwise(points) if _is_along_an_axis(*ends)]
            elif (box := _around(points, turn)).is_thin:
                lines.append(box)
            # Word shades each line of a cell again, on top of the cell's own shading.
            elif len(points) in (4, 5, 6) and not (shaded and shaded[-1].holds(box)) and _fill_of(path) != _WHITE:
                shaded.append(box)
    return _as_rulings(lines), _as_rulings([edge for box in shaded for edge in box.edges()])


def _is_along_an_axis(start: _Point, end: _Point) -> bool:
    return abs(end[0] - start[0]) <= _THICKEST or abs(end[1] - start[1]) <= _THICKEST


def _around(points: Iterable[_Point], turn: int) -> _Box:
    xs, ys = zip(*points, strict=True)
    return _turned(min(xs), min(ys), max(xs), max(ys), turn)


def _turned(left: float, bottom: float, right: float, top: float, turn: int) -> _Box:
    if turn == 0:
        return _Box(left, -top, right, -bottom)
    if turn == 1:
        return _Box(bottom, left, top, right)
    if turn == 2:
        return _Box(-right, bottom, -left, top)
    return _Box(-top, -right, -bottom, -left)


def _straight_runs(path: Drawn, segments: int) -> Iterator[list[_Point]]:
    """The points of a path that straight lines join. A curve, such as a rounded corner, ends a run."""
    matrix, x, y = path.own_matrix(), ctypes.c_float(), ctypes.c_float()
    x_pointer, y_pointer = ctypes.byref(x), ctypes.byref(y)
    run: list[_Point] = []
    start = (0.0, 0.0)
    for index in range(segments):
        segment = pdfium.FPDFPath_GetPathSegment(path.handle, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x_pointer, y_pointer)
        point, kind = matrix.on_point(x.value, y.value), pdfium.FPDFPathSegment_GetType(segment)
        if kind != pdfium.FPDF_SEGMENT_LINETO:
            if len(run) > 1:
                yield run
            run = []
        if kind == pdfium.FPDF_SEGMENT_MOVETO:
            start = point
        run.append(point)
        if point != start and pdfium.FPDFPathSegment_GetClose(segment):
            run.append(start)
    if len(run) > 1:
        yield run


def _fill_of(path: Drawn) -> tuple[int, int, int]:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFPageObj_GetFillColor(path.handle, red, green, blue, alpha)
    return (red.value, green.value, blue.value) if alpha.value else _WHITE


def _as_rulings(boxes: list[_Box]) -> Rulings:
    horizontal, vertical = [], []
    for left, top, right, bottom in boxes:
        if right - left >= bottom - top:
            horizontal.append(Ruling((top + bottom) / 2, left, right))
        else:
            vertical.append(Ruling((left + right) / 2, top, bottom))
    return Rulings(_joined(horizontal), _joined(vertical))


def _joined(pieces: list[Ruling]) -> list[Ruling]:
    """Most files draw a table's line in one piece for each cell."""
    levelled: list[Ruling] = []
    for piece in sorted(pieces):
        is_level = levelled and piece.at - levelled[-1].at <= _SAME_PLACE
        levelled.append(Ruling(levelled[-1].at, piece.start, piece.end) if is_level else piece)
    joined: list[Ruling] = []
    for piece in sorted(levelled):
        if joined and piece.at == joined[-1].at and piece.start - joined[-1].end <= _BRIDGED_GAP:
            joined[-1] = Ruling(piece.at, joined[-1].start, max(joined[-1].end, piece.end))
        else:
            joined.append(piece)
    return [ruling for ruling in joined if ruling.end - ruling.start >= _SHORTEST]
