"""The shared record of pace and rest, on disk, in Redis, and with no store that works."""

import subprocess
import sys

import pytest

from reader._cache.disk import DiskStore
from reader._cache.rests import Pace, Rests
from reader._redis.store import RedisStore
from tests.clock import Clock
from tests.reader.server.harness import Redis
from tests.support import ROOT

RACER = """
import sys
from pathlib import Path
from reader._cache.disk import DiskStore
from reader._cache.rests import Pace, Rests
from reader._redis.store import RedisStore

store = RedisStore(sys.argv[1]) if "://" in sys.argv[1] else DiskStore(Path(sys.argv[1]), 10**6)
print("ready", flush=True)
sys.stdin.read()
print(sum(Rests(store).start_request("race", Pace(0, 50, 3600)) is None for _ in range(50)))
"""


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path)
    server.start()
    yield server
    server.kill()


@pytest.fixture(params=["disk", "redis", "broken"])
def rests(request, tmp_path):
    if request.param == "redis":
        return Rests(RedisStore(request.getfixturevalue("redis").url))
    if request.param == "broken":
        (tmp_path / "store").write_text("A file, where the folder should be.")
    return Rests(DiskStore(tmp_path / "store", 10**6))


def test_requests_keep_the_interval_and_the_window(rests, clock):
    start, sent = clock.now, []
    for _ in range(130):
        if not rests.start_request("a", Pace(10, 3, 60)):
            sent.append(clock.now - start)
        clock.now += 1
    assert sent == [0, 10, 20, 60, 70, 80, 120]


def test_the_interval_counts_from_the_reply_and_a_service_may_state_its_own(rests, clock):
    rests.start_request("a", Pace(10))
    clock.now += 3
    rests.end_request("a")
    assert rests.start_request("a", Pace(10)) == ("pace", clock.now + 10)
    rests.end_request("a", stated_interval=0)
    assert not rests.start_request("a", Pace(10))


def test_a_rest_ends_and_is_never_shortened(rests, clock):
    rests.rest("a", "no_credit", 600)
    rests.rest("a", "throttled", 5)
    assert rests.current("a") == rests.start_request("a", None) == ("no_credit", clock.now + 600)
    assert rests.current("a").describe() == "until 08:10:00 UTC, 10 min from now"
    assert not rests.current("b")
    clock.now += 600
    assert not rests.current("a")


def test_backing_off_doubles_until_the_service_has_long_been_content(rests, clock):
    minutes = []
    for pause in (0, 0, 60, 0, 0, 86_400):
        clock.now += pause
        rests.back_off("a", "challenged", 1800)
        rest = rests.back_off("a", "challenged", 1800)
        minutes.append(rest.remaining / 60)
        clock.now = rest.until
    assert minutes == [30, 60, 120, 240, 240, 30]


@pytest.mark.parametrize(("kind", "seconds"), [("throttled", 60), ("challenged", 120)])
def test_a_success_ends_the_doubling_of_a_limit_but_not_of_a_challenge(rests, clock, kind, seconds):
    clock.now = rests.back_off("a", kind, 60).until
    rests.note_success("a")
    assert rests.back_off("a", kind, 60).remaining == seconds


@pytest.mark.parametrize("kind", ["disk", "redis"])
def test_racing_processes_share_one_allowance(request, tmp_path, kind):
    place = request.getfixturevalue("redis").url if kind == "redis" else str(tmp_path / "store")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    racers = [subprocess.Popen([sys.executable, "-c", RACER, place], cwd=ROOT, **pipes) for _ in range(3)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    counts = []
    for racer in racers:
        with racer:
            counts.append(int(racer.stdout.read()))
    assert sum(counts) == 50
