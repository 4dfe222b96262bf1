import asyncio
import os
import pickle
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import reader
from extractors import Document
from reader._cache import PageCache, Snapshot, page_key
from reader._cache.disk import FOLDER_NAME, DiskStore
from tests.support import Reply, article, cli, read_anew

LONG = article("</p><p>".join(f"Sounding number {number} was taken at slack water." for number in range(200)))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


def stored_bytes(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def stored_keys(folder):
    return DiskStore(folder, 500_000_000).keys("")


def test_one_entry_serves_every_view(site):
    url = site.add("/", LONG)
    assert not reader.read(url).cached
    views = [{"offset": 500}, {"query": "slack"}, {"find": "number 7"}, {"outline": True}, {"format": "html"}]
    assert all(read_anew(url, **view).cached for view in views) and reader.read(url + "#tides").cached
    assert site.hits("/") == 1


def test_refresh_always_goes_to_the_network_and_tells_of_change(site):
    url = site.add("/", Reply(article("Old."), headers={"ETag": '"1"'}))
    reader.read(url)
    assert reader.read(url, refresh=True).changed is False
    site.add("/", article("New."))
    assert reader.read(url, refresh=True).changed is True
    assert "New." in reader.read(url).content
    assert [seen.headers["If-None-Match"] for seen in site.seen] == [None] * 3


@pytest.mark.parametrize(
    "headers",
    [
        {"Cache-Control": "no-store"},
        {"Cache-Control": "no-cache"},
        {"Cache-Control": "public, max-age=0"},
        {"Cache-Control": "max-age=60", "Age": "90"},
        {"Expires": "0"},
    ],
)
def test_a_new_read_obeys_the_site_while_paging_stays_on_one_snapshot(site, headers):
    url = site.add("/", Reply(LONG, headers=headers))
    first = reader.read(url, max_chars=1000)
    site.add("/", Reply(LONG.replace("slack", "high"), headers=headers))
    second = reader.read(url, offset=first.next_offset, max_chars=1000)
    assert "slack" in second.content and not second.notes and site.hits("/") == 1
    assert "high" in reader.read(url).content
    assert "replaced a different one" in reader.read(url, offset=first.next_offset).notes[0]


def test_no_store_never_reaches_the_disk_and_a_lost_snapshot_is_admitted(site, folder):
    url = site.add("/", Reply(LONG, headers={"Cache-Control": "private, No-Store"}))
    first = reader.read(url, max_chars=1000)
    assert stored_keys(folder) == []
    assert "fetched anew" in read_anew(url, offset=first.next_offset).notes[0]


def test_paging_past_an_expired_snapshot_says_that_the_page_changed(site, monkeypatch):
    url = site.add("/", LONG)
    reader.read(url)
    site.add("/", LONG.replace("slack", "high"))
    later = time.time() + 3 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "has changed" in reader.read(url, offset=1000).notes[0]


@pytest.mark.parametrize(
    ("given", "asked", "value"),
    [("ETag", "If-None-Match", 'W/"7"'), ("Last-Modified", "If-Modified-Since", "Mon, 05 Jan 2026 10:00:00 GMT")],
)
def test_a_stale_entry_is_revalidated_where_the_redirect_ends(site, given, asked, value):
    headers = {given: value, "Cache-Control": "no-cache"}
    site.add("/end", lambda seen: Reply(status=304) if seen.headers[asked] == value else Reply(LONG, headers=headers))
    url = site.add("/", Reply(status=302, headers={"Location": "/end"}))
    first, second, third = (reader.read(url) for _ in range(3))
    assert (second.content, second.status, second.cached, third.cached) == (first.content, 200, True, True)
    assert [seen.headers[asked] for seen in site.seen] == [None, None, None, value, None, value]


def test_failures_are_not_cached(site):
    url = site.add("/", Reply("Gone", 500))
    with pytest.raises(reader.HTTPStatusError):
        reader.read(url)
    site.add("/", article())
    assert reader.read(url).status == 200


def test_reads_with_custom_headers_share_nothing_and_store_no_key(site, folder):
    url = site.add("/?token=hunter1", lambda seen: article(f"{len(seen.headers.get('Authorization', ''))} letters."))
    assert "7 letters" in reader.read(url, headers={"Authorization": "hunter2"}).content
    assert "8 letters" in reader.read(url, headers={"Authorization": "hunter22"}).content
    assert "0 letters" in reader.read(url).content
    assert b"hunter2" not in stored_bytes(folder)


def test_a_private_page_is_not_served_once_it_is_no_longer_allowed(site, other_site, monkeypatch):
    url = site.add("/", Reply(status=302, headers={"Location": other_site.add("/", LONG)}))
    reader.read(url)
    monkeypatch.setenv("READER_ALLOW_HOSTS", f"127.0.0.1:{site.server_port}")
    for offset in (0, 100):
        with pytest.raises(reader.BlockedAddress):
            reader.read(url, offset=offset)


def test_concurrent_reads_make_one_request_and_outlive_an_impatient_one(site):
    url = site.add("/", lambda seen: time.sleep(0.4) or Reply(LONG, headers={"Cache-Control": "no-store"}))

    async def main():
        async with reader.Reader() as client:
            reads = [asyncio.create_task(client.read(url)) for _ in range(10)]
            await asyncio.sleep(0.2)
            reads.pop(0).cancel()
            together = await asyncio.gather(*reads)
            hits = site.hits("/")
            return (
                together,
                hits,
                await asyncio.gather(client.read(url, timeout=0.2), client.read(url), return_exceptions=True),
            )

    together, hits, (impatient, patient) = asyncio.run(main())
    assert (len({result.content for result in together}), hits) == (1, 1)
    assert isinstance(impatient, reader.Timeout) and patient.status == 200


def test_the_folder_is_private(site, folder):
    reader.read(site.add("/", LONG))
    assert os.name == "nt" or {path.stat().st_mode & 0o777 for path in (folder, folder / FOLDER_NAME)} == {0o700}


@pytest.mark.parametrize(
    "damage", [lambda data: b"garbage" * 999, lambda data: data[: len(data) // 2], lambda data: b""]
)
@pytest.mark.parametrize("files", ["cache.db", "*.val"])
def test_a_damaged_cache_heals(site, folder, damage, files):
    url = site.add("/", LONG.replace("slack", "slack " * 200))
    whole = cli("fetch", url, "--max-chars", "0").stdout.partition("\n\n")[2]
    (file,) = folder.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert cli("fetch", url, "--max-chars", "0").stdout.partition("\n\n")[2] == whole != ""
    assert read_anew(url).cached


def test_a_locked_cache_fails_no_read(site, folder):
    reader.read(site.add("/first", LONG))
    with closing(sqlite3.connect(folder / FOLDER_NAME / "cache.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert reader.read(site.add("/", LONG)).status == read_anew(site.base + "/").status == 200


def test_an_unusable_folder_fails_no_read_and_paging_still_holds(site, folder):
    folder.write_text("a file in the folder's place")
    url = site.add("/", LONG)
    assert reader.read(url, offset=reader.read(url, max_chars=500).next_offset).cached
    done = cli("cache")
    assert done.returncode == 1 and "READER_CACHE_DIR" in done.stderr


def test_a_full_disk_fails_no_read(site):
    resource = pytest.importorskip("resource")
    url = site.add("/", LONG.replace("slack", "slack " * 200))
    done = subprocess.run(
        [sys.executable, "-B", "-m", "reader", "fetch", url],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"") and not read_anew(url).cached


class Planted:
    def __init__(self, proof):
        self.proof = proof

    def __reduce__(self):
        return Path.touch, (self.proof,)


def test_planted_rows_run_no_code_and_touch_no_other_file(site, folder, tmp_path):
    url, proof, bystander = site.add("/", article()), tmp_path / "proof", tmp_path / "bystander"
    bystander.write_text("mine")
    reader.read(url)
    for change, value in (("mode = 4, value", pickle.dumps(Planted(proof))), ("mode = 2, filename", str(bystander))):
        with closing(sqlite3.connect(folder / FOLDER_NAME / "cache.db")) as database, database:
            database.execute(f"UPDATE Cache SET {change} = ?", (value,))
        assert not read_anew(url).cached
    assert not proof.exists() and bystander.exists()


def test_the_size_is_bounded(folder):
    store = DiskStore(folder, 1_000_000)
    for number in range(100):
        assert store.set(str(number), os.urandom(50_000), 60)
    assert not store.set("huge", bytes(5_000_000), 60)
    assert len(stored_bytes(folder)) - (folder / FOLDER_NAME / "cache.db-wal").stat().st_size < 1_100_000
    assert store.get("99") and not store.get("0")


WRITER = """
import random, sys
from pathlib import Path
from extractors import Document
from reader._cache import PageCache, Snapshot, page_key
from reader._cache.disk import DiskStore

cache = PageCache(DiskStore(Path(sys.argv[1]), 50_000_000), 3600)
for turn in range(int(sys.argv[2])):
    letter, key = random.choice("abcdef"), page_key(str(random.randrange(5)), {})
    cache.put(key, Snapshot(document=Document(markdown=letter * 100_000), digest=letter, final_url=""))
    found = cache.get(key)
    assert found is None or found.document.markdown == found.digest * 100_000
    if turn == 5:
        print(flush=True)
"""


def test_eight_processes_share_a_cache_while_some_are_killed_in_mid_write(folder):
    turns = [60] * 5 + [10**9] * 3
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, folder, str(n)], stdout=subprocess.PIPE) for n in turns]
    for doomed in writers[5:]:
        doomed.stdout.readline()
        time.sleep(random.Random(doomed.pid).random() / 20)
        doomed.kill()
    assert [writer.communicate() and writer.returncode for writer in writers][:5] == [0] * 5
    cache = PageCache(DiskStore(folder, 50_000_000), 3600)
    for found in filter(None, (cache.get(page_key(str(number), {})) for number in range(5))):
        assert found.document.markdown == found.digest * 100_000
    cache.put(page_key("new", {}), Snapshot(document=Document(markdown="x"), digest="x", final_url=""))
    assert PageCache(DiskStore(folder, 50_000_000), 3600).get(page_key("new", {})).digest == "x"


def test_the_command_shows_and_clears(site, folder):
    first, second = site.add("/1", LONG), site.add("/2", LONG)
    for url, options in ((first, {}), (first, {"whole_page": True}), (second, {})):
        reader.read(url, **options)
    assert cli("cache").stdout.startswith("3 pages, ")
    assert cli("cache", "clear", first).stdout == "Removed 2 pages.\n"
    assert (reader.read(first).cached, reader.read(second).cached) == (False, True)
    assert cli("cache", "clear").stdout == "Removed 2 pages.\n"
    assert stored_keys(folder) == []
    assert not reader.read(second).cached


def test_clearing_leaves_the_users_own_files(folder):
    (folder / "store").mkdir(parents=True)
    (folder / "store" / "cart.js").write_text("mine")
    assert cli("cache", "clear").returncode == 0 and (folder / "store" / "cart.js").exists()


def test_a_redirects_cache_headers_bind_the_page_behind_it(site, folder):
    targets = iter([site.add("/1?signed=hunter2", article("First.")), site.add("/2", article("Second."))])
    url = site.add(
        "/", lambda seen: Reply(status=302, headers={"Location": next(targets), "Cache-Control": "no-store"})
    )
    assert "First." in reader.read(url).content and "Second." in reader.read(url).content
    assert not [key for key in stored_keys(folder) if ":page:" in key]


def test_a_page_found_to_be_gone_is_not_served_again(site):
    url = site.add("/", article())
    reader.read(url)
    site.add("/", Reply("Gone", 410))
    for refresh in (True, False):
        with pytest.raises(reader.HTTPStatusError):
            reader.read(url, refresh=refresh)
