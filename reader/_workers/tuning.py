"""Tuning for processes that are ours alone: the command line and workers. A library's host is left as it is."""

import atexit
import gc


def collect_seldom() -> None:
    """Searching for garbage takes a fifth of start-up and of exit, when nearly nothing is garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
