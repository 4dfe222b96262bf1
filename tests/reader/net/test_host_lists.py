"""block_hosts and only_hosts."""

import pytest

import reader
from reader._net.guard import Guard
from reader._urls import parse_url
from tests.support import Reply, article

PUBLIC = "93.184.215.14"


def is_refused(guard, url, addresses=None):
    try:
        guard.check_lists(parse_url(url), addresses)
    except reader.BlockedAddress:
        return True
    return False


@pytest.mark.parametrize(
    ("entry", "url", "blocked"),
    [
        ("ads.example", "https://ADS.example./x", True),
        ("ads.example", "https://notads.example/", False),
        ("*.ads.example", "https://a.b.ads.example/", True),
        ("ads.example:8443", "https://ads.example/", False),
        ("https://bücher.example/", "http://xn--bcher-kva.example/", True),
        ("93.184.215.0/24", "https://any.example/", True),
        (PUBLIC, "http://1572394766/", True),
    ],
)
def test_block_hosts_wins_over_the_other_lists(entry, url, blocked):
    guard = Guard(allow_hosts=[entry], block_hosts=[entry], only_hosts=["0.0.0.0/0"])
    assert is_refused(guard, url, [PUBLIC]) == blocked


def test_only_hosts_refuses_the_rest_before_any_look_up():
    guard = Guard(allow_hosts=["localhost:3000"], only_hosts=["*.docs.example"])
    assert not is_refused(guard, "https://www.docs.example/") and not is_refused(guard, "http://localhost:3000/")
    assert is_refused(guard, "https://secret.other.example/")


def test_a_range_in_only_hosts_needs_every_address_inside_it():
    guard = Guard(only_hosts=["93.184.215.0/24"])
    assert not is_refused(guard, "https://a.example/") and not is_refused(guard, "https://a.example/", [PUBLIC])
    assert is_refused(guard, "https://a.example/", [PUBLIC, "93.184.216.1"])
    assert is_refused(guard, "https://a.example/", [])


@pytest.mark.parametrize("how", ["directly", "redirect", "refresh"])
def test_a_blocked_host_is_never_asked_nor_served_from_the_cache(how, site, other_site, monkeypatch):
    page = other_site.add("/", article())
    url = {
        "directly": page,
        "redirect": site.add("/short", Reply("", 302, {"Location": page})),
        "refresh": site.add("/stub", f'<meta http-equiv="refresh" content="0; url={page}">'),
    }[how]
    reader.read(url)
    monkeypatch.setenv("READER_BLOCK_HOSTS", f"127.0.0.1:{other_site.server_port}")
    with pytest.raises(reader.BlockedAddress, match="block_hosts"):
        reader.read(url)
    assert len(other_site.seen) == 1


def test_a_site_rule_does_not_answer_for_a_blocked_host(site, monkeypatch):
    monkeypatch.setenv("READER_BLOCK_HOSTS", "stackoverflow.com")
    monkeypatch.setenv("READER_STACKEXCHANGE_URL", site.base)
    with pytest.raises(reader.BlockedAddress):
        reader.read("https://stackoverflow.com/questions/1")
    assert not site.seen


@pytest.mark.parametrize(("written", "blocked"), [("[]", ["a.example"]), ('["b.example"]', ["a.example", "b.example"])])
def test_a_project_may_add_to_the_block_list_and_never_take_from_it(written, blocked, tmp_path, monkeypatch):
    (tmp_path / ".reader.toml").write_text(f"block_hosts = {written}\nonly_hosts = []\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("READER_BLOCK_HOSTS", "a.example")
    settings = reader.Reader().settings
    assert list(settings.block_hosts) == blocked
    assert "only_hosts was ignored" in settings.warnings[0]
