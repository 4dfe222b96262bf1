"""The time allowed for a call, and blocking work that a deadline or Ctrl-C can abandon."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from reader._errors import Timeout

T = TypeVar("T")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return self._end - time.monotonic()

    @asynccontextmanager
    async def enforce(self, waiting_for: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self.remaining):
                yield
        except TimeoutError:
            raise Timeout(
                f"Gave up on {waiting_for} after {self.seconds:g} s. Try again later, or with a longer timeout."
            ) from None


def collect_failure(work: asyncio.Future[Any]) -> None:
    """For work whose caller may have left: asyncio logs a failure that nobody has looked at."""
    if not work.cancelled():
        work.exception()


def in_background(work: Callable[[], T]) -> Future[T]:
    """An executor's threads are joined at exit, so work that overran its deadline would hold the process."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
