"""The SearXNG adapter against a real server: Debian's searx, with one scripted engine behind it."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from string import Template

import pytest

from tests.reader.providers.mocks import as_json, asked, rows, search, urls
from tests.support import FIXTURES, Reply, Site, require


def engine(seen):
    fields = asked(seen)
    first = 6 * int(fields["page"])
    if fields["q"] == "broken":
        return Reply(status=429)
    return as_json({"results": [] if fields["q"] == "nothing" else rows(range(first, first + 6))})


@pytest.fixture
def searx(monkeypatch, tmp_path, site):
    require(Path("/usr/lib/python3/dist-packages/searx").is_dir(), "Debian's searx")
    with Site() as placeholder:
        port = placeholder.server_port
    settings = tmp_path / "settings.yml"
    template = Template((FIXTURES / "search" / "searx-settings.yml").read_text("utf-8"))
    settings.write_text(template.substitute(port=port, engine=site.add("/engine", engine)))
    environment = {"PATH": os.defpath, "SEARX_SETTINGS_PATH": str(settings)}
    with subprocess.Popen(["/usr/bin/python3", "-m", "searx.webapp"], env=environment, cwd=tmp_path) as server:
        try:
            wait_for(server, port)
            monkeypatch.setenv("READER_SEARXNG_URL", f"http://127.0.0.1:{port}")
            monkeypatch.setenv("READER_SEARCH_PROVIDERS", "searxng")
            yield
        finally:
            server.kill()


def wait_for(server, port):
    for _ in range(1200):
        assert server.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    pytest.fail("searx did not start")


def test_results_pages_bangs_emptiness_and_failure(searx, site):
    assert urls(search("tides", max_results=10)) == [f"https://a.example/{n}" for n in range(6, 16)]
    assert search("!!g tromsø", max_results=1).results == (("Page 6", "https://a.example/6", "About 6"),)
    assert asked(site.seen[-1])["q"] == '"!!g" tromsø'
    assert search("nothing").results == ()
    broken = search("broken")
    assert (broken.results, "did not answer" in broken.notes[0]) == ((), True)
