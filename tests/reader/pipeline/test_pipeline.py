"""What happens between the reply and the result, and the Python API over it."""

import asyncio
import json
import random

import pytest

import reader
from tests.support import FIXTURES, Reply, article

CHALLENGE = (FIXTURES / "cases" / "challenge-page-200.html").read_bytes()
SHELL = (FIXTURES / "cases" / "empty-spa-shell.html").read_bytes()


def test_slices_of_a_long_page_tile_it_with_one_request(site):
    chance = random.Random(3)
    words = ["tide", "潮汐", "ज्वार", "🌊", "bore"]
    url = site.add("/", article("</p><p>".join(" ".join(chance.choices(words, k=80)) for _ in range(150))))
    slices = [reader.read(url)]
    while slices[-1].next_offset is not None:
        slices.append(reader.read(url, offset=slices[-1].next_offset))
    assert "".join(part.content for part in slices) == reader.read(url, max_chars=0).content
    assert len(slices) > 3 and all(len(part.render(framed=True).encode()) < 20_000 for part in slices)
    assert site.hits("/") == 1


@pytest.mark.parametrize("status", [200, 403, 503])
def test_a_bot_wall_gets_one_try_as_the_plain_tool(site, status):
    def page(seen):
        return Reply(CHALLENGE, status) if "Mozilla" in seen.headers["User-Agent"] else article()

    assert reader.read(site.add("/", page)).title == "Tides"


def test_a_wall_that_remains_is_an_error_and_is_not_cached(site):
    url = site.add("/", Reply(CHALLENGE))
    with pytest.raises(reader.BotWall) as caught:
        reader.read(url)
    assert (caught.value.kind, caught.value.url, site.hits("/")) == ("bot_wall", url, 2)
    site.add("/", article())
    assert reader.read(url).title == "Tides"


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        (Reply(SHELL), "no_content"),
        (Reply(""), "no_content"),
        (Reply("", 204), "no_content"),
        (Reply(article(), 404), "http_status"),
        (Reply(article(), 302), "http_status"),
        (Reply("", 304), "http_status"),
        (Reply(article(), 206, {"Content-Range": "bytes 0-400/90000"}), "http_status"),
        (Reply("Forbidden", 403, {"cf-mitigated": "challenge"}), "bot_wall"),
        (Reply(b"\x7fELF" + bytes(50)), "unsupported_type"),
        (Reply("<div>" * 300_000), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.status,
)
@pytest.mark.parametrize("isolated", [False, True])
def test_failures_are_typed_in_and_out_of_process(site, page, kind, isolated):
    async def main():
        async with reader.Reader(isolated=isolated) as client:
            await client.read(site.add("/", page), render="never")

    with pytest.raises(reader.ReaderError) as caught:
        asyncio.run(main())
    assert caught.value.kind == kind


def test_a_crashed_or_overdue_worker_costs_one_read(site):
    small, large = site.add("/", article()), site.add("/large", article("<p>A <b>long</b> page." * 150_000))

    async def main():
        async with reader.Reader(isolated=True) as client:
            await client.read(small)
            client.runtime.workers._idle[0]._process.kill()
            client.runtime.workers._idle[0]._process.wait()
            with pytest.raises(reader.Timeout):
                await client.read(large, timeout=0.3)
            return await client.read(small, refresh=True)

    assert asyncio.run(main()).title == "Tides"


def test_overload_is_refused_without_restarting_workers(site):
    url = site.add("/", article())

    async def main():
        async with reader.Reader(isolated=True) as client:
            await client.read(url)
            workers, lanes = list(client.runtime.workers._idle), client.runtime.workers._small_lanes
            while not lanes.locked():
                await lanes.acquire()
            with pytest.raises(reader.Overloaded):
                await client.read(url, refresh=True, timeout=2)
            lanes.release()
            await client.read(url, refresh=True)
            return workers == client.runtime.workers._idle

    assert asyncio.run(main())


def test_a_worker_imports_nothing_from_the_working_folder(site, tmp_path, monkeypatch):
    (tmp_path / "selectolax.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    async def main():
        async with reader.Reader(isolated=True) as client:
            return await client.read(site.add("/", article()))

    assert asyncio.run(main()).title == "Tides"


def test_a_shared_budget_holds_with_failures_among_the_pages(site):
    urls = [site.add(f"/{n}", article("<p>A long page of soundings." * 2000)) for n in range(3)] + [site.base + "/no"]
    loaded = []

    async def main():
        async with reader.Reader() as client:
            return await client.pipeline.show_together(urls, client.options({}, reader.ReadOptions), loaded.append)

    *results, failure = asyncio.run(main())
    assert (len(loaded), failure.kind) == (4, "http_status")
    assert 15_000 < len("".join(result.render(True) for result in results) + json.dumps(failure.to_dict())) < 20_000
