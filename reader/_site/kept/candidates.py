"""The sections of a kept site that are worth ranking for a question."""

import string
from collections import defaultdict
from collections.abc import Iterator

from reader._page import Focus
from reader._ranking import terms
from reader._ranking.languages import language_of
from reader._ranking.query import ParsedQuery
from reader._ranking.related import related_words
from reader._site.kept.index import SectionIndex
from reader._site.kept.sections import index_terms

# Chosen on tools/passage_queries/tuning.json. Twice as many candidates answered no more.
_BY_OWN_WORDS = 40
_WITH_STAND_INS = 40
_OWN_WEIGHT = 2
_PAGE_WEIGHT = 0.4
_MOST_POSTINGS = 60_000
"""A search takes time for each section that has a term, so the commonest terms are dropped past this many."""
_MOST_TERMS = 120
_RARE_SECTIONS = 300
_SLIP_LENGTHS = range(5, 25)
_MOST_SLIPS = 3


def find_candidates(index: SectionIndex, question: str, folder: str) -> dict[int, Focus]:
    """For each page by its number, the likeliest first."""
    query = ParsedQuery(question, index.language)
    own = {term: count for term in _own_terms(query) if (count := index.frequency(term))}
    stand_ins = {term: count for term in _stand_ins(query, index) - own.keys() if (count := index.frequency(term))}
    wanted = _affordable(own, _MOST_POSTINGS)
    found = [index.search(wanted, _BY_OWN_WORDS, folder)]
    if extra := _affordable(stand_ins, _MOST_POSTINGS // 2):
        weighted = _affordable(own, _MOST_POSTINGS // _OWN_WEIGHT) * _OWN_WEIGHT
        found.append(index.search([*weighted, *extra], _WITH_STAND_INS, folder))
    shares: defaultdict[int, dict[int, float]] = defaultdict(dict)
    ranked = [(rank, hit, hits[0].score or 1) for hits in found for rank, hit in enumerate(hits)]
    for _, (page, start, score), best in sorted(ranked):
        shares[page][start] = max(shares[page].get(start, 0), score / best)
    # The ranker says which words no page has, so it must see each rare one that the site does have.
    rare = [hit for term in wanted if own[term] <= _RARE_SECTIONS for hit in index.search([term], 1, folder)]
    for page, start, _ in rare:
        shares[page].setdefault(start, 0)
    evidence = {page: sum(share**3 for share in sections.values()) for page, sections in shares.items()}
    most = max(evidence.values(), default=0) or 1
    return {
        page: Focus(tuple(shares[page]), 1 + _PAGE_WEIGHT * (evidence[page] / most) ** 0.5)
        for page in dict.fromkeys([*list(shares)[:1], *(hit.page for hit in rare), *shares])
    }


def _own_terms(query: ParsedQuery) -> Iterator[str]:
    for concept in query.concepts:
        if concept.kind == "letters" and not concept.is_minor:
            is_gram = len(concept.text) <= 2 and terms.UNSPACED_RUN.fullmatch(concept.text)
            yield from [concept.text] if is_gram else index_terms(concept.text, query.language)
        elif concept.kind in ("word", "joined") and not concept.is_minor:
            yield terms.stem(concept.text, query.language)


def _stand_ins(query: ParsedQuery, index: SectionIndex) -> set[str]:
    """Related words, acronyms, and what a word that the site lacks may be a slip for."""
    found, unknown = set[str](), []
    for text, kind, _, is_minor in query.concepts:
        if kind == "initials":
            found.add(terms.stem(text.lower(), query.language))
        elif kind in ("word", "phrase") and not is_minor:
            stem = text if kind == "phrase" else terms.stem(text, query.language)
            found.update(related := related_words(language_of(text, query.language)).get(stem, ()))
            if not related and len(text) in _SLIP_LENGTHS and text.isalpha() and not index.frequency(stem):
                unknown.append(text)
    return found | {terms.stem(near, query.language) for word in unknown[:_MOST_SLIPS] for near in _one_slip_from(word)}


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:]))


def _affordable(frequencies: dict[str, int], postings: int) -> list[str]:
    """The rarest terms, and always one."""
    chosen: list[str] = []
    for term in sorted(frequencies, key=lambda each: (frequencies[each], each))[:_MOST_TERMS]:
        postings -= frequencies[term]
        if chosen and postings < 0:
            break
        chosen.append(term)
    return chosen
