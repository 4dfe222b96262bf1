"""Adds likeness of meaning to the ranking by words.

Only some units are embedded: the best by words and, if those are few, the leading ones of the rest. That ranks as
well as embedding a whole manual, and takes the same time for a page of any size.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from reader._markdown.inline import plain
from reader._ranking.bm25 import Ranking, ScoredUnit, SearchRange, best_first
from reader._ranking.semantic import Embedder, PageTexts, PageVectors
from reader._ranking.term_index import TermIndex

_MEANING, _MEANING_IN_QUESTIONS = 0.25, 0.4
_CANDIDATES, _CANDIDATES_WITHOUT_MATCH = 160, 600
_LEAST_LIKENESS = 0.3
"""Without a word in common, a lower cosine than this is no match."""


def fuse(
    hits: Sequence[ScoredUnit],
    ranking: Ranking,
    ranges: Sequence[SearchRange],
    vectors: Sequence[PageVectors],
    embedder: Embedder,
) -> list[ScoredUnit]:
    by_words = {(page, unit): score / hits[0].score for score, page, unit in hits}
    rest = filter(None, chain.from_iterable(zip_longest(*map(_leads_first, range(len(ranges)), ranges))))
    everything = chain(by_words, (key for key in rest if key not in by_words))
    chosen: list[list[int]] = [[] for _ in ranges]
    for page, unit in islice(everything, _CANDIDATES if hits else _CANDIDATES_WITHOUT_MATCH):
        chosen[page].append(unit)
    documents = [
        PageTexts([_text(searched.term_index, unit) for unit in units], known)
        for searched, units, known in zip(ranges, chosen, vectors, strict=True)
    ]
    likeness = {
        (page, unit): cosine
        for page, cosines in enumerate(embedder.likeness(ranking.query.text, documents))
        for unit, cosine in zip(chosen[page], cosines, strict=True)
        if (page, unit) in by_words or cosine >= _LEAST_LIKENESS
    }
    ordered = sorted(likeness.values())
    low = ordered[len(ordered) // 5] if len(ordered) > 20 else 0
    weight = _MEANING_IN_QUESTIONS if ranking.query.is_question else _MEANING
    scores = {key: (1 - weight) * score for key, score in by_words.items()}
    for (page, unit), cosine in likeness.items():
        share = max(cosine - low, 0) / max(ordered[-1] - low, 1e-6)
        scores[page, unit] = scores.get((page, unit), 0) + weight * share * ranking.pages[page].prior(unit)
    return sorted((ScoredUnit(score, *key) for key, score in scores.items() if score), key=best_first)


def _leads_first(page: int, searched: SearchRange) -> Iterator[tuple[int, int]]:
    index, start, end = searched
    leads = set(index.leads.values())
    return ((page, unit) for unit in sorted(index.units_in(start, end), key=lambda unit: unit not in leads))


def _text(index: TermIndex, unit: int) -> str:
    return f"{index.units[unit].block.part.title[:80]}: {plain(index.texts[unit][:1000])}"
