"""Standard output that takes all of a result, or else ends the command with one line and a failing status."""

import io
import os
import select
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Output(io.FileIO):
    def write(self, data: "ReadableBuffer") -> int:
        try:
            # A parent that is slow to read may have handed us a pipe that does not block.
            while (written := super().write(data)) is None:
                select.select([], [self], [])
        except OSError as error:
            _give_up(error.strerror or "it failed")
        return written


def prepare_streams() -> None:
    """Also makes both streams UTF-8, whatever the locale."""
    if sys.stdout is None:
        _give_up("it is closed")
    if not sys.stdout.isatty() and sys.stdout is sys.__stdout__:
        # Under PYTHONUNBUFFERED there is no buffer, and only a buffer goes on after a short write.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_Output(1, "w", closefd=False)), "utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def _give_up(cause: str) -> NoReturn:
    with suppress(OSError):
        os.write(2, f"Error: the result is incomplete, since standard output cannot be written: {cause}.\n".encode())
    # As after Ctrl-C, nothing needs unwinding, and a normal exit would only try to write again.
    os._exit(1)
