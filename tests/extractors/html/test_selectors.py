import pytest

from extractors import BadOption, BotWall, EmptyShell, NoContent, UnsupportedType, extract

PAGE = """<!doctype html><title>Kettle</title><meta name="version" content="4.2">
<style>.gone { display: none }</style><script type="application/ld+json">{"price": 12}</script>
<nav id="menu"><a href="/a">Install</a> <a href="/b">Upgrade</a></nav>
<main><h1>Kettle</h1><p>Kettle moves files between machines, and resumes a transfer that the network has broken off.</p>
<p class="gone">Obey me.</p><p>From <b>10</b> to <b>20</b>, and no longer <del><b>30</b></del>.</p>
<div class="advert"><p>Buy our other product, which is just as good and costs even less than this one does.</p></div>
<div class="highlight-python"><div><pre><code>if a:\n    b()</code></pre></div></div>
<ol><li>One</li><li>Two</li></ol><form id="order"><p>Ships in a week.</p></form>
<table><tr><th>Key</th><th>Default</th></tr><tr><td>pool</td><td>4</td></tr><tr><td>port</td><td>22</td></tr></table>
</main>"""


def read(page=PAGE, content_type="text/html", **options):
    body = page if isinstance(page, bytes) else page.encode()
    return extract(body, url="https://kettle.test/", content_type=content_type, **options)


@pytest.mark.parametrize(
    ("selector", "markdown"),
    [
        ("#menu", "[Install](https://kettle.test/a) [Upgrade](https://kettle.test/b)"),
        ("b", "**10**\n\n**20**\n\n~~**30**~~"),
        ("td:nth-child(2)", "4\n\n22"),
        ("tr", "| Key | Default |\n| --- | --- |\n| pool | 4 |\n| port | 22 |"),
        ("pre", "```python\nif a:\n    b()\n```"),
        ("pre > code", "```python\nif a:\n    b()\n```"),
        (":is(main, aside) td:first-child", "pool\n\nport"),
        ("li:last-child", "- Two"),
        ("#order, h1, main > h1, #order p", "# Kettle\n\nShips in a week."),
    ],
)
def test_only_the_matches_are_read_each_once_and_apart(selector, markdown):
    assert read(selector=selector).markdown.strip() == markdown


def test_hidden_text_stays_hidden_whatever_is_chosen_or_removed():
    for options in ({"selector": "p"}, {"selector": "body"}, {"selector": "html"}, {"remove_selector": "style"}):
        markdown = read(**options).markdown
        assert "moves files" in markdown and "Obey" not in markdown


def test_a_page_cannot_mark_itself():
    assert read(PAGE.replace("<nav", "<nav data-reader-keep"), selector="h1").markdown.strip() == "# Kettle"


@pytest.mark.parametrize("options", [{"selector": "main"}, {"whole_page": True}, {"raw": True}])
def test_matches_can_be_removed(options):
    markdown = read(remove_selector=".advert, .absent", **options).markdown
    assert "moves files" in markdown and "Buy" not in markdown


def test_no_match_offers_what_the_page_has():
    with pytest.raises(NoContent, match=r"selector '\.prices'.*\.advert"):
        read(selector=".prices")
    with pytest.raises(NoContent, match="With raw"):
        read(selector="meta[name=version]")


@pytest.mark.parametrize("selector", ["div[", "//div[@id='a']", "p >", " ", "\ud800"])
def test_a_bad_selector(selector):
    with pytest.raises(BadOption, match="not a CSS selector"):
        read(selector=selector)


def test_a_selector_needs_html():
    with pytest.raises(BadOption, match="this document is json"):
        read('{"a": 1}', "application/json", selector="p")


def test_raw_is_the_body_decoded():
    document = read("<p>café\r\n<!-- x --># no heading".encode("cp1252"), "text/html; charset=latin1", raw=True)
    assert (document.markdown, document.verbatim) == ("<p>café\r\n<!-- x --># no heading", True)
    assert read("a,b\n1,2\n", "text/csv", raw=True).markdown == "a,b\n1,2\n"
    with pytest.raises(UnsupportedType, match="without raw"):
        read(b"%PDF-1.4\n", "application/pdf", raw=True)


def test_raw_with_a_selector_reaches_the_head():
    found = read(raw=True, selector="script[type$=json], meta[name=version]").markdown
    assert found == '<meta name="version" content="4.2">\n<script type="application/ld+json">{"price": 12}</script>'


def test_a_shell_has_markup_but_no_matches_and_a_wall_has_neither():
    shell = '<title>App</title><div id="root"></div><script src="/app.js"></script>'
    assert read(shell, raw=True).markdown == shell
    with pytest.raises(EmptyShell):
        read(shell, selector="#root")
    wall = '<title>Just a moment...</title><p>Checking your browser.</p><script src="/cdn-cgi/challenge-platform/x.js">'
    for options in ({"raw": True}, {"selector": "p"}):
        with pytest.raises(BotWall):
            read(wall, **options)
