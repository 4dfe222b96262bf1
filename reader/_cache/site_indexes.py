"""The maps of sites, and where they are kept between look-ups."""

import json
import re
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Self

from extractors.indexes import MapEntry, Site, SiteListing, page_identity
from reader._cache.kept_sites import KeptSite
from reader._cache.store import Store
from reader._codec import digest_of
from reader._net.client import Client
from reader._net.messages import Trail
from reader._ranking.name_index import NameIndex
from reader._urls import parse_url

MAP_FILE = "map"
"""In a kept site's folder."""

_FORMAT = 1
_RETRY_SECONDS = 60
_KEPT_SECONDS = 7 * 86_400
"""Past its freshness a map still serves while its site is down, and names the pages near a missing one."""
_MOST_BYTES_IN_MEMORY = 64_000_000
_MOST_IN_MEMORY = 200
_MOST_FOLDERS = 12


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class SiteIndex:
    """What a site publishes about itself or, as a detail of that, what one of its files has."""

    site: Site
    listing: SiteListing
    """Its entries are in `names`."""
    names: NameIndex
    fetched_at: float = field(default_factory=time.time)
    trail: Trail = field(default_factory=Trail)
    """The hosts that it came from, and the credentials that they were sent."""
    is_complete: bool = True
    """No request failed that might succeed next time."""

    @property
    def root(self) -> str:
        return self.site.root

    @property
    def notes(self) -> list[str]:
        return self.listing.notes

    @property
    def age(self) -> float:
        return time.time() - self.fetched_at

    def contains(self, url: str) -> bool:
        return self.site.contains(url) and page_identity(url) not in self.listing.other_editions

    def pages(self) -> list[MapEntry]:
        return [self.names.entry(number) for number in range(self.names.page_count)]

    def noting(self, note: str) -> Self:
        return replace(self, listing=replace(self.listing, notes=[note, *self.notes]))

    def to_bytes(self) -> bytes:
        trail = [list(self.trail.private), list(self.trail.reached), self.trail.credentials]
        head = [_FORMAT, self.site, vars(self.listing), self.fetched_at, self.is_complete, *trail]
        return json.dumps(head).encode() + b"\n" + self.names.data

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError for another format."""
        head, _, names = data.partition(b"\n")
        version, site, listing, fetched_at, is_complete, private, reached, credentials = json.loads(head)
        if version != _FORMAT:
            raise ValueError("a map in another format")
        return cls(
            site=Site.from_json(site),
            listing=SiteListing(**listing),
            names=NameIndex(names),
            fetched_at=fetched_at,
            trail=Trail(private=set(map(tuple, private)), reached=set(map(tuple, reached)), credentials=credentials),
            is_complete=is_complete,
        )


def kept_map(site: KeptSite) -> SiteIndex | None:
    """The map that the site's last crawl left. Raises CacheError for a later format."""
    return _kept_map(site.path, site.key, site.summary().revision)


@lru_cache(maxsize=4)
def _kept_map(path: Path, key: str, revision: str) -> SiteIndex | None:
    with suppress(ValueError, TypeError):
        return SiteIndex.from_bytes(KeptSite(path, key).attached(MAP_FILE) or b"")
    return None


class SiteIndexCache:
    """A small record under each name says which copy is current, so that one in memory need not be read again.

    A name is an address and a label: none for the site's root, and otherwise what the address is to the site.
    """

    def __init__(self, store: Store, ttl: float, client: Client) -> None:
        self._store = store
        self._ttl = ttl
        self._client = client
        self._unpacked: OrderedDict[str, SiteIndex] = OrderedDict()
        self._lock = Lock()

    def is_fresh(self, index: SiteIndex) -> bool:
        return 0 <= index.age < (self._ttl if index.is_complete else min(self._ttl, _RETRY_SECONDS))

    def get(self, url: str, label: str = "") -> SiteIndex | None:
        """Of whatever age, if this process could have fetched it."""
        if not self._ttl or not (record := self._store.get(self._key("name", url, label))):
            return None
        key = record.decode()
        with self._lock:
            held = self._unpacked.get(key)
        if held is None and (data := self._store.get(key)):
            with suppress(ValueError):
                held = SiteIndex.from_bytes(data)
        if not held or not self.is_open_to_us(held.trail):
            return None
        self._remember(key, held)
        return held

    def around(self, url: str) -> Iterator[SiteIndex]:
        """The maps whose root holds `url`, the nearest first."""
        path = url.partition("?")[0].rstrip("/") + "/"
        folders = [path[: slash.end()] for slash in re.finditer("/", path)][2 : 2 + _MOST_FOLDERS]
        return filter(None, map(self.get, reversed(folders)))

    def put(self, index: SiteIndex, *names: tuple[str, str]) -> None:
        """The first name is its own, and an earlier copy under that name is dropped."""
        if not self._ttl or (index.trail.credentials and self._store.shared):
            return
        url, label = names[0]
        key, seconds = self._key("index", url, f"{label} {index.fetched_at}"), max(self._ttl, _KEPT_SECONDS)
        earlier = self._store.get(self._key("name", url, label))
        if earlier != key.encode():
            if not self._store.set(key, index.to_bytes(), seconds):
                return
            if earlier:
                self._store.delete(earlier.decode())
        self._remember(key, index)
        for name in names:
            self._store.set(self._key("name", *name), key.encode(), seconds)

    def is_open_to_us(self, trail: Trail) -> bool:
        return self._client.could_follow(trail)

    def _key(self, kind: str, url: str, label: str) -> str:
        credentials = self._client.host_headers.digest(parse_url(url))
        return f"map:{_FORMAT}:{kind}:{digest_of(f'{credentials} {url} {label}')}"

    def _remember(self, key: str, index: SiteIndex) -> None:
        with self._lock:
            is_new = key not in self._unpacked
            self._unpacked[key] = index
            self._unpacked.move_to_end(key)
            while is_new and (
                len(self._unpacked) > _MOST_IN_MEMORY
                or sum(len(each.names.data) for each in self._unpacked.values()) > _MOST_BYTES_IN_MEMORY
            ):
                self._unpacked.popitem(last=False)
