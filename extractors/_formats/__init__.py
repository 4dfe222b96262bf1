"""Every format but HTML, one module each. This module only chooses between them, and imports no parser."""

from dataclasses import replace
from importlib import import_module

from extractors._document import Document, ExtractOptions
from extractors._errors import BadSelector
from extractors._formats.sniffing import HEAD_BYTES, refuse_binary, sniff, type_of_name, with_named_type
from extractors._formats.verbatim import file_name

__all__ = ["HEAD_BYTES", "read_as", "read_reply", "refuse_binary", "sniff", "type_of_name"]

_ERROR_PAGE_WORDS = 120
_READERS = {
    "html": ("extractors._html", "extract_html"),
    "pdf": ("extractors._formats.pdf", "read_pdf"),
    "markdown": ("extractors._formats.markdown", "read_markdown"),
    "notebook": ("extractors._formats.notebook", "read_notebook"),
    "feed": ("extractors._formats.feed", "read_feed"),
    "csv": ("extractors._formats.table", "read_csv"),
    "json": ("extractors._formats.verbatim", "read_json"),
    "xml": ("extractors._formats.verbatim", "read_xml"),
    "text": ("extractors._formats.verbatim", "read_text"),
}


def read_reply(
    body: bytes, url: str, content_type: str, disposition: str, options: ExtractOptions, seconds: float | None
) -> Document:
    """Read `body` in the format that it and its headers show."""
    name = ""
    if disposition:
        from extractors._formats.disposition import offered_name  # Imported on use: it loads `email`.

        name = offered_name(disposition)
    content_type = with_named_type(content_type, name)
    document = read_as(sniff(body, content_type, url), body, url, content_type, options, seconds)
    if name and document.title in (None, file_name(url)):
        document = replace(document, title=name)
    if document.word_count <= _ERROR_PAGE_WORDS and document.source in ("html", "markdown", "text"):
        from extractors._error_pages import noting_error_page  # Imported on use: its patterns are slow to compile.

        document = noting_error_page(document)
    return document


def read_as(
    name: str, body: bytes, url: str, content_type: str, options: ExtractOptions, seconds: float | None = None
) -> Document:
    """Read `body` in the format that `sniff` named."""
    if name == "binary":
        refuse_binary(body[:HEAD_BYTES], content_type, url, len(body))
    if options.selector and name != "html":
        raise BadSelector(f"A selector needs HTML, and this document is {name}. Leave it out, and use section or find.")
    if options.raw:
        from extractors._formats.raw import read_raw

        return read_raw(name, body, url, content_type, options)
    module, function = _READERS[name]
    # Only a PDF takes long enough, and has parts enough, to stop half way.
    more = (seconds,) if name == "pdf" else ()
    document: Document = getattr(import_module(module), function)(body, url, content_type, options, *more)
    return document
