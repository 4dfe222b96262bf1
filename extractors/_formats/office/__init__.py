"""Word, Excel and PowerPoint files, OpenDocument, EPUB and RTF. The library anydoc writes their Markdown.

It would join an exponent to its base, show hidden text, run slides together, and drop filtered rows and formulas.
So each kind of file has a module that repairs it first.
"""

from dataclasses import replace

import anydoc

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent, TooComplex, Unreadable, UnsupportedType
from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._formats.office.book import repair_book
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.open_document import repair_open_document
from extractors._formats.office.package import DAMAGED, ENCRYPTED, Package
from extractors._formats.office.rtf import repair_rtf, write_exponents
from extractors._formats.office.slides import number_slides, repair_slides
from extractors._formats.office.subscripts import write_subscripts
from extractors._formats.office.word import inspect_old_word_file, repair_word
from extractors._formats.office.workbook import repair_old_workbook, repair_workbook
from extractors._markup import escape

_PARTLY_READ = "Part of this file is damaged or too deeply nested, so text may be missing. Look for another copy."
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def read_office(body: bytes, url: str, options: ExtractOptions, max_bytes: int) -> Document:
    package = Package(body, max_bytes) if body.startswith(b"PK") else None
    kind = anydoc.format_from_bytes(body)
    if kind is None or kind == "pdf":
        if _ENCRYPTED_STREAM in body:
            raise Unreadable(ENCRYPTED)
        raise UnsupportedType(
            f"This file ({len(body):,} bytes) is damaged, or is no document, sheet or presentation that can be read. "
            "Download it with another tool, or look for an HTML, PDF or text edition."
        )
    omissions = Omissions()
    markdown = write_subscripts(_convert(_repaired(package or body, kind, omissions), kind))
    markdown = write_exponents(markdown) if kind == "rtf" else number_slides(markdown)
    if not markdown.strip():
        raise NoContent("This document has no text. It may hold only pictures.")
    if len(omissions.shown_sheets) == 1 and not markdown.startswith("## "):
        markdown = f"## {escape(omissions.shown_sheets[0])}\n\n{markdown}"
    # A rule at the very start would be taken for front matter.
    document = markdown_document(markdown.removeprefix("---\n"), LinkBase(url), options)
    if package and package.is_damaged:
        document = replace(document, partial=True, notes=(_PARTLY_READ, *document.notes))
    return replace(document, source=kind, notes=(*omissions.notes(), *document.notes))


def _repaired(file: Package | bytes, kind: anydoc.Format, omissions: Omissions) -> bytes:
    if isinstance(file, bytes):
        if kind == "rtf":
            return repair_rtf(file, omissions)
        if kind == "doc":
            inspect_old_word_file(file, omissions)
        # Whether old slides have such text cannot be told without parsing their styles.
        omissions.may_join_scripts |= kind == "ppt"
        # anydoc has one name for both of Excel's formats.
        return repair_old_workbook(file, omissions) if kind == "xlsx" else file
    if kind == "docx":
        repair_word(file, omissions)
    elif kind == "pptx":
        repair_slides(file)
    elif kind == "xlsx":
        repair_workbook(file, omissions)
    elif kind == "epub":
        repair_book(file)
    else:
        repair_open_document(file, omissions)
    return file.packed()


def _convert(body: bytes, kind: anydoc.Format) -> str:
    try:
        # Its other mode of OCR would upload the file.
        return anydoc.to_markdown_bytes(body, kind, ocr="reject")
    except anydoc.EncryptedError:
        raise Unreadable(ENCRYPTED) from None
    except anydoc.ResourceLimitError as error:
        raise TooComplex(f"This file is too large or too deeply nested to read ({error.limit}).") from None
    except anydoc.ConvertError:
        raise Unreadable(DAMAGED) from None
