"""Markdown with its links written briefly, for a model or a terminal. Every other page stays reachable.

A link within the page keeps only its text. Each other page's address is given once, at its first link, and
relative to the page if it is on the same site.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial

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


_Edit = tuple[int, int, str]
"""A start, an end, and the text that stands in for what lies between."""


def shorten(markdown: str, base_url: str) -> str:
    """For a whole document. Its blocks are scanned in half the time that a `Structure` would take."""
    prose = (
        (start, end)
        for kind, start, _, end, _, _ in scan_blocks(markdown)
        if kind not in ("code", "unclosed code") and markdown.find("](", start, end) >= 0
    )
    return LeanLinks(markdown, base_url, prose).shortener(len(markdown))(markdown)


class LeanLinks:
    """Shortens any start of `markdown`, and reads no more of it than it is asked about.

    `prose` is where links can stand, outside code.
    """

    def __init__(self, markdown: str, base_url: str, prose: Iterator[Span]) -> None:
        self._markdown = markdown
        base = _ADDRESS.fullmatch(base_url)
        self._origin, self._folder = (base["origin"], base["folder"]) if base else ("", "")
        self._prose = prose
        self._read = 0
        self._edits: list[_Edit] = []
        self._given = {"", page_of(base_url)}

    def shortener(self, length: int) -> Callable[[str], str]:
        """Shortens a start of up to `length` characters. It is plain data, so its result can be copied or pickled."""
        self._read_to(length)
        return partial(_edited, tuple(self._edits))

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
        while self._read < offset and (span := next(self._prose, None)):
            self._edits += sorted([edit for link in links_in(self._markdown, *span) for edit in self._edits_of(link)])
            self._read = span[1]

    def _edits_of(self, link: InlineLink) -> list[_Edit]:
        (start, text_start), (text_end, end), written = link
        if start == text_start:
            return []
        target = written.strip("<>")
        page = page_of(target)
        if page in self._given:
            return [(text_end, end, "]")] if link.is_image else [(start, text_start, ""), (text_end, end, "")]
        self._given.add(page)
        if self._markdown[text_start:text_end] == target and not link.is_image:
            return [(start, text_start, "<"), (text_end, end, ">")]
        short = self._relative(target)
        return [(text_end, end, f"](<{short}>)" if written.startswith("<") else f"]({short})")]

    def _relative(self, target: str) -> str:
        """It always starts with `.` or `/`, so that nobody takes it for a host."""
        found = target.startswith(self._origin) and _ADDRESS.fullmatch(target)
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


def prose_of(structure: Structure, start: int, end: int) -> Iterator[Span]:
    """The parts of the blocks from `start` to `end` that hold links."""
    position = start
    while (position := structure.text.find("](", position, end)) >= 0:
        block = structure.block_at(position)
        if block and block.kind not in ("code", "verbatim"):
            yield max(block.start, start), min(block.end, end)
        position = block.end if block else position + 1


def _edited(edits: Sequence[_Edit], markdown: str) -> str:
    pieces, reached = [], 0
    for start, end, text in edits:
        if end > len(markdown):
            break
        pieces += [markdown[reached:start], text]
        reached = end
    return "".join([*pieces, markdown[reached:]])
