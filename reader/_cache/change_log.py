"""When each address was last found to have changed.

Reads with different options keep separate copies of one page. What one of them learns must outdate the others.
"""

import threading
from collections.abc import Iterable

from cachetools import LRUCache

from reader._cache.snapshot import Snapshot
from reader._cache.store import Store
from reader._codec import digest_of

_MEMORY_ENTRIES = 10_000


class ChangeLog:
    """`request` is a digest of all that decides what the site sends, such as the identity and the headers.

    Everything is also held in memory, for when the store is broken or there is none.
    """

    def __init__(self, store: Store | None, kept_seconds: float) -> None:
        self._store = store
        self._kept_seconds = kept_seconds
        self._lock = threading.Lock()
        self._memory: LRUCache[str, str] = LRUCache(_MEMORY_ENTRIES)

    def outdates(self, href: str, snapshot: Snapshot) -> bool:
        """Whether a change was seen, at `href` or where it led, after the site last confirmed `snapshot`."""
        keys = [_change_key(address) for address in {href, snapshot.final_url}]
        times = [time for key in keys for time in (self._remembered(key), self._stored(key)) if time]
        return any(snapshot.fetched_at < float(time) for time in times)

    def record_change(self, addresses: Iterable[str], when: float) -> None:
        for href in addresses:
            self._write(_change_key(href), repr(when), to_store=True)

    def last_body(self, href: str, request: str) -> str | None:
        """The digest of what the site last sent in answer to this request."""
        key = _body_key(href, request)
        return self._stored(key) or self._remembered(key)

    def record_body(self, href: str, request: str, body_digest: str, *, to_store: bool) -> None:
        self._write(_body_key(href, request), body_digest, to_store=to_store)

    def _remembered(self, key: str) -> str | None:
        with self._lock:
            return self._memory.get(key)

    def _stored(self, key: str) -> str | None:
        value = self._store.get(key) if self._store else None
        return value.decode() if value else None

    def _write(self, key: str, value: str, *, to_store: bool) -> None:
        with self._lock:
            self._memory[key] = value
        if self._store and to_store:
            self._store.set(key, value.encode(), self._kept_seconds)


def _change_key(href: str) -> str:
    return f"changed:1:{digest_of(href)}"


def _body_key(href: str, request: str) -> str:
    return f"body:1:{digest_of(f'{href} {request}')}"
