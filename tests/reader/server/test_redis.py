import asyncio
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import reader
from reader._errors import CacheError, SettingsError
from reader._redis import gate as redis_gate
from reader._redis.gate import RedisGate
from reader._redis.store import RedisStore
from tests.reader.server.harness import PASSWORD, Server, eventually, long_article
from tests.support import article, cli


@pytest.fixture
def replicas(tmp_path, redis):
    one, two = (Server(tmp_path / name, redis_url=redis.url, per_host=2) for name in ("one", "two"))
    with one, two:
        yield one, two


def test_replicas_fetch_once_page_through_one_snapshot_and_share_a_host_s_limit(replicas, site):
    url = site.add("/once", lambda seen: time.sleep(0.3) or long_article())
    with ThreadPoolExecutor(12) as threads:
        answers = list(threads.map(lambda replica: replica.fetch(url, max_chars=0).json, replicas * 6))
    assert site.hits("/once") == 1
    assert len({answer["content"] for answer in answers}) == 1

    site.add("/once", long_article(word="changed"))
    slices, offset = [], 0
    while offset is not None:
        answer = replicas[len(slices) % 2].fetch(url, offset=offset).json
        slices.append(answer["content"])
        offset = answer["next_offset"]
    assert len(slices) > 2
    assert "".join(slices) == answers[0]["content"]

    present, crowds = [], []

    def counted(seen):
        present.append(seen)
        crowds.append(len(present))
        time.sleep(0.2)
        present.remove(seen)
        return article()

    url = site.add("/polite", counted)
    with ThreadPoolExecutor(12) as threads:
        statuses = list(threads.map(lambda number: replicas[number % 2].fetch(f"{url}?{number}").status, range(12)))
    assert (statuses, max(crowds)) == ([200] * 12, 2)


def test_replicas_keep_serving_when_redis_is_killed_and_share_again_when_it_returns(replicas, redis, site):
    url = site.add("/page", article())
    replicas[0].fetch(url)
    redis.kill()
    for replica in replicas:
        assert [replica.fetch(url).json["cached"] for _ in range(2)] == [False, True]
        assert (replica.get("/health").json["status"], replica.metric("reader_redis_up")) == ("degraded", 0)
    redis.start()
    eventually(lambda: all(replica.get("/health").json["status"] == "ok" for replica in replicas))
    assert [replica.fetch(url + "?new").json["cached"] for replica in replicas] == [False, True]
    assert "does not answer" in replicas[0].log
    assert PASSWORD not in replicas[0].log


def test_a_replica_that_dies_holding_a_page_does_not_keep_it(replicas, site):
    url = site.add("/held", site.stall)
    connection = replicas[0].open("GET", f"/{url}")
    eventually(lambda: site.hits("/held"))
    replicas[0].process.kill()
    connection.close()
    site.add("/held", article())
    assert replicas[1].fetch(url, timeout=30).status == 200


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_redis_that_hangs_is_waited_for_once(redis, site):
    url, store = site.add("/page", article()), RedisStore(redis.url)
    assert store.set("key", b"value", 60)
    redis.process.send_signal(signal.SIGSTOP)

    async def read_many():
        async with reader.Reader({"redis_url": redis.url}) as shared:
            # Were each of their commands to wait for its timeout, none of these would meet its deadline.
            return [each async for each in shared.read_many([f"{url}?{number}" for number in range(3)], timeout=4)]

    assert [result.title for result in asyncio.run(read_many())] == ["Tides"] * 3
    redis.process.send_signal(signal.SIGCONT)
    assert eventually(lambda: store.get("key")) == b"value"


def test_the_store_keeps_to_its_own_keys(redis):
    store = RedisStore(redis.url)
    with redis.client() as client:
        client.set("theirs", "kept")
        assert all([store.set("a*", b"12", 60), store.set("ab", b"345", 60), store.set("brief", b"x", 0.001)])
        eventually(lambda: store.get("brief") is None)
        assert (store.keys("a*"), store.size(), store.get("ab")) == (["a*"], 5, b"345")
        store.delete("ab")
        assert store.keys("") == ["a*"]
        store.clear()
        assert client.keys() == [b"theirs"]
        client.config_set("maxmemory", 1)
        assert not store.set("full", b"x", 60)


def test_the_password_is_never_shown(redis, monkeypatch):
    store = RedisStore(redis.url.replace(PASSWORD, "wrong-SECRET"))
    assert (store.location, store.get("key")) == (f"redis://127.0.0.1:{redis.port}/0", None)
    with pytest.raises(CacheError, match="refused the credentials") as failure:
        store.size()
    assert "SECRET" not in str(failure.value)
    here = f"127.0.0.1:{redis.port}"
    for url in (f"redis://:1/SECRET@{here}", f"redis://:SECRET#@{here}", f"SECRET@{here}", f"redis://{here}?SECRET=1"):
        with pytest.raises(SettingsError) as refusal:
            RedisStore(url)
        assert "SECRET" not in str(refusal.value)
    monkeypatch.setenv("READER_REDIS_URL", redis.url)
    shown = cli("cache")
    assert (here in shown.stdout, PASSWORD in shown.stdout + shown.stderr) == (True, False)


def test_the_gate_is_fair_outlasts_its_lease_and_leaves_nothing_behind(redis, monkeypatch):
    monkeypatch.setattr(redis_gate, "LEASE_SECONDS", 1.0)
    order = []

    async def pass_through(gate, name, seconds=0.0):
        async with gate.hold("door", 1):
            await asyncio.sleep(seconds)
            order.append(name)

    async def crowd(client):
        gates, tasks = [RedisGate(redis.url) for _ in range(4)], []
        for gate, name in zip(gates, ("first", "quitter", "second", "third"), strict=True):
            tasks.append(asyncio.create_task(pass_through(gate, name, 2.5 if name == "first" else 0)))
            await asyncio.to_thread(eventually, lambda: client.zcard("reader:queue:door") == len(tasks))
        tasks[1].cancel()
        await asyncio.wait(tasks)
        for gate in gates:
            await gate.aclose()

    with redis.client() as client:
        asyncio.run(crowd(client))
        assert (order, client.keys()) == (["first", "second", "third"], [])
