"""Ranked units written out as Markdown that can be read on its own."""

import re
import sys
from collections.abc import Sequence
from itertools import groupby

from reader._markdown.breaks import text_break
from reader._markdown.inline import links_in, with_only_images
from reader._ranking.term_index import TermIndex

_PADDING = re.compile(
    r"""
      (?<=[^ ][ ]) [ ]++ (?=\|)             # spaces that line a table's cells up
    | (?<=[| :]---) -++ (?=:?[ ]?\|)        # dashes that do so in the row under its header
    """,
    re.VERBOSE,
)


def write_units(index: TermIndex, run: Sequence[int]) -> str:
    """Neighbouring units at the margin, in whole fences, under the table's header. A list keeps its nesting."""
    structure, written = index.structure, list[str]()
    margin, previous = sys.maxsize, None
    for block, members in groupby((index.units[unit] for unit in run), key=lambda unit: unit.block):
        units = list(members)
        start, end = units[0].start, units[-1].end
        opening = structure.text[block.start : block.start + block.indent]
        margin = min(margin, len(opening) - len(opening.lstrip(" ")))
        text = structure.text[start:end].rstrip()
        if start > block.start:
            text = structure.head(block) + text
        text = _outdent(text, margin)
        if block.kind == "code" and block.fence and end < block.end:
            text += f"\n{' ' * (block.indent - margin)}{block.fence}"
        elif block.kind == "table":
            text = _PADDING.sub("", with_only_images(text))
        elif block.kind not in ("code", "verbatim"):
            text = text if previous else text.lstrip()
            text = text if _is_one_link(text) else with_only_images(text)
        if previous:
            written.append("\n" if block.kind == "item" and previous.end == block.start else "\n\n")
        written.append(text.strip("\n"))
        previous = block
    return "".join(written)


def clip_around(text: str, words: Sequence[str], room: int) -> str:
    """As much of `text` as fits, around the place that has the most of `words`."""
    folded = text.lower()
    places = [at for word in words if (at := folded.find(word.lower())) >= 0]
    first = max(places, key=lambda at: sum(at <= other < at + room // 2 for other in places), default=0)
    if len(text) > room > 8 and (skipped := min(first - room // 4, len(text) - room + 1)) > 0:
        text = "…" + text[text_break(text, skipped, min(first, skipped + room // 4)) :]
    if len(text) > room:
        text = text[: text_break(text, room // 2, room - 1)].rstrip() + "…" if room > 1 else text[:room]
    return text


def _is_one_link(text: str) -> bool:
    """Such as an entry in a table of contents, whose address is all that it has to tell."""
    if not text.endswith(")"):
        return False
    last = list(links_in(text))[-1:]
    return bool(last) and last[0].closing[1] == len(text) and not text[: last[0].opening[0]].strip("-*+ .0123456789")


def _outdent(text: str, indent: int) -> str:
    margin = " " * indent
    return "\n".join(line.removeprefix(margin) for line in text.split("\n")) if indent else text
