"""Fills a budget with ranked units, and joins them into passages that can be used on their own."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from reader._markdown.blocks import Part
from reader._markdown.titles import is_entry
from reader._ranking.bm25 import ScoredUnit, SearchRange
from reader._views.passage_context import completion, continuation, examples_after, notices, with_introduction
from reader._views.passage_text import clip_around, write_units
from reader._views.sections import label

_SHORT_COMPLETION = 300
"""What a match announces comes with it at once up to this size. A longer one waits until every match has its room."""
_SHARE_OF_THE_BEST = 0.6
"""But the best match's need not wait, if it takes no more than this share of its question's room."""
_COMPLETED_MATCHES = 5
_WHOLE_PARAGRAPHS = 3
_MATCHES_WITH_EXAMPLES = 2
_FULLY_LABELLED = 2
_TIGHT_CHARS = 5_000
_GIVE_UP_AFTER = 12
_CONTINUES = "\n[continues @{}]"


class Passage(NamedTuple):
    page: int
    path: tuple[str, ...]
    offset: int
    end: int
    label: str
    text: str
    score: float
    also_in: tuple[int, ...] = ()
    """The other pages that say the same."""


class Repeat(NamedTuple):
    """A match that is not shown, because another page's says the same."""

    hit: ScoredUnit
    shown: ScoredUnit


class Choice(NamedTuple):
    passages: list[Passage]
    hidden: list[ScoredUnit]
    repeats: list[Repeat]


def join(passages: Sequence[Passage]) -> str:
    return "\n\n".join(f"{passage.label}\n{passage.text}".lstrip("\n") for passage in passages)


def choose(
    ranges: Sequence[SearchRange],
    rankings: Sequence[Sequence[ScoredUnit]],
    words: Sequence[str],
    room: int,
    most: int,
    *,
    from_each_page: bool,
    brief: bool = False,
) -> Choice:
    """The best hits that fit in `room` characters and `most` passages (0 for any number).

    There is a ranking for each question, and the next turn goes to the question that has had the least room.
    With `from_each_page`, a page's best passage is shown even if another page has said the same.
    With `brief`, all but the first few labels are cut short however much room there is.
    """
    selection, repeats = _Selection(ranges, room, most, brief), list[Repeat]()
    waiting = {question: deque(hits) for question, hits in enumerate(rankings) if hits}
    spent, misses, share = dict.fromkeys(waiting, 0), dict.fromkeys(waiting, 0), room // max(len(waiting), 1)
    while waiting:
        question = min(waiting, key=spent.__getitem__)
        hit, before = waiting[question].popleft(), selection.room
        may_repeat = from_each_page and all(page != hit.page for page, _ in selection.groups)
        if len(ranges) > 1 and not may_repeat and (shown := selection.same_on_another_page(hit)):
            repeats.append(Repeat(hit, shown))
        elif not selection.add(hit, _SHORT_COMPLETION if spent[question] else int(share * _SHARE_OF_THE_BEST)):
            if not selection.groups:
                others = [other for hits in rankings for other in hits if other != hit]
                return Choice([_clipped(ranges[hit.page], hit, words, room)], others, [])
            misses[question] += 1
        spent[question] += before - selection.room
        if not waiting[question] or misses[question] > _GIVE_UP_AFTER:
            del waiting[question]
    selection.complete(rankings)
    repeated = {repeat.hit for repeat in repeats}
    left = {(hit.page, hit.unit): hit for hits in rankings for hit in hits if hit not in repeated}
    return Choice(selection.passages(repeats), [hit for hit in left.values() if not selection.holds(hit)], repeats)


class _Selection:
    """The chosen units, grouped by the part that they stand in."""

    def __init__(self, ranges: Sequence[SearchRange], room: int, most: int, brief: bool) -> None:
        self.room = room + 2
        self.groups: dict[tuple[int, Part], dict[int, float]] = {}
        self._indexes = [searched.term_index for searched in ranges]
        self._most, self._is_tight = most, brief or room < _TIGHT_CHARS
        self._count = 0
        self._shown: dict[str, ScoredUnit] = {}

    def holds(self, hit: ScoredUnit) -> bool:
        return self._holds(hit.page, hit.unit)

    def same_on_another_page(self, hit: ScoredUnit) -> ScoredUnit | None:
        shown = self._shown.get(self._wording(hit))
        return shown if shown and shown.page != hit.page else None

    def add(self, hit: ScoredUnit, most_completion: int) -> bool:
        index = self._indexes[hit.page]
        warnings, introduced = notices(index, hit.unit), with_introduction(index, hit.unit)
        rest = completion(index, hit.unit)
        tries = [introduced, [hit.unit]]
        if rest and sum(len(index.texts[unit]) for unit in rest) <= most_completion:
            tries.insert(0, introduced + rest)
        if not any(self._take(hit, warnings + units) for units in tries):
            return False
        if len(self._indexes) > 1:
            self._shown.setdefault(self._wording(hit), hit)
        return True

    def complete(self, rankings: Sequence[Sequence[ScoredUnit]]) -> None:
        """Spends what room is left on what the best hits announce, the rest of their paragraphs, and their examples."""
        endings = []
        for rank in range(_COMPLETED_MATCHES):
            for hit in (hits[rank] for hits in rankings if rank < len(hits) and self.holds(hits[rank])):
                last = self._finish_paragraph(hit) if rank < _WHOLE_PARAGRAPHS else hit.unit
                rest = completion(self._indexes[hit.page], last)
                if rank < _MATCHES_WITH_EXAMPLES:
                    endings.append((hit, max([last, *rest])))
                # Half an example misleads, so code comes whole or not at all.
                if not self._take(hit, rest) and self._indexes[hit.page].units[rest[-1]].block.kind != "code":
                    for unit in rest:
                        if not self._take(hit, [unit]):
                            break
        for hit, last in endings:
            for example in examples_after(self._indexes[hit.page], last) if self._holds(hit.page, last) else ():
                if not self._take(hit, example):
                    break

    def passages(self, repeats: Sequence[Repeat]) -> list[Passage]:
        passages = []
        for (page, part), group in self.groups.items():
            index = self._indexes[page]
            for position, run in enumerate(_runs(sorted(group))):
                start, end, text = index.units[run[0]].start, index.units[run[-1]].end, write_units(index, run)
                label, score = self._label((page, part), run[0], first=not position), max(group[unit] for unit in run)
                also_in = {hit.page for hit, shown in repeats if shown.page == page and shown.unit in run}
                text += self._ending(page, run[-1])
                passages.append(Passage(page, part.path(), start, end, label, text, score, tuple(sorted(also_in))))
        return passages

    def _holds(self, page: int, unit: int) -> bool:
        units = self._indexes[page].units
        return 0 <= unit < len(units) and unit in self.groups.get((page, units[unit].block.part), ())

    def _wording(self, hit: ScoredUnit) -> str:
        """All that a hit says. One number or one word can make all the difference, so nothing less will do."""
        index = self._indexes[hit.page]
        part = index.units[hit.unit].block.part
        said = [hit.unit, *completion(index, hit.unit)]
        units = sorted({*notices(index, hit.unit), *said, *chain(*examples_after(index, max(said)))})
        signature = part.title if is_entry(part) else ""
        return " ".join(word for word in f"{signature} {write_units(index, units)}".split() if word != "the")

    def _finish_paragraph(self, hit: ScoredUnit) -> int:
        """Returns the last unit that was reached."""
        units, last = self._indexes[hit.page].units, hit.unit
        for step in (1, -1) if units[hit.unit].block.kind in ("text", "item") else ():
            for unit in range(hit.unit + step, hit.unit + 4 * step, step):
                is_in_paragraph = 0 <= unit < len(units) and units[unit].block is units[hit.unit].block
                if not is_in_paragraph or not self._take(hit, [unit]):
                    break
                last = max(last, unit)
        return last

    def _take(self, hit: ScoredUnit, wanted: Sequence[int]) -> bool:
        """All of the units, or none if they do not fit."""
        page, index = hit.page, self._indexes[hit.page]
        new = sorted({unit for unit in wanted if not self._holds(page, unit)})
        cost = passages = 0
        labelled = set[Part]()
        for part, members in groupby(new, key=lambda unit: index.units[unit].block.part):
            group = self.groups.get((page, part), {})
            for run in _runs(list(members)):
                joined = sum(unit in group for unit in (run[0] - 1, run[-1] + 1))
                passages += 1 - joined
                cost += len(write_units(index, run)) + len(self._ending(page, run[-1])) + 2
                if not joined:
                    cost += len(self._label((page, part), run[0], first=not (group or part in labelled))) + 1
                labelled.add(part)
        # The notice that comes with the first match may make two passages of it.
        is_one_too_many = self._most and self.groups and passages > 0 and self._count + passages > self._most
        if cost > self.room or is_one_too_many:
            return False
        self.room -= cost
        self._count += passages
        for unit in new:
            self.groups.setdefault((page, index.units[unit].block.part), {})[unit] = hit.score
        return True

    def _label(self, key: tuple[int, Part], unit: int, first: bool) -> str:
        index = self._indexes[key[0]]
        start = index.units[unit].start
        brief = len(self.groups) >= _FULLY_LABELLED and key not in islice(self.groups, _FULLY_LABELLED)
        return (
            label(index.structure, start, brief and self._is_tight) if first or not key[1].parent else f"[… @{start}]"
        )

    def _ending(self, page: int, last: int) -> str:
        offset = None if self._holds(page, last + 1) else continuation(self._indexes[page], last)
        return "" if offset is None else _CONTINUES.format(offset)


def _runs(units: list[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(units), key=lambda pair: pair[1] - pair[0]):
        yield [unit for _, unit in run]


def _clipped(searched: SearchRange, hit: ScoredUnit, words: Sequence[str], room: int) -> Passage:
    """As much of the best unit as fits, when the room is too small for all of it."""
    index = searched.term_index
    unit = index.units[hit.unit]
    heading = label(index.structure, unit.start)
    heading = heading if len(heading) < room // 2 else ""
    text = clip_around(write_units(index, [hit.unit]), words, room - len(heading) - 1 if heading else room)
    return Passage(hit.page, unit.block.part.path(), unit.start, unit.end, heading, text, hit.score)
