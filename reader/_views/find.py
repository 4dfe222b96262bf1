"""Literal search in the text that a reader sees, with offsets into the Markdown."""

import html
import re
import time
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from reader._markdown.blocks import Structure
from reader._markdown.inline import MappedText, Span, kept, link_markup, text_markup

MOST_MATCHES = 50_000
_MOST_MARKUP = 1_000_000
_SECONDS = 2.5
_FUZZY_WINDOW = 2_000
_FUZZY_LIKENESS = 80
_LONGEST_FUZZY = 200

_SPARE_SPACE = re.compile(r"\n[ \t>]*>\s*+|\s\s++")
_MARKUP_SIGN = re.compile(r"[\\*_`~\]]")
_ENTITY = re.compile(r"&#?\w{1,8};")
_SPACES = "\n\r\t\xa0\u2002\u2003\u2009\u202f\u3000"
_LOOKALIKES = {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "−": "-", "ς": "σ"}


class Found(NamedTuple):
    spans: list[Span]
    missing: list[str]
    complete: bool
    in_link_targets: bool


class Finder:
    def __init__(self, structure: Structure) -> None:
        self._source = text = structure.text
        self._links: list[Span] = []
        marks: list[Span] = []
        for block in () if structure.verbatim else structure.blocks:
            start, end = block.start, block.end
            if block.kind != "code" and _MARKUP_SIGN.search(text, start, end):
                self._links += [(start + low, start + high) for low, high in link_markup(text[start:end])]
                marks += [(start + low, start + high) for low, high in text_markup(text[start:end])]
                if len(self._links) + len(marks) > _MOST_MARKUP:
                    break
        self._sees_all = len(self._links) + len(marks) <= _MOST_MARKUP
        decoded = _decode_entities(structure, marks)
        self._unmarked = MappedText(decoded, sorted(self._links + marks))
        spare = islice(_SPARE_SPACE.finditer(self._unmarked.text), _MOST_MARKUP)
        self._seen = MappedText(self._unmarked.text, ((found.start() + 1, found.end()) for found in spare))
        self._folded: dict[tuple[bool, bool], str] = {}

    def find(self, strings: Sequence[str], mode: str, start: int, end: int) -> Found:
        """A string matches the text as it is seen, or else the Markdown as it is written."""
        exact = mode == "exact"
        seen = self._fold(exact, seen=True)
        deadline = time.monotonic() + _SECONDS
        low, high = (self._seen.position(self._unmarked.position(offset)) for offset in (start, end))
        most = MOST_MATCHES // len(strings)
        spans, in_targets, missing, complete = list[Span](), list[Span](), list[str](), self._sees_all
        for string in takewhile(lambda _: time.monotonic() < deadline, strings):
            found, written = list[Span](), list[Span]()
            for spelling in spellings(string, exact):
                single_spaced = re.sub(" +", " ", spelling)
                found += islice(_occurrences(seen, single_spaced, low, high), most)
                if mode == "fuzzy" and 3 < len(single_spaced) <= _LONGEST_FUZZY:
                    found += islice(_resemblances(seen, single_spaced, low, high, deadline), most)
                if not found or not spelling.replace(" ", "").isalnum():
                    written += islice(_occurrences(self._fold(exact, seen=False), spelling, start, end), most)
            spans += [self._unmarked.origin(self._seen.origin(span)) for span in found]
            outside = [span for span in written if not self._in_link(span)]
            spans += outside
            in_targets += [] if found or outside else written
            missing += [] if found or written else [string]
            complete = complete and max(len(found), len(written)) < most
        complete = complete and time.monotonic() < deadline
        return Found(_distinct(spans + in_targets), missing, complete, bool(in_targets))

    def _fold(self, exact: bool, seen: bool) -> str:
        if (exact, seen) not in self._folded:
            self._folded[exact, seen] = fold(self._seen.text if seen else self._source, exact)
        return self._folded[exact, seen]

    def _in_link(self, span: Span) -> bool:
        position = bisect_right(self._links, (span[0], len(self._source))) - 1
        return position >= 0 and span[1] <= self._links[position][1]

    def unlinked(self, start: int, end: int) -> str:
        """A stretch of the Markdown, with its links reduced to their text."""
        first, last = bisect_right(self._links, (start, 0)), bisect_right(self._links, (end, 0))
        links = self._links[max(first - 1, 0) : last]
        return "".join([self._source[low:high] for low, high in kept(links, start, end)])


def _decode_entities(structure: Structure, left_out: list[Span]) -> str:
    """The document with each character reference's character in place of its `&`. The rest goes into `left_out`."""

    def decode(found: re.Match[str]) -> str:
        block, character = structure.block_at(found.start()), html.unescape(found[0])
        if len(character) > 1 or not block or block.kind == "code":
            return found[0]
        left_out.append((found.start() + 1, found.end()))
        return character + found[0][1:]

    return structure.text if structure.verbatim else _ENTITY.sub(decode, structure.text, MOST_MATCHES)


def fold(text: str, exact: bool) -> str:
    """`text` at the same length, without the differences that a search ignores."""
    if not exact:
        text = text.replace("İ", "i").lower()
    for old, new in (dict.fromkeys(_SPACES, " ") | ({} if exact else _LOOKALIKES)).items():
        text = text.replace(old, new)
    return text


def spellings(string: str, exact: bool) -> set[str]:
    return {fold(unicodedata.normalize(form, string), exact) for form in ("NFC", "NFD")} | {fold(string, exact)}


def _occurrences(text: str, string: str, start: int, end: int) -> Iterator[Span]:
    while (start := text.find(string, start, end)) >= 0:
        yield start, start + len(string)
        start += len(string)


def _resemblances(text: str, string: str, start: int, stop: int, deadline: float) -> Iterator[Span]:
    from rapidfuzz import fuzz

    for first in range(start, stop, _FUZZY_WINDOW):
        waiting = [(first, min(stop, first + _FUZZY_WINDOW + len(string)))]
        while waiting and time.monotonic() < deadline:
            start, end = waiting.pop()
            # Padding keeps a string's half from passing for a match at the window's edge.
            pad = "\0" * len(string)
            best = fuzz.partial_ratio_alignment(string, pad + text[start:end] + pad, score_cutoff=_FUZZY_LIKENESS)
            if best:
                low, high = max(start, start + best.dest_start - len(pad)), min(end, start + best.dest_end - len(pad))
                yield low, high
                waiting += [(start, low), (high, end)]


def _distinct(spans: list[Span]) -> list[Span]:
    distinct: list[Span] = []
    for start, end in sorted(spans):
        if distinct and start < distinct[-1][1]:
            distinct[-1] = distinct[-1][0], max(end, distinct[-1][1])
        else:
            distinct.append((start, end))
    return distinct
