"""Orders the hits of many pages by how likely each is to be the answer.

Among a site's thousands of sentences, many have a question's words. What tells them apart is whether the section and
the page around one have the other words, whether it is the kind of sentence that explains, and where it stands.
"""

import math
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import mul
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from reader._markdown.blocks import Part
from reader._markdown.titles import is_entry
from reader._page import Page
from reader._ranking import terms
from reader._ranking.bm25 import FoundConcept, Ranking, ScoredUnit, best_first, is_only_a_link
from reader._ranking.query import Concept, ParsedQuery
from reader._ranking.term_index import TermIndex
from reader._ranking.term_matches import TermMatch

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

Amount = TypeVar("Amount", float, "NDArray[float32]")


class Signs(NamedTuple):
    """What speaks for a hit or against it. Weighted, they add up to the logarithm of its odds."""

    words: float
    """How much of the query it has, with its titles and its section."""
    word_order: float
    """Neighbours in the query that follow each other in it."""
    first_score: float
    """As a share of the best in the first ranking."""
    early: float
    """How soon the first of the query's words comes."""
    named: float
    """It opens the entry whose name is the query."""
    lead: float
    opens_block: float
    in_entry: float
    symbols: float
    """The share of its characters that are digits and punctuation."""
    code: float
    short: float
    pointer: float
    """It only sends the reader elsewhere, or says in which version something came."""
    history: float
    """Its page is a list of changes, and the query is not about those."""
    standing: float
    """How much the rest of a kept site links to its page."""
    page_support: float
    """What the page's hits come to together."""


# Fitted as in tools/fit_research.py.
WEIGHTS = Signs(
    words=0.61,
    word_order=0.13,
    first_score=2.17,
    early=0.87,
    named=3.34,
    lead=0.18,
    opens_block=0.78,
    in_entry=0.37,
    symbols=-5.63,
    code=-1.66,
    short=-1.18,
    pointer=-1.53,
    history=-2.13,
    standing=0.57,
    page_support=0.44,
)

# What a word counts for beside one in a unit of the usual length, by where it stands.
_IN_TITLE, IN_TITLE_OF_LEAD, IN_TITLE_ABOVE, _IN_SECTION, IN_PAGE_NAME = 1.2, 3.0, 0.38, 0.95, 0.8
_HALF_PRESENT = 0.65
_LENGTH_BIAS = 0.42
_SECTION_CHARS = 500
_LEAST_WORTH = 2.0
"""Added to each word's rarity: to have all of a question's words says more than to have its one odd word."""
_MOST_RARITY = 9
_STAND_IN, _COMPOUND = 0.9, 0.4
_WORTH_OF_KINDS = {"joined": 0.3, "initials": 0.15}
_CANDIDATES = 500
_ORDER_REACH = 4
_SHORT_CHARS = 50
_OPENING_UNITS = 3
_ODDS_SCALE = 6.0
"""Scores are odds to the power of one over this, so that their shares compare with those of the first ranking."""

_WITHOUT_SYMBOLS = str.maketrans("", "", string.digits + string.punctuation)
_POINTER = re.compile(r"\W*(?:See|(?:New|Changed|Added) in|Example|For example)\b")
_HISTORY_PAGE = re.compile(
    r"""
    /(?: what-?s[-_]?new | change-?logs? | changes | release(?:s|[-_]?notes?)? | relnotes | announce )
    (?: [-_]?v?\d | \.html?$ | / | $ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_HISTORY = re.compile(
    r"""
      \d\.\d | \bv\d
    | \b(?: versions? | releases?d? | changelog | changed | added | introduced | deprecated | removed | upgrad\w+
          | new[ ]in | what.?s[ ]new )\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def rank_across_pages(ranking: Ranking, indexes: Sequence[TermIndex], pages: Sequence[Page]) -> list[ScoredUnit]:
    """The first ranking's best hits, with new scores of which the best is 1."""
    odds = [sum(map(mul, WEIGHTS, signs)) for signs in signs_of_hits(ranking, indexes, pages)]
    best = max(odds, default=0)
    scored = zip(odds, ranking.hits, strict=False)
    return sorted((hit._replace(score=math.exp((each - best) / _ODDS_SCALE)) for each, hit in scored), key=best_first)


def signs_of_hits(ranking: Ranking, indexes: Sequence[TermIndex], pages: Sequence[Page]) -> list[Signs]:
    hits = ranking.hits[:_CANDIDATES]
    site_rarities = next((page.focus.rarities for page in pages if page.focus), {})
    concepts = _weighted(ranking.matches, site_rarities)
    readers = {at: _PageSigns(ranking.query, concepts, at, indexes[at], pages[at]) for at in {hit.page for hit in hits}}
    signs = [readers[page].of(unit, score / hits[0].score) for score, page, unit in hits]
    most = max((each.words for each in signs), default=0)
    support = defaultdict[int, float](lambda: 0.05)
    for hit, each in zip(hits, signs, strict=True):
        support[hit.page] += math.exp((each.words - most) / 2)
    return [each._replace(page_support=math.log(support[hit.page])) for hit, each in zip(hits, signs, strict=True)]


def is_history(url: str) -> bool:
    """Release notes name every feature, and explain how things once were."""
    return bool(_HISTORY_PAGE.search(urlsplit(url).path))


def is_about_history(query: ParsedQuery) -> bool:
    return bool(_ABOUT_HISTORY.search(query.text))


def worth_of(concept: Concept, rarity: float) -> float:
    return concept.weight * _WORTH_OF_KINDS.get(concept.kind, 1) * (min(rarity, _MOST_RARITY) + _LEAST_WORTH)


def scale_for(whole_worth: float) -> float:
    """A long query's scores lie further apart than its evidence warrants."""
    return math.pow(20 / (whole_worth + 3), 0.7)


def saturated(presence: Amount) -> Amount:
    return presence / (presence + _HALF_PRESENT)


def brevity_of(title: str) -> float:
    """A word in a long signature is less what its entry is about."""
    return math.pow(40 / max(len(title), 40), 0.7)


def share_of_symbols(text: str) -> float:
    return 1 - len(text.translate(_WITHOUT_SYMBOLS)) / max(len(text), 1)


def share_of_stand_in(rarity: float, own_rarity: float) -> float:
    """One that is commoner than the query's own word says less."""
    return _STAND_IN * math.pow(min(1.0, (1 + rarity) / (1 + min(own_rarity, _MOST_RARITY))), 1.5)


class _WeightedConcept(NamedTuple):
    worth: float
    is_keyword: bool
    matches: list[list[tuple[float, TermMatch]]]
    """For each page, the word itself and then its stand-ins, each with its share of the worth."""


def _weighted(found: Sequence[FoundConcept], site_rarities: Mapping[str, float]) -> list[_WeightedConcept]:
    concepts, whole = [], 0.0
    for concept, by_page, rarities in found:

        def rarity(match: TermMatch, among_pages: Mapping[str, float] = rarities) -> float:
            """A kept site's pages were chosen for having these words, so only its index knows how rare they are."""
            return site_rarities.get(" ".join(match.stems), among_pages[match.variant])

        own = rarity(by_page[0][0])
        matches = [[(_share(match, rarity(match), own), match) for match in page] for page in by_page]
        if any(match.counts for page in by_page for match in page):
            concepts.append(_WeightedConcept(worth_of(concept, own), concept.is_keyword, matches))
            whole += concepts[-1].worth if concept.is_keyword else 0
    return [concept._replace(worth=concept.worth * scale_for(whole)) for concept in concepts]


def _share(match: TermMatch, rarity: float, own_rarity: float) -> float:
    if not match.variant:
        return 1.0
    return share_of_stand_in(rarity, own_rarity) * (_COMPOUND if match.variant == "*" else 1)


class _Presence:
    """How far each unit of a page is about one word, or about any of its stand-ins."""

    def __init__(self, index: TermIndex, matches: Sequence[tuple[float, TermMatch]], name: set[str]) -> None:
        self._index = index
        self._in_units = defaultdict[int, float](float)
        self._in_sections, self._in_titles = defaultdict[Part, float](float), defaultdict[Part, float](float)
        self._in_name = sum(share for share, match in matches if not name.isdisjoint(match.stems))
        self._around: dict[Part, tuple[float, float]] = {}
        for share, match in matches:
            for entry, count in match.counts.items():
                if entry < len(index.units):
                    self._in_units[entry] += share * count
                    self._in_sections[index.units[entry].block.part] += share * count
                else:
                    self._in_titles[index.part_of(entry)] += share

    def of(self, unit: int, part: Part, length: float, is_lead: bool) -> float:
        if part not in self._around:
            self._around[part] = self._of_part(part)
        title, around = self._around[part]
        presence = self._in_units.get(unit, 0) / length + title * (IN_TITLE_OF_LEAD if is_lead else _IN_TITLE) + around
        return saturated(presence)

    def _of_part(self, part: Part) -> tuple[float, float]:
        around = IN_PAGE_NAME * self._in_name
        if count := self._in_sections.get(part):
            around += _IN_SECTION * count / (count + 0.8 + 1.2 * self._index.part_lengths[part] / _SECTION_CHARS)
        if not self._in_titles:
            return 0, around
        around += IN_TITLE_ABOVE * max((self._in_titles.get(each, 0) for each in part.lineage()[-4:-1]), default=0)
        title = self._in_titles.get(part, 0)
        return title and title * brevity_of(part.title), around


class _PageSigns:
    def __init__(
        self, query: ParsedQuery, concepts: Sequence[_WeightedConcept], at: int, index: TermIndex, page: Page
    ) -> None:
        self._query, self._index, self._standing = query, index, page.focus.standing if page.focus else 0
        self._is_history = is_history(page.final_url) and not is_about_history(query)
        name = {index.stem(piece) for piece in page_name_pieces(page.document.title, page.final_url)}
        self._presences: list[tuple[float, list[_Presence]]] = []
        self._keywords: dict[str, tuple[float, int]] = {}
        """For each stem that stands for a keyword: its worth, and the keyword's place in the query."""
        for place, (worth, is_keyword, matches) in enumerate(concepts):
            present = [each for each in matches[at] if each[1].counts or not name.isdisjoint(each[1].stems)]
            own = [each for each in present if not each[1].variant]
            if groups := [group for group in (own, present[len(own) :]) if group]:
                self._presences.append((worth, [_Presence(index, group, name) for group in groups]))
            for share, match in present if is_keyword else ():
                for stem in match.stems:
                    self._keywords[stem] = max(self._keywords.get(stem, (0, 0)), (worth * share, place))
        self._names: dict[Part, float] = {}

    def of(self, unit: int, first_score: float) -> Signs:
        index, text = self._index, self._index.texts[unit]
        start, _, block = index.units[unit]
        part, step = block.part, unit - index.leads[block.part]
        length = 1 - _LENGTH_BIAS + _LENGTH_BIAS * max(len(text) / index.mean_length, 0.4)
        stems = index.stem_sequence(unit)
        found = [(at, *self._keywords[stem]) for at, stem in enumerate(stems) if stem in self._keywords]
        return Signs(
            words=sum(
                worth * max([each.of(unit, part, length, not step) for each in presences])
                for worth, presences in self._presences
            ),
            word_order=_word_order(found),
            first_score=first_score,
            early=4 / (4 + found[0][0]) if found else 0,
            named=self._named(part) / (1 + step) if 0 <= step < _OPENING_UNITS else 0,
            lead=not step,
            opens_block=start == block.start,
            in_entry=is_entry(part),
            symbols=share_of_symbols(text),
            code=block.kind == "code",
            short=len(text) < _SHORT_CHARS,
            pointer=is_only_a_link(text) or bool(_POINTER.match(text)),
            history=self._is_history,
            standing=self._standing,
            page_support=0,
        )

    def _named(self, part: Part) -> float:
        if part not in self._names:
            self._names[part] = self._query.names(part) if self._query.may_be_a_name else 0
        return self._names[part]


def _word_order(found: Sequence[tuple[int, float, int]]) -> float:
    """`found` has each keyword's position in the text, its worth and its place in the query."""
    pairs: dict[tuple[int, int], float] = {}
    for (at, worth, place), (next_at, next_worth, next_place) in pairwise(found):
        if 0 < next_place - place <= 2 and next_at - at <= _ORDER_REACH:
            pairs[place, next_place] = max(pairs.get((place, next_place), 0), min(worth, next_worth))
    return sum(pairs.values())


def page_name_pieces(title: str | None, url: str) -> Iterator[str]:
    """The words of its title and of its file's name."""
    file = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2]).removesuffix(".html")
    for word in terms.words(terms.normal(f"{(title or '')[:300]} {file[:300]}")):
        yield from terms.pieces(word)
