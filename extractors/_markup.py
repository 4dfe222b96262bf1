"""Plain text as Markdown, and blocks of Markdown as one text. Pages, other formats and site rules all use these."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from extractors._patterns import lazy_pattern
from extractors.text import one_line, strip_invisible

_INLINE_MARKUP = lazy_pattern(
    r"""
      [\[\]`*]
    | \\(?=\W|$)          # a backslash that would escape what follows
    | <(?=[a-zA-Z/!?])    # the start of a tag
    | (?<![^\W_])_(?=\w)  # an underscore that opens a word
    """,
    re.VERBOSE,
)
_EXPONENT = lazy_pattern(r"(?!(?:st|nd|rd|th|TM)$)[-−–+]?\w[\w,.+−–-]{0,20}")
_HTML_HEADING = lazy_pattern(r"(</?h)([1-6])(?=[\s>])", re.I)
_ISO_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d")


class MarkdownBuilder:
    """Joins blocks of Markdown, and keeps track of where each anchor falls."""

    def __init__(self) -> None:
        self.anchors: dict[str, int] = {}
        self._blocks: list[str] = []
        self._length = 0

    @property
    def markdown(self) -> str:
        return "\n\n".join(self._blocks)

    def add(self, markdown: str, *anchors: str) -> None:
        markdown = strip_invisible(whole_characters(markdown)).strip("\n")
        if not markdown or markdown.isspace():
            return
        for anchor in anchors:
            self.anchors.setdefault(anchor, self._length)
        self._blocks.append(markdown)
        self._length += len(markdown) + 2

    def add_located(self, markdown: str, anchors: Mapping[str, int]) -> None:
        """Add a text whose `anchors` are offsets within it."""
        for anchor, offset in anchors.items():
            self.anchors.setdefault(anchor, self._length + offset)
        self.add(markdown)

    def heading(self, level: int, text: str, *anchors: str) -> None:
        self.add(f"{'#' * level} {escape(text)}", *anchors)


def whole_characters(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no encoder would accept later."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def plain(text: str) -> str:
    return one_line(whole_characters(text))


def escape(text: str) -> str:
    """Plain text as one line of Markdown. `snake_case` stays as it is, so that it can be searched for."""
    return _INLINE_MARKUP.sub(r"\\\g<0>", plain(text))


def is_exponent(raised: str) -> bool:
    """Whether raised text would read as part of its base. The ending of `4th`, or a star, may."""
    return _EXPONENT.fullmatch(raised.strip()) is not None


def as_exponent(raised: str, following: str = "") -> str:
    """Ten to the third must not read as 103, so it becomes `10^3`."""
    if not is_exponent(raised):
        return raised
    return f"^({raised})" if following[:1].isalnum() and not raised[-1].isspace() else f"^{raised}"


def lower_headings(html: str, levels: int) -> str:
    """`html` with its headings moved down, so that they stand under a heading of ours."""
    return _HTML_HEADING.sub(lambda tag: f"{tag[1]}{min(int(tag[2]) + levels, 6)}", html) if levels else html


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
