import asyncio
import json
import os
import select
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

import reader
from reader._browser import Browser, find_chromium, relay
from reader._reader import Reader
from reader._settings import Settings
from tests.support import FIXTURES, Reply, Site, article, require

SCRIPT = "text/javascript"
PROSE = "Harbour pilots read the tide tables before every crossing, and note each correction in the margin. " * 3


def fixture(name):
    return (FIXTURES / "browser" / name).read_text(encoding="utf-8")


def scripted(script):
    """A page whose script calls `show` with its findings."""
    return (
        "<!doctype html><title>App</title><div id=root></div><script>"
        f"const show = (text) => root.innerHTML = `<main><h1>App</h1><p>{PROSE}</p><p>${{text}}</p></main>`;"
        f"{script}</script>"
    )


@pytest.fixture(scope="module")
def running():
    require(find_spec("playwright") and find_chromium(Settings()), "the browser extra and Chromium")
    with asyncio.Runner() as runner:
        browser = Browser()
        yield runner, browser
        runner.run(browser.aclose())


@pytest.fixture
def read(running):
    """Reads through the whole pipeline, with one browser for all tests."""
    runner, browser = running

    async def work(url, settings, options):
        async with Reader(settings) as own:
            own.runtime._browser = browser
            try:
                return await own.read(url, **{"render": "always", "timeout": 40, **options})
            finally:
                own.runtime._browser = None

    return lambda url, settings=None, **options: runner.run(work(url, settings, options))


class Canary:
    """A loopback port that notices any TCP connection or UDP packet."""

    def __init__(self):
        self.tcp = socket.create_server(("127.0.0.1", 0))
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.bind(self.tcp.getsockname())
        self.authority = f"127.0.0.1:{self.tcp.getsockname()[1]}"

    def touched(self):
        return select.select([self.tcp, self.udp], [], [], 0.3)[0]


@pytest.fixture
def canary(site, monkeypatch):
    monkeypatch.setenv("READER_ALLOW_HOSTS", f"127.0.0.1:{site.server_port}")
    port = Canary()
    with port.tcp, port.udp:
        yield port


def test_an_empty_shell_is_rendered_by_real_react(read, site):
    packages = Path(os.environ.get("PI_TEST_MODULES", "node_modules"))
    require((packages / "react-dom/umd").is_dir(), "react@18 and react-dom@18 in PI_TEST_MODULES")
    for name in ("react", "react-dom"):
        site.add(f"/{name}.js", Reply((packages / name / f"umd/{name}.production.min.js").read_bytes()))
    # A module's imports are relative to where a redirect led.
    site.add("/latest/app.js", Reply(status=302, headers={"Location": "/v2/app.js"}))
    site.add("/v2/app.js", Reply(fixture("app.js"), content_type=SCRIPT))
    site.add("/v2/api.js", Reply("export const load = async (at) => (await fetch(at)).json()", content_type=SCRIPT))
    site.add("/app.css", Reply(".a2 { display: none }", content_type="text/css"))
    tabs = [{"name": "pip", "command": "pip install tides"}, {"name": "uv", "command": "uv add tides"}]
    guide = json.dumps({"title": "Gezeiten für Lotsen", "paragraphs": [PROSE], "tabs": tabs})
    site.add("/guide.json", lambda seen: time.sleep(0.7) or Reply(guide, content_type="application/json"))
    url = site.add("/", fixture("app.html"))

    with pytest.raises(reader.ReaderError) as refusal:
        read(url, render="never")
    assert refusal.value.kind == "no_content"
    result = read(url, render="auto")
    for wanted in ("Gezeiten für Lotsen", PROSE.strip(), "pip install tides", "uv add tides"):
        assert wanted in result.content
    assert result.notes == ("The page was rendered in a browser.",)


def test_an_ordinary_page_starts_no_browser(read, site):
    assert not read(site.add("/", article()), render="auto").notes


def test_what_style_sheets_hide_is_dropped_and_what_a_person_could_see_is_kept(read, site):
    site.add("/hidden.css", Reply(fixture("hidden.css"), content_type="text/css"))
    site.add("/inner/frame", "<p>SHOWN in a frame, with <a href=next>a link</a>.</p>")
    page = fixture("hidden.html")
    content = read(site.add("/", page), whole_page=True).content
    assert "PLANTED" not in content
    assert content.count("SHOWN") == page.count("SHOWN") + 1, content
    assert f"({site.base}/inner/next)" in content


@pytest.mark.parametrize("render", ["never", "always"])
def test_plain_and_rendered_pages_are_judged_alike(read, site, render):
    styles = ["content-visibility:hidden", "filter:opacity(0)", "zoom:0.01", "-webkit-text-fill-color:transparent"]
    rules = "".join(f".k{number}{{{style}}}" for number, style in enumerate(styles))
    planted = "".join(f"<p class=k{number}>PLANTED by {style}</p>" for number, style in enumerate(styles))
    page = f"<!doctype html><title>Tides</title><style>{rules}</style><p>{PROSE}</p>{planted}"
    assert read(site.add("/", page), whole_page=True, render=render).content.strip() == PROSE.strip()


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("<script>tides.start()</script>", "tides is not defined"),
        ("<script src=/app.js></script>", "/app.js got HTTP 404"),
    ],
)
def test_a_page_whose_script_fails_says_that_it_was_rendered_and_what_failed(read, site, script, told):
    with pytest.raises(reader.ReaderError) as refusal:
        read(site.add("/", f"<!doctype html><title>App</title><div id=root></div>{script}"))
    assert refusal.value.kind == "no_content"
    assert "was rendered" in str(refusal.value)
    assert told in str(refusal.value)
    assert "Render it" not in str(refusal.value)


def test_closed_shadow_trees_and_sections_that_load_on_scrolling_are_read(read, site):
    page = f"""<!doctype html><title>Tides</title><p>{PROSE}</p>
    <div><template shadowrootmode="closed"><p>Declared and closed.</p></template></div><div id=host></div>
    <div style="height:5000px"></div><p id=late>…</p><script>
    host.attachShadow({{mode: "closed"}}).innerHTML = "<p>Scripted and closed.</p>";
    new IntersectionObserver(([seen]) => seen.isIntersecting && late.append("Far down.")).observe(late);
    </script>"""
    content = read(site.add("/", page), whole_page=True).content
    for wanted in ("Declared and closed.", "Scripted and closed.", "Far down."):
        assert wanted in content


def test_nothing_reaches_a_host_that_is_not_allowed(read, site, canary):
    site.add("/bounce", Reply(status=302, headers={"Location": f"http://{canary.authority}/bounced"}))
    site.add("/worker.js", Reply(f"fetch('http://{canary.authority}/service-worker')", content_type=SCRIPT))
    hints = {"Link": f"<http://{canary.authority}>; rel=preconnect"}
    page = Reply(fixture("escape.html").replace("CANARY", canary.authority), headers=hints)
    result = read(site.add("/", page), whole_page=True)
    assert "All 20 scripted ways were tried" in result.content
    assert any("blocked_address" in note for note in result.notes)
    assert not canary.touched()


@pytest.mark.parametrize("way", ["header", "script", "meta"])
def test_a_redirect_to_a_host_that_is_not_allowed_is_refused(read, site, canary, way):
    target = f"http://{canary.authority}/"
    pages = {
        "header": Reply(status=302, headers={"Location": target}),
        "script": f"<!doctype html><script>location = '{target}'</script>",
        "meta": f"<!doctype html><meta http-equiv=refresh content='0;url={target}'>",
    }
    with pytest.raises(reader.BlockedAddress):
        read(site.add("/", pages[way]))
    assert not canary.touched()


def test_a_public_page_cannot_act_on_an_allowed_private_host(read, site, other_site, monkeypatch):
    async def is_private(self, url):
        return url.port == other_site.server_port

    monkeypatch.setattr(relay.Relay, "_is_private", is_private)
    post = f"fetch('{other_site.base}/reset', {{method: 'POST', mode: 'no-cors'}}).catch(() => show('Refused.'))"
    assert "Refused." in read(site.add("/", scripted(post))).content
    form = (
        f"<!doctype html><form method=post action={other_site.base}></form><script>document.forms[0].submit()</script>"
    )
    with pytest.raises(reader.BlockedAddress):
        read(site.add("/form", form))
    assert not other_site.seen


def test_the_same_origin_policy_holds(read, site, other_site):
    other_site.add("/closed", "secret")
    other_site.add("/open", Reply("shared", headers={"Access-Control-Allow-Origin": "*"}))
    script = f"""const get = (path) => fetch('{other_site.base}' + path).then((reply) => reply.text(), () => 'denied');
        Promise.all([get('/closed'), get('/open')]).then((texts) => show(texts.join(' and ')))"""
    assert "denied and shared" in read(site.add("/", scripted(script))).content


def test_custom_headers_go_to_the_first_origin_only(read, site, other_site):
    site.add("/data", "own")
    script = f"Promise.allSettled([fetch('/data'), fetch('{other_site.base}/data')]).then(() => show('Done.'))"
    read(site.add("/", scripted(script)), headers={"X-Key": "k"})
    assert {(seen.path, seen.headers["X-Key"]) for seen in site.seen} == {("/", "k"), ("/data", "k")}

    away = other_site.add("/", scripted(f"fetch('{site.base}/back').catch(() => show('Done.'))"))
    read(site.add("/away", Reply(status=302, headers={"Location": away})), headers={"X-Key": "k"})
    assert (site.seen[-1].path, site.seen[-1].headers["X-Key"]) == ("/back", None)
    assert [seen.headers["X-Key"] for seen in other_site.seen] == [None, None]


def test_cookies_and_posts_work_within_a_read_and_nothing_outlasts_it(read, site):
    site.add("/echo", lambda seen: f"{seen.method} {seen.body.decode()} with {seen.headers['Cookie']}")
    script = """const before = localStorage.kept; localStorage.kept = 1;
        fetch('/echo', {method: 'POST', body: 'größe'}).then((r) => r.text()).then((t) => show(`${t}, ${before}`))"""
    cookies = {"Set-Cookie": "a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "set-cookie": "b=2; HttpOnly"}
    first = read(site.add("/", Reply(scripted(script), headers=cookies)))
    assert "POST größe with a=1; b=2, undefined" in first.content
    assert "with None, undefined" in read(site.add("/again", scripted(script))).content


def test_the_final_address_and_cache_headers_are_the_last_document_s(read, site):
    page = scripted("history.replaceState(null, '', '/app/home'); setTimeout(() => show('Arrived.'), 1000)")
    site.add("/app", Reply(page, headers={"Cache-Control": "no-store"}))
    url = site.add("/", "<!doctype html><script>setTimeout(() => location = '/app', 100)</script>")
    result = read(url)
    assert (result.final_url, "Arrived." in result.content) == (f"{site.base}/app/home", True)
    assert not read(url).cached


def test_requests_are_still_relayed_after_a_move_to_another_site(read, site, other_site):
    other_site.add("/data", "Moved.")
    target = other_site.add("/", scripted("fetch('/data').then((reply) => reply.text()).then(show)"))
    # Another host name gets another process.
    page = f"<!doctype html><script>location = '{target.replace('127.0.0.1', 'localhost')}'</script>"
    assert "Moved." in read(site.add("/", page)).content


def test_each_route_of_a_hash_routed_app_is_its_own_page(read, site):
    url = site.add("/", scripted("show(`Route ${location.hash.slice(2)}.`)"))
    assert "Route install." in read(url + "#/install", render="auto").content
    assert "Route usage." in read(url + "#/usage", render="auto").content


def test_only_successful_html_is_run(read, site):
    assert read(site.add("/a.py", Reply("print('<b>')\n", content_type="text/plain"))).content.strip() == "print('<b>')"
    challenge = Reply(scripted("fetch('/solved')"), status=403, headers={"cf-mitigated": "challenge"})
    with pytest.raises(reader.ReaderError) as wall:
        read(site.add("/wall", challenge))
    with pytest.raises(reader.ReaderError) as absent:
        read(site.base + "/absent")
    assert (wall.value.kind, absent.value.kind, site.hits("/solved")) == ("bot_wall", "http_status", 0)


def test_a_page_that_never_finishes_loading_says_so(read, site):
    site.add("/poll", site.stall)
    result = read(site.add("/", scripted("alert('Hello'); show('Early.'); fetch('/poll')")))
    assert "Early." in result.content
    assert any("still loading" in note for note in result.notes)
    assert result.partial


def test_requests_are_bounded_in_number_and_size(read, site, monkeypatch):
    monkeypatch.setattr(relay, "MOST_REQUESTS", 5)
    site.add("/part", "x" * 40_000)
    script = "(async () => { for (let n = 0; n < 9; n++) await fetch('/part?' + n).catch(() => {}); show('Done.') })()"
    url = site.add("/", scripted(script))
    assert any("4 of the page's requests failed (too_large)" in note for note in read(url).notes)
    assert site.hits("/part") == 5
    read(url, {"max_bytes": 100_000}, refresh=True)
    assert site.hits("/part") == 5 + 3
    with pytest.raises(reader.TooLarge):
        read(site.add("/swollen", scripted("show('x '.repeat(100000))")), {"max_bytes": 100_000})


def test_a_page_that_loops_or_spins_or_hoards_costs_only_its_own_read(read, site):
    with pytest.raises(reader.TooManyRedirects):
        read(site.add("/loop", "<!doctype html><script>location.reload()</script>"))
    with pytest.raises(reader.Timeout):
        read(site.add("/spin", scripted("for (;;);")), timeout=2)
    with pytest.raises(reader.NoContent, match="out of memory"):
        read(site.add("/hoard", scripted("for (const all = []; ; ) all.push(new Array(1e6).fill(0.5))")))
    assert "Fine." in read(site.add("/", scripted("show('Fine.')"))).content


def test_a_browser_that_died_is_replaced(read, running, site):
    read(site.add("/", scripted("show('First.')")))
    running[0].run(running[1]._chromium._browser.close())
    assert "Second." in read(site.add("/again", scripted("show('Second.')"))).content


@pytest.mark.parametrize("ending", ["killed", "exited"])
def test_the_browser_never_outlives_us(running, ending):
    program = (
        "import os, reader, sys, threading; threading.Thread(target=lambda: (input(), os._exit(0))).start();"
        "reader.read(sys.argv[1], render='always', timeout=60)"
    )
    with Site() as site:
        site.add("/begun", site.stall)
        url = site.add("/", scripted("fetch('/begun'); setTimeout(() => { for (;;); }, 50)"))
        with subprocess.Popen([sys.executable, "-c", program, url], stdin=subprocess.PIPE) as process:
            while not site.hits("/begun") and process.poll() is None:
                time.sleep(0.05)
            family = psutil.Process(process.pid).children(recursive=True)
            process.kill() if ending == "killed" else process.communicate(b"\n")
    assert len(family) > 2
    end = time.monotonic() + 40
    while any(map(_is_alive, family)) and time.monotonic() < end:
        time.sleep(0.1)
    assert not list(filter(_is_alive, family))


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_error_says_what_is_missing(site, monkeypatch, tmp_path):
    url = site.add("/", fixture("app.html"))
    monkeypatch.setattr("reader._browser.find_spec", lambda name: None)
    with pytest.raises(reader.NoContent, match="Install the browser extra"):
        reader.read(url)
    monkeypatch.setattr("reader._browser.find_spec", lambda name: True)
    monkeypatch.setenv("READER_CHROMIUM", str(tmp_path / "absent"))
    with pytest.raises(reader.UsageError, match="not a program"):
        reader.read(url, render="always")


def test_a_program_that_is_no_browser_is_named(running, site, monkeypatch):
    monkeypatch.setenv("READER_CHROMIUM", sys.executable)
    with pytest.raises(reader.UsageError, match="did not start"):
        reader.read(site.add("/", article()), render="always")
