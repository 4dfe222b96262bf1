"""Builds a document from pieces of Markdown, and writes the pieces that several formats need."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent
from extractors._formats.links import listed_links
from extractors._markup import MarkdownBuilder, escape, lower_headings, plain, whole_characters
from extractors._urls import resolve
from extractors.text import count_words, strip_invisible

BORDER, _ROW_END = "\0", "\1"
"""Control characters stand for a table's lines, so that many cells can be escaped at once."""

_ROWS_AT_ONCE = 1_000
_BLOCK_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~|>|<[a-zA-Z/!?]|[-=]++ *+$)", re.M)
_PARENTHESES = str.maketrans({"(": "%28", ")": "%29"})


class Draft(MarkdownBuilder):
    """A document in the making."""

    def __init__(self, options: ExtractOptions) -> None:
        super().__init__()
        self.options = options
        self.notes: list[str] = []
        self.partial = False

    def omit(self, note: str) -> None:
        """Say that content is missing, which marks the document as partial."""
        self.notes.append(note)
        self.partial = True

    def include(self, document: Document) -> None:
        self.add_located(document.markdown, document.anchors)
        self.notes += document.notes
        self.partial |= document.partial

    def link(self, text: str, url: str | None) -> str:
        if self.options.remove_links or not url or not url.startswith(("https://", "http://")):
            return escape(text)
        target = link_target(url)
        return f"[{escape(text)}]({target})" if target else escape(text)

    def from_html(self, html: str, base_url: str, *, below: int = 0) -> str:
        """`html` as Markdown, with its headings moved down by `below` levels."""
        from extractors._html import fragment_to_markdown  # Imported on use: most formats hold no HTML.

        return fragment_to_markdown(lower_headings(html, below), base_url, self.options)

    def finish(self, source: str, **metadata: Any) -> Document:
        markdown = self.markdown
        if not markdown:
            raise NoContent("The document is empty. Check the address.")
        known: dict[str, Any] = {
            name: plain(value) or None for name, value in metadata.items() if isinstance(value, str)
        }
        return Document(
            markdown=markdown,
            source=source,
            anchors=self.anchors,
            notes=tuple(dict.fromkeys(self.notes)),
            partial=self.partial,
            word_count=count_words(markdown),
            links=listed_links(markdown) if self.options.list_links else {},
            **known,
        )


def escape_block(text: str) -> str:
    """Keep lines of plain text from starting a heading, a quotation or a fence."""
    return _BLOCK_MARKUP.sub(r"\\", text)


def link_target(url: str) -> str:
    return resolve("", whole_characters(url)).translate(_PARENTHESES)


def fence(code: str, language: str = "") -> str:
    code = strip_invisible(code).removesuffix("\n")
    ticks = "`" * max((len(run) + 1 for run in re.findall("`{3,}", code)), default=3)
    return f"{ticks}{re.sub(r'[^a-z0-9+#-]', '', language.lower())}\n{code}\n{ticks}"


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    return table_of_joined([BORDER.join(row) for row in rows])


def table_of_joined(rows: Sequence[str], escape: Callable[[str], str] | None = None) -> str:
    """Each row has `BORDER` between its cells. Only the header is padded, lest one wide row multiply the size."""
    borders = max(row.count(BORDER) for row in rows)
    header = rows[0] + BORDER * (borders - rows[0].count(BORDER))
    rows = [header, BORDER.join(["---"] * (borders + 1)), *rows[1:]]
    batches = (_ROW_END.join(rows[at : at + _ROWS_AT_ONCE]) for at in range(0, len(rows), _ROWS_AT_ONCE))
    return "\n".join(_with_pipes(escape(text) if escape else text) for text in batches)


def _with_pipes(text: str) -> str:
    text = text.replace("|", "\\|").replace("\r\n", "\n").replace("\r", "\n").replace("\n", "<br>")
    return "| " + text.replace(BORDER, " | ").replace(_ROW_END, " |\n| ") + " |"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"
