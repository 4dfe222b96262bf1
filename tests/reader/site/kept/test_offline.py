import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import reader
from reader._site.kept import research as kept_research
from tests.support import Reply, article, cli, read_anew


@pytest.fixture
def a_month_later(monkeypatch):
    def advance():
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 30 * 86_400 + 60)

    return advance


def test_fetch_map_and_research_work_with_the_site_down_and_give_the_age(manual, a_month_later):
    manual.write("locks.html", "The gate opens.", "weirs.html", headers={"Cache-Control": "no-cache"})
    manual.serve(
        "weirs.html", article().replace("</article>", '<h2 id="fish">Fish ladders</h2><p>Steps.</p></article>')
    )
    reader.crawl(manual.root)
    manual.take_down()
    a_month_later()
    for name in ("locks.html", "index.html"):
        page = read_anew(manual.root + name)
        assert page.stale and "30 days ago" in page.notes[0]
    listed = reader.site_map(f"{manual.root}tides.html")
    assert listed.total == 5 and "30 days" in " ".join(listed.notes)
    assert reader.site_map(manual.root, "fish ladders").pages[0].url == f"{manual.root}weirs.html#fish"
    research = reader.research("what does a cardinal buoy mark?", site=manual.root.rstrip("/"))
    assert "safe side" in research.content and research.pages_read == 5 and "30 days ago" in research.notes[0]
    with pytest.raises(reader.NetworkError):
        read_anew(f"{manual.root}locks.html", refresh=True)


def test_a_member_of_a_crate_is_found_by_its_name_alone_with_the_site_down(manual, a_month_later):
    head = '<meta name=generator content=rustdoc><meta data-root-path="../" data-current-crate="docs">'
    index = '{"docs":{"n":["Boat","moor"],"i":[0,1],"p":[[3,"Boat"]]}}'
    manual.site.add("/search-index.js", Reply(f"searchIndex = {index}", content_type="text/javascript"))
    manual.serve("", article(head=head))
    manual.serve("all.html", '<ul class="all-items"><a href="struct.Boat.html">Boat</a></ul>')
    member = '<h4 id="method.moor">moor</h4><p>Ties it up.</p></article>'
    manual.serve("struct.Boat.html", article().replace("</article>", member))
    reader.crawl(manual.root)
    manual.take_down()
    a_month_later()
    found = reader.site_map(manual.root, "moor")
    assert found.pages[0] == (f"{manual.root}struct.Boat.html#method.moor", "docs::Boat::moor")
    assert found.notes == ("The site did not answer (network).", "From the kept copy of the site, crawled 30 days ago.")


def test_a_wrong_guess_is_told_the_nearest_kept_page_with_the_site_up_or_down(manual):
    reader.crawl(manual.root)
    cli("cache", "clear")
    guess = manual.root + "buoy.html"
    with pytest.raises(reader.HTTPStatusError, match=f"nearest.*{manual.root}buoys.html"):
        read_anew(guess)
    manual.site.add("/docs/buoy.html", lambda seen: None)
    with pytest.raises(reader.NetworkError, match=f"kept, but not this page.*{manual.root}buoys.html"):
        read_anew(guess)
    manual.take_down()
    with pytest.raises(reader.NetworkError) as caught:
        read_anew(f"{manual.root}buoys.html", refresh=True)
    assert "not this page" not in caught.value.message


def test_a_fetch_revalidates_a_stale_kept_page(manual, site, a_month_later):
    reader.crawl(manual.root)
    site.seen.clear()
    assert read_anew(f"{manual.root}tides.html").cached and not site.seen
    a_month_later()
    manual.bodies_sent.clear()
    manual.write("locks.html", "The sluice gate now opens at once.")
    assert not read_anew(f"{manual.root}tides.html").stale and site.seen and not manual.bodies_sent
    assert "at once" in read_anew(f"{manual.root}locks.html").content
    assert "Changed or gone" in " ".join(reader.research("sluice gate", site=manual.root).notes)
    assert "at once" in reader.research("sluice gate", site=manual.root, refresh=True).content


def test_other_options_are_not_answered_from_the_kept_page_in_silence(manual):
    reader.crawl(manual.root)
    assert not read_anew(f"{manual.root}tides.html", whole_page=True).cached
    manual.take_down()
    assert "crawl's options" in " ".join(read_anew(f"{manual.root}locks.html", whole_page=True).notes)
    with pytest.raises(reader.NetworkError):
        read_anew(f"{manual.root}locks.html", raw=True)


def test_a_kept_site_is_removed_only_on_purpose(manual, tmp_path):
    reader.crawl(manual.root)
    read_anew(f"{manual.root}tides.html", refresh=True)
    (tmp_path / "cache" / "smart-fetch-reader.store" / "cache.db").write_bytes(b"damaged" * 1000)
    cli("cache")
    assert "Kept sites stay" in cli("cache", "clear").stdout
    assert "Kept sites stay" in cli("cache", "clear", manual.root).stdout
    assert "Kept sites stay" in cli("cache", "clear", "--sites", f"{manual.root}tides.html").stdout
    (listed,) = json.loads(cli("cache", "--format", "json").stdout)["sites"]
    assert (listed["site"], listed["pages"]) == (manual.root, 4)
    assert "Removed the kept site" in cli("cache", "clear", "--sites", f"{manual.root}index.html").stdout
    manual.take_down()
    with pytest.raises(reader.NetworkError):
        read_anew(f"{manual.root}locks.html")


@pytest.mark.parametrize("damage", [b"", b"junk" * 5000, None])
@pytest.mark.parametrize("name", ["index.sqlite", "site.json"])
def test_the_pages_are_enough_to_answer(manual, kept_folder, name, damage):
    reader.crawl(manual.root)
    manual.take_down()
    (file,) = kept_folder.glob(f"*/{name}")
    file.unlink() if damage is None else file.write_bytes(damage)
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE postings",
        "UPDATE postings SET sections = x'ffffff7f', presences = x'01'",
        "UPDATE postings SET sections = 'odd'",
        "UPDATE arrays SET starts = x'00'",
    ],
)
def test_an_index_that_opens_but_cannot_be_searched_is_made_anew(manual, kept_folder, damage):
    reader.crawl(manual.root)
    with closing(sqlite3.connect(next(kept_folder.glob("*/index.sqlite")))) as database:
        database.executescript(damage)
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content


def test_a_site_that_answers_only_errors_still_has_its_map(manual, site, a_month_later):
    reader.crawl(manual.root)
    site.routes = dict.fromkeys([*site.routes, "/robots.txt"], Reply("Broken", 502))
    a_month_later()
    assert reader.site_map(manual.root).total == 4


def test_a_damaged_page_is_named_as_such_and_fetched_again(manual, kept_folder):
    reader.crawl(manual.root)
    for file in kept_folder.glob("*/pages/*"):
        if file != max(kept_folder.glob("*/pages/*")):
            file.write_bytes(file.read_bytes()[:-5])
    assert "damaged" in " ".join(reader.research("harbour pilots", site=manual.root).notes)
    assert reader.crawl(manual.root).pages == 4
    assert "damaged" not in " ".join(reader.research("harbour pilots", site=manual.root).notes)


def test_a_later_format_is_refused_and_left_alone(manual, kept_folder):
    reader.crawl(manual.root)
    (summary,) = kept_folder.glob("*/site.json")
    summary.write_text('{"format": 2}')
    with pytest.raises(reader.CacheError, match="later release"):
        reader.crawl(manual.root)
    assert summary.read_text() == '{"format": 2}'


def test_a_copy_of_the_folder_serves_another_replica(manual, kept_folder, tmp_path, monkeypatch):
    reader.crawl(manual.root)
    manual.take_down()
    shutil.copytree(kept_folder, tmp_path / "replica" / kept_folder.name)
    monkeypatch.setenv("READER_CACHE_DIR", str(tmp_path / "replica"))
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content


def test_a_replica_that_cannot_write_makes_a_missing_index_once(manual, kept_folder):
    reader.crawl(manual.root)
    # A folder in its place keeps even root from writing the file.
    (index,) = kept_folder.glob("*/index.sqlite")
    index.unlink()
    index.mkdir()
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content
    (spare,) = Path(kept_research._spare_folder().name).glob(f"{index.parent.name}*")
    made = spare.stat().st_ino, spare.stat().st_mtime_ns
    assert "wreck" in reader.research("cardinal buoy", site=manual.root).content
    assert (spare.stat().st_ino, spare.stat().st_mtime_ns) == made


def test_kept_sites_are_listed_though_the_cache_cannot_be_used(manual, tmp_path):
    reader.crawl(manual.root)
    store = tmp_path / "cache" / "smart-fetch-reader.store"
    shutil.rmtree(store)
    store.write_text("in the way")
    done = cli("cache")
    assert (done.returncode, manual.root in done.stdout, "cannot be used" in done.stderr) == (1, True, True)


def test_no_token_and_no_text_is_on_disk_in_clear(site, tmp_path):
    links = '</main><a href="more.html?sig=linktoken77">more</a>'
    site.add("/s/Pathtoken99/index.html", article("The password is swordfish.").replace("</main>", links))
    site.add("/s/Pathtoken99/more.html", article("See /s/Pathtoken99/ for linktoken77."))
    start = f"{site.base}/s/Pathtoken99/index.html?key=querytoken55"
    assert reader.crawl(start).pages == 2
    files = [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]
    stored = b" ".join(str(file.relative_to(tmp_path)).encode() + file.read_bytes() for file in files).lower()
    assert not [word for word in (b"pathtoken", b"linktoken", b"querytoken", b"swordfish") if word in stored]
    assert "kept copy" in reader.research("password", site=start).notes[0]
    assert "kept copy" not in " ".join(reader.research("password", site=start.partition("?")[0]).notes)
    assert "Removed the kept site" in cli("cache", "clear", "--sites", start).stdout


@pytest.mark.parametrize(("name", "value"), [("READER_ALLOW_HOSTS", "10.9.9.9"), ("READER_BLOCK_HOSTS", "127.0.0.1")])
def test_a_process_that_could_not_fetch_the_site_is_not_served_it(manual, monkeypatch, name, value):
    reader.crawl(manual.root)
    monkeypatch.setenv(name, value)
    for ask in (reader.read, reader.site_map, lambda url: reader.research("sluice gate", site=url)):
        with pytest.raises(reader.BlockedAddress):
            ask(manual.root)


def test_what_credentials_opened_is_served_only_with_them(manual, site, tmp_path):
    config = tmp_path / "config" / "config.toml"
    config.parent.mkdir()
    config.write_text(f'[host_headers."127.0.0.1:{site.server_port}"]\nAuthorization = "Bearer open-sesame"\n')
    reader.crawl(manual.root)
    manual.take_down()
    assert "nine minutes" in reader.research("sluice gate", site=manual.root).content
    config.write_text("")
    for ask in (reader.read, reader.site_map, lambda url: reader.research("sluice gate", site=url)):
        with pytest.raises(reader.NetworkError):
            ask(manual.root)
