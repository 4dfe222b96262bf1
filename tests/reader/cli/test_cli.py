import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support import Reply, article, cli, json_lines

KEYS = ["url", "final_url", "status", "title", "content", "offset", "next_offset", "total_chars", "cached"]


def test_fetch_starts_with_what_a_reader_needs_to_go_on(site):
    url = site.add("/", article("<p>One more line of soundings." * 2000))
    first = cli("fetch", url)
    assert (first.returncode, first.stderr) == (0, "") and len(first.stdout.encode()) < 20_000
    assert first.stdout.startswith(f"Title: Tides\nURL: {url}\nShowing characters 0-")
    assert "Next offset" in first.stdout and "Cached" in cli("fetch", url, "--offset", "50").stdout[:300]


def test_json_has_one_line_for_each_url_in_order(site):
    urls = [site.add("/", article()), site.base + "/absent", site.base + "/"]
    done = cli("fetch", *urls, "--format", "json")
    read, failed, again = json_lines(done)
    assert list(read)[: len(KEYS)] == KEYS and read["next_offset"] is None and again["content"] == read["content"]
    assert failed == {"url": urls[1], "error": {"kind": "http_status", "message": failed["error"]["message"]}}
    assert (done.returncode, done.stderr) == (1, "Read 2 of 3; 1 failed.\n")


def test_a_refusal_names_the_flag_that_lifts_it(site, monkeypatch):
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    url = site.add("/", article())
    refused = cli("fetch", url)
    assert (refused.returncode, refused.stdout) == (1, "") and "--allow-host" in refused.stderr
    assert cli("fetch", url, "--allow-host", f"127.0.0.1:{site.server_port}", "-H", "X-Key: a: b").returncode == 0
    assert site.seen[0].headers["X-Key"] == "a: b"


@pytest.mark.parametrize(
    "arguments",
    [[], ["--offset", "-1"], ["--format", "pdf"], ["--browser", "safari", "--os", "windows"], ["--allow-host", "*"]],
)
def test_wrong_usage_exits_with_2(site, arguments):
    done = cli("fetch", *([site.add("/", article()), *arguments] if arguments else []))
    assert (done.returncode, done.stdout, site.seen) == (2, "", []) and "Traceback" not in done.stderr


@pytest.mark.parametrize("format", ["markdown", "text", "html", "json"])
def test_nothing_from_a_page_acts_on_a_terminal_or_a_browser(site, format):
    page = site.add("/", article("Red \x1b[31m and \x9b2J.", title="\x1b]0;owned\x07--&gt;&lt;script&gt;"))
    source = site.add("/a.txt", Reply("log \x1b[2J\x1b]0;owned\x07 end", content_type="text/plain"))
    done = cli("fetch", page, source, site.base + "/\x1b[2J", "--format", format)
    assert not set("\x1b\x07\x9b") & set(done.stdout + done.stderr)
    assert format != "html" or "<script" not in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_a_stalled_read(site):
    command = [sys.executable, "-m", "reader", "fetch", site.add("/", site.stall), "--timeout", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while not site.seen:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (130, b"")


def test_a_cache_hit_imports_no_extractor_and_no_curl(site):
    command = [sys.executable, "-X", "importtime", "-m", "reader", "fetch", site.add("/", article())]
    miss, hit = (subprocess.run(command, capture_output=True, text=True, check=True).stderr for _ in range(2))
    for module in ("curl_cffi", "reader._workers.pool"):
        assert module in miss and module not in hit
    assert "selectolax" not in hit and "extractors._formats" not in hit
    for module in ("trafilatura", "bs4", "pypdfium2", "mcp", "playwright"):
        assert f" {module}\n" not in miss
