import asyncio
import json
import socket
import sys
import threading
import time
from contextlib import suppress
from importlib.util import find_spec

import pytest

from tests.reader.server.harness import TOKEN, Server, eventually, finish, long_article, searxng
from tests.support import Reply, article, cli, require


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {"server_token": TOKEN, "server_names": "reader.example", "server_max_in_flight": 3, "max_timeout": 30}
    with Server(tmp_path_factory.mktemp("guarded"), **settings) as running:
        yield running


@pytest.mark.parametrize("path", ["/v1/fetch", "/mcp", "/api/web_fetch", "/metrics", "/health", "/ftp://x"])
def test_foreign_hosts_and_other_sites_pages_are_refused(server, path):
    for host in ("rebound.example", f"localhost.example:{server.port}", "127.0.0.1.example", "0.0.0.0", ""):
        assert server.send("POST", path, "{}", {"Host": host}).status == 421
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert server.send("POST", path, "{}", {"Origin": origin}).status == 403
    for relation in ("cross-site", "same-site"):
        assert server.get(path, sec_fetch_site=relation).status == 403


def test_our_own_names_and_origin_are_served(server, guarded):
    for host in ("localhost", f"LocalHost:{server.port}", f"[::1]:{server.port}"):
        assert server.get("/health", host=host).status == 200
    assert server.get("/health", origin=server.base, sec_fetch_site="none").status == 200
    assert guarded.get("/metrics", host="reader.example:443").status == 200


def test_a_token_guards_all_but_the_health_check(guarded, site):
    path = "/" + site.add("/", article())
    for wrong in (None, "Bearer", "Bearer wrong", f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer ü"):
        for each in (path, "/mcp", "/metrics", "/openapi.json", "/api/web_fetch"):
            answer = guarded.get(each, authorization=wrong)
            assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert not site.seen
    assert guarded.get("/health", authorization=None).json["status"] == "ok"
    assert guarded.get(path).status == 200


def test_listening_beyond_loopback_needs_a_real_token(server, monkeypatch):
    for token in ("", "short"):
        monkeypatch.setenv("READER_SERVER_TOKEN", token)
        done = cli("serve", "--host", "0.0.0.0", "--port", 0)
        assert (done.returncode, "needs a token" in done.stderr) == (2, True)


def test_a_port_in_use_is_named(server):
    done = cli("serve", "--port", server.port)
    assert (done.returncode, f"port {server.port}" in done.stderr) == (2, True)


def test_callers_cannot_loosen_the_guard_or_the_ceilings(server, site):
    url = site.add("/ceilings", long_article(200))
    for setting in ("allow_hosts", "proxy", "ca_bundle", "max_bytes", "cache_dir", "chromium", "trusted"):
        assert server.fetch(url, **{setting: "1"}).refusal == (400, "invalid_option")
    assert server.post("/v1/search", query="a", by_operator=True).refusal == (400, "invalid_option")
    assert server.fetch(url, headers={"Host": "elsewhere"}).refusal == (400, "invalid_option")
    assert 90_000 < len(server.fetch(url, max_chars=10**9).json["content"]) <= 100_000


def test_nothing_private_is_read_by_default(tmp_path, site):
    with Server(tmp_path, allow_hosts="") as plain:
        url = site.add("/", article())
        assert plain.fetch(url).refusal == (403, "blocked_address")
        assert (plain.get(f"/{url}").status, plain.post("/api/web_fetch", url=url).status) == (403, 403)
    assert not site.seen


def test_the_service_cannot_be_reached_through_itself(server, guarded, site):
    bounce = site.add("/bounce", Reply(status=302, headers={"Location": server.base + "/metrics"}))
    for url in (server.base + "/metrics", f"http://localhost:{server.port}/health", bounce):
        answer = server.fetch(url)
        assert (answer.status, "this service itself" in answer.text) == (403, True)
    relayed = guarded.fetch(site.base, headers={"Authorization": f"Bearer {TOKEN}"})
    assert relayed.refusal == (400, "invalid_option")


def test_what_was_fetched_with_headers_is_served_only_for_those_headers(server, site):
    url = site.add("/account", lambda seen: article(f"Signed in as {seen.headers['X-User']}."))
    for user in ("ann", "bob", "ann"):
        assert f"as {user}." in server.fetch(url, headers={"X-User": user}).json["content"]
    for answer in (server.fetch(url), server.fetch(url, diff=True), server.fetch(url, offset=1), server.get(f"/{url}")):
        assert "as ann" not in answer.text
        assert "as bob" not in answer.text


def test_fetched_html_is_never_an_active_page(server, site):
    url = site.add("/active", article("<script>alert(1)</script> &lt;script&gt;alert(2)&lt;/script&gt;"))
    for answer in (server.get(f"/{url}", x_respond_with="html", accept="text/html"), server.fetch(url, format="html")):
        assert answer.headers.get_content_type() in ("text/plain", "application/json")
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in answer.headers["Content-Security-Policy"]
        assert "<script" not in answer.text


def test_requests_and_batches_are_bounded(server):
    for path in ("/v1/fetch", "/mcp"):
        assert server.send("POST", path, b" " * 1_000_001).refusal == (413, "request_too_large")
    assert server.send("POST", "/v1/fetch", iter([b" " * 600_000] * 2)).refusal == (413, "request_too_large")
    assert server.post("/v1/batch", urls=["ftp://x"] * 101).refusal == (413, "request_too_large")
    with socket.create_connection(("127.0.0.1", server.port), 60) as endless, pytest.raises(ConnectionError):
        endless.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\nX-Long: " + b"a" * 100_000_000)


def test_overload_is_refused_with_a_time_to_return(guarded, site):
    released = threading.Event()
    url = site.add("/held", lambda seen: released.wait(60) and article())
    waiting = [guarded.open("GET", f"/{url}?{number}") for number in range(2)]
    eventually(lambda: site.hits("/held") == 2)
    assert guarded.post("/v1/batch", urls=[url, url]).refusal == (503, "overloaded")
    waiting.append(guarded.open("GET", f"/{url}?last"))
    eventually(lambda: site.hits("/held") == 3)
    refused = guarded.fetch(url)
    assert (refused.refusal, refused.headers["Retry-After"]) == ((503, "overloaded"), "1")
    assert guarded.get("/health").status == 200
    released.set()
    assert [finish(each).status for each in waiting] == [200] * 3
    assert guarded.fetch(url).status == 200


def test_a_caller_that_leaves_in_mid_request_frees_its_place(guarded):
    connection = guarded.open("POST", "/v1/fetch", b"{", {"Content-Length": "99"})
    eventually(lambda: guarded.metric("reader_in_flight") == 1)
    connection.close()
    eventually(lambda: guarded.metric("reader_in_flight") == 0, 20)
    assert '"level": "error"' not in guarded.log


@pytest.mark.parametrize("way", ["jina", "fetch", "batch", "research", "mcp"])
def test_a_read_stops_when_its_caller_leaves(server, engine, way):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        engine.add("/search", searxng(url))
        call = {"name": "web_fetch", "arguments": {"url": url}}
        method, path, body = {
            "jina": ("GET", f"/{url}", None),
            "fetch": ("POST", "/v1/fetch", {"url": url}),
            "batch": ("POST", "/v1/batch", {"urls": [url]}),
            "research": ("POST", "/v1/research", {"query": "who is leaving"}),
            "mcp": ("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
        }[way]
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        caller = server.open(method, path, body and json.dumps(body), headers)
        silent.settimeout(60)
        with silent.accept()[0] as fetch:
            caller.close()
            # Well before the read's own deadline would close it.
            fetch.settimeout(6)
            with suppress(ConnectionResetError):
                while fetch.recv(65_536):
                    pass
    eventually(lambda: server.metric("reader_in_flight") == 0, 5)
    assert '"level": "error"' not in server.log


def test_a_connection_with_no_request_in_progress_is_dropped(monkeypatch):
    require(find_spec("prometheus_client"), "the server extra")
    import uvicorn

    from reader._server.connection import Connection

    monkeypatch.setattr(Connection, "idle_seconds", 0.3)

    async def slow_app(scope, receive, send):
        await asyncio.sleep(1)
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    config = uvicorn.Config(slow_app, http=Connection, lifespan="off", ws="none", log_config=None)
    running, head = uvicorn.Server(config), b"GET / HTTP/1.1\r\nHost: localhost\r\n"
    config.timeout_keep_alive = 0.3
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        for served_first in (False, True):
            with socket.create_connection(listener.getsockname(), 30) as caller:
                if served_first:
                    caller.sendall(head + b"\r\n")
                    assert b" 204 " in caller.recv(1000)
                with pytest.raises(ConnectionError):
                    for byte in head + b"X-Slow: " + b"a" * 400:
                        caller.sendall(bytes([byte]))
                        time.sleep(0.05)
        running.should_exit = True
        thread.join()


def test_beyond_loopback_the_token_decides_and_any_host_is_served(tmp_path, site):
    with Server(tmp_path, server_host="0.0.0.0", server_token=TOKEN) as public:
        path = "/" + site.add("/", article())
        assert public.get(path, authorization=None).status == 401
        assert public.get("/health", authorization=None, host="10.1.2.3").status == 200
        assert public.get(path, origin="https://other.example").status == 403
        assert not site.seen
        assert public.get(path, host="reader.example").status == 200
        assert public.fetch(f"http://127.0.0.1:{public.port}/health").refusal == (403, "blocked_address")


def test_logs_and_metrics_count_and_hold_no_secrets(guarded, site):
    before = guarded.metric('reader_pages_total{outcome="cached"}')
    url = site.add("/SECRET-path", article()) + "?key=SECRET"
    for _ in range(2):
        guarded.fetch(url, headers={"Cookie": "SECRET"}, query="SECRET")
    guarded.get(f"/{site.base}/SECRET-absent?SECRET", authorization="Bearer SECRET")
    guarded.get(f"/{site.base}/SECRET-absent?SECRET")
    guarded.get("/" + site.base.replace("//", "//user:SECRET@"))
    guarded.get("/SECRET")
    accept = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    guarded.send("POST", "/mcp", json.dumps({"jsonrpc": "2.0", "id": 1, "method": "SECRET", "params": {}}), accept)
    assert guarded.metric('reader_pages_total{outcome="cached"}') == before + 1
    assert guarded.metric('reader_requests_total{route="jina",status="404"}') == 1
    for output in (guarded.log, guarded.get("/metrics").text):
        assert "SECRET" not in output
        assert TOKEN not in output
    wanted = {"route": "jina", "status": 404, "error": "http_status", "host": "127.0.0.1"}
    assert any(wanted.items() <= json.loads(line).items() for line in guarded.log.splitlines())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_a_shutdown_finishes_the_reads_in_flight(tmp_path, site):
    released = threading.Event()
    url = site.add("/held", lambda seen: released.wait(60) and article())
    arguments = {"name": "web_fetch", "arguments": {"url": url + "?mcp"}}
    call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": arguments})
    accept = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def is_closed():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", stopping.port)):
            return False
        return True

    with Server(tmp_path) as stopping:
        waiting = [
            stopping.open("GET", f"/{url}"),
            stopping.open("POST", "/v1/batch", json.dumps({"urls": [url + "?batch"]})),
            stopping.open("POST", "/mcp", call, accept),
        ]
        eventually(lambda: site.hits("/held") == 3)
        stopping.process.terminate()
        eventually(is_closed)
        # Long enough for a library that watches for the signal to cut its streams.
        released.wait(1)
        released.set()
        assert ["printed each spring" in finish(each).text for each in waiting] == [True] * 3
        assert stopping.process.wait(60) == 0
