"""Blanks out the code in a Markdown text, so that no edit of links or HTML reaches into it."""

import re
from collections.abc import Iterable

from extractors.markdown import MarkdownBlock

MASK = "\0"

INLINE_ATTRIBUTES = r"""(?x:
    (?>(?:
        \s++ [a-zA-Z_:][\w.:-]*+
        (?: \s*+=\s*+ (?: "[^"]{0,9999}+" | '[^']{0,9999}+' | \{[^\n<>]{0,500}\} | [^\s"'=<>`]++ ) )?
    ){0,99})
    \s*+ /?
)"""
"""What CommonMark allows between a tag's name and its `>`, and MDX's expressions in braces."""

# Whichever starts first wins, so a backtick inside a tag or a comment opens no code.
_INLINE = re.compile(
    rf"""
      \\.
    | <!-- (?>.{{0,2000}}?-->)
    | <[a-zA-Z][a-zA-Z0-9-]*+ {INLINE_ATTRIBUTES} >
    | `(?P<more>`*+)
      (?: (?P<code> (?>(?: [^`]++ | (?!`(?P=more)(?!`))`++ ){{1,200}}) ) `(?P=more) )?
    """,
    re.DOTALL | re.VERBOSE,
)


def mask_code(text: str, blocks: Iterable[MarkdownBlock]) -> str:
    """The text with `MASK` in place of each character of code, inline code included."""
    pieces: list[str] = []
    position = 0
    for block in blocks:
        if block.kind in ("code", "unclosed code"):
            masked = MASK * (text_end(text, block) - block.start)
        elif not block.mark.startswith("<") and text.find("`", block.start, block.end) >= 0:
            masked = _INLINE.sub(_masked_if_code, text[block.start : block.end])
        else:
            continue
        pieces += text[position : block.start], masked
        position = block.start + len(masked)
    return "".join([*pieces, text[position:]])


def text_end(text: str, block: MarkdownBlock) -> int:
    """Where the block ends, without its last line breaks."""
    end = block.end
    while end > block.start and text[end - 1] == "\n":
        end -= 1
    return end


def _masked_if_code(found: re.Match[str]) -> str:
    return MASK * len(found[0]) if found["code"] else found[0]
