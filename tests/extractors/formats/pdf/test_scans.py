import io
import shutil

import pypdfium2
import pytest

from extractors import Unreadable, extract
from tests.extractors.formats.pdfs import IMAGE, build, lines, text
from tests.support import require

ROWS = ["The harbour master publishes the tide tables each spring, and every", "pilot keeps a copy of them on board."]
TYPED = build([lines(72, 700, ROWS, 12)])


def scan(pages=1, before=None):
    """Pages that are pictures of the typed page, after those of `before`."""
    document = pypdfium2.PdfDocument(before) if before else pypdfium2.PdfDocument.new()
    bitmap = pypdfium2.PdfDocument(TYPED)[0].render(scale=2, grayscale=True)
    for _ in range(pages):
        picture, page = pypdfium2.PdfImage.new(document), document.new_page(612, 792)
        picture.set_bitmap(bitmap)
        picture.set_matrix(pypdfium2.PdfMatrix().scale(612, 792))
        page.insert_obj(picture)
        page.gen_content()
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


@pytest.fixture
def tesseract():
    require(shutil.which("tesseract"), "Tesseract")


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def test_a_scan_is_read_and_marked_as_such(tesseract):
    document = extract(scan())
    assert document.markdown == f"[Page 1]\n\n{' '.join(ROWS)}"
    assert document.notes == ("These pages are scans read by OCR, so check figures and names: 1.",)
    assert not document.partial


def test_scans_that_do_not_fit_the_time_are_named(tesseract):
    document = extract(scan(2, before=TYPED), seconds=0.05)
    assert document.hurried and document.partial
    assert "time ran out" in " ".join(document.notes)


def test_scans_past_the_limit_are_named(tesseract, monkeypatch):
    monkeypatch.setattr("extractors._formats.pdf.loading.MAX_RECOGNISED_PAGES", 1)
    document = extract(scan(3))
    assert document.partial and not document.hurried
    assert document.notes[1].startswith("The scanned pages 2-3 were left out")


def test_a_picture_with_no_text_says_so(tesseract):
    assert extract(build([lines(72, 700, ROWS), [IMAGE]])).notes == (
        "These pages are images in which OCR found no legible text: 2.",
    )


def test_without_tesseract_the_message_says_how_to_get_it(no_tesseract):
    with pytest.raises(Unreadable, match=r"scanned.*apt install tesseract-ocr"):
        extract(scan())
    assert "no text: 2-3. Install Tesseract" in extract(scan(2, before=TYPED)).notes[0]


def test_a_stamp_in_the_margin_does_not_pass_for_a_scan_s_text(no_tesseract):
    with pytest.raises(Unreadable, match="scanned"):
        extract(build([[IMAGE, text(72, 20, "Downloaded from the port archive")]]))
