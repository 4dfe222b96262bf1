"""Turns the kept part of a page into Markdown."""

from typing import NamedTuple

import turbohtml
from selectolax.lexbor import LexborNode

from extractors._document import ExtractOptions
from extractors._html.css.cascade import Cascade
from extractors._html.elements import marks, normalise
from extractors._html.elements.escapes import remove_needless_escapes
from extractors._patterns import lazy_pattern

_FORMULA = lazy_pattern(rf"{marks.FORMULA}(\d+){marks.END}")
# An anchor's mark goes with the space or the line break that set it off from the text.
_ANCHOR = lazy_pattern(rf"{marks.ANCHOR}(\d+){marks.END}(?:  \n[ >]*| )?")


class Written(NamedTuple):
    markdown: str
    anchors: dict[str, int]
    """Each fragment id, with the offset of the line on which its block starts."""


def write(root: LexborNode, base_url: str, options: ExtractOptions, cascade: Cascade | None = None) -> Written:
    """Normalise the elements under `root` and write them. The tree may be changed."""
    built = normalise(root, base_url, options, cascade)
    if built.html and built.html[-1] == "<hr>":
        built.html.pop()
    markdown = remove_needless_escapes(turbohtml.parse("".join(built.html), positions=False).to_markdown())
    if built.formulas:
        markdown = _FORMULA.sub(lambda found: built.formulas[int(found[1])], markdown)
    return _locate(markdown, built.anchors)


def _locate(marked: str, groups: list[list[str]]) -> Written:
    pieces = _ANCHOR.split(marked)
    anchors: dict[str, int] = {}
    length = line = 0
    for text, index in zip(pieces[::2], pieces[1::2], strict=False):
        if (newline := text.rfind("\n")) >= 0:
            line = length + newline + 1
        length += len(text)
        for name in filter(None, groups[int(index)]):
            anchors.setdefault(name, line)
            # GitHub prefixes the ids that authors write, and its scripts resolve the bare fragment.
            anchors.setdefault(name.removeprefix("user-content-"), line)
    return Written("".join(pieces[::2]), anchors)
