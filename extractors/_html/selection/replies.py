"""Posts and comments in markup that `FORUMS` does not know. They are kept where they stand, without their nesting."""

import numpy as np

from extractors._html.selection import names
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array, Role

_LONGEST_BYLINE = 100


def reply_texts(blocks: Blocks) -> Array:
    layout = blocks.layout
    is_after_title = layout.first_block > blocks.title
    in_comments = layout.inherit(np.logical_or, blocks.is_named(names.COMMENTS) & is_after_title)[layout.owner]
    is_chrome = blocks.is_in(Role.FORM | Role.NAV)
    is_text = (blocks.among_peers(blocks.prose) > 0) & (blocks.linked < 1) | blocks.is_in(Role.PRE)
    return np.asarray(in_comments & is_text & ~is_chrome)


def bylines(blocks: Blocks, keep: Array, *, is_thread: bool) -> Array:
    """The line that says who wrote each kept post. Without it, several people's words read as one text."""
    layout, found = blocks.layout, np.zeros(blocks.count, bool)
    could_be_post = blocks.is_named(names.COMMENTS) | (is_thread & (blocks.series > 0))
    is_post = could_be_post & (layout.first_block > blocks.title) & (layout.total(keep & ~blocks.is_heading) > 0)
    if not is_post.any():
        return found
    is_name = blocks.is_named(names.WRITER) & (blocks.span == 1) & (blocks.held_size < _LONGEST_BYLINE)
    lines = layout.first_block[is_name]
    posts = layout.nearest(is_post & (blocks.span > 1))[layout.owner[lines]]
    # A post's first such line is its byline. Later ones count the writer's posts, or say who liked this one.
    first_lines = dict(zip(posts[::-1].tolist(), lines[::-1].tolist(), strict=True))
    found[[line for post, line in first_lines.items() if post]] = True
    return found
