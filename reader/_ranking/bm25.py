"""Ranks the units of one or several documents for a query: BM25 over text and path, then phrases and proximity."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from reader._markdown.blocks import Part
from reader._ranking.query import Concept, ParsedQuery
from reader._ranking.term_index import TermIndex
from reader._ranking.term_matches import TermMatch, has_name, term_matches

# Chosen on tools/passage_queries/tuning.json.
_LENGTH_BIAS = 0.62
_NEIGHBOUR = 0.25
# What a word in a title counts for: in its leading unit, in its other units, and in those of its subsections.
_TITLE_FIRST, _TITLE_LATER, _TITLE_ABOVE = 2.5, 0.8, 0.25
_LEAD, _CODE, _ONLY_A_LINK, _REPEATED = 1.3, 0.6, 0.4, 0.6
_STUB, _STUB_CHARS = 0.2, 30
"""For a line such as "Example:" that matches only through its title or neighbours."""
_PROXIMITY = 0.3
_OPENING_UNITS = 3
_MOST_NAMED = 4
_RERANKED = 80
_RAREST = 2


class SearchRange(NamedTuple):
    term_index: TermIndex
    start: int
    end: int


class ScoredUnit(NamedTuple):
    score: float
    page: int
    unit: int


class FoundConcept(NamedTuple):
    concept: Concept
    by_page: list[list[TermMatch]]
    rarities: Mapping[str, float]
    """Of each variant, in all the pages together."""


class Ranking:
    """Word rarity is measured over all the pages together, so that scores can be compared between them."""

    def __init__(self, ranges: Sequence[SearchRange], text: str) -> None:
        languages = [searched.term_index.language for searched in ranges]
        self.query = ParsedQuery(text, max(languages, key=languages.count))
        self.pages = [PageScores(searched) for searched in ranges]
        total = sum(len(searched.term_index.units) for searched in ranges)
        attainable = 0.0
        self.matches: list[FoundConcept] = []
        for concept in self.query.concepts:
            seen = [list(term_matches(concept, searched.term_index)) for searched in ranges]
            rarities = _rarities(seen, total)
            self.matches.append(FoundConcept(concept, seen, rarities))
            for page_scores, matches in zip(self.pages, seen, strict=True):
                page_scores.add(concept, matches, rarities)
            if concept.is_keyword:
                attainable += concept.weight * min(rarities[""], rarity_of(_RAREST, total))
        for page_scores in self.pages:
            page_scores.check_names(self.query.identifiers)
        hits = [
            ScoredUnit(score, page, unit)
            for page, page_scores in enumerate(self.pages)
            for unit, score in page_scores.scores()
        ]
        hits.sort(key=best_first)
        hits[:_RERANKED] = [
            ScoredUnit(score + self.pages[page].closeness(unit), page, unit) for score, page, unit in hits[:_RERANKED]
        ]
        self.hits = sorted(hits, key=best_first)
        if self.query.may_be_a_name:
            self._raise_named(ranges)
        self.strength = self.hits[0].score / attainable if self.hits and attainable else 0.0
        """The best score, as a share of the weight of the query's words. A sentence that has them all gets over 0.5."""

    def _raise_named(self, ranges: Sequence[SearchRange]) -> None:
        """A query that is an entry's name wants that entry's opening, before all the places that mention it."""
        named: dict[tuple[int, Part], float] = {}
        for _, page, unit in self.hits[: _RERANKED * 3]:
            part = ranges[page].term_index.units[unit].block.part
            if (page, part) not in named:
                named[page, part] = self.query.names(part)
        raised = {}
        for page, part in sorted(filter(named.get, named), key=named.__getitem__, reverse=True)[:_MOST_NAMED]:
            index, start, end = ranges[page]
            lead, within = index.leads[part], index.units_in(max(start, part.start), min(end, part.end))
            for step, unit in enumerate(range(lead, lead + _OPENING_UNITS)):
                if unit in within:
                    raised[page, unit] = self.hits[0].score * (1 + named[page, part] * 0.3 - step * 0.15)
        if raised:
            scores = {(page, unit): score for score, page, unit in self.hits}
            scores |= {key: max(score, scores.get(key, 0)) for key, score in raised.items()}
            self.hits = sorted((ScoredUnit(score, *key) for key, score in scores.items()), key=best_first)


def best_first(hit: ScoredUnit) -> tuple[float, int, int]:
    return -hit.score, hit.page, hit.unit


def demote_repeats(hits: list[ScoredUnit], ranges: Sequence[SearchRange]) -> list[ScoredUnit]:
    """Manuals repeat a sentence under several entries. Its second showing tells less than something new."""
    said, demoted = set(), []
    for hit in hits[:_RERANKED]:
        sentence = hit.page, ranges[hit.page].term_index.texts[hit.unit].strip()[:120]
        demoted.append(hit._replace(score=hit.score * _REPEATED) if sentence in said else hit)
        said.add(sentence)
    return sorted(demoted + hits[_RERANKED:], key=best_first)


class PageScores:
    """One page's scores, as the query's concepts are added."""

    def __init__(self, searched: SearchRange) -> None:
        self._index, self._start, self._end = searched
        self._scores: defaultdict[int, float] = defaultdict(float)
        self._weights: dict[str, tuple[str, float]] = {}
        """For each stem that was found: the query's word that it stands for, and its weight."""
        self._mentioning: set[int] = set()
        self._is_matched = False
        self.outside: list[str] = []
        """The query's words that the page has, but not the stretch that is searched."""
        self.absent: dict[str, str] = {}
        """The query's words that stand nowhere in the page, with the spelling that each was read as, if any."""
        self.absent_names: list[str] = []
        """The query's identifiers that the page has in no spelling, though it may have each of their pieces."""

    def check_names(self, identifiers: Sequence[str]) -> None:
        self.absent_names = [name for name in identifiers if not has_name(name, self._index)]

    def add(self, concept: Concept, matches: list[TermMatch], rarities: Mapping[str, float]) -> None:
        best: dict[int, float] = {}
        is_keyword = concept.kind == "word" and not concept.is_minor
        for match in matches:
            weight = concept.weight * match.trust * rarities[match.variant]
            presences = _presence(match.counts, self._index)
            if is_keyword and not match.variant and presences and not any(map(self._is_searched, presences)):
                self.outside.append(concept.text)
            for unit, presence in presences.items():
                if (score := weight * presence / (presence + 1)) > best.get(unit, 0):
                    best[unit] = score
            self._mentioning.update(() if concept.is_minor else match.counts)
            for stem in match.stems if is_keyword else ():
                if weight > self._weights.get(stem, ("", 0))[1]:
                    self._weights[stem] = concept.text, weight
        for unit, score in best.items():
            self._scores[unit] += score
        self._is_matched = self._is_matched or (not concept.is_minor and any(map(self._is_searched, best)))
        if is_keyword and not matches[0].counts:
            self.absent[concept.text] = max(match.correction for match in matches)

    def scores(self) -> Iterator[tuple[int, float]]:
        for unit, score in self._scores.items() if self._is_matched else ():
            if self._is_searched(unit):
                yield unit, score * self.prior(unit)

    def _is_searched(self, unit: int) -> bool:
        start, end, _ = self._index.units[unit]
        return end > self._start and start < self._end

    def prior(self, unit: int) -> float:
        """An entry's first sentence says what it is for. Code and tables of contents name much and explain little."""
        units, text = self._index.units, self._index.texts[unit]
        block = units[unit].block
        if block.kind == "code":
            return _CODE
        if is_only_a_link(text):
            return _ONLY_A_LINK
        if self._index.leads[block.part] == unit:
            return _LEAD
        return _STUB if len(text) < _STUB_CHARS and unit not in self._mentioning else 1

    def closeness(self, unit: int) -> float:
        """A bonus for each pair of the query's words that stand together, in the unit or in its title."""
        index, weights = self._index, self._weights
        entry = index.title_entries.get(index.units[unit].block.part)
        title = [] if entry is None else index.stem_sequence(entry)
        pairs: dict[frozenset[str], float] = {}
        for stems in (index.stem_sequence(unit), title):
            found = [(at, *weights[stem]) for at, stem in enumerate(stems) if stem in weights]
            for (at, word, weight), (next_at, next_word, next_weight) in pairwise(found):
                if word != next_word:
                    pair = frozenset((word, next_word))
                    pairs[pair] = max(pairs.get(pair, 0), min(weight, next_weight) / (next_at - at))
        return _PROXIMITY * sum(pairs.values())


def is_only_a_link(text: str) -> bool:
    return text.rstrip().endswith("]") and text.lstrip(" -*").startswith("[")


def _rarities(seen: list[list[TermMatch]], total: int) -> dict[str, float]:
    """The inverse frequency of each variant of a concept. A stand-in is never rarer than the word itself."""
    counts: defaultdict[str, int] = defaultdict(int)
    for page in seen:
        for match in page:
            counts[match.variant] += len(match.counts)
    frequencies = {variant: max(count, counts[""]) for variant, count in counts.items()}
    return {variant: rarity_of(count, total) for variant, count in frequencies.items()}


def rarity_of(count: int, total: int) -> float:
    return math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))


def _presence(counts: Mapping[int, int], index: TermIndex) -> dict[int, float]:
    """How strongly each unit is about a word: by its own text, its neighbours' and the titles above it."""
    units, presence = index.units, defaultdict[int, float](float)
    for entry, count in counts.items():
        if entry < len(units):
            length = max(len(index.texts[entry]) / index.mean_length, 0.4)
            presence[entry] += count / (1 - _LENGTH_BIAS + _LENGTH_BIAS * length)
            for other in index.neighbours[entry]:
                presence[other] += _NEIGHBOUR
            continue
        part = index.part_of(entry)
        brevity = min(1.0, 40 / len(index.texts[entry])) ** 0.7
        covered = index.units_in(part.start, part.end)
        lead = index.leads.get(part, covered.start)
        for unit in covered:
            later = _TITLE_LATER if units[unit].block.part is part else _TITLE_ABOVE
            presence[unit] += brevity * (_TITLE_FIRST if unit == lead else later)
    return presence
