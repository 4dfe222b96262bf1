"""Decides whether a read is served by the cache, joins one in progress, or goes to the network."""

import asyncio
import copy
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from extractors import ExtractOptions
from reader._cache import PageCache, Snapshot, page_key
from reader._deadline import Deadline, collect_failure
from reader._errors import HTTPStatusError, ReaderError, Timeout, translating
from reader._net.gate import Gate
from reader._net.guard import Guard
from reader._net.identity import choose_identity
from reader._options import ReadOptions
from reader._page import Page
from reader._pipeline.purpose import Purpose
from reader._settings import Settings
from reader._urls import URL

Acquire = Callable[[URL, ReadOptions, Purpose, Deadline, Snapshot | None], Awaitable[Snapshot]]

_WITHDRAWN = {401, 404, 410, 451}
_PAGING_SECONDS = 3600
"""How long after a snapshot goes stale it still serves whoever is paging through it."""


class _Fetched(NamedTuple):
    snapshot: Snapshot
    replaced: Snapshot | None
    cached: bool


@dataclass(eq=False, repr=False)
class _SharedFetch:
    task: asyncio.Task[_Fetched]
    deadline: Deadline
    waiting: int = 0


class Loader:
    def __init__(self, settings: Settings, cache: PageCache, guard: Guard, gate: Gate, acquire: Acquire) -> None:
        self._settings = settings
        self._cache = cache
        self._guard = guard
        self._gate = gate
        self._acquire = acquire
        self._running: dict[tuple[object, ...], _SharedFetch] = {}

    async def load(self, asked: str, url: URL, options: ReadOptions, purpose: Purpose) -> Page:
        deadline, key = Deadline(options.timeout), self._key(url, options)
        refresh = options.refresh or options.diff
        async with deadline.enforce(url.host):
            held = await self._held(key, options)
            if held and not refresh and self._serves(held, options):
                fetched = _Fetched(held, None, cached=True)
            else:
                fetched = await self._share(key, refresh, url, options, purpose, deadline)
        snapshot = fetched.snapshot
        return Page(
            url=asked,
            final_url=snapshot.final_url,
            status=snapshot.status,
            document=snapshot.document,
            digest=snapshot.digest,
            fetched_at=snapshot.fetched_at,
            fragment=snapshot.fragment or ("" if snapshot.rendered and url.route else url.fragment),
            storable=snapshot.storable and self._settings.cache_ttl > 0,
            private=bool(snapshot.private),
            cached=fetched.cached,
            notes=snapshot.notes + (_paging_notes(fetched) if options.offset and not refresh else ()),
            previous=fetched.replaced.document if refresh and fetched.replaced else None,
        )

    def _key(self, url: URL, options: ReadOptions) -> str:
        variant = {
            **{name: getattr(options, name) for name in ExtractOptions.__dataclass_fields__},
            "identity": choose_identity(options.browser, options.os),
            "headers": {name.lower(): value for name, value in options.headers.items()},
            "rendered": options.render == "always",
            "route": url.route,
            "provider": options.provider,
            # What a token opened must not be served to a process that lacks it.
            "token": self._settings.github_token if "github" in url.host else None,
        }
        return page_key(url.href, {name: value for name, value in variant.items() if value})

    async def _held(self, key: str, options: ReadOptions) -> Snapshot | None:
        # A read from disk waits for no lock, and takes less time than the hop to a thread would.
        snapshot = await asyncio.to_thread(self._cache.get, key) if self._settings.redis_url else self._cache.get(key)
        if snapshot and snapshot.document.hurried and snapshot.timeout < options.timeout:
            return None
        return snapshot if snapshot and all(self._guard.permits(*hop) for hop in snapshot.private) else None

    def _serves(self, held: Snapshot, options: ReadOptions) -> bool:
        ttl = self._settings.cache_ttl
        return held.is_younger_than(ttl + _PAGING_SECONDS) if options.offset else held.is_fresh(ttl)

    async def _share(
        self, key: str, refresh: bool, url: URL, options: ReadOptions, purpose: Purpose, deadline: Deadline
    ) -> _Fetched:
        """One fetch for all who want it. It lasts while anyone waits, so a caller that gives up costs only itself."""
        name = key, refresh, purpose
        while True:
            shared = self._running.get(name)
            if shared is None or shared.task.done():
                task = asyncio.create_task(self._fetch(key, refresh, url, options, purpose, deadline))
                shared = self._running[name] = _SharedFetch(task, deadline)
            shared.waiting += 1
            try:
                return await asyncio.shield(shared.task)
            except ReaderError as error:
                # The first caller's time may have been shorter than ours.
                if not isinstance(error, Timeout) or shared.deadline is deadline:
                    raise copy.copy(error) from error.__cause__
            finally:
                shared.waiting -= 1
                if not shared.waiting:
                    if self._running.get(name) is shared:
                        del self._running[name]
                    shared.task.cancel()
                    shared.task.add_done_callback(collect_failure)

    async def _fetch(
        self, key: str, refresh: bool, url: URL, options: ReadOptions, purpose: Purpose, deadline: Deadline
    ) -> _Fetched:
        began, ttl = time.time(), self._settings.cache_ttl
        with translating():
            async with deadline.enforce(url.host), self._gate.hold(key, 1):
                held = await self._held(key, options)
                # Another replica may have fetched it while we waited at the gate.
                if held and not refresh and (held.is_younger_than(time.time() - began) or held.is_fresh(ttl)):
                    return _Fetched(held, None, cached=True)
                try:
                    snapshot = await self._acquire(url, options, purpose, deadline, None if refresh else held)
                except HTTPStatusError as error:
                    if held and error.status in _WITHDRAWN:
                        await asyncio.to_thread(self._cache.drop, key)
                    raise
                if held:
                    changed_at = held.changed_at if held.digest == snapshot.digest else snapshot.fetched_at
                    snapshot = replace(snapshot, changed_at=changed_at)
                await asyncio.to_thread(self._cache.put, key, snapshot)
        return _Fetched(snapshot, held, cached=held is not None and snapshot.document is held.document)


def _paging_notes(fetched: _Fetched) -> tuple[str, ...]:
    snapshot, replaced, cached = fetched
    if replaced and replaced.digest != snapshot.digest:
        return ("The page has changed since the copy that earlier offsets refer to. Start again from offset 0.",)
    if not replaced and not cached:
        return ("No earlier copy is cached, so the page was fetched anew. If it has changed, offsets have shifted.",)
    if (since := time.time() - snapshot.changed_at) < _PAGING_SECONDS:
        return (f"This copy replaced a different one {since:.0f} s ago; offsets from before then have shifted.",)
    return ()
