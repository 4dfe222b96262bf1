"""Every format but HTML, one module each. This module only chooses between them, and imports no parser."""

from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from extractors._document import MAX_UNPACKED_BYTES, Document, ExtractOptions
from extractors._errors import BadOption, TooComplex, Unreadable, UnsupportedType
from extractors._formats.api_signs import api_description_in
from extractors._formats.packed import unpack, unpacked_address
from extractors._formats.sniffing import BINARY_FORMATS, HEAD_BYTES, refuse_binary, sniff, type_of_name, with_named_type
from extractors._formats.verbatim import file_name

__all__ = [
    "BINARY_FORMATS",
    "HEAD_BYTES",
    "Allowance",
    "read_as",
    "read_reply",
    "refuse_binary",
    "sniff",
    "type_of_name",
]

_ERROR_PAGE_WORDS = 120
_READERS = {
    "html": ("extractors._html", "extract_html"),
    "markdown": ("extractors._formats.markdown", "read_markdown"),
    "notebook": ("extractors._formats.notebook", "read_notebook"),
    "feed": ("extractors._formats.feed", "read_feed"),
    "csv": ("extractors._formats.table", "read_csv"),
    "json": ("extractors._formats.verbatim", "read_json"),
    "svg": ("extractors._formats.svg", "read_svg"),
    "xml": ("extractors._formats.verbatim", "read_xml"),
    "text": ("extractors._formats.verbatim", "read_text"),
}


class Allowance(NamedTuple):
    seconds: float | None = None
    max_bytes: int = MAX_UNPACKED_BYTES


_USUAL = Allowance()


def read_reply(
    body: bytes, url: str, content_type: str, disposition: str, options: ExtractOptions, allowance: Allowance
) -> Document:
    """Read `body` in the format that it and its headers show."""
    name = ""
    if disposition:
        from extractors._formats.disposition import offered_name  # Imported on use: it loads `email`.

        name = offered_name(disposition)
    content_type = with_named_type(content_type, name)
    document = read_as(sniff(body, content_type, url), body, url, content_type, options, allowance)
    if name and document.title in (None, file_name(url)):
        document = replace(document, title=name)
    if document.word_count <= _ERROR_PAGE_WORDS and document.source in ("html", "embedded", "markdown", "text"):
        from extractors._error_pages import noting_error_page  # Imported on use: its patterns are slow to compile.

        document = noting_error_page(document)
    return document


def read_as(
    name: str, body: bytes, url: str, content_type: str, options: ExtractOptions, allowance: Allowance = _USUAL
) -> Document:
    """Read `body` in the format that `sniff` named."""
    if name == "gzip":
        body, url, content_type = unpack(body, allowance.max_bytes), unpacked_address(url), ""
        name = sniff(body, content_type, url)
    if name == "binary":
        refuse_binary(body[:HEAD_BYTES], content_type, url, len(body))
    if options.selector and name != "html":
        raise BadOption(f"A selector needs HTML, and this document is {name}. Leave it out, and use section or find.")
    if options.page_image and name != "pdf":
        raise BadOption(f"Only a PDF has pages to draw, and this document is {name}. Leave page_image out.")
    if name in BINARY_FORMATS:
        return _read_binary(name, body, url, options, allowance)
    if options.raw:
        from extractors._formats.raw import read_raw

        return read_raw(name, body, url, content_type, options)
    if name in ("json", "text") and (text := api_description_in(body, name, url, content_type)):
        from extractors._formats.openapi import read_description

        try:
            if manual := read_description(text, url, options):
                return manual
        except (Unreadable, TooComplex) as fault:
            return _noting_fault(_read_text(name, body, url, content_type, options), fault)
    return _read_text(name, body, url, content_type, options)


def _read_text(name: str, body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    module, function = _READERS[name]
    document: Document = getattr(import_module(module), function)(body, url, content_type, options)
    return document


def _read_binary(name: str, body: bytes, url: str, options: ExtractOptions, allowance: Allowance) -> Document:
    if options.raw:
        raise UnsupportedType("This file is not text, so it has no raw form. Read it without raw.")
    if name == "image":
        from extractors._formats.image import read_image

        return read_image(body, url)
    if name == "office":
        from extractors._formats.office import read_office

        return read_office(body, url, options, allowance.max_bytes)
    if options.page_image:
        from extractors._formats.pdf.picture import draw_page

        return draw_page(body, url, options.page_image)
    from extractors._formats.pdf import read_pdf

    return read_pdf(body, options, allowance.seconds)


def _noting_fault(description: Document, fault: Exception) -> Document:
    # The reader of JSON has itself said where the syntax fails.
    if isinstance(fault, Unreadable) and description.source == "json":
        return description
    return replace(
        description, notes=(*description.notes, f"This API description is shown as it came, because {fault}.")
    )
