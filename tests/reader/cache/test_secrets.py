"""Nothing that was read can be learnt from the store alone, and nothing private goes through Redis."""

import pytest

import reader
from extractors import Document
from reader._cache import Snapshot
from reader._cache.disk import DiskStore
from reader._cache.encryption import EncryptedStore
from reader._codec import digest_of
from reader._pipeline.cache_keys import entry_for
from reader._urls import parse_url
from tests.reader.server.conftest import redis  # noqa: F401
from tests.support import Reply, article, read_anew

SECRET = "hunter2hunter2"
AUTHORIZED = {"Authorization": f"Bearer {SECRET}"}


def echo(seen):
    said = f"{seen.path} {seen.headers.get('Authorization', '')}"
    return Reply(article(f'You sent {said}. <a href="?again">Again</a> <a href="#top">Top</a>'), headers={"ETag": said})


def everything_in(server):
    import redis as library

    with library.Redis.from_url(server.url) as client:
        return {key: client.get(key) for key in client.scan_iter("reader:cache:*")}


@pytest.mark.parametrize(
    ("path", "options"),
    [
        (f"/?access_token={SECRET}", {}),
        (f"/?x={SECRET}", {"list_links": True, "query": "sent"}),
        (f"/share/{SECRET}", {}),
        ("/signed", {}),
        ("/", {"headers": AUTHORIZED}),
    ],
)
def test_a_secret_is_nowhere_on_disk_and_the_page_is_still_cached(site, tmp_path, path, options):
    site.add("/", echo)
    site.add(f"/share/{SECRET}", echo)
    site.add("/signed", Reply(status=302, headers={"Location": f"/?signature={SECRET}"}))
    first, second = (read_anew(site.base + path, **options) for _ in range(2))
    assert SECRET in first.content
    assert (second.cached, second.content, second.final_url) == (True, first.content, first.final_url)
    on_disk = b"".join(file.read_bytes() for file in (tmp_path / "cache").rglob("*") if file.is_file())
    assert SECRET.encode() not in on_disk
    assert digest_of(site.base + path).encode() not in on_disk


def test_a_stored_name_does_not_open_its_value(tmp_path):
    disk = DiskStore(tmp_path, 1_000_000)
    store, key = EncryptedStore(disk), f"index:1:{digest_of(SECRET)}"
    store.set(key, b"first", 60)
    store.update(key, lambda value: value + b" and second", 60)
    (name,) = disk.keys("")
    assert store.get(key) == b"first and second"
    assert store.get(name) is None
    assert b"first" not in disk.get(name)


def test_a_value_of_format_1_is_read_and_goes_when_it_is_replaced(tmp_path):
    disk = DiskStore(tmp_path, 1_000_000)
    store, key = EncryptedStore(disk), f"search:1:brave:{digest_of('tides')}"
    disk.set(key, b"old", 60)
    assert store.get(key) == b"old"
    store.set(key, b"new", 60)
    assert (store.get(key), disk.get(key)) == (b"new", None)


@pytest.mark.parametrize(
    ("sent", "received", "is_shared"),
    [
        ({}, {}, True),
        ({"Accept-Language": "de"}, {}, True),
        (AUTHORIZED, {}, False),
        ({"Cookie": "session=1"}, {}, False),
        ({"X-Api-Key": "1"}, {}, False),
        ({}, {"Cache-Control": "max-age=600, Private"}, False),
    ],
)
def test_only_public_pages_go_through_redis(site, redis, monkeypatch, sent, received, is_shared):  # noqa: F811
    monkeypatch.setenv("READER_REDIS_URL", redis.url)
    url = site.add("/", Reply(article(), headers=received)) + f"?token={SECRET}"
    reader.read(url, headers=sent)
    stored = everything_in(redis)
    assert bool(stored) == is_shared
    assert SECRET not in repr(stored)
    assert reader.read(url, headers=sent).cached
    assert read_anew(url, headers=sent).cached == is_shared


@pytest.mark.parametrize(("final_url", "is_served"), [("https://github.com/o/r", False), ("https://a.example/", True)])
def test_a_short_link_of_format_1_is_read_again_if_a_token_may_have_opened_it(site, final_url, is_served):
    short = site.add("/short", article())
    pipeline = reader.Reader().pipeline
    entry = entry_for(parse_url(short), reader.ReadOptions(), pipeline.settings, pipeline.client.host_headers)
    pipeline.cache.put(entry.key, Snapshot(document=Document(markdown=SECRET), digest="", final_url=final_url))
    assert (read_anew(short).content == SECRET) is is_served
