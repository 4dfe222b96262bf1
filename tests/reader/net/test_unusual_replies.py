"""Replies that break the rules in ways that browsers put up with."""

import datetime
import gzip
import ssl

import pytest
import trustme

import reader
from tests.support import Reply, Site, article

PAGE = article().encode()


def sending(raw, then=lambda seen: None):
    def route(seen):
        seen.handler.wfile.write(b"HTTP/1.1 " + raw)
        then(seen)

    return route


@pytest.fixture
def authority(tmp_path, monkeypatch):
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("READER_CA_BUNDLE", str(tmp_path / "ca.pem"))
    return made


@pytest.fixture
def secure_site(tmp_path):
    def serving(certificate):
        """It sends its own certificate and no other, and closes a connection without close_notify."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        file = tmp_path / "site.pem"
        file.write_bytes(certificate.private_key_pem.bytes() + certificate.cert_chain_pems[0].bytes())
        context.load_cert_chain(file)
        return Site(tls=context)

    return serving


@pytest.mark.parametrize("stalls", [True, False])
@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 500\r\n\r\n",
        b"Content-Type: text/html\r\nContent-Length: 99999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n5\r\nMo",
        b"Content-Encoding: gzip\r\n\r\nMoved",
    ],
)
def test_a_redirect_is_followed_whatever_becomes_of_its_body(site, rest, stalls):
    site.add("/page", lambda seen: article(seen.headers["Cookie"]))
    raw = b"302 Found\r\nLocation: /page\r\nSet-Cookie: seen=yes\r\n" + rest
    assert "seen=yes" in reader.read(site.add("/", sending(raw, site.stall) if stalls else sending(raw))).content
    assert site.hits("/") == 1


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Encoding: gzip\r\nContent-Length: 9\r\n\r\nNot found",
        b"Content-Encoding: br\r\nContent-Length: 9\r\n\r\nNot found",
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(PAGE)[:-30],
        b"Content-Length: 900\r\n\r\nNot",
        b"Content-Type: text/html\r\nContent-Length: 99999999999\r\n\r\n",
    ],
)
def test_an_error_keeps_its_status_whatever_becomes_of_its_body(site, rest):
    with pytest.raises(reader.HTTPStatusError) as failure:
        reader.read(site.add("/", sending(b"404 Not Found\r\n" + rest)))
    assert failure.value.status == 404


@pytest.mark.parametrize("answer", [b"302 Found\r\nLocation: /login\r\n", b"404 Not Found\r\n"])
def test_a_proxys_refusal_is_not_taken_for_the_sites_reply(site, other_site, monkeypatch, answer):
    handler = other_site.RequestHandlerClass
    monkeypatch.setattr(handler, "do_CONNECT", handler.do_GET, raising=False)
    other_site.add(f"127.0.0.1:{site.server_port}", sending(answer + b"Content-Length: 50\r\n\r\n"))
    monkeypatch.setenv("READER_PROXY", other_site.base)
    with pytest.raises(reader.NetworkError, match="proxy"):
        reader.read(site.base.replace("http:", "https:"))


def test_tls_may_end_without_close_notify_unless_a_length_was_promised(authority, secure_site):
    with secure_site(authority.issue_cert("127.0.0.1")) as site:
        result = reader.read(site.add("/", sending(b"200 OK\r\n\r\n" + PAGE)))
        assert (result.title, result.partial) == ("Tides", False)
        for framing in (b"Content-Length: 9999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\nfff\r\n"):
            with pytest.raises(reader.NetworkError, match="cut off"):
                reader.read(site.add("/cut", sending(b"200 OK\r\n" + framing + PAGE)))


@pytest.mark.parametrize(("kind", "body"), [(b"text/html", PAGE), (b"application/json", b'{"a": "%s"}' % (b"b" * 99))])
def test_a_reply_with_no_length_that_lacks_its_end_is_partial_until_it_comes_whole(site, kind, body):
    head = b"200 OK\r\nContent-Type: %s\r\n\r\n" % kind
    url = site.add("/", sending(head + body[:-60]))
    assert reader.read(url).partial
    site.add("/", sending(head + body))
    assert not reader.read(url).partial


def test_a_certificate_fault_is_named(authority, secure_site):
    faults = {
        "intermediate": authority.create_child_ca().issue_cert("127.0.0.1"),
        "expired": authority.issue_cert("127.0.0.1", not_after=datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)),
        "another name": authority.issue_cert("localhost"),
    }
    for cause, certificate in faults.items():
        with secure_site(certificate) as site, pytest.raises(reader.NetworkError, match=cause):
            reader.read(site.add("/", article()))


def test_a_private_authority_is_told_from_a_missing_intermediate(authority, secure_site, monkeypatch):
    def advice(issuer):
        with secure_site(issuer.issue_cert("127.0.0.1")) as site, pytest.raises(reader.NetworkError) as failure:
            reader.read(site.add("/", article()))
        return str(failure.value)

    assert "private authority" not in advice(authority.create_child_ca())
    for name in ("READER_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    assert "usually a private authority" in advice(authority)


@pytest.mark.parametrize(
    ("headers", "stub"),
    [
        ({}, '<meta http-equiv="refresh" content="0; url=/"><p>Redirecting…</p>'),
        ({}, "<html><head><META HTTP-EQUIV=Refresh CONTENT=1></head><body></body></html>"),
        ({"Refresh": "0"}, "<p>One moment, please.</p>"),
    ],
)
def test_a_stub_that_sets_a_cookie_and_refreshes_to_itself_leads_to_the_page(site, headers, stub):
    check = Reply(stub, headers={"Set-Cookie": "works=1", **headers})
    assert reader.read(site.add("/", lambda seen: article() if seen.headers["Cookie"] else check)).title == "Tides"


def test_a_short_page_that_always_refreshes_is_the_page(site):
    status = Reply('<meta http-equiv="refresh" content="5"><p>All systems go.</p>', headers={"Set-Cookie": "a=1"})
    assert "All systems go." in reader.read(site.add("/", status)).content
    assert site.hits("/") == 2


def test_a_stub_that_refreshes_to_itself_for_ever_is_said_to(site):
    url = site.add("/loop", Reply("<p>Redirecting…</p>", headers={"Set-Cookie": "seen=1", "Refresh": "0"}))
    assert "keeps reloading itself" in reader.read(url).notes[0]
    assert site.hits("/loop") == 2
