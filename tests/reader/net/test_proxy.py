import shutil
import socket
import ssl
import subprocess
import time

import pytest
import trustme

import reader
from reader._net.proxy import proxy_for
from reader._settings import load_settings
from reader._urls import parse_url
from tests.support import Site, article, require
from tools.loopback import free_port


@pytest.fixture(params=["http", "socks5", "socks5h"])
def proxy(request, tmp_path):
    """A real proxy, with a password."""
    program = "tinyproxy" if request.param == "http" else "microsocks"
    require(shutil.which(program), program)
    port = free_port()
    (tmp_path / "proxy.conf").write_text(f"Listen 127.0.0.1\nPort {port}\nTimeout 10\nBasicAuth me hunter2\n")
    arguments = ["-d", "-c", tmp_path / "proxy.conf"]
    if program == "microsocks":
        arguments = ["-i", "127.0.0.1", "-p", str(port), "-u", "me", "-P", "hunter2"]
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for _ in range(200):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        yield f"{request.param}://me:hunter2@127.0.0.1:{port}"
        process.kill()


def test_pages_come_through_a_real_proxy(proxy, site, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("READER_CA_BUNDLE", str(tmp_path / "ca.pem"))
    with Site(tls=context) as secure:
        urls = [site.add("/", article()), secure.add("/", article())]
        monkeypatch.setenv("READER_PROXY", proxy.replace("hunter2", "hunter3"))
        for failure in reader.read_many(urls):
            assert isinstance(failure, reader.ReaderError) and "hunter3" not in failure.message
        monkeypatch.setenv("READER_PROXY", proxy)
        assert [reader.read(url).title for url in urls] == ["Tides", "Tides"]


def test_the_target_is_still_checked(site, other_site, monkeypatch):
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    monkeypatch.setenv("READER_PROXY", other_site.base)
    with pytest.raises(reader.BlockedAddress):
        reader.read(site.add("/", article()))
    assert not other_site.seen


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://docs.example/", "http://secure.test:1"),
        ("http://docs.example/", "socks5://any.test:2"),
        ("https://wiki.corp.example/", None),
        ("https://notcorp.example/", "http://secure.test:1"),
        ("https://10.1.2.3/", None),
        ("http://localhost:3000/", None),
    ],
)
def test_the_usual_variables_choose_the_proxy(monkeypatch, url, expected):
    monkeypatch.setenv("HTTPS_PROXY", "http://secure.test:1")
    monkeypatch.setenv("all_proxy", "socks5://any.test:2")
    monkeypatch.setenv("NO_PROXY", ".corp.example, 10.0.0.0/8")
    assert proxy_for(parse_url(url), load_settings().network()) == expected
