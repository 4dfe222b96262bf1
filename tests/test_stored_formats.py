"""What users stored with a release opens whole in every later one.

Release 0.1.0 wrote the files in fixtures/released/format-1, so they are never to be written again: the cache by
making the reads in reads.json through a proxy on loopback, and config.toml by saving a value for every setting.
"""

import asyncio
import json
import shutil
import tomllib

import pytest

import reader
from reader._net.dns import Resolver
from reader._settings import load_settings
from tests.support import FIXTURES, Reply, article, cli

STORED = FIXTURES / "released" / "format-1"
READS = json.loads((STORED / "reads.json").read_bytes())
A_CENTURY = 3e9
"""The lifetime with which the entries were stored, so that they are still fresh."""


@pytest.fixture
def read(site, monkeypatch, tmp_path):
    """Reads with a copy of the stored cache. `site` is the proxy, so it sees whatever is fetched anew."""

    async def resolve_nothing(self, host):
        return []

    monkeypatch.setattr(Resolver, "resolve", resolve_nothing)
    shutil.copytree(STORED / "cache", tmp_path / "cache")

    async def read_once(url, options):
        async with reader.Reader({"proxy": site.base, "cache_ttl": A_CENTURY}) as opened:
            return (await opened.read(url, **options)).to_dict()

    return lambda url, **options: asyncio.run(read_once(url, options))


@pytest.mark.parametrize("stored", READS, ids=lambda stored: f"{stored['url']} {' '.join(stored['options'])}")
def test_a_cached_page_opens_whole_without_the_network(stored, read, site):
    result = read(stored["url"], **stored["options"])
    assert {key: result.get(key) for key in stored["result"]} == stored["result"]
    assert result["cached"]
    assert not site.seen


def test_a_cached_page_keeps_its_anchors(read, site):
    content = read("http://docs.example.com/guide#units")["content"]
    assert content.startswith("## Units")
    assert not site.seen


def test_a_cached_page_can_be_refreshed(read, site):
    url = "http://docs.example.com/guide"
    site.add(url, Reply(article("The tables now come out each autumn.")))
    assert "each autumn" in read(url, refresh=True)["content"]
    assert "each autumn" in read(url)["content"]
    assert len(site.seen) == 1


def test_the_command_counts_and_clears_the_cached_pages(tmp_path):
    shutil.copytree(STORED / "cache", tmp_path / "cache")
    assert f"{len(READS)} pages" in cli("cache", "clear").stdout


def test_every_stored_setting_keeps_its_value(monkeypatch):
    monkeypatch.delenv("READER_CACHE_DIR")
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    monkeypatch.setenv("READER_CONFIG", str(STORED / "config.toml"))
    stored = {}
    for key, value in tomllib.loads((STORED / "config.toml").read_text("utf-8")).items():
        stored |= {f"{key}.{name}": inner for name, inner in value.items()} if isinstance(value, dict) else {key: value}

    settings = load_settings()

    assert not settings.warnings
    for key, value in stored.items():
        loaded = settings.given[key][0]
        if key in ("ca_bundle", "cache_dir", "chromium", "semantic_model"):
            assert loaded.endswith(value), key
        else:
            assert loaded == (tuple(value) if isinstance(value, list) else value), key
