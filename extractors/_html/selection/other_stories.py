"""Only this content: finds a preloaded next article, the teasers of other pages, and a sidebar in a table."""

import numpy as np

from extractors._html.selection import names
from extractors._html.selection.blocks import ELLIPSIS_ENDING, Blocks, weighted_mean
from extractors._html.selection.layout import Array, Layout, Role
from extractors._html.selection.region import Region

_STORY = 300
"""The size of running text from which a page has a story of its own."""
_LONGEST_TEASER = 600
_FEW_STORIES, _MOST_STORIES = 2, 20
_ADDRESS_ATTRIBUTES = frozenset({"data-url", "data-href", "data-permalink"})
"""What a page that scrolls on for ever shows in the address bar when a story comes into view."""
_TEASER_BLOCKS = 8
_SHORTEST_HEADLINE = 10


def next_stories(region: Region, keep: Array) -> Array:
    """Articles after the one that the page is named for, each under a headline of its own."""
    blocks, layout, title = region.blocks, region.blocks.layout, region.blocks.title
    others = np.zeros(blocks.count, bool)
    if blocks.title_match[title] < 0.3 or not blocks.is_heading[title] or region.scores.chance_of("forum") > 0.5:
        return others
    is_long = blocks.held_prose >= np.where(layout.has_role(Role.ARTICLE), _STORY / 2, _STORY)
    is_later = is_long & (layout.first_block > title)
    headlines = _headlines(blocks, is_later)
    if not headlines:
        return others
    is_story = blocks.is_named(names.STORY)
    own = layout.holds(title) & (layout.total(keep * blocks.prose) >= _STORY)
    for headline in headlines:
        is_h1 = bool(blocks.within[headline] & Role.H1)
        own_kinds = {_kind(layout, story, is_h1) for story in np.flatnonzero(own & ~layout.holds(headline)).tolist()}
        for story in np.flatnonzero(is_later & layout.holds(headline)).tolist():
            has_address = not _ADDRESS_ATTRIBUTES.isdisjoint(layout.elements[story].attributes)
            is_preloaded = has_address or "infinite" in layout.names[layout.name[story]]
            is_alike = _kind(layout, story, is_h1) in own_kinds
            if (is_alike and (is_story[story] or has_address)) or (is_h1 and is_preloaded and own.any()):
                others |= blocks.held_by(story)
                break
    return others


def _headlines(blocks: Blocks, is_later: Array) -> list[int]:
    """Headings marked up as the title is, and those that open one of a few long articles."""
    layout, title = blocks.layout, blocks.title
    shape = blocks.shape[layout.owner]
    is_headline = (blocks.is_in(Role.H1) if blocks.within[title] & Role.H1 else shape == shape[title]).copy()
    # Many articles, or short ones, are the updates of a live report.
    openings = layout.first_block[is_later & layout.has_role(Role.ARTICLE)]
    if len(openings) <= _FEW_STORIES:
        openings = layout.first_block[is_later & layout.has_role(Role.ARTICLE) & (blocks.held_prose >= 2 * _STORY)]
        is_headline[openings] |= blocks.is_main_heading[openings]
    found: list[int] = np.flatnonzero(is_headline & (blocks.index > title + 1) & (blocks.title_match == 0)).tolist()
    return found[:_MOST_STORIES]


def _kind(layout: Layout, element: int, has_h1: bool) -> tuple[str, ...]:
    """The element's tag and first class, or only the tag of an `article` that has its own `h1`."""
    tag, *classes = layout.names[layout.name[element]].partition(" |")[0].split()
    return (tag,) if tag == "<article" and has_h1 else (tag, *classes[:1])


def side_cells(region: Region, keep: Array) -> Array:
    """Where a table lays out the page: the cells full of links beside the one that holds the story."""
    blocks, layout = region.blocks, region.blocks.layout
    if not (keep & blocks.is_in(Role.CELL)).any():
        return np.zeros(blocks.count, bool)
    is_column = layout.has_role(Role.CELL) & layout.has_role(Role.ROW)[layout.parent] & (blocks.span > 2)
    prose = layout.total(keep * blocks.prose)
    is_story_row = np.zeros(len(prose), bool)
    is_story_row[layout.parent[is_column & (prose > max(0.6 * prose[0], _STORY))]] = True
    is_side = is_column & is_story_row[layout.parent] & (prose < 0.4 * prose[0]) & ~layout.holds(blocks.title)
    return layout.covered(is_side & (blocks.held_linked > 0.3 * blocks.held_size))


def teasers(region: Region, keep: Array, chance: Array) -> Array:
    """Excerpts of other pages beside a story: parts named so, and a series of linked cards after its end."""
    blocks, layout = region.blocks, region.blocks.layout
    none = np.zeros(blocks.count, bool)
    is_listing = region.scores.chance_of("collection") + region.scores.chance_of("listing") > 0.6
    is_headline = (blocks.linked > 0.8) & (blocks.size > _SHORTEST_HEADLINE) & (blocks.fragment == 0)
    if is_listing or not is_headline.any():
        return none
    is_box = blocks.is_named(names.OTHER_STORIES) & ~layout.holds(blocks.title) & ~layout.holds(region.first)
    # A plan may be "recommended" and a tab "popular". Teasers have headlines that lead to other pages.
    is_named = layout.covered(is_box & (layout.total(is_headline) * _TEASER_BLOCKS >= blocks.span))
    second_block = np.minimum(layout.first_block + 1, blocks.count - 1)
    opens_with_link = is_headline[second_block - 1] | is_headline[second_block]
    is_card = (blocks.series > 0) & opens_with_link & ~layout.has_role(Role.ROW)
    is_card &= (blocks.span <= _TEASER_BLOCKS) & (blocks.held_size < _LONGEST_TEASER)
    is_card &= np.bincount(blocks.series, is_card)[blocks.series] == blocks.series_length
    in_card = layout.covered(is_card)
    story = (keep & ~in_card & ~is_named) * blocks.prose
    if story.sum() < _STORY:
        return none
    closing = keep & in_card & (story.cumsum() > 0.95 * story.sum())
    if 0 < blocks.size[closing].sum() < story.sum() and _are_teasers(region, closing, chance):
        return np.asarray(is_named | closing)
    return is_named


def _are_teasers(region: Region, cards: Array, chance: Array) -> bool:
    """Cards that the model is sure of are teasers only under an article, and only if they lead to the same site."""
    blocks, is_article = region.blocks, region.scores.chance_of("article")
    if weighted_mean(chance[cards], blocks.size[cards]) < 0.7:
        return is_article > 0.2
    targets = blocks.link_targets(blocks.ancestors[0, cards.argmax()])
    return is_article > 0.5 and not any(map(blocks.hints.is_elsewhere, targets))


def lone_excerpts(region: Region, keep: Array) -> Array:
    """Texts that break off after a linked headline: in a small box within the story, or in a row at its end."""
    blocks = region.blocks
    is_cut: Array = keep & (blocks.ending == ELLIPSIS_ENDING)
    if not is_cut.any():
        return is_cut
    box = blocks.ancestors[0]
    is_headline = (blocks.linked > 0.6) & (blocks.size > 2 * _SHORTEST_HEADLINE)
    follows_headline = (blocks.shifted(is_headline, -1) > 0) & (blocks.layout.first_block[box] < blocks.index)
    is_inset = (region.levels_from_text == 1) & (blocks.span[box] <= 4) & (blocks.index > region.first)
    insets = is_cut & follows_headline & is_inset & ~blocks.is_in(Role.QUOTE | Role.LIST)
    for block in np.flatnonzero(insets).tolist():
        # An excerpt from another site is a quotation.
        insets[block - 1 : block + 1] = not any(map(blocks.hints.is_elsewhere, blocks.link_targets(box[block])))
    layout = blocks.layout
    opens_with_link = layout.within[layout.holder[layout.block_start]] & Role.LINK > 0
    is_entry = (blocks.ending == ELLIPSIS_ENDING) & opens_with_link & (blocks.linked_size > _SHORTEST_HEADLINE)
    story = keep & ~is_entry & (blocks.prose > 0)
    closing = is_entry & (blocks.index > blocks.last(story)[-1])
    is_row = closing.sum() > 1 and blocks.size[story].sum() > max(_STORY, blocks.size[closing].sum())
    return np.asarray(insets | (closing & is_row))
