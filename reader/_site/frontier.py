"""The pages that are known but not yet read, and which of them is likeliest to answer."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from extractors.text import LINK_END
from reader._markdown.inline import searchable
from reader._ranking.across_pages import is_history
from reader._site.relevance import ConceptMatches, Relevance, strongest

BEST_MENTION = 1.0
ALL_MENTIONS = 1.2
SATURATION = 0.2
BODY = 0.9
LENGTH_BIAS = 0.06
BREADTH = 0.04
INBOUND_LINKS = 0.15
REFERRER = 0.3
HISTORY = -0.4
HUB = 1.5
LOWER_HUB = 0.6
USUAL_WORDS = 12
INHERITED = 0.7
"""An entry of an index or a table of contents is also about the entry that it stands under."""
REPEAT_DISCOUNT = 0.2
"""Each page chosen for a concept makes it worth less, so that the question's other words are covered too."""
RUNNER_UP = 0.6
"""Pages are read together only if they promise this share of what the best does."""

_MOST_CANDIDATES = 50_000
_LONGEST_LINE = 4_000
_MOST_CHARS = 2_000_000
_LINK_END = re.compile(LINK_END)
_INDENT = re.compile(r" *(?:(?:[-*+]|\d{1,4}\.) +)?")
_ENDS_WITH_A_LINK = re.compile(r"\)\W{0,8}$")
_HUB_NAME = re.compile(
    r"""
    (?:\S+[ ]){0,2}
    (?: (?P<whole_site> index | contents | site[ ]?map ) | reference | commands )
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(slots=True)
class _Candidate:
    mentions: dict[tuple[tuple[int, float], ...], float] = field(default_factory=dict)
    """Each set of concepts that one text about the page had, with the brevity of the shortest such text."""
    counts: dict[int, float] = field(default_factory=dict)
    breadth: int = 0
    """How many different texts point here. A page that many do is usually long."""
    referrers: list[tuple[ConceptMatches, float]] = field(default_factory=list)
    """For each page whose content links here: its best line's concepts, and this link's share of their worth."""
    hub_score: float = 0
    """For what looks like a list of other pages."""
    body: float = 0
    is_history: bool = False
    """It lists changes, and the question is not about those."""


class Frontier:
    """`locate` gives the one spelling of a link's target, or None if it is out of bounds."""

    def __init__(self, relevance: Relevance, locate: Callable[[str, str], str | None]) -> None:
        self.relevance = relevance
        self.disallowed = 0
        self._locate = locate
        self._candidates: dict[str, _Candidate] = {}
        self._taken: set[str] = set()
        self._seen_mentions: set[tuple[str, str]] = set()
        self._knows_bodies = False
        self._chosen_for: defaultdict[int, float] = defaultdict(float)

    def __bool__(self) -> bool:
        return bool(self._candidates)

    def mention(self, base: str, link: str, text: str) -> None:
        """Something that the site says about a page."""
        if (url := self._locate(base, link)) and self._is_new_mention(url, text):
            self._record_mention(url, *self.relevance.in_text(text))

    def add_page(self, base: str, markdown: str, links: Mapping[str, str], *, first: bool = False) -> None:
        """Take in a page's links, each with the words around it."""
        lines = [line[:_LONGEST_LINE] for line in markdown[:_MOST_CHARS].splitlines() if line.strip()]
        seen = [self.relevance.in_text(searchable(line)) for line in lines]
        cited = self._add_lines(base, lines, seen)
        for link, text in links.items():
            self.mention(base, link, f"{text} {unquote(link.partition('#')[2])}")
            candidate = self._candidates.get(self._locate(base, link) or "")
            if candidate and first and (hub := _HUB_NAME.fullmatch(text.strip())):
                candidate.hub_score = max(candidate.hub_score, HUB if hub["whole_site"] else LOWER_HUB)
        weights = self.relevance.weights()
        found, size = max(
            seen, key=lambda each: _match_score(each[0], weights) * _brevity(each[1]) ** 0.5, default=({}, 0)
        )
        for url in cited:
            if candidate := self._candidates.get(url):
                candidate.referrers.append((found, (_brevity(size) / (1 + len(cited) / 10)) ** 0.5))

    def _add_lines(self, base: str, lines: list[str], seen: list[tuple[ConceptMatches, int]]) -> set[str]:
        cited = set()
        for at, (line, (found, size)) in enumerate(zip(lines, _with_parents(lines, seen), strict=True)):
            targets = [target.strip("<>") for target in _LINK_END.findall(line) if target]
            for url in filter(None, (self._locate(base, link) for link in targets)):
                cited.add(url)
                if self._is_new_mention(url, line):
                    self._record_mention(url, found, size * len(targets))
                    # In a list of definitions, the indented line below a link says what it is.
                    below = lines[at + 1] if at + 1 < len(lines) else ""
                    if below.startswith(" ") and "](" not in below and _ENDS_WITH_A_LINK.search(line):
                        self._record_mention(url, *seen[at + 1])
        return cited

    def add_bodies(self, base: str, bodies: Mapping[str, tuple[ConceptMatches, int]]) -> None:
        """Take in which concepts each page holds, and its size, as the site's own search index tells them."""
        frequencies = Counter(at for found, _ in bodies.values() for at, confidence in found.items() if confidence == 1)
        weights = self.relevance.weights(frequencies, len(bodies))
        usual = sum(size for _, size in bodies.values()) / max(len(bodies), 1)
        for link, (found, size) in bodies.items():
            if (url := self._locate(base, link)) and (candidate := self._candidate(url)):
                candidate.body = _match_score(found, weights) / (1 - LENGTH_BIAS + LENGTH_BIAS * size / (usual or 1))
                self._knows_bodies = True

    def take(self, count: int, allows: Callable[[str], bool] = bool) -> list[str]:
        """The most promising pages that are allowed. Neither they nor those passed over are offered again."""
        weights = self._discounted_weights()
        best: list[str] = []
        scores = {url: self._score(candidate, weights) for url, candidate in self._candidates.items()}
        for url in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(best) == count or (best and scores[url] < RUNNER_UP * scores[best[0]] and scores[best[0]] > 0):
                break
            if allows(url):
                best.append(url)
                for at, confidence in _best_mention(self._candidates[url], weights)[1]:
                    self._chosen_for[at] += 0 if self._knows_bodies else confidence
            else:
                self.disallowed += 1
            self.discard(url)
        return best

    def _discounted_weights(self) -> list[float]:
        fresh = self.relevance.weights()
        discounted = [weight / (1 + REPEAT_DISCOUNT * self._chosen_for[at]) for at, weight in enumerate(fresh)]
        return [weight * sum(fresh) / sum(discounted) for weight in discounted]

    def discard(self, url: str) -> None:
        self._taken.add(url)
        self._candidates.pop(url, None)

    def _score(self, candidate: _Candidate, weights: list[float]) -> float:
        best = _best_mention(candidate, weights)[0]
        saturation = 1 + SATURATION * candidate.breadth
        together = sum(weights[at] * count / (count + saturation) for at, count in candidate.counts.items())
        score = BEST_MENTION * best + ALL_MENTIONS * together + BODY * candidate.body + HISTORY * candidate.is_history
        if self._knows_bodies:
            return score
        # Links to a page, and lists of links, are only a way to guess at what the site's index would have told.
        referred = math.log1p(sum(_match_score(found, weights) * share for found, share in candidate.referrers))
        prior = BREADTH * math.log1p(candidate.breadth) + INBOUND_LINKS * math.log1p(len(candidate.referrers))
        return score + REFERRER * referred + prior + candidate.hub_score

    def _is_new_mention(self, url: str, text: str) -> bool:
        """Menus repeat on every page, and count once."""
        if url in self._taken or (url, text) in self._seen_mentions:
            return False
        self._seen_mentions.add((url, text))
        return True

    def _candidate(self, url: str) -> _Candidate | None:
        if url not in self._candidates and url not in self._taken and len(self._candidates) < _MOST_CANDIDATES:
            self._candidates[url] = _Candidate(is_history=is_history(url) and not self.relevance.is_about_history)
            self._record_mention(url, *self.relevance.in_text(" ".join(_path_words(url))))
        return self._candidates.get(url)

    def _record_mention(self, url: str, found: ConceptMatches, length: int) -> None:
        if candidate := self._candidate(url):
            candidate.breadth += 1
            key, brevity = tuple(sorted(found.items())), _brevity(length)
            candidate.mentions[key] = max(brevity, candidate.mentions.get(key, 0))
            for at, confidence in found.items():
                candidate.counts[at] = candidate.counts.get(at, 0) + confidence * brevity


def _with_parents(lines: list[str], seen: list[tuple[ConceptMatches, int]]) -> Iterator[tuple[ConceptMatches, int]]:
    """What each line has, with what the list items above it have."""
    parents: list[tuple[int, ConceptMatches]] = []
    for line, (found, size) in zip(lines, seen, strict=True):
        depth = indent.end() if (indent := _INDENT.match(line)) else 0
        while parents and parents[-1][0] >= depth:
            parents.pop()
        if parents:
            found = strongest(found, {at: INHERITED * confidence for at, confidence in parents[-1][1].items()})
        if depth and size <= USUAL_WORDS:
            parents.append((depth, found))
        yield found, size


def _best_mention(candidate: _Candidate, weights: list[float]) -> tuple[float, tuple[tuple[int, float], ...]]:
    scores = ((_match_score(dict(found), weights) * brevity, found) for found, brevity in candidate.mentions.items())
    return max(scores, default=(0, ()))


def _match_score(found: ConceptMatches, weights: list[float]) -> float:
    return sum(weights[at] * confidence for at, confidence in found.items())


def _brevity(words: int) -> float:
    """A link in a long paragraph has less to do with each of its words."""
    return math.sqrt(USUAL_WORDS / max(words, USUAL_WORDS))


def _path_words(url: str) -> Iterator[str]:
    for step in url.rstrip("/").split("/")[3:][-2:]:
        yield unquote(step).removesuffix(".html")
