"""When an outside service may next be asked. Every process that shares the store keeps the same record."""

import json
import math
import threading
import time
from asyncio import sleep
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

from reader._cache.store import Store
from reader._errors import CacheError

T = TypeVar("T")

LONGEST_REST = 86_400.0
_LONGEST_BACKOFF = 4 * 3600.0
"""Doubling stops here."""
_RECORD_SECONDS = 2 * LONGEST_REST

# Each record as this process last saw it, to go on with while the store cannot be used.
_last_seen: dict[tuple[str, str], bytes | None] = {}
_updating = threading.Lock()


class Pace(NamedTuple):
    """How often a service may be asked."""

    interval: float
    """The seconds from one request to the next."""
    most: int = 1
    window: float = 0
    """No more than `most` requests start within this many seconds."""


class Rest(NamedTuple):
    """A time in which a service must be left alone."""

    kind: str
    """The kind of the error that began it, or `pace` between two requests."""
    until: float

    @property
    def remaining(self) -> float:
        return self.until - time.time()

    async def wait(self) -> None:
        await sleep(max(self.remaining, 0))

    def describe(self) -> str:
        seconds = math.ceil(self.remaining)
        span = f"{seconds} s" if seconds < 120 else f"{math.ceil(seconds / 60)} min"
        return f"until {datetime.fromtimestamp(self.until, UTC):%H:%M:%S} UTC, {span} from now"


@dataclass
class _Record:
    requests: list[float] = field(default_factory=list)
    """The times of the latest requests, oldest first."""
    stated_interval: float | None = None
    """What the service itself asked for, in place of its usual interval."""
    kind: str = ""
    until: float = 0
    backoff: float = 0
    """The length of the last rest that the service gave no end for."""

    def rest_at(self, now: float) -> Rest | None:
        return Rest(self.kind, self.until) if self.until > now else None

    def next_request(self, pace: Pace) -> float:
        if not self.requests:
            return 0
        interval = pace.interval if self.stated_interval is None else self.stated_interval
        window_opens = self.requests[-pace.most] + pace.window if len(self.requests) >= pace.most else 0
        return max(self.requests[-1] + interval, window_opens)


class Rests:
    """Its methods block on the store, and never raise. `name` is one quota of one service, and holds no secret."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def current(self, name: str) -> Rest | None:
        return self._update(name, _Record.rest_at)

    def rest(self, name: str, kind: str, seconds: float) -> Rest:
        """Leave the service alone for as long as it asked. A rest under way is never shortened."""

        def extend(record: _Record, now: float) -> Rest:
            until = now + min(seconds, LONGEST_REST)
            if until > record.until:
                record.kind, record.until = kind, until
            return Rest(record.kind, record.until)

        return self._update(name, extend)

    def back_off(self, name: str, kind: str, seconds: float) -> Rest:
        """Rest for `seconds`, or for twice as long as last time if that rest did not help for long."""

        def extend(record: _Record, now: float) -> Rest:
            if record.until > now:
                # The requests that were in flight together were refused for one cause.
                record.backoff = max(record.backoff, seconds)
            elif now - record.until < 4 * record.backoff:
                record.backoff = max(min(2 * record.backoff, _LONGEST_BACKOFF), seconds)
            else:
                record.backoff = seconds
            if now + record.backoff > record.until:
                record.kind, record.until = kind, now + record.backoff
            return Rest(record.kind, record.until)

        return self._update(name, extend)

    def note_success(self, name: str) -> None:
        """A limit that has lifted starts no longer rest the next time. A challenge is not forgotten so soon."""

        def reset(record: _Record, now: float) -> None:
            if record.kind != "challenged" and record.until <= now:
                record.backoff = 0

        self._update(name, reset)

    def start_request(self, name: str, pace: Pace | None) -> Rest | None:
        """Count one request, or else say why it may not be sent yet."""

        def count(record: _Record, now: float) -> Rest | None:
            if (rest := record.rest_at(now)) or not pace:
                return rest
            if record.next_request(pace) > now:
                return Rest("pace", record.next_request(pace))
            record.requests = [*record.requests, now][-pace.most :]
            return None

        return self._update(name, count)

    def end_request(self, name: str, stated_interval: float | None = None) -> None:
        """Date the latest request from now, since the service may have received it well after it started."""

        def redate(record: _Record, now: float) -> None:
            if record.requests:
                record.requests[-1] = max(record.requests[-1], now)
            if stated_interval is not None:
                record.stated_interval = stated_interval

        self._update(name, redate)

    def _update(self, name: str, edit: Callable[[_Record, float], T]) -> T:
        key = f"rests:1:{name}"
        place = (self._store.location, key)
        # A store may run `change` again after a conflict, and the last run is the one that counts.
        outcomes: list[T] = []

        def change(stored: bytes | None) -> bytes | None:
            record = _decode(stored)
            before = _encode(record)
            outcomes.append(edit(record, time.time()))
            _last_seen[place] = after = _encode(record)
            return None if after == before else after

        with _updating:
            known = _last_seen.get(place)
            try:
                self._store.update(key, change, _RECORD_SECONDS)
            except CacheError:
                change(known)
        return outcomes[-1]


def _encode(record: _Record) -> bytes:
    return json.dumps(asdict(record)).encode()


def _decode(stored: bytes | None) -> _Record:
    try:
        return _Record(**json.loads(stored or b"{}"))
    except (ValueError, TypeError):
        return _Record()
