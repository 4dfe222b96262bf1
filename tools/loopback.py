"""Serves a corpus on loopback, for benchmarks: `python -m tools.loopback FOLDER --hosts 8 --latency 0.05`.

It prints its base URLs on one line. `/N` is the N-th page, counted round the corpus, whatever the query.
"""

import argparse
import asyncio
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


@contextmanager
def serving(folder: Path, *, hosts: int = 1, latency: float = 0) -> Iterator[list[str]]:
    """The base URLs of a server in a process of its own, for a folder of `.html` or `.html.gz` files."""
    command = [sys.executable, "-m", "tools.loopback", str(folder), f"--hosts={hosts}", f"--latency={latency}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()
        finally:
            server.kill()


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class _FileServer(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: object, client_address: object) -> None:
        """A reader that has what it wants may hang up."""


@contextmanager
def serving_files(folder: Path) -> Iterator[str]:
    """The base URL of a server, in this process, that gives each file under its own path."""
    with _FileServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _reply(file: Path) -> bytes:
    body = file.read_bytes()
    coding = "Content-Encoding: gzip\r\n" if file.suffix == ".gz" else ""
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n{coding}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def _serve(replies: list[bytes], hosts: int, latency: float) -> None:
    async def answer(incoming: asyncio.StreamReader, outgoing: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                path = (await incoming.readuntil(b"\r\n\r\n")).split()[1]
                await asyncio.sleep(latency)
                outgoing.write(replies[int(path[1:].partition(b"?")[0]) % len(replies)])
                await outgoing.drain()
        outgoing.close()

    servers = [await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024) for _ in range(hosts)]
    print(*(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}" for server in servers), flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hosts", type=int, default=1)
    parser.add_argument("--latency", type=float, default=0)
    arguments = parser.parse_args()
    pages = [_reply(file) for file in sorted(arguments.folder.glob("*.html*"))]
    asyncio.run(_serve(pages, arguments.hosts, arguments.latency))
