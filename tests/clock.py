"""A clock that a test moves by hand."""

import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

MORNING = datetime(2030, 1, 7, 8, tzinfo=UTC).timestamp()


class Clock:
    """Takes the place of the time by which services are paced and calls are limited.

    Processes share one through `shared`, a `multiprocessing.Value`.
    """

    def __init__(self, monkeypatch, shared=None):
        self._time = shared or SimpleNamespace(value=MORNING)
        monkeypatch.setattr("reader._cache.rests.time", self)
        monkeypatch.setattr("reader._deadline.time", self)
        monkeypatch.setattr("reader._cache.rests.sleep", self.sleep)

    @property
    def now(self):
        return self._time.value

    @now.setter
    def now(self, value):
        self._time.value = value

    def time(self):
        return self.now

    monotonic = time

    async def sleep(self, seconds):
        end = self.now + seconds
        # Requests that are under way get a moment to finish before the time jumps.
        await asyncio.sleep(0.05)
        self.now = max(self.now, end)
