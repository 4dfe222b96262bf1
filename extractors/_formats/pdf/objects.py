"""The things that a page draws: text, paths and images."""

import ctypes
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_DEEPEST_FORM = 15
_EDGES = [ctypes.c_float() for _ in range(4)]
"""Shared, since PDFium is only ever called under one lock."""
_EDGE_POINTERS = [ctypes.byref(edge) for edge in _EDGES]


class Drawn(NamedTuple):
    handle: Any
    kind: int
    matrix: Any
    """Puts it on the page. None unless it stands inside a form."""

    def box(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, in the page's own coordinates."""
        left, bottom, right, top = _EDGES
        pdfium.FPDFPageObj_GetBounds(self.handle, *_EDGE_POINTERS)
        box = left.value, bottom.value, right.value, top.value
        return self.matrix.on_rect(*box) if self.matrix else box

    def own_matrix(self) -> Any:
        """Puts what it holds on the page."""
        raw = pdfium.FS_MATRIX()
        pdfium.FPDFPageObj_GetMatrix(self.handle, raw)
        own = pypdfium2.PdfMatrix.from_raw(raw)
        return own.multiply(self.matrix) if self.matrix else own


def drawn_on(page: Any) -> list[Drawn]:
    """`page.get_objects` is several times as slow."""
    found = []
    waiting = [(page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, None, 0)]
    while waiting:
        holder, count, get, matrix, depth = waiting.pop()
        for index in range(count(holder)):
            handle = get(holder, index)
            drawn = Drawn(handle, pdfium.FPDFPageObj_GetType(handle), matrix)
            if drawn.kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                inside = pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, drawn.own_matrix()
                waiting.append((handle, *inside, depth + 1))
            found.append(drawn)
    return found


def address_of(handle: Any) -> int:
    """Two handles of one object are different Python values, but have the same address."""
    return ctypes.addressof(handle.contents) if handle else 0
