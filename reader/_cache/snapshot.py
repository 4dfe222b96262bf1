"""A document, with what the cache must know about the reply that it came from."""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from extractors import Document, lazy_pattern
from reader._net.client import parse_http_date
from reader._net.messages import Response
from reader._page import Page

_MAX_AGE = lazy_pattern(r'(?:^|[,\s])max-age\s*=\s*"?([0-9]{1,12})')
_ANONYMOUS_HEADERS = {"accept", "accept-encoding", "accept-language", "cache-control", "dnt", "pragma", "user-agent"}
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Snapshot:
    """One fetched copy of a page."""

    document: Document
    digest: str
    final_url: str
    status: int = 200
    fragment: str = ""
    """The fragment that a redirect added."""
    fetched_at: float = field(default_factory=time.time)
    changed_at: float = 0
    """When this copy replaced a different one."""
    max_age: float | None = None
    """The site's own limit on freshness."""
    storable: bool = True
    rendered: bool = False
    timeout: float = 0
    """Of the read that made it. A hurried document serves nobody who can wait longer."""
    validators: Mapping[str, str] = field(default_factory=dict)
    private: tuple[tuple[str, int, str | None], ...] = ()
    notes: tuple[str, ...] = ()
    must_revalidate: bool = False
    """The site forbids serving it unconfirmed, even while the site is down."""
    personal: bool = False
    """It was read with credentials, or the site called it private, so it stays out of a shared store."""
    credentials: str | None = None
    """A digest of those that the operator had set for `final_url`. Format 1 did not record it."""
    opened_with: Mapping[str, str] = field(default_factory=dict)
    """Each origin that was sent its `host_headers` on the way, with their digest."""
    opened_by_token: bool = False
    """Only the operator's GitHub token could open it."""
    reached: tuple[tuple[str, int, str | None], ...] = ()
    """The host, port and address of every request that went into it."""
    body_digest: str = ""
    """Of the replies that it was extracted from."""
    extractor_version: str = ""
    outdated: bool = False
    """Another read has since seen the page change or go."""

    @property
    def is_confidential(self) -> bool:
        """Whether it took the allow list or the operator's credentials to read it."""
        return bool(self.private or self.opened_with or self.opened_by_token)

    def as_page(self, url: str) -> Page:
        """As a cached copy, for the address that was asked for."""
        return Page(
            url=url,
            final_url=self.final_url,
            status=self.status,
            document=self.document,
            digest=self.digest,
            fetched_at=self.fetched_at,
            cached=True,
            private=self.is_confidential,
            notes=self.notes,
        )

    def is_younger_than(self, seconds: float) -> bool:
        return 0 <= time.time() - self.fetched_at < seconds

    def is_fresh(self, ttl: float) -> bool:
        return self.storable and self.is_younger_than(ttl if self.max_age is None else min(ttl, self.max_age))


def to_record(snapshot: Snapshot) -> dict[str, Any]:
    """All but the document, ready for JSON."""
    return {name: getattr(snapshot, name) for name in Snapshot.__dataclass_fields__ if name != "document"}


def from_record(record: dict[str, Any], document: Document) -> Snapshot:
    hops = {name: tuple(map(tuple, record.get(name, ()))) for name in ("private", "reached")}
    fields: dict[str, Any] = {**record, **hops, "document": document, "notes": tuple(record["notes"])}
    return Snapshot(**fields)


def allows_storing(replies: Iterable[Response]) -> bool:
    # `Vary: *` says that no later request may be given this reply.
    return not any("no-store" in _names(reply, "cache-control") or "*" in _names(reply, "vary") for reply in replies)


def demands_revalidation(replies: Iterable[Response]) -> bool:
    return any(_names(reply, "cache-control") & {"must-revalidate", "no-cache"} for reply in replies)


def is_marked_private(replies: Iterable[Response]) -> bool:
    return any(name.startswith("private") for reply in replies for name in _names(reply, "cache-control"))


def may_identify(headers: Mapping[str, str]) -> bool:
    """Whether custom headers may say who is asking. Any name can carry a key, so only the known ones cannot."""
    return not _ANONYMOUS_HEADERS.issuperset(map(str.lower, headers))


def max_age_of(replies: Iterable[Response]) -> float | None:
    return min((age for reply in replies if (age := _max_age(reply.headers)) is not None), default=None)


def validators_of(reply: Response) -> dict[str, str]:
    found = {asked: reply.headers.get(given, "") for given, asked in _VALIDATORS.items()}
    return {name: value for name, value in found.items() if value and value.isascii() and value.isprintable()}


def _names(reply: Response, header: str) -> set[str]:
    """The words of a header that is a list. Some servers separate them with semicolons or spaces."""
    return set(re.split(r"[,;\s]+", reply.headers.get(header, "").lower()))


def _max_age(headers: Mapping[str, str]) -> float | None:
    control = headers.get("cache-control", "").lower()
    if re.search(r"no-cache(?!\s*=)", control or headers.get("pragma", "").lower()):
        return 0
    if stated := _MAX_AGE.search(control):
        spent = re.fullmatch(r"[0-9]{1,12}", headers.get("age", ""))
        return max(0, int(stated[1]) - int(spent[0] if spent else 0))
    if "expires" in headers:
        sent = parse_http_date(headers.get("date", "")) or time.time()
        return max(0, (parse_http_date(headers["expires"]) or 0) - sent)
    return None
