"""Many addresses at once, in input order, with flat memory."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from reader._errors import InvalidURL, ReaderError
from reader._net.gate import LocalGate
from reader._urls import parse_url

T = TypeVar("T")

_LOOKAHEAD = 32
"""Outcomes held for each concurrent read, so that the others go on while the next one in order is stalled."""


async def in_order(
    urls: Iterable[str], work: Callable[[str], Awaitable[T]], concurrency: int, per_host: int
) -> AsyncGenerator[T | ReaderError]:
    slots, hosts = asyncio.Semaphore(concurrency), LocalGate()

    async def attempt(url: str) -> T | ReaderError:
        # Waiting here, not in the client, keeps the queue for a busy host out of the slots and off the clock.
        async with hosts.hold(_authority(url), per_host), slots:
            try:
                return await work(url)
            except ReaderError as error:
                return error

    pending: deque[asyncio.Task[T | ReaderError]] = deque()
    try:
        for url in urls:
            pending.append(asyncio.create_task(attempt(url)))
            if len(pending) >= min(concurrency * _LOOKAHEAD, concurrency + 512):
                yield await pending.popleft()
        while pending:
            yield await pending.popleft()
    finally:
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)


def _authority(url: str) -> str:
    with suppress(InvalidURL):
        return parse_url(str(url)).authority
    return ""
