"""What the first pass of the model knows about each block. Training and the runtime both call this.

A feature has a name, and a value for each block or one for the whole page. model.json lists the names that it was
trained on. After any change to what a feature measures, run tools/train.py again.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array, Role
from extractors._html.selection.words import Lexicon

Features: TypeAlias = dict[str, Array | float]

PAGE_KINDS = ("article", "collection", "documentation", "forum", "listing", "product", "service")

_BLOCK_ROLES = {f"in_{role.name.lower()}": role for role in Role if Role.HEADING <= role <= Role.DETAILS}
_BLOCK_ROLE_BITS = np.array(list(_BLOCK_ROLES.values()))[:, None]


class LexiconScores(NamedTuple):
    """What the lexicons make of a page. Scores are log odds of being content."""

    name_on_path: Array
    """For each element, its name's part in a sum along the path from the body."""
    name: Array
    """For each element, the score of its name by itself."""
    wording: Array
    """For each block, the score of its words."""
    as_heading: Array
    """For each block, what its words would say of the text below it, were it a heading."""
    page_kinds: Array
    """The probability of each of `PAGE_KINDS`."""


def score_lexicons(blocks: Blocks, names: Lexicon, words: Lexicon) -> LexiconScores:
    name_scores, kinds_by_names = names.score(blocks.names)
    (wording, as_heading), kinds_by_words = words.score(blocks.words)
    name_on_path, name = name_scores[:, blocks.layout.name]
    odds = np.exp(kinds_by_names + kinds_by_words)
    return LexiconScores(name_on_path, name, wording, as_heading, odds / odds.sum())


def as_matrix(features: Features, names: Sequence[str], count: int) -> Array:
    """A row for each of `names`, and a column for each of `count` blocks."""
    matrix = np.empty((len(names), count), np.float32)
    for row, name in enumerate(names):
        matrix[row] = features[name]
    return matrix


def first_features(blocks: Blocks, scores: LexiconScores) -> Features:
    basics = {
        "size": blocks.size,
        "linked": blocks.linked,
        "wording": scores.wording,
        "is_heading": blocks.is_heading,
        "depth": blocks.depth[blocks.layout.owner],
    }
    names = _name_features(blocks, scores)
    return {
        **basics,
        **_markup_features(blocks),
        **_text_features(blocks),
        **names,
        **_of_neighbours(blocks, basics | {"worst_name": names["worst_name"]}),
        **_surrounding_features(blocks, scores),
        **_container_features(blocks, scores),
        **_position_features(blocks),
        **{f"page_is_{kind}": chance for kind, chance in zip(PAGE_KINDS, scores.page_kinds, strict=True)},
    }


def _markup_features(blocks: Blocks) -> Features:
    return {
        "fragment_link_share": blocks.fragment,
        "emphasis_share": blocks.emphasis,
        "code_share": blocks.code,
        "control_share": blocks.control,
        "time_share": blocks.time,
        **dict(zip(_BLOCK_ROLES, blocks.within & _BLOCK_ROLE_BITS > 0, strict=True)),
    }


def _text_features(blocks: Blocks) -> Features:
    size, first = blocks.size, blocks.first_copy
    peers = np.bincount(blocks.peers)[blocks.peers]
    peer_size = blocks.among_peers(size)
    copies = np.bincount(first)[first]
    return {
        **{f"{kind}_share": count / size for kind, count in blocks.characters.items()},
        "stops": blocks.characters["stop"],
        "ending": blocks.ending,
        "text_nodes": np.bincount(blocks.layout.block_of[:-1]),
        "copies": copies,
        "is_later_copy": first < blocks.index,
        "peers": peers,
        "peer_mean_size": peer_size / peers,
        "peer_share_of_page": peer_size / size.sum(),
        "peer_linked": blocks.among_peers(size * blocks.linked) / peer_size,
        "peer_copied": blocks.among_peers(copies > 1) / peers,
    }


def _name_features(blocks: Blocks, scores: LexiconScores) -> dict[str, Array]:
    """What tags, classes and ids say: along the whole path from the body, and of single ancestors."""
    layout = blocks.layout
    path = layout.inherit(np.add, scores.name_on_path)[layout.leaf]
    # What the page's outer wrappers are called says nothing about which part of it is content.
    size = layout.total(blocks.size)
    inner = scores.name * (size < 0.8 * size[0])
    parent, grandparent, great_grandparent = scores.name[blocks.ancestors]
    return {
        "path_names": path,
        "path_names_beside_prose": path - np.average(path, weights=blocks.prose + 1),
        "worst_name": layout.inherit(np.minimum, inner)[layout.leaf],
        "best_name": layout.inherit(np.maximum, inner)[layout.leaf],
        "leaf_name": scores.name[layout.leaf],
        "owner_name": scores.name[layout.owner],
        "wrapper_name": scores.name[blocks.wrapper[layout.owner]],
        "parent_name": parent,
        "grandparent_name": grandparent,
        "great_grandparent_name": great_grandparent,
    }


def _of_neighbours(blocks: Blocks, features: dict[str, Array]) -> Features:
    values = np.array(list(features.values()))
    return {
        f"{side}_{name}": row
        for side, step in (("previous", -1), ("next", 1))
        for name, row in zip(features, blocks.shifted(values, step), strict=True)
    }


def _surrounding_features(blocks: Blocks, scores: LexiconScores) -> Features:
    """The headings above a block, and the five blocks on either side of it."""
    heading, main_heading = blocks.last(blocks.is_heading), blocks.last(blocks.is_main_heading)
    before, after = blocks.around(np.array([blocks.size, blocks.size * blocks.linked, blocks.prose]), 5)
    size_before, linked_before, prose_before = before
    size_after, linked_after, prose_after = after
    return {
        "heading_wording": scores.wording[heading],
        "heading_distance": blocks.index - heading,
        "heading_size": blocks.size[heading],
        "heading_announces": scores.as_heading[heading],
        "main_heading_announces": scores.as_heading[main_heading],
        "main_heading_distance": blocks.index - main_heading,
        "linked_before": linked_before / (size_before + 1),
        "prose_before": prose_before,
        "linked_after": linked_after / (size_after + 1),
        "prose_after": prose_after,
    }


_CONTAINER_MEASURES = (
    "size",
    "linked",
    "prose_share",
    "block_size",
    "wording",
    "images",
    "fields",
    "headings",
    "links",
)


def _measure_containers(blocks: Blocks, scores: LexiconScores) -> dict[str, Array]:
    """Each of `_CONTAINER_MEASURES`, for each element."""
    layout = blocks.layout
    size, linked, prose, wording, headings = layout.total(
        np.array(
            [blocks.size, blocks.size * blocks.linked, blocks.prose, scores.wording * blocks.size, blocks.is_heading]
        )
    )
    images, fields, links = layout.total(
        np.array([blocks.count_of(role) for role in (Role.IMAGE, Role.FIELD, Role.LINK)])
    )
    span = blocks.span + 1e-3
    return {
        "size": size,
        "linked": linked / (size + 1),
        "prose_share": prose / (prose[0] + 1),
        "block_size": size / span,
        "wording": wording / (size + 1),
        "images": images / span,
        "fields": fields,
        "headings": headings,
        "links": links / span,
    }


def _container_features(blocks: Blocks, scores: LexiconScores) -> Features:
    layout = blocks.layout
    measures = _measure_containers(blocks, scores)
    size, prose_share = measures["size"], measures["prose_share"]
    parent, grandparent, great_grandparent = blocks.ancestors
    # The trunk is the chain of elements that hold most of the prose. A branch is where a block's path leaves it.
    is_trunk = prose_share >= 0.5
    branch = layout.nearest(is_trunk[layout.parent] & ~is_trunk)[layout.owner]
    with_title = layout.nearest(layout.holds(blocks.title))[layout.owner]
    # The element whose own children hold the most running text is the classic guess at an article's body.
    direct_prose: Array = np.bincount(parent, blocks.prose, len(size))
    direct_prose = direct_prose / (direct_prose.max() + 1)
    return {
        **{f"parent_{name}": measures[name][parent] for name in _CONTAINER_MEASURES},
        **{f"grandparent_{name}": measures[name][grandparent] for name in _CONTAINER_MEASURES[:7]},
        **{f"great_grandparent_{name}": measures[name][great_grandparent] for name in _CONTAINER_MEASURES[:5]},
        **{f"branch_{name}": measures[name][branch] for name in _CONTAINER_MEASURES[:5]},
        "trunk_prose_share": prose_share[layout.nearest(is_trunk)[layout.owner]],
        "prose_share_with_title": prose_share[with_title],
        "size_share_with_title": size[with_title] / size[0],
        "parent_direct_prose": direct_prose[parent],
        "best_direct_prose": layout.inherit(np.maximum, direct_prose)[layout.owner],
        "place_in_parent": (blocks.index - layout.first_block[parent]) / (blocks.span[parent] + 1e-3),
        "article_prose_share": prose_share[layout.nearest(layout.has_role(Role.ARTICLE))[layout.owner]],
        **{f"page_{name}": measures[name][0] for name in ("size", "linked", "block_size")},
    }


def _position_features(blocks: Blocks) -> Features:
    size_so_far, prose_so_far = blocks.size.cumsum(), blocks.prose.cumsum()
    page_prose = prose_so_far[-1]
    return {
        "title_match": blocks.title_match,
        "blocks_after_title": blocks.index - blocks.title,
        "prose_after_title": (prose_so_far - prose_so_far[blocks.title]) / (page_prose + 1),
        "place_by_size": size_so_far / size_so_far[-1],
        "place_by_prose": prose_so_far / (page_prose + 1),
        "page_prose": page_prose,
        "page_longest_prose": blocks.prose.max(),
        "url_depth": blocks.path_depth,
        "url_is_discussion": blocks.is_discussion,
        "page_has_main": float(blocks.is_in(Role.MAIN).any()),
        "page_code": blocks.code.sum(),
    }
