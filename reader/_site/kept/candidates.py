"""The sections of a kept site that are worth ranking for a question. Every section is scored, as a coarse unit."""

import sqlite3
import string
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from reader._page import Focus
from reader._ranking import terms
from reader._ranking.across_pages import (
    WEIGHTS,
    is_about_history,
    saturated,
    scale_for,
    share_of_stand_in,
    worth_of,
)
from reader._ranking.bm25 import rarity_of
from reader._ranking.languages import language_of
from reader._ranking.query import Concept, ParsedQuery
from reader._ranking.related import related_words
from reader._site.kept.index import SectionIndex
from reader._site.kept.sections import HISTORY, STEPS_OF_PRESENCE, index_terms, name_term

_MOST_SECTIONS = 120
_MOST_PAGES = 30
_CONSIDERED = 1_000
_FURTHEST_BEHIND = 14
"""In the logarithm of the odds. The ranker would not show a section that is this far behind the best."""
_SLIP_LENGTHS = range(5, 25)
_MOST_SLIPS = 3

Scores = NDArray[np.float32]


def find_candidates(index: SectionIndex, question: str, folder: str) -> dict[int, Focus]:
    """For each page by its number, the likeliest first."""
    try:
        return _Search(index, ParsedQuery(question, index.language), folder).candidates()
    except (ValueError, IndexError) as error:
        raise sqlite3.DatabaseError("the index's lists do not fit each other") from error


class _Search:
    def __init__(self, index: SectionIndex, query: ParsedQuery, folder: str) -> None:
        self._index, self._query = index, query
        arrays = index.arrays()
        self._pages, self._starts = np.frombuffer(arrays.pages, np.uint32), np.frombuffer(arrays.starts, np.uint32)
        self._priors, self._standings = (np.frombuffer(each, np.float32) for each in (arrays.priors, arrays.standings))
        self._is_searched = (self._pages > 0) & (self._presence(folder) > 0 if folder else True)
        self._rarities: dict[str, float] = {}
        self._slips_left = _MOST_SLIPS

    def candidates(self) -> dict[int, Focus]:
        words, keywords = self._score_words()
        odds = self._odds(words)
        best = np.argpartition(-odds, min(_CONSIDERED, len(odds) - 1))[:_CONSIDERED]
        best = best[odds[best] > float(odds.max()) - _FURTHEST_BEHIND]
        support = np.bincount(self._pages[best], np.exp((words[best] - words.max()) / 2))
        odds[best] += WEIGHTS.page_support * np.log(1 + support[self._pages[best]])
        by_page: dict[int, list[int]] = {}
        chosen: list[int] = []
        for section in sorted(best.tolist(), key=lambda each: (-odds[each], each)):
            page = int(self._pages[section])
            if len(chosen) < _MOST_SECTIONS and (page in by_page or len(by_page) < _MOST_PAGES):
                by_page.setdefault(page, []).append(section)
                chosen.append(section)
        # The ranker says which words no page has, so it must see each one that the site does have.
        for term in keywords:
            having = self._presence(term) * self._is_searched
            if having.any() and not having[chosen].any():
                chosen.append(int(having.argmax()))
                by_page.setdefault(int(self._pages[chosen[-1]]), []).append(chosen[-1])
        return {
            page: Focus(tuple(self._starts[at].tolist()), self._rarities, float(self._standings[page]))
            for page, at in by_page.items()
        }

    def _score_words(self) -> tuple[Scores, list[str]]:
        """How much of the query each section has, and the terms of the query's keywords."""
        scores, keywords, whole = self._zeros(), [], 0.0
        for concept in self._query.concepts:
            for term in () if concept.is_minor else _terms_of(concept, self._query.language):
                rarity = self._rarity(term)
                others = [other for other in self._stand_ins(concept, term) if self._index.frequency(other)]
                if not (others or self._index.frequency(term)):
                    continue
                stand_ins = self._zeros()
                for other in others:
                    self._add_presence(stand_ins, other, share_of_stand_in(self._rarity(other), rarity))
                worth = worth_of(concept, rarity)
                scores += worth * saturated(np.maximum(self._presence(term), stand_ins))
                if concept.is_keyword:
                    keywords.append(term)
                    whole += worth
        return scores * self._is_searched * np.float32(scale_for(whole)), keywords

    def _odds(self, words: Scores) -> Scores:
        odds = WEIGHTS.words * words + self._priors + WEIGHTS.standing * self._standings[self._pages]
        if not is_about_history(self._query):
            self._add_presence(odds, HISTORY, WEIGHTS.history)
        if self._query.may_be_a_name:
            self._add_presence(odds, name_term("".join(self._query.pieces)), WEIGHTS.named)
        return np.where(words > 0, odds, -np.inf).astype(np.float32)

    def _stand_ins(self, concept: Concept, term: str) -> list[str]:
        """Related words, or what a word that the site lacks may be a slip for."""
        if concept.kind not in ("word", "phrase"):
            return []
        word, language = concept.text, self._query.language
        if related := related_words(language_of(word, language)).get(term):
            return list(related)
        if not (self._slips_left and len(word) in _SLIP_LENGTHS and word.isalpha()) or self._index.frequency(term):
            return []
        self._slips_left -= 1
        return sorted({terms.stem(near, language) for near in _one_slip_from(word)})

    def _rarity(self, term: str) -> float:
        if term not in self._rarities:
            self._rarities[term] = rarity_of(self._index.frequency(term), self._index.sections)
        return self._rarities[term]

    def _presence(self, term: str) -> Scores:
        presence = self._zeros()
        self._add_presence(presence, term, 1)
        return presence

    def _add_presence(self, scores: Scores, term: str, weight: float) -> None:
        sections, steps = self._index.postings(term)
        scores[np.frombuffer(sections, np.uint32)] += np.frombuffer(steps, np.uint8) * (weight / STEPS_OF_PRESENCE)

    def _zeros(self) -> Scores:
        return np.zeros(len(self._pages), np.float32)


def _terms_of(concept: Concept, language: str) -> list[str]:
    if concept.kind == "phrase" or (len(concept.text) <= 2 and terms.UNSPACED_RUN.fullmatch(concept.text)):
        return [concept.text]
    if concept.kind == "letters":
        return index_terms(concept.text, language)
    return [terms.stem(concept.text.lower(), language)]


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:]))
