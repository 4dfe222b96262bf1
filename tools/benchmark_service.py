"""Load-tests `reader serve` on loopback with wrk, over real pages.

    python -m tools.benchmark_service WCXB [--only cached uncached memory large replicas]

The pages come from eight loopback hosts with 50 ms of latency. wrk and those hosts share the cores with the
service, so its own CPU time for each request (workers included) is shown too. `replicas` needs redis-server.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path

import psutil

from tools import mixed_load
from tools.loopback import free_port, serving, serving_files
from tools.processes import measure, resident_megabytes

PARTS = ("cached", "uncached", "memory", "large", "replicas")
CACHED_PAGES = 400
BATCH_PAGES = 1000
SCRIPT = """
local paths, at = {}, 0
init = function(args) for line in io.lines(args[1]) do paths[#paths + 1] = line end end
request = function() at = at + 1; return wrk.format("GET", (paths[at % #paths + 1]:gsub("UNIQUE", os.time() .. at))) end
done = function(run, latency)
  local errors = run.errors.connect + run.errors.read + run.errors.write + run.errors.timeout
  print(string.format("[%d, %d, %d, %d]", run.requests, run.duration, errors, latency:percentile(99)))
end
"""


def environment(folder: Path) -> dict[str, str]:
    settings = {"READER_ALLOW_HOSTS": "127.0.0.1", "READER_RENDER": "never", "READER_CACHE_DIR": str(folder)}
    return os.environ | settings


def fetching(url: str) -> str:
    return f"/v1/fetch?url={url}"


class Replica:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self._folder = folder
        command = [sys.executable, "-m", "reader", "serve", "--port=0"]
        variables = environment(folder) | {f"READER_{name}": value for name, value in settings.items()}
        with (log := folder / "log").open("wb") as file:
            self.process = psutil.Popen(command, env=variables, stderr=file)
        while not (serving_on := re.search(r"http://127.0.0.1:(\d+)", log.read_text())):
            if self.process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.1)
        self.port = int(serving_on[1])

    def get(self, path: str) -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def post(self, path: str, arguments: dict[str, object]) -> int:
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", path, json.dumps(arguments), headers)
            reply = connection.getresponse()
            reply.read()
            return reply.status

    def warm(self, urls: list[str], path_of: Callable[[str], str] = fetching) -> list[str]:
        """Those of `urls` that could be read, and are now cached."""
        with ThreadPoolExecutor(16) as threads:
            statuses = list(threads.map(lambda url: self.get(path_of(url))[0], urls))
        return [url for url, status in zip(urls, statuses, strict=True) if status == 200]

    def outcomes(self) -> Counter[str]:
        """Once nothing is in flight: how many pages were cached, were fetched, or failed in each way."""
        while "reader_in_flight 0" not in (metrics := self.get("/metrics")[1].decode()):
            time.sleep(0.1)
        counts = re.findall(r'reader_pages_total.outcome="(\w+)". (\S+)', metrics)
        return Counter({name: int(float(value)) for name, value in counts})

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in (self.process, *self.process.children()))

    def wrk(self, paths: list[str], connections: int, seconds: int) -> list[int]:
        """Requests, microseconds, socket errors and the 99th percentile in microseconds."""
        (script := self._folder / "load.lua").write_text(SCRIPT)
        (listing := self._folder / "paths").write_text("\n".join(paths))
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30", f"--script={script}"]
        output = subprocess.check_output(["wrk", *options, f"http://127.0.0.1:{self.port}", "--", listing])
        return json.loads(output.splitlines()[-1])


@contextmanager
def replica(**settings: str) -> Iterator[Replica]:
    with tempfile.TemporaryDirectory() as folder:
        running = Replica(Path(folder), settings)
        try:
            yield running
        finally:
            running.process.terminate()
            running.process.wait()


@contextmanager
def redis() -> Iterator[str]:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield f"redis://127.0.0.1:{port}"
        finally:
            process.kill()


def load(name: str, replicas: list[Replica], paths: list[str], connections: int, seconds: int) -> None:
    before = sum((each.outcomes() for each in replicas), Counter())
    cpu = -sum(each.cpu_seconds() for each in replicas)
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda each: each.wrk(paths, connections // len(replicas), seconds), replicas))
    outcomes = sum((each.outcomes() for each in replicas), Counter()) - before
    cpu += sum(each.cpu_seconds() for each in replicas)
    print(
        f"{name:26} {connections:3} connections {sum(run[0] / run[1] for run in runs) * 1e6:5.0f}/s",
        f"p99 {max(run[3] for run in runs) / 1000:5.0f} ms  CPU {cpu / outcomes.total() * 1000:5.2f} ms each",
        f" {sum(run[2] for run in runs)} socket errors  {dict(outcomes)}",
        flush=True,
    )


def uncached(server: Replica, urls: list[str], seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (listing := Path(folder, "urls.txt")).write_text("\n".join(urls))
        command = [sys.executable, "-m", "reader", "fetch", f"--input={listing}", "--format=json", "--concurrency=32"]
        cpu = -sum(os.times()[2:4])
        rate = len(urls) / measure(command, environment(Path(folder))).seconds
        cpu += sum(os.times()[2:4])
    print(
        f"reader fetch, as a batch    32 at once     {rate:5.0f}/s CPU {cpu / len(urls) * 1000:.2f} ms each", flush=True
    )
    for connections in (64, 256):
        load("uncached", [server], [fetching(f"{url}?UNIQUE") for url in urls], connections, seconds)


def memory(urls: list[str], requests: int) -> None:
    """A mixed run on a service of its own. Each line shows the least and the most memory in a tenth of it."""
    with tempfile.TemporaryDirectory() as folder, serving_files(Path(folder)) as files:
        mixed_load.write_files(Path(folder), urls)
        calls = mixed_load.calls(urls, files)
        with replica(SEARXNG_URL=files, SEARCH_PROVIDERS="searxng") as server, ThreadPoolExecutor(8) as threads:
            for tenth in range(1, 11):
                statuses, own, totals = Counter(), [], []
                for status in threads.map(lambda call: server.post(*call), islice(calls, requests // 10)):
                    statuses[status] += 1
                    if statuses.total() % 10 == 1:
                        own.append(server.process.memory_info().rss / 1e6)
                        totals.append(resident_megabytes(server.process))
                print(
                    f"{tenth * requests // 10:6} mixed requests: {min(own):.0f} to {max(own):.0f} MB,",
                    f"with workers {min(totals):.0f} to {max(totals):.0f} MB  {dict(sorted(statuses.items()))}",
                    flush=True,
                )


def large(server: Replica, small: str) -> None:
    numbers = count()

    def timed(url: str) -> float:
        began = time.perf_counter()
        status, body = server.get(fetching(f"{url}?large{next(numbers)}"))
        assert status == 200, body
        return (time.perf_counter() - began) * 1000

    def summary(times: list[float]) -> str:
        return f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms of {len(times)}"

    entry = (
        "<h2>Entry {0}</h2><p>Entry {0} holds <code>value_{0}</code>, as <a href=/{0}>its notes</a> explain. {1}</p>"
    )
    page = "".join(entry.format(number, "It is read once, when the program starts. " * 5) for number in range(18_000))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        Path(folder, "large.html").write_text(f"<!doctype html><title>Manual</title><main>{page}</main>")
        with serving(Path(folder)) as (base,):
            alone, beside = [timed(small) for _ in range(20)], []
            reading = threads.submit(timed, f"{base}/0")
            while not reading.done():
                beside.append(timed(small))
    print(f"a small new page alone: {summary(alone)}")
    print(f"  while {len(page) / 1e6:.1f} MB took {reading.result():.0f} ms: {summary(beside)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=int, default=5, help="of each run of wrk")
    parser.add_argument("--requests", type=int, default=12_000, help="of the mixed run that watches memory")
    arguments = parser.parse_args()
    parts, seconds = arguments.only, arguments.seconds
    with serving(arguments.corpus / "html", hosts=8, latency=0.05) as bases:
        urls = [f"{bases[number % len(bases)]}/{number}" for number in range(BATCH_PAGES)]
        if "memory" in parts:
            memory(urls, arguments.requests)
        if set(parts) == {"memory"}:
            return
        with replica() as server:
            cached = server.warm(server.warm(urls[:CACHED_PAGES]))
            if "cached" in parts:
                for connections in (64, 256):
                    load("cached", [server], list(map(fetching, cached)), connections, seconds)
                server.warm(cached, "/{}".format)
                load("cached, whole, Jina's form", [server], [f"/{url}" for url in cached], 64, seconds)
            if "uncached" in parts:
                uncached(server, urls, 2 * seconds)
            if "large" in parts:
                large(server, cached[0])
        if "replicas" in parts:
            with redis() as url, replica(REDIS_URL=url) as one, replica(REDIS_URL=url) as two:
                paths = list(map(fetching, two.warm(one.warm(one.warm(cached)))))
                load("cached, Redis, 1 replica", [one], paths, 64, seconds)
                load("cached, Redis, 2 replicas", [one, two], paths, 64, seconds)
                load("uncached, Redis, 1 replica", [one], [fetching(f"{url}?UNIQUE") for url in urls], 64, seconds)


if __name__ == "__main__":
    main()
