"""Blanks out the code in a Markdown text, so that no edit of links or HTML reaches into it."""

import re
from collections.abc import Iterable

from extractors.markdown import MarkdownBlock

MASK = "\0"

_ESCAPE_OR_CODE_SPAN = re.compile(
    r"""
    \\[\\`]
    | `(?P<more>`*+)
      (?: (?P<code> (?>(?: [^`\n]++ | \n(?![ \t]*+\n) | (?!`(?P=more)(?!`))`++ ){1,200}) ) `(?P=more) )?
    """,
    re.VERBOSE,
)


def mask_code(text: str, blocks: Iterable[MarkdownBlock]) -> str:
    """The text with `MASK` in place of each character of code, inline code included."""
    pieces: list[str] = []
    position = 0
    for block in blocks:
        if block.kind in ("code", "unclosed code"):
            end = text_end(text, block)
            pieces += _mask_spans(text[position : block.start]), MASK * (end - block.start)
            position = end
    return "".join([*pieces, _mask_spans(text[position:])])


def text_end(text: str, block: MarkdownBlock) -> int:
    """Where the block ends, without its last line breaks."""
    return block.start + len(text[block.start : block.end].rstrip("\n"))


def _mask_spans(text: str) -> str:
    return _ESCAPE_OR_CODE_SPAN.sub(lambda found: MASK * len(found[0]) if found["code"] else found[0], text)
