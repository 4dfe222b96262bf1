"""The blocks of a document, and the tree of headings and definitions that they stand in."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import accumulate, islice, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from extractors import lazy_pattern
from extractors.markdown import MarkdownBlock, scan_blocks
from extractors.text import LINK_END
from reader._markdown.inline import plain
from reader._result import one_line

MOST_BLOCKS, MOST_PARTS = 200_000, 50_000
"""Past this many blocks, or headings and definitions, the rest of a document is one stretch of text."""
NOTATIONS_WITH_KEYS = ("json", "yaml")
MOST_KEYS = 20_000
"""In the outline of JSON or YAML. A key path finds the others too."""
_KEY_PASSES = 5
"""Each level of keys is another pass over the text, so a large file's outline stops at about this depth."""
_STRIDE = 4096
_LONGEST_HEAD = 2_000
_LONGEST_TERM = 3_000

Kind = Literal["heading", "term", "text", "item", "code", "table", "verbatim"]

_DEFINITION_LEVEL = 7

_BLANK_LINES = lazy_pattern(r"(?:[ \t\r>\n]*\n)?")
_FRONT_MATTER = lazy_pattern(r"---\r?\n\w[\w-]*+:.{0,20000}?\n---\r?\n", re.DOTALL)
_CODE_KINDS = ("code", "unclosed code")
_TERM_STARTS = ("**", "`", "[**", "[`")
_TERM_END = lazy_pattern(rf"(?:\*\*|`)(?:{LINK_END})?:?\s*$")
_CUSTOM_ID = lazy_pattern(r"\{ ?#([\w.:-]++) ?\}$")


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
        return self.level == _DEFINITION_LEVEL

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
    fence: str = ""


class Structure:
    def __init__(self, text: str, verbatim: bool = False, notation: str = "") -> None:
        self.text = text
        self.verbatim = verbatim
        self.notation = notation
        self.has_keys = notation in NOTATIONS_WITH_KEYS
        self.root = Part("", 0, 0, 0, len(text), None)
        self.parts: list[Part] = []
        self.blocks: list[Block] = []
        self._breaks: list[int] = []
        """How many line breaks come before each multiple of `_STRIDE`."""
        if notation:
            self.parts = _key_parts(self) if self.has_keys else _title_parts(self)
            self.blocks = _verbatim_blocks(self)
        scanned = len(text) if notation else 0 if verbatim else _TreeBuilder(self).build()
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

    def head(self, block: Block) -> str:
        """The lines without which the rest of a block cannot be read: a table's header, or an opening fence."""
        count = 2 if block.kind == "table" else 1 if block.fence else 0
        lines = self.text[block.start : block.start + _LONGEST_HEAD].split("\n", count)
        return "".join(f"{line}\n" for line in lines[:count]) if len(lines) > count else ""


class _TreeBuilder:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.text = structure.text
        self.part = structure.root

    def build(self) -> int:
        """Fills the structure in, and says how far it got."""
        blocks, parts, reached = self.structure.blocks, self.structure.parts, 0
        if front := _FRONT_MATTER.match(self.text):
            reached = front.end()
            blocks.append(Block(0, reached, "code", self.part, 0))
        for found in scan_blocks(self.text, reached):
            if len(blocks) >= MOST_BLOCKS or len(parts) >= MOST_PARTS:
                return reached
            syntax, start, _, reached, mark, nesting = found
            while self.part.indent > nesting.outer_margin:
                self._close(start)
            kind = "text" if syntax == "paragraph" and not nesting.opens_item else self._place(found)
            blocks.append(Block(start, reached, kind, self.part, nesting.margin, mark if kind == "code" else ""))
        return len(self.text)

    def _place(self, found: MarkdownBlock) -> Kind:
        """What the block is to a reader. A heading or a term opens a part."""
        kind, _, content, end, mark, nesting = found
        if kind in _CODE_KINDS:
            return "code"
        if kind == "table":
            return "table"
        if nesting.is_quoted:
            return "text"
        if kind == "heading":
            self._open(found, _heading_text(self.text[content + len(mark) : end]), len(mark))
            return "heading"
        if kind == "underlined heading" and end - content < _LONGEST_TERM:
            title = self.text[content:end].rstrip().removesuffix(mark).strip()
            self._open(found, title, 1 if mark[0] == "=" else 2)
            return "heading"
        if not nesting.opens_item:
            return "text"
        if self.text.startswith(_TERM_STARTS, content) and self._is_term(found):
            self._open(found, self.text[content:end].strip(), _DEFINITION_LEVEL)
            return "term"
        return "item"

    def _is_term(self, item: MarkdownBlock) -> bool:
        """Whether a list item that opens in bold or code is only that, with a description below."""
        blank = _BLANK_LINES.match(self.text, item.end)
        assert blank
        return (
            item.end - item.content < _LONGEST_TERM
            and self.text.startswith((" " * item.nesting.margin, "\t"), blank.end())
            and (
                self.text.endswith(("**\n", "`\n"), item.content, item.end)
                or _TERM_END.search(self.text, max(item.content, item.end - 400), item.end) is not None
            )
        )

    def _open(self, found: MarkdownBlock, source: str, level: int) -> None:
        indent = found.nesting.margin
        while self.part.indent == indent and level <= self.part.level < _DEFINITION_LEVEL:
            self._close(found.start)
        self.part = Part(source, level, found.start, found.end, len(self.text), self.part, indent)
        self.structure.parts.append(self.part)

    def _close(self, end: int) -> None:
        self.part.end = end
        self.part = self.part.parent or self.part


def _key_parts(structure: Structure) -> list[Part]:
    """The largest values are opened first, so that a limit leaves out only the smallest keys."""
    from reader._markdown.keys import members_of, title_of, whole_file

    text, parts = structure.text, list[Part]()
    chars_left = _KEY_PASSES * len(text) + 1_000_000
    # A heap, by size and then by the order of finding.
    waiting = [(-len(text), 0, whole_file(text), structure.root)]
    while waiting and len(parts) < MOST_KEYS and chars_left > 0:
        _, _, holder, parent = heappop(waiting)
        chars_left -= holder.end - holder.start
        for member in islice(members_of(holder, text, structure.notation), MOST_KEYS - len(parts)):
            title, level = one_line(title_of(member, text, structure.notation), 200), min(parent.level + 1, 6)
            parts.append(Part("", level, member.start, member.start, member.end, parent, _title=title))
            heappush(waiting, (member.start - member.end, len(parts), member, parts[-1]))
    return sorted(parts, key=lambda part: (part.start, -part.end))


def _title_parts(structure: Structure) -> list[Part]:
    from reader._markdown.source_titles import titles_in

    parts, above = [], structure.root
    for level, title, start, body in islice(titles_in(structure.text, structure.notation), MOST_PARTS):
        while above.parent and above.level >= level:
            above.end, above = start, above.parent
        above = Part("", level, start, body, len(structure.text), above, _title=one_line(title, 200))
        parts.append(above)
    return parts


def _verbatim_blocks(structure: Structure) -> list[Block]:
    """A key that takes one line stays in the block of its neighbours, so that a passage shows them together."""
    text, owners = structure.text, {0: structure.root}
    whole = {structure.root}
    for part in structure.parts:
        starts_line = part.start == 0 or text[part.start - 1] == "\n"
        if part.parent in whole and starts_line and text.find("\n", part.start, part.end - 1) >= 0:
            whole.add(part)
            owners[part.start] = part
            owners.setdefault(part.end, part.parent)
    starts = sorted(start for start in owners if start < len(text))
    return [Block(start, end, "verbatim", owners[start], 0) for start, end in pairwise([*starts, len(text)])]


def _heading_text(line: str) -> str:
    """Without the optional closing `#`s."""
    text = line.strip()[:_LONGEST_TERM]
    bare = text.rstrip("#")
    return bare.rstrip() if bare.endswith(" ") else text
