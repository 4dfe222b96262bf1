"""A page's blocks, measured, and the ways to look from one block to others."""

import re
import string
from urllib.parse import urlsplit

import numpy as np

from extractors._html.selection.layout import Array, Layout, Role
from extractors._html.selection.words import Words

_INLINE_ROLES = np.array([Role.LINK, Role.FRAGMENT, Role.EMPHASIS, Role.CODE, Role.CONTROL, Role.TIME])[:, None]
_CHARACTER_KINDS = {
    "other": b"",
    "space": b" \t\r\n",
    "digit": string.digits.encode(),
    "capital": string.ascii_uppercase.encode(),
    "stop": b".!?",
    "comma": b",;",
    "separator": b"|/:%()",
    "currency": b"$",
}
_KIND_OF_BYTE = bytes(
    next((number for number, members in enumerate(_CHARACTER_KINDS.values()) if byte in members), 0)
    for byte in range(256)
)
_EQUIVALENTS = {"。": ". ", "।": ". ", "，": ", ", "、": ", ", "！": "! ", "？": "? ", "…": "...", "€": "$", "£": "$"}
_ENDINGS = {"!": 1, "?": 2, ":": 3, '"': 4, "”": 4, "“": 4, ")": 5, ".": 6}
_ELLIPSIS_ENDING = 7
_DISCUSSION = re.compile(
    r"""
      [/.] (forums? | boards? | bbs | community | discuss | discussions? | threads? | questions | comments | talk) [/.]
    | (view | show) (topic | thread)  # the scripts of phpBB and vBulletin
    """,
    re.VERBOSE,
)
_PROSE = 60
"""Bytes outside links from which a block counts as running text."""


class Blocks:
    """A page's blocks, measured. Sizes are in UTF-8 bytes, which tell about as much in every script."""

    def __init__(self, layout: Layout, url: str, title: str) -> None:
        self.layout = layout
        self.count = len(layout.texts)
        self.index = np.arange(self.count)
        self.names = Words(layout.names)
        self._measure_text()
        self.within: Array = layout.within[layout.owner]
        text_in_role = (layout.within[layout.holder] & _INLINE_ROLES > 0) * layout.text_length
        block_length = np.add.reduceat(layout.text_length, layout.block_start)
        # The share of each block's text that stands in each kind of inline element.
        shares = np.add.reduceat(text_in_role, layout.block_start, axis=1) / block_length
        link, self.fragment, self.emphasis, self.code, self.control, self.time = shares
        self.linked: Array = np.where(self.is_in(Role.NAV | Role.FOOTER), 1, link)
        plain = self.size * (1 - self.linked)
        self.prose: Array = plain * (plain >= _PROSE)
        self.is_heading: Array = self.is_in(Role.HEADING)
        self.is_main_heading: Array = self.is_in(Role.H1 | Role.H2)
        self.title_match, self.title = self._find_title(title)
        self.path_depth = _path_depth(url)
        self.is_discussion = _DISCUSSION.search(url) is not None
        seen: dict[str, int] = {}
        self.first_copy: Array = np.fromiter(map(seen.setdefault, layout.texts, range(self.count)), np.intp)
        """For each block, the first one with the same text."""
        self._find_ancestors()
        self._find_peers()

    def _measure_text(self) -> None:
        joined = "\0".join(self.layout.texts)
        signs = [sign for sign in _EQUIVALENTS if sign in joined]
        for sign in signs:
            joined = joined.replace(sign, _EQUIVALENTS[sign])
        texts = joined.split("\0") if signs else self.layout.texts
        self.words = Words(texts)
        lengths = np.diff(self.words.bounds)
        kinds = np.frombuffer(self.words.data.translate(_KIND_OF_BYTE), np.uint8)[: self.words.bounds[-1]]
        width = len(_CHARACTER_KINDS)
        counts = np.bincount((self.index * width).repeat(lengths) + kinds, minlength=self.count * width)
        self.characters: dict[str, Array] = dict(zip(_CHARACTER_KINDS, counts.reshape(-1, width).T, strict=True))
        """How many bytes of each kind each block has."""
        del self.characters["other"]
        spaces = self.characters.pop("space")
        self.size: Array = np.maximum(lengths - 1.0 - spaces, 1)
        self.ending: Array = np.array(
            [_ELLIPSIS_ENDING if text.endswith("...") else _ENDINGS.get(text.rstrip()[-1:], 0) for text in texts]
        )

    def _find_title(self, title: str) -> tuple[Array, int]:
        """How much of the page's title each block repeats, and the block that is most likely the headline."""
        title = " ".join(title[:300].lower().split())
        longest = len(title)
        short = [text.lower().replace("\xa0", " ") if 3 < len(text) <= longest else "" for text in self.layout.texts]
        match = np.array([len(text) / longest if text and text in title else 0 for text in short])
        likelihood = match * (1 + self.is_heading) + self.is_in(Role.H1) * 0.8
        return match, int((likelihood * (1 - self.linked / 2)).argmax())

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
        seen: dict[str, int] = {}
        shapes = np.array([seen.setdefault(name.partition(" |")[0][:24], len(seen)) for name in layout.names])
        shape = shapes[layout.name]
        parent = layout.parent[layout.owner]
        self.depth: Array = layout.inherit(np.add, (np.arange(len(shape)) > 0).astype(np.intp))
        key = (shape[layout.owner] * len(seen) + shape[parent]) * 4096 + self.depth[layout.owner]
        self.peers: Array = np.unique(key, return_inverse=True)[1]

    def among_peers(self, values: Array) -> Array:
        return np.bincount(self.peers, values)[self.peers]

    def is_in(self, roles: int) -> Array:
        """Whether each block stands in an element with any of `roles`."""
        return self.within & roles > 0

    def count_of(self, role: Role) -> Array:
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

    def around(self, values: Array, reach: int) -> tuple[Array, Array]:
        """The sums of each row of `values` over the blocks before, and over the blocks after."""
        sums = np.zeros((len(values), self.count + 2 * reach + 1))
        sums[:, reach + 1 : reach + 1 + self.count] = values
        sums = sums.cumsum(axis=1)
        windows = sums[:, reach:] - sums[:, :-reach]
        return windows[:, : self.count], windows[:, reach + 1 :]

    def last(self, chosen: Array) -> Array:
        """For each block, the nearest chosen one at or before it, or else the first."""
        return np.maximum.accumulate(self.index * chosen)

    def next(self, chosen: Array) -> Array:
        """For each block, the nearest chosen one at or after it, or else the last."""
        return np.minimum.accumulate(np.where(chosen, self.index, self.count - 1)[::-1])[::-1]


def _path_depth(url: str) -> int:
    """0 for a site's front page. Without an address, a page is taken for an ordinary one."""
    try:
        return min(len([part for part in urlsplit(url).path.split("/") if part]), 2) if url else 2
    except ValueError:
        return 2
