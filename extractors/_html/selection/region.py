"""Where a page's content lies, and what within that is shown to be furniture."""

from functools import cached_property

import numpy as np

from extractors._html.selection import names
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import LexiconScores
from extractors._html.selection.layout import Array, Role, indices

UNITS = Role.LIST | Role.DEFINITIONS | Role.TABLE | Role.FIGURE | Role.QUOTE
"""What an author puts between paragraphs, and is one thing however many blocks it has."""

_FAR_FROM_TEXT = 99
_FURNITURE_ROLES = Role.NAV | Role.FOOTER | Role.DIALOG | Role.FORM | Role.ASIDE
_DISTRUSTED = -1.0
"""A name or a heading that a lexicon scores lower than this is furniture's, though no list has it."""
_TEXT = 150
"""The size of running text from which its parent is a place where the author writes."""


class Region:
    def __init__(self, blocks: Blocks, scores: LexiconScores, likely: Array) -> None:
        self.blocks, self.scores, self._likely = blocks, scores, likely.copy()
        layout = blocks.layout
        self._likely_size = layout.total(likely * blocks.size)
        is_text = likely & (blocks.prose > 0) & ~blocks.is_heading
        text = indices(is_text) or indices(likely)
        self.first, self.last = text[0], text[-1]
        """The first and the last block of running text."""
        roles = blocks.within[blocks.title]
        is_site_name = roles & (Role.HEADER | Role.NAV) and not roles & (Role.HEADING | Role.MAIN | Role.ARTICLE)
        self.has_title = bool(roles & Role.H1 or (blocks.title_match[blocks.title] > 0.4 and not is_site_name))
        """Whether `blocks.title` is more than a guess."""
        self.is_part: Array = (self._likely_size < 0.5 * self._likely_size[0]) & ~layout.holds(blocks.title)
        """The elements that can be judged by their names. What the content's wrappers are called says nothing."""

    @cached_property
    def inside(self) -> Array:
        """The blocks in the content's own container: the `main` or `article` around most of it, or any element."""
        blocks = self.blocks
        return blocks.held_by(blocks.container_among(blocks.holding_most(self._likely_size, 0.8)))

    def is_named(self, words: names.NameList) -> Array:
        """Whether each block is in a part that one of `words` names."""
        return self._name_bits & words.bit > 0

    @cached_property
    def _name_bits(self) -> Array:
        layout = self.blocks.layout
        return np.asarray(layout.inherit(np.bitwise_or, self.blocks.name_bits * self.is_part)[layout.leaf])

    @cached_property
    def is_known_furniture(self) -> Array:
        """Whether each block is a control, or in a part that its role or a well-known name shows to be furniture."""
        blocks, layout = self.blocks, self.blocks.layout
        by_role = (layout.has_role(_FURNITURE_ROLES) | blocks.is_named(names.SIDEBAR)) & ~self._is_authors_aside
        # A note may be a "popup" or a "tooltip".
        is_known = blocks.is_named(names.FURNITURE) & ~blocks.is_named(names.NOTES) | by_role
        return np.asarray(layout.covered(is_known & self.is_part) | (blocks.control > 0.5))

    @cached_property
    def is_furniture(self) -> Array:
        """That, or in a part with a name that the model distrusts, or under a heading such as "Related stories"."""
        blocks, layout = self.blocks, self.blocks.layout
        is_distrusted = (self.scores.name < _DISTRUSTED) & self.is_part & layout.has_role(Role.BLOCK)
        is_distrusted &= ~self._is_authors_aside
        has_no_text_yet = blocks.heading > blocks.last(self._likely & ~blocks.is_heading)
        is_announced = (self.scores.as_heading[blocks.heading] < _DISTRUSTED) & has_no_text_yet
        return np.asarray(self.is_known_furniture | layout.covered(is_distrusted) | is_announced)

    @cached_property
    def text_holder(self) -> Array:
        """For each block, the innermost element around it in which the author writes paragraphs, or else the body."""
        return self.blocks.layout.nearest(self._holds_text)[self.blocks.layout.owner]

    @cached_property
    def part(self) -> Array:
        """For each block, the child of its `text_holder` that it is in, or else the body."""
        layout = self.blocks.layout
        return layout.nearest(self._holds_text[layout.parent])[layout.owner]

    @cached_property
    def levels_from_text(self) -> Array:
        """How many boxes stand between each block and its `text_holder`: 0 for the paragraphs and the `UNITS`."""
        blocks, layout = self.blocks, self.blocks.layout
        is_box = layout.has_role(Role.BLOCK) & ~layout.has_role(UNITS | Role.ITEM | Role.CELL | Role.ROW)
        is_box &= (blocks.span > 1) & (blocks.span[layout.parent] > blocks.span)
        levels = layout.inherit(np.add, is_box.astype(np.intp))
        between = levels[layout.owner] - levels[self.text_holder]
        return np.where(self._holds_text[self.text_holder], between, _FAR_FROM_TEXT)

    @cached_property
    def _is_authors_aside(self) -> Array:
        """Authors put notes, boxes of facts and references in an `aside` too. A site's own are full of links."""
        blocks, layout = self.blocks, self.blocks.layout
        is_plain_aside = layout.has_role(Role.ASIDE) & (blocks.held_linked < 0.25 * blocks.held_size)
        has_references = layout.has_role(Role.ASIDE | Role.FOOTER) & blocks.is_named(names.REFERENCES)
        return np.asarray(is_plain_aside | has_references)

    @cached_property
    def _holds_text(self) -> Array:
        blocks = self.blocks
        direct = np.bincount(blocks.ancestors[0], self._likely * blocks.prose, len(blocks.span))
        # A row with a cell of text may lay out the page, with a sidebar in its next cell.
        return np.asarray((direct >= _TEXT) & ~blocks.layout.has_role(Role.ROW))
