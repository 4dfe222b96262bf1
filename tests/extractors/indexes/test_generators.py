"""Each generator's index, in the forms that its versions write."""

import base64
import gzip
import json
import random
import zlib

import pytest

import extractors
from extractors.indexes import File, FilesWanted, find_site, list_details, list_site

HOST = "https://docs.example.com"
ROOT = f"{HOST}/kit/2.1/"


def file(url, body):
    return File(url, body.encode() if isinstance(body, str) else body, "text/html")


def mapped(path, html, files, sitemaps=()):
    """The site, its listing, and the addresses that were asked for. `files` are named from `ROOT`, or the host."""
    page = file(ROOT + path, html)
    bodies = {(HOST if name.startswith("/") else ROOT) + name: body for name, body in files.items()}
    site, fetched = find_site(page), {}
    while True:
        try:
            return site, list_site(site, page, fetched, sitemaps), list(fetched)
        except FilesWanted as wanted:
            fetched |= {url: file(url, bodies[url]) if url in bodies else None for url in wanted.urls}


def titled(entries):
    return {(entry.url.removeprefix(ROOT), entry.title) for entry in entries}


def inventory(*lines):
    head = b"# Sphinx inventory version 2\n# Project: Kit\n# Version: 2.1\n# The remainder is compressed using zlib.\n"
    return head + zlib.compress("\n".join(lines).encode())


def sitemap(*urls):
    return "<urlset>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + "</urlset>"


SPHINX = '<script src="../_static/documentation_options.js?v=1"></script><a href="b.html">B</a>'
MDBOOK = {
    "doc_urls": ["tides.html#tides", "tides.html#neap"],
    "index": {
        "documentStore": {"docs": {"0": {"title": "Tides", "body": ""}, "1": {"title": "Neap's", "body": "Low"}}}
    },
}
TYPEDOC = json.dumps({"rows": [{"name": "moor", "url": "classes/Boat.html#moor", "parent": "Boat"}]})
TYPEDOC_PAGE = '<html data-base=".."><header class="tsd-page-toolbar"></header>'
MOOR = ("classes/Boat.html#moor", "Boat.moor")
JAVADOC = {
    "package-search-index.js": 'packageSearchIndex = [{"m":"sea.base","l":"sea.craft"}];updateSearchResults();',
    "type-search-index.js": 'typeSearchIndex = [{"p":"sea.craft","l":"Boat.Hull"}]',
    "member-search-index.js": "memberSearchIndex = "
    '[{"p":"sea.craft","c":"Boat.Hull","l":"Hull(Tar)","url":"<init>(a.Tar)"}]',
}
VITEPRESS = '<meta name=generator content="VitePress v1.6"><script src="/kit/2.1/assets/app.Ab-1.js"></script>'
VITEPRESS_INDEX = {
    "documentIds": {"0": "/kit/2.1/guide/a.html#a", "1": "/kit/2.1/guide/a.html#moor"},
    "storedFields": {"0": {"title": "A", "titles": []}, "1": {"title": "moor&lt;T&gt;", "titles": ["A"]}},
    "index": [["rope", {"2": {"1": 1}}]],
}
DOCUSAURUS = (
    '<meta name=generator content="Docusaurus v3"><meta name=docusaurus_version content="2.1">'
    '<script src="/assets/js/main.1.js"></script><div class="navbar__search"></div>'
)


def vitepress_data(theme):
    return f"<script>window.__VP_SITE_DATA__=JSON.parse({json.dumps(json.dumps({'themeConfig': theme}))})</script>"


CASES = {
    "sphinx inventory": (
        SPHINX,
        {"objects.inv": inventory("kit.Boat.moor py:method 1 api/#$ -", "spring tide std:term -1 g.html#term-s -")},
        {("api/#kit.Boat.moor", "kit.Boat.moor"), ("g.html#term-s", "spring tide")},
    ),
    "sphinx in one page": (
        SPHINX,
        {"objects.inv": inventory("api std:doc -1 #document-api API", "kit.moor py:function 1 #document-api#$ -")},
        {("#document-api", "API"), ("#kit.moor", "kit.moor")},
    ),
    "sphinx 8": (
        '<html data-content_root="../">',
        {
            "searchindex.js": "Search.setIndex("
            '{"alltitles":{"Neap":[[0,"neap"]]},"docnames":["t/index"],"titles":["T"]})'
        },
        {("t/index.html", "T"), ("t/index.html#neap", "Neap")},
    ),
    "sphinx 3": (
        SPHINX,
        {
            "searchindex.js": 'Search.setIndex({docnames:["api"],objects:{"kit.Boat":{moor:[0,1,1,""]}},'
            'terms:{rope:0},titles:["<code>{a:b,c:d}</code>"]})'
        },
        {("api.html", "{a:b,c:d}"), ("api.html#kit.Boat.moor", "kit.Boat.moor")},
    ),
    "material": (
        '<meta name=generator content="mkdocs-1.6.1"><script id="__config">{"base": "..", "search": "x"}</script>',
        {
            "search/search_index.json": json.dumps(
                {
                    "docs": [
                        {"location": "", "title": "Kit"},
                        {"location": "api/#kit.moor", "title": "<code>moor()</code>"},
                    ]
                }
            )
        },
        {("", "Kit"), ("api/#kit.moor", "kit.moor")},
    ),
    "mdbook 0.4": (
        '<script>var path_to_root = "../";</script>',
        {"searchindex.js": f"Object.assign(window.search, {json.dumps(MDBOOK)});"},
        {("tides.html", "Tides"), ("tides.html#neap", "Neap's")},
    ),
    "mdbook 0.5": (
        '<script>const path_to_root = "../"; window.path_to_searchindex_js = "../searchindex-1a.js";</script>',
        {
            "searchindex-1a.js": "Object.assign(window.search, JSON.parse('{}'));".format(
                json.dumps(MDBOOK).replace("'", "\\'")
            )
        },
        {("tides.html#neap", "Neap's")},
    ),
    "mdbook without search": (
        '<script>const path_to_root = "../";</script>',
        {"toc.html": '<ol class="chapter"><li><a href="tides.html">Tides</a></ol>'},
        {("tides.html", "Tides")},
    ),
    "javadoc with modules": (
        '<script>var pathtoroot = "../";</script>',
        JAVADOC,
        {("sea.base/sea/craft/Boat.Hull.html#%3Cinit%3E(a.Tar)", "sea.craft.Boat.Hull.Hull(Tar)")},
    ),
    "javadoc 11 without their folders": (
        '<script>var pathtoroot = "../"; var useModuleDirectories = false;</script>',
        JAVADOC,
        {("sea/craft/Boat.Hull.html", "sea.craft.Boat.Hull"), ("sea/craft/package-summary.html", "sea.craft")},
    ),
    "javadoc 8": (
        '<a href="../allclasses-noframe.html">All Classes</a>',
        {"allclasses-noframe.html": '<a href="sea/Boat.html">Boat</a>'},
        {("sea/Boat.html", "sea.Boat")},
    ),
    "doxygen": (
        '<link href="../doxygen.css" rel=stylesheet><!-- Generated by Doxygen 1.9.4 -->',
        {
            "annotated.html": '<div class=contents><table><tr id="row_0_"><td><b>sea</b><tr id="row_0_1_"><td>'
            '<a class=el href="classBoat.html">Boat</a></table></div>'
        },
        {("classBoat.html", "sea::Boat")},
    ),
    "rustdoc": (
        '<meta name=generator content=rustdoc><meta data-root-path="../../" data-current-crate="2.1">',
        {"all.html": '<ul class="all-items"><li><a href="sea/struct.Boat.html">sea::Boat</a></ul>'},
        {("sea/struct.Boat.html", "2.1::sea::Boat"), ("sea/index.html", "2.1::sea")},
    ),
    "typedoc 0.20": (
        '<div id="tsd-search" data-index="../assets/js/search.json" data-base=".."></div>'
        '<script src="../assets/js/search.js" id="search-script"></script>',
        {"assets/js/search.js": f"window.searchData = {TYPEDOC}"},
        {MOOR},
    ),
    "typedoc 0.17": (
        '<header class="tsd-page-toolbar"><div id="tsd-search" data-index="../assets/js/search.json" data-base="..">',
        {"assets/js/search.json": TYPEDOC},
        {MOOR},
    ),
    "typedoc 0.23": (
        TYPEDOC_PAGE,
        {"assets/search.js": f"window.searchData = JSON.parse({json.dumps(TYPEDOC)});"},
        {MOOR},
    ),
    "typedoc 0.25": (
        TYPEDOC_PAGE,
        {
            "assets/search.js": b'window.searchData = "data:application/octet-stream;base64,%b";'
            % base64.b64encode(gzip.compress(TYPEDOC.encode()))
        },
        {MOOR},
    ),
    "typedoc 0.28": (
        TYPEDOC_PAGE,
        {"assets/search.js": b'window.searchData = "%b";' % base64.b64encode(zlib.compress(TYPEDOC.encode()))},
        {MOOR},
    ),
    "vitepress sidebar": (
        VITEPRESS
        + vitepress_data({"sidebar": {"/api/": {"base": "/api/", "items": [{"text": "Boat", "link": "b.md"}]}}}),
        {},
        {("api/b.html", "Boat")},
    ),
    "vitepress search": (
        VITEPRESS
        + '<link rel=modulepreload href="/kit/2.1/assets/chunks/theme.1.js">'
        + vitepress_data({"search": {"provider": "local"}}),
        {
            "assets/chunks/theme.1.js": 'import("./VPLocalSearchBox.2.js")',
            "assets/chunks/VPLocalSearchBox.2.js": 'import("./@localSearchIndexroot.3.js")',
            "assets/chunks/@localSearchIndexroot.3.js": f"const e='{json.dumps(VITEPRESS_INDEX)}';export default e",
        },
        {("guide/a.html", "A"), ("guide/a.html#moor", "moor<T>")},
    ),
    "docusaurus search": (
        DOCUSAURUS,
        {
            "search-index.json": json.dumps(
                [
                    {"documents": [{"t": "A", "u": "/kit/2.1/a"}]},
                    {"documents": [{"t": "Moor", "u": "/kit/2.1/a", "h": "#m"}]},
                ]
            )
        },
        {("a", "A"), ("a#m", "Moor")},
    ),
    "docusaurus lunr": (
        DOCUSAURUS,
        {"/search-doc.json": json.dumps({"searchDocs": [{"title": "Moor", "type": 1, "url": "/kit/2.1/a#m"}]})},
        {("a#m", "Moor")},
    ),
    "docusaurus search by version": (
        DOCUSAURUS + '<meta name=docusaurus_tag content="docs-default-2.1"><div class=dsla-search-field></div>',
        {
            "/search-index-docs-default-2.1.json": json.dumps(
                {"documents": [{"sectionTitle": "Moor", "sectionRoute": "/kit/2.1/a#m"}]}
            )
        },
        {("a#m", "Moor")},
    ),
    "docusaurus sitemap": (
        DOCUSAURUS,
        {"/sitemap.xml": sitemap(f"{ROOT}x", f"{ROOT}y", f"{HOST}/kit/z")},
        {("x", "x")},
    ),
    "llms.txt": (
        "",
        {"llms.txt": "- [Tides](t.md): when\n- [`moor`](</kit/2.1/m>)"},
        {("t.md", "Tides"), ("m", "moor")},
    ),
}


@pytest.mark.parametrize(("html", "files", "expected"), CASES.values(), ids=CASES)
def test_the_root_is_found_from_a_page_below_it_and_the_index_is_read(html, files, expected):
    site, listing, _ = mapped("guide/a.html", html + '<a href="../a.html">A</a>', files)
    assert site.root == ROOT
    assert expected <= titled(listing.entries)
    assert all(entry.url.startswith(ROOT) for entry in listing.entries)
    assert not listing.notes


@pytest.mark.parametrize(("html", "files", "expected"), CASES.values(), ids=CASES)
def test_a_damaged_index_never_raises(html, files, expected):
    chance = random.Random(7)
    junk = [b"", b"null", b"[", b"{}", b'"', b"-1", b"[[]]", b"\\", b"\x1f\x8b", b'"\\ud800"', b"[" * 5000]
    for _ in range(40):
        name = chance.choice(sorted(files) or ["none"])
        body = file("", files.get(name, "")).body
        at = chance.randrange(len(body) + 1)
        damaged = body[:at] + chance.choice(junk) + body[at + chance.randrange(12) :]
        listing = mapped("guide/a.html", html, files | {name: damaged})[1]
        assert all(entry.url.startswith(HOST) for entry in listing.entries)


def test_a_page_that_quotes_a_generator_is_not_made_by_it():
    html = '<pre>var pathtoroot = "../"; const path_to_root = "../"; window.$docsify = {}</pre>'
    assert not find_site(file(f"{ROOT}a/b.html", html)).generator


@pytest.mark.parametrize("root", ["https://other.example/", "/elsewhere/"])
def test_a_page_cannot_speak_for_another_folder(root):
    assert find_site(file(f"{ROOT}a.html", f'<html data-content_root="{root}">')).root == ROOT


def test_an_index_that_unpacks_without_end_is_left_out():
    listing = mapped("a/b.html", SPHINX, {"objects.inv": inventory("a" * 31_000_000)})[1]
    assert "unpacks to more than 30 MB" in listing.notes[0]


@pytest.mark.parametrize(
    ("path", "links", "root"),
    [
        ("/docs/15/sql/select.html", ["/", "/about/", "/docs/14/sql/select.html"], "/docs/15/"),
        ("/en/stable/a/b/", [], "/en/stable/"),
        ("/docs/guide/a", ["/pricing", "/docs/api/x", "/docs/api/y", "/docs/z"], "/docs/"),
        ("/a/b/c.html", ["/a/b/d.html", "/a/b/e.html", "/a/b/f.html"], "/a/b/"),
        ("/guide/a", ["/api/x", "/api/y", "/guide/b"], "/"),
        ("/docs", ["/docs/a", "/blog"], "/docs/"),
    ],
)
def test_the_root_of_a_site_with_no_known_generator(path, links, root):
    html = "".join(f'<a href="{link}">Link</a>' for link in links)
    assert find_site(file(HOST + path, html)).root == HOST + root


def test_other_versions_and_languages_are_left_out():
    page = file(f"{HOST}/docs/a", f'<link rel=alternate hreflang="fr-FR" href="{HOST}/docs/fr/a">')
    own = ("a", "latest", "releases/1.2/x")
    urls = [f"{HOST}/docs/{path}" for path in (*own, "next/a", "next/", "1.x", "1.x/a", "v2/a", "fr/a", "fr")]
    fetched = dict.fromkeys(f"{HOST}{path}" for path in ("/docs/llms.txt", "/llms.txt", "/docs/objects.inv"))
    fetched[f"{HOST}/docs/sitemap.xml"] = file("", sitemap(*urls))
    listing = list_site(find_site(page), page, fetched)
    assert [entry.url for entry in listing.entries] == urls[:3]
    assert "other versions or languages" in listing.notes[0]


def test_a_mirrors_sitemap_names_the_original_host():
    listed = sitemap("https://kit.example/kit/2.1/a", "https://kit.example/kit/2.1/b")
    assert ("b", "b") in titled(mapped("a", "", {"sitemap.xml": listed})[1].entries)
    assert ("b", "b") not in titled(mapped("c", "", {"sitemap.xml": listed})[1].entries)


def test_sitemaps_that_list_each_other_without_end():
    def index(number):
        return f"<sitemapindex><loc>{ROOT}s{number + 1}.xml</loc><loc>{ROOT}sitemap.xml</loc></sitemapindex>"

    _, listing, asked = mapped("a", "", {"sitemap.xml": index(0), **{f"s{n}.xml": index(n) for n in range(50)}})
    assert sum(url.endswith(".xml") for url in asked) == 12
    assert "Only 12 sitemaps" in listing.notes[0]


@pytest.mark.parametrize(
    "html",
    [
        '<meta http-equiv=refresh content="0;url=b.html">',
        "<head><script>window.location.replace('b.html')</script>"
        '<noscript><meta http-equiv="Refresh" content="0;b.html"></noscript></head>',
    ],
)
def test_a_page_that_only_leads_on(html):
    with pytest.raises(extractors.Moved) as moved:
        find_site(file(ROOT, html))
    assert moved.value.target == f"{ROOT}b.html"


@pytest.mark.parametrize(
    ("case", "path", "body", "expected"),
    [
        (
            "doxygen",
            "search/all_1.js",
            "var searchData=[\n['moor_0',['moor',['../b.html#a1',1,'sea::Boat::moor()'],['../f.html#a2',1,"
            "'moor(int x):&#160;f.h']]],\n['mast',['mast',['../b.html#a3',1,'sea::Boat']]]];",
            {("b.html#a1", "sea::Boat::moor"), ("f.html#a2", "moor(int x)"), ("b.html#a3", "sea::Boat::mast")},
        ),
        (
            "doxygen",
            "globals.html",
            '<div class=contents><ul><li>moor()&#160;:&#160;<a class=el href="f.html#a2">f.h</a></ul></div>',
            {("f.html#a2", "moor")},
        ),
        ("rustdoc", "enum.Tide.html", '<h3 id="variant.Neap">', {("enum.Tide.html#variant.Neap", "2.1::Tide::Neap")}),
        (
            "javadoc 8",
            "sea/Boat.html",
            '<div class=details><a name="moor-int-byte:A-"></a></div>',
            {("sea/Boat.html#moor-int-byte:A-", "sea.Boat.moor(int, byte[])")},
        ),
        (
            "llms.txt",
            "t",
            '<p>A<h2 id="a">One<a href="#a">¶</a></h2><section id="b"><h2>Two</h2></section>'
            '<a name="c"></a><h3>Three</h3>',
            {("t#a", "One"), ("t#b", "Two"), ("t#c", "Three")},
        ),
    ],
)
def test_details(case, path, body, expected):
    site = find_site(file(f"{ROOT}guide/a.html", CASES[case][0]))
    assert expected <= titled(list_details(site, file(ROOT + path, body)))


def test_the_anchors_of_docsify_are_those_that_it_draws():
    text = "# T\n## Über A & B\n## Case\n## Case\n## 2. See [it](a.md) **now**\n\nUnder\n---\n"
    site = find_site(file(ROOT, "<script>window.$docsify = {}</script>"))
    anchors = [entry.url.partition("?id=")[2] for entry in list_details(site, file(f"{ROOT}#/a", text))[1:]]
    assert anchors == ["%C3%9Cber-a--b", "case", "case-1", "_2-see-it-now", "under"]
