"""Finds the blocks of a Markdown text, as CommonMark with pipe tables has them, in one step for each block.

A full parser reads under two megabytes a second and gives no offsets, and an llms-full.txt can have twenty. The scan
departs from CommonMark in three ways, each so that text is not swallowed:

- After an MDX component, indentation no longer makes code, since components hold Markdown at any indentation.
- A fence ends a block of ordinary HTML.
- A comment, `<pre>` or `<script>` that is never closed is ordinary text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from extractors._markdown_nesting import QUOTE, Nesting, nest
from extractors._patterns import lazy_pattern

__all__ = ["MarkdownBlock", "scan_blocks"]

BlockKind = Literal[
    "paragraph", "heading", "underlined heading", "code", "unclosed code", "table", "rule", "html", "component"
]

_RULE = r"(?: (?:-[ \t]*+){3}[- \t]*+ | (?:\*[ \t]*+){3}[* \t]*+ | (?:_[ \t]*+){3}[_ \t]*+ ) \r?$"
_LINE = lazy_pattern(
    rf"""
    (?P<prefix> [ \t]*+ (?>(?:
        >[ \t]*+
      | (?!{_RULE}) (?:[-*+]|[0-9]{{1,9}}[.)]) (?:[ \t]++|(?=\r?$))
    ){{0,32}}) )
    (?: (?P<blank> \r?$ )
      | (?P<fence> `{{3,}}+(?![^`\n]*+`) | ~{{3,}}+ )
      | (?P<heading> \#{{1,6}}+ ) (?=[ \t]|\r?$)
      | (?P<rule> {_RULE} )
      | (?P<component> </?[A-Z][a-z] (?=[\w.]*+(?:[\s/>]|$)) )
      | (?P<raw> <!-- | <(?i:pre|script|style|textarea)(?=[\s>]|$) )
      | (?P<tag> </?[a-zA-Z][a-zA-Z0-9-]*+ ) (?=[\s>]|/>|$)
    )?
    """,
    re.MULTILINE | re.VERBOSE,
)
_PLAIN_START = r"[A-Za-z\[($] | [^\x00-\x7f] | !\[ | `[^`] | \*\*[^\s*]"
# Most blocks are of this kind, and need none of the other tests.
_ONE_LINE_PARAGRAPH = lazy_pattern(
    rf"""
    (?P<prefix> [ ]{{0,40}}+ (?P<item>-[ ])?+ ) (?={_PLAIN_START}) (?P<line> [^\n]*+\n )
    (?: \n++ | (?(item) (?= (?P=prefix) (?:{_PLAIN_START}) ) | (?!) ) )      # a blank line, or the list's next item
    """,
    re.VERBOSE,
)
_BLANK_LINES = lazy_pattern(r"[ \t\r\n]*\n")
_MAY_END_PARAGRAPH = lazy_pattern(r"\n(?=[ \t]*+(?:[-*+_=>#`~<|\r\n]|[0-9]{1,9}[.)]|\Z))")
_UNDERLINE = lazy_pattern(r"(?P<prefix>[ \t>]*+)(?P<mark>=++|-++)[ \t\r]*+$", re.MULTILINE)
_TABLE_HEAD = lazy_pattern(
    r"""
    [^\n]*+ \n                                          # the header
    [ \t>]*+ (?=[^\n|]*+\|) (?!-[ \t]) \|?+
    (?>(?:[ \t]*+ :?-++:? [ \t]*+ \|?+){1,20000})       # a run of dashes for each column
    [ \t\r]*+$
    """,
    re.MULTILINE | re.VERBOSE,
)
_LINE_WITHOUT_PIPE = lazy_pattern(r"\n(?![^\n|]*+\|)")
_LONE_TAG = lazy_pattern(r"""<(?>(?:[^<>"'\n]++|"[^"\n]*+"|'[^'\n]*+'){1,200})>[ \t\r]*+$""", re.MULTILINE)
_RAW_END = lazy_pattern(r"</(?:pre|script|style|textarea)>", re.IGNORECASE)
_COMMENT_END = lazy_pattern("-->")
_ANY_LINE = lazy_pattern(r"\n(?!\Z)")
_WIDEST_MARGIN = 255
_BLOCK_TAG_NAMES = (
    "address article aside base basefont blockquote body caption center col colgroup dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link "
    "main menu menuitem nav noframes ol optgroup option p param search section summary table tbody td tfoot th thead "
    "title tr track ul"
)
_BLOCK_TAGS = frozenset(_BLOCK_TAG_NAMES.split())


class MarkdownBlock(NamedTuple):
    kind: BlockKind
    start: int
    """The start of its first line."""
    content: int
    """Past the indentation and the markers of that line."""
    end: int
    """Past the line break that ends it."""
    mark: str
    """The fence, the `#`s or the underline."""
    nesting: Nesting


def scan_blocks(text: str, start: int = 0) -> Iterator[MarkdownBlock]:
    """The blocks from `start` on, in order. Lists and quotations are not blocks, but the `nesting` of those in them."""
    return _Scanner(text).blocks(start)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._containers: tuple[int, ...] = ()
        self._is_mdx = False
        # A text has few different prefixes.
        self._nest = lru_cache(maxsize=1024)(nest)
        self._next_closers: dict[re.Pattern[str], int] = {}

    def blocks(self, start: int) -> Iterator[MarkdownBlock]:
        text = self._text
        while start < len(text):
            if simple := _ONE_LINE_PARAGRAPH.match(text, start):
                nesting = self._nest(self._containers, simple["prefix"], False, self._is_mdx)
                if not nesting.is_code:
                    self._containers = nesting.containers
                    content, end = simple.span("line")
                    yield MarkdownBlock("paragraph", start, content, end, "", nesting)
                    start = simple.end()
                    continue
            line, nesting = self._line(start)
            self._containers = nesting.containers
            content = line.end("prefix")
            if line.lastgroup == "blank" and not (nesting.opens_item or nesting.is_code):
                start = self._line_end(content)
            else:
                kind, end, mark = self._read(line, nesting, content)
                yield MarkdownBlock(kind, start, content, end, mark, nesting)
                start = end
            if blank := _BLANK_LINES.match(text, start):
                start = blank.end()
                if QUOTE in self._containers:
                    self._containers = self._containers[: self._containers.index(QUOTE)]

    def _line(self, start: int) -> tuple[re.Match[str], Nesting]:
        line = _LINE.match(self._text, start)
        assert line
        return line, self._nest(self._containers, line["prefix"], line.lastgroup == "blank", self._is_mdx)

    def _read(self, line: re.Match[str], nesting: Nesting, content: int) -> tuple[BlockKind, int, str]:
        """The kind, the end and the mark of the block that `line` starts."""
        opener = line.lastgroup
        if nesting.is_code:
            return "code", self._indented_code_end(content, nesting), ""
        if opener != "prefix":
            if opener == "heading":
                return "heading", self._line_end(content), line["heading"]
            if opener == "fence":
                end, is_closed = self._fence_end(content, line["fence"], nesting)
                return "code" if is_closed else "unclosed code", end, line["fence"]
            if opener == "rule":
                return "rule", self._line_end(content), ""
            if opener == "blank":
                return "paragraph", self._empty_item_end(content), ""
            if opener == "component" and self._is_component(content):
                self._is_mdx = True
                return "component", self._line_end(content), ""
            if opener == "raw" and (closer := self._closer(line)) is not None:
                return "html", self._raw_html_end(content, closer, nesting), line["raw"].lower()
            if opener == "tag" and (_is_block_tag(line) or _LONE_TAG.match(self._text, content)):
                return "html", self._html_end(content), ""
        if table := _TABLE_HEAD.match(self._text, content):
            last = _LINE_WITHOUT_PIPE.search(self._text, table.end())
            return "table", last.end() if last else len(self._text), ""
        return self._paragraph(content)

    def _paragraph(self, position: int) -> tuple[BlockKind, int, str]:
        text = self._text
        while found := _MAY_END_PARAGRAPH.search(text, position):
            position = found.end()
            if text.startswith("\n", position):
                return "paragraph", position, ""
            underline = _UNDERLINE.match(text, position)
            if underline and self._nest(self._containers, underline["prefix"], False, self._is_mdx).is_level:
                return "underlined heading", self._line_end(position), underline["mark"]
            if self._interrupts(*self._line(position)):
                return "paragraph", position, ""
        return "paragraph", len(text), ""

    def _interrupts(self, line: re.Match[str], nesting: Nesting) -> bool:
        """Whether a line ends the paragraph above it."""
        opener, content = line.lastgroup, line.end("prefix")
        if nesting.opens:
            return nesting.may_interrupt
        if nesting.is_code:
            return False
        if opener == "prefix":
            return self._text.startswith("|", content) and _TABLE_HEAD.match(self._text, content) is not None
        if opener == "component":
            return self._is_component(content)
        if opener == "raw":
            return self._closer(line) is not None
        return opener != "tag" or _is_block_tag(line)

    def _is_component(self, content: int) -> bool:
        """A line that ends with a tag, or holds only a tag's name. `<Enter> sends it` is prose."""
        line = self._text[content : self._line_end(content)].rstrip()
        return self._is_mdx or line.endswith((">", "{", "[", '"')) or " " not in line

    def _empty_item_end(self, content: int) -> int:
        end = self._line_end(content)
        if self._containers[-1] != QUOTE and self._line(end)[0].lastgroup == "blank" and not self._line(end)[1].opens:
            self._containers = self._containers[:-1]
        return end

    def _indented_code_end(self, content: int, opening: Nesting) -> int:
        for start in self._lines_to_check(content, opening.margin + 4, opening.is_quoted):
            line, nesting = self._line(start)
            if not nesting.continues or nesting.opens or not (nesting.is_code or line.lastgroup == "blank"):
                return start
        return len(self._text)

    def _fence_end(self, content: int, fence: str, opening: Nesting) -> tuple[int, bool]:
        """Where it ends, and whether anything ends it: a closing fence, or the end of the container that it is in."""
        deepest = opening.indent + 3 if self._is_mdx else 3
        for start in self._lines_to_check(content, opening.margin, opening.is_quoted):
            line, nesting = self._line(start)
            if not nesting.continues:
                return start, True
            if (line["fence"] or "").startswith(fence) and nesting.is_level and nesting.indent <= deepest:
                end = self._line_end(start)
                if not self._text[line.end() : end].strip():
                    return end, True
        return len(self._text), False

    def _closer(self, line: re.Match[str]) -> int | None:
        """Where the comment or raw element that `line` opens is closed."""
        pattern, position = _COMMENT_END if line["raw"] == "<!--" else _RAW_END, line.end("prefix")
        # Remembered, or each of many openers would search the whole text.
        if self._next_closers.get(pattern, -1) < position:
            found = pattern.search(self._text, position)
            self._next_closers[pattern] = found.start() if found else len(self._text)
        return closer if (closer := self._next_closers[pattern]) < len(self._text) else None

    def _raw_html_end(self, content: int, closer: int, opening: Nesting) -> int:
        for start in self._lines_to_check(content, opening.margin, opening.is_quoted, closer + 1):
            if not self._line(start)[1].continues:
                return start
        return self._line_end(closer)

    def _html_end(self, position: int) -> int:
        while (position := self._line_end(position)) < len(self._text):
            line, nesting = self._line(position)
            if not nesting.continues or (nesting.is_level and line.lastgroup in ("blank", "fence")):
                break
            if self._is_mdx and self._interrupts(line, nesting) and line.lastgroup != "tag":
                break
        return position

    def _lines_to_check(self, position: int, margin: int, is_quoted: bool, end: int | None = None) -> Iterator[int]:
        """The starts of the lines after `position` that could end a block whose lines are indented by `margin`."""
        pattern = _ANY_LINE if is_quoted else _fence_or_outdented_line(min(margin, _WIDEST_MARGIN))
        return (found.end() for found in pattern.finditer(self._text, position, end or len(self._text)))

    def _line_end(self, position: int) -> int:
        return self._text.find("\n", position) + 1 or len(self._text)


@lru_cache(maxsize=_WIDEST_MARGIN + 1)
def _fence_or_outdented_line(margin: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?=[ \t]*+(?:```|~~~)|(?! {{{margin}}})[ \t]*+[^\r\n])")


def _is_block_tag(line: re.Match[str]) -> bool:
    return line["tag"].lstrip("</").lower() in _BLOCK_TAGS
