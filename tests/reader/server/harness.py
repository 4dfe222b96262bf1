"""The real `reader serve` and a real Redis, each in a process of its own."""

import http.client
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from email.message import Message
from importlib.util import find_spec

from tests.support import OFFLINE_PROVIDERS, Reply, require
from tools.loopback import free_port

TOKEN = "a-token-that-is-long-enough"
PASSWORD = "the-redis-password"


def eventually(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return value


def long_article(sections=60, word="tide"):
    text = f"Harbour pilots read the {word} tables before every crossing, and note each correction in the margin. " * 8
    parts = "".join(f"<h2>Part {number}</h2><p>{number}: {text}</p>" for number in range(sections))
    return f"<!doctype html><title>Tables</title><main><article><h1>Tables</h1>{parts}</article></main>"


def searxng(*urls):
    results = [{"url": url, "title": f"Hit {number}", "content": "About tides."} for number, url in enumerate(urls)]
    return Reply(json.dumps({"results": results}), content_type="application/json")


@dataclass
class Answer:
    status: int
    headers: Message
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def refusal(self):
        return self.status, self.json["error"]["kind"]


class Server:
    """`settings` are READER_* variables, in lower case and without the prefix."""

    def __init__(self, folder, **settings):
        require(find_spec("prometheus_client"), "the server extra")
        folder.mkdir(exist_ok=True)
        settings = {
            "config": folder / "config.toml",
            "cache_dir": folder / "cache",
            "allow_hosts": "127.0.0.1",
            "search_providers": "searxng",
            **settings,
        }
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("READER_") and "_proxy" not in k.lower()}
        self.token = settings.get("server_token")
        self._log = folder / "log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "reader", "serve", "--port", "0"],
                env=inherited
                | OFFLINE_PROVIDERS
                | {f"READER_{name.upper()}": str(value) for name, value in settings.items()},
                stderr=log,
            )

    def __enter__(self):
        eventually(lambda: "\n" in self.log or self.process.poll() is not None)
        assert "Serving on" in self.log, self.log
        self.base = json.loads(self.log.splitlines()[0])["message"].split()[-1]
        self.port = int(self.base.rpartition(":")[2])
        assert self.get("/health").status == 200
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def open(self, method, path, body=None, headers=None):
        """A connection on which the request has been sent."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        given = ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | (headers or {})
        connection.request(method, path, body, {name: value for name, value in given.items() if value is not None})
        return connection

    def send(self, method, path, body=None, headers=None):
        return finish(self.open(method, path, body, headers))

    def get(self, path, **headers):
        return self.send(
            "GET", path, headers={name.replace("_", "-").title(): value for name, value in headers.items()}
        )

    def post(self, path, **arguments):
        return self.send("POST", path, json.dumps(arguments))

    def fetch(self, url, **options):
        return self.post("/v1/fetch", url=url, **options)

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def finish(connection):
    try:
        reply = connection.getresponse()
        return Answer(reply.status, reply.headers, reply.read().decode())
    finally:
        connection.close()


class Redis:
    def __init__(self, folder):
        self._program = shutil.which("redis-server") or shutil.which("valkey-server")
        require(self._program and find_spec("redis"), "the redis extra and redis-server")
        self._folder = folder
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--requirepass", PASSWORD]
        self.process = subprocess.Popen([self._program, *options], cwd=self._folder, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def client(self):
        import redis

        return redis.Redis.from_url(self.url)
