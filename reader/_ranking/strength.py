"""How well a query is matched, how far down its ranking the evidence goes, and what to offer when it is weak."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from reader._markdown.blocks import Part
from reader._markdown.titles import is_entry
from reader._ranking import terms
from reader._ranking.bm25 import ScoredUnit, SearchRange
from reader._ranking.languages import FUNCTION_WORDS, language_of
from reader._ranking.related import related_words
from reader._ranking.term_index import TermIndex

# Chosen on the queries in tools/passage_queries/tuning.json and fixtures/search/, among others.
# The stronger the best match, the less those behind it can add. Behind a middling one the scores are nearly level
# and their order says little, so it is the room that ends the result.
WEAK, STRONG = 0.35, 0.75
_CUTS = (
    # From this strength on: the least share of the best score, and the most hits.
    (1.0, 0.5, 6),
    (STRONG, 0.45, 8),
    (0.62, 0.25, 30),
    (0.0, 0.25, 60),
)
_LEAST_SHARE = 0.25
_LIKELY_SHARE, _MOST_LIKELY = 0.28, 80
_MOST_BESIDE_THE_BEST = 3
_AS_GOOD = 0.995
_MOST_HITS = 10_000
_MOST_TERMS = 8
_MOST_HEADINGS = 5
_HITS_FOR_TERMS = 12
_LEAST_LIKENESS = 75


def relevant(hits: Sequence[ScoredUnit]) -> list[ScoredUnit]:
    """The hits that count as a match at all."""
    return [hit for hit in hits[:_MOST_HITS] if hit.score >= hits[0].score * _LEAST_SHARE]


def likely(hits: Sequence[ScoredUnit]) -> list[ScoredUnit]:
    """Of hits that were ranked across pages, those with a chance of being the answer that is worth their room."""
    return [hit for hit in hits[:_MOST_LIKELY] if hit.score >= hits[0].score * _LIKELY_SHARE]


def supported(hits: Sequence[ScoredUnit], strength: float, ranges: Sequence[SearchRange]) -> list[ScoredUnit]:
    """The hits that are good enough, beside the best, to be worth their room."""
    _, share, most = next(cut for cut in _CUTS if strength >= cut[0])
    matches = relevant(hits)
    good = [hit for hit in matches if hit.score >= hits[0].score * share]
    if len(good) > most:
        # Hits that are as good as the last one, such as the rows of a table, stand or fall with it.
        good = [hit for hit in good if hit.score >= good[most - 1].score * _AS_GOOD]

    def part_of(hit: ScoredUnit) -> Part:
        return ranges[hit.page].term_index.units[hit.unit].block.part

    if not good or not is_entry(part_of(good[0])):
        return good
    # What else the best hit's own API entry says needs no high score.
    beside = (hit for hit in matches[len(good) :] if part_of(hit) is part_of(hits[0]))
    return [*good, *islice(beside, _MOST_BESIDE_THE_BEST)]


def nearest_terms(index: TermIndex, keywords: Sequence[str], absent: Sequence[str], hits: Sequence[int]) -> list[str]:
    """The page's words that are spelt or meant like the absent ones, then those that mark the best hits."""
    from rapidfuzz import fuzz, process

    stems: list[str] = []
    for word in absent[:_MOST_TERMS]:
        related = related_words(language_of(word, index.language)).get(index.stem(word), ())
        stems += islice(filter(index.has, related), 2)
        alike = process.extract(word, index.vocabulary, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=2)
        stems += [index.stems[other] for other, _, _ in alike if other[:2] == word[:2]]
    counts = Counter(stem for unit in hits[:_HITS_FOR_TERMS] for stem in set(index.stem_sequence(unit)))
    shared = [stem for stem, count in counts.items() if count > 1 and len(stem) > 3 and stem.isalpha()]
    # Without this, a few hits would share mostly everyday words.
    shared = [stem for stem in shared if counts[stem] > 2 or _is_in_a_title(index, stem)]
    stems += sorted(shared, key=lambda stem: -(counts[stem] ** 2) / len(index.count(index.spellings(stem))))
    own, everyday = set(map(index.stem, keywords)), FUNCTION_WORDS.get(index.language, frozenset())
    words = (_spelling(index, stem) for stem in dict.fromkeys(stems) if stem not in own)
    return list(islice(dict.fromkeys(word for word in words if word.lower() not in everyday), _MOST_TERMS))


def nearest_parts(index: TermIndex, hits: Sequence[ScoredUnit]) -> list[Part]:
    """The headings and entries under which the hits add up to the most."""
    scores: Counter[Part] = Counter()
    seen: Counter[Part] = Counter()
    for hit in hits[:200]:
        part = index.units[hit.unit].block.part
        seen[part] += 1
        scores[part] += int(1000 * hit.score / seen[part] ** 2)
    return list(islice((part for part, _ in scores.most_common() if part.parent), _MOST_HEADINGS))


def _is_in_a_title(index: TermIndex, stem: str) -> bool:
    return max(index.count(index.spellings(stem))) >= len(index.units)


def _spelling(index: TermIndex, stem: str) -> str:
    """The stem's plainest word, or else an identifier that has it."""
    return min(index.spellings(stem), key=lambda word: (len(terms.pieces(word)), len(word), word.swapcase()))
