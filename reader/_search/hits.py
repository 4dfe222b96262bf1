"""Makes every provider's results alike: real addresses, no ads, each page once, and only the wanted domains."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import parse_qs, quote, urlsplit

from reader._errors import InvalidURL, UsageError
from reader._net.guard import Guard
from reader._providers.contract import SearchHit, SearchQuery
from reader._result import one_line, printable
from reader._urls import URL, parse_url

_MOST_ON_A_PAGE = 500
_LONGEST_URL = 2_000
_LONGEST_EXCERPT = 4_000
_IN_FRAGMENT = "!$&()*+,/:;=?@"
_WRAPPERS = {("duckduckgo.com", "/l/"): ("uddg",), ("google.com", "/url"): ("q", "url")}
_ADS = (
    ("duckduckgo.com", "/y.js"),
    ("bing.com", "/aclick"),
    ("google.com", "/aclk"),
    ("googleadservices.com", "/"),
    ("ad.doubleclick.net", "/"),
)
_TRACKER = re.compile(r"(?:utm_\w+|gclid|fbclid|msclkid|srsltid)=")


class HitFilter:
    def __init__(self, query: SearchQuery, guard: Guard) -> None:
        self._query, self._guard = query, guard
        self._seen: set[str] = set()
        self.excerpts: list[SearchHit] = []
        """The hits that were kept, with their snippets' lines and more of their length."""

    @property
    def distinct(self) -> int:
        """How many different pages were offered, wanted or not."""
        return len(self._seen)

    def keep(self, hits: Iterable[SearchHit]) -> list[SearchHit]:
        kept = []
        for hit in islice(hits, _MOST_ON_A_PAGE):
            url = destination(hit.url)
            if url is None or identity(url) in self._seen:
                continue
            self._seen.add(identity(url))
            if self.wants(url):
                kept.append(tidy(hit, url))
                self.excerpts.append(kept[-1]._replace(snippet=printable(hit.snippet[:_LONGEST_EXCERPT]).strip()))
        return kept

    def wants(self, url: URL) -> bool:
        include, exclude = self._query.include, self._query.exclude
        is_asked_for = (not include or _within(url.host, include)) and not _within(url.host, exclude)
        return is_asked_for and self._guard.may_offer(url)


def tidy(hit: SearchHit, url: URL) -> SearchHit:
    href = url.href + (f"#{quote(url.fragment, safe=_IN_FRAGMENT)}" if url.fragment else "")
    return SearchHit(one_line(hit.title, 200) or url.host, href, one_line(hit.snippet, 500))


def destination(link: str) -> URL | None:
    """The page behind a result's link, or None for an ad or something that is no web address."""
    if not link.lower().startswith(("http://", "https://")):
        return None
    try:
        url = parse_url(link)
    except InvalidURL:
        return None
    parts = urlsplit(url.href)
    for (domain, path), names in _WRAPPERS.items():
        if _within(url.host, [domain]) and parts.path.rstrip("/") == path.rstrip("/"):
            fields = parse_qs(parts.query)
            target = next((fields[name][0] for name in names if name in fields), "")
            return destination(target) if len(link) <= 3 * _LONGEST_URL else None
    if len(url.href) + len(url.fragment) > _LONGEST_URL or any(
        _within(url.host, [d]) and parts.path.startswith(p) for d, p in _ADS
    ):
        return None
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKER.match(pair))
    return url._replace(href=parts._replace(query=query).geturl())


def identity(url: URL) -> str:
    """Equal for the spellings of an address that lead to one page."""
    parts = urlsplit(url.href)
    return f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}?{parts.query}{url.route.rstrip('#/')}"


def domains(given: Iterable[str]) -> tuple[str, ...]:
    """Hosts, from filters as people type them: with a scheme, a path, `*.` or `site:`, or several in one."""
    entries = [entry for each in given for entry in re.split(r"[\s,]+", each) if entry]
    hosts = []
    for entry in entries:
        try:
            hosts.append(parse_url(entry.removeprefix("site:").lstrip("*.")).host.removeprefix("www."))
        except InvalidURL:
            raise UsageError(f"{entry[:80]!r} is not a domain. Give one like example.com.") from None
    return tuple(dict.fromkeys(hosts))


def _within(host: str, parents: Iterable[str]) -> bool:
    return any(host == parent or host.endswith(f".{parent}") for parent in parents)
