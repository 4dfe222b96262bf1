"""No footnote mark without its note."""

import re
from urllib.parse import unquote

import numpy as np

from extractors._html.parsing.tree import ancestors
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array, Role, indices

_MARK = re.compile(
    r"""
    [\[(（]? \s*
    (?: (?: [^\W\d]{1,4} \s? )? \d{1,3}  # 7, note 7, 注7
      | [*†‡§¶⁰¹²³⁴-⁹]{1,3}
      | [a-z] | [ivx]{1,5}
    ) \s* [\])）]?
    """,
    re.VERBOSE,
)
_LONGEST_NOTE = 8
"""In blocks."""
_LONGEST_FOOTER = 2000
"""A footer is one block. One that is larger than this holds much besides the note."""


def cited_fragments(blocks: Blocks, keep: Array) -> set[str]:
    """What the footnote marks in kept text point to."""
    layout, wanted = blocks.layout, set[str]()
    marked = keep & (blocks.fragment > 0) & (blocks.fragment < 0.5)
    if not marked.any():
        return wanted
    for link in indices(layout.has_role(Role.FRAGMENT) & np.append(marked, False)[layout.first_block]):
        element = layout.elements[link]
        if _MARK.fullmatch(element.text().strip()):
            fragment = (element.attrs.get("href") or "").partition("#")[2]
            wanted |= {fragment, unquote(fragment)}
    return wanted - {""}


def notes_of(blocks: Blocks, keep: Array) -> Array:
    """The blocks that the marks in kept text point to."""
    layout, notes = blocks.layout, np.zeros(blocks.count, bool)
    if not (wanted := cited_fragments(blocks, keep)):
        return notes
    targets = sorted(elements_named(blocks, wanted))
    starts = [*layout.first_block[targets].tolist(), blocks.count]
    for target, start, next_start in zip(targets, starts, starts[1:], strict=False):
        if start == blocks.count or (
            layout.roles[target] & (Role.NAV | Role.FOOTER) and blocks.size[start] > _LONGEST_FOOTER
        ):
            continue
        end = max(layout.end_block[target], start + 1)
        # A note's first block may be only its number, with the text to follow.
        if end == start + 1 and _MARK.fullmatch(layout.texts[start].strip(".:^↑ ")):
            end = max(min(next_start, layout.end_block[blocks.ancestors[0, start]]), start + 2)
        notes[start : min(end, start + _LONGEST_NOTE)] = True
    return notes


def elements_named(blocks: Blocks, fragments: set[str]) -> set[int]:
    layout, found = blocks.layout, set()
    for node in layout.elements[0].css("[id], a[name]"):
        if node.id in fragments or node.attrs.get("name") in fragments:
            # The walk does not enter a footer, where notes may stand.
            walked = (layout.numbers.get(each.mem_id) for each in (node, *ancestors(node, 6)))
            found.add(next(filter(None, walked), 0))
    return found - {0}
