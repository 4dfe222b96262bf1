"""The headings and tables that a tagged PDF declares. Word, LibreOffice and Chrome all write such tags."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as pdfium

from extractors._formats.pdf.objects import Drawn, address_of
from extractors._formats.pdf.page import TaggedCell, Tags

MAX_ELEMENTS = 20_000
"""On one page. The rest of it is read by its layout."""

_DEEPEST = 60
_WIDEST_SPAN = 100
_HEADING_LEVELS = {"Title": 1, "H": 1, **{f"H{level}": level for level in range(1, 10)}}
_WITHOUT_STRUCTURE = {"P", "Span", "Link", "TOC", "Figure", "Formula"}


def read_tags(page: Any) -> Tags:
    tree = pdfium.FPDF_StructTree_GetForPage(page.raw)
    if not tree:
        return Tags()
    try:
        reader = _TreeReader()
        for index in range(min(pdfium.FPDF_StructTree_CountChildren(tree), MAX_ELEMENTS)):
            if element := pdfium.FPDF_StructTree_GetChildAtIndex(tree, index):
                reader.visit(element, depth=0)
        return reader.tags
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def marks_by_address(objects: list[Drawn]) -> dict[int, int]:
    """The marked-content id of each text object. Those inside a form are left out: it numbers its own."""
    return {
        address_of(drawn.handle): pdfium.FPDFPageObj_GetMarkedContentID(drawn.handle)
        for drawn in objects
        if drawn.kind == pdfium.FPDF_PAGEOBJ_TEXT and drawn.matrix is None
    }


class _TreeReader:
    """PDFium gives only the elements that have content on the page, and a null for each of the others."""

    def __init__(self) -> None:
        self.tags = Tags()
        self._elements_left = MAX_ELEMENTS
        self._name = ctypes.create_string_buffer(64)

    def visit(self, element: Any, depth: int) -> None:
        kind = self._kind(element)
        if kind in _HEADING_LEVELS:
            self.tags.headings.append((_HEADING_LEVELS[kind], self._marks(element, depth)))
        elif kind not in _WITHOUT_STRUCTURE:
            if kind == "Table":
                self.tags.tables.append(list(self._rows(element, depth)))
            # A table that only lays out a page has headings and real tables inside it.
            for child in self._children(element, depth):
                self.visit(child, depth + 1)

    def _rows(self, group: Any, depth: int) -> Iterator[list[TaggedCell]]:
        for child in self._children(group, depth):
            if self._kind(child) == "TR":
                yield self._row(child, depth + 1)
            else:
                yield from self._rows(child, depth + 1)

    def _row(self, row: Any, depth: int) -> list[TaggedCell]:
        """An empty cell is a null too, and must keep its place."""
        count = min(pdfium.FPDF_StructElement_CountChildren(row), max(self._elements_left, 0))
        self._elements_left -= count
        cells = (pdfium.FPDF_StructElement_GetChildAtIndex(row, index) for index in range(count))
        return [
            TaggedCell(self._marks(cell, depth + 1), _span(cell, b"ColSpan"), _span(cell, b"RowSpan"))
            if cell
            else TaggedCell([], 1, 1)
            for cell in cells
        ]

    def _marks(self, element: Any, depth: int) -> list[int]:
        count = min(pdfium.FPDF_StructElement_CountChildren(element), MAX_ELEMENTS)
        own = (pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index) for index in range(count))
        marks = [mark for mark in own if mark >= 0]
        if len(marks) < count:
            for child in self._children(element, depth):
                marks += self._marks(child, depth + 1)
        return marks

    def _children(self, element: Any, depth: int) -> Iterator[Any]:
        for index in range(pdfium.FPDF_StructElement_CountChildren(element) if depth < _DEEPEST else 0):
            if self._elements_left <= 0:
                return
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
                self._elements_left -= 1
                yield child

    def _kind(self, element: Any) -> str:
        size = pdfium.FPDF_StructElement_GetType(element, self._name, len(self._name))
        return self._name.raw[: size - 2].decode("utf-16-le", "replace") if 2 < size <= len(self._name) else ""


def _span(cell: Any, name: bytes) -> int:
    number = ctypes.c_float()
    for index in range(min(pdfium.FPDF_StructElement_GetAttributeCount(cell), 10)):
        attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(cell, index)
        value = attributes and pdfium.FPDF_StructElement_Attr_GetValue(attributes, name)
        if value and pdfium.FPDF_StructElement_Attr_GetNumberValue(value, number) and number.value >= 1:
            return int(min(number.value, _WIDEST_SPAN))
    return 1
