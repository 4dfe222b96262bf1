"""Decides whether a read is served by the cache, joins one in progress, or goes to the network."""

import asyncio
import copy
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reader._cache import Entry, PageCache, Snapshot
from reader._cache.earlier_copies import EarlierCopies
from reader._codec import digest_of
from reader._deadline import Deadline, collect_failure
from reader._errors import (
    AccessWall,
    BotWall,
    HTTPStatusError,
    NetworkError,
    NoContent,
    ReaderError,
    Timeout,
    UsageError,
    translating,
)
from reader._net.client import Client
from reader._net.gate import Gate
from reader._net.messages import Trail
from reader._options import ReadOptions
from reader._page import Page
from reader._pipeline.cache_keys import credentials_digest, entry_for, may_get_token
from reader._pipeline.purpose import Purpose
from reader._result import duration
from reader._settings import Settings
from reader._urls import URL, parse_url

if TYPE_CHECKING:
    from reader._pipeline.kept import KeptLookup

Acquire = Callable[[Deadline, Snapshot | None], Awaitable[Snapshot]]
"""Gives a new snapshot, or renews the one that it is handed if the site confirms it."""

_GONE = {410, 451}
_WITHHELD = {401, 404}
"""These may depend on who asks."""
_PAGING_SECONDS = 3600
"""How long after a snapshot goes stale it still serves whoever is paging through it."""


class _Fetched(NamedTuple):
    snapshot: Snapshot
    replaced: Snapshot | None = None
    cached: bool = True
    outage: ReaderError | None = None
    """Why the site could not confirm `snapshot`."""


@dataclass(eq=False, repr=False)
class _SharedFetch:
    task: asyncio.Task[_Fetched]
    deadline: Deadline
    waiting: int = 0


class _Read:
    def __init__(self, url: URL, options: ReadOptions, purpose: Purpose, acquire: Acquire, entry: Entry) -> None:
        self.url = url
        self.options = options
        self.purpose = purpose
        self.acquire = acquire
        self.deadline = Deadline(options.timeout)
        self.refresh = not options.offset if options.diff else options.refresh
        """The later slices of a difference must be of the same two copies."""
        self.entry = entry

    def can_get_more_than(self, snapshot: Snapshot) -> bool:
        return snapshot.document.hurried and snapshot.timeout < self.options.timeout


class Loader:
    def __init__(self, settings: Settings, cache: PageCache, client: Client, gate: Gate) -> None:
        self._settings = settings
        self._cache = cache
        self._earlier_copies = EarlierCopies(cache)
        self._client, self._host_headers = client, client.host_headers
        self._gate = gate
        self._running: dict[tuple[object, ...], _SharedFetch] = {}

    @cached_property
    def kept(self) -> "KeptLookup":
        # Imported on use, since a cache hit needs no kept site.
        from reader._pipeline.kept import KeptLookup

        return KeptLookup(self._settings, self._host_headers)

    async def load(self, asked: str, url: URL, options: ReadOptions, purpose: Purpose, acquire: Acquire) -> Page:
        # A site rule or the cache could answer for a listed host without ever asking it.
        self._client.guard.check_lists(url)
        read = _Read(url, options, purpose, acquire, entry_for(url, options, self._settings, self._host_headers))
        try:
            async with read.deadline.enforce(url.host):
                held = await self._held(read)
                fetched = _Fetched(held) if held and self._serves(held, read) else await self._share(read)
        except ReaderError as error:
            if not (is_outage(error) and (held := await self._held_for_outage(read))):
                raise
            fetched = _Fetched(held, outage=error)
        snapshot = fetched.snapshot
        earlier = await asyncio.to_thread(self._earlier, read, fetched) if read.refresh or options.diff else None
        return replace(
            snapshot.as_page(asked),
            fragment=snapshot.fragment or _place_in(snapshot, url),
            storable=self._cache.may_store(snapshot),
            cached=fetched.cached,
            stale=fetched.outage is not None,
            notes=(*_outage_notes(fetched), *snapshot.notes, *_paging_notes(fetched, read)),
            previous=earlier.document if earlier else None,
        )

    def _earlier(self, read: _Read, fetched: _Fetched) -> Snapshot | None:
        """The copy to compare with. A change that a refresh found is still there for the next `diff` to show."""
        options, current = read.options, fetched.snapshot
        earlier = fetched.replaced if read.refresh else None
        if options.diff and (not earlier or earlier.digest == current.digest):
            kept = self._earlier_copies.before(read.entry, current, even_if_shown=not read.refresh)
            if kept and self.is_open_to_us(kept):
                earlier = kept
        if not earlier and not read.refresh:
            raise UsageError("That difference is no longer cached. Ask for diff again, without an offset.")
        if read.refresh and earlier and earlier.digest != current.digest:
            shown = options.diff and not (options.section or read.url.fragment)
            self._earlier_copies.keep(read.entry, earlier, current, shown=shown)
        return earlier

    async def _held(self, read: _Read) -> Snapshot | None:
        """The cached copy or, if that is newer, a kept site's."""
        cached = await self._cached(read)
        if cached and self._serves(cached, read):
            return cached
        return _newest(cached, await self._kept_copy(read, in_outage=False))

    async def _kept_copy(self, read: _Read, *, in_outage: bool) -> Snapshot | None:
        if not self.kept.sites.folders():
            return None

        def look_up() -> Snapshot | None:
            kept = self.kept.copy_for(read.url, read.options, in_outage=in_outage)
            return self._cache.checked(read.url.href, kept) if kept and self.is_open_to_us(kept) else None

        kept = await asyncio.to_thread(look_up)
        return None if kept and kept.document.partial and not in_outage else kept

    async def _cached(self, read: _Read) -> Snapshot | None:
        """The cached copy, of whatever age, if this read may have it."""
        if self._cache.store.shared:
            held = await asyncio.to_thread(self._cache.look_up, read.entry)
        else:
            # A read from disk waits for no lock, and takes less time than the hop to a thread would.
            held = self._cache.look_up(read.entry)
        if not held or read.can_get_more_than(held) or (read.purpose.to_save and held.document.partial):
            return None
        # Format 1 did not record whether a token opened what a short link led to.
        if held.credentials is None and may_get_token(parse_url(held.final_url)) and not may_get_token(read.url):
            return None
        return held if self.is_open_to_us(held) else None

    def is_open_to_us(self, held: Snapshot) -> bool:
        """Whether this process, with its own credentials and lists of hosts, could have fetched it."""
        # The key covers the credentials for the first address only, and a redirect may have led to others.
        if held.credentials not in (None, self._credentials_for(held)):
            return False
        final = parse_url(held.final_url)
        reached = held.reached or [(final.host, final.port, final.host if final.numeric else None)]
        trail = Trail(private=set(held.private), reached=set(reached), credentials=dict(held.opened_with))
        return self._client.could_follow(trail)

    async def _held_for_outage(self, read: _Read) -> Snapshot | None:
        if read.refresh or read.purpose.to_save:
            return None
        held = await self._cached(read) if self._settings.cache_ttl else None
        held = held if held and held.storable else None
        # The operator keeps a site for just this case, whatever it says about revalidation.
        if kept := await self._kept_copy(read, in_outage=True):
            return _newest(held, kept)
        return held if held and not (held.outdated or held.must_revalidate) else None

    def _credentials_for(self, snapshot: Snapshot) -> str:
        return credentials_digest(parse_url(snapshot.final_url), self._settings, self._host_headers)

    def _serves(self, held: Snapshot, read: _Read) -> bool:
        if read.refresh or held.outdated:
            return False
        ttl = self._settings.cache_ttl
        return held.is_younger_than(ttl + _PAGING_SECONDS) if read.options.offset else held.is_fresh(ttl)

    async def _share(self, read: _Read) -> _Fetched:
        """One fetch for all who want it. It lasts while anyone waits, so a caller that gives up costs only itself."""
        name = read.entry.key, read.refresh, read.purpose
        while True:
            shared = self._running.get(name)
            if shared is None or shared.task.done():
                shared = self._running[name] = _SharedFetch(asyncio.create_task(self._fetch(read)), read.deadline)
            # Another caller's time may have been shorter than ours, and then we try again.
            is_ours = shared.deadline is read.deadline
            shared.waiting += 1
            try:
                fetched = await asyncio.shield(shared.task)
                if is_ours or not read.can_get_more_than(fetched.snapshot):
                    return fetched
            except ReaderError as error:
                if is_ours or not isinstance(error, Timeout):
                    raise copy.copy(error) from error.__cause__
            finally:
                shared.waiting -= 1
                if not shared.waiting:
                    if self._running.get(name) is shared:
                        del self._running[name]
                    shared.task.cancel()
                    shared.task.add_done_callback(collect_failure)

    async def _fetch(self, read: _Read) -> _Fetched:
        began = time.time()
        with translating():
            # A gate's names are written to Redis, and the key would decrypt the entry.
            async with read.deadline.enforce(read.url.host), self._gate.hold(digest_of(read.entry.key), 1):
                held = await self._held(read)
                current = held if held and not (read.refresh or held.outdated) else None
                # Another replica may have fetched it while we waited at the gate.
                if current and (
                    current.is_younger_than(time.time() - began) or current.is_fresh(self._settings.cache_ttl)
                ):
                    return _Fetched(current)
                try:
                    with translating():
                        snapshot = await read.acquire(read.deadline, current)
                except (HTTPStatusError, NoContent) as error:
                    await self._learn_from_refusal(read, held, error)
                    raise
                snapshot = replace(snapshot, credentials=self._credentials_for(snapshot))
                if held:
                    changed_at = held.changed_at if held.digest == snapshot.digest else snapshot.fetched_at
                    snapshot = replace(snapshot, changed_at=changed_at)
                await asyncio.to_thread(self._cache.renew, read.entry, held, snapshot, refreshed=read.refresh)
        return _Fetched(snapshot, held, cached=held is not None and snapshot.document is held.document)

    async def _learn_from_refusal(self, read: _Read, held: Snapshot | None, error: ReaderError) -> None:
        status = error.status if isinstance(error, HTTPStatusError) else None
        # A challenge says nothing about the page, but an empty page or a binary in its place does.
        is_replaced = held is not None and isinstance(error, NoContent) and not isinstance(error, BotWall)
        if status in _GONE or status in _WITHHELD or isinstance(error, AccessWall) or is_replaced:
            for_everyone = status in _GONE or read.refresh
            await asyncio.to_thread(self._cache.withdraw, read.entry, held, for_everyone=for_everyone)


def _newest(*copies: Snapshot | None) -> Snapshot | None:
    return max(filter(None, copies), key=lambda snapshot: snapshot.fetched_at, default=None)


def is_outage(error: ReaderError) -> bool:
    return isinstance(error, NetworkError | Timeout) or (isinstance(error, HTTPStatusError) and error.status >= 500)


def _outage_notes(fetched: _Fetched) -> tuple[str, ...]:
    if not fetched.outage:
        return ()
    age = duration(max(0, int(time.time() - fetched.snapshot.fetched_at)))
    stale = f"This is a stale copy from {age} ago, because the site could not be read now. {fetched.outage.message}"
    return (stale, "A later read found this page changed or gone.") if fetched.snapshot.outdated else (stale,)


def _paging_notes(fetched: _Fetched, read: _Read) -> tuple[str, ...]:
    if not read.options.offset or read.refresh or read.options.diff:
        return ()
    snapshot, replaced = fetched.snapshot, fetched.replaced
    if replaced and replaced.digest != snapshot.digest:
        return ("The page has changed since the copy that earlier offsets refer to. Start again from offset 0.",)
    if not replaced and not fetched.cached:
        return ("No earlier copy is cached, so the page was fetched anew. If it has changed, offsets have shifted.",)
    if (since := time.time() - snapshot.changed_at) < _PAGING_SECONDS:
        return (f"This copy replaced a different one {since:.0f} s ago; offsets from before then have shifted.",)
    return ()


def _place_in(snapshot: Snapshot, url: URL) -> str:
    """A route names no place in the page that it has chosen, but docsify adds one as `?id=`."""
    if url.route and "#" in snapshot.final_url:
        return url.fragment.partition("?id=")[2].removeprefix("_")
    return "" if snapshot.rendered and url.route else url.fragment
