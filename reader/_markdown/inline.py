"""Inline Markdown: which characters are markup, and the text that is left without them."""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

from extractors.text import LINK_END

Span = tuple[int, int]

MOST_MARKS = 50_000
"""In one block. Further markup is taken as text."""

_CODE = r"(?<!`)(?P<ticks>`{1,4}+)(?!`)(?P<code>(?>(?:[^`\n]++|(?!(?P=ticks)(?!`))`++){1,40}))(?P=ticks)"
_ESCAPE = r"\\[!-/:-@\[-`{-~\n]"
_LINK_MARKUP = re.compile(
    rf"""
    [^`\\\[\]!]*+                                  # Taking plain text along is quicker than searching past it.
    (?: {_CODE} | {_ESCAPE}
      | (?: (?P<opening>!?\[) (?>(?: [^`\\\[\]]++ | `[^`\n]++`(?!`) ){{0,40}}) )?      # Most links are one match.
        (?P<end>{LINK_END})
      | (?P<open>!?\[) | (?P<close>\]) | . | \Z
    )
    """,
    re.VERBOSE,
)
_TEXT_MARKUP = re.compile(rf"(?=[`\\*_~])(?:{_CODE}|(?P<escape>{_ESCAPE})|(?P<run>\*++|_++|~~))")
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")
# Compiled on use, since only a query needs it.
_CODE_OR_TARGET = rf"(?=[`\]])(?:{_CODE}|{LINK_END})"


class MappedText:
    """A text with some stretches left out, which knows where each of its characters came from."""

    def __init__(self, source: str, left_out: Iterable[Span]) -> None:
        bounds = array("q", chain.from_iterable(kept(left_out, 0, len(source))))
        self._origins = bounds[::2]
        pieces = [source[start:end] for start, end in zip(self._origins, bounds[1::2], strict=True)]
        self.text = "".join(pieces)
        self._starts = array("q", accumulate(map(len, pieces), initial=0))

    def origin(self, span: Span) -> Span:
        return self._origin(span[0]), self._origin(span[1] - 1) + 1

    def position(self, origin: int) -> int:
        """Where in `text` the source's offset `origin`, or the first kept character after it, stands."""
        stretch = bisect_right(self._origins, origin) - 1
        if stretch < 0:
            return 0
        return min(self._starts[stretch] + origin - self._origins[stretch], self._starts[stretch + 1])

    def _origin(self, position: int) -> int:
        stretch = bisect_right(self._starts, position) - 1
        return self._origins[stretch] + position - self._starts[stretch]


class InlineLink(NamedTuple):
    """Where the markup of a link or an image stands. Its text lies between the two spans."""

    opening: Span
    """Empty if the text starts inside the link."""
    closing: Span
    target: str

    @property
    def is_image(self) -> bool:
        return self.opening[1] - self.opening[0] == len("![")


def links_in(text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[InlineLink]:
    """The links and images of a stretch of inline Markdown, in the order of their ends."""
    if (last := text.rfind("](", start, end)) < 0:
        return
    opened: list[Span] = []
    for found in islice(_LINK_MARKUP.finditer(text, start, end), MOST_MARKS):
        mark = found.lastgroup
        if mark == "end":
            opening, closing = found.span("opening"), found.span("end")
            if opening[0] < 0:
                opening = opened.pop() if opened else (closing[0], closing[0])
            yield InlineLink(opening, closing, found["target"])
            if closing[1] > last:
                return
        elif mark == "open":
            opened.append(found.span("open"))
        elif mark == "close" and opened:
            opened.pop()


def link_markup(text: str) -> list[Span]:
    """The brackets and targets of links and images, in order."""
    return sorted([span for link in links_in(text) for span in (link.opening, link.closing)])


def text_markup(text: str) -> list[Span]:
    """Backslashes, backticks and paired emphasis marks, in order."""
    spans: list[Span] = []
    opened: dict[str, list[Span]] = {"*": [], "_": [], "~": []}
    for found in islice(_TEXT_MARKUP.finditer(text), MOST_MARKS):
        start, end = found.span()
        if found["ticks"]:
            spans += [found.span("ticks"), (found.end("code"), end)]
        elif found["escape"]:
            spans.append((start, start + 1))
        else:
            mark, before, after = text[start], text[start - 1 : start] or " ", text[end : end + 1] or " "
            waiting = opened[mark]
            if waiting and not before.isspace() and not (mark == "_" and after.isalnum()):
                first = waiting.pop()
                spans += [first, (start, end)]
                if first[1] - first[0] > end - start:  # `***a* b**` closes in two steps.
                    waiting.append((first[1], first[1]))
            elif not after.isspace() and not (mark == "_" and before.isalnum()):
                waiting.append((start, end))
    return sorted(spans)


def kept(spans: Iterable[Span], start: int, end: int) -> Iterator[Span]:
    """The stretches from `start` to `end` that the sorted `spans` leave uncovered."""
    for low, high in spans:
        if low > start:
            yield start, low
        start = max(start, high)
    if start < end:
        yield start, end


def without_links(text: str) -> str:
    """Markdown in which links and images are reduced to their text."""
    return _without(link_markup(text), text)


def with_only_images(text: str) -> str:
    """Markdown in which links are reduced to their text, and images stay."""
    spans = [span for link in links_in(text) if not link.is_image for span in (link.opening, link.closing)]
    return _without(sorted(spans), text)


def plain(text: str) -> str:
    """What a reader sees of inline Markdown, on one line."""
    text = without_links(text)
    return " ".join(_without(text_markup(text), text).split())


def without_tags(text: str) -> str:
    """Plain text made fit to stand in Markdown again: a title such as `<template>` must not become an element."""
    return _TAG_START.sub(r"\\<", text)


def searchable(text: str) -> str:
    """Markdown without link targets and escapes. Quicker than `plain`, for those who only want its words."""
    if "](" in text:
        text = re.sub(_CODE_OR_TARGET, lambda found: found[0] if found["ticks"] else "]", text)
    return text.replace("\\_", "_").replace("\\-", "-")


def _without(spans: list[Span], text: str) -> str:
    return "".join([text[low:high] for low, high in kept(spans, 0, len(text))]) if spans else text
