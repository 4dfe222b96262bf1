"""The guarded client, through `reader.read`, against real servers on loopback."""

import asyncio
import gzip
import itertools
import socket
import ssl
import struct
import sys
import threading
import time
import zlib

import brotli
import pytest
import trustme

import reader
from reader._net.content_coding import Decoder
from reader._net.identity import _TARGETS, choose_identity
from tests.support import Reply, Site, article

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def moved(target, status=302, **headers):
    return Reply(status=status, headers={"Location": target, **headers})


@pytest.fixture
def names(monkeypatch):
    """Answers that our own resolver gets, by host. curl's resolver knows nothing of them."""
    answers, real = {}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **keywords):
        if host not in answers:
            return real(host, *arguments, **keywords)
        found = answers[host]() if callable(answers[host]) else answers[host]
        if not found:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, 0)) for address in found]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return answers


@pytest.fixture
def twins():
    """Two servers on one port, at two loopback addresses."""
    with Site() as first:
        try:
            second = Site("127.0.0.2", first.server_port)
        except OSError:
            pytest.skip("needs a second loopback address")
        with second:
            yield first, second


def test_loopback_is_refused_by_default_in_every_spelling(site, monkeypatch):
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    site.add("/", article())
    for host in ("127.0.0.1", "localhost", "LOCALHOST.", "2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]"):
        with pytest.raises(reader.BlockedAddress, match="READER_ALLOW_HOSTS"):
            reader.read(f"http://{host}:{site.server_port}/")
    assert not site.seen


@pytest.mark.parametrize("how", ["redirect", "meta refresh"])
def test_every_hop_is_checked(site, other_site, monkeypatch, how):
    monkeypatch.setenv("READER_ALLOW_HOSTS", f"127.0.0.1:{site.server_port}")
    secret = other_site.add("/", article())
    page = moved(secret) if how == "redirect" else f'<meta http-equiv=refresh content="0; url={secret}">'
    with pytest.raises(reader.BlockedAddress):
        reader.read(site.add("/", page))
    assert not other_site.seen


def test_a_redirect_cannot_leave_the_web(site, tmp_path):
    with pytest.raises(reader.InvalidURL):
        reader.read(site.add("/", moved(tmp_path.as_uri())))


def test_the_connection_goes_to_the_checked_address_whatever_the_name_means_later(twins, names, monkeypatch):
    private, allowed = twins
    monkeypatch.setenv("READER_ALLOW_HOSTS", "127.0.0.2")
    monkeypatch.setattr("reader._net.dns._REMEMBER_SECONDS", -1)
    answers = itertools.cycle([["127.0.0.2"], ["127.0.0.1"]])
    # curl itself would send any name under .localhost to 127.0.0.1.
    names["rebind.localhost"] = lambda: next(answers)
    allowed.add("/", article("From the allowed server."))
    urls = [f"http://rebind.localhost:{allowed.server_port}/?{number}" for number in range(60)]
    outcomes = list(reader.read_many(urls))
    assert {type(outcome) for outcome in outcomes} == {reader.Result, reader.BlockedAddress}
    assert not private.seen
    assert allowed.seen[0].headers["Host"] == f"rebind.localhost:{allowed.server_port}"


def test_concurrent_pins_of_one_name_do_not_mix(twins):
    from reader._deadline import Deadline
    from reader._net.messages import Request
    from reader._net.transport import Route, Transport
    from reader._urls import parse_url

    for server in twins:
        server.add("/", server.server_address[0])
    url = parse_url(f"http://one.localhost:{twins[0].server_port}/")
    pins = ["127.0.0.1", "127.0.0.2"] * 100

    async def fetch_all():
        transport, request, lanes = Transport(), Request(url=url.href, deadline=Deadline(30)), asyncio.Semaphore(16)

        async def fetch(pin):
            async with lanes:
                return (await transport.exchange(Route(url, [pin], None, None), request, {}, [], 1000)).body.decode()

        try:
            return await asyncio.gather(*map(fetch, pins))
        finally:
            await transport.aclose()

    assert asyncio.run(fetch_all()) == pins


def test_a_dead_address_falls_back_to_the_next(twins, names, monkeypatch):
    monkeypatch.setenv("READER_ALLOW_HOSTS", "127.0.0.0/8")
    living, dead = twins
    dead.__exit__()
    names["two.test"] = ["127.0.0.2", "127.0.0.1"]
    living.add("/", article())
    assert reader.read(f"http://two.test:{living.server_port}/").status == 200


def test_the_deadline_covers_name_resolution(names):
    release = threading.Event()
    names["slow.test"] = lambda: release.wait(30) and []
    with pytest.raises(reader.Timeout, match=r"slow\.test after 0\.2 s"):
        reader.read("http://slow.test/", timeout=0.2)
    release.set()


def test_an_unknown_host_is_a_network_error(names):
    names["absent.test"] = []
    with pytest.raises(reader.NetworkError, match="could not be found"):
        reader.read("http://absent.test/")


def test_one_deadline_covers_all_redirects(site):
    with pytest.raises(reader.Timeout):
        reader.read(site.add("/", lambda seen: time.sleep(0.2) or moved("/")), timeout=0.7)


def test_a_dripping_reply_meets_the_deadline(site):
    def drip(seen):
        seen.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while not site.closing.wait(0.02):
            seen.handler.wfile.write(b"<p>drip")

    with pytest.raises(reader.Timeout):
        reader.read(site.add("/", drip), timeout=0.4)


@pytest.mark.parametrize("page", [moved("/loop"), '<meta http-equiv=refresh content="0;url=/start">'])
def test_loops_end(site, page):
    site.add("/loop", page)
    with pytest.raises(reader.TooManyRedirects):
        reader.read(site.add("/start", moved("/loop")))


def test_a_redirect_may_hold_raw_utf8_and_a_fragment(site):
    site.add("/caf%C3%A9", article() + "<h2 id=end>End</h2><p>The closing remarks of the harbour master.</p>")
    result = reader.read(site.add("/", moved("/café#end".encode().decode("latin-1"))), whole_page=True)
    assert (result.final_url, result.section[-1]) == (site.base + "/caf%C3%A9", "End")


def test_cookies_last_for_one_chain_only(site):
    site.add("/in", lambda seen: article(f"Cookie was {seen.headers['Cookie']}."))
    assert "Cookie was visit=1" in reader.read(site.add("/", moved("/in", **{"Set-Cookie": "visit=1"}))).content
    assert "Cookie was None" in reader.read(site.base + "/in").content


@pytest.mark.parametrize("how", ["redirect", "meta refresh"])
def test_custom_headers_stop_at_another_origin_and_do_not_return(site, other_site, how):
    away = other_site.add("/", moved(site.add("/back", article())))
    site.add("/next", moved(away) if how == "redirect" else f'<meta http-equiv=refresh content="0;url={away}">')
    reader.read(site.add("/", moved("/next")), headers={"X-Key": "k"})
    assert [seen.headers["X-Key"] for seen in site.seen + other_site.seen] == ["k", "k", None, None]


@pytest.mark.parametrize("headers", [{"X": "a\r\nY: b"}, {"X Y": "a"}, {"Host": "inner.test"}])
def test_headers_cannot_reshape_the_request(site, headers):
    with pytest.raises(reader.UsageError):
        reader.read(site.add("/", article()), headers=headers)
    assert not site.seen


def test_connections_are_reused(site):
    for number in range(3):
        reader.read(site.add(f"/{number}", article()))
    assert len({seen.handler.client_address for seen in site.seen}) == 1


def test_resets_and_busy_replies_are_retried(site):
    def reset(seen):
        seen.handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    script = iter([reset, lambda seen: Reply(status=503), lambda seen: article()])
    assert reader.read(site.add("/", lambda seen: next(script)(seen))).status == 200


def test_retry_after_is_honoured(site):
    arrivals = []

    def page(seen):
        arrivals.append(time.monotonic())
        return article() if len(arrivals) > 1 else Reply(status=429, headers={"Retry-After": 1})

    reader.read(site.add("/", page))
    assert arrivals[1] - arrivals[0] >= 1


@pytest.mark.parametrize(("headers", "tries"), [({}, 3), ({"Retry-After": 600}, 1)])
def test_retries_are_bounded_and_never_wait_past_the_deadline(site, headers, tries):
    with pytest.raises(reader.HTTPStatusError, match="429") as caught:
        reader.read(site.add("/", Reply("Slow down", 429, headers)))
    assert (caught.value.status, site.hits("/")) == (429, tries)


@pytest.mark.parametrize(
    ("name", "compress"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:90]) + gzip.compress(data[90:]) + b"\r\n"),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("br", lambda data: brotli.compress(data, quality=1)),
        ("zstd", zstd.compress),
        ("gzip, br", lambda data: brotli.compress(gzip.compress(data))),
        ("UTF-8", bytes),
    ],
)
def test_the_cap_counts_decoded_bytes(site, monkeypatch, name, compress):
    monkeypatch.setenv("READER_MAX_BYTES", "100000")
    encoded = {"Content-Encoding": name}
    assert "tide" in reader.read(site.add("/", Reply(compress(article().encode()), headers=encoded))).content
    with pytest.raises(reader.TooLarge, match="100,000"):
        reader.read(site.add("/bomb", Reply(compress(b"<p>word " * 2_000_000), headers=encoded)))


LONG = article(" ".join(f"Sounding {number} was taken." for number in range(500))).encode()


@pytest.mark.parametrize(
    "raw",
    [
        b"Content-Length: 99999\r\n\r\n" + LONG,
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(LONG), LONG),
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(LONG)[:-200],
        b"Content-Encoding: gzip\r\nContent-Length: 900\r\n\r\n" + gzip.compress(LONG)[:900],
        b"Content-Encoding: br\r\n\r\n" + brotli.compress(LONG)[:-100],
        b"Content-Encoding: zstd\r\n\r\n" + zstd.compress(LONG)[:-100],
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(LONG)[:300] + bytes(900),
    ],
    ids=["length", "chunked", "gzip", "gzip with length", "br", "zstd", "damaged"],
)
def test_a_cut_reply_is_never_passed_off_as_whole(site, raw):
    url = site.add("/", lambda seen: seen.handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + raw) and None)
    with pytest.raises(reader.NetworkError):
        reader.read(url)


@pytest.mark.parametrize(
    ("kind", "size", "shown"), [(b"application/zip", 9 * 10**9, "9,000,000,000"), (b"text/html", 10**7, "10,000,000")]
)
def test_a_binary_is_refused_without_being_downloaded(site, kind, size, shown):
    def endless(seen):
        seen.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n" % (kind, size))
        seen.handler.wfile.write(b"PK\x03\x04" + bytes(20_000))
        site.stall(seen)

    with pytest.raises(reader.UnsupportedType, match=f"(?i)zip.*{shown}"):
        reader.read(site.add("/all.zip", endless))


@pytest.fixture
def authority(tmp_path):
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "ca.pem")
    return made


@pytest.mark.parametrize("variable", ["READER_CA_BUNDLE", "SSL_CERT_FILE"])
def test_tls_is_verified_against_the_name_and_the_operators_bundle(authority, tmp_path, monkeypatch, variable):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    with Site(tls=context) as secure:
        by_address = secure.add("/", article())
        by_name = by_address.replace("127.0.0.1", "localhost")
        with pytest.raises(reader.NetworkError, match="ca_bundle"):
            reader.read(by_name)
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
        assert reader.read(by_name).title == "Tides"
        with pytest.raises(reader.NetworkError, match="certificate"):
            reader.read(by_address)


def test_http2_is_spoken(authority, tmp_path):
    from hypercorn.asyncio import serve
    from hypercorn.config import Config

    async def app(scope, receive, send):
        if scope["type"] == "http":
            await send({"type": "http.response.start", "status": 200, "headers": []})
            await send({"type": "http.response.body", "body": article(f"Over {scope['http_version']}.").encode()})

    listener = socket.create_server(("127.0.0.1", 0))
    url = f"https://127.0.0.1:{listener.getsockname()[1]}/"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    pem = str(tmp_path / "server.pem")
    config = Config.from_mapping(bind=[f"fd://{listener.detach()}"], certfile=pem, keyfile=pem, errorlog=None)

    async def main():
        done = asyncio.Event()
        server = asyncio.create_task(serve(app, config, shutdown_trigger=done.wait))
        async with reader.Reader({"ca_bundle": str(tmp_path / "ca.pem")}) as client:
            results = [await client.read(url, browser=browser) for browser in ("chrome", "plain")]
        done.set()
        await server
        return results

    assert all("Over 2." in result.content for result in asyncio.run(main()))


def test_every_profile_exists_and_names_its_system(site):
    marks = {"windows": "Windows", "macos": "Macintosh", "android": "Android", "ios": "iPhone"}
    url = site.add("/", Reply("ok", content_type="text/plain"))
    for system, targets in _TARGETS.items():
        for target in targets.split():
            assert choose_identity(target, system) == target
            reader.read(url, browser=target, os=system)
            assert marks[system] in site.seen[-1].headers["User-Agent"]
            assert "Upgrade" not in site.seen[-1].headers


@pytest.mark.parametrize(
    ("browser", "system", "target"),
    [
        ("chrome", None, "chrome154"),
        ("chrome_145", None, "chrome145"),
        ("Chrome 133", "mac", "chrome133a"),
        ("chrome", "Windows", "chrome152"),
        ("firefox", None, "firefox160"),
        ("safari_18", None, "safari184"),
        ("safari_ios_26", None, "safari260_ios"),
    ],
)
def test_spellings_of_a_profile(browser, system, target):
    assert choose_identity(browser, system) == target


@pytest.mark.parametrize(("browser", "system"), [("safari", "windows"), ("chrome", "linux"), ("netscape", None)])
def test_an_impossible_profile_lists_what_exists(browser, system):
    with pytest.raises(reader.UsageError, match=r"windows: chrome_99.*ios: safari_172"):
        choose_identity(browser, system)


def test_the_plain_identity_names_the_tool_and_asks_for_markdown(site):
    reader.read(site.add("/", article()), browser="plain")
    assert site.seen[0].headers["User-Agent"].startswith("smart-fetch-reader/")
    assert site.seen[0].headers["Accept"].startswith("text/markdown")


def test_the_refresh_header_is_a_redirect(site):
    site.add("/there", article())
    assert reader.read(site.add("/", Reply("Redirecting", headers={"Refresh": "0; url=/there"}))).title == "Tides"


def test_the_callers_cookies_and_the_chains_share_one_header(site):
    site.add("/in", article())
    reader.read(site.add("/", moved("/in", **{"Set-Cookie": "visit=1"})), headers={"Cookie": "me=2"})
    assert site.seen[1].headers.get_all("Cookie") == ["visit=1; me=2"]


def test_gzip_members_may_be_cut_into_chunks_anywhere():
    data = gzip.compress(b"first ") + gzip.compress(b"second") + b"\0\0\0"
    for cut in range(len(data)):
        decoder = Decoder("gzip")
        assert decoder.decode(data[:cut], 99) + decoder.decode(data[cut:], 99) == b"first second"
