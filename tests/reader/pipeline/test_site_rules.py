"""How a rule is run: in a worker, and with a note when its source fails."""

import asyncio
import subprocess
import sys

import pytest

import reader
from reader._errors import NetworkError
from tests.extractors.sites.sources import REPO, data, forum
from tests.support import FIXTURES, ROOT, Reply, article


def test_the_whole_page_is_never_a_rules(rule):
    assert rule(REPO, whole_page=True) is None


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (data({}, status=403, headers={"X-RateLimit-Remaining": "0"}), "UTC (READER_GITHUB_TOKEN"),
        (data({}, status=429), "rate-limited"),
        (data({}, status=502), "status 502"),
        (Reply("<html>"), "not in the expected form"),
        (data([]), "not in the expected form"),
        (Reply("[" * 200_000), "not in the expected form"),
    ],
)
def test_a_failing_source_becomes_a_note(rule, site, reply, cause):
    site.add("/github/repos/port/tide/issues/7", reply)
    note = rule(f"{REPO}/issues/7")
    assert cause in note and note.endswith("may be missing.")


def test_so_does_one_that_cannot_be_reached(rule):
    async def refuse(url, headers, as_browser):
        raise NetworkError("Refused.")

    assert "could not be read (network)" in rule(f"{REPO}/issues/7", fetch=refuse)


def test_the_page_is_read_when_its_source_fails(site):
    url = site.add("/forum/t/drift/9", forum(site, 5))
    site.add("/forum/t/9.json", Reply("Slow down", 429))
    result = reader.read(url)
    assert "tide tables" in result.content and "UTC. Later posts may be missing." in " ".join(result.notes)


def test_every_kind_of_step_crosses_to_a_worker_and_back(rule, site):
    page = forum(site, 45).encode()
    site.add("/forum/t/9/posts.json", Reply("Down", 500))
    for path in ("/forum/t/drift/9", "/forum/t/gone/10", "/forum/latest"):
        assert rule(site.base + path, page=page, isolated=True) == rule(site.base + path, page=page)


def test_an_isolated_reader_parses_nothing_in_its_own_process(site):
    program = """if True:
        import asyncio, sys, reader

        async def main():
            async with reader.Reader(isolated=True) as client:
                assert (await client.read(sys.argv[1])).source == "discourse"
                assert "Kept" in await client.pipeline.explain(sys.argv[1], reader.ReadOptions())

        asyncio.run(main())
        assert "selectolax" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program, site.add("/forum/t/drift/9", forum(site, 45))], check=True, cwd=ROOT)


def test_a_deadline_kills_the_worker_of_an_endless_topic(site):
    url = site.add("/forum/t/drift/9", forum(site, 1))
    post = {"username": "a", "created_at": "", "cooked": "<p>A <b>long</b> post." * 4000}
    posts = [post | {"id": number, "post_number": number} for number in range(320)]
    site.add("/forum/t/9.json", data({"title": "Drift", "post_stream": {"posts": posts, "stream": []}}))

    async def main():
        async with reader.Reader(isolated=True) as client:
            await client.read(site.add("/", article()))
            (worker,) = client.pipeline.workers._idle
            with pytest.raises(reader.Timeout):
                await client.read(url, timeout=2)
            await asyncio.sleep(0.1)
            return worker.alive

    assert not asyncio.run(main())


def test_what_a_failed_request_left_out_is_marked_and_fetched_by_the_next_read(site):
    url = site.add("/forum/t/drift/9", forum(site, 5))
    topic = site.routes["/forum/t/9.json"]
    site.add("/forum/t/9.json", Reply("Sorry", 500))
    assert reader.read(url).partial
    site.add("/forum/t/9.json", topic)
    whole = reader.read(url)
    assert (whole.source, whole.partial) == ("discourse", False)


def test_go_aways_challenge_is_answered_by_saying_who_we_are(site):
    wall = Reply((FIXTURES / "cases" / "wall-go-away.html").read_text("utf-8"), 418)
    url = site.add("/", lambda seen: wall if "Mozilla" in seen.headers["User-Agent"] else article())
    assert reader.read(url).title == "Tides"
