"""The view for `query`: the best passages of one page, or of several under one budget, for one question or several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reader._ranking.bm25 import ScoredUnit, SearchRange
from reader._ranking.strength import relevant
from reader._result import Excerpt, Result, one_line
from reader._views.page_index import PageIndex
from reader._views.passages import Choice, choose, join
from reader._views.question import Question
from reader._views.sections import label

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder

_MOST_REPEATS_NAMED = 5
_HITS_IN_COMPANY = 15
"""For each page and question of a list. Another wording finds more than the far end of one ranking does."""


class QueryView:
    def __init__(
        self, stretches: Sequence[tuple[PageIndex, int, int]], questions: Sequence[str], embedder: "Embedder | None"
    ) -> None:
        self._page_indexes = [page_index for page_index, _, _ in stretches]
        self._ranges = [SearchRange(page_index.term_index, start, end) for page_index, start, end in stretches]
        self._questions = [Question(text, self._page_indexes, self._ranges, embedder) for text in questions]

    def explain(self, page: int, dropped: str) -> list[str]:
        is_alone = len(self._questions) == 1
        return list(dict.fromkeys(note for each in self._questions for note in each.explain(page, dropped, is_alone)))

    def build(self, bases: Sequence[Result], room: int, max_matches: int) -> list[Result]:
        most = max_matches * len(bases) * len(self._questions)
        depth = _HITS_IN_COMPANY * len(bases) if len(self._questions) > 1 else None
        rankings = [_with_each_page(each)[:depth] if max_matches else relevant(each.ranked) for each in self._questions]
        words = [word for question in self._questions for word in question.query.marks]
        choice, results = choose(self._ranges, rankings, words, room, most, from_each_page=True), []
        for page, base in enumerate(bases):
            passages = [passage for passage in choice.passages if passage.page == page]
            hidden = [hit for hit in choice.hidden if hit.page == page]
            result = replace(
                base.noting(*self._repeat_notes(page, choice, bases)),
                view="passages",
                content=join(passages),
                passages=tuple(Excerpt(passage.path, passage.offset, passage.end) for passage in passages),
                hidden=len(hidden),
            )
            if hidden and len(bases) > 1:
                result = result.noting(f"Query this page alone for its other {len(hidden)} passages.")
            elif hidden:
                result = result.noting(self._hidden_note(hidden, capped=0 < most <= len(passages)))
            elif all(page not in question.matching for question in self._questions):
                spare = room if len(bases) == 1 else room // len(bases) // 4
                outline = self._page_indexes[page].outline(base.offset, base.end, spare)
                result = replace(result, outline=outline.headings)
            elif not passages:
                result = result.noting("This page matches far less well than another. Query it alone to see how.")
            results.append(result)
        return results

    def _repeat_notes(self, page: int, choice: Choice, bases: Sequence[Result]) -> Iterator[str]:
        offsets: dict[int, list[str]] = {}
        for hit, shown in choice.repeats:
            if hit.page == page:
                offsets.setdefault(shown.page, []).append(f"@{self._offset(shown)} (here @{self._offset(hit)})")
        for other, places in offsets.items():
            named = ", ".join(places[:_MOST_REPEATS_NAMED])
            if len(places) > _MOST_REPEATS_NAMED:
                named += f" and {len(places) - _MOST_REPEATS_NAMED} more"
            yield f"This page says the same as {one_line(bases[other].url, 200)} does at {named}."

    def _hidden_note(self, hidden: list[ScoredUnit], capped: bool) -> str:
        best = label(self._page_indexes[0].structure, self._offset(hidden[0]), brief=True)
        ways = "Add a section" if capped else "Raise max_chars, add a section"
        return f"Not shown: {len(hidden)} more, the best being {best}. {ways}, or read at an @offset without the query."

    def _offset(self, hit: ScoredUnit) -> int:
        return self._ranges[hit.page].term_index.units[hit.unit].start


def _with_each_page(question: Question) -> list[ScoredUnit]:
    """The question's hits, led by each page's best. Whoever names several pages wants to hear from each."""
    best: dict[int, ScoredUnit] = {}
    for hit in relevant(question.ranked):
        best.setdefault(hit.page, hit)
    return list(dict.fromkeys([*best.values(), *question.hits]))
