"""How worker processes start, how many there are, and when they are let go."""

import asyncio
import os
import subprocess
import sys
import threading

import psutil
import pytest

import reader
from reader._workers import pool, process
from tests.support import Reply, article

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked and weighed only on Linux")


@linux_only
def test_a_forked_worker_holds_nothing_of_the_command_and_ends_with_it(site):
    arrived = threading.Event()
    first, stalled = site.add("/", article()), site.add("/stall", lambda seen: arrived.set() or site.stall(seen))
    command = [sys.executable, "-m", "reader", "fetch", "--concurrency=1", "--timeout=60", first, stalled]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as fetch:
        assert arrived.wait(60)
        (worker,) = psutil.Process(fetch.pid).children()
        assert worker.cmdline() == command
        assert not worker.open_files() and not worker.net_connections("all")
        assert os.sched_getscheduler(worker.pid) == os.SCHED_BATCH
        fetch.kill()
    psutil.wait_procs([worker], timeout=5)
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


@linux_only
@pytest.mark.parametrize(("most_bytes", "kept"), [(pool._MOST_KEPT_BYTES, 1), (1_000_000, 0)])
def test_a_worker_that_has_grown_is_let_go(site, monkeypatch, most_bytes, kept):
    monkeypatch.setattr(pool, "_MOST_KEPT_BYTES", most_bytes)

    async def main():
        async with reader.Reader(isolated=True) as client:
            assert "Harbour pilots" in (await client.read(site.add("/", article()))).content
            return len(client.pipeline.workers._idle)

    assert asyncio.run(main()) == kept


@linux_only
def test_a_worker_that_a_huge_page_has_left_small_is_kept(site):
    page = article().replace("</main>", f"</main><!--{'x' * 6_000_000}-->")

    async def main():
        async with reader.Reader(isolated=True) as client:
            assert "Harbour pilots" in (await client.read(site.add("/", page))).content
            return len(client.pipeline.workers._idle)

    assert asyncio.run(main()) == 1


def test_the_worker_that_was_started_ahead_reads_the_first_page(site):
    process.start_ahead()

    async def main():
        async with reader.Reader(isolated=True) as client:
            children = set(psutil.Process().children())
            assert "Harbour pilots" in (await client.read(site.add("/", article()))).content
            assert set(psutil.Process().children()) <= children

    asyncio.run(main())
    assert not process._started_ahead


def test_a_large_page_among_small_ones_starts_no_further_worker(site, monkeypatch):
    monkeypatch.setattr(pool, "_START_SECONDS", 60)
    monkeypatch.setattr(pool, "_LARGE_BYTES", 20_000)
    large = Reply("A line of the log.\n" * 2000, content_type="text/plain")
    urls = [site.add(f"/{n}", large if n == 5 else article()) for n in range(12)]

    async def main():
        async with reader.Reader(isolated=True) as client:
            assert all([isinstance(each, reader.Result) async for each in client.read_many(urls, timeout=60)])
            return len(client.pipeline.workers._idle), client.pipeline.workers._cores

    started, cores = asyncio.run(main())
    assert 0 < started <= cores


def test_a_small_page_does_not_wait_for_a_worker_that_has_a_large_one(site, monkeypatch):
    monkeypatch.setattr(pool, "_START_SECONDS", 600)
    monkeypatch.setattr(pool, "_LARGE_BYTES", 20_000)
    has_large, may_finish, run = threading.Event(), threading.Event(), pool._Worker.run

    def run_large_ones_late(worker, job, bodies, seconds):
        if len(bodies[0]) > 20_000:
            has_large.set()
            may_finish.wait(60)
        return run(worker, job, bodies, seconds)

    monkeypatch.setattr(pool._Worker, "run", run_large_ones_late)
    large = site.add("/large", Reply("A line of the log.\n" * 2000, content_type="text/plain"))

    async def main():
        async with reader.Reader(isolated=True) as client:
            client.pipeline.workers._cores = 1
            first = asyncio.create_task(client.read(large, timeout=120))
            assert await asyncio.to_thread(has_large.wait, 60)
            await client.read(site.add("/small", article()))
            was_first_done = first.done()
            may_finish.set()
            await first
            return was_first_done

    assert not asyncio.run(main())
