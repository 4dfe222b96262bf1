"""Extraction off the event loop: on all cores, and in processes that a deadline can kill."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import extractors
from extractors import Document, ExtractOptions
from extractors._formats import sniff
from reader._codec import decode_document
from reader._deadline import Deadline, collect_failure, in_background
from reader._errors import InternalError, NoContent, Overloaded
from reader._net.messages import Response
from reader._workers.worker import perform, receive, send

_LARGE_BYTES = 1_500_000
_HUGE_BYTES = 5_000_000
_QUEUEING_SHARE = 0.75
_GRACE_SECONDS = 1
_WORTH_A_PROCESS = 24
"""Starting a worker costs about as much as extracting this many ordinary pages."""


class Workers:
    """Large pages have lanes of their own, so that they never keep small ones waiting."""

    def __init__(self, *, isolated: bool) -> None:
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._in_process_left = 0 if isolated else _WORTH_A_PROCESS
        self._small_lanes = asyncio.Semaphore(self._cores)
        self._large_lanes = asyncio.Semaphore(self._cores)
        self._idle: list[_Worker] = []
        self._running: set[asyncio.Future[Document]] = set()
        self._threads = ThreadPoolExecutor(2 * self._cores + 2, thread_name_prefix="reader-extract")

    def expect_a_page(self) -> None:
        """Have a worker load its parsers on another core, while the page is on its way."""
        if not (self._in_process_left or self._idle or self._running):
            self._idle.append(_Worker())

    async def extract(self, response: Response, options: ExtractOptions, deadline: Deadline) -> Document:
        """Raises what `extractors.extract` raises."""
        job = {"url": response.url, "content_type": response.content_type, **asdict(options)}
        return await self._do(job, response, deadline)

    async def raise_for_wall(self, response: Response, deadline: Deadline) -> None:
        """Raises `extractors.BotWall` if the body of a refusal is a challenge."""
        await self._do({"is_refusal": True, "content_type": response.content_type}, response, deadline)

    async def _do(self, job: dict[str, Any], response: Response, deadline: Deadline) -> Document:
        body, loop = response.body, asyncio.get_running_loop()
        # A PDF's cost does not follow its size, and its parser is the likeliest to crash.
        large = len(body) > _LARGE_BYTES or sniff(body, response.content_type, response.url) == "pdf"
        lanes = self._large_lanes if large else self._small_lanes
        try:
            # Under overload, work begun just before its deadline would only be thrown away.
            async with asyncio.timeout(deadline.remaining * _QUEUEING_SHARE):
                await lanes.acquire()
        except TimeoutError:
            raise Overloaded("The reader is busy with other pages. Try again in a moment.") from None
        job["seconds"] = deadline.remaining
        if self._in_process_left and not large:
            self._in_process_left -= 1
            work = asyncio.wrap_future(in_background(lambda: perform(job, body)))
        else:
            work = loop.create_task(self._in_worker(job, body))
        self._running.add(work)
        work.add_done_callback(partial(self._finished, lanes))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            # Letting an ordinary page finish is cheaper than starting another worker.
            loop.call_later(0 if large else _GRACE_SECONDS, work.cancel)
            raise

    async def aclose(self) -> None:
        for work in self._running:
            work.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        while self._idle:
            self._idle.pop().kill()
        self._threads.shutdown(wait=False)

    async def _in_worker(self, job: dict[str, Any], body: bytes) -> Document:
        worker = self._take()
        try:
            head, document = await asyncio.get_running_loop().run_in_executor(self._threads, worker.run, job, body)
        except BaseException:
            worker.kill()
            raise
        # A process keeps the memory that a huge page made it take.
        if len(body) > _HUGE_BYTES:
            worker.kill()
        else:
            self._idle.append(worker)
        if document:
            return document
        if "error" in head:
            raise getattr(extractors, head["error"], extractors.NoContent)(head["detail"])
        raise InternalError(f"Extraction failed with {head['defect']}. This is our defect: please report it.")

    def _finished(self, lanes: asyncio.Semaphore, work: asyncio.Future[Document]) -> None:
        lanes.release()
        self._running.discard(work)
        collect_failure(work)

    def _take(self) -> "_Worker":
        while self._idle:
            worker = self._idle.pop()
            if worker.alive:
                return worker
            worker.kill()
        return _Worker()


class _Worker:
    def __init__(self) -> None:
        # Not multiprocessing, which would run the caller's main module again. -P keeps the working folder,
        # which may be a stranger's project, off the import path.
        paths = [path for path in sys.path if path and path != str(Path.cwd())] + [str(Path(__file__).parents[2])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "reader._workers.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: dict[str, Any], body: bytes) -> tuple[dict[str, Any], Document | None]:
        assert self._process.stdin and self._process.stdout
        try:
            send(self._process.stdin, job, body)
            head, payload = receive(self._process.stdout)
        except (EOFError, OSError, ValueError):
            raise NoContent("The parser crashed or ran out of memory on this page. Try another source.") from None
        return head, decode_document(payload) if payload else None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
