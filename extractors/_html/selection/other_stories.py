"""Only this content: finds a preloaded next article, the teasers of other pages, and a sidebar in a table."""

import numpy as np

from extractors._html.selection import names
from extractors._html.selection.blocks import ELLIPSIS_ENDING, weighted_mean
from extractors._html.selection.completion import FILE
from extractors._html.selection.layout import Array, Layout, Role, indices
from extractors._html.selection.region import UNITS, Region
from extractors._patterns import lazy_pattern

_STORY = 300
"""The size of running text from which a page has a story of its own."""
_LONGEST_TEASER = 600
_FEW_STORIES, _MOST_STORIES = 2, 20
_ADDRESS_ATTRIBUTES = frozenset({"data-url", "data-href", "data-permalink"})
"""What a page that scrolls on for ever shows in the address bar when a story comes into view."""
_STORY_NAMES = frozenset({"<article", "article", "entry", "hentry", "post", "story"})
_OPENING_BLOCKS = 6
"""How far into a story its headline may stand, after a label, a date and the like."""
_TEASER_BLOCKS, _INSET_BLOCKS = 8, 4
_SHORTEST_HEADLINE = 10
_ANNOUNCEMENT = lazy_pattern(r"[^:：\d]{2,25}[:：](?!//)")


def next_stories(region: Region, keep: Array) -> Array:
    """Articles after the one that the page is named for."""
    blocks, layout, scores = region.blocks, region.blocks.layout, region.scores
    others = np.zeros(blocks.count, bool)
    if blocks.title_match[blocks.title] < 0.3 or not blocks.is_heading[blocks.title] or scores.chance_of("forum") > 0.5:
        return others
    prose = keep * blocks.prose
    kept_prose = layout.total(prose)
    # The page's own story is in an element that holds its title or its first text, and none of the later one.
    is_own = (layout.holds(blocks.title) | layout.holds(region.first)) & (kept_prose >= _STORY)
    own = indices(is_own)
    if not own or prose[layout.end_block[own].min() :].sum() < _STORY / 2:
        return others
    prose_before = np.append(0, (prose * (blocks.index > blocks.title)).cumsum())[layout.first_block]
    is_later = (kept_prose >= _STORY / 2) & (prose_before >= _STORY) & (blocks.span > 1)
    is_beside_own = np.zeros(len(is_own), bool)
    is_beside_own[layout.parent[is_own]] = True
    later = indices(is_later & (is_beside_own[layout.parent] | blocks.is_named(names.STORY)))
    for story in later[:_MOST_STORIES]:
        earlier = [element for element in own if layout.end_block[element] <= layout.first_block[story]]
        if earlier and _is_another_story(region, story, earlier):
            others |= blocks.held_by(story)
    return others


def _is_another_story(region: Region, story: int, earlier: list[int]) -> bool:
    """`earlier` are the elements around the page's own story."""
    blocks, layout = region.blocks, region.blocks.layout
    start = layout.first_block[story]
    opening = range(start, min(start + _OPENING_BLOCKS, layout.end_block[story]))
    is_story = blocks.is_named(names.STORY)[story]
    if is_story and blocks.is_named(names.NEXT)[story]:
        return True
    headline = next((block for block in opening if blocks.is_main_heading[block]), None)
    if headline is None or blocks.title_match[headline] > 0 or blocks.prose[start:headline].any():
        return False
    is_h1 = bool(blocks.within[headline] & Role.H1)
    has_address = not _ADDRESS_ATTRIBUTES.isdisjoint(layout.elements[story].attributes)
    if is_h1 and (has_address or blocks.is_named(names.NEXT)[story]):
        return True
    twins = [element for element in earlier if _kind(layout, element, is_h1) == _kind(layout, story, is_h1)]
    # Many of a kind are the entries of a list, or the updates of a live report.
    if not twins or (not is_h1 and blocks.series_length[story] > _FEW_STORIES + 1):
        return False
    twin_has_title = layout.first_block[twins[0]] <= blocks.title
    # Chapters may be named "article-section" or the like. Under a lesser heading, only a story's own name will do.
    is_whole_story = is_story if is_h1 else not _STORY_NAMES.isdisjoint(layout.names[layout.name[story]].split())
    if has_address or (is_whole_story and twin_has_title):
        return True
    if not (twin_has_title or layout.roles[story] & Role.ARTICLE):
        return False
    is_linked = blocks.linked[headline] - blocks.fragment[headline] > 0.8
    return bool(is_linked and not any(map(blocks.hints.is_elsewhere, blocks.link_targets(layout.owner[headline]))))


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
    is_side = is_column & is_story_row[layout.parent] & (prose < 0.4 * prose[0])
    if region.has_title:
        is_side &= ~layout.holds(blocks.title)
    return layout.covered(is_side & (blocks.held_linked > 0.2 * blocks.held_size))


def teasers(region: Region, keep: Array, chance: Array) -> Array:
    """Excerpts of other pages beside a story: parts named so, and a series of linked cards after its end."""
    blocks, layout = region.blocks, region.blocks.layout
    none = np.zeros(blocks.count, bool)
    is_listing = region.scores.chance_of("collection") + region.scores.chance_of("listing") > 0.6
    is_headline = (blocks.linked > 0.8) & (blocks.size > _SHORTEST_HEADLINE) & (blocks.fragment == 0)
    if is_listing or not is_headline.any():
        return none
    is_named = _named_as_teasers(region, is_headline)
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


def _named_as_teasers(region: Region, is_headline: Array) -> Array:
    blocks, layout = region.blocks, region.blocks.layout
    is_box = blocks.is_named(names.OTHER_STORIES)
    if region.scores.chance_of("article") > 0.5:
        is_box |= blocks.is_named(names.PROMOTION) & (blocks.span <= _INSET_BLOCKS)
    if not is_box.any():
        return np.zeros(blocks.count, bool)
    is_box &= ~layout.holds(blocks.title) & ~layout.holds(region.first)
    # A plan may be "recommended" and a tab "popular". Teasers have headlines that lead to other pages.
    return layout.covered(is_box & (layout.total(is_headline) * _TEASER_BLOCKS >= blocks.span))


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
    is_inset = (region.levels_from_text == 1) & (blocks.span[box] <= _INSET_BLOCKS) & (blocks.index > region.first)
    insets = is_cut & follows_headline & is_inset & ~blocks.is_in(Role.QUOTE | Role.LIST)
    for block in indices(insets):
        # An excerpt from another site is a quotation.
        insets[block - 1 : block + 1] = not any(map(blocks.hints.is_elsewhere, blocks.link_targets(box[block])))
    layout = blocks.layout
    opens_with_link = layout.within[layout.holder[layout.block_start]] & Role.LINK > 0
    is_entry = (blocks.ending == ELLIPSIS_ENDING) & opens_with_link & (blocks.linked_size > _SHORTEST_HEADLINE)
    story = keep & ~is_entry & (blocks.prose > 0)
    closing = is_entry & (blocks.index > blocks.last(story)[-1])
    is_row = closing.sum() > 1 and blocks.size[story].sum() > max(_STORY, blocks.size[closing].sum())
    return np.asarray(insets | (closing & is_row))


def linked_insets(region: Region, keep: Array, chance: Array) -> Array:
    """Other stories' headlines among an article's paragraphs: in a small box, or after words like "Read also:"."""
    blocks, layout = region.blocks, region.blocks.layout
    found = np.zeros(blocks.count, bool)
    is_headline = keep & (blocks.linked - blocks.fragment > 0.6) & (blocks.linked_size > 3 * _SHORTEST_HEADLINE)
    if region.scores.chance_of("article") < 0.5 or not is_headline.any():
        return found
    is_headline &= (blocks.index > region.first) & (region.part > 0) & ~blocks.is_in(UNITS)
    for block in indices(is_headline)[:_MOST_STORIES]:
        box = region.part[block]
        if blocks.span[box] > _INSET_BLOCKS or blocks.held_linked[box] < 0.6 * blocks.held_size[box]:
            continue
        is_announced = blocks.linked[block] < 1 and _ANNOUNCEMENT.match(layout.texts[block]) and chance[block] < 0.95
        if blocks.span[box] > 1 or (is_announced and not blocks.is_heading[block]):
            targets = blocks.link_targets(box)
            if len(set(targets)) == 1 and not (blocks.hints.is_elsewhere(targets[0]) or FILE.search(targets[0])):
                found |= blocks.held_by(box)
    return np.asarray(found & ((blocks.linked > 0) | (blocks.digits == 0)))
