"""PDF: read lines, drop running heads, order columns, find headings, gather blocks."""

import math
import re
from dataclasses import replace
from itertools import groupby, pairwise

from extractors._document import Document, ExtractOptions
from extractors._errors import Unreadable
from extractors._formats.pdf.blocks import Hyphens, finish_sentence, gather, write
from extractors._formats.pdf.headings import mark_headings
from extractors._formats.pdf.layout import measure_body, order_columns, remove_running_heads
from extractors._formats.pdf.lines import Contents, Page, load
from extractors._formats.writing import Draft

_SHARE_FOR_LOADING = 0.55  # The rest is for laying out the pages, and for handing them over.
_DATE = re.compile(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_FILE_NAME = re.compile(r"untitled|anonymous|unspecified|microsoft word - .*|.*\.(?:docx?|dvi|pdf|tex|indd|ps)", re.I)


def read_pdf(body: bytes, url: str, content_type: str, options: ExtractOptions, seconds: float | None) -> Document:
    contents = load(body, math.inf if seconds is None else seconds * _SHARE_FOR_LOADING)
    pages = contents.pages
    _require_text(contents)
    measures = measure_body(pages)
    remove_running_heads(pages, measures)
    for page in pages:
        page.lines = order_columns(page.lines)
    mark_headings(pages, contents.bookmarks, measures)
    hyphens = Hyphens(pages)
    gathered = [gather(page.lines, measures, hyphens) for page in pages]
    for before, after in pairwise(gathered):
        finish_sentence(before, after, hyphens)

    draft, listed = Draft(options), set[str]()
    for page, blocks in zip(pages, gathered, strict=True):
        draft.add(f"[Page {page.number}]", f"page={page.number}")
        draft.add(write(blocks))
        if page.links and not options.remove_links:
            draft.add(_link_line(draft, page, listed))
    draft.notes += _notes(contents)
    title, author = (_meaningful(contents.metadata[key]) for key in ("Title", "Author"))
    date = _DATE.match(contents.metadata["CreationDate"])
    published = "-".join(date.groups()) if date else None
    document = draft.finish("pdf", title=title or _largest_heading(pages[0]), author=author, published=published)
    return replace(document, partial=bool(contents.unread or contents.damaged), hurried=contents.hurried)


def _link_line(draft: Draft, page: Page, listed: set[str]) -> str:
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


def _require_text(contents: Contents) -> None:
    if any(page.lines for page in contents.pages):
        return
    if contents.hurried:
        raise Unreadable("Time ran out before any page of this PDF with text was reached. Try a longer timeout.")
    if any(page.scanned for page in contents.pages):
        raise Unreadable("This PDF is scanned: its pages are images, with no text. Run it through OCR first.")
    if contents.damaged or not contents.pages:
        raise Unreadable("This PDF is damaged: none of its pages could be read. Look for another copy.")
    raise Unreadable("This PDF has no text: its pages are blank, drawn as shapes, or damaged. OCR may read it.")


def _meaningful(value: str) -> str | None:
    return value[:300] if value and not _FILE_NAME.fullmatch(value[:300].strip("()")) else None


def _largest_heading(page: Page) -> str | None:
    headings = [line for line in page.lines if line.level]
    return max(headings, key=lambda line: line.size).text if headings else None


def _notes(contents: Contents) -> list[str]:
    notes = []
    if scanned := [page.number for page in contents.pages if page.scanned]:
        notes.append(f"These pages are images with no text, and would need OCR: {_ranges(scanned)}.")
    if unseen := [page.number for page in contents.pages if page.had_unseen_text]:
        notes.append(f"White or invisible text was left out of these pages: {_ranges(unseen)}.")
    if contents.damaged:
        notes.append(f"These pages are damaged and were left out: {_ranges(contents.damaged)}.")
    if unread := contents.unread:
        cause = (
            "time ran out. A longer timeout reads more"
            if contents.hurried
            else "the file is too long or too slow to read"
        )
        notes.append(f"Pages {unread[0]} to {unread[-1]} were left out: {cause}.")
    return notes


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    shown = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return ", ".join(shown[:20]) + (" and others" if len(shown) > 20 else "")
