"""The addresses that a crawl has yet to visit, nearest first, with the limits that end an endless site."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from extractors.indexes import page_identity, split_anchor
from reader._errors import InvalidURL
from reader._urls import parse_url

OVER_THE_LIMIT = "over the limit of pages"
ENDLESS = "too far along a chain of links that may be endless"
DISALLOWED = "forbidden by robots.txt"

MOST_DISTANCE = 2_000
"""In links from a page that the site lists."""
_SUSPECT_LINK = 50
"""What a link counts for if a program could make such links for ever, as a calendar does."""
_MOST_FOLDERS = 30
_KNOWN_FOR_EACH_PAGE = 5
_LEAST_KNOWN = 50_000
_QUERY_OR_DATE = re.compile(
    r"""
      \?
    | (?<!\d) \d{4} [-/] (?: 0?[1-9] | 1[0-2] ) (?!\d)      # 2031/04
    | calendar
    """,
    re.VERBOSE | re.IGNORECASE,
)


class QueuedPage(NamedTuple):
    distance: int
    order: int
    url: str


class CrawlQueue:
    def __init__(
        self, root: str, contains: Callable[[str], bool], allows: Callable[[str], bool], most: int, kept: Iterable[str]
    ) -> None:
        self._kept = {page_identity(url): url for url in kept}
        """A page stays under the spelling that it was first kept by."""
        self._root, self._contains, self._allows = root, contains, allows
        self._most_known = max(_LEAST_KNOWN, _KNOWN_FOR_EACH_PAGE * most)
        self._waiting: list[QueuedPage] = []
        self._known: set[str] = set()
        self._too_far: dict[str, str] = {}
        self.overflowed = False
        """The site named more addresses than are remembered."""
        self.left_out: defaultdict[str, list[str]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, link: str, referrer: QueuedPage | None = None, *, from_duplicate: bool = False) -> None:
        """Without a `referrer`, it is one that the site lists."""
        link = self._kept.get(page_identity(link)) or split_anchor(link)[0]
        if page_identity(link) in self._known or not self._contains(link):
            return
        try:
            url = parse_url(link)
        except InvalidURL:
            return
        address = url.href + url.route
        if len(self._known) + len(self._too_far) >= self._most_known:
            self.overflowed = True
            return
        rest = address.removeprefix(self._root)
        step = _SUSPECT_LINK if from_duplicate or _QUERY_OR_DATE.search(rest) else 1
        distance = referrer.distance + step if referrer else 0
        if distance > MOST_DISTANCE or rest.partition("?")[0].count("/") > _MOST_FOLDERS:
            self._too_far[page_identity(address)] = address
        elif not self.mark_known(address):
            return
        elif self._allows(address):
            heappush(self._waiting, QueuedPage(distance, len(self._known), address))
        else:
            self.left_out[DISALLOWED].append(address)

    def add_kept(self) -> None:
        """The kept pages that no link has led to. They count as far away, so that a calendar grows no longer."""
        for url in self._kept.values():
            self.add(url, QueuedPage(MOST_DISTANCE - _SUSPECT_LINK, 0, ""))

    def mark_known(self, address: str) -> bool:
        """Whether it is new."""
        identity = page_identity(address)
        is_new = identity not in self._known
        self._known.add(identity)
        self._too_far.pop(identity, None)
        return is_new

    def has_next(self, running: Iterable[QueuedPage]) -> bool:
        """A suspect link waits for the nearer pages that are being read, since their links come first."""
        return bool(self._waiting) and all(
            self._waiting[0].distance < each.distance + _SUSPECT_LINK for each in running
        )

    def take(self) -> QueuedPage:
        return heappop(self._waiting)

    def put_back(self, visit: QueuedPage) -> None:
        heappush(self._waiting, visit)

    def close(self, reason: str) -> dict[str, list[str]]:
        """All that is left out, with `reason` for what still waits."""
        unvisited = {reason: [visit.url for visit in sorted(self._waiting)], ENDLESS: list(self._too_far.values())}
        return {why: urls for why, urls in (self.left_out | unvisited).items() if urls}
