"""What a ranked unit needs around it to be read rightly: its introduction, what it announces, and any warning."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from reader._markdown.blocks import Block, Kind, Part
from reader._markdown.inline import without_links
from reader._markdown.titles import is_entry
from reader._ranking.term_index import TermIndex

_MOST_ANNOUNCED_CHARS = {"code": 3_000, "item": 2_000, "table": 2_000, "term": 1_200, "text": 600}
_MOST_CODE_CHARS = 1_500
"""A code block with a match is shown whole up to this size."""
_MOST_CAPTION_CHARS = 40
"""Of a line that only names the code under it, such as "Output:" or a tab's title."""
_NOTICE_REACH = 8
"""How many units below a title, or above a match, a notice is looked for."""
_ENTRY_REACH = 60
"""An API entry may also have its notice at its end."""
_BARE_NOTICE_CHARS = 24

_ANNOUNCING = re.compile(r"\b(?:following|as follows|below|like this|like so|example)\b", re.IGNORECASE)
_NOTICE = re.compile(
    r"""
    (?: ^ | (?<=[.!][ ]) )                                      # at the start of a sentence
    [\W_]{0,12}+ (?: (?:warning|caution|important|note|notice|attention) [\W_]{1,12}+ )?
    (?:
        deprecated\b | deprecation[ ](?:notice|warning) | obsolete\b | stability:[ ][03]\b
      | (?: [^\s,;:]++ [ ] ){1,6}?                              # what it is about, then its fate
        (?: (?: is | are | has[ ]been | have[ ]been | was | were ) [ ] (?: (?:now|considered) [ ] )? \**
            (?: deprecated | obsolete | superseded | discontinued | legacy\b
              | no[ ]longer[ ] (?:supported|maintained|recommended) )
          | will[ ]be[ ]removed[ ]in[ ] (?: [\w-]++ [ ] ){0,4}? (?: release | version | v?\d )
        )
      | veraltet | obsol[eè]t[eoa] | déprécié | устарел | 非推奨 | 已弃用 | 已废弃
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NOTICE_IN_A_LIST = re.compile(r"[\W_]{0,12}+deprecated[ ](?:since|in|as[ ]of)\b", re.IGNORECASE)
"""Other items, such as a changelog's, say nothing about their neighbours."""


def with_introduction(index: TermIndex, unit: int) -> list[int]:
    """The start of a code block comes with the sentence before it."""
    start, _, block = index.units[unit]
    if block.kind == "code" and unit and start == block.start:
        before = index.units[unit - 1].block
        if before.part is block.part and before.kind in ("text", "item"):
            return [unit - 1, unit]
    return [unit]


def completion(index: TermIndex, unit: int) -> list[int]:
    """The units that complete this one: the block or list that it announces, or the rest of its code."""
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


def examples_after(index: TermIndex, unit: int) -> Iterator[range]:
    """The code right under the block that ends with `unit`, announced or not, and any more that has only a caption."""
    _, end, block = index.units[unit]
    if end < block.end:
        return
    blocks, room = index.structure.blocks, _MOST_CODE_CHARS
    position = index.structure.position(block.start) + 1
    while position < len(blocks):
        first = blocks[position]
        position += _is_caption(index, position)
        code = blocks[position]
        room -= code.end - first.start
        # Code right under code is most often the same example in another dialect.
        is_variant = blocks[position - 1].kind == "code"
        if code.kind != "code" or code.part is not block.part or is_variant or room < 0:
            return
        yield index.units_in(first.start, code.end)
        position += 1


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
        if start == block.start and _is_notice(block.kind, index.texts[each]):
            # A box's title is followed by what to use instead.
            is_bare = len(index.texts[each].strip()) < _BARE_NOTICE_CHARS and each + 1 < len(index.units)
            found += [each, each + 1] if is_bare and index.units[each + 1].block.part is block.part else [each]
    return found


@lru_cache(maxsize=4096)
def _is_notice(kind: Kind, text: str) -> bool:
    """Remembered, since every match below a title asks about the same few units."""
    if kind == "item":
        return bool(_NOTICE_IN_A_LIST.match(text))
    return kind == "text" and bool(_NOTICE.search(without_links(text)))


def _is_caption(index: TermIndex, position: int) -> bool:
    block, *following = index.structure.blocks[position : position + 2]
    is_short = block.kind == "text" and block.end - block.start - block.indent <= _MOST_CAPTION_CHARS
    return is_short and any(code.kind == "code" and code.part is block.part for code in following)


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
    if following.kind == "text":
        # Such as a quotation or a formula.
        return following if text.endswith((":", "：")) and not _is_caption(index, position) else None
    return following if text.endswith((":", "：")) or _ANNOUNCING.search(text) else None


def _end_of(index: TermIndex, first: Block) -> int:
    """Where the block or the list that starts with `first` ends."""
    if first.kind in ("code", "table", "text"):
        return first.end
    blocks, position = index.structure.blocks, index.structure.position(first.start)
    later = blocks[position : position + _ENTRY_REACH]
    return list(takewhile(lambda block: block.indent >= first.indent, later))[-1].end
