"""A document narrowed to a few of its sections, for when an index has already ruled the others out."""

import copy
from collections.abc import Iterable
from itertools import pairwise

from reader._markdown.blocks import Block, Part, Structure

_SMALL_PART_CHARS = 2_000
"""Such a part comes with all that stands under it."""
_OPENING_BLOCKS = 4


def narrowed(structure: Structure, offsets: Iterable[int]) -> Structure:
    """The same text and offsets, with only the blocks of the parts at `offsets`, and what a passage needs of others."""
    chosen = {structure.part_at(offset) for offset in offsets}
    whole = chosen | {part for part in structure.parts if part.parent in chosen and _is_small(part.parent)}
    # The openings above may say that it is deprecated.
    opened = {above for part in whole for above in part.lineage()} | {structure.root}
    # The opening of a part that interrupts a chosen one keeps the text on its two sides from being joined.
    opened |= {after.part for block, after in pairwise(structure.blocks) if block.part in whole}
    opened |= {above for part in opened for above in part.lineage()}

    blocks: list[Block] = []
    previous, run, entered = None, 0, set[Part]()
    for block in structure.blocks:
        if block.part is not previous:
            run = _OPENING_BLOCKS if block.part in entered else 0
            entered.add(previous := block.part)
        if block.part in whole or (block.part in opened and run < _OPENING_BLOCKS):
            blocks.append(block)
        run += 1
    result = copy.copy(structure)
    result.blocks, result.parts = blocks, [part for part in structure.parts if part in opened]
    return result


def _is_small(part: Part) -> bool:
    return part.end - part.start <= _SMALL_PART_CHARS
