"""The pages that are known but not yet read, and which of them is likeliest to answer."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from reader._markdown.inline import searchable
from reader._site.interest import Found, Interest, strongest

BEST_MENTION = 1.0
ALL_MENTIONS = 0.6
CROWDING = 0.2
BODY = 2.0
LENGTH_BIAS = 0.06
BREADTH = 0.03
RENOWN = 0.1
REFERRER = 0.3
HUB = 1.0
LOWER_HUB = 0.4
USUAL_WORDS = 12
INHERITED = 0.7
"""An entry of an index or a table of contents is also about the entry that it stands under."""
WEAR = 0.2
"""Each page chosen for a concept makes it worth less, so that the question's other words get their turn."""
RUNNER_UP = 0.6
"""Pages are read together only if they promise this share of what the best does."""

_MOST_LEADS = 50_000
_LONGEST_LINE = 4_000
_MOST_CHARS = 2_000_000
_TARGET = re.compile(r"\]\(<?([^\s()<>]++)")
_INDENT = re.compile(r" *(?:(?:[-*+]|\d{1,4}\.) +)?")
_ENDS_WITH_A_LINK = re.compile(r"\)\W{0,8}$")
_HUB_NAME = re.compile(r"(?:\S+ ){0,2}(?:(index|contents|site ?map)|reference|commands)", re.IGNORECASE)


@dataclass(slots=True)
class _Lead:
    mentions: dict[tuple[tuple[int, float], ...], float] = field(default_factory=dict)
    """Each set of concepts that one text about the page had, with the brevity of the shortest such text."""
    counts: dict[int, float] = field(default_factory=dict)
    breadth: int = 0
    """How many different texts point here. A page that many do is usually long."""
    referrers: list[tuple[Found, float]] = field(default_factory=list)
    """For each page whose content links here: its best line's concepts, and this link's share of their worth."""
    promise: float = 0
    """For what looks like a list of other pages."""
    body: float = 0


class Frontier:
    """`locate` gives the one spelling of a link's target, or None if it is out of bounds."""

    def __init__(self, interest: Interest, locate: Callable[[str, str], str | None]) -> None:
        self.interest = interest
        self.barred = 0
        self._locate = locate
        self._leads: dict[str, _Lead] = {}
        self._taken: set[str] = set()
        self._heard: set[tuple[str, str]] = set()
        self._knows_bodies = False
        self._chosen_for: defaultdict[int, float] = defaultdict(float)

    def __bool__(self) -> bool:
        return bool(self._leads)

    def mention(self, base: str, link: str, text: str) -> None:
        """Something that the site says about a page."""
        if (url := self._locate(base, link)) and self._is_news(url, text):
            self._credit(url, *self.interest.in_text(text))

    def learn(self, base: str, markdown: str, links: Mapping[str, str], *, first: bool = False) -> None:
        """Take in a page's links, each with the words around it."""
        lines = [line[:_LONGEST_LINE] for line in markdown[:_MOST_CHARS].splitlines() if line.strip()]
        seen = [self.interest.in_text(searchable(line)) for line in lines]
        cited = self._learn_lines(base, lines, seen)
        for link, text in links.items():
            self.mention(base, link, f"{text} {unquote(link.partition('#')[2])}")
            lead = self._leads.get(self._locate(base, link) or "")
            if lead and first and (hub := _HUB_NAME.fullmatch(text.strip())):
                lead.promise = max(lead.promise, HUB if hub[1] else LOWER_HUB)
        weights = self.interest.weights()
        found, size = max(seen, key=lambda each: _worth(each[0], weights) * _brevity(each[1]) ** 0.5, default=({}, 0))
        for url in cited:
            if lead := self._leads.get(url):
                lead.referrers.append((found, (_brevity(size) / (1 + len(cited) / 10)) ** 0.5))

    def _learn_lines(self, base: str, lines: list[str], seen: list[tuple[Found, int]]) -> set[str]:
        cited = set()
        for at, (line, (found, size)) in enumerate(zip(lines, _with_parents(lines, seen), strict=True)):
            targets = _TARGET.findall(line)
            for url in filter(None, (self._locate(base, link) for link in targets)):
                cited.add(url)
                if self._is_news(url, line):
                    self._credit(url, found, size * len(targets))
                    # In a list of definitions, the indented line below a link says what it is.
                    below = lines[at + 1] if at + 1 < len(lines) else ""
                    if below.startswith(" ") and "](" not in below and _ENDS_WITH_A_LINK.search(line):
                        self._credit(url, *seen[at + 1])
        return cited

    def learn_bodies(self, base: str, bodies: Mapping[str, tuple[Found, int]]) -> None:
        """Take in which concepts each page holds, and its size, as the site's own search index tells them."""
        holders = Counter(at for found, _ in bodies.values() for at, sureness in found.items() if sureness == 1)
        weights = self.interest.weights(holders, len(bodies))
        usual = sum(size for _, size in bodies.values()) / max(len(bodies), 1)
        for link, (found, size) in bodies.items():
            if (url := self._locate(base, link)) and (lead := self._lead(url)):
                lead.body = _worth(found, weights) / (1 - LENGTH_BIAS + LENGTH_BIAS * size / (usual or 1))
                self._knows_bodies = True

    def take(self, count: int, allows: Callable[[str], bool] = bool) -> list[str]:
        """The most promising pages that are allowed. Neither they nor those passed over are offered again."""
        weights, best = self._worn_weights(), list[str]()
        scores = {url: self._score(lead, weights) for url, lead in self._leads.items()}
        for url in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(best) == count or (best and scores[url] < RUNNER_UP * scores[best[0]]):
                break
            if allows(url):
                best.append(url)
                for at, sureness in _best_mention(self._leads[url], weights)[1]:
                    self._chosen_for[at] += 0 if self._knows_bodies else sureness
            else:
                self.barred += 1
            self.forget(url)
        return best

    def _worn_weights(self) -> list[float]:
        fresh = self.interest.weights()
        worn = [weight / (1 + WEAR * self._chosen_for[at]) for at, weight in enumerate(fresh)]
        return [weight * sum(fresh) / sum(worn) for weight in worn]

    def forget(self, url: str) -> None:
        self._taken.add(url)
        self._leads.pop(url, None)

    def _score(self, lead: _Lead, weights: list[float]) -> float:
        best = _best_mention(lead, weights)[0]
        crowd = 1 + CROWDING * lead.breadth
        together = sum(weights[at] * count / (count + crowd) for at, count in lead.counts.items())
        referred = math.log1p(sum(_worth(found, weights) * share for found, share in lead.referrers))
        prior = BREADTH * math.log1p(lead.breadth) + RENOWN * math.log1p(len(lead.referrers))
        # Lists of links are worth reading only for what they say about other pages.
        prior += 0 if self._knows_bodies else lead.promise
        return BEST_MENTION * best + ALL_MENTIONS * together + BODY * lead.body + REFERRER * referred + prior

    def _is_news(self, url: str, text: str) -> bool:
        """Menus repeat on every page, and count once."""
        if url in self._taken or (url, text) in self._heard:
            return False
        self._heard.add((url, text))
        return True

    def _lead(self, url: str) -> _Lead | None:
        if url not in self._leads and url not in self._taken and len(self._leads) < _MOST_LEADS:
            self._leads[url] = _Lead()
            self._credit(url, *self.interest.in_text(" ".join(_path_words(url))))
        return self._leads.get(url)

    def _credit(self, url: str, found: Found, length: int) -> None:
        if lead := self._lead(url):
            lead.breadth += 1
            key, brevity = tuple(sorted(found.items())), _brevity(length)
            lead.mentions[key] = max(brevity, lead.mentions.get(key, 0))
            for at, sureness in found.items():
                lead.counts[at] = lead.counts.get(at, 0) + sureness * brevity


def _with_parents(lines: list[str], seen: list[tuple[Found, int]]) -> Iterator[tuple[Found, int]]:
    """What each line has, with what the list items above it have."""
    parents: list[tuple[int, Found]] = []
    for line, (found, size) in zip(lines, seen, strict=True):
        depth = indent.end() if (indent := _INDENT.match(line)) else 0
        while parents and parents[-1][0] >= depth:
            parents.pop()
        if parents:
            found = strongest(found, {at: INHERITED * sureness for at, sureness in parents[-1][1].items()})
        if depth and size <= USUAL_WORDS:
            parents.append((depth, found))
        yield found, size


def _best_mention(lead: _Lead, weights: list[float]) -> tuple[float, tuple[tuple[int, float], ...]]:
    worths = ((_worth(dict(found), weights) * brevity, found) for found, brevity in lead.mentions.items())
    return max(worths, default=(0, ()))


def _worth(found: Found, weights: list[float]) -> float:
    return sum(weights[at] * sureness for at, sureness in found.items())


def _brevity(words: int) -> float:
    """A link in a long paragraph has less to do with each of its words."""
    return math.sqrt(USUAL_WORDS / max(words, USUAL_WORDS))


def _path_words(url: str) -> Iterator[str]:
    for step in url.rstrip("/").split("/")[3:][-2:]:
        yield unquote(step).removesuffix(".html")
