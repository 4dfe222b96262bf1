"""Judges a page: which blocks stay, and which posts are written in their place."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from extractors._document import ExtractOptions
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import LexiconScores
from extractors._html.selection.hints import Hints
from extractors._html.selection.layout import Array, Layout
from extractors._html.selection.model import Model
from extractors._html.selection.pruning import prune
from extractors._html.selection.replies import bylines, reply_texts
from extractors._html.selection.rules import choose, is_thread
from extractors._html.selection.threads import Thread, find_thread
from extractors._html.thread_writer import PostMarkup

_ARTICLE = 1500
"""The size of running text before a forum's first post from which the posts are comments on that text."""
_SURELY_A_FORUM = 0.85


class Selected(NamedTuple):
    dropped: str
    """The text that is not content."""
    posts: list[PostMarkup]
    """A thread's posts, which are taken out of the tree, and are to follow what is left of it."""


@dataclass
class Verdict:
    layout: Layout
    chance: Array
    keep: Array
    thread: Thread | None = None

    @property
    def shown(self) -> Array:
        return self.keep | self.thread.body_blocks if self.thread else self.keep

    def apply(self) -> Selected:
        """Cut the page down to its content."""
        posts = self.thread.take_posts() if self.thread else []
        prune(self.layout, self.keep)
        texts = self.layout.texts
        stayed = self.keep | self.thread.whole_body_blocks if self.thread else self.keep
        return Selected("\n".join(compress(texts, (~stayed).tolist())), posts)


def judge(layout: Layout, hints: Hints, options: ExtractOptions, model: Model) -> Verdict:
    blocks = Blocks(layout, hints)
    scores = model.score_lexicons(blocks)
    chance = model.chances(blocks, scores)
    keep = choose(blocks, scores, chance)
    if thread := find_thread(blocks):
        if _are_comments(blocks, thread, scores, chance) and (article := keep & ~thread.post_blocks).any():
            return Verdict(layout, chance, article, thread if options.include_replies else None)
        before = blocks.index < thread.first_block
        # Markup that only resembles a forum's must not cost the page its text.
        if blocks.size[thread.body_blocks].sum() >= (blocks.size * chance)[~before & ~thread.post_blocks].sum() / 2:
            return Verdict(layout, chance, _lead_in(blocks, thread, keep & before & (chance > 0.5)), thread)
    if options.include_replies or blocks.is_discussion:
        keep |= reply_texts(blocks)
    return Verdict(layout, chance, keep | bylines(blocks, keep, is_thread=is_thread(blocks, scores)))


def _are_comments(blocks: Blocks, thread: Thread, scores: LexiconScores, chance: Array) -> bool:
    if blocks.is_discussion or scores.chance_of("forum") > _SURELY_A_FORUM:
        return False
    return thread.forum.under_articles or (blocks.prose * chance)[: thread.first_block].sum() > _ARTICLE


def _lead_in(blocks: Blocks, thread: Thread, keep: Array) -> Array:
    """A thread's title, and what is kept after it."""
    title = blocks.title
    is_sure = blocks.is_heading[title] or blocks.title_match[title] > 0.5
    if is_sure and not thread.body_blocks[: title + 1].any():
        return np.asarray((keep & (blocks.index > title)) | (blocks.index == title))
    return keep & (blocks.linked < 0.5)
