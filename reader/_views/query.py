"""The view for `query`: the best passages of one page, or of several under one budget."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reader._ranking import terms
from reader._ranking.bm25 import Ranking, ScoredUnit, SearchRange, demote_repeats
from reader._ranking.languages import language_of
from reader._ranking.related import related_words
from reader._result import Excerpt, Result, one_line
from reader._views.page_index import PageIndex
from reader._views.passages import Choice, choose, join, relevant
from reader._views.sections import ELSEWHERE, label

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder

_MOST_NAMED = 8


class QueryView:
    """One query's ranking of some stretches of pages."""

    def __init__(
        self, stretches: Sequence[tuple[PageIndex, int, int]], query: str, embedder: "Embedder | None"
    ) -> None:
        self._page_indexes = [page_index for page_index, _, _ in stretches]
        self._ranges = [SearchRange(page_index.term_index, start, end) for page_index, start, end in stretches]
        self._ranking = Ranking(self._ranges, query)
        self._query = self._ranking.query
        hits = self._ranking.hits
        self._sharing_words = {hit.page for hit in hits}
        # An English model only adds noise to other languages.
        if embedder and (self._query.is_english or embedder.is_multilingual):
            from reader._ranking.fusion import fuse
            from reader._ranking.semantic import PageVectors

            vectors = [PageVectors(each.store_key, each.once("vectors", dict)) for each in self._page_indexes]
            hits = fuse(self._ranking, self._ranges, vectors, embedder)
        self._hits = relevant(demote_repeats(hits, self._ranges))
        self._matching = {hit.page for hit in hits}

    def choose(self, room: int, most: int) -> Choice:
        return choose(self._ranges, self._hits, self._query.marks, room, most)

    def explain(self, page: int, dropped: str) -> Iterator[str]:
        """Notes on the words that a page lacks, and on a page without any match."""
        page_index, (index, start, end), query = self._page_indexes[page], self._ranges[page], self._query
        absent = self._ranking.pages[page].absent
        wanted = [word for word in absent if not self._is_everyday(word)]
        if page not in self._matching:
            yield f"No passage matches {one_line(query.text, 100)!r} in {page_index.describe(start, end)}."
            if end - start < page_index.size and Ranking([SearchRange(index, 0, page_index.size)], query.text).hits:
                yield ELSEWHERE
        elif page not in self._sharing_words or (query.lacks_all(absent) and not any(absent.values())):
            yield "None of the query's words is in the text. These passages only have related words or a like meaning."
        elif wanted:
            named = [f"{word} (read as {absent[word]})" if absent[word] else word for word in wanted[:_MOST_NAMED]]
            yield f"Not in the page's text: {one_line(', '.join(named), 200)}."
        outside = [word for word in self._ranking.pages[page].outside if not self._is_everyday(word)]
        if outside and page in self._matching:
            words = one_line(", ".join(outside[:_MOST_NAMED]), 200)
            yield f"Only elsewhere on the page: {words}. QueryView it without a section, fragment or offset."
        if page not in self._sharing_words:
            wanted = [*absent, *terms.UNSPACED_RUN.findall(query.text)]
        if dropped and wanted:
            left_out = terms.normal(dropped).lower()
            if there := [word for word in wanted[:_MOST_NAMED] if _has_word(left_out, word, index.language)]:
                words = one_line(", ".join(there), 100)
                yield f"Only in parts that extraction left out, such as menus: {words}. Read with whole_page."

    def _is_everyday(self, word: str) -> bool:
        """A question's everyday words are not expected in its answer, so their absence tells nothing."""
        language = language_of(word, self._query.language)
        return self._query.is_question and terms.stem(word, language) in related_words(language)

    def build(self, bases: Sequence[Result], room: int, most: int) -> list[Result]:
        choice, results = self.choose(room, most), []
        for page, base in enumerate(bases):
            passages = [passage for passage in choice.passages if passage.page == page]
            hidden = [hit for hit in choice.hidden if hit.page == page]
            result = replace(
                base,
                view="passages",
                content=join(passages),
                passages=tuple(Excerpt(passage.path, passage.offset, passage.end) for passage in passages),
                hidden=len(hidden),
            )
            if hidden and len(bases) > 1:
                result = result.noting(f"Query this page alone for its other {len(hidden)} passages.")
            elif hidden:
                result = result.noting(self._hidden_note(hidden, capped=0 < most <= len(passages)))
            elif page not in self._matching:
                spare = room if len(bases) == 1 else room // len(bases) // 4
                result = replace(
                    result, outline=self._page_indexes[page].outline(base.offset, base.end, spare).headings
                )
            elif not passages:
                result = result.noting("This page matches weakly, or repeats another. Query it alone to see how.")
            results.append(result)
        return results

    def _hidden_note(self, hidden: list[ScoredUnit], capped: bool) -> str:
        index = self._ranges[0].term_index
        best = label(index.structure, index.units[hidden[0].unit].start, brief=True)
        return (
            f"Not shown: {len(hidden)} more, the best being {best}. "
            f"Raise {'max_matches' if capped else 'max_chars'}, add a section, or read at an @offset without the query."
        )


def _has_word(text: str, word: str, language: str) -> bool:
    if terms.UNSPACED_RUN.match(word):
        return word in text
    stem = terms.stem(word, language)
    start = re.escape(word[: max(len(stem) - 1, 3)])
    return any(
        terms.stem(found, language) == stem for found in set(re.findall(rf"{start}(?<!\w{start})\w{{0,30}}", text))
    )
