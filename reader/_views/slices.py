"""The view of a page or a section from an offset on, cut so that it reads well and the next slice starts cleanly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from reader._markdown.blocks import Structure
from reader._markdown.breaks import text_break
from reader._markdown.inline import Span
from reader._markdown.lean import LeanLinks, prose_of, shorten
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._result import Heading, Result
from reader._views.budget import Build
from reader._views.formats import formatted
from reader._views.page_index import PageIndex

_MOST_CHARS_IN_A_TOOL_RESULT = 5 * TOOL_RESULT_BYTES
"""Of Markdown, however much of it is link targets that are not shown."""
_LEAST_CEILING = TOOL_RESULT_BYTES * 3 // 4
"""The budget abridges a longer header."""


def slice_view(page_index: PageIndex, base: Result, stretches: Sequence[Span], options: ReadOptions) -> Build:
    """`stretches` are the parts of the page to show, in order: one, unless a section's overloads stand apart."""
    most = _MOST_CHARS_IN_A_TOOL_RESULT if options.max_chars is None else options.max_chars or page_index.size
    stretches = [(max(start, base.offset), end) for start, end in stretches if end > base.offset]
    markdown = _joined(page_index.text, stretches, most)
    lean = None
    if options.format == "markdown" and not page_index.verbatim and "](" in markdown:
        if options.max_chars == 0 and len(markdown) == page_index.size:
            # A program that wants the whole page may never render it, so the page is scanned only if it does.
            base = replace(base, shorten_links=partial(shorten, base_url=base.final_url))
        else:
            lean = LeanLinks(markdown, base.final_url, _prose(page_index.structure, stretches, most))
    base, head = _placed(page_index, base)

    # `max_chars` bounds the content. A tool result's bound is on what is shown, so brief links make room.
    in_bytes = options.max_chars is None
    # The budget measures each result. Knowing what stands around the content usually saves it two tries.
    ceiling = max(TOOL_RESULT_BYTES - len(base.render(framed=True)) - 100, _LEAST_CEILING) if in_bytes else most

    def cut(room: int) -> tuple[int, int]:
        wanted = lean.reach(room) if lean and in_bytes else room
        return _cut(page_index, stretches, wanted) or (len(markdown), base.end)

    def rest(end: int, room: int) -> tuple[Heading, ...]:
        is_wanted = end < base.end and not options.offset
        return page_index.outline(end, base.end, max(room // 8, min(room, 400))).headings if is_wanted else ()

    def build(room: int) -> Result:
        length, end = cut(min(room, ceiling))
        outline = rest(end, room)
        if in_bytes and (left := ceiling - sum(len(heading.line()) + 1 for heading in outline)) < min(room, ceiling):
            length, end = cut(left)
            outline = rest(end, room)
        result = replace(
            base,
            content=markdown[:length],
            end=end,
            next_offset=end if end < base.end else None,
            outline=outline,
            shorten_links=lean.shortener(length) if lean else base.shorten_links,
        )
        return formatted(result, options, page_index.verbatim, head if len(head) <= room else "")

    return build


def slice_end(structure: Structure, start: int, end: int, room: int) -> int:
    """The end of the slice from `start`: past it, and at a block's start if one lies in the last half of `room`."""
    limit = start + max(room, 1)
    if limit >= end:
        return end
    blocks, position = structure.blocks, structure.position(limit)
    earliest = start + max(room // 2, 1)
    # A heading belongs with what follows it.
    while position > 0 and blocks[position - 1].kind in ("heading", "term") and blocks[position - 1].start >= earliest:
        position -= 1
    if position >= 0:
        block = blocks[position]
        fits_a_slice = block.start > start and block.end - block.start <= room
        if block.start >= earliest or (fits_a_slice and block.kind in ("code", "table")):
            return block.start
    return text_break(structure.text, earliest, limit)


def _joined(text: str, stretches: Sequence[Span], most: int) -> str:
    pieces = []
    for start, end in stretches:
        pieces.append(text[start : min(end, start + most)])
        most -= len(pieces[-1])
    return "".join(pieces)


def _prose(structure: Structure, stretches: Sequence[Span], most: int) -> Iterator[Span]:
    """Where links can stand in what `_joined` makes of the stretches."""
    length = 0
    for start, end in stretches:
        end = min(end, start + most - length)
        for low, high in prose_of(structure, start, end):
            yield low - start + length, high - start + length
        length += end - start


def _cut(page_index: PageIndex, stretches: Sequence[Span], room: int) -> tuple[int, int] | None:
    """The length of the slice that fits, and the offset at which the next one starts. None if all of it fits."""
    length = 0
    for start, end in stretches:
        if length + end - start <= room:
            length += end - start
        elif length > room // 2:
            return length, start
        else:
            cut = slice_end(page_index.structure, start, end, room - length)
            return length + cut - start, cut
    return None


def _placed(page_index: PageIndex, base: Result) -> tuple[Result, str]:
    """`base` with a note if it starts inside code or a table, and the lines that open that block."""
    start = base.offset
    block = page_index.structure.block_at(start) if start and not page_index.verbatim else None
    if not block or block.kind not in ("code", "table") or start == block.start:
        return base, ""
    head = page_index.structure.head(block)
    if block.kind == "code":
        note = f"This slice starts inside a code block, which opens at offset {block.start}."
    else:
        header = head.partition("\n")[0].strip()[:300] or f"at offset {block.start}"
        note = f"This slice starts inside a table, whose header is: {header}"
    return base.noting(note), head if block.start + len(head) <= start else ""
