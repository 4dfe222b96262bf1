"""One question's ranking of some stretches of pages, and what there is to say about how well it is answered."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from reader._markdown.titles import without_parameters
from reader._page import Page
from reader._ranking import terms
from reader._ranking.bm25 import Ranking, SearchRange, demote_repeats
from reader._ranking.languages import language_of
from reader._ranking.related import related_words
from reader._ranking.strength import (
    WEAK,
    likely,
    nearest_parts,
    nearest_terms,
    supported,
)
from reader._result import one_line
from reader._views.page_index import PageIndex
from reader._views.sections import ELSEWHERE

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder

_CODE_NAME = re.compile(r"[a-z]{2,}[A-Z][a-z]|.*[_-]")
"""An identifier that is no product's name, as PostgreSQL and macOS are."""
_MOST_NAMED = 8
_HITS_WITHOUT_THE_SUBJECT = 3
_REST_MATCHED, _HITS_FOR_THE_REST = 0.5, 15
"""A question whose other words match well may have had the unknown one only as an aside."""
_UNITS_OF_A_WHOLE_VOCABULARY = 3_000
"""So much text has all the common words of its field, and one that it lacks is a subject that it does not cover."""


class Question:
    def __init__(
        self,
        text: str,
        page_indexes: Sequence[PageIndex],
        ranges: Sequence[SearchRange],
        embedder: "Embedder | None",
        sources: Sequence[Page] = (),
    ) -> None:
        """`sources` are the pages themselves, if they are one body of text in which the answer may be anywhere."""
        self._page_indexes, self._ranges = page_indexes, ranges
        self._ranking = Ranking(ranges, text)
        self.query = self._ranking.query
        hits = self._ranking.hits
        self._sharing_words = {hit.page for hit in hits}
        if sources:
            from reader._ranking.across_pages import rank_across_pages

            hits = rank_across_pages(self._ranking, [each.term_index for each in ranges], sources)
        # An English model only adds noise to other languages.
        if embedder and (self.query.is_english or embedder.is_multilingual):
            from reader._ranking.fusion import fuse
            from reader._ranking.semantic import PageVectors

            vectors = [PageVectors(each.store_key, each.once("vectors", dict)) for each in page_indexes]
            hits = fuse(hits, self._ranking, ranges, vectors, embedder)
        self.ranked = demote_repeats(hits, ranges)
        self.matching = self._sharing_words | {hit.page for hit in hits}
        self.hits = likely(self.ranked) if sources else supported(self.ranked, self._ranking.strength, ranges)
        self._unknown = [word for word in self._lacked_by(0) if all(word in self._lacked_by(at) for at in self._pages)]
        lacks_half = 2 * len(self._unknown) >= max(len(set(self.query.keywords)), 1)
        # Whoever asks a site a question does not know its words, so one that it lacks is no reason to stop early.
        is_aside = bool(sources) and self.query.is_question and not lacks_half and not self._lacks_a_name()
        if self._lacks_the_subject() and not is_aside:
            is_rest_matched = self.query.is_question and self._ranking.strength >= _REST_MATCHED
            self.hits = self.hits[: _HITS_FOR_THE_REST if is_rest_matched else _HITS_WITHOUT_THE_SUBJECT]
        self.is_weak = self._ranking.strength < WEAK or lacks_half or self._lacks_the_subject()

    def explain(self, page: int, dropped: str, is_alone: bool) -> Iterator[str]:
        """Notes on one page. Where a question has company, they name it."""
        page_index, (index, start, end) = self._page_indexes[page], self._ranges[page]
        scores, lacked = self._ranking.pages[page], self._lacked_by(page)
        if page not in self.matching:
            yield f"No passage matches {one_line(self.query.text, 100)!r} in {page_index.describe(start, end)}."
            if (
                end - start < page_index.size
                and Ranking([SearchRange(index, 0, page_index.size)], self.query.text).hits
            ):
                yield ELSEWHERE
            elif len(self._ranges) == 1 and (offer := self._offer(page)):
                yield offer
        else:
            yield from self._explain_match(page, "" if is_alone else f" for {one_line(self.query.text, 60)!r}")
        if page not in self._sharing_words:
            lacked = [*scores.absent, *terms.UNSPACED_RUN.findall(self.query.text)]
        if dropped and lacked:
            left_out = terms.normal(dropped).lower()
            if there := [word for word in lacked[:_MOST_NAMED] if _has_word(left_out, word.lower(), index.language)]:
                yield f"Only in parts that extraction left out, such as menus: {_listed(there)}. Read with whole_page."

    def explain_together(self) -> Iterator[str]:
        """Notes on all the pages as one body of text."""
        if self._unknown and (self.is_weak or not self.query.is_question):
            yield f"None of the pages that were read has: {_listed(self._unknown)}."
        if self.is_weak and self.hits:
            yield f"The match is weak, so these passages may not answer. {self._offer(self.hits[0].page)}".rstrip()

    @property
    def _pages(self) -> range:
        return range(len(self._ranges))

    def _explain_match(self, page: int, for_question: str) -> Iterator[str]:
        scores, lacked = self._ranking.pages[page], self._lacked_by(page)
        if corrected := [f"{word} (read as {read_as})" for word, read_as in scores.absent.items() if read_as]:
            yield f"Not in the page's text: {_listed(corrected)}."
        is_by_meaning = page not in self._sharing_words or (self.query.lacks_all(scores.absent) and not corrected)
        if is_by_meaning:
            yield (
                f"None of the query's words is in the text{for_question}. "
                "These passages only have related words or a like meaning."
            )
        # A question in plain words nearly always has one that its answer lacks.
        elif lacked and (self.is_weak or not self.query.is_question):
            yield f"Not in the page's text: {_listed(lacked)}."
        if self.is_weak and page == self.hits[0].page:
            yield f"The match{for_question} is weak, so it may not be the answer. {self._offer(page)}".rstrip()
        if outside := [word for word in scores.outside if not self._is_everyday(word)]:
            yield f"Only elsewhere on the page: {_listed(outside)}. Search it without a section, fragment or offset."

    def _offer(self, page: int) -> str:
        index, hits = self._ranges[page].term_index, [hit for hit in self.ranked[:1000] if hit.page == page]
        absent = list(self._ranking.pages[page].absent)
        words = nearest_terms(index, self.query.keywords, absent, [hit.unit for hit in hits])
        titles = dict.fromkeys(one_line(without_parameters(part.title), 50) for part in nearest_parts(index, hits))
        offers = [f"Ask again in the page's words; its nearest are: {_listed(words)}."] if words else []
        return " ".join([*offers, f"Nearest headings: {'; '.join(titles)}."] if titles else offers)

    def _lacked_by(self, page: int) -> list[str]:
        """The query's names and words that a page lacks, but for slips and for everyday words."""
        scores = self._ranking.pages[page]
        pieces = {piece for name in scores.absent_names for piece in terms.pieces(name)}
        words = [word for word, read_as in scores.absent.items() if not (read_as or word in pieces)]
        return [*scores.absent_names, *(word for word in words if not self._is_everyday(word))]

    def _lacks_a_name(self) -> bool:
        return any(word in self.query.identifiers and _CODE_NAME.match(word) for word in self._unknown)

    def _lacks_the_subject(self) -> bool:
        if self._lacks_a_name():
            return True
        uncommon = [word for word in self._unknown if not self._has_stand_ins(word)]
        is_large = sum(len(each.term_index.units) for each in self._ranges) >= _UNITS_OF_A_WHOLE_VOCABULARY
        return bool(uncommon) and (is_large or 2 * len(uncommon) >= len(set(self.query.keywords)))

    def _is_everyday(self, word: str) -> bool:
        """A question's everyday words are not expected in its answer, so their absence tells nothing."""
        return self.query.is_question and self._has_stand_ins(word)

    def _has_stand_ins(self, word: str) -> bool:
        language = language_of(word, self.query.language)
        return terms.stem(word, language) in related_words(language)


def _listed(words: Sequence[str]) -> str:
    return one_line(", ".join(words[:_MOST_NAMED]), 200)


def _has_word(text: str, word: str, language: str) -> bool:
    if terms.UNSPACED_RUN.match(word):
        return word in text
    stem = terms.stem(word, language)
    start = re.escape(word[: max(len(stem) - 1, 3)])
    return any(
        terms.stem(found, language) == stem for found in set(re.findall(rf"{start}(?<!\w{start})\w{{0,30}}", text))
    )
