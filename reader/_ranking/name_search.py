"""Ranks a site's pages, symbols and sections for a name such as `HashMap::entry`, or for a few words."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extractors.indexes import MapEntry, split_anchor
from reader._ranking import terms
from reader._ranking.languages import FUNCTION_WORDS
from reader._ranking.name_index import Field, NameIndex, name_key, name_parts, words_of

EXACT = 2.0
"""The least score of an entry that has the very name. Words alone give about 1 at most."""
ALL_WORDS = 0.6
"""The least score of an entry that has every word, in its own title or in its page's."""

_IN_PAGE_TITLE = 0.7
_IN_PATH = 0.6
_IN_BODY = 0.35
_OTHER_FORM = 0.9
_SAME_PAGE = 0.8
_CONSTRUCTOR = 0.9
"""It has the name of its class, which is more often meant."""
_FAINTEST = 0.25
"""Matches with less than this share of the best one's score are noise."""
_MOST_WORDS = 12
_MOST_FORMS = 200
_MOST_GATHERED = 1_500
_MOST_NAMED = 120
_MOST_SCORED = 100
_KIND_BONUS = {"page": 0.06, "symbol": 0.03, "section": -0.1}
_DECLARATION = re.compile(r"^(?:class|struct|enum|trait|interface|fn|def|func|function|new)\s+(?=\S+$)")


class NameMatch(NamedTuple):
    score: float
    entry: MapEntry
    page: MapEntry
    is_as_typed: bool
    """Its name ends with the query, letter for letter."""


class _Word(NamedTuple):
    """Where one of the query's words occurs in one index."""

    forms: set[str]
    titles: set[int]
    paths: set[int]
    bodies: set[int]


class NameQuery:
    def __init__(self, text: str) -> None:
        text = _DECLARATION.sub("", terms.normal(text).strip(" `'\""))
        self.parts = name_parts(text)[-_MOST_WORDS:] or [text]
        self.keys = [name_key(part) for part in self.parts]
        self.arguments = words_of(text.partition("(")[2])
        text = text.partition("(")[0] if " " not in text.partition("(")[0] else text
        pieces = [piece for word in terms.words(text) for piece in terms.pieces(word)]
        meant = [piece for piece in pieces if piece not in FUNCTION_WORDS["english"]] if " " in text else pieces
        unspaced = sorted(words_of(" ".join(terms.UNSPACED_RUN.findall(text))))
        self.words = list(dict.fromkeys([*(meant or pieces), *unspaced]))[:_MOST_WORDS]
        self.text = text

    def readings(self) -> Iterator["NameQuery"]:
        """Itself and, for "HashMap entry", `HashMap.entry`."""
        yield self
        if 1 <= self.text.count(" ") <= 2:
            yield NameQuery(self.text.replace(" ", "."))


def best_matches(indexes: Sequence[NameIndex], text: str, count: int) -> list[NameMatch]:
    query = NameQuery(text)
    found = [[_look_up(index, word) for word in query.words] for index in indexes]
    weights = _weights(indexes, found)
    best: dict[str, NameMatch] = {}
    for index, words in zip(indexes, found, strict=True):
        for match in _matches(index, query, words, weights):
            if match.entry.url not in best or best[match.entry.url].score < match.score:
                best[match.entry.url] = match
    return _varied(sorted(best.values(), key=lambda match: -match.score), count)


def _look_up(index: NameIndex, word: str) -> _Word:
    stem = _stem(word)
    # Stemming is slow, so the index keeps words as they are, and only those that begin like this one are stemmed.
    opening = word[: max(min(len(stem), len(word)) - 1, 3)]
    forms = {word}
    places: dict[Field, set[int]] = {"T": set(), "P": set(), "B": set()}
    for field, numbers in places.items():
        alike = (form for form in index.words_from(field, opening) if len(form) <= len(word) + 5)
        forms.update(form for form in islice(alike, _MOST_FORMS) if stem in (form, _stem(form)))
        numbers.update(*(index.having(field, form) for form in forms))
    return _Word(forms, *places.values())


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return terms.stem(word, "english")


def _weights(indexes: Sequence[NameIndex], found: list[list[_Word]]) -> list[float]:
    """Each word's share of the query, by its rarity. A word that the site lacks counts like a rare one."""
    entries, pages = sum(map(len, indexes)), sum(index.page_count for index in indexes)
    weights = []
    for word in zip(*found, strict=True):
        share = sum(len(each.titles) for each in word) / (entries + 1)
        share += sum(len(each.bodies) for each in word) / (pages + 1) / 20
        weights.append(math.log(1 + 1 / (share + 0.002)))
    return [weight / sum(weights) for weight in weights]


def _matches(index: NameIndex, query: NameQuery, words: list[_Word], weights: list[float]) -> Iterator[NameMatch]:
    def coverage(number: int) -> float:
        page, total = index.page_of[number], 0.0
        for word, weight in zip(words, weights, strict=True):
            if number in word.titles:
                total += weight
            elif page in word.titles:
                total += weight * _IN_PAGE_TITLE
            elif page in word.paths:
                total += weight * _IN_PATH
            elif page in word.bodies:
                total += weight * _IN_BODY
        return total

    readings = list(query.readings())
    named = sorted({number for reading in readings for number in index.having("N", reading.keys[-1])})
    forms = set().union(*(word.forms for word in words))
    gathered = _gather(words, index.page_count)
    candidates = {
        *heapq.nlargest(_MOST_NAMED, named, key=coverage),
        *heapq.nlargest(_MOST_SCORED, gathered, key=coverage),
    }
    for number in sorted(candidates):
        entry, page = index.entry(number), index.entry(index.page_of[number])
        parts = name_parts(entry.title) or [entry.title]
        own = words_of(entry.title if " " in parts[-1] or entry.kind == "section" else " ".join(parts[-2:]))
        precision = len(own & forms) / (len(own) or 1)
        of_last = words_of(parts[-1])
        last = len(of_last & forms) / (len(of_last) or 1)
        spelling = 1.0 if own.issuperset(query.words) else _OTHER_FORM
        score = coverage(number) ** 1.5 * (0.65 + 0.2 * precision + 0.15 * last) * spelling
        score *= 1 + _KIND_BONUS[entry.kind] / 2 - 0.005 * len(parts)
        score += max(
            _name_score(reading, parts, entry, page) * (1 if reading is query else 0.9) for reading in readings
        )
        if parts[-2:-1] == parts[-1:] and query.keys[-2:-1] != query.keys[-1:] and not query.arguments:
            score *= _CONSTRUCTOR
        yield NameMatch(score, entry, page, any(parts[-len(each.parts) :] == each.parts for each in readings))


def _gather(words: list[_Word], page_count: int) -> list[int]:
    """Entries that have the rarer words or several words, and pages that have them anywhere."""
    gathered: set[int] = set()
    titles = sorted((word.titles for word in words if word.titles), key=len)
    shared = titles[0] if titles else set()
    for numbers in titles[1:]:
        shared = shared & numbers or shared
    for numbers in (shared, *titles):
        gathered.update(sorted(numbers)[: max(_MOST_GATHERED - len(gathered), 0)])
    pages = Counter(number for word in words for number in word.paths | word.bodies)
    return sorted(gathered.union(number for number, _ in pages.most_common(_MOST_SCORED)))


def _name_score(query: NameQuery, parts: list[str], entry: MapEntry, page: MapEntry) -> float:
    if name_key(parts[-1]) != query.keys[-1]:
        return 0
    owners, wanted = [name_key(part) for part in parts[:-1]], query.keys[:-1]
    if not wanted or owners[-len(wanted) :] == wanted:
        score = EXACT + 0.3
    elif set(wanted) <= {*owners, *words_of(f"{page.title} {page.url}")}:
        # `pandas.read_csv` may be listed under a longer name, and a method as a heading in its class's page.
        score = EXACT + (0.1 if wanted[-1] in owners else 0)
    elif wanted[-1:] == owners[-1:]:
        score = EXACT - 0.2
    else:
        return 0.15
    score += 0.2 * (parts[-1] == query.parts[-1]) + 0.1 * (parts[-len(query.parts) :] == query.parts)
    if query.arguments:
        arguments = words_of(entry.title.partition("(")[2])
        score += 0.1 * len(arguments & query.arguments) / len(arguments | query.arguments)
    return score + _KIND_BONUS[entry.kind] - 0.02 * (len(parts) - len(query.parts))


def _varied(matches: list[NameMatch], count: int) -> list[NameMatch]:
    """Each further match in a page counts for less, so that overloads do not crowd out other pages."""
    earlier: defaultdict[str, int] = defaultdict(int)
    ranked = []
    for match in matches:
        page = split_anchor(match.entry.url)[0]
        if match.score > 0 and match.score >= _FAINTEST * matches[0].score:
            ranked.append((match.score * _SAME_PAGE ** earlier[page], match))
        earlier[page] += 1
    return [match for _, match in sorted(ranked, key=lambda each: -each[0])[:count]]
