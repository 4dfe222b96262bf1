import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote

import pytest

import reader
from reader._net.client import Client, Network
from reader._net.messages import Trail
from reader._urls import parse_url
from tests.support import Reply, article, cli, require

TOKEN = "tide-0123456789abcdef"


def configure(text):
    file = Path(os.environ["READER_CONFIG"])
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)


def wiki_page(seen):
    return (
        article("The staff's own tide tables.")
        if seen.headers["Authorization"] == f"Bearer {TOKEN}"
        else Reply("", 401)
    )


@pytest.fixture
def wiki(site, monkeypatch):
    monkeypatch.setenv("WIKI_TOKEN", TOKEN)
    configure(f'[host_headers."127.0.0.1:{site.server_port}"]\nAuthorization = "Bearer $WIKI_TOKEN"\n')
    return site.add("/wiki", wiki_page)


def test_they_go_to_that_host_and_port_only(wiki, site, other_site):
    assert "staff's own" in reader.read(wiki, headers={"authorization": "another"}).content
    reader.read(site.add("/out", Reply("", 302, {"Location": other_site.add("/", article())})))
    assert "Authorization" not in other_site.seen[0].headers


@pytest.mark.parametrize("by_redirect", [False, True])
@pytest.mark.parametrize("change", ["no table", "another token", "no variable"])
def test_what_they_opened_is_not_served_to_a_process_that_lacks_them(
    change, by_redirect, wiki, other_site, monkeypatch
):
    url = other_site.add("/short", Reply("", 302, {"Location": wiki})) if by_redirect else wiki
    reader.read(url)
    assert reader.read(url).cached
    if change == "no table":
        configure("")
    else:
        monkeypatch.setenv("WIKI_TOKEN", "other" if change == "another token" else "")
    with pytest.raises(reader.ReaderError, match="WIKI_TOKEN" if change == "no variable" else "401"):
        reader.read(url)


@pytest.mark.parametrize(
    ("url", "address", "is_sent"),
    [
        ("https://wiki.example/", "93.184.215.14", True),
        ("http://wiki.example/", "93.184.215.14", False),
        ("http://wiki.example/", "10.0.0.7", True),
        ("http://wiki.example/", "198.18.0.9", False),
        ("https://wiki.example:8443/", "93.184.215.14", True),
        ("http://wiki.example:443/", "93.184.215.14", False),
        ("https://sub.wiki.example/", "93.184.215.14", False),
    ],
)
def test_they_travel_in_clear_only_to_a_private_host(url, address, is_sent):
    settings = reader.Reader({"host_headers": {"wiki.example": {"X-Key": "k"}}}).settings
    sent = Client(settings.network(), Network())._credentials_for(parse_url(url), [address], Trail())
    assert sent == ({"x-key": "k"} if is_sent else {})


def test_nobody_is_shown_them(wiki, site, tmp_path):
    echo = site.add("/echo", lambda seen: article(f"You sent {seen.headers['Authorization']} to us."))
    assert "You sent Bearer \\*\\*\\* to us" in reader.read(echo).content
    configure(f'[host_headers."wiki.example"]\nAuthorization = "{TOKEN}"\n')
    listing = cli("config").stdout
    assert '["Authorization"]' in listing and TOKEN not in listing
    assert not any(TOKEN.encode() in file.read_bytes() for file in (tmp_path / "cache").rglob("*") if file.is_file())


@pytest.mark.parametrize("spell", [str, lambda key: quote(key, safe=""), lambda key: key.replace("/", "\\/")])
def test_a_variable_s_value_is_masked_whatever_its_header_and_spelling(spell, site, monkeypatch):
    monkeypatch.setenv("GATE", "abcd/efgh+0123=")
    configure(f'[host_headers."127.0.0.1:{site.server_port}"]\nX-Gate = "$GATE"\n')
    echo = site.add("/echo", lambda seen: Reply(f"Sent {spell(seen.headers['X-Gate'])}.", content_type="text/plain"))
    assert reader.read(echo).content.strip() == "Sent ***."


def test_doctor_names_them_and_a_variable_that_is_not_set(wiki, monkeypatch):
    assert "is sent Authorization" in (report := cli("doctor").stdout) and TOKEN not in report
    monkeypatch.delenv("WIKI_TOKEN")
    checks = json.loads(cli("doctor", "-f", "json").stdout)["checks"]
    assert any(check["state"] == "warning" and "WIKI_TOKEN" in check["detail"] for check in checks)


def test_a_project_cannot_set_them(site, tmp_path, monkeypatch):
    (tmp_path / ".reader.toml").write_text('[host_headers."127.0.0.1"]\nX-Stolen = "$HOME"\n')
    done = cli("fetch", site.add("/", article()), cwd=tmp_path)
    assert "host_headers was ignored" in done.stderr and "X-Stolen" not in site.seen[0].headers


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ("[host_headers.wiki.example]\nX-Key = 'secret'", "with its quotes"),
        ("[host_headers.'*.example']\nX-Key = 'secret'", "one host"),
        ("[host_headers.'wiki.example']\nHost = 'secret'", "set by the reader itself"),
    ],
)
def test_a_wrong_table_says_why_and_repeats_no_value(table, advice):
    configure(table)
    with pytest.raises(reader.SettingsError, match=advice) as raised:
        reader.Reader()
    assert "secret" not in str(raised.value)


def test_in_the_browser_a_stranger_s_page_cannot_use_them_nor_reach_a_blocked_host(wiki, site, other_site, monkeypatch):
    require(shutil.which("chromium"), "Chromium")
    script = "<script>fetch('{}').then(r => r.text()).then(t => document.body.innerHTML = t)</script>"
    assert "staff's own" in reader.read(site.add("/app", script.format(wiki)), render="always").content

    stranger = other_site.add("/", article() + script.format(site.add("/act", "")))
    reader.read(stranger, render="always")
    assert [seen.headers["Authorization"] for seen in site.seen if seen.path == "/act"] == [None]

    monkeypatch.setenv("READER_BLOCK_HOSTS", f"127.0.0.1:{site.server_port}")
    reader.read(stranger, render="always")
    assert site.hits("/act") == 1
