"""Times the whole command beside its peers, and each feature through each interface.

    python -m tools.benchmark_interfaces DOCS [--only whole | features] [--features query pdf] [--cpu]

DOCS is the usr/share/doc of Debian's python3.11-doc, postgresql-doc-15, git-doc and nodejs-doc.
A feature's first call on an input is timed once, and a repeat of it is the median of three.
"""

import argparse
import asyncio
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import psutil

from tools.feature_calls import PAGES, QUERY, Call, prepare_calls
from tools.loopback import free_port, serving_files
from tools.processes import measure

Perform = Callable[[Call], Awaitable[object]]
Clock = Callable[[], float]

RS_TRAFILATURA = (
    "import sys, rs_trafilatura as peer; body = open(sys.argv[1], 'rb').read();"
    "print(peer.extract_bytes(body, output_markdown=True, include_links=True).content_markdown)"
)
_serial = itertools.count()


def program(name: str) -> str:
    return shutil.which(name, path=Path(sys.executable).parent) or name


def unseen(url: str) -> str:
    return f"{url}?{next(_serial)}"


def whole_processes(docs: Path, base: str, cpu: bool) -> None:
    """The commands take turns, so that any load falls on all alike."""
    print("\nWhole process: median seconds (peak MB), and the share of trafilatura's time")
    for page in PAGES:
        file, url, reader = docs / page, f"{base}/docs/{page}", program("reader")
        size, runs = file.stat().st_size, {}
        for _ in range(2 if size > 2_000_000 else 7):
            for name, command in {
                "fetch, cached": [reader, "fetch", url],
                "query, cached": [reader, "fetch", url, "-q", QUERY],
                "fetch, new": [reader, "fetch", unseen(url)],
                "extract": [reader, "extract", str(file)],
                "trafilatura": [program("trafilatura"), "--markdown", "--links"],
                "rs-trafilatura": [sys.executable, "-c", RS_TRAFILATURA, str(file)],
            }.items():
                if name not in runs and name.endswith("cached"):
                    measure(command, os.environ)
                run = measure(command, os.environ, stdin=file, sample_every=0.05)
                assert run.status == 0, command
                runs.setdefault(name, []).append((run.cpu_seconds if cpu else run.seconds, run.megabytes))
        medians = {name: [*map(statistics.median, zip(*each, strict=True))] for name, each in runs.items()}
        print(f"{size // 1000} kB")
        for name, (seconds, megabytes) in medians.items():
            print(
                f"  {name:16} {seconds:6.3f} ({megabytes:3.0f}) {seconds / medians['trafilatura'][0]:5.2f}", flush=True
            )


@asynccontextmanager
async def through_command() -> AsyncIterator[Perform]:
    async def perform(call: Call) -> None:
        command = [program("reader"), call.kind, call.subject]
        for name, value in call.options.items():
            flag = f"--{name.replace('_', '-')}"
            values = value if isinstance(value, list) else [value]
            command += [flag] if value is True else [f"{flag}={each}" for each in values]
        assert measure(command, os.environ, sample_every=60).status == 0, command

    yield perform


@asynccontextmanager
async def through_python() -> AsyncIterator[Perform]:
    import reader

    async with reader.Reader() as own:
        functions = {"fetch": own.read, "map": own.site_map, "search": own.search, "research": own.research}
        yield lambda call: functions[call.kind](call.subject, **call.options)


@asynccontextmanager
async def through_mcp() -> AsyncIterator[Perform]:
    import mcp

    server = mcp.StdioServerParameters(command=program("reader"), args=["mcp"], env=dict(os.environ))
    async with mcp.Client(server) as host:

        async def perform(call: Call) -> None:
            result = await host.call_tool(f"web_{call.kind}", call.arguments())
            assert not result.is_error, result

        yield perform


@asynccontextmanager
async def through_http() -> AsyncIterator[Perform]:
    from curl_cffi import AsyncSession, CurlError

    port = free_port()
    async with AsyncExitStack() as stack:
        service = await asyncio.create_subprocess_exec(
            program("reader"), "serve", f"--port={port}", stderr=subprocess.DEVNULL
        )
        stack.push_async_callback(service.wait)
        stack.callback(service.terminate)
        session = await stack.enter_async_context(AsyncSession(base_url=f"http://127.0.0.1:{port}", trust_env=False))
        for _ in range(100):
            try:
                await session.get("/health")
                break
            except CurlError:
                await asyncio.sleep(0.1)

        async def perform(call: Call) -> None:
            (await session.post(f"/v1/{call.kind}", json=call.arguments(), timeout=120)).raise_for_status()

        yield perform


INTERFACES = {"command": through_command, "Python": through_python, "MCP": through_mcp, "HTTP": through_http}


async def features(calls: dict[str, Call], interfaces: list[str], folder: Path, clock: Clock) -> None:
    async def milliseconds(perform: Perform, call: Call) -> float:
        start = clock()
        await perform(call)
        return 1000 * (clock() - start)

    rows = dict.fromkeys(calls, "")
    for interface in interfaces:
        os.environ["READER_CACHE_DIR"] = str(folder / interface)
        async with INTERFACES[interface]() as perform:
            for name, call in calls.items():
                first = await milliseconds(perform, call)
                repeats = [await milliseconds(perform, call) for _ in range(1 if interface == "command" else 3)]
                rows[name] += f"{first:9.0f}{statistics.median(repeats):7.1f}"
    print(f"\n{'ms for the first call, and a repeat':36}" + "".join(f"{name:>16}" for name in interfaces))
    for name, row in rows.items():
        print(f"{name:36}{row}")


def family_cpu_seconds() -> float:
    """Of this process and all below it. Those are counted in steps of 10 ms."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(os.times()[2:4]) + sum(sum(each.cpu_times()[:4]) for each in children)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--only", choices=["whole", "features"])
    parser.add_argument("--features", nargs="+", default=[""], help="only the rows that start so")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--cpu", action="store_true", help="measure processor time, for a busy machine")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name, serving_files(folder := Path(name)) as base:
        (folder / "docs").symlink_to(arguments.docs.resolve())
        settings = {"ALLOW_HOSTS": "127.0.0.1", "CACHE_DIR": name, "SEARXNG_URL": base, "SEARCH_PROVIDERS": "searxng"}
        os.environ.update({f"READER_{key}": value for key, value in settings.items()})
        if arguments.only != "features":
            whole_processes(arguments.docs, base, arguments.cpu)
        if arguments.only != "whole":
            calls = {row: call for row, call in prepare_calls(folder, base) if row.startswith((*arguments.features,))}
            clock = family_cpu_seconds if arguments.cpu else time.perf_counter
            asyncio.run(features(calls, arguments.interfaces, folder, clock))


if __name__ == "__main__":
    main()
