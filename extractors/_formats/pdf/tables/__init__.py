"""Finds a page's tables: by its structure tags, then by its drawn rules, and last by its spacing alone."""

from extractors._formats.pdf.layout import Body
from extractors._formats.pdf.page import PdfPage
from extractors._formats.pdf.tables.ruled import read_ruled_tables
from extractors._formats.pdf.tables.spaced import read_spaced_tables
from extractors._formats.pdf.tables.tagged import read_tagged_tables

__all__ = ["read_drawn_tables", "read_spaced_tables", "repeat_header"]


def read_drawn_tables(page: PdfPage, body: Body) -> None:
    read_tagged_tables(page)
    read_ruled_tables(page, page.rulings, body)
    read_ruled_tables(page, page.shading, body)


def repeat_header(before: PdfPage, after: PdfPage) -> None:
    """Give the rest of a table that a page break cuts its header, or a row of data would be read as one."""
    if not (before.lines and after.lines):
        return
    start, rest = before.lines[-1], after.lines[0]
    if not (start.rows and rest.rows and start.bold) or rest.bold:
        return
    if len(start.rows[0]) == len(rest.rows[0]) and abs(start.left - rest.left) < 3 * start.size:
        rest.rows.insert(0, start.rows[0])
        rest.bold = True
