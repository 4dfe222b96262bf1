"""Keeps glibc's heap from growing for as long as the service runs.

Pages of every size come and go on many threads. Left alone, glibc gives each thread a heap of its own, and keeps the
gaps in all of them.
"""

import asyncio
import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8
_TRIM_SECONDS = 10


@contextmanager
def compact_heap() -> Iterator[None]:
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    glibc = ctypes.CDLL(None)
    glibc.mallopt(_M_ARENA_MAX, 1)

    async def return_gaps() -> None:
        while True:
            await asyncio.sleep(_TRIM_SECONDS)
            glibc.malloc_trim(0)

    trimming = asyncio.create_task(return_gaps())
    try:
        yield
    finally:
        trimming.cancel()
