"""What the operator's lists and credentials keep from search results and from hosted models."""

from dataclasses import replace

import pytest

import reader
from reader._net.client import Client
from tests.reader.providers.mocks import duck_page, search, set_up, summarize, urls
from tests.support import article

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
