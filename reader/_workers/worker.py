"""The program that a worker process runs, and the messages that it exchanges over its pipes."""

import json
import os
import signal
import struct
import sys
import threading
from collections.abc import Sequence
from queue import SimpleQueue
from typing import IO, Any

import extractors
from reader._workers.jobs import JOBS
from reader._workers.tuning import take_over_process

_MOST_MEMORY = 2 * 2**30
LOAD_PARSERS = {"job": "load parsers"}
"""The one message that gets no reply."""

_HEAD_SIZE = struct.Struct("<Q")

Message = tuple[dict[str, Any], list[bytes]]
"""A head, which travels as JSON, and bodies, which travel as they are."""


def send(pipe: IO[bytes], head: dict[str, Any], bodies: Sequence[bytes] = ()) -> None:
    encoded = json.dumps([head, [len(body) for body in bodies]]).encode()
    pipe.write(_HEAD_SIZE.pack(len(encoded)) + encoded)
    pipe.writelines(bodies)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    """Raises EOFError when the other side has gone."""
    (head_size,) = _HEAD_SIZE.unpack(_exactly(pipe, _HEAD_SIZE.size))
    head, sizes = json.loads(_exactly(pipe, head_size))
    return head, [_exactly(pipe, size) for size in sizes]


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _limit_memory() -> None:
    """A small PDF can inflate to gigabytes inside its parser, well within a deadline."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


def _listen(jobs: SimpleQueue[Message]) -> None:
    """On a thread of its own, so that the parent's end is noticed in the middle of a job too."""
    try:
        # Not `sys.stdin`, which in a fork may hold what the parent has read.
        with os.fdopen(0, "rb") as requests:
            while True:
                jobs.put(receive(requests))
    finally:
        os._exit(0)


def serve() -> None:
    # Ctrl-C reaches the whole process group, and is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _limit_memory()
    jobs: SimpleQueue[Message] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    take_over_process()
    while True:
        head, bodies = jobs.get()
        if head == LOAD_PARSERS:
            extractors.load_parsers()
            continue
        try:
            job = JOBS[head["job"]](**head["fields"])
            send(replies, {}, [job.encode_result(job.run(bodies, head["seconds"]))])
        except extractors.NoContent as error:
            detail = error.target if isinstance(error, extractors.Moved) else str(error)
            send(replies, {"error": type(error).__name__, "detail": detail})
        except MemoryError:
            os._exit(1)
        except Exception as error:
            send(replies, {"defect": type(error).__name__})


if __name__ == "__main__":
    serve()
