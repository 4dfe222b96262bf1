"""The blocks of a document, and the tree of headings and definitions that they stand in.

A CommonMark parser is a hundred times slower than this scan and gives no offsets. The scan takes one step for
each block and leaves the inside of a block to regular expressions that never backtrack.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Literal, NamedTuple

from reader._markdown.inline import plain
from reader._result import one_line

MOST_BLOCKS, MOST_PARTS = 200_000, 50_000
"""Past this many blocks, or headings and definitions, the rest of a document is one stretch of text."""
_DEEPEST = 32
_STRIDE = 4096
_LONGEST_HEAD = 2_000
_LONGEST_TERM = 3_000

Kind = Literal["heading", "term", "text", "item", "code", "table", "verbatim"]

_BLANK = re.compile(r"(?:[ \t\r>\n]*\n)?")
_PREFIX = re.compile(r"([ \t]*+)((?:>[ \t]*+|(?:[-*+]|\d{1,9}[.)])[ \t]++){0,32})")
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w-]*+:.{0,20000}?\n---\r?\n", re.DOTALL)
_FENCE = re.compile(r"`{3,}+(?=[^`\n]*+$)|~{3,}+", re.MULTILINE)
_ATX = re.compile(r"(#{1,6}+)(?:[ \t]++([^\n]*+)|\r?$)", re.MULTILINE)
_UNDERLINE = re.compile(r" {0,3}+(?:(=++)|-{2,}+)[ \t\r]*+$", re.MULTILINE)
_RULE = re.compile(
    r"[ \t]*+(?:(?:-[ \t]*+){3}[- \t]*+|(?:\*[ \t]*+){3}[* \t]*+|(?:_[ \t]*+){3}[_ \t]*+)\r?$", re.MULTILINE
)
_TABLE_HEAD = re.compile(
    r"[^\n]*+\n[ \t>]*+(?=[^\n|]*+\|)\|?+(?>(?:[ \t]*+:?-++:?[ \t]*+\|?+){1,20000})[ \t\r]*+$", re.MULTILINE
)
_TABLE_END = re.compile(r"\n(?![^\n|]*+\|)")
_PARAGRAPH_END = re.compile(
    r"\n(?=[ \t>]*+(?:\r?$|[-*+][ \t]|\d{1,9}[.)][ \t]|```|~~~|#{1,6}[ \t]|(?:=++|--++)[ \t\r]*+$"
    r"|\|[^\n]*+\n[ \t>]*+\|[ :]*+-))",
    re.MULTILINE,
)
_TERM = re.compile(r"\[?(?:\*\*|`)")
_TERM_END = re.compile(r"(?:\*\*|`)(?:\]\([^\n]*\))?:?\s*$")
_CUSTOM_ID = re.compile(r"\{ ?#([\w.:-]++) ?\}$")


@dataclass(slots=True, eq=False)
class Part:
    """A heading or a definition with all that stands under it, or the whole document."""

    source: str
    """The heading or term, in Markdown."""
    level: int
    """1 to 6 for a heading, 7 for a definition and 0 for the document."""
    start: int
    body: int
    end: int
    parent: "Part | None"
    indent: int = 0
    """The column at which its content starts."""
    _title: str | None = None

    @property
    def is_definition(self) -> bool:
        return self.level == 7

    @property
    def custom_id(self) -> str:
        found = _CUSTOM_ID.search(self.source)
        return found[1] if found else ""

    @property
    def title(self) -> str:
        if self._title is None:
            self._title = one_line(plain(_CUSTOM_ID.sub("", self.source)), 200)
        return self._title

    def lineage(self) -> list["Part"]:
        """The parts that lead to this one, outermost first, without the document."""
        parts, part = [], self
        while part.parent:
            parts.append(part)
            part = part.parent
        return parts[::-1]

    def path(self) -> tuple[str, ...]:
        return tuple(part.title for part in self.lineage())


class Block(NamedTuple):
    start: int
    """The start of its first line."""
    end: int
    """Just past the line break that ends it."""
    kind: Kind
    part: Part
    indent: int


class Structure:
    def __init__(self, text: str, verbatim: bool = False) -> None:
        self.text = text
        self.verbatim = verbatim
        self.root = Part("", 0, 0, 0, len(text), None)
        self.parts: list[Part] = []
        self.blocks: list[Block] = []
        self._breaks: list[int] = []
        """How many line breaks come before each multiple of `_STRIDE`."""
        scanned = 0 if verbatim else _Scanner(self).scan()
        self.complete = verbatim or scanned >= len(text)
        if scanned < len(text):
            self.blocks.append(Block(scanned, len(text), "verbatim", self.root, 0))

    def position(self, offset: int) -> int:
        """The index of the last block that starts at or before `offset`, or -1."""
        return bisect_right(self.blocks, offset, key=attrgetter("start")) - 1

    def block_at(self, offset: int) -> Block | None:
        position = self.position(offset)
        return self.blocks[position] if position >= 0 and offset < self.blocks[position].end else None

    def part_at(self, offset: int) -> Part:
        position = self.position(offset)
        return self.blocks[position].part if position >= 0 else self.root

    def line_number(self, offset: int) -> int:
        if not self._breaks:
            counts = (self.text.count("\n", at, at + _STRIDE) for at in range(0, len(self.text), _STRIDE))
            self._breaks = list(accumulate(counts, initial=0))
        return self._breaks[offset // _STRIDE] + self.text.count("\n", offset - offset % _STRIDE, offset) + 1

    def line_end(self, offset: int) -> int:
        return self.text.find("\n", offset) + 1 or len(self.text)

    def head(self, block: Block) -> str:
        """The lines without which the rest of a block cannot be read: a table's header, or an opening fence."""
        count = 2 if block.kind == "table" else 1 if self.fence(block) else 0
        lines = self.text[block.start : block.start + _LONGEST_HEAD].split("\n", count)
        return "".join(f"{line}\n" for line in lines[:count]) if len(lines) > count else ""

    def fence(self, block: Block) -> str:
        found = block.kind == "code" and _FENCE.match(self.text, _skip(_PREFIX, self.text, block.start))
        return found[0] if found else ""


class _Scanner:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.text = structure.text
        self.part = structure.root
        self.items: list[int] = []
        """The content column of each open list item."""

    def scan(self) -> int:
        """Fills the structure in, and says how far it got."""
        text, blocks, at = self.text, self.structure.blocks, 0
        if front := _FRONT_MATTER.match(text):
            at = self._add(0, front.end(), "code")
        while (
            len(blocks) < MOST_BLOCKS
            and len(self.structure.parts) < MOST_PARTS
            and (at := _skip(_BLANK, text, at)) < len(text)
        ):
            at = self._block(at)
        return at

    def _block(self, start: int) -> int:
        text, items = self.text, self.items
        prefix = _PREFIX.match(text, start)
        assert prefix
        indent, markers, inside = len(prefix[1].expandtabs(4)), prefix[2], prefix.end()
        while items and items[-1] > indent:
            items.pop()
        while self.part.indent > indent:
            self._close(start)
        if indent - (items[-1] if items else 0) >= 4 and not markers and not _FENCE.match(text, inside):
            return self._add(start, self._find(_dedent(min(indent, (items[-1] if items else 0) + 4)), inside), "code")
        if text[start + len(prefix[1]) : inside + 1][:1] in "-*_" and _RULE.match(text, start):
            return self._add(start, self.structure.line_end(start), "text")
        quoted = ">" in markers
        listed = bool(markers) and not quoted
        if listed and len(items) < _DEEPEST:
            items.append(len(prefix[0].expandtabs(4)))
        if fence := _FENCE.match(text, inside):
            closing = _fence_end(fence[0][:64], items[-1] if items else 0, indent, quoted).search(text, fence.end())
            return self._add(start, closing.end() if closing else len(text), "code")
        if not quoted and (heading := _ATX.match(text, inside)):
            title = (heading[2] or "")[:_LONGEST_TERM].rstrip()
            bare = title.rstrip("#")
            title = bare.rstrip() if bare.endswith(" ") else title
            return self._open(title, len(heading[1]), start, self.structure.line_end(inside))
        if table := _TABLE_HEAD.match(text, inside):
            return self._add(start, self._find(_TABLE_END, table.end()), "table")
        return self._paragraph(start, inside, listed, quoted)

    def _paragraph(self, start: int, inside: int, listed: bool, quoted: bool) -> int:
        text = self.text
        end = self._find(_PARAGRAPH_END, inside)
        if end - inside < _LONGEST_TERM and not quoted:
            if listed and _TERM.match(text, inside) and self._is_term(inside, end):
                return self._open(text[inside:end].strip(), 7, start, end)
            if not self.items and (underline := _UNDERLINE.match(text, end)):
                return self._open(
                    text[inside:end].strip(), 1 if underline[1] else 2, start, self.structure.line_end(end)
                )
        return self._add(start, end, "item" if listed else "text")

    def _is_term(self, inside: int, end: int) -> bool:
        """Whether a list item that opens in bold or code is only that, with a description below."""
        following = _skip(_BLANK, self.text, end)
        described = self.text.startswith((" " * self.items[-1], "\t"), following)
        return described and _TERM_END.search(self.text, max(inside, end - 400), end) is not None

    def _open(self, source: str, level: int, start: int, end: int) -> int:
        indent = self.items[-1] if self.items else 0
        while self.part.indent == indent and level <= self.part.level < 7:
            self._close(start)
        if level == 7 and len(self.items) >= _DEEPEST:
            return self._add(start, end, "item")
        self.part = Part(source, level, start, end, len(self.text), self.part, indent)
        self.structure.parts.append(self.part)
        return self._add(start, end, "term" if level == 7 else "heading")

    def _close(self, end: int) -> None:
        self.part.end = end
        self.part = self.part.parent or self.part

    def _add(self, start: int, end: int, kind: Kind) -> int:
        self.structure.blocks.append(Block(start, end, kind, self.part, self.items[-1] if self.items else 0))
        return end

    def _find(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.search(self.text, start)
        return found.end() if found else len(self.text)


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


@lru_cache(maxsize=256)
def _dedent(indent: int) -> re.Pattern[str]:
    """Matches the line break before the first line that has text to the left of column `indent`."""
    return re.compile(rf"\n(?= {{0,{min(indent, 256) - 1}}}+[^\s])")


@lru_cache(maxsize=256)
def _fence_end(fence: str, container: int, indent: int, quoted: bool) -> re.Pattern[str]:
    """Matches up to the end of a fenced block: its closing fence, or the end of the quote or item that holds it."""
    closing = rf"{fence}{fence[0]}*+[ \t\r]*+(?:\n|\Z)"
    if quoted:
        return re.compile(rf"\n[ \t>]*+{closing}|\n(?![ \t]*+>)")
    leaving = f"|{_dedent(container).pattern}" if container else ""
    return re.compile(rf"\n[ \t]{{0,{min(max(container + 3, indent), 256)}}}+{closing}{leaving}")
