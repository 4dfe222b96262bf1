"""Limits on how many tasks do one named thing at once, such as talking to one host."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol


class Gate(Protocol):
    def hold(self, name: str, limit: int) -> AbstractAsyncContextManager[None]:
        """Wait until fewer than `limit` holders of `name` remain."""

    async def aclose(self) -> None: ...


class LocalGate:
    def __init__(self) -> None:
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._users: Counter[str] = Counter()

    @asynccontextmanager
    async def hold(self, name: str, limit: int) -> AsyncIterator[None]:
        if name not in self._slots:
            self._slots[name] = asyncio.Semaphore(limit)
        self._users[name] += 1
        try:
            async with self._slots[name]:
                yield
        finally:
            self._users[name] -= 1
            if not self._users[name]:
                del self._users[name], self._slots[name]

    async def aclose(self) -> None:
        """There is nothing to release."""
