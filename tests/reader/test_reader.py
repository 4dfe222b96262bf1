"""A `Reader` over a long life, in which its settings and surroundings change."""

import asyncio
import gc
import os

import psutil
import pytest

import reader
from reader._net.dns import Resolver
from tests.extractors.sites.github.test_issues import issue
from tests.extractors.sites.sources import data
from tests.support import Reply, article, read_anew

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX files")


@posix_only
def test_changes_of_settings_leave_no_descriptors_open(site, monkeypatch, tmp_path):
    url = site.add("/", article())

    async def main():
        async with reader.Reader(isolated=True) as client:
            counts = []
            for turn in range(20):
                monkeypatch.setenv("READER_TIMEOUT", str(30 + turn))
                monkeypatch.setenv("READER_CACHE_DIR", str(tmp_path / str(turn // 5)))
                await client.read(url, refresh=True)
                counts.append(psutil.Process().num_fds())
            return counts

    # Servers collect seldom, so nothing may wait for the collector.
    gc.disable()
    try:
        counts = asyncio.run(main())
    finally:
        gc.enable()
    assert counts[-1] <= counts[4] + 6


@posix_only
@pytest.mark.parametrize("cache_dir", [None, "relative"])
def test_the_working_folder_may_be_deleted(site, monkeypatch, tmp_path, cache_dir):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.syspath_prepend("")
    (tmp_path / "work").rmdir()

    async def main():
        async with reader.Reader({"cache_dir": cache_dir}, isolated=True) as client:
            return await client.read(site.add("/", article()))

    assert asyncio.run(main()).title == "Tides"


def test_what_a_token_opened_behind_a_short_link_is_not_served_without_it(site, monkeypatch):
    async def resolve_nothing(self, host):
        return []

    # The site is also the proxy, so nothing leaves this machine.
    monkeypatch.setattr(Resolver, "resolve", resolve_nothing)
    monkeypatch.setenv("READER_ALL_PROXY", site.base)
    monkeypatch.setenv("READER_GITHUB_URL", f"{site.base}/api")
    site.add(
        "/api/repos/a/b/issues/7", lambda seen: issue(comments=0) if seen.headers["Authorization"] else Reply("", 404)
    )
    site.add("/api/repos/a/b/issues/7/comments", data([]))
    short = site.add("/short", Reply(status=302, headers={"Location": "http://github.com/a/b/issues/7"}))

    assert "Safer for" in read_anew(short, {"github_token": "mine"}).content
    assert read_anew(short, {"github_token": "mine"}).cached
    with pytest.raises(reader.HTTPStatusError):
        read_anew(short)
