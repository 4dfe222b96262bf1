"""The headings of a stretch, as deep as the room allows."""

from collections.abc import Mapping
from itertools import accumulate, takewhile
from typing import NamedTuple

from reader._markdown.blocks import Part, Structure
from reader._result import Heading, one_line

_SHORTEST_LINE = 24


class Outline(NamedTuple):
    headings: tuple[Heading, ...]
    hidden: int
    next_offset: int | None
    """Where the list goes on, if even its top level was too long."""


def outline(structure: Structure, start: int, end: int, room: int, anchors: Mapping[Part, str]) -> Outline:
    """Definitions are listed only where there are no headings to tell the stretch's parts apart."""
    parts = [part for part in structure.parts if start <= part.start < end]
    headings = [part for part in parts if not part.is_definition]
    parts = headings if len(headings) > 1 else parts
    shown: list[Heading] = []
    for level in sorted({part.level for part in parts}):
        chosen = [part for part in parts if part.level <= level]
        most = room // _SHORTEST_LINE + 1
        if len(chosen) > most and len(shown) > 2:
            break
        listed = [_heading(part, anchors) for part in chosen[:most]]
        sizes = accumulate(len(heading.line()) + 1 for heading in listed)
        fitting = sum(1 for _ in takewhile(lambda size: size <= room + 1, sizes))
        if fitting == len(chosen):
            shown = listed
        elif len(shown) > 2:
            break
        else:  # A title or two say too little, so the next level is shown in part.
            return Outline(tuple(listed[:fitting]), len(parts) - fitting, chosen[fitting].start if fitting else None)
    return Outline(tuple(shown), len(parts) - len(shown), None)


def _heading(part: Part, anchors: Mapping[Part, str]) -> Heading:
    anchor = anchors.get(part, "")
    usable = anchor if anchor and one_line(anchor, 120) == anchor else ""
    level, above = 0, part
    while above.is_definition and above.parent:
        level, above = level + 1, above.parent
    return Heading(one_line(part.title, 100), min(above.level + level, 6), usable, part.start, part.end - part.start)
