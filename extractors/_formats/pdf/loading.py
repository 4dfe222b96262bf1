"""Asks PDFium for a file's pages, bookmarks and metadata, within the limits."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from extractors._errors import Unreadable
from extractors._formats.pdf.characters import REPAIRS, Characters, Spellings, repaired
from extractors._formats.pdf.objects import Drawn, drawn_on
from extractors._formats.pdf.ocr import MAX_RECOGNISED_PAGES, draw_scan, has_tesseract, recognise
from extractors._formats.pdf.page import Line, PdfPage
from extractors._formats.pdf.rulings import read_rulings
from extractors._formats.pdf.tags import marks_by_address, read_tags
from extractors._formats.pdf.targets import web_links
from extractors._formats.pdf.unseen import hide_unseen_text

MAX_PAGES = 10_000
MAX_BOOKMARKS = 20_000
# Real files take about two seconds a megabyte. Only one whose pages share their content runs out of this.
SECONDS = 3.5
SECONDS_PER_MEGABYTE = 8.0

_SHARE_FOR_LOADING = 0.55  # Of the time allowed. The rest is for laying out the pages, and for handing them over.
_SHARE_FOR_OCR = 0.85
PDFIUM = threading.Lock()  # It is not safe from threads, even on separate documents.


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int
    y: float | None


@dataclass(slots=True)
class Contents:
    pages: list[PdfPage] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)
    unread: range = range(0)
    unrecognised: list[int] = field(default_factory=list)
    """The scanned pages that OCR did not reach."""
    hurried: bool = False
    bookmarks: list[Bookmark] = field(default_factory=list)
    metadata: dict[str, str] = field(default_factory=dict)


def load(body: bytes, seconds: float) -> Contents:
    began = time.monotonic()
    with PDFIUM:
        document = open_pdf(body)
    try:
        with PDFIUM:
            contents = _read_pages(document, len(body), began + seconds * _SHARE_FOR_LOADING)
            contents.bookmarks = list(_bookmarks(document))
            contents.metadata = {key: _metadata(document, key) for key in ("Title", "Author", "CreationDate")}
        # Laying the pages out will take about as long as loading them did.
        _recognise_scans(document, contents, began + seconds * _SHARE_FOR_OCR - (time.monotonic() - began))
    finally:
        with PDFIUM:
            document.close()
    return contents


def _read_pages(document: Any, size: int, stop: float) -> Contents:
    contents, number = Contents(), 0
    spellings: Spellings = {}
    cpu_limit = time.thread_time() + SECONDS + SECONDS_PER_MEGABYTE * size / 1e6
    while number < min(len(document), MAX_PAGES) and time.thread_time() < cpu_limit:
        if number > 0 and time.monotonic() > stop:
            contents.hurried = True
            break
        number += 1
        try:
            with closing(document[number - 1]) as page:
                contents.pages.append(_read_page(page, number, spellings))
        except pypdfium2.PdfiumError:
            contents.damaged.append(number)
    contents.unread = range(number + 1, len(document) + 1)
    return contents


def _recognise_scans(document: Any, contents: Contents, stop: float) -> None:
    scanned = [page for page in contents.pages if page.scanned]
    if not (scanned and has_tesseract()):
        return
    contents.unrecognised = [page.number for page in scanned]
    for page in scanned[:MAX_RECOGNISED_PAGES]:
        try:
            if time.monotonic() >= stop:
                raise TimeoutError
            with PDFIUM, closing(document[page.number - 1]) as loaded:
                scan, height = draw_scan(loaded), loaded.get_height()
            lines = recognise(scan, stop - time.monotonic())
        except TimeoutError:
            contents.hurried = contents.hurried or time.monotonic() >= stop
            return
        except (pypdfium2.PdfiumError, ValueError):
            lines = []  # A page that cannot be drawn stays a picture.
        contents.unrecognised.remove(page.number)
        if lines:
            page.lines, page.top, page.bottom = lines, 0, height
            page.scanned, page.recognised, page.turn = False, True, 0


def open_pdf(body: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("This PDF is encrypted and needs a password. Look for an unprotected copy.") from None
        raise Unreadable("This PDF is damaged or incomplete. Fetch it again, or look for another copy.") from None


def _metadata(document: Any, key: str) -> str:
    try:
        return " ".join(document.get_metadata_value(key).split()).translate(REPAIRS)
    except UnicodeError:
        return ""


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    for _, mark in zip(range(MAX_BOOKMARKS), document.get_toc(), strict=False):
        place = mark.get_dest()
        index = place.get_index() if place else None
        if index is None:
            continue
        mode, view = place.get_view()
        y = -view[1] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 and view[1] else None
        try:
            yield Bookmark(mark.level + 1, " ".join(mark.get_title().split()).translate(REPAIRS), index + 1, y)
        except UnicodeError:
            continue


def _read_page(page: Any, number: int, spellings: Spellings) -> PdfPage:
    left, bottom, right, top = page.get_bbox()
    objects, tags = drawn_on(page), read_tags(page)
    had_unseen_text = hide_unseen_text(page, objects)
    marks = marks_by_address(objects) if tags.headings or tags.tables else {}
    with closing(page.get_textpage()) as text_page:
        lines = list(Characters(text_page.raw, spellings, marks).lines())
        links = {target: repaired(" ".join(words.split())) for target, words in web_links(page, text_page).items()}
    # Nobody can read text that is off the page.
    lines = [
        line
        for line in lines
        if line.turn or (bottom - 5 < -line.y < top + 5 and line.left < right and line.right > left)
    ]
    read = PdfPage(number, -top, -bottom, lines, tags=tags, had_unseen_text=had_unseen_text, links=links)
    read.scanned = _is_scan(read, objects, (right - left) * (top - bottom))
    if lines:
        read.turn = _commonest_turn(lines)
        read.rulings, read.shading = read_rulings(objects, read.turn)
    return read


def _commonest_turn(lines: list[Line]) -> int:
    words: Counter[int] = Counter()
    for line in lines:
        words[line.turn] += len(line.words)
    return words.most_common(1)[0][0]


def _is_scan(page: PdfPage, objects: list[Drawn], area: float) -> bool:
    """Libraries and courts stamp a line of real text into the margin of a scan."""
    margin = 0.1 * (page.bottom - page.top)
    if len(page.lines) > 4 or any(page.top + margin < line.y < page.bottom - margin for line in page.lines):
        return False
    pictures = [drawn.box() for drawn in objects if drawn.kind == pdfium.FPDF_PAGEOBJ_IMAGE]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return covered > (0.7 * area if page.lines else 0)
