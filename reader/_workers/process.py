"""Starts a worker's process, with pipes for its standard input and output."""

import gc
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from reader._workers.tuning import is_our_process
from reader._workers.worker import LOAD_PARSERS, send, serve

_MOST_DESCRIPTORS = 4096
"""Far more than a process has open before its first thread. Closing up to the system's limit can take minutes."""

_Process: TypeAlias = "subprocess.Popen[bytes] | Fork"

_started_ahead: list[_Process] = []


def start_ahead() -> None:
    """Have the next process that `start_process` gives load its parsers now, on another core."""
    _started_ahead.append(process := start_process())
    assert process.stdin
    with suppress(OSError):
        send(process.stdin, LOAD_PARSERS)


def start_process() -> _Process:
    if _started_ahead:
        return _started_ahead.pop()
    # A fork already has a third of what a worker imports, which a single read would wait for. It is safe only while
    # no other thread can hold a lock, and not among macOS's libraries.
    if is_our_process() and sys.platform == "linux" and threading.active_count() == 1:
        return Fork()
    # Not multiprocessing, which would run the caller's main module again. -P keeps the working folder,
    # which may be a stranger's project, off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "reader._workers.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(_import_path()), "OPENBLAS_NUM_THREADS": "1"},
    )


class Fork:
    """A copy of this process that becomes a worker. It offers as much of `Popen` as the pool uses."""

    def __init__(self) -> None:
        (its_input, to_it), (from_it, its_output) = os.pipe(), os.pipe()
        self._status: int | None = None
        self.pid = os.fork()
        if not self.pid:
            try:
                _become_worker(its_input, its_output)
            finally:
                os._exit(1)
        os.close(its_input)
        os.close(its_output)
        self.stdin, self.stdout = os.fdopen(to_it, "wb"), os.fdopen(from_it, "rb")

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        return self._reap(0)

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)

    def _reap(self, flags: int) -> int | None:
        if self._status is None:
            try:
                ended, status = os.waitpid(self.pid, flags)
            except ChildProcessError:  # Whoever started us had children reaped unasked.
                ended, status = self.pid, 0
            self._status = status if ended else None
        return self._status


def _become_worker(its_input: int, its_output: int) -> None:
    # The collector would copy the shared memory, and might close a descriptor whose number is in new use.
    gc.freeze()
    os.dup2(its_input, 0)
    os.dup2(its_output, 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.closerange(3, _MOST_DESCRIPTORS)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.path[:] = _import_path()
    serve()


def _import_path() -> list[str]:
    """Ours, in its order, so that a worker runs this very copy. The working folder stays only if the copy is in it."""
    root, working_folder = Path(__file__).parents[2].resolve(), None
    # The working folder may have been deleted, and then a relative entry leads nowhere.
    with suppress(OSError):
        working_folder = Path.cwd()
    folders = [Path(entry).resolve() for entry in sys.path if working_folder or Path(entry).is_absolute()]
    return [str(folder) for folder in [*folders, root] if folder == root or folder != working_folder]
