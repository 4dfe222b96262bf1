"""Finds the posts of a thread in a page, with the author, date, score and nesting of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import ancestors, detach
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.forums import CONTROLS, FORUMS, Forum
from extractors._html.selection.layout import Array, Role, indices
from extractors._html.thread_writer import PostKind, PostMarkup
from extractors._markup import day, facts

_MARKS = [mark for forum in FORUMS.values() for mark in forum.marks]
_ACCEPTED = (
    ":is(.accepted-answer, [itemprop~=acceptedAnswer], .message--solution, .ipsComment_solved, .ipsEntry--solved)"
)
_NUMBER = re.compile(r"[-−]?\d[\d.,]{0,9}k?")
_YEAR_FIRST = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)")
_LONGEST_DETAIL = 60
_LONGEST_BYLINE = 2000
_QUOTE_START = 60


@dataclass
class _Post:
    element: int
    is_comment: bool = False
    depth: int = 0
    """How many comments this one stands under."""
    bodies: list[int] = field(default_factory=list)
    author: str = ""
    date: str = ""
    score: str = ""
    accepted: bool = False


class Thread:
    def __init__(self, blocks: Blocks, forum: Forum) -> None:
        self.forum = forum
        self._blocks = blocks
        self._layout = layout = blocks.layout
        self._numbers = layout.numbers
        is_post, is_body = self._mark(forum.post), self._mark(forum.body)
        self._post_of = layout.nearest(is_post)
        self._in_body = layout.inherit(np.logical_or, is_body & (self._post_of > 0))
        self._posts = {number: _Post(number) for number in indices(is_post & ~self._in_body[layout.parent])}
        for number in indices(self._in_body & ~self._in_body[layout.parent]):
            self._posts[self._post_of[number]].bodies.append(number)
        self.posts = [post for post in self._posts.values() if post.bodies]
        self.body_blocks: Array = np.maximum.reduceat(self._in_body[layout.holder], layout.block_start)
        self.whole_body_blocks: Array = np.minimum.reduceat(self._in_body[layout.holder], layout.block_start)
        self.post_blocks: Array = self._post_of[layout.leaf] > 0

    @property
    def first_block(self) -> int:
        return int(self._layout.first_block[self.posts[0].element])

    def _mark(self, selector: str) -> Array:
        chosen = np.zeros(len(self._layout.elements), bool)
        chosen[self._find(selector)] = True
        chosen[0] = False
        return chosen

    def _query(self, selector: str) -> list[LexborNode]:
        return self._layout.elements[0].css(selector) if selector else []

    def _find(self, selector: str) -> list[int]:
        return [self._numbers[node.mem_id] for node in self._query(selector) if node.mem_id in self._numbers]

    def _first_in_each_post(self, selector: str, read: Callable[[LexborNode], str]) -> dict[int, str]:
        texts: dict[int, str] = {}
        is_small = self._blocks.held_size < _LONGEST_BYLINE
        for node in self._query(selector):
            # The walk does not enter a footer, where bylines often stand.
            walked = (self._numbers.get(each.mem_id) for each in chain([node], ancestors(node, 6)))
            number = next(filter(None, walked), 0)
            post = int(self._post_of[number])
            if is_small[number] and not self._in_body[number] and not texts.get(post):
                texts[post] = read(node)
        return texts

    def _describe(self) -> None:
        layout, forum = self._layout, self.forum
        authors = self._first_in_each_post(forum.author, _text)
        dates = self._first_in_each_post(forum.date, _date)
        scores = self._first_in_each_post(forum.score, _text)
        is_comment = self._mark(forum.comment)
        accepted = {self._post_of[number] for number in self._find(_ACCEPTED)}
        # Hacker News lays replies out flat, and states each one's depth on a cell.
        indents = {self._post_of[cell]: layout.elements[cell].attributes["indent"] for cell in self._find("td[indent]")}
        for number, post in self._posts.items():
            attributes = layout.elements[number].attributes
            post.author = attributes.get("data-author") or attributes.get("author") or authors.get(number, "")
            post.date = dates.get(number, "")
            score = _NUMBER.search(attributes.get("score") or scores.get(number, ""))
            post.score = score[0] if score and score[0] != "0" else ""
            post.accepted = number in accepted
            post.is_comment = is_comment[number]
            if outer := self._posts.get(self._post_of[layout.parent[number]]):
                post.depth = outer.depth + bool(outer.is_comment and outer.bodies)
            elif (indent := indents.get(number) or "").isdecimal():
                post.depth = int(indent[:3])

    def _shorten_quotes(self) -> None:
        """Where a post quotes an earlier one at length, leave only the first words as a reminder."""
        blocks, layout = self._blocks, self._layout
        is_quote = layout.has_role(Role.QUOTE) & self._in_body[layout.parent]
        quoted = layout.inherit(np.logical_or, is_quote)[layout.owner]
        repeated = quoted & (blocks.first_copy < blocks.index) & (self.body_blocks & ~quoted)[blocks.first_copy]
        ends = [*layout.block_start[1:].tolist(), len(layout.text_nodes)]
        for block in indices(repeated):
            first, *rest = layout.text_nodes[layout.block_start[block] : ends[block]]
            text, goes_on = layout.texts[block], block + 1 < blocks.count and repeated[block + 1]
            if not repeated[block - 1]:
                if len(text) <= 2 * _QUOTE_START and not goes_on:
                    continue
                start = text[:_QUOTE_START].rsplit(" ", 1)[0] if len(text) > _QUOTE_START else text
                first.insert_before(f"{start} […]")
            for node in (first, *rest):
                detach(node)

    def take_posts(self) -> list[PostMarkup]:
        """What is to be written of each post. This changes the tree."""
        self._describe()
        self._shorten_quotes()
        for control in self._query(CONTROLS):
            detach(control)
        return [
            PostMarkup(
                kind=self._kind(post),
                depth=post.depth,
                author=post.author[:_LONGEST_DETAIL],
                about=facts(
                    post.accepted and "accepted answer",
                    post.date[:_LONGEST_DETAIL],
                    post.score and f"score {post.score}",
                ),
                html=self._body_html(post),
                anchor=self._layout.elements[post.element].id or "",
            )
            for post in self.posts
        ]

    def _kind(self, post: _Post) -> PostKind:
        if post.is_comment:
            return "comment"
        return "opening" if self.forum.comment and post is self.posts[0] else "post"

    def _body_html(self, post: _Post) -> str:
        parts = [self._layout.elements[number] for number in post.bodies]
        if len(parts) == 1 and parts[0].tag not in ("p", "pre"):
            # A cell or a quotation is here only the forum's frame around the text.
            return parts[0].inner_html or ""
        return "".join(part.html or "" for part in parts)


def find_thread(blocks: Blocks) -> Thread | None:
    marks = blocks.layout.names_among(_MARKS)
    for forum in FORUMS.values():
        if not marks.isdisjoint(forum.marks) and (thread := Thread(blocks, forum)).posts:
            return thread
    return None


def _text(node: LexborNode) -> str:
    text = node.text(separator=" " if node.css_first("br") is not None else "")
    return " ".join((text or node.attributes.get("content") or "").split())


def _date(node: LexborNode) -> str:
    """The day that the markup states for machines, since "3 hours ago" is soon untrue."""
    timed = node.css_first("[datetime]", default=node)
    inner = node.css_first("[title]", default=node)
    # phpBB writes "by gannet » 4 May 2026".
    shown = _text(node).rpartition("»")[2].strip()
    stated = timed.attributes.get("datetime") or inner.attributes.get("title") or shown
    if found := _YEAR_FIRST.search(stated):
        stated = f"{found['year']}-{found['month']:0>2}-{found['day']:0>2}"
    return day(stated) or shown
