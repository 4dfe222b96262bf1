"""Finds the posts of a thread, and writes each as one line about it and its body, with replies quoted below."""

import re
from dataclasses import dataclass, field
from html import escape
from itertools import chain

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractors._html.parsing.tree import ancestors, detach
from extractors._html.selection.blocks import Blocks
from extractors._html.selection.forums import CONTROLS, FORUMS, Forum
from extractors._html.selection.layout import Array, Role

_ACCEPTED = (
    ":is(.accepted-answer, [itemprop~=acceptedAnswer], .message--solution, .ipsComment_solved, .ipsEntry--solved)"
)
_NUMBER = re.compile(r"[-−]?\d[\d.,]{0,9}k?")
_DEEPEST = 16
_LONGEST_DETAIL = 60
_LONGEST_BYLINE = 2000
_QUOTE_REMINDER = 60


@dataclass
class Post:
    element: int
    depth: int = 0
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
        self._posts = {
            number: Post(number) for number in np.flatnonzero(is_post & ~self._in_body[layout.parent]).tolist()
        }
        for number in np.flatnonzero(self._in_body & ~self._in_body[layout.parent]).tolist():
            self._posts[self._post_of[number]].bodies.append(number)
        self.posts = [post for post in self._posts.values() if post.bodies]
        self.body_blocks: Array = np.maximum.reduceat(self._in_body[layout.holder], layout.block_start)
        self.whole_body_blocks: Array = np.minimum.reduceat(self._in_body[layout.holder], layout.block_start)
        self.post_blocks: Array = self._post_of[layout.leaf] > 0
        if self.posts:
            self._describe()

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

    def _first_in_each_post(self, selector: str) -> dict[int, str]:
        texts: dict[int, str] = {}
        is_small = self._layout.total(self._blocks.size) < _LONGEST_BYLINE
        for node in self._query(selector):
            # The walk does not enter a footer, where bylines often stand.
            walked = (self._numbers.get(each.mem_id) for each in chain([node], ancestors(node, 6)))
            number = next(filter(None, walked), 0)
            post = int(self._post_of[number])
            if is_small[number] and not self._in_body[number] and not texts.get(post):
                text = node.text() or node.attributes.get("content") or node.attributes.get("datetime") or ""
                texts[post] = " ".join(text.split())
        return texts

    def _describe(self) -> None:
        layout, forum = self._layout, self.forum
        authors, dates, scores = map(self._first_in_each_post, (forum.author, forum.date, forum.score))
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
            if outer := self._posts.get(self._post_of[layout.parent[number]]):
                post.depth = outer.depth + bool(outer.bodies)
            elif (indent := indents.get(number) or "").isdecimal():
                post.depth = int(indent[:3])

    def _shorten_quotes(self) -> None:
        """Where a post quotes an earlier one at length, leave only the first words as a reminder."""
        blocks, layout = self._blocks, self._layout
        is_quote = (layout.roles & Role.QUOTE > 0) & self._in_body[layout.parent]
        quoted = layout.inherit(np.logical_or, is_quote)[layout.owner]
        repeated = quoted & (blocks.first_copy < blocks.index) & (self.body_blocks & ~quoted)[blocks.first_copy]
        ends = [*layout.block_start[1:].tolist(), len(layout.text_nodes)]
        for block in np.flatnonzero(repeated).tolist():
            first, *rest = layout.text_nodes[layout.block_start[block] : ends[block]]
            text, goes_on = layout.texts[block], block + 1 < blocks.count and repeated[block + 1]
            if not repeated[block - 1]:
                if len(text) <= 2 * _QUOTE_REMINDER and not goes_on:
                    continue
                start = text[:_QUOTE_REMINDER].rsplit(" ", 1)[0] if len(text) > _QUOTE_REMINDER else text
                first.insert_before(f"{start} […]")
            for node in (first, *rest):
                detach(node)

    def write(self, body: LexborNode) -> None:
        """Append the posts to `body`. Their bodies are moved there from wherever they are."""
        elements = self._layout.elements
        self._shorten_quotes()
        markup, depth = [], 0
        for post in self.posts:
            wanted = min(post.depth, _DEEPEST)
            markup += ["<blockquote>" * (wanted - depth), "</blockquote>" * (depth - wanted)]
            markup += [_byline(post, elements[post.element].id), "<section></section>"]
            depth = wanted
        written = LexborHTMLParser(f"<div>{''.join(markup)}</div>").css_first("div", default=body)
        body.insert_child(written)
        slots = (body.last_child or body).css("section")
        for post, slot in zip(self.posts, slots, strict=True):
            parts = [elements[number] for number in post.bodies]
            if len(parts) == 1 and parts[0].tag not in ("p", "pre"):
                # A cell or a quotation is here only the forum's frame around the text.
                parts = list(parts[0].iter(include_text=True))
            for part in parts:
                slot.insert_child(part, move=True)
        for control in body.css(CONTROLS):
            detach(control)


def find_thread(blocks: Blocks) -> Thread | None:
    names = blocks.layout.all_names
    for forum in FORUMS.values():
        if any(mark in names for mark in forum.marks) and (thread := Thread(blocks, forum)).posts:
            return thread
    return None


def _byline(post: Post, anchor: str | None) -> str:
    author, date = (escape(text[:_LONGEST_DETAIL]) for text in (post.author, post.date))
    details = [
        author and f"<strong>{author}</strong>",
        date,
        post.score and f"score {post.score}",
        "accepted answer" if post.accepted else "",
    ]
    line = " · ".join(filter(None, details))
    return f'<p id="{escape(anchor or "")}">{line}</p>' if line else "<hr>"
