"""Finds the most room that a view can have while its result stays within bounds.

A view counts characters of Markdown. The bounds are on rendered content, or on the bytes of a whole result.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, islice, takewhile
from typing import NamedTuple, TypeVar

from reader._errors import ReaderError
from reader._options import TOOL_RESULT_BYTES, ReadOptions
from reader._result import Result, frame, json_line, one_line, within_bytes

T = TypeVar("T")
Build = Callable[[int], Result]
"""A view with its searching done: gives the result whose Markdown fits in so many characters."""

UNBOUNDED = sys.maxsize // 4
_SLACK_BYTES = 64
"""For line breaks around results, and a cache age that gains a digit."""
_SEPARATOR_BYTES = 8
_LEAST_URL_BYTES = 120


class Size(NamedTuple):
    cost: int
    fixed: int
    """The part of the cost that less room would not lower."""
    characters: int
    """How much of its room the result used."""


def shrink_to_fit(build: Callable[[int], T], measure: Callable[[T], Size], room: int, allowed: int) -> tuple[T, bool]:
    """What `build` makes of the most room that keeps its cost within `allowed`, and whether any room did."""
    room, misses = max(room, 1), 0
    while True:
        built = build(room)
        cost, fixed, characters = measure(built)
        if cost <= allowed or room == 1:
            return built, cost <= allowed
        misses += 1
        share = min(max(allowed - fixed, allowed // 8) / max(cost - fixed, 1), 0.995)
        # Cost is not quite proportional to room, so each further miss takes a wider margin.
        margin = 0.97 ** (misses * misses - 1)
        room = max(1, int(min(room, characters * 1.05 + 20) * share * margin))


class Budget:
    """Either characters of content, when `max_chars` is given, or else bytes of whole results."""

    def __init__(self, options: ReadOptions, reserved_bytes: int = 0) -> None:
        self.in_bytes = options.max_chars is None
        self._json = options.format == "json"
        self.total = (
            TOOL_RESULT_BYTES - _SLACK_BYTES - reserved_bytes if self.in_bytes else options.max_chars or UNBOUNDED
        )

    def cost(self, outcome: Result | ReaderError) -> int:
        if not self.in_bytes:
            return len(outcome.content) if isinstance(outcome, Result) else 0
        if self._json:
            written = json_line(outcome.to_dict())
        elif isinstance(outcome, Result):
            written = outcome.render(framed=True)
        else:
            written = frame(f"URL: {outcome.url}\nError ({outcome.kind}): {outcome.message}")
        return len(written.encode()) + _SEPARATOR_BYTES

    def fit(self, build: Build, allowed: int) -> Result:
        return self.fit_all(lambda room: [build(room)], allowed)[0]

    def fit_all(self, build: Callable[[int], Sequence[Result]], allowed: int) -> list[Result]:
        def shortened(room: int) -> list[Result]:
            results = build(room)
            return [self._brief(result, allowed // len(results)) if self.in_bytes else result for result in results]

        def measure(results: list[Result]) -> Size:
            cost = sum(map(self.cost, results))
            return Size(
                cost=cost,
                # This takes another rendering, and is needed only to shrink.
                fixed=sum(self.cost(_empty(result)) for result in results) if cost > allowed else 0,
                characters=sum(len(result.content) for result in results),
            )

        results, fits = shrink_to_fit(shortened, measure, room=allowed, allowed=allowed)
        return results if fits else [self._cut(result, allowed // len(results)) for result in results]

    def _brief(self, result: Result, allowed: int) -> Result:
        """`result` with no more said about the page than leaves room for the page."""
        if result.links:
            links = result.links
            totals = accumulate(len(json_line(pair).encode()) for pair in links.items())
            count = len(list(takewhile(lambda total: total <= allowed // 2, totals)))
            if count < len(links):
                note = f"Only {count} of {len(links)} links fit. Set max_chars to get them all."
                result = replace(result, links=dict(islice(links.items(), count))).noting(note)
        for most in (300, 100, 30):
            if self.cost(replace(_empty(result), links=None)) <= max(allowed // 3, min(allowed * 3 // 4, 2000)):
                return result
            result = _abridged(result, most)
        # Callers know a result by its `url`, so that is the last thing to be cut.
        if self.cost(replace(_empty(result), links=None)) > allowed * 3 // 4:
            url, final_url = (within_bytes(each, _LEAST_URL_BYTES) for each in (result.url, result.final_url))
            return replace(result, url=url, final_url=final_url)
        return result

    def _cut(self, result: Result, allowed: int) -> Result:
        """The last resort, when even one character's rendering does not fit."""
        if self.in_bytes:
            return _abridged(result, 30)
        if allowed < 1 and result.view == "slice" and result.content:
            return replace(result, content="", end=result.offset, next_offset=result.offset)
        return replace(result, content=result.content[: max(allowed, 0)])


def _empty(result: Result) -> Result:
    return replace(result, content="", shorten_links=None, outline=(), passages=(), matches=())


def _abridged(result: Result, most: int) -> Result:
    def clip(text: str | None) -> str | None:
        return text and one_line(text, most)

    def short(path: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(one_line(title, most) for title in path[-3:])

    return replace(
        result,
        final_url=within_bytes(result.final_url, most * 8),
        title=clip(result.title),
        author=clip(result.author),
        published=clip(result.published),
        site=clip(result.site),
        language=clip(result.language),
        section=short(result.section),
        passages=tuple(found._replace(section=short(found.section)) for found in result.passages),
        matches=tuple(found._replace(section=short(found.section)) for found in result.matches),
        notes=tuple(one_line(note, most * 2) for note in result.notes[: most // 20]),
        changes=tuple(found._replace(section=short(found.section)) for found in result.changes[: most // 30]),
    )
