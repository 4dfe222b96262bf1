"""What selection keeps and drops, seen through the whole engine."""

import random
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

import extractors
from extractors._html.selection import Hints, explain, layout, select
from tests.support import FIXTURES, HTML

PROSE = "Pilots read the tide tables before every crossing, and note each correction in the margin as it arrives. "
MENU = (
    "<div class='menu'><ul>" + "".join(f"<li><a href='/{n}'>Menu entry {n}</a></li>" for n in range(8)) + "</ul></div>"
)
FOOTER = "<div id='footer'>Copyright the harbour board. <a href='/privacy'>Privacy</a></div>"


def extract(html, url="https://site.example/docs/page", **options):
    return extractors.extract(html.encode(), url=url, content_type=HTML, **options)


def page(content):
    return f"<title>Tides</title>{MENU}<div class='content'>{content}</div>{FOOTER}"


def prose(number):
    return f"<p>Part {number}. {PROSE * 2}</p>"


def fixture(name, **options):
    return extract((FIXTURES / "selection" / f"{name}.html").read_text("utf-8"), **options)


@pytest.mark.parametrize(
    ("name", "kept", "dropped"),
    [
        ("news-zh", ["误差不超过五厘米", "试运行持续了八个月", "三个小港"], ["财经频道", "十个海岛", "广告服务"]),
        ("news-table-layout", ["brass band", "given up hope", "tide allows"], ["Classified", "Copyright", "masthead"]),
        ("blog-comments", ["hauled out", "## Rot", "/deck.jpg"], ["logo.png", "share.png", "Share this", "winches"]),
    ],
)
def test_content_is_kept_and_chrome_is_dropped(name, kept, dropped):
    markdown = fixture(name).markdown
    assert [text for text in kept if text not in markdown] == []
    assert [text for text in dropped if text in markdown] == []


def test_an_anchor_before_a_kept_heading_survives():
    document = fixture("blog-comments")
    assert document.markdown[document.anchors["rot"] :].startswith("## Rot")


def test_what_is_dropped_is_reported_as_it_reads():
    document = extract(page(prose(1) + prose(2)))
    assert "Copyright the harbour board. Privacy" in document.dropped
    assert "Part 1" not in document.dropped


def test_a_list_and_a_table_are_kept_whole():
    items = f"<ul><li>{PROSE}</li><li><a href='/privacy'>Privacy policy</a></li><li>Log in</li></ul>"
    table = f"<table><thead><tr><th>Share</th><th>Menu</th></tr></thead><tr><td>{PROSE}</td><td>Next</td></tr></table>"
    markdown = extract(page(prose(1) + items + table + prose(2))).markdown
    assert all(text in markdown for text in ("Privacy policy", "Log in", "| Share | Menu |", "Next"))


def test_a_table_of_long_cells_keeps_its_header():
    cell = "".join(map(prose, range(5)))
    table = f"<table><tr><th class='menu'><a href='/sort'>Sort by port</a></th></tr><tr><td>{cell}</td></tr></table>"
    assert "Sort by port" in extract(page(table)).markdown


def test_a_kept_section_keeps_its_heading():
    assert "## Subscribe" in extract(page(prose(1) + "<h2 class='widget-title'>Subscribe</h2>" + prose(2))).markdown


def test_a_last_short_listing_is_kept_with_its_tab_name():
    tabs = "".join(
        f"<div><p class='tab-name'><strong>{tool}</strong></p><pre>{tool} add tides</pre></div>"
        for tool in ("uv", "pdm")
    )
    markdown = extract(page("".join(map(prose, range(30))) + f"<div>{tabs}</div>")).markdown
    assert "**pdm**\n\n```\npdm add tides" in markdown


def test_documentation_keeps_callouts_footnotes_and_bare_links():
    content = (
        f"<main><h1>Tides</h1>{prose(1)}<pre>tides --port 7</pre>"
        "<aside class='sidebar'><p>Cookies must be accepted first.</p></aside>"
        f"{prose(2)}<h2>See also</h2><ul><li><a href='/ebb'><code>ebb()</code></a></li></ul>"
        "<aside class='footnote'><p>[1] Older ports count in feet.</p></aside></main>"
    )
    markdown = extract(page(content)).markdown
    assert all(text in markdown for text in ("Cookies must be", "## See also", "ebb()", "count in feet"))
    assert "Menu entry" not in markdown


def test_a_changelog_of_links_survives():
    releases = "".join(
        f"<h2><a href='/v{n}'>1.{n}.0</a></h2><ul><li><a href='/pull/{n}'>Fix the gauge for port {n}</a> "
        f"(<a href='/commit/{n}'>abc{n}</a>)</li></ul>"
        for n in range(12)
    )
    markdown = extract(page(f"<h1>Changelog</h1>{releases}")).markdown
    assert all(f"gauge for port {n}]" in markdown and f"1.{n}.0" in markdown for n in range(12))


def test_an_index_of_links_survives():
    links = "".join(f"<li><a href='/m{n}'>module_{n}</a></li>" for n in range(40))
    markdown = extract(f"<title>Index</title><nav>{MENU}</nav><h1>Index</h1><ul>{links}</ul>{FOOTER}").markdown
    assert all(f"module_{n}]" in markdown for n in range(40))
    assert "Menu entry" not in markdown


@pytest.mark.parametrize("html", ["Port closed.", "<h1>Notice</h1><p>Port closed.</p>", page("<p>Port closed.</p>")])
def test_a_very_short_page_survives(html):
    assert "Port closed." in extract(html).markdown


def test_text_in_an_unclosed_nav_is_found():
    assert "Part 2" in extract(f"<nav>{MENU}<article><h1>Tides</h1>{prose(1)}{prose(2)}</article>").markdown


def test_a_second_layout_of_the_same_text_goes_but_a_refrain_stays():
    def copies(addition):
        html = (FIXTURES / "selection/blog-comments.html").read_text("utf-8")
        return extract(html.replace("<p>The cure", f"{addition}<p>The cure")).markdown.count("Part 1")

    assert copies(f"<div>{prose(1)}{prose(2)}</div>" * 2) == 1
    assert copies(prose(1) + prose(2) + prose(1)) == 2


def test_a_page_too_large_for_the_model_loses_only_its_navigation(monkeypatch):
    monkeypatch.setattr(layout, "MAX_ELEMENTS", 20)
    document = extract(f"<nav>{MENU}</nav>" + "".join(map(prose, range(30))))
    assert document.markdown.count("Part ") == 30
    assert "Menu entry 3" in document.dropped
    assert "Menu entry" not in document.markdown


@pytest.mark.parametrize("seed", range(60))
def test_every_word_of_any_markup_is_either_kept_or_reported(seed):
    rng = random.Random(seed)
    tags = re.findall(r"\w+", "a b br dd div dl figure footer h1 h2 img li main math nav p pre select svg table td ul")
    names = ["", "", "content", "sidebar", "comment-list", "comment", "comment-content", "crawler-post", "post", "é"]
    words = [f"w{n}x" for n in range(rng.randrange(40))]
    html = "".join(
        rng.choice([f"<{rng.choice(tags)} class='{rng.choice(names)}'>", f"</{rng.choice(tags)}>"]) * rng.randrange(3)
        + f" {word} {PROSE * rng.randrange(2)}"
        for word in words
    )
    tree = LexborHTMLParser(f"<body>{html}")
    tree.strip_tags(["svg"], recursive=True)
    present = [word for word in words if word in tree.body.text()]
    dropped, posts = select(
        tree.body, Hints("http://[bad", "w1x"), extractors.ExtractOptions(include_replies=seed % 2 == 0)
    )
    kept = tree.body.text() + "".join(post.html for post in posts)
    assert [word for word in present if word not in kept and word not in dropped] == []


def test_the_explanation_shows_each_block_and_is_inert():
    attack = "&lt;script&gt;alert(1)&lt;/script&gt;"
    html = f"<title>{attack}</title>{MENU}<p class='x\"><img src=//e.example>'>{attack} {PROSE * 3}</p>"
    written = explain(html.encode(), "https://site.example/<i>", HTML, extractors.ExtractOptions())
    tree = LexborHTMLParser(written)
    assert not tree.css("script, img, i, link, a")
    assert "<script>alert(1)</script> Pilots" in tree.css_first("tr.kept").text()
    assert "Menu entry 0" in tree.css_first("tr.dropped").text()
    assert 0.5 < float(tree.css_first("tr.kept meter").attributes["value"]) <= 1


def test_an_editable_example_stays_in_documentation():
    example = "<details open><summary>Example</summary><textarea>func main() {\n\tOpen()\n}</textarea></details>"
    html = page(f"<main><h1>Tides</h1>{prose(1)}<pre>func Open()</pre>{example}{prose(2)}</main>")
    assert "func main() {\n\tOpen()\n}" in extract(html).markdown
