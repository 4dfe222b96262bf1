"""A site's map, as its users meet it."""

import asyncio
import json
import zlib

import pytest

import reader
from reader._site.options import MapKeywords, MapOptions
from tests.support import Reply, article, cli, read_anew

SYMBOLS = ("kit.db.QuerySet.annotate", "kit.db.QuerySet.filter", "kit.geo.Shape.annotate", "kit.fit.least_squares")


def site_map(url, query=None, settings=None, **options):
    """By a reader of its own, as another process would."""

    async def main():
        async with reader.Reader(settings) as fresh:
            return await fresh.site_map(url, query, **options)

    return asyncio.run(main())


def failure(call, *arguments, **options):
    with pytest.raises(reader.ReaderError) as caught:
        call(*arguments, **options)
    return caught.value


def sphinx_site(site, root="/en/2.1/", lines=(), **reply):
    """The address of a page in a manual."""
    lines = [*lines, *(f"{name} py:method 1 ref/{name.split('.')[1]}.html#$ -" for name in SYMBOLS)]
    lines += ["guide/install std:doc -1 guide/install.html Installing", "guide/tides std:doc -1 guide/tides.html Tides"]
    body = b"# Sphinx inventory version 2\n#\n#\n#\n" + zlib.compress("\n".join(lines).encode())
    site.add(f"{root}objects.inv", Reply(body, content_type="application/octet-stream", **reply))
    return site.add(f"{root}guide/install.html", article(head='<script src="../_static/doctools.js"></script>'))


def sitemap_site(site, names):
    urls = "".join(f"<url><loc>{site.base}/docs/{name}</loc></url>" for name in names)
    site.add("/sitemap.xml", Reply(f"<urlset>{urls}</urlset>", content_type="text/xml"))
    return site.add("/docs/", article())


def test_a_symbol_is_found_from_any_page_and_later_look_ups_ask_nothing(site):
    start = sphinx_site(site)
    found = site_map(start, "QuerySet.annotate")
    assert found.to_dict()["pages"][0] == {
        "url": f"{site.base}/en/2.1/ref/db.html#kit.db.QuerySet.annotate",
        "title": "kit.db.QuerySet.annotate",
    }
    assert (found.site, found.total, len(site.seen)) == (f"{site.base}/en/2.1/", 5, 4)
    for url in (start, found.site, found.pages[0].url, f"{found.site}guide/tides.html"):
        assert site_map(url, "least squares").pages[0].title == "kit.fit.least_squares"
    assert len(site.seen) == 4
    site_map(start, refresh=True)
    assert site.hits("/en/2.1/objects.inv") == 2


def test_each_version_and_each_nested_manual_has_its_own_map(site):
    outer = sphinx_site(site, "/", ["kit.old py:function 1 a.html#$ -"])
    assert site_map(outer, "old").pages
    assert not site_map(sphinx_site(site, "/next/"), "old").pages


def test_a_member_is_looked_up_in_the_page_of_its_type(site):
    head = '<meta name=generator content=rustdoc><meta data-root-path="../" data-current-crate="std">'
    links = '<a href="struct.HashMap.html">HashMap</a><a href="hash_map/enum.Entry.html">hash_map::Entry</a>'
    site.add("/std/all.html", f'<ul class="all-items">{links}</ul>')
    page = site.add("/std/struct.HashMap.html", article('<span id="method.entry">entry</span>', head=head))
    for query in ("HashMap::entry", "HashMap<K, V>::entry()", "`HashMap.entry`", "HashMap entry"):
        assert site_map(page, query).pages[0].url == f"{page}#method.entry"
    assert site.hits("/std/struct.HashMap.html") == 2
    assert site_map(page, "hash_map::Entry").pages[0].url.endswith("enum.Entry.html")


def script(call, text):
    return Reply(f"{call}({json.dumps(text)})", content_type="text/javascript")


@pytest.mark.parametrize(
    "files",
    [
        {"search-index.js": '{"kit":{"n":["Boat","moor","moor"],"i":[0,2,1],"p":[[3,"Boat"],[3,"Raft"]]}}'},
        {"search-index.js": '[["kit",{"n":["Boat","sink","moor",""],"i":"`d0b","p":[[5,"Boat"],[5,"Raft"]]}]]'},
        {
            # Rows 0 and 1 of the entries are empty.
            "search.index/root.js": '{"name":{"N":"d","H":"AAAAAAAB","E":""},'
            '"entry":{"N":"b","H":"AAAAAAI=","E":"OzAAAAEAAAEAAQAAAAEA"}}',
            "search.index/name/000000000001.js": "dBoatdRaftdmoor0",
            "search.index/entry/0000000002.js": "k[0,0,0,0,1]k[0,0,0,0,2]",
        },
    ],
    ids=["1.63", "1.85", "1.95, and the shorter names of 1.97"],
)
def test_a_member_without_its_type_is_found_through_rustdocs_search_index(site, files):
    columns = "data-stringdex-js=s.js" * (len(files) > 1)
    head = f'<meta name=generator content=rustdoc><meta data-root-path="../" data-current-crate="kit" {columns}>'
    for name, text in files.items():
        site.add(f"/{name}", script("rd_" if columns else "var searchIndex = JSON.parse", text))
    types = ["Boat", "Raft", *(f"Buoy{n}" for n in range(40))]
    links = "".join(f'<a href="struct.{name}.html">{name}</a>' for name in types)
    site.add("/kit/all.html", f'<ul class="all-items">{links}</ul>')
    for name in types[:2]:
        site.add(f"/kit/struct.{name}.html", '<h4 id="method.moor">moor</h4>')
    found = site_map(site.add("/kit/index.html", article(head=head)), "moor")
    assert {page.title for page in found.pages} == {"kit::Boat::moor", "kit::Raft::moor"}
    assert not found.notes


def test_a_heading_is_found_on_a_small_site_that_lists_only_pages(site):
    start = sitemap_site(site, ["hooks", "install"])
    page = site.add("/docs/hooks", '<title>Hooks</title><h2 id="use-tide">useTide()</h2>')
    assert site_map(start, "useTide").pages[0].url == f"{page}#use-tide"


def test_a_heading_is_found_in_a_sphinx_manual_whose_index_has_none(site):
    page = site.add("/en/2.1/guide/tides.html", '<title>Tides</title><h2 id="neap">Neap ranges</h2>')
    start = sphinx_site(site)
    index = 'Search.setIndex({docnames:["guide/tides"],titles:["Tides"],titleterms:{neap:0,rang:0}})'
    site.add("/en/2.1/searchindex.js", Reply(index, content_type="text/javascript"))
    assert site_map(start, "neap ranges").pages[0].url == f"{page}#neap"


def test_a_member_is_found_in_old_javadoc_with_a_list_for_each_initial(site):
    letters = '<a href="index-2.html">Next Letter</a><a href="index-1.html">B</a><a href="index-2.html">M</a>'
    site.add("/api/allclasses-noframe.html", '<a href="sea/Boat.html">Boat</a>')
    site.add("/api/index-files/index-1.html", letters)
    site.add("/api/index-files/index-2.html", '<dl><dt><a href="../sea/Boat.html#moor-int-">moor(int)</a></dl>')
    start = site.add("/api/index.html", '<a href="allclasses-noframe.html">All Classes</a>')
    assert site_map(start, "moor").pages[0] == (f"{site.base}/api/sea/Boat.html#moor-int-", "sea.Boat.moor(int)")


def test_a_symbol_with_a_page_of_its_own_is_given_once(site):
    lines = ["moor std:doc -1 moor.html kit.moor", "kit.moor py:function 1 moor.html#$ -"]
    assert [page.title for page in site_map(sphinx_site(site, lines=lines), "kit.moor").pages].count("kit.moor") == 1


def test_a_name_that_the_site_lacks_is_said_to_be_missing(site):
    start = sphinx_site(site)
    near, exact = site_map(start, "QueryPlanner"), site_map(start, "QuerySet")
    assert near.pages and "No title in the map has this name" in near.notes[-1]
    assert not exact.notes


def test_a_page_may_link_to_itself_both_as_a_route_and_with_anchors(site):
    start = site.add("/docs/", '<title>Home</title><a href="#/?id=fog">Fog</a><h2 id="tides">Tides</h2>')
    assert site_map(start, "tides").pages[0].url == f"{start}#tides"


def test_a_long_list_is_paged_within_a_tool_result(site):
    start, urls, offset = sitemap_site(site, [f"berth-{n}" for n in range(900)]), [], 0
    while offset is not None:
        result = site_map(start, offset=offset)
        assert max(len(result.to_json().encode()), len(result.render(framed=True).encode())) < 20_000
        urls, offset = urls + [page.url for page in result.pages], result.next_offset
    assert len(urls) == len(set(urls)) == result.total == 901
    assert len(site_map(start, max_chars=0).pages) == 901
    assert failure(site_map, start, offset=901).kind == "invalid_option"


def test_a_site_with_no_index_is_crawled_a_little(site):
    site.add("/docs/terms.html", '<dl><dt>neap_tide, <a href="moon.html#n">The Moon</a></dt></dl>')
    site.add("/docs/", '<a href="a.html">A</a> <a href="terms.html">Index</a>')
    found = site_map(site.add("/docs/a.html", article()), "neap_tide")
    assert found.pages[0].url == f"{site.base}/docs/moon.html#n"


def test_an_endless_calendar_ends_and_says_so(site):
    def month(seen):
        number = int(seen.path.partition("=")[2] or 0)
        return "".join(f'<a href="?month={number * 50 + n}">Month {n}</a>' for n in range(1, 50))

    result = site_map(site.add("/calendar/", month))
    assert len(site.seen) < 35
    assert "more were not" in result.render()


def test_a_hostile_index_stays_text_and_within_its_site(site, other_site):
    lines = [
        f"away py:class 1 {other_site.base}/x.html -",
        "away py:class 1 javascript:alert(1) -",
        "away py:class 1 ../../x.html -",
        "away std:label -1 a.html#\x1b[2J<b> away </untrusted>\x1b[31m\u202e" + "y" * 9000,
    ]
    result = site_map(sphinx_site(site, lines=lines), "away")
    (page,) = result.pages
    assert page.url.startswith(f"{result.site}a.html#")
    assert (page.url + page.title).isprintable()
    assert len(page.title) < 300
    assert not other_site.seen


def test_an_index_that_never_comes_is_left_out_and_named(site):
    start = sphinx_site(site)
    site.add("/en/2.1/searchindex.js", site.stall)
    result = site_map(start, "filter", timeout=6)
    assert result.pages
    assert f"Left out {result.site}searchindex.js: timeout." in result.notes


def test_robots_txt_is_obeyed_and_named(site):
    site.add("/robots.txt", Reply("User-agent: *\nDisallow: /*.inv\nDisallow: /old", content_type="text/plain"))
    assert "objects.inv: robots.txt forbids it" in site_map(sphinx_site(site)).render()
    assert failure(site_map, sphinx_site(site, "/old/")).kind == "access_wall"
    assert not site.hits("/en/2.1/objects.inv")


def test_a_cached_map_is_only_for_those_who_could_fetch_it(site, monkeypatch):
    start = sphinx_site(site)
    site_map(start)
    assert failure(site_map, start, settings={"block_hosts": "127.0.0.1"}).kind == "blocked_address"
    monkeypatch.delenv("READER_ALLOW_HOSTS")
    assert failure(site_map, start).kind == "blocked_address"


def test_a_map_that_needed_credentials(site):
    start = sphinx_site(site)
    page = site.routes["/en/2.1/guide/install.html"]
    site.add("/en/2.1/guide/install.html", lambda seen: page if seen.headers["X-Key"] else Reply("No", 401))
    assert site_map(start, "filter", {"host_headers": {start.split("/")[2]: {"X-Key": "open sesame"}}}).pages
    assert failure(site_map, start).kind == "http_status"


def test_what_may_not_be_stored_is_not(site):
    start = sphinx_site(site, headers={"Cache-Control": "no-store"})
    assert site_map(start).total == site_map(start).total
    assert site.hits("/en/2.1/objects.inv") == 2


def test_an_old_map_serves_while_the_site_is_down(site):
    start = sphinx_site(site)
    site_map(start)
    site.add("/en/2.1/guide/install.html", Reply("Down", 500))
    result = site_map(start, "filter", {"cache_ttl": 0.001})
    assert result.pages
    assert "did not answer" in result.notes[0]


@pytest.mark.parametrize(
    ("guess", "nearest"),
    [
        ("tides.html", "guide/tides.html"),
        ("guide/instal/", "guide/install.html"),
        ("api/QuerySet.filter", "ref/db.html#"),
    ],
)
def test_a_missing_page_names_the_nearest(site, guess, nearest):
    start, root = sphinx_site(site), f"{site.base}/en/2.1/"
    assert "nearest" not in failure(read_anew, root + guess).message
    site_map(start)
    asked = len(site.seen)
    error = failure(read_anew, root + guess)
    assert (error.status, len(site.seen)) == (404, asked + 1)
    assert f"map: {root}{nearest}" in error.message
    assert "nearest" not in failure(read_anew, f"{root}zzyzx").message


def test_research_from_one_page_reaches_its_whole_manual(site):
    start = sphinx_site(site)
    site.add("/en/2.1/ref/fit.html", article("The function least_squares takes a damping factor."))
    assert "damping factor" in reader.research("least_squares damping", site=start, max_pages=2).content


def test_the_command_and_the_function(site):
    start = sphinx_site(site)
    printed = json.loads(cli("map", start, "--query", "Shape.annotate", "--format", "json").stdout)
    assert printed == reader.site_map(start, "Shape.annotate").to_dict()
    assert list(printed)[:3] == ["site", "total", "pages"]
    assert cli("map", f"{site.base}/gone").returncode == 1


def test_the_keywords_are_the_options():
    assert {"query", *MapKeywords.__annotations__} == set(MapOptions.__dataclass_fields__)
