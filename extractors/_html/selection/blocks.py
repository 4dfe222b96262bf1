"""A page's blocks, measured, and the ways to look from one block to others."""

import re
import string

import numpy as np

from extractors._html.selection.hints import Hints
from extractors._html.selection.layout import Array, Layout, Role, indices
from extractors._html.selection.likeness import shared_pairs
from extractors._html.selection.names import NameList, list_bits
from extractors._html.selection.words import Words

_INLINE_ROLES = np.array([Role.LINK, Role.FRAGMENT, Role.EMPHASIS, Role.CODE, Role.CONTROL])[:, None]
_BYTE_KINDS = (
    b" \t\r\n",
    string.digits.encode(),
    b".!?",
    bytes(range(0xC2, 0xE0)),  # the first byte of a letter of two
    b"\xe0\xe1",  # of three
)
_KIND_OF_BYTE = bytes(
    next((number for number, members in enumerate(_BYTE_KINDS, 1) if byte in members), 0) for byte in range(256)
)
COLON_ENDING, STOP_ENDING, ELLIPSIS_ENDING = 3, 6, 7
_LAST_CHARACTERS = ("!！", "?？؟", ":：", '"”“»」', ")）", ".。।", "…")
_ENDINGS = {character: ending for ending, alike in enumerate(_LAST_CHARACTERS, 1) for character in alike}
_DISCUSSION = re.compile(
    r"""
      [/.] (boards? | bbs | community | discuss | discussions?(-\w+)? | threads? | questions | comments | talk) [/.]
    | forums? [/.]
    | (view | show) (topic | thread)  # the scripts of phpBB and vBulletin
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PROSE = 60
"""The size outside links from which a block counts as running text."""


class Blocks:
    """A page's blocks, measured. Sizes are in letters. A Chinese character counts as three, since it tells as much."""

    def __init__(self, layout: Layout, hints: Hints) -> None:
        self.layout = layout
        self.hints = hints
        self.count = len(layout.texts)
        self.index = np.arange(self.count)
        self.names = Words(layout.names)
        self.name_bits: Array = list_bits(self.names)[layout.name]
        """For each element, the `bit` of every list that has a word of its name."""
        self._in_roles: dict[int, Array] = {}
        self._shared: dict[int, Array] = {}
        self._measure_text()
        self.within: Array = layout.within[layout.owner]
        text_in_role = (layout.within[layout.holder] & _INLINE_ROLES > 0) * layout.text_length
        block_length = np.add.reduceat(layout.text_length, layout.block_start)
        # The share of each block's text that stands in each kind of inline element.
        self.inline_shares: Array = np.add.reduceat(text_in_role, layout.block_start, axis=1) / block_length
        link, self.fragment, self.emphasis, self.code, self.control = self.inline_shares
        self.linked: Array = np.where(self.is_in(Role.NAV | Role.FOOTER), 1, link)
        self.linked_size: Array = self.size * self.linked
        plain = self.size - self.linked_size
        self.prose: Array = plain * (plain >= _PROSE)
        self.held_size, self.held_linked, self.held_prose = layout.total(
            np.array([self.size, self.linked_size, self.prose])
        )
        self.is_heading: Array = self.is_in(Role.HEADING)
        self.heading = self.last(self.is_heading)
        """For each block, the heading that it stands under."""
        self.is_main_heading: Array = self.is_in(Role.H1 | Role.H2)
        self.title_match, self.title = self._find_title(hints.title)
        self.is_discussion = _DISCUSSION.search(hints.url) is not None
        seen: dict[str, int] = {}
        self.first_copy: Array = np.fromiter(map(seen.setdefault, layout.texts, range(self.count)), np.intp)
        """For each block, the first one with the same text."""
        self.copies: Array = np.bincount(self.first_copy)[self.first_copy]
        self._find_ancestors()
        self._find_peers()
        self._find_records()
        self._read_declarations()
        self.lead = self._find_lead()

    def _measure_text(self) -> None:
        texts = self.layout.texts
        self.words = Words(texts)
        bounds = self.words.bounds
        lengths = bounds[1:] - bounds[:-1]
        kinds = np.frombuffer(self.words.data.translate(_KIND_OF_BYTE), np.uint8)[: bounds[-1]]
        (counted,) = (kinds > 0).nonzero()
        firsts, width = counted.searchsorted(bounds), len(_BYTE_KINDS) + 1
        cells = (self.index * width).repeat(firsts[1:] - firsts[:-1]) + kinds[counted]
        counts = np.bincount(cells, minlength=self.count * width).reshape(-1, width).T
        _, spaces, self.digits, self.stops, letters_of_two, letters_of_three = counts
        # A letter of an alphabet counts once, however many bytes it takes.
        self.size: Array = np.maximum(lengths - 1.0 - spaces - letters_of_two - 2 * letters_of_three, 1)
        if b"\xe3" in self.words.data:  # the first byte of 。
            self.stops = self.stops + np.array([text.count("。") for text in texts], np.intp)
        self.ending: Array = np.array(
            [ELLIPSIS_ENDING if text.endswith(("...", "…]")) else _ENDINGS.get(text[-1:], 0) for text in texts]
        )

    def _find_title(self, title: str) -> tuple[Array, int]:
        """How much of the page's title each block repeats, and the block that is most likely the headline."""
        title = " ".join(title.lower().split())
        match = np.zeros(self.count)
        shortest, longest = max(3, len(title) // 10), len(title)
        for block, text in enumerate(self.layout.texts):
            if shortest < len(text) <= longest and text.lower().replace("\xa0", " ") in title:
                match[block] = len(text) / longest
        likelihood = match * (1 + self.is_heading) + self.is_in(Role.H1) * 0.8
        return match, int((likelihood * (1 - self.linked / 2)).argmax())

    def _read_declarations(self) -> None:
        declared = Words([self.hints.description, self.hints.traits])
        description, self.traits = declared.stems[: declared.counts[0]], declared.stems[declared.counts[0] :]
        shared = shared_pairs(self.words, description)
        self.in_description: Array = shared / np.maximum(self.words.counts, 1)
        """The share of each block's pairs of words that the description has too."""
        self.of_description: Array = np.minimum(shared / (len(description) + 1), 1)
        """The share of the description that each block repeats."""

    def _find_lead(self) -> int:
        """The block that opens the text: the one that the description repeats, or the first prose after the title."""
        repeats = self.of_description * (1 - self.linked) * (self.index != self.title)
        if repeats.max() > 0.5:
            return int(repeats.argmax())
        return int(self.next(self.prose > 0)[min(self.title + 1, self.count - 1)])

    def _find_ancestors(self) -> None:
        """Each block's three nearest containers, passing over those that only wrap."""
        layout = self.layout
        self.span: Array = layout.end_block - layout.first_block
        self.wrapper: Array = layout.nearest(self.span[layout.parent] > self.span)
        """For each element, its outermost wrapper: the ancestor just below the first one that holds more."""
        step = layout.parent[self.wrapper]
        first = np.where(self.span[layout.owner] > 1, layout.owner, step[layout.owner])
        second = step[first]
        self.ancestors: Array = np.array([first, second, step[second]])

    def _find_peers(self) -> None:
        """Group the blocks that look alike: cards of a listing, posts of a thread, paragraphs of one text."""
        layout = self.layout
        seen: dict[bytes, int] = {}
        # Numbers tell one post or card from the next, not one kind of element from another.
        names = "\0".join(layout.names).encode(errors="replace").translate(None, b"0123456789").split(b"\0")
        shapes = np.array([seen.setdefault(name.partition(b" |")[0][:24], len(seen)) for name in names])
        self.shape: Array = shapes[layout.name]
        shape = self.shape
        parent = layout.parent[layout.owner]
        key = (shape[layout.owner] * len(seen) + shape[parent]) * 4096 + layout.depth[layout.owner]
        self.peers: Array = _group(key)
        self.peer_size = self.among_peers(self.size)

    def _find_records(self) -> None:
        """Records are siblings of one shape with several blocks each: cards, posts, rows, sections."""
        layout = self.layout
        candidates = (self.span > 1).nonzero()[0][1:]
        key = layout.parent[candidates] * len(layout.names) + self.shape[candidates]
        series = _group(key)
        lengths = np.bincount(series)
        self.series: Array = np.zeros(len(self.span), np.intp)
        """For each element, a number that it shares with the records beside it, or 0 if it is no record."""
        self.series[candidates] = (series + 1) * (lengths[series] > 1)
        self.series_length: Array = np.concatenate([[0], lengths])[self.series]
        self.record: Array = layout.nearest(self.series_length > 2)[layout.owner]
        """For each block, the innermost record around it that is one of at least three, or else the body."""

    def is_named(self, words: NameList) -> Array:
        """For each element, whether one of `words` is in its own name."""
        return self.name_bits & words.bit > 0

    def among_peers(self, values: Array) -> Array:
        return np.bincount(self.peers, values)[self.peers]

    def is_in(self, roles: int) -> Array:
        """Whether each block stands in an element with any of `roles`."""
        if roles not in self._in_roles:
            self._in_roles[roles] = self.within & roles > 0
        return self._in_roles[roles]

    def shared_with(self, block: int) -> Array:
        """For each block, the innermost element that holds both it and `block`."""
        if block not in self._shared:
            self._shared[block] = self.layout.nearest(self.layout.holds(block))[self.layout.owner]
        return self._shared[block]

    def held_by(self, element: int) -> Array:
        """Whether each block is in `element`."""
        return np.asarray(
            (self.index >= self.layout.first_block[element]) & (self.index < self.layout.end_block[element])
        )

    def holding_most(self, totals: Array, share: float) -> Array:
        """The body, and the elements of several blocks whose `totals` reach this share of the body's."""
        holds_most: Array = (totals >= share * totals[0]) & (self.span > 1)
        holds_most[0] = True
        return holds_most

    def container_among(self, elements: Array) -> int:
        """The innermost `main` or `article` of these, or else the innermost of all."""
        return (indices(elements & self.layout.has_role(Role.MAIN | Role.ARTICLE)) or indices(elements))[-1]

    def link_targets(self, element: int) -> list[str]:
        return [node.attrs.get("href") or "" for node in self.layout.elements[element].traverse() if node.tag == "a"]

    def count_of(self, role: int) -> Array:
        """How many elements of `role` start in each block. One without text counts for the block that follows."""
        return np.bincount(self.layout.first_block, self.layout.has_role(role), self.count + 1)[:-1]

    def shifted(self, values: Array, step: int) -> Array:
        """`values` (in the last axis) as they are for the block `step` further on, or -1 off the page."""
        moved = np.full(values.shape, -1.0)
        if step > 0:
            moved[..., :-step] = values[..., step:]
        else:
            moved[..., -step:] = values[..., :step]
        return moved

    def last(self, chosen: Array) -> Array:
        """For each block, the nearest chosen one at or before it, or else the first."""
        return np.maximum.accumulate(self.index * chosen)

    def next(self, chosen: Array) -> Array:
        """For each block, the nearest chosen one at or after it, or else the last."""
        return np.minimum.accumulate(np.where(chosen, self.index, self.count - 1)[::-1])[::-1]


def _group(keys: Array) -> Array:
    """Number the distinct keys from 0. As `np.unique` would, which spends longer on its options than on the work."""
    order = keys.argsort(kind="stable")
    ordered, numbers = keys[order], np.zeros(len(keys), np.intp)
    numbers[order[1:]] = (ordered[1:] != ordered[:-1]).cumsum()
    return numbers


def weighted_mean(values: Array, weights: Array) -> float:
    return float((values * weights).sum() / weights.sum())
