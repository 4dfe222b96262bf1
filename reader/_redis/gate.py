"""A gate that replicas share: a first-come queue in Redis, whose places are leases that their holders renew."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from reader._errors import CacheError
from reader._net.gate import LocalGate
from reader._redis.connection import link_to

LEASE_SECONDS = 4.0
"""How long a replica that died keeps its places."""
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.002, 0.1

# Joins the queue or renews a place in it, and tells how many stand ahead. Only the server's clock is used.
_QUEUE = """
local queue, leases, ticket, lease = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZADD', leases, now + lease, ticket)
local last = redis.call('ZRANGE', queue, -1, -1, 'WITHSCORES')[2] or 0
redis.call('ZADD', queue, 'NX', last + 1, ticket)
for _, other in ipairs(redis.call('ZRANGE', queue, 0, redis.call('ZRANK', queue, ticket))) do
    if tonumber(redis.call('ZSCORE', leases, other) or 0) < now then
        redis.call('ZREM', queue, other)
        redis.call('ZREM', leases, other)
    end
end
redis.call('PEXPIRE', queue, lease)
redis.call('PEXPIRE', leases, lease)
return redis.call('ZRANK', queue, ticket)
"""
_LEAVE = "redis.call('ZREM', KEYS[1], ARGV[1]); redis.call('ZREM', KEYS[2], ARGV[1])"


class RedisGate:
    """Without Redis it is a local gate: each replica keeps the limit by itself."""

    def __init__(self, url: str) -> None:
        self._link = link_to(url)
        self._local = LocalGate()
        self._threads = ThreadPoolExecutor(4, thread_name_prefix="reader-gate")
        self._leaving: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def hold(self, name: str, limit: int) -> AsyncIterator[None]:
        # The local gate comes first, so that a replica never has more than `limit` places in a queue.
        async with self._local.hold(name, limit):
            admitted, done = asyncio.Event(), asyncio.Event()
            place = asyncio.create_task(self._keep_place(name, limit, admitted, done))
            try:
                await admitted.wait()
                yield
            finally:
                done.set()
                self._leaving.add(place)
                place.add_done_callback(self._leaving.discard)

    async def aclose(self) -> None:
        await asyncio.gather(*self._leaving)
        self._threads.shutdown(wait=False)

    async def _keep_place(self, name: str, limit: int, admitted: asyncio.Event, done: asyncio.Event) -> None:
        """A task of its own, never cancelled, so that a caller who gives up still leaves the queue."""
        ticket, began = uuid.uuid4().hex, time.monotonic()
        try:
            while not done.is_set():
                if await self._ask(_QUEUE, name, ticket) < limit:
                    admitted.set()
                pause = min(_SHORTEST_PAUSE + (time.monotonic() - began) / 8, _LONGEST_PAUSE)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LEASE_SECONDS / 4 if admitted.is_set() else pause):
                        await done.wait()
            await self._ask(_LEAVE, name, ticket)
        finally:
            admitted.set()

    async def _ask(self, script: str, name: str, ticket: str) -> int:
        """The script's answer. When Redis is away, nobody stands ahead."""
        arguments = f"reader:queue:{name}", f"reader:leases:{name}", ticket, str(int(LEASE_SECONDS * 1000))
        if self._link.up:
            with suppress(CacheError):
                answer = await asyncio.get_running_loop().run_in_executor(
                    self._threads, self._link.run, lambda redis: redis.eval(script, 2, *arguments)
                )
                return answer if isinstance(answer, int) else 0
        return 0
