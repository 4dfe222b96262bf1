"""Whole content: what stands in the content's own container stays, unless it is shown to be furniture.

The corpora's labels leave out much that a reader needs, so the model cannot learn to keep it. Each public function
here returns blocks to keep besides those that are kept already.
"""

import re

import numpy as np

from extractors._html.elements.nodes import integer
from extractors._html.selection import names
from extractors._html.selection.blocks import STOP_ENDING, Blocks
from extractors._html.selection.layout import Array, Role, indices
from extractors._html.selection.region import UNITS, Region

_SHORT_LABEL = 25
_HEADLINE = 40
"""The size from which a link to the same site, or a box's heading, is another story's headline."""
_DOUBTFUL = 0.3
"""The chance from which a line among the author's paragraphs gets the benefit of the doubt."""
_UNLIKELY = 0.1
"""The same for a line that stands only once, as a label such as "Advertisement" seldom does."""
_FULL_OF_FIGURES = 0.25
"""The share of digits from which even links are dates or prices, not another story's headline."""
_INTRODUCTION = 300
"""A text that is shorter than this only introduces what follows it."""
_MOST_CLOSING_PARTS = 200
_MOST_APPENDICES = 6
_WIDE = 400
"""In pixels: a picture that is no icon or portrait."""
_LONG_RUN, _LONGEST_GAP = 5, 4
_LONGEST_LINK_LIST = 60
_LONGEST_CARD = 12
"""All in blocks."""
FILE = re.compile(
    r"""
    \. (?: pdf | epub | docx? | xlsx? | pptx? | od[tsp] | csv              # documents
         | zip | 7z | rar | tar | tgz | gz | bz2 | xz | zst | iso | bin    # archives
         | exe | msi | dmg | pkg | deb | rpm | apk | appimage | jar | whl  # programs
       ) (?: $ | [?\#] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COLONS = (":", "：")
_CITATION = re.compile(r"^[\[［]\d{1,3}[]］]|\(\d{4}[a-z]?\)[.:,]")
"""A number in brackets before it, or a year in brackets after its authors."""
_CALENDAR_CELL = 3
YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")


def interruptions(region: Region, keep: Array, chance: Array) -> Array:
    """What the author put between the kept paragraphs: short lines, repeated warnings, lists, tables, quotations."""
    blocks = region.blocks
    between: Array = (blocks.index > region.first) & (blocks.index < region.last) & ~keep
    if not between.any():
        return between
    levels, is_plain = region.levels_from_text, blocks.linked < 0.6
    in_unit = blocks.within & ~blocks.layout.within[region.text_holder] & UNITS > 0
    is_sentence = (blocks.size > _SHORT_LABEL) & (blocks.is_in(Role.PARAGRAPH) | keep[blocks.first_copy])
    is_figure = (levels == 0) & (blocks.digits > 0) & (blocks.peers == blocks.peers[region.first])
    # Short lines of code, a callout's title or a parameter's name look like nothing that the model knows well.
    is_unique = (blocks.copies == 1) & (blocks.linked == 0) & (chance > _UNLIKELY)
    is_line = is_plain & (is_sentence | is_figure | is_unique | (blocks.prose > 0) | (chance > _DOUBTFUL))
    is_line |= (levels == 0) & (blocks.digits > _FULL_OF_FIGURES * blocks.size) & (blocks.size > _SHORT_LABEL)
    is_short_list = blocks.span[blocks.ancestors[0]] <= _LONGEST_LINK_LIST
    is_written = (levels <= 1) & (is_line | in_unit & is_plain) | (levels == 0) & in_unit & is_short_list
    is_written &= ~region.is_furniture
    box = blocks.ancestors[0]
    opens_box = (levels == 1) & (blocks.layout.first_block[box] == blocks.index) & (blocks.linked == 0)
    if (opens_box & between & ~is_written).any():
        is_title = opens_box & (blocks.shifted(keep | is_written, 1) > 0) & region.is_named(names.CALLOUT)
        is_written |= is_title & ~region.is_known_furniture
    return np.asarray(between & is_written)


def plain_parts(region: Region, keep: Array, chance: Array) -> Array:
    """Boxes between two kept blocks of the text's own container that have no link, control or furniture in them."""
    blocks, layout, part = region.blocks, region.blocks.layout, region.part
    holder = layout.parent[part]
    before, after = blocks.last(keep), blocks.next(keep)
    is_between = (
        keep[before] & keep[after] & (before >= layout.first_block[holder]) & (after < layout.end_block[holder])
    )
    found: Array = is_between & ~keep & (part > 0) & (blocks.index > region.first)
    if not found.any():
        return found
    is_spoiled = region.is_known_furniture | (blocks.linked > 0.5)
    found &= np.bincount(part, is_spoiled)[part] == 0
    is_statement = (blocks.ending == STOP_ENDING) | (blocks.digits > 0) | region.is_named(names.CALLOUT)
    is_label = (blocks.span[part] == 1) & ~is_statement
    return np.asarray(found & ~is_label & (~region.is_furniture | (chance > _UNLIKELY)))


def listings(region: Region) -> Array:
    """Code in the content's container."""
    is_code = region.blocks.is_in(Role.PRE)
    if not is_code.any():
        return is_code
    is_near_text = region.inside | (region.levels_from_text <= 1)
    return np.asarray(is_code & is_near_text & ~region.blocks.is_in(Role.NAV | Role.FOOTER | Role.DIALOG))


def closing_matter(region: Region, keep: Array) -> Array:
    """Tables, figures, references and downloads that the text leads up to."""
    blocks, layout = region.blocks, region.blocks.layout
    after: Array = region.inside & (blocks.index > region.first) & ~keep
    if not after.any():
        return after
    closing: Array = after & region.is_named(names.REFERENCES) & ~region.is_known_furniture
    is_open = after & ~region.is_furniture
    # Older editors write a figure as a division with a caption.
    closing |= is_open & region.is_named(names.CAPTION) & (region.levels_from_text <= 1) & (blocks.linked < 0.5)
    closing |= is_open & _follows_picture(region, keep)
    if not is_open.any():
        return closing
    if (keep * blocks.size).sum() < _INTRODUCTION and blocks.is_in(Role.MAIN | Role.ARTICLE)[region.first]:
        return np.asarray(closing | is_open)
    unit_of = layout.outermost(layout.has_role(UNITS) & region.is_part)
    # Not `np.unique`, whose plain form imports `numpy.ma` at a cost of several pages.
    for unit in sorted(set(unit_of[is_open & (unit_of > 0)].tolist()))[:_MOST_CLOSING_PARTS]:
        span = slice(layout.first_block[unit], layout.end_block[unit])
        if is_open[span].mean() > 0.5 and _is_authors_own(region, unit, span, keep):
            closing[span] = True
    loose_links = is_open & (unit_of == 0) & (blocks.linked > 0) & (blocks.span[layout.owner] == 1)
    for block in indices(loose_links)[:_MOST_CLOSING_PARTS]:
        is_announced = keep[block - 1] and layout.texts[block - 1].endswith(_COLONS)
        closing[block] |= is_announced or any(map(FILE.search, blocks.link_targets(layout.owner[block])))
    return closing


def _follows_picture(region: Region, keep: Array) -> Array:
    """Plain lines among the paragraphs that have kept text and then a picture right before them: captions."""
    blocks = region.blocks
    is_line = (blocks.linked == 0) & (region.levels_from_text == 0) & ~blocks.is_heading
    return np.asarray(is_line & (blocks.count_of(Role.IMAGE) > 0) & (blocks.shifted(keep, -1) > 0))


def appendices(region: Region, keep: Array, chance: Array) -> Array:
    """The boxes that directly follow the text's own, if they are plain, or hold downloads, references or the like."""
    blocks, layout = region.blocks, region.blocks.layout
    found = np.zeros(blocks.count, bool)
    story = blocks.shared_with(region.first)[blocks.title]
    if not (region.has_title and story):
        return found
    start = int(blocks.last(keep)[-1]) + 1
    for _ in range(_MOST_APPENDICES):
        if start >= layout.end_block[story]:
            break
        box = int(np.argmax((layout.first_block == start) & (layout.end_block > start)))
        span = slice(start, layout.end_block[box])
        if not box or blocks.span[box] > _LONGEST_LINK_LIST:
            break
        # A heading that stands loose before a box comes back with what is under it.
        previous = start - 1 - blocks.is_heading[start - 1]
        is_next = bool(keep[previous] or found[previous])
        if (is_next and _is_plain(region, box, span, chance)) or _is_appendix(blocks, box, span, is_next=is_next):
            found[span] = ~region.is_furniture[span]
        start = span.stop
    return found


def _is_plain(region: Region, box: int, span: slice, chance: Array) -> bool:
    """Several lines without a link: specifications, questions, notes. A single one is mostly a disclaimer."""
    blocks = region.blocks
    if blocks.span[box] < 2 or blocks.held_linked[box] > 0 or region.is_furniture[span].any():
        return False
    if (blocks.is_heading[span] & (blocks.size[span] > _HEADLINE)).any():
        return False
    is_authors = region.part[span.start] == box or blocks.layout.elements[box].tag == "ol"
    return bool(is_authors or chance[span].max() > _UNLIKELY)


def _is_appendix(blocks: Blocks, box: int, span: slice, *, is_next: bool) -> bool:
    targets, element = blocks.link_targets(box), blocks.layout.elements[box]
    if _is_most([FILE.search(target) is not None for target in targets]):
        return True
    if blocks.span[box] == 1:
        is_caption = is_next and not targets and blocks.size[span.start] > _SHORT_LABEL / 2
        widths = (integer(image.attrs.get("width"), _WIDE) for image in element.css("img"))
        return bool(is_caption and max(widths, default=0) >= _WIDE)
    if blocks.is_in(Role.HEADER_CELL)[span].any() and blocks.is_in(Role.TABLE)[span][1:].all():
        return not blocks.is_in(Role.FORM)[span.start] and blocks.size[span].mean() > _CALENDAR_CELL
    entries = blocks.layout.texts[span][1:]
    citations = [YEAR.search(text) is not None for text in entries]
    is_list = blocks.is_heading[span.start] and blocks.is_in(Role.LIST)[span][1:].all()
    is_list = is_list or (blocks.is_heading[span.start] and len(entries) > 1 and all(citations))
    is_list = is_list or all(map(_CITATION.search, entries))
    return bool(is_list and _is_most(citations) and all(map(blocks.hints.is_elsewhere, targets)))


def _is_authors_own(region: Region, unit: int, span: slice, keep: Array) -> bool:
    """Whether a table, figure or list belongs to the text, and was not put there by the site's template."""
    blocks, role = region.blocks, region.blocks.layout.roles[unit]
    is_plain = blocks.held_linked[unit] < 0.5 * blocks.held_size[unit]
    levels = region.levels_from_text[span.start]
    has_heading = blocks.is_heading[max(span.start - 2, 0) : span.start].any()
    if role & Role.TABLE and blocks.span[unit] >= 4:
        return bool(levels == 0 or has_heading or blocks.is_in(Role.HEADER_CELL)[span].any())
    if blocks.is_heading[span].any():
        return False
    if role & (Role.FIGURE | Role.QUOTE):
        return bool(is_plain and (levels <= 1 or keep[span.start - 1]))
    if role & Role.DEFINITIONS and is_plain:
        return True
    targets = blocks.link_targets(unit)
    if _is_most([FILE.search(target) is not None for target in targets]):
        return True
    if blocks.span[unit] > _LONGEST_LINK_LIST and not is_plain:
        return False
    if not is_plain and blocks.size[span].mean() > _HEADLINE and not any(map(blocks.hints.is_elsewhere, targets)):
        return False
    if levels == 0:
        follows_text = keep[span.start - 1] and blocks.prose[span.start - 1] and blocks.layout.is_bare(unit)
        return bool(has_heading or is_plain or follows_text or blocks.layout.texts[span.start - 1].endswith(_COLONS))
    return bool(has_heading and _is_reading_list(blocks, span, targets))


def _is_reading_list(blocks: Blocks, span: slice, targets: list[str]) -> bool:
    """Links to other sites, dated citations, or an article's links too short to be other stories' headlines."""
    if _is_most([blocks.hints.is_elsewhere(target) for target in targets]):
        return bool(blocks.size[span].mean() > _SHORT_LABEL / 2)
    if blocks.linked[span].mean() < 0.5:
        return _is_most([YEAR.search(text) is not None for text in blocks.layout.texts[span]])
    return bool(blocks.within[span.start] & Role.ARTICLE and blocks.size[span].mean() < _SHORT_LABEL)


def _is_most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def stragglers(blocks: Blocks, keep: Array, chance: Array) -> Array:
    """The doubtful few of a long run of like blocks that is kept: the last entries of a changelog, say."""
    kept_peers, peers = blocks.among_peers(keep), blocks.among_peers(blocks.index >= keep.argmax())
    is_in_run = (kept_peers >= _LONG_RUN) & (kept_peers >= 0.8 * peers)
    is_near = (blocks.index > keep.argmax()) & (blocks.index - blocks.last(keep) <= _LONGEST_GAP)
    # A last paragraph that the model doubts is often an appeal or a disclaimer.
    return np.asarray(is_in_run & is_near & (chance > _UNLIKELY) & (blocks.is_heading | blocks.is_in(Role.ITEM)))


def whole_cards(region: Region, keep: Array) -> Array:
    """In a series of cards that is mostly kept: each one's title, date and price, and whatever is kept of most."""
    blocks, record = region.blocks, region.blocks.record
    if not keep[record > 0].any():
        return keep
    kept_cards = np.bincount(blocks.series, blocks.layout.total(keep) > 0)[blocks.series]
    is_shown = (2 * kept_cards >= blocks.series_length) & (blocks.span <= _LONGEST_CARD)
    in_card = is_shown[record] & (record > 0)
    if not (in_card & ~keep).any():
        return keep
    could_be_title = in_card & ((blocks.linked > 0.8) | blocks.is_heading) & ~region.is_known_furniture
    if region.scores.chance_of("article") > 0.8:
        could_be_title &= blocks.is_heading
    is_like_kept = blocks.among_peers(keep * blocks.size) >= 0.6 * blocks.peer_size
    is_price = region.is_named(names.PRICE) & (blocks.digits > 0)
    is_figure = (blocks.digits > _FULL_OF_FIGURES * blocks.size) & (blocks.digits > 3) & ~region.is_furniture
    return np.asarray(in_card & (_titles(blocks, could_be_title) | is_like_kept | is_price | is_figure))


def _titles(blocks: Blocks, candidates: Array) -> Array:
    """Of each card's candidates, the longest heading, or else the longest link. "Read more" stands on every card."""
    is_unique = np.bincount(blocks.first_copy, candidates)[blocks.first_copy] < 3
    rank = (candidates & is_unique) * (blocks.size + 1000 * blocks.is_heading)
    best = np.zeros(len(blocks.span))
    np.maximum.at(best, blocks.record, rank)
    return np.asarray((rank > 0) & (rank == best[blocks.record]))
