"""What the first pass of the model knows about each block. Training and the runtime both call this.

A feature has a name, and a value for each block or one for the whole page. model.json lists the names that it was
trained on. After any change to what a feature measures, run tools/train.py again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extractors._html.selection.blocks import Blocks, Features, weighted_mean
from extractors._html.selection.layout import Array, Role
from extractors._html.selection.relations import likeness_features, repetition_features
from extractors._html.selection.words import Lexicon

PAGE_KINDS = ("article", "collection", "documentation", "forum", "listing", "product", "service")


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

    def chance_of(self, kind: str) -> float:
        return float(self.page_kinds[PAGE_KINDS.index(kind)])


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
    names = _name_features(blocks, scores)
    return {
        **_text_features(blocks, scores),
        **names,
        **_surrounding_features(blocks, scores, names["worst_name"]),
        **_container_features(blocks, scores),
        **_position_features(blocks),
        **repetition_features(blocks),
        **likeness_features(blocks),
        **{f"page_is_{kind}": chance for kind, chance in zip(PAGE_KINDS, scores.page_kinds.tolist(), strict=True)},
        "page_wording_strength": np.abs(scores.wording).sum() / blocks.count,
        "declared_article": blocks.hints.is_article,
        "declared_product": blocks.hints.is_product,
    }


def _text_features(blocks: Blocks, scores: LexiconScores) -> Features:
    return {
        "size": blocks.size,
        "linked": blocks.linked,
        "wording": scores.wording,
        "depth": blocks.depth[blocks.layout.owner],
        "is_heading": blocks.is_heading,
        "in_paragraph": blocks.is_in(Role.PARAGRAPH),
        "in_main": blocks.is_in(Role.MAIN),
        "emphasis_share": blocks.emphasis,
        "control_share": blocks.control,
        "digit_share": blocks.digits / blocks.size,
        "stops": blocks.stops,
        "ending": blocks.ending,
    }


def _name_features(blocks: Blocks, scores: LexiconScores) -> dict[str, Array]:
    """What tags, classes and ids say: along the whole path from the body, and of single ancestors."""
    layout = blocks.layout
    path = layout.inherit(np.add, scores.name_on_path)[layout.leaf]
    # What the page's outer wrappers are called says nothing about which part of it is content.
    size = blocks.held_size
    inner = scores.name * (size < 0.8 * size[0])
    parent, grandparent, great_grandparent = scores.name[blocks.ancestors]
    return {
        "path_names": path,
        "path_names_beside_prose": path - weighted_mean(path, blocks.prose + 1),
        "worst_name": layout.inherit(np.minimum, inner)[layout.leaf],
        "best_name": layout.inherit(np.maximum, inner)[layout.leaf],
        "leaf_name": scores.name[layout.leaf],
        "owner_name": scores.name[layout.owner],
        "wrapper_name": scores.name[blocks.wrapper[layout.owner]],
        "parent_name": parent,
        "grandparent_name": grandparent,
        "great_grandparent_name": great_grandparent,
    }


def _surrounding_features(blocks: Blocks, scores: LexiconScores, worst_name: Array) -> Features:
    """A block's neighbours, and the headings above it."""
    heading, main_heading = blocks.heading, blocks.last(blocks.is_main_heading)
    _, (size_after, linked_after, prose_after) = blocks.around(
        np.array([blocks.size, blocks.linked_size, blocks.prose]), 5
    )
    return {
        "previous_worst_name": blocks.shifted(worst_name, -1),
        "next_worst_name": blocks.shifted(worst_name, 1),
        "next_wording": blocks.shifted(scores.wording, 1),
        "next_linked": blocks.shifted(blocks.linked, 1),
        "next_depth": blocks.shifted(blocks.depth[blocks.layout.owner], 1),
        "heading_distance": blocks.index - heading,
        "heading_size": blocks.size[heading],
        "heading_announces": scores.as_heading[heading],
        "main_heading_announces": scores.as_heading[main_heading],
        "main_heading_distance": blocks.index - main_heading,
        "linked_after": linked_after / (size_after + 1),
        "prose_after": prose_after,
    }


def _container_features(blocks: Blocks, scores: LexiconScores) -> Features:
    layout, size = blocks.layout, blocks.held_size
    wording, images, fields, links = layout.total(
        np.array([scores.wording * blocks.size, *map(blocks.count_of, (Role.IMAGE, Role.FIELD, Role.LINK))])
    )
    span = blocks.span + 1e-3
    wording, linked, block_size = wording / (size + 1), blocks.held_linked / (size + 1), size / span
    prose_share = blocks.held_prose / (blocks.held_prose[0] + 1)
    parent, grandparent, great_grandparent = blocks.ancestors
    # The trunk is the chain of elements that hold most of the prose. A branch is where a block's path leaves it.
    is_trunk = prose_share >= 0.5
    branch = layout.nearest(is_trunk[layout.parent] & ~is_trunk)[layout.owner]
    with_title = blocks.shared_with(blocks.title)
    # The element whose own children hold the most running text is the classic guess at an article's body.
    direct_prose: Array = np.bincount(parent, blocks.prose, len(size))
    direct_prose = direct_prose / (direct_prose.max() + 1)
    return {
        "parent_prose_share": prose_share[parent],
        "parent_block_size": block_size[parent],
        "parent_wording": wording[parent],
        "parent_fields": fields[parent],
        "parent_links": links[parent] / span[parent],
        "grandparent_linked": linked[grandparent],
        "grandparent_prose_share": prose_share[grandparent],
        "grandparent_wording": wording[grandparent],
        "grandparent_images": images[grandparent] / span[grandparent],
        "grandparent_fields": fields[grandparent],
        "great_grandparent_size": size[great_grandparent],
        "great_grandparent_linked": linked[great_grandparent],
        "great_grandparent_prose_share": prose_share[great_grandparent],
        "branch_size": size[branch],
        "branch_linked": linked[branch],
        "branch_prose_share": prose_share[branch],
        "branch_block_size": block_size[branch],
        "branch_wording": wording[branch],
        "trunk_prose_share": prose_share[layout.parent[branch]],
        "prose_share_with_title": prose_share[with_title],
        "size_share_with_title": size[with_title] / size[0],
        "parent_direct_prose": direct_prose[parent],
        "best_direct_prose": layout.inherit(np.maximum, direct_prose)[layout.owner],
        "place_in_parent": (blocks.index - layout.first_block[parent]) / span[parent],
        "article_prose_share": prose_share[layout.nearest(layout.has_role(Role.ARTICLE))[layout.owner]],
        "page_size": size[0],
        "page_linked": linked[0],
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
        "page_code": blocks.code.sum(),
    }
