"""A scripted web site on loopback, and other parts that many tests share."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import reader

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
HTML = "text/html; charset=utf-8"


def _refusing_address():
    """A port that this process holds for good, and on which it accepts nothing."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    port = held.getsockname()[1]
    held.detach()
    return f"http://127.0.0.1:{port}"


# These providers need no setting, so any search could reach their real hosts. Every environment of a test has these.
OFFLINE_PROVIDERS = dict.fromkeys(
    ("READER_DUCKDUCKGO_URL", "READER_PARALLEL_URL", "READER_TAVILY_URL", "READER_EXA_URL"), _refusing_address()
) | {"READER_DUCKDUCKGO_PACED": "false"}


def require(present, what):
    """Skip without an outside program or an extra, except in CI, which installs them all."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def article(text="The tide tables are printed each spring.", title="Tides", head=""):
    filler = "Harbour pilots read them before every crossing, and note each correction in the margin. " * 4
    return (
        f"<!doctype html><html lang=en><head><title>{title}</title>{head}</head><body><main><article>"
        f"<h1>{title}</h1><p>{text} {filler}</p></article></main></body></html>"
    )


def cli(*arguments, stdin=b"", cwd=None):
    """Run the real command, and decode its output."""
    command = [sys.executable, "-m", "reader", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, timeout=120)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def read_anew(url, settings=None, **options):
    """As another process would: with nothing held in memory."""

    async def main():
        async with reader.Reader(settings) as fresh:
            return await fresh.read(url, **options)

    return asyncio.run(main())


def json_lines(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = HTML


@dataclass
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes
    handler: BaseHTTPRequestHandler
    """For a route that writes to the socket itself, and then returns None."""


class Site(ThreadingHTTPServer):
    """`site.add(path, page)` returns the URL. A page is a text, a Reply, or a function from Seen to either."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, host="127.0.0.1", port=0, tls=None):
        super().__init__((host, port), _Handler)
        self.routes = {}
        self.seen = []
        self.closing = threading.Event()
        self.base = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def add(self, path, page):
        self.routes[path] = page
        return self.base + path

    def stall(self, seen):
        """A page that never answers."""
        self.closing.wait(60)

    def hits(self, path):
        return sum(seen.path.partition("?")[0] == path for seen in self.seen)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, self.headers, body, self)
        self.server.seen.append(seen)
        routes = self.server.routes
        page = routes.get(self.path, routes.get(self.path.partition("?")[0], Reply("Not here", 404)))
        page = page(seen) if callable(page) else page
        if page is None:
            self.close_connection = True
            return
        reply = page if isinstance(page, Reply) else Reply(page)
        payload = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": reply.content_type,
            "Content-Length": len(payload),
            **reply.headers,
        }.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(payload)

    do_POST = do_HEAD = do_GET

    def log_message(self, *arguments):
        pass
