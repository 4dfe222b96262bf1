"""What the network is told about each block. Training and the runtime both call this.

model.json lists the names that it was trained on. After any change to what a feature measures, run tools/train.py.
"""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from extractors._html.selection.blocks import COLON_ENDING, ELLIPSIS_ENDING, STOP_ENDING, Blocks, weighted_mean
from extractors._html.selection.layout import Array, Role
from extractors._html.selection.words import Lexicon

Features: TypeAlias = dict[str, Array]
"""By name, a value for each block, or several rows of them."""

PAGE_KINDS = ("article", "collection", "documentation", "forum", "listing", "product", "service")
_ROLES = np.array(
    [
        [Role.HEADING],
        [Role.H1],
        [Role.PARAGRAPH],
        [Role.ITEM],
        [Role.TABLE | Role.DEFINITIONS],
        [Role.PRE],
        [Role.QUOTE],
        [Role.FIGURE],
        [Role.FORM | Role.DIALOG],
        [Role.NAV | Role.FOOTER],
        [Role.HEADER],
        [Role.ASIDE],
        [Role.MAIN],
        [Role.ARTICLE],
    ]
)
_ENDINGS = np.array([[0], [STOP_ENDING], [ELLIPSIS_ENDING], [COLON_ENDING]])


class Lexicons(NamedTuple):
    names: Lexicon
    words: Lexicon
    traits: Lexicon

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(*(Lexicon(**data[name]) for name in cls._fields))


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
    page_kinds: list[float]
    """The probability of each of `PAGE_KINDS`."""

    def chance_of(self, kind: str) -> float:
        return self.page_kinds[PAGE_KINDS.index(kind)]


def score_lexicons(blocks: Blocks, lexicons: Lexicons) -> LexiconScores:
    name_scores, kinds_by_names = lexicons.names.score(blocks.names)
    (wording, as_heading), kinds_by_words = lexicons.words.score(blocks.words)
    name_on_path, name = (scores[blocks.layout.name] for scores in name_scores)
    odds = np.exp(kinds_by_names + kinds_by_words + lexicons.traits.score_page(blocks.traits))
    return LexiconScores(name_on_path, name, wording, as_heading, (odds / odds.sum()).tolist())


def feature_matrix(blocks: Blocks, scores: LexiconScores) -> Array:
    """A row for each feature, and a column for each block."""
    of_page = np.array([*page_features(blocks, scores).values()], np.float32).repeat(blocks.count)
    rows = np.concatenate([*block_features(blocks, scores).values(), of_page], axis=None, dtype=np.float32)
    return rows.reshape(-1, blocks.count)


def block_features(blocks: Blocks, scores: LexiconScores) -> Features:
    return {
        **_text_features(blocks, scores),
        **_name_features(blocks, scores),
        **_container_features(blocks),
        **_position_features(blocks, scores),
        **_repetition_features(blocks),
    }


def page_features(blocks: Blocks, scores: LexiconScores) -> dict[str, float]:
    return {
        **{f"is_{kind}": chance for kind, chance in zip(PAGE_KINDS, scores.page_kinds, strict=True)},
        "declared_article": blocks.hints.is_article,
        "declared_product": blocks.hints.is_product,
        "url_depth": blocks.hints.path_depth,
        "url_is_discussion": blocks.is_discussion,
        "size": blocks.held_size[0],
        "prose": blocks.held_prose[0],
        "wording_strength": np.abs(scores.wording).sum() / blocks.count,
        "lead_is_described": blocks.of_description[blocks.lead],
    }


def _text_features(blocks: Blocks, scores: LexiconScores) -> Features:
    return {
        "size": blocks.size,
        "wording": scores.wording,
        "linked": blocks.linked,
        "inline_shares": blocks.inline_shares[1:],
        "roles": blocks.within & _ROLES > 0,
        "ending": blocks.ending == _ENDINGS,
        "digit_share": blocks.digits / blocks.size,
        "stops": blocks.stops,
        "images": blocks.count_of(Role.IMAGE),
        "links": blocks.count_of(Role.LINK),
        "fields": blocks.count_of(Role.FIELD),
        "title_match": blocks.title_match,
        "in_description": blocks.in_description,
        "of_description": blocks.of_description,
    }


def _name_features(blocks: Blocks, scores: LexiconScores) -> Features:
    """What tags, classes and ids say: along the whole path from the body, and of single ancestors."""
    layout = blocks.layout
    path = layout.inherit(np.add, scores.name_on_path)[layout.leaf]
    # What the page's outer wrappers are called says nothing about which part of it is content.
    inner = scores.name * (blocks.held_size < 0.8 * blocks.held_size[0])
    return {
        "path_names": path,
        "path_names_beside_prose": path - weighted_mean(path, blocks.prose + 1),
        "worst_name": layout.inherit(np.minimum, inner)[layout.leaf],
        "leaf_name": scores.name[layout.leaf],
        "wrapper_name": scores.name[blocks.wrapper[layout.owner]],
        "ancestor_names": scores.name[blocks.ancestors],
    }


def _container_features(blocks: Blocks) -> Features:
    """A block's nearest containers, its branch, and those that it shares with the title and the lead."""
    layout = blocks.layout
    # The trunk is the chain of elements that hold most of the prose. A branch is where a block's path leaves it.
    is_trunk = blocks.held_prose > 0.5 * blocks.held_prose[0]
    branch = layout.nearest(is_trunk[layout.parent] & ~is_trunk)[layout.owner]
    containers = np.array([*blocks.ancestors, branch, *map(blocks.shared_with, (blocks.title, blocks.lead))])
    size, parent = blocks.held_size[containers], containers[0]
    return {
        "container_size": size,
        "container_block_size": size / blocks.span[containers],
        "container_linked": blocks.held_linked[containers] / size,
        "container_prose_share": blocks.held_prose[containers] / (blocks.held_prose[0] + 1),
        "place_in_parent": (blocks.index - layout.first_block[parent]) / blocks.span[parent],
        "depth": layout.depth[layout.owner],
        "levels_to_lead": layout.depth[layout.owner] - layout.depth[containers[-1]],
    }


def _position_features(blocks: Blocks, scores: LexiconScores) -> Features:
    headings = np.array([blocks.heading, blocks.last(blocks.is_main_heading)])
    so_far = np.array([blocks.size, blocks.prose, blocks.linked_size]).cumsum(axis=1)
    return {
        "heading_distance": blocks.index - headings,
        "heading_announces": scores.as_heading[headings],
        "place": so_far[:2] / (so_far[:2, -1:] + 1),
        "prose_after_title": (so_far[1] - so_far[1, blocks.title]) / (so_far[1, -1] + 1),
        "blocks_after_title": blocks.index - blocks.title,
        "blocks_after_lead": blocks.index - blocks.lead,
        "links_since_lead": so_far[2] - so_far[2, blocks.lead],
    }


def _repetition_features(blocks: Blocks) -> Features:
    """Teasers repeat one structure, led by a link. Paragraphs look like the lead."""
    return {
        "copies": blocks.copies,
        "is_later_copy": blocks.first_copy < blocks.index,
        "headline_link_distance": blocks.index - blocks.last((blocks.linked > 0.8) & (blocks.size > 15)),
        "records": blocks.series_length[blocks.record],
        "peers": np.bincount(blocks.peers)[blocks.peers],
        "peer_share_of_page": blocks.peer_size / blocks.held_size[0],
        "is_peer_of_lead": blocks.peers == blocks.peers[blocks.lead],
    }
