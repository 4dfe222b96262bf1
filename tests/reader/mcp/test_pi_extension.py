"""The server that Pi's extension gets must answer as the SDK's does. tests/pi runs it in the real Pi."""

import json
import os
import re
import subprocess
import sys

from reader._mcp.calls import WANTS_DATA
from tests.support import article

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def talk(calls, folder, **variables):
    """All that the server says to the calls, and the modules that it imported."""
    command = [sys.executable, "-X", "importtime", "-m", "reader", "mcp"]
    requests = [("initialize", HELLO), ("ping", {}), *(("tools/call", call) for call in calls)]
    heard = []
    with (
        (folder / "log").open("w+") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=os.environ | variables
        ) as server,
    ):
        for id, (method, params) in enumerate(requests):
            params = {**params, "_meta": {"progressToken": id, WANTS_DATA: True}}
            messages = [{"id": id, "method": method, "params": params}]
            messages += [{"method": "notifications/initialized"}] if id == 1 else []
            server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **each}).encode() + b"\n" for each in messages)
            server.stdin.flush()
            while not heard or heard[-1].get("id") != id:
                heard.append(json.loads(re.sub(rb"untrusted-\w+", b"untrusted", server.stdout.readline())))
        server.stdin.close()
        assert server.wait(30) == 0
        log.seek(0)
        return heard[1:], {line.rpartition("|")[2].strip() for line in log}


def test_it_answers_as_the_sdk_does_without_loading_it(site, tmp_path):
    page = site.add("/", article("One\u2028line, 水."))
    arguments = [{"url": page, "refresh": True, "find": "line"}, {"url": [f"{site.base}/absent"]}, {"uri": 7}, {}]
    calls = [{"name": "web_fetch", "arguments": each} for each in arguments]
    by_sdk, loaded = talk(calls, tmp_path, READER_CACHE_TTL="0")
    assert "mcp" in loaded
    heard, loaded = talk(calls, tmp_path, READER_CACHE_TTL="0", SMART_FETCH_READER_CLIENT="pi-extension")
    assert heard == by_sdk
    assert not loaded & {"mcp", "pydantic", "reader._search.web", "reader._site.lookup"}
