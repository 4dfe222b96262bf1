"""Markdown with its links written briefly, for a model or a terminal. Every other page stays reachable.

A link within the page keeps only its text. Each other page's address is given once, at its first link, and
relative to the page if it is on the same site.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from extractors.markdown import scan_blocks
from reader._markdown.blocks import Structure
from reader._markdown.inline import InlineLink, Span, links_in

_ADDRESS = re.compile(
    r"""
    (?P<origin> https?://[^/?\#]++ )
    (?P<folder> /(?: [^/?\#]++/ )*+ )
    (?P<rest> (?!/) .* )                # the file's name, the query and the fragment
    """,
    re.VERBOSE,
)
_ROUTES = ("/", "!")
"""A fragment that starts so picks a page of a script-built site."""


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class LeanLinks:
    """Shortens any start of `markdown`, and reads no more of it than it is asked about.

    `prose` is where links can stand, outside code. It can be left out if `markdown` starts between blocks.
    """

    def __init__(self, markdown: str, base_url: str, prose: Sequence[Span] | None = None) -> None:
        self._markdown = markdown
        self._page = page_of(base_url)
        base = _ADDRESS.fullmatch(base_url)
        self._origin, self._folder = (base["origin"], base["folder"]) if base else ("", "")
        self._prose = prose
        self._blocks_read = 0
        self._edits: list[_Edit] = []
        self._given: set[str] = set()

    def shorten(self, start_of_markdown: str) -> str:
        end = len(start_of_markdown)
        self._read_to(end)
        pieces, reached = [], 0
        for edit in self._edits:
            if edit.end > end:
                break
            pieces += [start_of_markdown[reached : edit.start], edit.text]
            reached = edit.end
        return "".join([*pieces, start_of_markdown[reached:]])

    def reach(self, room: int) -> int:
        """How many characters of the Markdown it takes to fill `room`, once they are shortened."""
        reach, counted = room, 0
        while True:
            self._read_to(reach)
            passed = self._edits[counted : bisect_left(self._edits, (reach,))]
            if not passed:
                return min(reach, len(self._markdown))
            reach += sum(end - start - len(text) for start, end, text in passed)
            counted += len(passed)

    def _read_to(self, offset: int) -> None:
        if self._prose is None:
            self._prose = _scan_prose(self._markdown)
        while self._blocks_read < len(self._prose) and self._prose[self._blocks_read][0] < offset:
            links = links_in(self._markdown, *self._prose[self._blocks_read])
            self._edits += sorted([edit for link in links for edit in self._edits_of(link)])
            self._blocks_read += 1

    def _edits_of(self, link: InlineLink) -> list[_Edit]:
        target = link.target.strip("<>")
        page = page_of(target)
        if link.opening[0] == link.opening[1]:
            return []
        if page in self._given or page in (self._page, ""):
            if link.is_image:
                return [_Edit(*link.closing, "]")]
            return [_Edit(*link.opening, ""), _Edit(*link.closing, "")]
        self._given.add(page)
        if self._markdown[link.opening[1] : link.closing[0]] == target and not link.is_image:
            return [_Edit(*link.opening, "<"), _Edit(*link.closing, ">")]
        short = self._relative(target)
        return [_Edit(*link.closing, f"](<{short}>)" if link.target.startswith("<") else f"]({short})")]

    def _relative(self, target: str) -> str:
        """It always starts with `.` or `/`, so that nobody takes it for a host."""
        found = _ADDRESS.fullmatch(target)
        if not found or found["origin"] != self._origin:
            return target
        shared, steps_up = self._folder, ""
        while not found["folder"].startswith(shared):
            shared, steps_up = shared[: shared.rindex("/", 0, -1) + 1], f"{steps_up}../"
        path = found["folder"] + found["rest"]
        return min((steps_up or "./") + path.removeprefix(shared), path, key=len)


def page_of(address: str) -> str:
    page, _, fragment = address.partition("#")
    return address if fragment.startswith(_ROUTES) else page


def prose_of(structure: Structure, start: int, end: int) -> list[Span]:
    """The parts of the blocks from `start` to `end` that hold links, counted from `start`."""
    spans, position = [], start
    while (position := structure.text.find("](", position, end)) >= 0:
        block = structure.block_at(position)
        if block and block.kind not in ("code", "verbatim"):
            spans.append((max(block.start, start) - start, min(block.end, end) - start))
        position = block.end if block else position + 1
    return spans


def _scan_prose(markdown: str) -> list[Span]:
    """The blocks that hold links. This takes half the time of building a `Structure`."""
    return [
        (start, end)
        for kind, start, _, end, _, _ in scan_blocks(markdown)
        if kind not in ("code", "unclosed code") and markdown.find("](", start, end) >= 0
    ]
