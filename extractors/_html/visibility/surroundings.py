"""Remembers the words next to hidden text, by which to tell later whether it stood in the main content."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._html.limits import paced
from extractors._html.parsing.tree import ancestors, detach
from extractors._patterns import lazy_pattern

# Markdown writes these as they are.
_PLAIN_RUN = lazy_pattern(r"[^\W_]+(?: [^\W_]+)*")
_PHRASE_CHARS = 60
_MAX_LEVELS = 8
_MAX_STEPS = 100


class Surroundings:
    def __init__(self) -> None:
        self._marks: list[LexborNode] = []

    def mark(self, node: LexborNode) -> None:
        """Keep the place of a node that is about to go. Its neighbours may go too, so they are read later."""
        node.insert_before(" ")
        if (mark := node.prev) is not None:
            self._marks.append(mark)

    def phrases(self) -> frozenset[str]:
        """The text before and after each place, within the nearest element that has any. Removes the marks."""
        phrases = frozenset(phrase for mark in paced(self._marks) for phrase in _phrases_around(mark))
        for mark in self._marks:
            detach(mark)
        return phrases


def _phrases_around(mark: LexborNode) -> list[str]:
    for node in (mark, *ancestors(mark, _MAX_LEVELS)):
        if node.tag == "body":
            break
        if phrases := list(filter(None, (_nearest_phrase(node, onward=False), _nearest_phrase(node, onward=True)))):
            return phrases
    return []


def _nearest_phrase(start: LexborNode, *, onward: bool) -> str:
    for node in islice(_siblings_and_their_insides(start, onward=onward), _MAX_STEPS):
        text = (node.text_content or "")[: 10 * _PHRASE_CHARS] if node.is_text_node else ""
        runs: list[str] = _PLAIN_RUN.findall(" ".join(text.split()))
        if runs:
            return max(runs, key=len)[:_PHRASE_CHARS]
    return ""


def _siblings_and_their_insides(start: LexborNode, *, onward: bool) -> Iterator[LexborNode]:
    pending = [start.next if onward else start.prev]
    while pending:
        if (node := pending.pop()) is not None:
            yield node
            pending += (node.next, node.first_child) if onward else (node.prev, node.last_child)
