"""Word, Excel and PowerPoint files, OpenDocument, EPUB and RTF. The library anydoc writes their Markdown."""

import re
from dataclasses import replace

import anydoc

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent, TooComplex, Unreadable, UnsupportedType
from extractors._formats.links import LinkBase
from extractors._formats.markdown import markdown_document
from extractors._formats.office.package import DAMAGED, ENCRYPTED, Package
from extractors._formats.office.repairs import HIDDEN_SLIDE, SLIDE_START, Omissions, repair_package
from extractors._formats.office.rtf import repair_rtf

_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_SLIDE = re.compile(rf"^(?:- )?{SLIDE_START}(?P<hidden>{HIDDEN_SLIDE})?\n*(?:## (?P<title>.*))?", re.MULTILINE)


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
    if package:
        repair_package(package, kind, omissions)
        body = package.packed()
    elif kind == "rtf":
        body = repair_rtf(body, omissions)
    markdown = _number_slides(_convert(body, kind))
    if not markdown.strip():
        raise NoContent("This document has no text. It may hold only pictures.")
    if omissions.only_sheet and not markdown.startswith("## "):
        markdown = f"## {omissions.only_sheet}\n\n{markdown}"
    # A rule at the very start would be taken for front matter.
    document = markdown_document(markdown.removeprefix("---\n"), LinkBase(url), options)
    return replace(document, source=kind, notes=(*omissions.notes(), *document.notes))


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


def _number_slides(markdown: str) -> str:
    number = 0

    def heading(found: re.Match[str]) -> str:
        nonlocal number
        number += 1
        name = f"## Slide {number}{' (hidden)' if found['hidden'] else ''}"
        return f"{name}: {found['title']}" if found["title"] else f"{name}\n\n"

    return _SLIDE.sub(heading, markdown)
