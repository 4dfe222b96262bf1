"""What a ranked unit needs around it to be read rightly: its introduction, what it announces, and any warning."""

import re
from itertools import islice, takewhile

from reader._markdown.blocks import Block, Part
from reader._markdown.titles import is_entry
from reader._ranking.term_index import TermIndex

_MOST_ANNOUNCED_CHARS = {"code": 3_000, "item": 2_000, "table": 2_000, "term": 1_200}
_MOST_CODE_CHARS = 1_500
"""A code block with a match is shown whole up to this size."""
_NOTICE_REACH = 8
"""How many units below a title, or above a match, a notice is looked for."""
_ENTRY_REACH = 60
"""An API entry may also have its notice at its end."""
_BARE_NOTICE_CHARS = 24

_ANNOUNCING = re.compile(r"\b(?:following|as follows|below|like this|like so|example)\b", re.IGNORECASE)
_NOTICE = re.compile(
    r"""
    [\W_]{0,12}+ (?: (?:warning|caution|important|note) [\W_]{1,12}+ )?
    (?:
        deprecated\b | deprecation[ ](?:notice|warning) | obsolete\b | stability:[ ][03]\b
      | (?:this|these) [ ] (?: [\w`*.()\[\]-]++ [ ] ){1,5}? (?: is | are | has[ ]been | have[ ]been | was ) [ ]
        (?: now[ ] )? \** (?: deprecated | obsolete | superseded | no[ ]longer[ ](?:supported|maintained) )
      | veraltet | obsol[eè]t[eoa] | déprécié | устарел | 非推奨 | 已弃用 | 已废弃
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def with_introduction(index: TermIndex, unit: int) -> list[int]:
    """The start of a code block comes with the sentence before it."""
    start, _, block = index.units[unit]
    if block.kind == "code" and unit and start == block.start:
        before = index.units[unit - 1].block
        if before.part is block.part and before.kind in ("text", "item"):
            return [unit - 1, unit]
    return [unit]


def completion(index: TermIndex, unit: int) -> list[int]:
    """The units that complete this one: the code, list or table that it announces, or the rest of its code."""
    block = index.units[unit].block
    if block.kind == "code":
        units = index.units_in(block.start, block.end)
        is_short = block.end - block.start <= _MOST_CODE_CHARS and len(units) > 1
        return [*with_introduction(index, units[0]), *units[1:]] if is_short else []
    following = _announced_block(index, unit)
    if not following:
        return []
    room, units = _MOST_ANNOUNCED_CHARS[following.kind], index.units_in(following.start, _end_of(index, following))
    for count, each in enumerate(units):
        room -= len(index.texts[each])
        if room < 0:
            return list(units[: max(count, 1)])
    return list(units)


def continuation(index: TermIndex, unit: int) -> int | None:
    """If a passage that ends with `unit` breaks off in code or before what it announces: where that goes on."""
    _, end, block = index.units[unit]
    if block.kind == "code":
        return end if end < block.end else None
    announced = _announced_block(index, unit)
    return announced.start if announced and index.texts[unit].rstrip(" \n*").endswith((":", "：")) else None


def notices(index: TermIndex, unit: int) -> list[int]:
    """The units that say that this one's section, or one around it, is deprecated."""
    part: Part | None = index.units[unit].block.part
    assert part
    above = range(max(unit - _NOTICE_REACH, 0), unit)
    candidates = {*(each for each in above if index.units[each].block.part is part)}
    candidates.update(_opening_units(index, part, _ENTRY_REACH) if is_entry(part) else ())
    while part:
        candidates.update(each for each in _opening_units(index, part, _NOTICE_REACH) if each < unit)
        part = part.parent
    found = []
    for each in sorted(candidates):
        start, _, block = index.units[each]
        if block.kind == "text" and start == block.start and _NOTICE.match(index.texts[each]):
            # A box's title is followed by what to use instead.
            is_bare = len(index.texts[each].strip()) < _BARE_NOTICE_CHARS and each + 1 < len(index.units)
            found += [each, each + 1] if is_bare and index.units[each + 1].block.part is block.part else [each]
    return found


def _opening_units(index: TermIndex, part: Part, most: int) -> list[int]:
    units = islice(index.units_in(part.start, part.end), most)
    return [unit for unit in units if index.units[unit].block.part is part]


def _announced_block(index: TermIndex, unit: int) -> Block | None:
    _, end, block = index.units[unit]
    blocks = index.structure.blocks
    position = index.structure.position(block.start) + 1
    if block.kind not in ("text", "item") or end < block.end or position == len(blocks):
        return None
    following, text = blocks[position], index.texts[unit].rstrip(" \n*")
    owner = following.part.parent if following.kind == "term" else following.part
    if following.kind not in _MOST_ANNOUNCED_CHARS or owner is not block.part:
        return None
    # The next item of the same list is no part of this one.
    if following.kind in ("item", "term") and following.indent <= block.indent:
        return None
    return following if text.endswith((":", "：")) or _ANNOUNCING.search(text) else None


def _end_of(index: TermIndex, first: Block) -> int:
    """Where the code block, the table or the list that starts with `first` ends."""
    if first.kind in ("code", "table"):
        return first.end
    blocks, position = index.structure.blocks, index.structure.position(first.start)
    later = blocks[position : position + _ENTRY_REACH]
    return list(takewhile(lambda block: block.indent >= first.indent, later))[-1].end
