"""The ways in which a query's concept can show itself in a document, and how far each is trusted."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from typing import NamedTuple

from reader._ranking import terms
from reader._ranking.languages import language_of
from reader._ranking.query import Concept
from reader._ranking.related import related_words
from reader._ranking.term_index import TermIndex

_RELATED, _RELATED_ALONE = 0.55, 0.8
"""A stand-in counts for more in a page that never uses the word itself."""
_CORRECTED = 0.8
_CONTAINED = 0.5
_MOST_CONTAINING = 60
_MOST_CHECKED = 2_000
_COMPOUNDING = ("german", "dutch", "danish", "norwegian", "swedish", "finnish", "hungarian", "estonian")


class TermMatch(NamedTuple):
    variant: str
    """Empty for the concept itself. Otherwise equal between documents, so that its rarity can be measured in all."""
    trust: float
    counts: Mapping[int, int]
    stems: tuple[str, ...] = ()
    correction: str = ""


def term_matches(concept: Concept, index: TermIndex) -> Iterator[TermMatch]:
    """The concept itself comes first, even if it stands nowhere."""
    if concept.kind == "letters":
        yield TermMatch("", 1.0, index.count_substring(concept.text))
        return
    if concept.kind == "initials":
        yield TermMatch("", 1.0, index.count([concept.text]))
        return
    if concept.kind == "phrase":
        yield TermMatch("", 1.0, {})
        yield from _for_phrase(concept.text, index)
        return
    word, stem = concept.text, index.stem(concept.text)
    unlisted = index.count_unlisted(word) if concept.kind == "word" and not concept.is_minor else {}
    yield TermMatch("", 1.0, {**unlisted, **index.count(index.spellings(stem))}, (stem,))
    if concept.kind == "joined" or concept.is_minor:
        return
    related = related_words(language_of(word, index.language)).get(stem, ())
    trust = _RELATED if index.has(stem) else _RELATED_ALONE
    yield from (_of_stems(other, trust, index, other) for other in related if index.has(other))
    if compounds := _compounds(stem, index):
        yield _of_stems("*", _CONTAINED, index, *compounds)
    if index.has(stem) or related or unlisted:
        return
    if correction := _correct(word, index):
        yield _of_stems("?", _CORRECTED, index, index.stems[correction])._replace(correction=correction)
    yield from _run_together(word, index)


def has_name(identifier: str, index: TermIndex) -> bool:
    """Whether the page has the identifier as one word, or its pieces in a row."""
    pieces = terms.pieces(identifier)
    if index.has(index.stem("".join(pieces))) or index.count_unlisted(identifier.lower()):
        return True
    stems = [index.stem(piece) for piece in pieces]
    entries = set.intersection(*(set(index.count(index.spellings(stem))) for stem in stems))
    in_a_row = f" {' '.join(stems)} "
    return any(in_a_row in f" {' '.join(index.stem_sequence(entry))} " for entry in islice(entries, _MOST_CHECKED))


def _for_phrase(phrase: str, index: TermIndex) -> Iterator[TermMatch]:
    """Only stand-ins: the phrase's own words are concepts already."""
    for other in related_words(index.language).get(phrase, ()):
        yield _of_stems(other, _RELATED_ALONE, index, other)


def _of_stems(variant: str, trust: float, index: TermIndex, *stems: str) -> TermMatch:
    spellings = [spelling for stem in stems for spelling in index.spellings(stem)]
    return TermMatch(variant, trust, index.count(spellings if len(stems) == 1 else set(spellings)), stems)


def _run_together(word: str, index: TermIndex) -> Iterator[TermMatch]:
    """The entries that have `max retries`, for `maxretries`."""
    for at in range(3, len(word) - 2):
        pair = index.stem(word[:at]), index.stem(word[at:])
        if all(map(index.has, pair)):
            first, second = (index.count(index.spellings(stem)) for stem in pair)
            both = islice(first & second, _MOST_CONTAINING)
            counts = {entry: 1 for entry in both if pair in pairwise(index.stem_sequence(entry))}
            yield TermMatch(" ".join(pair), _CORRECTED, counts)


def _compounds(stem: str, index: TermIndex) -> list[str]:
    """Compounds that contain the stem, such as `rmtree` for `tree`, and the words of which it is itself made."""
    if len(stem) < (3 if "\u0600" <= stem < "\u0700" else 4):
        return []
    compounds = [other for other in index.all_stems if stem in other and other != stem]
    if index.language not in _COMPOUNDING and stem < "\u0600":
        compounds = [other for other in compounds if other.startswith(stem) or other.endswith(stem)]
    # Stemmers leave some endings on, which this forgives too.
    shortest = 4 if index.language in _COMPOUNDING else max(4, len(stem) - 3)
    for size in range(shortest, len(stem)):
        compounds += filter(index.has, (stem[:size], stem[-size:]) if index.language in _COMPOUNDING else [stem[:size]])
    return compounds[:_MOST_CONTAINING]


def _correct(word: str, index: TermIndex) -> str:
    """The page's word that `word` is a slip for, if any."""
    if len(word) < 5 or not word.isalpha():
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    near = process.extract(word, index.vocabulary, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
    # People seldom slip on the first letter, and short words one letter apart are mostly other words.
    return next((other for other, _, _ in near if other[0] == word[0] or len(word) > 6), "")
