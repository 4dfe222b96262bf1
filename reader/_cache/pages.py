"""Snapshots in a store.

Each is two values: a small record, and the document, which the record names by its hash. The hash catches
a torn or truncated value, and lets a running process skip decoding a document that it already holds.
"""

import json
import threading
import time
from dataclasses import replace
from typing import Any, NamedTuple

from cachetools import LRUCache

from extractors import Document
from reader._cache.change_log import ChangeLog
from reader._cache.snapshot import Snapshot, from_record, to_record
from reader._cache.store import Store
from reader._codec import decode_document, digest_of, encode_document

_PAGES = "v1:page:"
_DOCUMENT = ":document"
EARLIER = ":before:"
"""In the key of a copy that a refresh replaced, which does not count as a page."""
_KEPT_SECONDS = 7 * 86_400
_MEMORY_CHARS = 16_000_000


class Entry(NamedTuple):
    """One read's place in the cache."""

    href: str
    key: str
    request: str
    """Equal for reads that ask the site the same thing, however they extract the reply."""


def page_key(href: str, variant: object) -> str:
    """Both parts are hashed, since either may hold a secret."""
    return f"{_PAGES}{digest_of(href)}:{digest_of(json.dumps(variant, sort_keys=True))}"


class PageCache:
    def __init__(self, store: Store, ttl: float) -> None:
        self.store = store
        self._ttl = ttl
        self._kept_seconds = max(_KEPT_SECONDS, 2 * ttl)
        self._changes = ChangeLog(store if ttl else None, self._kept_seconds)
        self._lock = threading.Lock()
        self._documents: LRUCache[str, Document] = LRUCache(_MEMORY_CHARS, getsizeof=_weight)
        # What may not or could not be stored stays here, so that paging still reads one snapshot.
        self._unstored: LRUCache[str, Snapshot] = LRUCache(_MEMORY_CHARS, lambda held: _weight(held.document))

    def look_up(self, entry: Entry) -> Snapshot | None:
        """The copy, marked `outdated` if any read has since seen the page change."""
        held = self.get(entry.key)
        return self.checked(entry.href, held) if held else None

    def checked(self, href: str, held: Snapshot) -> Snapshot:
        return replace(held, outdated=True) if self._changes.outdates(href, held) else held

    def outdate(self, href: str, when: float) -> None:
        """Something that reads past the cache has seen the page change or go."""
        self._changes.record_change([href], when)

    def renew(self, entry: Entry, held: Snapshot | None, snapshot: Snapshot, *, refreshed: bool) -> None:
        """Keep what was just fetched in place of `held`. If the page has changed, its other copies are outdated."""
        last_body = self._changes.last_body(entry.href, entry.request)
        if last_body != snapshot.body_digest:
            # Many bodies differ on every request, so the text is the better evidence where there is one to compare.
            differs = held.digest != snapshot.digest if held else last_body is not None
            is_recorded = held is not None and held.outdated and held.body_digest == last_body
            if refreshed or (differs and not is_recorded):
                self._changes.record_change({entry.href, snapshot.final_url}, snapshot.fetched_at)
            self._changes.record_body(
                entry.href, entry.request, snapshot.body_digest, to_store=self.may_store(snapshot)
            )
        self.put(entry.key, snapshot)

    def withdraw(self, entry: Entry, held: Snapshot | None, *, for_everyone: bool) -> None:
        """The site refused the page. That is news if the same request once got it, or if it holds `for_everyone`."""
        if held or for_everyone or self._changes.last_body(entry.href, entry.request):
            self._changes.record_change({entry.href, held.final_url if held else entry.href}, time.time())
            self.drop(entry.key)

    def may_store(self, snapshot: Snapshot) -> bool:
        return self._ttl > 0 and snapshot.storable and not (snapshot.personal and self.store.shared)

    def get(self, key: str) -> Snapshot | None:
        with self._lock:
            held = self._unstored.get(key)
        stored = self._stored(key) if self._ttl else None
        return max(filter(None, (held, stored)), key=lambda snapshot: snapshot.fetched_at, default=None)

    def put(self, key: str, snapshot: Snapshot) -> None:
        if self.may_store(snapshot) and self._store(key, snapshot):
            with self._lock:
                self._unstored.pop(key, None)
            return
        self.drop(key)
        self._remember(self._unstored, key, snapshot)

    def drop(self, key: str) -> None:
        with self._lock:
            self._unstored.pop(key, None)
        if self._ttl:
            self.store.delete(key)
            self.store.delete(key + _DOCUMENT)

    def count(self) -> int:
        return sum(map(_is_page, self.store.keys(_PAGES)))

    def clear(self, href: str | None = None) -> int:
        """Forget one address, in all its variants, or everything. Returns the number of pages removed."""
        prefix = f"{_PAGES}{digest_of(href)}:" if href else _PAGES
        with self._lock:
            for key in [key for key in self._unstored if key.startswith(prefix)]:
                del self._unstored[key]
        keys = self.store.keys(prefix)
        if href:
            for key in keys:
                self.store.delete(key)
            self.store.settle()
        else:
            self.store.clear()
        return sum(map(_is_page, keys))

    def _store(self, key: str, snapshot: Snapshot) -> bool:
        encoded = encode_document(snapshot.document)
        record = to_record(snapshot) | {"document": digest_of(encoded)}
        kept = self._kept_seconds
        return self.store.set(key + _DOCUMENT, encoded, kept) and self.store.set(key, json.dumps(record).encode(), kept)

    def _stored(self, key: str) -> Snapshot | None:
        try:
            record = json.loads(self.store.get(key) or b"null")
            document = record and self._document(key, record["document"])
            return from_record(record, document) if document else None
        except (ValueError, LookupError, TypeError):
            return None

    def _document(self, key: str, wanted: str) -> Document | None:
        with self._lock:
            document = self._documents.get(wanted)
        if document is None:
            encoded = self.store.get(key + _DOCUMENT)
            if encoded is None or digest_of(encoded) != wanted:
                return None
            document = decode_document(encoded)
            self._remember(self._documents, wanted, document)
        return document

    def _remember(self, memory: LRUCache[str, Any], key: str, value: object) -> None:
        with self._lock:
            memory[key] = value


def _is_page(key: str) -> bool:
    return key.endswith(_DOCUMENT) and EARLIER not in key


def _weight(document: Document) -> int:
    """Capped, so that even the largest document can be held, alone."""
    entries = len(document.anchors) + len(document.links) + len(document.signature_links)
    texts = len(document.markdown) + len(document.dropped) + len(document.image)
    return min(_MEMORY_CHARS, 2_000 + texts + 150 * entries)
