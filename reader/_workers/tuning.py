"""Tuning for processes that are ours alone: the command line and workers. A library's host is left as it is."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_is_ours = False


def take_over_process() -> None:
    global _is_ours
    _is_ours = True
    # Searching for garbage takes a fifth of start-up and of exit, when nearly nothing is garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def schedule_as_batch() -> None:
    """Our threads and workers wake each other dozens of times a page. With this, none cuts another's turn short."""
    if _is_ours and sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def is_our_process() -> bool:
    return _is_ours
