"""Fills a budget with ranked units, and writes them out as passages that can be used on their own."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from reader._markdown.blocks import Part
from reader._markdown.breaks import text_break
from reader._markdown.inline import without_links
from reader._ranking.bm25 import ScoredUnit, SearchRange
from reader._ranking.term_index import TermIndex
from reader._views.sections import label

_LEAST_SHARE = 0.25
"""A unit that scores less than this share of the best is no match."""
_LONGEST_INTRODUCTION = 300
_FULLY_LABELLED = 2
_TIGHT_CHARS = 5_000
_MOST_UNITS_SHOWN = 10_000
_GIVE_UP_AFTER = 12
_SHINGLE = re.compile(r"\w{1,12}")
_PADDING = re.compile(
    r"""
      (?<=[^ ][ ]) [ ]++ (?=\|)             # spaces that line a table's cells up
    | (?<=[| :]---) -++ (?=:?[ ]?\|)        # dashes that do so in the row under its header
    """,
    re.VERBOSE,
)


class Passage(NamedTuple):
    page: int
    path: tuple[str, ...]
    offset: int
    end: int
    label: str
    text: str
    score: float


class Choice(NamedTuple):
    passages: list[Passage]
    hidden: list[ScoredUnit]


def relevant(hits: list[ScoredUnit]) -> list[ScoredUnit]:
    return [hit for hit in hits if hit.score >= hits[0].score * _LEAST_SHARE]


def join(passages: Sequence[Passage]) -> str:
    return "\n\n".join(f"{passage.label}\n{passage.text}".lstrip("\n") for passage in passages)


def choose(ranges: Sequence[SearchRange], hits: list[ScoredUnit], words: Sequence[str], room: int, most: int) -> Choice:
    """The best of `hits` that fit in `room` characters and `most` passages (0 for any number)."""
    selection = _Selection(ranges, room, most)
    misses, skipped = 0, set()
    for hit in hits[:_MOST_UNITS_SHOWN]:
        if len(ranges) > 1 and selection.repeats(hit):
            skipped.add(hit)
        elif not selection.add(hit):
            if not selection.groups:
                return Choice(_clipped(ranges[hit.page].term_index, hit, words, room), hits[1:])
            if (misses := misses + 1) > _GIVE_UP_AFTER:
                break
    selection.extend(hits)
    return Choice(selection.passages(), [hit for hit in hits if hit not in skipped and not selection.holds(hit)])


class _Selection:
    """The chosen units, grouped by the part that they stand in."""

    def __init__(self, ranges: Sequence[SearchRange], room: int, most: int) -> None:
        self.ranges, self.room, self.most = ranges, room + 2, most
        self.groups: dict[tuple[int, Part], dict[int, float]] = {}
        self.is_tight = room < _TIGHT_CHARS
        self._count = 0
        self._shingles: dict[tuple[str, ...], int] = {}

    def _group(self, hit: ScoredUnit) -> tuple[int, Part]:
        return hit.page, self.ranges[hit.page].term_index.units[hit.unit].block.part

    def holds(self, hit: ScoredUnit) -> bool:
        return hit.unit in self.groups.get(self._group(hit), ())

    def repeats(self, hit: ScoredUnit) -> bool:
        """Whether another page has already said nearly the same."""
        words = _SHINGLE.findall(self.ranges[hit.page].term_index.texts[hit.unit].lower())
        shingles = set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}
        known = sum(self._shingles.get(shingle, hit.page) != hit.page for shingle in shingles)
        if known >= 0.7 * len(shingles):
            return True
        for shingle in shingles:
            self._shingles.setdefault(shingle, hit.page)
        return False

    def add(self, hit: ScoredUnit) -> bool:
        index = self.ranges[hit.page].term_index
        wanted = _with_context(index, hit.unit)
        return self._take(hit, wanted) or (len(wanted) > 1 and self._take(hit, [hit.unit]))

    def _take(self, hit: ScoredUnit, wanted: list[int]) -> bool:
        index, key = self.ranges[hit.page].term_index, self._group(hit)
        group = self.groups.get(key, {})
        new = [unit for unit in wanted if unit not in group]
        if not new:
            return True
        touching = sum(unit in group for unit in range(wanted[0] - 1, wanted[-1] + 2) if unit not in new)
        count = self._count + 1 - min(touching, 2) if len(new) == len(wanted) else self._count
        # Each unit is charged as if it stood alone, which is the most that it can cost.
        cost = sum(len(_write(index, [unit])) + 2 for unit in new)
        if not touching:
            cost += len(self._label(key, wanted[0], first=not group)) + 1
        if cost > self.room or (self.most and count > self.most):
            return False
        self.room -= cost
        self._count = count
        group.update(dict.fromkeys(new, hit.score))
        self.groups[key] = group
        return True

    def _label(self, key: tuple[int, Part], unit: int, first: bool) -> str:
        index = self.ranges[key[0]].term_index
        start = index.units[unit].start
        brief = len(self.groups) >= _FULLY_LABELLED and key not in islice(self.groups, _FULLY_LABELLED)
        return label(index.structure, start, brief and self.is_tight) if first or not key[1].parent else f"[… @{start}]"

    def extend(self, hits: list[ScoredUnit]) -> None:
        """Spends what room is left on the rest of the best hits' paragraphs."""
        for hit in hits[:8]:
            units = self.ranges[hit.page].term_index.units
            if self.holds(hit) and units[hit.unit].block.kind not in ("table", "verbatim"):
                for step in (1, -1):
                    for unit in range(hit.unit + step, hit.unit + 4 * step, step):
                        if not (0 <= unit < len(units) and units[unit].block is units[hit.unit].block):
                            break
                        if not self._take(hit, [unit]):
                            break

    def passages(self) -> list[Passage]:
        passages = []
        for (page, part), group in self.groups.items():
            index = self.ranges[page].term_index
            for position, run in enumerate(_runs(sorted(group))):
                start, end = index.units[run[0]].start, index.units[run[-1]].end
                label, score = self._label((page, part), run[0], first=not position), max(group[unit] for unit in run)
                passages.append(Passage(page, part.path(), start, end, label, _write(index, run), score))
        return passages


def _runs(units: list[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(units), key=lambda pair: pair[1] - pair[0]):
        yield [unit for _, unit in run]


def _with_context(index: TermIndex, unit: int) -> list[int]:
    """Code comes with the sentence that introduces it, and a sentence that ends in a colon with what it announces."""
    units, block = index.units, index.units[unit].block
    if block.kind == "code" and unit and units[unit].start == block.start:
        before = units[unit - 1].block
        if before.part is block.part and before.kind in ("text", "item"):
            return [unit - 1, unit]
    if index.texts[unit].rstrip().endswith((":", "：")) and unit + 1 < len(units):
        following = units[unit + 1]
        if following.block.part is block.part and len(index.texts[unit + 1]) <= _LONGEST_INTRODUCTION:
            return [unit, unit + 1]
    return [unit]


def _write(index: TermIndex, run: list[int]) -> str:
    """Neighbouring units as Markdown that stands alone: at the margin, in whole fences, under the table's header."""
    structure, written = index.structure, []
    for block, members in groupby((index.units[unit] for unit in run), key=lambda unit: unit.block):
        units = list(members)
        start, end = units[0].start, units[-1].end
        text = structure.text[start:end].rstrip()
        if start > block.start:
            text = structure.head(block) + text
        if block.kind == "code":
            fence = block.fence
            text = _outdent(text, block.indent)
            text += f"\n{fence}" if fence and end < block.end else ""
        elif block.kind == "table":
            text = _PADDING.sub("", without_links(_outdent(text, block.indent)))
        elif block.kind != "verbatim":
            text = without_links(_outdent(text, block.indent)).lstrip()
        written.append(text.strip("\n"))
    return "\n\n".join(written)


def _outdent(text: str, indent: int) -> str:
    margin = " " * indent
    return "\n".join(line.removeprefix(margin) for line in text.split("\n")) if indent else text


def _clipped(index: TermIndex, hit: ScoredUnit, words: Sequence[str], room: int) -> list[Passage]:
    """As much of the best unit as fits, when the room is too small for all of it, around the query's `words`."""
    unit, text = index.units[hit.unit], _write(index, [hit.unit])
    heading = label(index.structure, unit.start)
    heading = heading if len(heading) < room // 2 else ""
    room -= len(heading) + 1 if heading else 0
    folded = text.lower()
    places = [at for word in words if (at := folded.find(word.lower())) >= 0]
    first = max(places, key=lambda at: sum(at <= other < at + room // 2 for other in places), default=0)
    if len(text) > room > 8 and (skipped := min(first - room // 4, len(text) - room + 1)) > 0:
        text = "…" + text[text_break(text, skipped, min(first, skipped + room // 4)) :]
    if len(text) > room:
        text = text[: text_break(text, room // 2, room - 1)].rstrip() + "…" if room > 1 else text[:room]
    return [Passage(hit.page, unit.block.part.path(), unit.start, unit.end, heading, text, hit.score)]
