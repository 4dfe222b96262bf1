"""PDF: read lines, drop running heads, find listings and tables, order columns, find headings, gather blocks."""

import math
import re
from dataclasses import replace
from itertools import pairwise

from extractors._document import Document, ExtractOptions
from extractors._formats.pdf.blocks import Hyphens, continue_listing, finish_sentence, gather, write
from extractors._formats.pdf.headings import mark_headings
from extractors._formats.pdf.layout import measure_body, order_columns, remove_running_heads
from extractors._formats.pdf.listings import read_numbered_listings
from extractors._formats.pdf.loading import load
from extractors._formats.pdf.losses import notes_on, require_text
from extractors._formats.pdf.page import PdfPage
from extractors._formats.pdf.tables import read_drawn_tables, read_spaced_tables, repeat_header
from extractors._formats.writing import Draft

_DATE = re.compile(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_FILE_NAME = re.compile(r"untitled|anonymous|unspecified|microsoft word - .*|.*\.(?:docx?|dvi|pdf|tex|indd|ps)", re.I)


def read_pdf(body: bytes, options: ExtractOptions, seconds: float | None) -> Document:
    contents = load(body, math.inf if seconds is None else seconds)
    pages = contents.pages
    require_text(contents)
    measures = measure_body(pages)
    remove_running_heads(pages, measures)
    for page in pages:
        read_numbered_listings(page)
        read_drawn_tables(page, measures)
        page.lines = order_columns(page.lines)
        read_spaced_tables(page, measures)
    for page, following in pairwise(pages):
        repeat_header(page, following)
    largest_heading = mark_headings(pages, contents.bookmarks, measures)
    hyphens = Hyphens(pages)
    gathered = [gather(page.lines, measures, hyphens) for page in pages]
    for before, after in pairwise(gathered):
        finish_sentence(before, after, hyphens)
        continue_listing(before, after)

    draft, listed = Draft(options), set[str]()
    for page, blocks in zip(pages, gathered, strict=True):
        draft.add(f"[Page {page.number}]", f"page={page.number}")
        draft.add(write(blocks))
        if page.links and not options.remove_links:
            draft.add(_link_line(draft, page, listed))
    draft.notes += notes_on(contents)
    title, author = (_meaningful(contents.metadata[key]) for key in ("Title", "Author"))
    date = _DATE.match(contents.metadata["CreationDate"])
    published = "-".join(date.groups()) if date else None
    document = draft.finish("pdf", title=title or largest_heading, author=author, published=published)
    partial = bool(contents.unread or contents.damaged or contents.unrecognised)
    return replace(document, hurried=contents.hurried, partial=partial)


def _link_line(draft: Draft, page: PdfPage, listed: set[str]) -> str:
    """The targets that the page does not spell out, each once in a file. Inline, they would break code."""
    shown = _squeezed("".join(line.text for line in page.lines))
    links = {
        target: words
        for target, words in page.links.items()
        if target not in listed and _squeezed(target.partition("://")[2]) not in shown
    }
    listed.update(links)
    # Words that were dropped as unreadable must not come back as a link's text.
    written = [draft.link(words if words and _squeezed(words) in shown else to, to) for to, words in links.items()]
    return f"Links on this page: {', '.join(written)}" if written else ""


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _meaningful(value: str) -> str | None:
    return value[:300] if value and not _FILE_NAME.fullmatch(value[:300].strip("()")) else None
