import asyncio
import json
import subprocess
import sys
import threading
import time
from itertools import pairwise

import pytest

import reader
from reader._cache.kept_sites import KeptSite, KeptSites
from reader._site.kept import crawler, queue
from reader._site.kept.keeping import masked
from reader._site.kept.options import WAITING
from tests.support import Reply, article, cli


def test_a_crawl_keeps_every_page_in_the_sites_folder(manual, site):
    site.add("/blog/news.html", article())
    manual.write("locks.html", "The sluice gate opens.", "deep/weirs.html", "/blog/news.html", "index.html", "logo.png")
    manual.write("deep/weirs.html", "A weir has no gate.")
    report = reader.crawl(manual.root)
    assert (report.site, report.pages, report.finished) == (manual.root, 5, True)
    assert f"{manual.root}deep/weirs.html" in report.added
    assert (site.hits("/blog/news.html"), site.hits("/docs/logo.png"), site.hits("/docs/tides.html")) == (0, 0, 1)


def test_a_refresh_revalidates_and_says_what_changed(manual, site):
    reader.crawl(manual.root)
    reader.read(f"{manual.root}tides.html", refresh=True)
    manual.write("tides.html", "Spring tides follow the new moon by three days.", "fog.html")
    manual.write("fog.html", "Sound one long blast.")
    del site.routes["/docs/locks.html"]
    manual.bodies_sent.clear()
    report = reader.crawl(manual.root)
    names = [[url.removeprefix(manual.root) for url in urls] for urls in (report.added, report.changed, report.removed)]
    assert names == [["fog.html"], ["tides.html"], ["locks.html"]]
    assert report.unchanged == 2 and "buoys.html" not in manual.bodies_sent
    assert "three days" in reader.read(f"{manual.root}tides.html").content
    assert "three days" in reader.research("spring tides", site=manual.root).content
    assert "sluice" not in reader.research("sluice gate", site=manual.root).content
    assert reader.crawl(manual.root).unchanged == 4


def test_a_page_that_nothing_links_to_any_more_is_still_renewed(manual):
    reader.crawl(manual.root)
    manual.list("tides.html")
    manual.write("locks.html", "The gate is welded shut.")
    assert f"{manual.root}locks.html" in reader.crawl(manual.root).changed


def test_the_routes_of_a_docsify_site_are_kept_from_their_markdown(site):
    shell = "<!doctype html><div id=app></div><script>window.$docsify = {loadSidebar: true}</script>"
    site.add("/guide/", shell + '<script src="docsify.min.js"></script>')
    site.add("/robots.txt", Reply("User-agent: *\nDisallow: /guide/crew.md", content_type="text/plain"))
    files = {
        "README": "# Home\n\nWelcome.",
        "_sidebar": "- [Fog](sea/fog.md)\n- [Crew](crew.md)",
        "sea/fog": "# Fog\n\nSee [bells](bells.md).\n\n## Signals\n\nSound one long blast.",
        "bells": "# Bells\n\nRing for five seconds.",
    }
    for name, text in files.items():
        site.add(f"/guide/{name}.md", Reply(text, content_type="text/markdown"))
    report = reader.crawl(f"{site.base}/guide/")
    assert (report.failed, report.pages, site.hits("/guide/crew.md")) == ((), 3, 0)
    site.routes = dict.fromkeys(site.routes, lambda seen: None)
    fog = f"{site.base}/guide/#/sea/fog"
    assert reader.research("fog blast", site=report.site).sources[0].url == fog
    assert f"[bells]({report.site}#/bells)" in reader.read(fog).content
    assert reader.site_map(report.site, "signals").pages[0].url == f"{fog}?id=signals"
    assert reader.read(f"{fog}?id=signals").content.startswith("## Signals")


def test_the_framed_twins_of_old_javadocs_pages_are_not_asked_for(manual, site):
    manual.write("tides.html", "Tides.", "index.html?sea/Tides.html")
    assert not reader.crawl(manual.root).left_out
    assert not [seen for seen in site.seen if "?" in seen.path]


def test_a_page_that_fails_keeps_its_earlier_copy(manual, site):
    reader.crawl(manual.root)
    site.add("/docs/locks.html", Reply("Broken", 500))
    done = cli("crawl", manual.root, "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["pages"], report["removed"]) == (1, 4, [])
    assert [failure["url"] for failure in report["failed"]] == [f"{manual.root}locks.html"]
    research = reader.research("sluice gate", site=manual.root)
    assert "nine minutes" in research.content and "did not renew" in " ".join(research.notes)


def test_a_site_that_has_lost_its_start_page_costs_no_kept_page(manual, site):
    reader.crawl(manual.root)
    site.routes.clear()
    with pytest.raises(reader.HTTPStatusError, match="kept copy is unchanged"):
        reader.crawl(manual.root)
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content


def test_a_killed_crawl_resumes_and_its_pages_serve_meanwhile(manual, site, monkeypatch):
    monkeypatch.setenv("READER_PER_HOST", "1")
    last, reached = site.routes["/docs/locks.html"], threading.Event()
    site.add("/docs/locks.html", lambda seen: (reached.set(), site.stall(seen))[1])
    with subprocess.Popen([sys.executable, "-m", "reader", "crawl", manual.root]) as process:
        assert reached.wait(100)
        process.kill()
    assert "unfinished" in cli("cache").stdout
    site.add("/docs/locks.html", last)
    research = reader.research("cardinal buoy", site=manual.root)
    assert "wreck" in research.content and "has not finished" in " ".join(research.notes)
    before = site.hits("/docs/tides.html")
    report = reader.crawl(manual.root)
    assert (report.pages, len(report.added), site.hits("/docs/tides.html")) == (4, 4, before)


def test_robots_txt_and_its_delay_are_obeyed(manual, site):
    site.add(
        "/robots.txt", Reply("User-agent: *\nDisallow: /docs/locks\nCrawl-delay: 0.2\n", content_type="text/plain")
    )
    manual.write("tides.html", "Tides.", "moved.html", "fog.html")
    site.add("/docs/moved.html", Reply("", 302, {"Location": "/docs/locks.html"}))
    times = []
    for name in ("buoys", "fog", "tides"):
        page = site.routes.get(f"/docs/{name}.html", lambda seen: article("Fog."))
        site.add(f"/docs/{name}.html", lambda seen, page=page: (times.append(time.monotonic()), page(seen))[1])
    report = reader.crawl(manual.root)
    assert site.hits("/docs/locks.html") == 0
    assert report.left_out[queue.DISALLOWED] == [f"{manual.root}locks.html"]
    assert len(times) == 3 and all(later - earlier >= 0.2 for earlier, later in pairwise(times))


def test_a_second_crawl_of_a_site_waits_for_the_first(manual, site):
    asked, may_answer = threading.Event(), threading.Event()
    tides = site.routes["/docs/tides.html"]
    site.routes["/docs/tides.html"] = lambda seen: asked.set() or (may_answer.wait(60) and tides(seen))
    command = [sys.executable, "-m", "reader", "crawl", manual.root, "--format=json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        assert asked.wait(60)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as second:
            said, hits = second.stderr.readline(), site.hits("/docs/tides.html")
            may_answer.set()
            reports = [json.load(crawl.stdout) for crawl in (first, second)]
    assert said.startswith(b"Waiting for another crawl") and hits == 1
    assert [(report["pages"], len(report["added"])) for report in reports] == [(4, 4), (4, 0)]
    assert manual.bodies_sent.count("tides.html") == 1


def test_two_crawls_in_one_process_take_turns(manual):
    async def main():
        async with reader.Reader() as client:
            return await asyncio.gather(client.crawl(manual.root), client.crawl(manual.root))

    assert sorted(len(report.added) for report in asyncio.run(main())) == [0, 4]


def as_another_crawl(kept_folder):
    return KeptSite(KeptSites(kept_folder.parent).folders()[0].path, "")


def test_a_crawl_that_waited_obeys_the_robots_txt_of_the_time_it_starts(manual, site, kept_folder):
    reader.crawl(manual.root)
    other = as_another_crawl(kept_folder)
    assert other.try_lock()
    # Removing the site must not free it.
    assert cli("cache", "clear", "--sites").returncode == 0

    def progress(stage, *_):
        if stage == WAITING:
            site.add("/robots.txt", Reply("User-agent: *\nDisallow: /docs/locks\n", content_type="text/plain"))
            other.unlock()

    report = reader.crawl(manual.root, progress=progress)
    assert report.left_out[queue.DISALLOWED] == [f"{manual.root}locks.html"]


def test_a_site_that_is_down_is_reported_without_waiting_for_another_crawl(manual, kept_folder):
    reader.crawl(manual.root)
    other = as_another_crawl(kept_folder)
    assert other.try_lock()
    manual.take_down()
    with pytest.raises(reader.ReaderError) as failure:
        reader.crawl(manual.root)
    other.unlock()
    assert failure.value.kind == "network" and "unchanged" not in failure.value.message


def test_a_cancelled_crawl_holds_the_site_until_it_has_stopped_writing(manual, kept_folder):
    indexing, may_go_on = threading.Event(), threading.Event()

    def progress(stage, *_):
        if stage == "Indexing":
            indexing.set()
            may_go_on.wait(60)

    async def main():
        async with reader.Reader() as client:
            crawl = asyncio.create_task(client.crawl(manual.root, progress=progress))
            assert await asyncio.to_thread(indexing.wait, 60)
            for _ in range(2):
                crawl.cancel()
                await asyncio.wait([crawl], timeout=0.1)
            other = as_another_crawl(kept_folder)
            was_free = other.try_lock()
            may_go_on.set()
            await asyncio.wait([crawl])
            is_free = other.try_lock()
            other.unlock()
            return was_free, is_free, crawl.cancelled()

    assert asyncio.run(main()) == (False, True, True)


def test_no_more_requests_run_at_once_than_the_host_is_allowed(manual, site, monkeypatch):
    monkeypatch.setenv("READER_PER_HOST", "2")
    running, counts = set(), []

    def slow(seen):
        running.add(seen.path)
        counts.append(len(running))
        time.sleep(0.05)
        running.discard(seen.path)
        return article(seen.path)

    manual.list(*(site.add(f"/docs/p{number}.html", slow) for number in range(8)))
    assert reader.crawl(manual.root).pages == 9
    assert max(counts) <= 2


def test_an_endless_calendar_ends_and_crowds_out_nothing(manual, site):
    def month(seen):
        number = int(seen.path.partition("=")[2])
        return article(f"Month {number}.", "Events").replace("</main>", f'</main><a href="?m={number + 1}">later</a>')

    site.add("/docs/events", month)
    manual.list("events?m=0", "tides.html")
    manual.write("tides.html", "Tides.", "buoys.html")
    manual.write("buoys.html", "Buoys.", "locks.html")
    limited = reader.crawl(manual.root, max_pages=6)
    assert limited.pages == 6 and f"{manual.root}locks.html" in limited.added
    assert "over the limit of pages" in limited.render()
    report = reader.crawl(manual.root)
    assert report.finished and report.pages < 60 and len(report.left_out[queue.ENDLESS]) == 1
    assert reader.crawl(manual.root).pages == report.pages
    assert "may be endless" in " ".join(reader.research("buoys", site=manual.root).notes)


def test_what_cannot_be_kept_whole_is_reported(manual, site):
    def cut_short(seen):
        seen.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + article().encode()[:-40])

    manual.write("secret.html", "The vault code is 4711.", "buoys.html", headers={"Cache-Control": "no-store"})
    site.add("/docs/cut.html", cut_short)
    manual.list("secret.html", "cut.html", "gone.html")
    report = reader.crawl(manual.root)
    assert report.left_out == {
        crawler.NO_STORE: [f"{manual.root}secret.html"],
        crawler.MISSING: [f"{manual.root}gone.html"],
    }
    assert report.partial == (f"{manual.root}cut.html",) and f"{manual.root}buoys.html" in report.added
    assert "4711" not in reader.research("vault code", site=manual.root).content


def test_a_site_that_goes_down_is_left_alone_until_the_next_run(manual, site):
    names = [f"p{number}.html" for number in range(60)]

    def fail_for_good(seen):
        site.add("/docs/", Reply("Broken", 500))
        return Reply("Broken", 500)

    manual.list(*(site.add(f"/docs/{name}", fail_for_good) for name in names))
    report = reader.crawl(manual.root)
    assert not report.finished and len(report.failed) < 30
    manual.list(*(manual.write(name, f"About {name}.") for name in names))
    assert reader.crawl(manual.root).pages == 61


def test_a_slow_reply_from_before_an_outage_does_not_prolong_the_crawl(manual, site):
    names, failures = [f"p{number}.html" for number in range(60)], []
    page, outage_is_plain = site.routes["/docs/locks.html"], threading.Event()

    def fail_for_good(seen):
        site.add("/docs/", Reply("Broken", 500))
        failures.append(seen)
        if len(failures) >= 12:
            outage_is_plain.set()
        return Reply("Broken", 500)

    def answer_late(seen):
        outage_is_plain.wait(20)
        site.add("/docs/locks.html", Reply("Broken", 500))
        return page(seen)

    site.add("/docs/locks.html", answer_late)
    manual.list("locks.html", *(site.add(f"/docs/{name}", fail_for_good) for name in names))
    report = reader.crawl(manual.root)
    assert not report.finished and len(report.failed) < 20


def test_many_broken_pages_do_not_stop_a_site_that_is_up(manual, site):
    manual.list(*(site.add(f"/docs/p{number}.html", Reply("Broken", 500)) for number in range(30)), "tides.html")
    report = reader.crawl(manual.root)
    assert (report.finished, report.pages, len(report.failed)) == (True, 2, 30)


def test_a_throttled_page_is_asked_for_again_more_slowly(manual, site):
    page, refusals = site.routes["/docs/locks.html"], iter(range(3))
    site.add("/docs/locks.html", lambda seen: page(seen) if next(refusals, None) is None else Reply("Slow down", 429))
    assert reader.crawl(manual.root).pages == 4


def test_the_output_folder_follows_the_site(manual, site, tmp_path):
    folder = tmp_path / "manual"
    assert cli("crawl", manual.root, "--output", folder).returncode == 0
    assert len(list(folder.iterdir())) == 4
    manual.write("tides.html", "Neap tides are weak.")
    del site.routes["/docs/locks.html"]
    reader.crawl(manual.root, output=folder)
    texts = "".join(file.read_text("utf-8") for file in folder.glob("*.md"))
    assert len(list(folder.iterdir())) == 3 and "Neap tides" in texts and "sluice" not in texts
    manual.take_down()
    with pytest.raises(reader.NetworkError, match="was written out"):
        reader.crawl(manual.root, output=tmp_path / "again")
    assert len(list((tmp_path / "again").iterdir())) == 3


def test_a_page_that_becomes_a_redirect_leaves_no_file_behind(manual, site, tmp_path):
    reader.crawl(manual.root, output=tmp_path / "manual")
    site.add("/docs/locks.html", Reply("", 301, {"Location": "tides.html"}))
    reader.crawl(manual.root, output=tmp_path / "manual")
    assert "sluice" not in "".join(file.read_text("utf-8") for file in (tmp_path / "manual").iterdir())


def test_odd_addresses_get_files_of_their_own_inside_the_folder(manual, tmp_path):
    names = ["A", "a", "..%2f..%2fup", "x" * 900, "x" * 901, "a%00b", "con", "%ff", "next.js"]
    manual.list(*(manual.write(name, f"Page number {number}.") for number, name in enumerate(names)))
    manual.site.routes["/docs/..%2F..%2Fup"] = manual.site.routes["/docs/..%2f..%2fup"]
    manual.site.routes["/docs/%FF"] = manual.site.routes["/docs/%ff"]
    assert reader.crawl(manual.root, output=tmp_path / "out" / "manual").pages == len(names) + 1
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert {file.parent.name for file in files} == {"manual"}
    assert len({file.name.lower() for file in files}) == len(names) + 1


@pytest.mark.parametrize("folder", ["docs", "3.12", "v2", "postgresql-doc-15", "python3.11", "en/latest"])
def test_a_guessable_folder_is_listed(folder):
    assert masked(f"https://example.com/{folder}/") == f"https://example.com/{folder}/"


@pytest.mark.parametrize("folder", ["s3cr3t", "Zq8LmP", "correcthorsebattery", "9f8a7b6c", "48151623"])
def test_any_other_folder_is_masked(folder):
    assert masked(f"https://example.com/s/{folder}/") == "https://example.com/s/***/"
