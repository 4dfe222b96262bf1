"""The program that a worker process runs, and the messages that it exchanges over its pipes."""

import json
import os
import signal
import struct
import sys
import threading
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any

import extractors
from reader._codec import encode_document
from reader._workers.tuning import collect_seldom

_MOST_MEMORY = 2 * 2**30
_SIZES = struct.Struct("<QQ")


def send(pipe: IO[bytes], head: dict[str, Any], payload: bytes = b"") -> None:
    encoded = json.dumps(head).encode()
    pipe.write(_SIZES.pack(len(encoded), len(payload)) + encoded)
    pipe.write(payload)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    """Raises EOFError when the other side has gone."""
    head_size, payload_size = _SIZES.unpack(_exactly(pipe, _SIZES.size))
    return json.loads(_exactly(pipe, head_size)), _exactly(pipe, payload_size)


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


def perform(job: dict[str, Any], body: bytes) -> extractors.Document:
    if not job.get("is_refusal"):
        return extractors.extract(body, **job)
    from extractors._html.judging.walls import raise_for_wall

    raise_for_wall(body, job["content_type"])
    return extractors.Document(markdown="")


def _limit_memory() -> None:
    """A small PDF can inflate to gigabytes inside its parser, well within a deadline."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


def _listen(jobs: SimpleQueue[tuple[dict[str, Any], bytes]]) -> None:
    """On a thread of its own, so that the parent's end is noticed in the middle of a job too."""
    try:
        while True:
            jobs.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve() -> None:
    # Ctrl-C reaches the whole process group, and is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _limit_memory()
    jobs: SimpleQueue[tuple[dict[str, Any], bytes]] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    collect_seldom()
    import_module("extractors._html")
    while True:
        job, body = jobs.get()
        try:
            send(replies, {}, encode_document(perform(job, body)))
        except extractors.NoContent as error:
            detail = error.target if isinstance(error, extractors.Moved) else str(error)
            send(replies, {"error": type(error).__name__, "detail": detail})
        except MemoryError:
            os._exit(1)
        except Exception as error:
            send(replies, {"defect": type(error).__name__})


if __name__ == "__main__":
    serve()
