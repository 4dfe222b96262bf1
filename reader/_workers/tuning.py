"""Tuning for processes that are ours alone: the command line and workers. A library's host is left as it is."""

import atexit
import gc

_is_ours = False


def take_over_process() -> None:
    global _is_ours
    _is_ours = True
    # Searching for garbage takes a fifth of start-up and of exit, when nearly nothing is garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def is_our_process() -> bool:
    return _is_ours
