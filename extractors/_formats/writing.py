"""Builds a document from pieces of Markdown, and writes the pieces that several formats need."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent
from extractors._formats.links import listed_links
from extractors._urls import resolve
from extractors.text import count_words, one_line, strip_invisible

_INLINE_MARKUP = re.compile(r"[\[\]`*]|\\(?=\W|$)|<(?=[a-zA-Z/!?])|(?<![^\W_])_(?=\w)")
_BLOCK_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|```|~~~|>|<[a-zA-Z/!?]|[-=]++ *+$)", re.M)
_HTML_HEADING = re.compile(r"(</?h)([1-6])(?=[\s>])", re.I)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PARENTHESES = str.maketrans({"(": "%28", ")": "%29"})


class Draft:
    """A document in the making, which keeps track of where each anchor falls."""

    def __init__(self, options: ExtractOptions) -> None:
        self.options = options
        self.notes: list[str] = []
        self._blocks: list[str] = []
        self._anchors: dict[str, int] = {}
        self._length = 0

    def add(self, markdown: str, *anchors: str) -> None:
        markdown = strip_invisible(whole_characters(markdown)).strip("\n")
        if not markdown or markdown.isspace():
            return
        for anchor in anchors:
            self._anchors.setdefault(anchor, self._length)
        self._blocks.append(markdown)
        self._length += len(markdown) + 2

    def include(self, document: Document) -> None:
        for anchor, offset in document.anchors.items():
            self._anchors.setdefault(anchor, self._length + offset)
        self.add(document.markdown)
        self.notes += document.notes

    def heading(self, level: int, text: str, *anchors: str) -> None:
        self.add(f"{'#' * level} {escape(text)}", *anchors)

    def link(self, text: str, url: str | None) -> str:
        if self.options.remove_links or not url or not url.startswith(("https://", "http://")):
            return escape(text)
        target = link_target(url)
        return f"[{escape(text)}]({target})" if target else escape(text)

    def from_html(self, html: str, base_url: str, *, below: int = 0) -> str:
        """`html` as Markdown, with its headings moved down by `below` levels."""
        from extractors._html import fragment_to_markdown  # Imported on use: most formats hold no HTML.

        if below:
            html = _HTML_HEADING.sub(lambda tag: f"{tag[1]}{min(int(tag[2]) + below, 6)}", html)
        return fragment_to_markdown(html, base_url, self.options)

    def finish(self, source: str, **metadata: Any) -> Document:
        markdown = "\n\n".join(self._blocks)
        if not markdown:
            raise NoContent("The document is empty. Check the address.")
        known: dict[str, Any] = {
            name: plain(value) or None for name, value in metadata.items() if isinstance(value, str)
        }
        return Document(
            markdown=markdown,
            source=source,
            anchors=self._anchors,
            notes=tuple(dict.fromkeys(self.notes)),
            word_count=count_words(markdown),
            links=listed_links(markdown) if self.options.list_links else {},
            **known,
        )


def whole_characters(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no encoder would accept later."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def plain(text: str) -> str:
    return one_line(whole_characters(text))


def escape(text: str) -> str:
    """Plain text as one line of Markdown. `snake_case` stays as it is, so that it can be searched for."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", plain(text))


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
    """The first row is the header. Only it is padded, so that one wide row cannot multiply the size."""
    width = max(map(len, rows))
    header = [*rows[0], *[""] * (width - len(rows[0]))]
    # Control characters stand for the borders while the whole table is escaped at once.
    text = "\1".join(map("\0".join, (header, ["---"] * width, *rows[1:])))
    text = text.replace("|", "\\|").replace("\r\n", "\n").replace("\r", "\n").replace("\n", "<br>")
    return "| " + text.replace("\0", " | ").replace("\1", " |\n| ") + " |"


def day(moment: object) -> str | None:
    """The date, as YYYY-MM-DD, of a Unix time or of a time in ISO 8601 or RFC 822."""
    try:
        if isinstance(moment, int | float):
            return datetime.fromtimestamp(moment, UTC).date().isoformat()
        if found := _ISO_DATE.match(str(moment).strip()):
            return datetime.fromisoformat(found[0]).date().isoformat()
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(str(moment)).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return None


def facts(*known: object) -> str:
    """Those that are known, on one line."""
    return ", ".join(str(fact) for fact in known if fact)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"
