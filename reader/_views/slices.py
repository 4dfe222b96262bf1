"""Where a slice ends, so that it reads well and the next one starts cleanly."""

import unicodedata

from reader._markdown.blocks import Structure

_BREAKS = (("\n\n",), ("\n",), (". ", "? ", "! ", "。", "！", "？", "। "), (" ", "\t", "，", "、"))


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


def text_break(text: str, earliest: int, limit: int) -> int:
    """The best place to cut `text` from `earliest` to `limit`: after a line, a sentence, a word or a whole letter."""
    for marks in _BREAKS:
        if ends := [found + len(mark) for mark in marks if (found := text.rfind(mark, earliest, limit)) >= 0]:
            return max(ends)
    for cut in range(limit, max(earliest, limit - 32) - 1, -1):
        if cut >= len(text) or not (unicodedata.category(text[cut])[0] == "M" or "\u200d" in text[cut - 1 : cut + 1]):
            return cut
    return limit
