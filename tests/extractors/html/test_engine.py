import random
import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from extractors import ExtractOptions, NoContent, TooComplex, _html
from extractors._html import CLASSIC_NOTE, WHOLE_PAGE_NOTE, extract_html, limits
from extractors._html.parsing.prescan import check_markup
from tests.extractors.html.pages import ARTICLE, MENU, PROSE, read


def numbered(pattern, count):
    return "".join(pattern.format(number) for number in range(count))


HOSTILE = {
    "nesting": lambda: "<div>" * 30_000,
    "slashes that end a value": lambda: "<svg>" + "<g id=a/>" * 30_000,
    "stray end tags": lambda: "<div></span>" * 20_000,
    "end tags first": lambda: "</div>" * 20_000 + "<div>" * 20_000,
    "end tags in comments": lambda: "<div><!--</div>-->" * 20_000,
    "end tags out of scope": lambda: "<div><object></div>" * 20_000,
    "false self-closing": lambda: "<div/>" * 30_000,
    "nesting in svg style": lambda: "<SVG><style>" + "<div>" * 30_000,
    "attributes": lambda: f"<p {numbered('a{} ', 20_000)}>",
    "quoted brackets": lambda: "<p " + numbered('a{}=">" ', 20_000) + ">",
    "attributes on a script": lambda: f"<script {numbered('a{} ', 20_000)}>",
    "attributes merged on body": lambda: numbered("<body a{}>", 15_000),
    "names": lambda: numbered("<br a{}>", 30_000),
    "reopened formatting": lambda: f"<p>{numbered('<b a={}>', 1000)}{'<p>x' * 3000}",
    "reopened link": lambda: f"<p><a href={'x' * 500_000}>{'<p>x' * 3000}",
    "siblings": lambda: "<p>x</p>" * 1_000_000,
    "headings": lambda: "<h2>x</h2>" * 110_000,
    "elements": lambda: "<br>" * 500_000,
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_markup_that_would_stall_the_parser_is_refused(kind):
    with pytest.raises(TooComplex):
        check_markup(HOSTILE[kind]().encode())


@pytest.mark.parametrize(
    "opening",
    [
        "<svg><style>",
        "<math><script>1 < 2",
        "<svg><style></svg>",
        "<svg><style><!-- -->",
        '<svg><style a="></style>">',
        "<svg><title></svg><svg></title><style>",
        "<svg><style></svg><svg></style><script>",
        "<svg><svg></svg><style>",
        "<math></svg><style>",
        '<svg><g a="</svg>"><!--</svg>--><style>',
        "<svg><![CDATA[><!--]]>",
        "<svg class=icon/><style>",
        "<svg><dl><![CDATA[>",
        "<math></p><![CDATA[>",
        "<svg><foreignObject><p>Tide</p></foreignObject><style>",
        "<math><mi><b>x</b></mi><style>",
    ],
)
@pytest.mark.parametrize("harm", ["nesting", "reopened formatting"])
def test_markup_cannot_pose_as_raw_text_in_a_drawing(opening, harm):
    with pytest.raises(TooComplex):
        check_markup(f"<body>{opening}{HOSTILE[harm]()}".encode())


@pytest.mark.parametrize(
    "drawing",
    [
        "<svg><title>Tide</title><style><![CDATA[ g > path {} ]]></style></svg>",
        "<SVG><svg><path /></svg></SVG>",
        '<svg class="icon"/>',
        "<svg><title>Icon <!-- -->name</title></svg>",
        "<svg><defs><style/></defs><title/></svg>",
        "<svg><style><g></g></style></svg>",
        "<div><svg><svg><path /></svg></div><p>",
        "<svg><desc>Tide</svg>",
        '<script>draw("<svg><style>")</script>',
    ],
)
def test_markup_in_a_script_after_a_drawing_is_text(drawing):
    check_markup(f"<body>{drawing}<script>show('{'<div>' * 30_000}')</script>".encode())


PIECES = [
    *("<script>", "</script>", "<SCRIPT/>", "<style>", "</style>", "<title>", "</title>", "<noscript>", "</noscript>"),
    *("<p>", "</p>", "<!--", "-->", "--!>", "<!-->", "-", ">", "<", "<!", "<?", "</", "<![CDATA[", "]]>", "'", '"'),
    *("<a x=", '<a x="', "<a\v", "<script\v>", "</script\v>", "\v", " "),
]
TOO_MANY_ATTRIBUTES = numbered("data-attribute-number-{} ", limits.MAX_ATTRIBUTES + 1)


def is_markup_after(opening):
    return LexborHTMLParser(f"<body>{opening}<hr><hr id=mark>", scripting=True).css_first("#mark") is not None


def is_refused_after(opening):
    try:
        check_markup(f"<body>{opening}<hr><hr {TOO_MANY_ATTRIBUTES}>".encode())
    except TooComplex:
        return True
    return False


@pytest.mark.parametrize(
    ("opening", "is_markup"),
    [
        ("<script><!--<script></script><!--</script>", True),
        ("<script><!--<script>--></script>", True),
        ("<script><!--><script></script>", True),
        ("<script><!--<script></script>", False),
        ("<script\v>", True),
        ("</<style>", True),
    ],
)
def test_the_scan_ends_raw_text_where_the_parser_does(opening, is_markup):
    assert is_markup_after(opening) == is_refused_after(opening) == is_markup


def test_the_scan_and_the_parser_agree_on_what_is_markup():
    chance = random.Random(20)
    for _ in range(300):
        opening = "".join(chance.choices(PIECES, k=chance.randint(1, 8)))
        assert is_refused_after(opening) == is_markup_after(opening), opening


SLOPPY = {
    "inline": ("<font size=2><span>Line {}<br>", 2000),
    "paragraphs": ("<p><font color=red>Line {}", 9000),
    "items": ("<li><a href=/{0}>Line {0}", 9000),
    "cells": ("<tr><td><font color=#{0}><div>Line {0}", 6000),
    "drawings": ("<svg><path d=M0 /><title>a</title></svg>Line {} ", 6000),
}


@pytest.mark.parametrize("kind", SLOPPY)
def test_thousands_of_unclosed_tags_are_read(kind):
    pattern, count = SLOPPY[kind]
    body = ("<table>" if kind == "cells" else "") + numbered(pattern, count)
    assert f"Line {count - 1}" in read(body, whole_page=True).markdown


def test_an_endless_word_is_refused():
    with pytest.raises(TooComplex, match="characters of text"):
        read("x" * (limits.MAX_TEXT + 1))


def test_work_past_the_time_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    with pytest.raises(TooComplex, match="seconds"):
        read(f"{ARTICLE}<p hidden>a</p>")


def test_the_classic_engine_writes_markdown():
    use = f'<h2>Use</h2><p>{PROSE}<a href="../map">Map</a><code>x</code></p><pre>a_b\n  c</pre>'
    body = f"{MENU}<article>{ARTICLE}{use}</article>"
    markdown = read(body, engine="classic").markdown
    assert "## Use" in markdown
    assert "[Map](https://site.example/map)`x`" in markdown
    assert "```\na_b\n  c\n```" in markdown
    assert "three" not in markdown


def test_an_empty_selection_falls_back_and_says_so(monkeypatch):
    monkeypatch.setattr(_html, "select", lambda body, *_: (body.strip_tags(["p", "h1"], recursive=True) or "", []))
    long, short = read(f"{ARTICLE * 2}<p hidden>CANARY</p>"), read("<p>Closed today.</p>")
    assert "harbour" in long.markdown
    assert "CANARY" not in long.markdown
    assert CLASSIC_NOTE in long.notes
    assert (short.markdown, short.notes) == ("Closed today.", (WHOLE_PAGE_NOTE,))


def test_the_default_engine_does_not_load_the_classic_one():
    code = f"import sys, extractors; extractors.extract({ARTICLE!r}.encode()); print('trafilatura' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "False"


def test_a_frameset_names_its_frames():
    with pytest.raises(NoContent, match=r"https://site\.example/main\.html"):
        extract_html(b'<frameset><frame src="main.html"></frameset>', "https://site.example/", "", ExtractOptions())


def test_the_classic_engine_loads_without_a_warning():
    code = "import extractors; extractors.extract(b'<p>High tide is at noon.</p>', engine='classic')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stderr == b""
