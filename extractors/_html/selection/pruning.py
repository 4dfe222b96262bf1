"""Takes the blocks that were not kept out of the tree."""

import numpy as np
from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import detach
from extractors._html.selection.layout import Array, ContentHolders, Layout, Role, indices

_LANDMARKS = ":is(nav, body > footer, [role=navigation], [role=banner], [role=contentinfo], [role=search], #toc, .toc)"


def prune(layout: Layout, keep: Array) -> None:
    """Remove every element that holds nothing kept, except images and anchors that stand among kept text."""
    kept_text = keep[layout.block_of[:-1]]
    kept_before = np.concatenate([[0], kept_text.cumsum()])
    texts = layout.end_text - layout.first_text
    kept = kept_before[layout.end_text] - kept_before[layout.first_text]
    stays = np.where(layout.has_text, kept > 0, _stands_among_kept(layout, kept_text, kept == texts))
    stays[0] = True
    is_open = stays & layout.has_text
    for index in indices(~stays & is_open[layout.parent]):
        detach(layout.elements[index])
    for index in indices(~kept_text & is_open[layout.holder]):
        detach(layout.text_nodes[index])


def prune_landmarks(body: LexborNode) -> str:
    """Remove only what a page itself calls navigation, and return its text. For pages too large for the model."""
    dropped, holders, inside = [], ContentHolders(), set[int]()
    for landmark in body.css(_LANDMARKS):
        if landmark.mem_id not in inside and not holders.includes(landmark):
            inside.update(inner.mem_id for inner in landmark.css(_LANDMARKS))
            dropped.append(" ".join(landmark.text(separator=" ").split()))
            detach(landmark)
    return "\n".join(dropped)


def _stands_among_kept(layout: Layout, kept_text: Array, is_whole: Array) -> Array:
    """For each element without text of its own, whether the texts on either side of it vouch for it."""
    at, parent = layout.first_text, layout.parent
    padded = np.concatenate([[False], kept_text, [False]])
    before, after = padded[at], padded[at + 1]
    # A neighbour outside the parent says little: a logo is followed by the first kept text too.
    sibling_before = before & (at > layout.first_text[parent])
    sibling_after = after & (at < layout.end_text[parent])
    holds_image = np.zeros(len(at), bool)
    holds_image[layout.nearest(layout.has_text[parent])[layout.has_role(Role.IMAGE)]] = True
    # An image with kept text on one side only must be in that text's block, or right next to it.
    owners = np.concatenate([[0], layout.owner[layout.block_of[:-1]], [0]])[np.array([at, at + 1])]
    is_beside = (layout.parent[owners] == parent) | (owners == parent)
    beside_kept = (sibling_before & is_beside[0]) | (sibling_after & is_beside[1])
    stays: Array = np.where(holds_image, beside_kept, sibling_before | sibling_after)
    stays |= is_whole[parent] | (before & after)
    return stays
