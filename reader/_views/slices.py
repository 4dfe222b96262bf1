"""Where a slice ends, so that it reads well and the next one starts cleanly."""

from reader._markdown.blocks import Structure
from reader._markdown.breaks import text_break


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
