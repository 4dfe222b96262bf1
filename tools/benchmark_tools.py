"""Times web_fetch through MCP and through Pi: `python -m tools.benchmark_tools FOLDER`.

FOLDER holds `.html` or `.html.gz` pages. The rows for Pi need it on PATH (`source .ci/pi.sh`).
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
from mcp import Client, StdioServerParameters

from tests.pi.harness import Pi, call
from tests.support import ROOT
from tools.loopback import serving

VIEWS = {"first slice": {}, "outline": {"outline": True}, "query": {"query": "how much does it cost"}}


def show(name: str, milliseconds: list[float]) -> None:
    slow = sorted(milliseconds)[len(milliseconds) * 95 // 100]
    print(f"{name:44}median {statistics.median(milliseconds):7.1f} ms   p95 {slow:7.1f} ms   n={len(milliseconds)}")


async def through_mcp(urls: list[str]) -> list[str]:
    """Returns the URLs that could be read."""
    server = StdioServerParameters(command=sys.executable, args=["-m", "reader", "mcp"], env=dict(os.environ))
    start = time.perf_counter()
    async with Client(server) as client:
        await client.list_tools()
        show("MCP, start to tool list", [(time.perf_counter() - start) * 1000])

        async def timed(urls: list[str], view: dict[str, object]) -> dict[str, float]:
            times = {}
            for url in urls:
                start = time.perf_counter()
                if not (await client.call_tool("web_fetch", {"url": url, **view})).is_error:
                    times[url] = (time.perf_counter() - start) * 1000
            return times

        read = await timed(urls, {})
        first, *later = read.values()
        show("MCP, first page (starts a worker)", [first])
        show("MCP, new page", later)
        (process,) = [child for child in psutil.Process().children() if child.cmdline()[-1] == "mcp"]
        for name, view in VIEWS.items():
            before = sum(process.cpu_times()[:2])
            show(f"MCP, cached, {name}", [*(await timed([*read], view)).values()])
            spent = (sum(process.cpu_times()[:2]) - before) * 1000
            print(f"{'  CPU in the server':44}mean   {spent / len(read):7.1f} ms")
    return [*read]


def through_pi(urls: list[str], folder: Path) -> None:
    with Pi(folder, READER_COMMAND=shutil.which("reader", path=sysconfig.get_path("scripts"))) as pi:
        starts: dict[str, list[float]] = {"without": [], "with": []}
        for _ in range(7):
            for name, arguments in (("without", ()), ("with", ("-e", ROOT))):
                start = time.perf_counter()
                pi.run(arguments=arguments)
                starts[name].append((time.perf_counter() - start) * 1000)
        for name, times in starts.items():
            show(f"Pi, a run with no call, {name} the package", times)
        first_calls(pi, urls[0])
        with pi.session("--no-session", "-e", ROOT) as session:
            session.ask("set_auto_compaction", enabled=False)
            events = session.run(*(call("web_fetch", url=url) for url in urls[:21])).events
        show("Pi, cached, first slice", durations(events)[1:])


def first_calls(pi: Pi, url: str) -> None:
    """A real model takes a second or more to ask for a tool. The scripted one can ask at once."""

    def asking(url: str, seconds: float) -> Callable[[object], object]:
        return lambda _: time.sleep(seconds) or call("web_fetch", url=url)

    for when, seconds in (("after 1 s", 1), ("at once", 0)):
        for kind, urls in (("cached", [url] * 5), ("new", [f"{url}?{seconds}-{number}" for number in range(5)])):
            runs = [pi.run(asking(each, seconds), arguments=("-e", ROOT)) for each in urls]
            assert not any(run.results[0].failed for run in runs)
            show(f"Pi, first call {when}, {kind}", [durations(run.events)[0] for run in runs])
    with pi.session("--no-session", "-e", ROOT) as session:
        session.run()
        time.sleep(2)
        family = psutil.Process(session.process.pid).children(recursive=True)
        cpu = sum(sum(each.cpu_times()[:2]) for each in family)
        megabytes = sum(each.memory_info().rss for each in family) / 1e6
        print(f"{'Pi, a reader that is never called':44}{cpu:.2f} s of CPU, {megabytes:.0f} MB")


def durations(events: list[dict[str, Any]]) -> list[float]:
    return [event["durationMs"] for event in events if event["type"] == "tool_execution_end"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving(arguments.folder) as (base,):
        own = {"CACHE_DIR": f"{scratch}/cache", "CONFIG": f"{scratch}/none.toml", "ALLOW_HOSTS": "127.0.0.1"}
        os.environ.update({f"READER_{name}": value for name, value in {**own, "RENDER": "never"}.items()})
        read = asyncio.run(through_mcp([f"{base}/{number * 13}" for number in range(arguments.pages)]))
        if shutil.which("pi"):
            through_pi(read, Path(scratch))


if __name__ == "__main__":
    main()
