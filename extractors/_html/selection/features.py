"""What the model knows about each block. Training and the runtime both call this, and nothing else.

Each function returns a matrix with a row for each feature and a column for each block. The model knows
features by their row, so any change here needs a new run of tools/train.py.
"""

from typing import NamedTuple

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array, Role
from extractors._html.selection.words import Lexicon

PAGE_KINDS = ("article", "collection", "documentation", "forum", "listing", "product", "service")

_BLOCK_ROLES = np.array([role for role in Role if Role.HEADING <= role <= Role.DETAILS])[:, None]
_TEXTLESS_ROLES = np.array([Role.IMAGE, Role.FIELD, Role.LINK])[:, None]


class LexiconScores(NamedTuple):
    """What the lexicons make of a page. Scores are log odds of being content."""

    along: Array
    """For each element, its name's part in a sum along the path from the body."""
    alone: Array
    """For each element, the score of its name by itself."""
    wording: Array
    """For each block, the score of its words."""
    section: Array
    """For each block, what its words would say of the text below it, were it a heading."""
    kinds: Array
    """The probability of each of `PAGE_KINDS`."""


def read(blocks: Blocks, names: Lexicon, words: Lexicon) -> LexiconScores:
    of_names, kinds_by_names = names.score(blocks.names)
    of_words, kinds_by_words = words.score(blocks.words)
    along, alone = of_names[:, blocks.layout.name]
    odds = np.exp(kinds_by_names + kinds_by_words)
    return LexiconScores(along, alone, of_words[0], of_words[1], odds / odds.sum())


def first_features(blocks: Blocks, scores: LexiconScores) -> Array:
    layout, size = blocks.layout, blocks.size
    own = np.array([size, blocks.linked, scores.wording, blocks.is_heading, blocks.depth[layout.owner]])
    name_rows, worst_name = _name_features(blocks, scores)
    heading, chapter = blocks.last(blocks.is_heading), blocks.last(blocks.is_main_heading)
    amounts = np.array([size, size * blocks.linked, blocks.prose])
    before, after = blocks.around(amounts, 5)
    return _stack(
        own,
        blocks.inline[1:],
        blocks.within & _BLOCK_ROLES > 0,
        _text_features(blocks),
        name_rows,
        blocks.shifted(np.array([*own, worst_name]), -1, 1),
        [scores.wording[heading], blocks.index - heading, size[heading]],
        [scores.section[heading], scores.section[chapter], blocks.index - chapter],
        [before[1] / (before[0] + 1), before[2], after[1] / (after[0] + 1), after[2]],
        _container_features(blocks, amounts, scores.wording),
        _position_features(blocks),
        scores.kinds[:, None].repeat(blocks.count, axis=1),
    )


def second_features(blocks: Blocks, chance: Array) -> Array:
    """What the first pass, which gave each block a `chance` of being content, says about its surroundings."""
    layout, size = blocks.layout, blocks.size
    mass = chance * size
    amounts = np.array([mass, size, chance, np.ones(blocks.count)])
    totals = layout.total(amounts)
    page = totals[0, 0] + 1e-6
    share = totals[0] / page
    purity = totals[0] / (totals[1] + 1e-6)
    # The container that would score best if it were kept whole.
    fit = 2 * totals[0] / (totals[1] + page)
    best = int(fit.argmax())
    holders = layout.nearest(share >= 0.2)[layout.owner]
    core = share >= 0.7
    branch = layout.nearest(core[layout.parent] & ~core)[layout.owner]
    groups = np.array([*blocks.ancestors, holders, branch])
    others = totals[:, groups] - amounts[:, None]
    likely = chance > 0.5
    previous, following = blocks.last(likely), blocks.next(likely)
    near_before, near_after = blocks.around(amounts, 3)
    far_before, far_after = blocks.around(amounts[:2], 12)
    section = blocks.is_heading.cumsum()
    return _stack(
        [chance, mass / page, (mass.cumsum() - mass) / page],
        blocks.shifted(chance[None], -2, -1, 1, 2),
        others[0] / (others[1] + 1e-3),
        others[2, :3] / (others[3, :3] + 1e-3),
        share[groups],
        [
            layout.inherit(np.maximum, fit)[layout.owner] / (fit[best] + 1e-6),
            layout.inherit(np.minimum, np.where(blocks.span > 2, purity, 1))[layout.owner],
            np.maximum(layout.first_block[best] - blocks.index, 0)
            - np.maximum(blocks.index + 1 - layout.end_block[best], 0),
            *(sums[0] / (sums[1] + 1e-3) for sums in (near_before, near_after, far_before, far_after)),
            blocks.index - previous,
            following - blocks.index,
            blocks.among_peers(mass) / blocks.among_peers(size),
            blocks.among_peers(mass) / page,
            (np.bincount(section, mass) / (np.bincount(section, size) + 1e-3))[section],
            chance[blocks.last(blocks.is_heading)],
        ],
        np.array([[page], [fit[best]], [(mass * chance).sum() / page]]).repeat(blocks.count, axis=1),
    )


def _text_features(blocks: Blocks) -> list[Array]:
    size, first = blocks.size, blocks.first_copy
    peers = np.bincount(blocks.peers)[blocks.peers]
    peer_size = blocks.among_peers(size)
    copies = np.bincount(first)[first]
    return [
        *blocks.characters / size,
        blocks.characters[2],
        np.array(blocks.ending),
        np.bincount(blocks.layout.block_of[:-1]),
        copies,
        first < blocks.index,
        peers,
        peer_size / peers,
        peer_size / size.sum(),
        blocks.among_peers(size * blocks.linked) / peer_size,
        blocks.among_peers(copies > 1) / peers,
    ]


def _name_features(blocks: Blocks, scores: LexiconScores) -> tuple[list[Array], Array]:
    """What tags, classes and ids say: along the whole path from the body, and of single ancestors."""
    layout = blocks.layout
    alone = scores.alone
    path = layout.inherit(np.add, scores.along)
    # What the page's outer wrappers are called says nothing about which part of it is content.
    size = layout.total(blocks.size)
    inner = alone * (size < 0.8 * size[0])
    worst = layout.inherit(np.minimum, inner)[layout.leaf]
    relative = path[layout.leaf] - np.average(path[layout.leaf], weights=blocks.prose + 1)
    return [
        path[layout.leaf],
        relative,
        worst,
        layout.inherit(np.maximum, inner)[layout.leaf],
        alone[layout.leaf],
        alone[layout.owner],
        alone[blocks.above[layout.owner]],
        *alone[blocks.ancestors],
    ], worst


def _container_features(blocks: Blocks, amounts: Array, word_score: Array) -> Array:
    layout = blocks.layout
    size, linked, prose, wording, headings = layout.total(
        np.array([*amounts, word_score * blocks.size, blocks.is_heading])
    )
    # An image belongs to the block that follows it, which is near enough for counting.
    marks = layout.roles & _TEXTLESS_ROLES > 0
    images, fields, links = layout.total(
        np.array([np.bincount(layout.first_block, mark, blocks.count + 1)[:-1] for mark in marks])
    )
    share = prose / (prose[0] + 1)
    span = blocks.span + 1e-3
    described = np.array(
        [
            size,
            linked / (size + 1),
            share,
            size / span,
            wording / (size + 1),
            images / span,
            fields,
            headings,
            links / span,
        ]
    )
    core = share >= 0.5
    branch = layout.nearest(core[layout.parent] & ~core)[layout.owner]
    holds_title = (layout.first_block <= blocks.title) & (blocks.title < layout.end_block)
    with_title = layout.nearest(holds_title)[layout.owner]
    # The element whose own children hold the most running text is the classic guess at an article's body.
    direct: Array = np.bincount(blocks.ancestors[0], blocks.prose, len(size))
    direct = direct / (direct.max() + 1)
    return np.concatenate(
        [
            described[:, blocks.ancestors[0]],
            described[:7, blocks.ancestors[1]],
            described[:5, blocks.ancestors[2]],
            described[:5, branch],
            [
                share[layout.nearest(core)[layout.owner]],
                share[with_title],
                size[with_title] / size[0],
                direct[blocks.ancestors[0]],
                layout.inherit(np.maximum, direct)[layout.owner],
                (blocks.index - layout.first_block[blocks.ancestors[0]]) / span[blocks.ancestors[0]],
                share[layout.nearest(layout.roles & Role.ARTICLE > 0)[layout.owner]],
            ],
            described[[0, 1, 3], :1].repeat(blocks.count, axis=1),
        ]
    )


def _position_features(blocks: Blocks) -> list[Array]:
    size, prose = blocks.size.cumsum(), blocks.prose.cumsum()
    page = [
        prose[-1],
        blocks.prose.max(),
        blocks.path_depth,
        blocks.is_discussion,
        (blocks.within & Role.MAIN).any(),
        blocks.code.sum(),
    ]
    return [
        blocks.title_match,
        blocks.index - blocks.title,
        (prose - prose[blocks.title]) / (prose[-1] + 1),
        size / size[-1],
        prose / (prose[-1] + 1),
        *np.array(page)[:, None].repeat(blocks.count, axis=1),
    ]


def _stack(*groups: Array | list[Array]) -> Array:
    return np.concatenate([np.asarray(group, np.float32) for group in groups])
