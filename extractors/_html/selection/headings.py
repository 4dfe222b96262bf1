"""Headings go with their text: no kept text loses its heading, and no heading is left with its body dropped."""

import numpy as np

from extractors._html.selection.layout import Array, Role, indices
from extractors._html.selection.region import Region

_SENTENCE = 60
"""The size from which a heading is a statement, such as a standfirst, and needs no body."""
_SHORTEST_HEADLINE = 25
_LONGEST_BODY = 30
"""In blocks. The model had its reasons to drop more than this, such as a second copy of the page."""


def headings_above(region: Region, keep: Array) -> Array:
    """Headings, defined terms and names of tabs that stand right above kept text."""
    blocks, layout = region.blocks, region.blocks.layout
    is_label = blocks.is_heading | layout.is_named("<p tab-name", "<dt")[layout.owner]
    following = blocks.next(~is_label)
    above: Array = is_label & ~keep & keep[following] & (following - blocks.index <= 2)
    if not above.any():
        return above
    # An advertisement or a teaser between two paragraphs may have a heading, in a box of its own.
    is_boxed = layout.end_block[layout.parent[layout.owner]] <= following
    is_headline = (blocks.linked - blocks.fragment > 0.8) & (blocks.size > _SHORTEST_HEADLINE) & (blocks.record == 0)
    is_inset = is_boxed & (blocks.index > region.first) & (is_headline | region.is_known_furniture)
    return np.asarray(above & (~is_inset | (blocks.index == blocks.title)))


def without_empty_sections(region: Region, keep: Array) -> Array:
    """`keep`, changed where a heading stands above nothing: its section comes back, or else the heading goes too."""
    blocks, layout = region.blocks, region.blocks.layout
    opens_gap = (keep & blocks.is_heading & (blocks.linked < 0.5))[:-1] & ~keep[1:] & ~blocks.is_heading[1:]
    if not opens_gap.any():
        return keep
    keep = keep.copy()
    all_headings = np.append(np.flatnonzero(blocks.is_heading), blocks.count)
    for heading in indices(opens_gap):
        next_heading = all_headings[all_headings.searchsorted(heading, side="right")]
        # A heading that ends its container is the title of a card, or stands in a header of its own.
        end = next((end for end in layout.end_block[blocks.ancestors[:2, heading]] if end > heading + 1), heading + 1)
        section = slice(heading + 1, min(next_heading, end))
        is_head_matter = region.has_title and blocks.title <= heading <= max(region.first, blocks.title + 1)
        if is_head_matter or keep[heading + 1 : next_heading].any() or blocks.size[heading] >= _SENTENCE:
            continue
        is_new = ~keep[blocks.first_copy[section]] | (blocks.first_copy[heading] == heading)
        body = ~region.is_furniture[section] & region.inside[section] & is_new
        if blocks.record[heading]:
            # A short comment in a tracker is named as furniture is, but so are the longer ones that were kept.
            body |= (blocks.is_in(Role.PARAGRAPH) & (blocks.among_peers(keep) > 0))[section] & is_new
        if 0 < body.sum() <= _LONGEST_BODY:
            keep[section] = body
        elif not blocks.record[heading]:
            keep[heading] = False
    return keep
