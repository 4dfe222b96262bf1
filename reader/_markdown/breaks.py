"""Where a text can be cut without splitting a line, a sentence, a word or a letter."""

import unicodedata

_BREAKS = (("\n\n",), ("\n",), (". ", "? ", "! ", "。", "！", "？", "। "), (" ", "\t", "，", "、"))


def text_break(text: str, earliest: int, limit: int) -> int:
    """The best place to cut `text` from `earliest` to `limit`: after a line, a sentence, a word or a whole letter."""
    for marks in _BREAKS:
        if ends := [found + len(mark) for mark in marks if (found := text.rfind(mark, earliest, limit)) >= 0]:
            return max(ends)
    for cut in range(limit, max(earliest, limit - 32) - 1, -1):
        if cut >= len(text) or not (unicodedata.category(text[cut])[0] == "M" or "\u200d" in text[cut - 1 : cut + 1]):
            return cut
    return limit
