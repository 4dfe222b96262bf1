"""What the operator's lists and credentials keep from search results and from hosted models."""

from dataclasses import replace

import pytest

import reader
from reader._net.client import Client
from tests.reader.providers.mocks import as_json, duck_page, read, search, set_up, summarize, urls
from tests.support import Reply, article

FOUND = ["https://a.example/1", "https://www.b.example/2"]


@pytest.mark.parametrize(("setting", "entry"), [("BLOCK_HOSTS", "*.b.example"), ("ONLY_HOSTS", "a.example")])
def test_the_lists_hold_for_results_even_of_a_cached_search(setting, entry, api, monkeypatch):
    api.add("/html/", duck_page(FOUND))
    assert urls(search()) == FOUND
    monkeypatch.setenv(f"READER_{setting}", entry)
    assert urls(search()) == FOUND[:1]


def test_a_hosted_model_never_sees_what_credentials_opened(api, site, monkeypatch, tmp_path):
    admit = Client.admit

    async def admit_as_public(self, url, trail):
        return await admit(self, url, replace(trail, private=set()))

    monkeypatch.setattr(Client, "admit", admit_as_public)
    set_up(monkeypatch, api, "perplexity")
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "config.toml").write_text(f'[host_headers."127.0.0.1:{site.server_port}"]\nX-Key = "k"\n')
    with pytest.raises(reader.BlockedAddress, match="may not see"):
        summarize(site.add("/wiki", article()))
    assert site.seen[0].headers["X-Key"] == "k" and not api.seen


@pytest.mark.parametrize("front", ["missing", "sign-in", "public"])
def test_nor_a_repository_that_only_the_token_opened(front, api, site, monkeypatch):
    admit = Client.admit

    async def admit_as_public(self, url, trail):
        return await admit(self, url, replace(trail, private=set()))

    monkeypatch.setattr(Client, "admit", admit_as_public)
    set_up(monkeypatch, api, "perplexity")
    monkeypatch.setenv("READER_GITHUB_TOKEN", "token-0123456789")
    for source in ("github", "github_web", "github_raw"):
        monkeypatch.setenv(f"READER_{source.upper()}_URL", f"{site.base}/{source}")
    if front != "missing":
        sign_in = Reply("", 302, {"Location": site.add("/login", "<h1>Sign in</h1>")})
        site.add("/github_web/crew/keel/issues/1", sign_in if front == "sign-in" else "<h1>A new design</h1>")
    issue = {"id": 1, "title": "Plans", "body": "The hull.", "state": "open", "comments": 0, "labels": []}
    site.add("/github/repos/crew/keel/issues/1", as_json(issue | {"user": None, "created_at": "2026-05-04T08:00:00Z"}))
    for _fetched_then_cached in range(2):
        with pytest.raises(reader.ReaderError) as raised:
            summarize("https://github.com/crew/keel/issues/1")
        assert ("may not see" in raised.value.message) == (front != "public")
    assert any(b"The hull." in seen.body for seen in api.seen) == (front == "public")


def test_a_remote_reader_that_was_led_to_a_blocked_host_gives_nothing(api, monkeypatch):
    set_up(monkeypatch, api, "jina")
    monkeypatch.setenv("READER_REMOTE_READERS", "jina")
    monkeypatch.setenv("READER_PROXY", api.base)
    monkeypatch.setenv("READER_NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("READER_BLOCK_HOSTS", "b.example")
    api.add("/https://a.example/go", as_json({"data": {"url": "https://b.example/", "content": "Kept out."}}))
    with pytest.raises(reader.BlockedAddress, match="block_hosts"):
        read("https://a.example/go", provider="jina")
