"""Extraction off the event loop: on all cores, and in processes that a deadline can kill."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar, cast

import extractors
from extractors import Document, ExtractOptions
from reader._deadline import Deadline, collect_failure, in_background
from reader._errors import InternalError, NoContent, Overloaded
from reader._net.messages import Response
from reader._workers.jobs import Explain, Extract, Job, RaiseForWall
from reader._workers.process import start_ahead, start_process
from reader._workers.worker import receive, send

T = TypeVar("T")

_LARGE_BYTES = 1_500_000
_MOST_KEPT_BYTES = 200_000_000
_BYTES_FOR_EACH_PARSED = 40
"""How much memory a page is taken to have cost, where the system does not tell."""
_QUEUEING_SHARE = 0.75
_GRACE_SECONDS = 1
_START_SECONDS = 0.3
"""Until a new worker has read its first page."""
_WORTH_A_PROCESS = 24
"""Starting a worker costs about as much as extracting this many ordinary pages."""


class Workers:
    """Large pages have lanes of their own, so that they never keep small ones waiting."""

    def __init__(self, *, isolated: bool, meanwhile: Callable[[], None] = lambda: None) -> None:
        """`meanwhile` is called whenever a worker has been given a job."""
        self._meanwhile = meanwhile
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._in_process_left = 0 if isolated else _WORTH_A_PROCESS
        self._small_lanes = asyncio.Semaphore(self._cores)
        self._large_lanes = asyncio.Semaphore(self._cores)
        self._idle: list[_Worker] = []
        self._busy = self._busy_with_large = 0
        self._freed = asyncio.Event()
        self._running: set[asyncio.Future[Any]] = set()
        self._threads = ThreadPoolExecutor(2 * self._cores + 2, thread_name_prefix="reader-extract")

    def expect_a_page(self) -> None:
        """Have a worker load its parsers on another core, while the page is on its way."""
        if not (self._in_process_left or self._idle or self._running):
            start_ahead()
            self._idle.append(_Worker())

    async def extract(
        self, response: Response, options: ExtractOptions, deadline: Deadline, max_bytes: int
    ) -> Document:
        """Raises what `extractors.extract` raises."""
        disposition = response.headers.get("content-disposition", "")
        job = Extract(response.url, response.content_type, asdict(options), max_bytes, disposition)
        return await self.run(job, [response.body], deadline)

    async def explain(self, response: Response, options: ExtractOptions, deadline: Deadline) -> str:
        """A page that shows which blocks were kept and which dropped."""
        job = Explain(response.url, response.content_type, asdict(options))
        return await self.run(job, [response.body], deadline)

    async def raise_for_wall(self, response: Response, deadline: Deadline) -> None:
        """Raises `extractors.BotWall` if the body of a refusal is a challenge."""
        await self.run(RaiseForWall(response.content_type), [response.body], deadline)

    async def run(self, job: Job[T], bodies: Sequence[bytes], deadline: Deadline) -> T:
        """The job's result, or the `extractors.NoContent` that it raised. Cancelling the call ends the job."""
        loop = asyncio.get_running_loop()
        large = sum(map(len, bodies)) > _LARGE_BYTES or job.is_risky(bodies)
        lanes = self._large_lanes if large else self._small_lanes
        try:
            # Under overload, work begun just before its deadline would only be thrown away.
            async with asyncio.timeout(deadline.remaining * _QUEUEING_SHARE):
                await lanes.acquire()
        except TimeoutError:
            raise Overloaded("The reader is busy with other pages. Try again in a moment.") from None
        seconds = deadline.remaining
        if self._in_process_left and not large:
            self._in_process_left -= 1
            work = asyncio.wrap_future(in_background(lambda: job.run(bodies, seconds)))
        else:
            work = loop.create_task(self._in_worker(job, bodies, seconds, large))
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

    async def _in_worker(self, job: Job[T], bodies: Sequence[bytes], seconds: float, large: bool) -> T:
        worker = await self._take()
        self._busy += 1
        self._busy_with_large += large
        try:
            reply = asyncio.get_running_loop().run_in_executor(self._threads, worker.run, job, bodies, seconds)
            self._meanwhile()
            head, result = await reply
        except BaseException:
            worker.kill()
            raise
        finally:
            self._busy -= 1
            self._busy_with_large -= large
            self._freed.set()
        # A process keeps the memory that it once took, and a small packed file can make it take much.
        if (worker.resident_bytes or sum(map(len, bodies)) * _BYTES_FOR_EACH_PARSED) > _MOST_KEPT_BYTES:
            worker.kill()
        else:
            self._idle.append(worker)
        if "error" in head:
            raise getattr(extractors, head["error"], extractors.NoContent)(head["detail"])
        if "defect" in head:
            raise InternalError(f"Extraction failed with {head['defect']}. This is our defect: please report it.")
        return cast(T, result)

    def _finished(self, lanes: asyncio.Semaphore, work: asyncio.Future[Any]) -> None:
        lanes.release()
        self._running.discard(work)
        collect_failure(work)

    async def _take(self) -> "_Worker":
        """With every core at work, one that has a small page is likely to be free before another could start."""
        with suppress(TimeoutError):
            while self._busy >= self._cores and self._busy > self._busy_with_large and not self._idle:
                self._freed.clear()
                await asyncio.wait_for(self._freed.wait(), _START_SECONDS)
        while self._idle:
            worker = self._idle.pop()
            if worker.alive:
                return worker
            worker.kill()
        return _Worker()


class _Worker:
    def __init__(self) -> None:
        self._process = start_process()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def resident_bytes(self) -> int:
        """Zero where the system does not tell."""
        with suppress(OSError), open(f"/proc/{self._process.pid}/statm", "rb", buffering=0) as sizes:  # noqa: PTH123
            return int(sizes.read(200).split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return 0

    def run(self, job: Job[T], bodies: Sequence[bytes], seconds: float) -> tuple[dict[str, Any], T | None]:
        """The head of the reply and, unless that tells of a failure, the result."""
        assert self._process.stdin and self._process.stdout
        try:
            send(self._process.stdin, {"job": type(job).__name__, "fields": vars(job), "seconds": seconds}, bodies)
            head, results = receive(self._process.stdout)
        except (EOFError, OSError, ValueError):
            raise NoContent("The parser crashed or ran out of memory on this page. Try another source.") from None
        return head, job.decode_result(results[0]) if results else None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
