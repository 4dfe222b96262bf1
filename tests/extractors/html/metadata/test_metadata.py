import json

import pytest

import extractors
from extractors import ExtractOptions
from extractors._html import extract_html
from extractors._html.metadata.dates import parse_date
from tests.extractors.html.pages import ARTICLE, MENU, PROSE, URL, read


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        ("<title>Tide tables | Harbour</title>", "<h1>Harbour</h1><h1>Tide tables</h1>", "Tide tables"),
        ("<title>Tide tables of the north - Harbour</title>", "", "Tide tables of the north"),
        ("<title>Site: Tides</title>", "<h1>Tides<a href='#t'>¶</a></h1>", "Tides"),
        ("<title>Learning C#</title>", "<h1>Learning C#</h1>", "Learning C#"),
        ("<title>Tides</title>", "<h1>Tides<a href='#t'>#</a></h1>", "Tides"),
        ("<title>Struct Tide - Rust</title>", "<h1>Struct Tide<button>Copy item path</button></h1>", "Struct Tide"),
        ('<meta property="og:title" content="Ebb &amp;amp; flow">', "<h1>Subscribe</h1>", "Ebb & flow"),
        ("<title>Tides</title>", "<h1>Tides<span hidden> CANARY</span></h1>", "Tides"),
        ("<title>The &amp;copy; entity</title>", "<h1>The &amp;copy; entity</h1>", "The &copy; entity"),
        ("<title>Lib::Solver&lt; T, P &gt; Class Reference</title>", "", "Lib::Solver< T, P > Class Reference"),
        ("<title>Tide tables (2020 - 2024)</title>", "", "Tide tables (2020 - 2024)"),
        (
            "<title>News | The gate opens early | Quay</title>",
            "<h1>News</h1><h2>The gate opens early</h2>",
            "The gate opens early",
        ),
        ("<title>Quay Notes: The gate</title>", "<h1><a href='/'>Quay Notes</a></h1>", "The gate"),
        ("<title>Quay Notes</title>", "<h1 class='site-title'>Quay Notes</h1><h1>The gate</h1>", "The gate"),
        ("<title>Quay Notes</title><meta property=og:site_name content='Quay Notes'>", "<h1>Gates</h1>", "Gates"),
        (
            "<title>Gates - Quay</title><meta property=og:title content=Quay><meta property=og:site_name content=Quay>",
            "",
            "Gates",
        ),
        ("<title>港口的潮汐表已经发布_码头网</title>", "", "港口的潮汐表已经发布"),
        ("", "<svg><title>Icon</title></svg>", None),
    ],
)
def test_title(head, body, title):
    assert read(f"{body}<p>{PROSE}</p>", head).title == title


@pytest.mark.parametrize(
    ("head", "body", "author"),
    [
        (linked({"@type": "Article", "author": [{"name": "Ann Lee"}, "Bo Ek"]}), "", "Ann Lee, Bo Ek"),
        (linked([{"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann Lee"}]), "", "Ann Lee"),
        ('<meta name="author" content="Ann Lee">', "", "Ann Lee"),
        ('<meta property="article:author" content="https://social.example/ann">', "", None),
        ("", "<p>By <b>Ann Lee</b> on 3 May 2021</p>", "Ann Lee"),
        ("", '<span class="byline">Written by Ann Lee | 4 min</span>', "Ann Lee"),
        ("", '<nav><a class="author-link" href="/a">Meet Ann</a></nav><p class="byline">Ann Lee</p>', "Ann Lee"),
        ("", '<ul><li class="menu-item menu-author"><a href="/a">Write Here</a></ul>', None),
        ("", '<a class="authors" href="/a">For Authors</a>', None),
        ("", '<p class="authorized">Fine Dealer</p>', None),
        ("<meta name=author content=Quay><meta property=og:site_name content=Quay>", "<p>By Ann Lee</p>", "Ann Lee"),
        ("", '<p class="author"><b>Ann Lee</b><i>Harbour Editor</i></p>', "Ann Lee"),
        ("", '<p class="comment-author">Bo Ek</p>', None),
        (linked({"@type": 7, "author": {"name": []}, "@graph": None, "headline": {}}), "", None),
    ],
)
def test_author(head, body, author):
    assert read(f"<h1>Tides</h1>{body}<p>{PROSE * 3}</p>", head).author == author


@pytest.mark.parametrize(
    ("head", "body", "url"),
    [
        (linked({"@type": "NewsArticle", "datePublished": "2021-05-03T23:10:00-08:00"}), "", URL),
        ('<meta property="article:published_time" content="2021-05-03">', "<time>2022-01-01</time>", URL),
        ("", '<aside><time>2022-01-01</time></aside><time datetime="2021-05-03">Monday</time>', URL),
        (
            '<meta name="date" content="2024-01-01">' + linked({"@type": "WebPage", "datePublished": "2021-05-03"}),
            "",
            URL,
        ),
        ('<meta name="date" content="2024-01-01">', '<b itemprop="datePublished" content="2021-05-03"></b>', URL),
        (
            '<script type="application/ld+json">{"datePublished": "2021-05-03",}</script>',
            "<time>2022-01-01</time>",
            URL,
        ),
        ("", "<p>Updated <time>2022-01-01</time>, first <time>2021-05-03</time></p>", URL),
        ('<meta name="pubdate" content="20210503">', "", URL),
        ("", "<p>May 3rd, 2021</p>", URL),
        ("", "", "https://site.example/2021/05/03/tides"),
    ],
)
def test_published(head, body, url):
    assert read(f"<h1>Tides</h1>{body}<p>{PROSE * 3}</p>", head, url).published == "2021-05-03"


@pytest.mark.parametrize(
    "text", ["3. Mai 2021", "03.05.2021", "3 de mayo de 2021", "2021年5月3日", "5/3/2021", "Mon, 03 May 2021 10:00"]
)
def test_dates_as_people_write_them(text):
    assert parse_date(text) == "2021-05-03"


@pytest.mark.parametrize("text", ["2021-13-45", "0001-01-01", "1970-01-01", "version 1.2.3", "3 marbles 2021"])
def test_what_is_no_date(text):
    assert parse_date(text) is None


def test_damaged_utf8_reaches_no_field():
    body = b'<title>a\xff</title><h1 id="\xed\xa0\x80" class="\xe2">a\xff</h1><p>b\xe2\x82 <a href="/\xff">c</a></p>'
    document = extract_html(body, URL, "text/html; charset=utf-8", ExtractOptions(whole_page=True, list_links=True))
    assert document.title == "a\ufffd"
    assert "b\ufffd" in document.markdown.encode().decode()


def test_site_language_alternate_and_links():
    head = (
        '<base href="/v2/"><meta property="og:site_name" content="Harbour"><meta property="og:locale" content="en_GB">'
        '<link rel="alternate" type="text/markdown" href="page.md">'
    )
    body = f'{MENU}{ARTICLE}<a href="map"><img alt="Map"></a><a href="javascript:x()">No</a><a href="http://[">No</a>'
    document = read(body, head, list_links=True)
    assert (document.site, document.language) == ("Harbour", "en-GB")
    assert document.alternate == "https://site.example/v2/page.md"
    assert list(document.links.items())[::6] == [
        ("https://site.example/one", "one"),
        ("https://site.example/v2/map", "Map"),
    ]
    assert len(document.links) == 7
    assert read(body).links == {}


@pytest.mark.parametrize(
    ("text", "encoding", "label", "content_type"),
    [
        ("Größe “so” – 5 €", "cp1252", "", "text/html; charset=ISO-8859-1"),
        ("Größe “so” – 5 €", "utf-8", "", "text/html"),
        ("Größe “so” – 5 €", "utf-8-sig", "", "text/html; charset=latin1"),
        ("Größe “so” – 5 €", "utf-16", "", ""),
        ("Größe “so” – 5 €", "utf-8", "latin1", 'text/html; charset="UTF-8"'),
        ("Größe “so” – 5 €", "utf-8", "utf-8", "text/html; charset=nonsense"),
        ("潮汐表①を毎朝更新します", "cp932", "x-sjis", "text/html"),
        ("Таблицы приливов обновляются каждое утро в порту", "cp1251", "", "text/html"),
    ],
)
def test_encodings(text, encoding, label, content_type):
    body = f'<meta charset="{label}"><p>{text}</p>'.encode(encoding)
    assert extract_html(body, URL, content_type, ExtractOptions()).markdown == text


def test_a_bar_is_the_titles_own_where_a_dash_sets_off_the_site():
    page = b"<title>A | B as the union of two sets - Handbook</title><p>The bar joins two sets into one.</p>"
    assert extractors.extract(page, url="https://site.example/sets").title == "A | B as the union of two sets"
