"""From each block's chance of being content to a choice, with the guarantees that a model cannot give."""

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.completion import (
    appendices,
    closing_matter,
    interruptions,
    listings,
    plain_parts,
    stragglers,
    whole_cards,
)
from extractors._html.selection.documents import is_documentation, whole_document
from extractors._html.selection.features import LexiconScores
from extractors._html.selection.footnotes import notes_of
from extractors._html.selection.head_matter import head_matter, price_and_stock
from extractors._html.selection.headings import headings_above, without_empty_sections
from extractors._html.selection.layout import Array, Role
from extractors._html.selection.other_stories import linked_insets, lone_excerpts, next_stories, side_cells, teasers
from extractors._html.selection.region import Region

_CAUTION = 1.1
_LONG_REPEAT = 50
"""The size from which a text that stands twice is a second layout of one thing, not a common phrase."""
_PLAIN_ITEM = 3
"""Blocks in one item or cell. With more, the list or table lays out cards or columns."""
_ENOUGH_OF_A_UNIT = 0.4
_SHORT_PAGE = 300
_LANDMARKS = Role.NAV | Role.FOOTER | Role.DIALOG


def choose(blocks: Blocks, scores: LexiconScores, chance: Array) -> Array:
    """Which blocks to keep."""
    # A dialog or a footer is content only on a page that has nothing better.
    is_apart = blocks.is_in(Role.FOOTER | Role.DIALOG) & ~blocks.is_in(Role.QUOTE | Role.FIGURE)
    chance = np.where(is_apart, chance * 0.4, chance)
    keep = chance >= _best_threshold(blocks, chance)
    region = Region(blocks, scores, keep)
    next_story = next_stories(region, keep)
    others = keep & (next_story | teasers(region, keep, chance) | side_cells(region, keep))
    if others.any() and (keep & ~others).any():
        keep &= ~others
        region = Region(blocks, scores, keep)
    has_one_author = not is_thread(blocks, scores)
    if is_documentation(blocks, scores, chance):
        keep = whole_document(blocks, scores, chance, keep) & ~next_story
    else:
        keep = keep & ~_outlying_links(blocks, keep, chance)
        # Between and after a thread's posts stand profiles and signatures, not the author's tables and lists.
        if has_one_author:
            keep |= interruptions(region, keep, chance) | closing_matter(region, keep) | whole_cards(region, keep)
            keep |= plain_parts(region, keep, chance) | stragglers(blocks, keep, chance)
            keep |= appendices(region, keep, chance)
            keep &= ~(lone_excerpts(region, keep) | linked_insets(region, keep, chance) | next_story)
        keep &= ~_repeats(blocks, keep)
        keep |= listings(region)
    if blocks.size.sum() < _SHORT_PAGE:
        keep |= _short_page(blocks, chance)
    if has_one_author:
        keep |= head_matter(region, keep)
    keep = _whole_units(blocks, keep)
    if has_one_author:
        keep |= price_and_stock(region)
    keep |= _figures(blocks, keep) | _table_heads(blocks, keep) | notes_of(blocks, keep)
    return without_empty_sections(region, keep | headings_above(region, keep))


def is_thread(blocks: Blocks, scores: LexiconScores) -> bool:
    return scores.chance_of("forum") > (0.1 if blocks.is_discussion else 0.5)


def _best_threshold(blocks: Blocks, chance: Array) -> float:
    """The threshold at which the expected F1 is highest. It is low on a page where nothing is certain."""
    order = (-chance).argsort(kind="stable")
    found = (chance * blocks.size)[order].cumsum()
    best = (found / (blocks.size[order].cumsum() + found[-1])).max()
    # A block raises the expected F1 when its chance is over half of that F1. Labels favour a little more caution.
    return float(min(best * _CAUTION, chance.max() * 0.7))


def _repeats(blocks: Blocks, keep: Array) -> Array:
    """Second copies, as for another screen size. A refrain, or a warning under each step, has new text before it."""
    first, container = blocks.first_copy, blocks.ancestors[0]
    is_copy = (
        ~blocks.is_in(Role.PRE | Role.TABLE)
        & (blocks.size > _LONG_REPEAT)
        & keep[first]
        & (container[first] != container)
    )
    if not is_copy.any():
        return np.asarray(is_copy)
    new_text = (keep & (blocks.copies == 1) & ~blocks.is_in(Role.FIGURE)).cumsum()
    return np.asarray(is_copy & (new_text == new_text[first]))


def _outlying_links(blocks: Blocks, keep: Array, chance: Array) -> Array:
    """Doubtful lines of links before the start or after the end of a running text."""
    is_link_line = (blocks.linked == 1) | (blocks.linked > 0.25) & (blocks.prose == 0) & ~blocks.is_in(Role.PARAGRAPH)
    solid = keep & (~is_link_line | blocks.is_heading | (chance > 0.7))
    is_running_text = (keep * blocks.size * blocks.linked).sum() < 0.2 * (keep * blocks.size).sum()
    return np.asarray(
        is_running_text & ((blocks.index < blocks.next(solid)[0]) | (blocks.index > blocks.last(solid)[-1]))
    )


def _short_page(blocks: Blocks, chance: Array) -> Array:
    """All plain text of a page that has hardly any: a notice, an error, a one-line answer."""
    plain: Array = ~blocks.is_in(_LANDMARKS) & (blocks.linked < 1) & (blocks.control < 1)
    return plain & (chance > 0.1)


def _whole_units(blocks: Blocks, keep: Array) -> Array:
    """Keep or drop each list and each data table as one."""
    layout, in_unit = blocks.layout, blocks.is_in(Role.LIST | Role.DEFINITIONS | Role.TABLE)
    if not ((keep[1:] != keep[:-1]) & in_unit[1:] & in_unit[:-1]).any():
        return keep
    item = layout.nearest(layout.has_role(Role.ITEM | Role.CELL))[layout.owner]
    crowded = (np.bincount(item)[item] > _PLAIN_ITEM) & (item > 0)
    is_table = layout.has_role(Role.TABLE)
    table_depth = layout.inherit(np.add, is_table.astype(np.intp))
    irregular, kept, size, depths = layout.total(
        np.array([crowded | blocks.is_heading, keep * blocks.size, blocks.size, table_depth[layout.owner]])
    )
    is_list = layout.has_role(Role.LIST | Role.DEFINITIONS)
    is_unit = (is_list | (is_table & (depths == table_depth * blocks.span))) & (irregular == 0)
    unit = layout.outermost(is_unit)
    return np.where(unit > 0, kept[unit] >= _ENOUGH_OF_A_UNIT * size[unit], keep)


def _figures(blocks: Blocks, keep: Array) -> Array:
    """Figures of which a part is kept, or that stand among kept text."""
    layout = blocks.layout
    if not (blocks.within & Role.FIGURE).any():
        return keep
    figure = layout.nearest(layout.has_role(Role.FIGURE))[layout.owner]
    outside = figure == 0
    among_kept = keep[blocks.last(outside)] & keep[blocks.next(outside)]
    return np.asarray(~outside & (among_kept | (np.bincount(figure, keep)[figure] > 0)))


def _table_heads(blocks: Blocks, keep: Array) -> Array:
    """The header cells of a table too irregular to be one unit, if its other cells are mostly kept."""
    is_head = blocks.is_in(Role.HEADER_CELL)
    if keep[is_head].all():
        return is_head
    table = blocks.layout.nearest(blocks.layout.has_role(Role.TABLE))[blocks.layout.owner]
    mostly_kept = np.bincount(table, keep * blocks.size) >= _ENOUGH_OF_A_UNIT * np.bincount(table, blocks.size)
    return is_head & mostly_kept[table]
