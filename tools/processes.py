"""Times a command, and watches the memory of it and its children."""

import os
import resource
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    """With those of the children that it waited for."""
    megabytes: float
    status: int


def resident_megabytes(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
    return 0


def measure(
    command: Sequence[str], environment: Mapping[str, str], *, stdin: Path | None = None, sample_every: float = 0.1
) -> Run:
    peak, done = 0.0, threading.Event()
    # An installed program is compiled once, and a checkout should not be timed compiling itself on each run.
    as_installed = {name: value for name, value in environment.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def watch() -> None:
        nonlocal peak
        while not done.wait(sample_every):
            peak = max(peak, resident_megabytes(watched))

    with (stdin or Path(os.devnull)).open("rb") as source:
        start, cpu_before, unseen = time.perf_counter(), _cpu_of_children(), subprocess.DEVNULL
        process = subprocess.Popen(command, env=as_installed, stdin=source, stdout=unseen, stderr=unseen)
        watched = psutil.Process(process.pid)
        threading.Thread(target=watch).start()
        status = process.wait()
    seconds = time.perf_counter() - start
    done.set()
    return Run(seconds, _cpu_of_children() - cpu_before, peak, status)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
