"""Whatever replaces a page must say what the page says."""

import json
import threading
from dataclasses import replace

import pytest

import extractors
import reader
from reader._pipeline.editions import with_edition
from tests.support import Reply

INTRO = "The client opens one connection for each host, and keeps it alive between requests. " * 4
BODY = f"""<main><h1>Client</h1><p>{INTRO}</p><p>Retries are <b>not</b> made after 30 seconds.</p>
<table><tr><th>Option<th>Default<tr><td>max_idle<td>8</table><pre><code class="language-py">c = Client()</code></pre>
<p>连接会被重复使用。</p></main>"""
TABLE = "| Option | Default |\n|:--|--:|\n| `max_idle` | 8 |"
EDITION = f"""---\ntitle: Client\n---\n
{INTRO}\n\n<Note>Retries are _not_ [made][r]\nafter <kbd>30</kbd>&nbsp;seconds.</Note>\n
{TABLE}\n\n```python\nc = Client()  # exact\n```\n\n连接会被**重复**使用。\n\n[r]: /retries\n"""


def read_with(site, edition):
    site.add("/page.md", edition if callable(edition) else Reply(edition, content_type="text/markdown"))
    head = '<html lang=en><title>Client</title><link rel=alternate type="text/markdown" href="/page.md">'
    return reader.read(site.add("/page", head + BODY))


def test_an_edition_that_says_it_all_is_used_and_named(site, monkeypatch):
    monkeypatch.setattr("reader._pipeline.editions.EDITION_SECONDS", 10)
    result = read_with(site, EDITION)
    assert (result.source, result.title, result.language) == ("markdown", "Client", "en")
    assert "# exact" in result.content and result.notes[0].endswith("/page.md")


@pytest.mark.parametrize(
    "edition",
    [
        "# Not found\n\n" + "That page does not exist, but these others do. " * 9,
        "# Site index\n\n- [Client](/page)\n- [Charts](/charts)",
        EDITION.replace(TABLE, "<Options />"),
        EDITION.replace("30", "60"),
        EDITION.replace("_not_ ", ""),
        EDITION.replace("c = Client()", ""),
        EDITION.replace("重复", "单次"),
        EDITION + "\nEvery other page of the site. " * 200,
    ],
    ids=["not found", "index", "component", "number", "negation", "code", "chinese", "whole site"],
)
def test_any_other_edition_is_not(site, edition):
    result = read_with(site, edition)
    assert (result.source, result.notes) == ("html", ()) and site.hits("/page.md")


PLANS = "| Plan | Seats | SSO |\n|-|-|-|\n| Free | 1 | No |\n| Team | 9 | Yes |\n\n"
RULES = "Reads do wait for 5 seconds.\n\nWrites do wait for 9 seconds.\n\nThey never wait when skew >= -2 and a > b.\n"


@pytest.mark.parametrize(
    "changes",
    [
        {"| No |": "| Yes |", "9 | Yes": "9 | No"},
        {"Reads do wait for 5": "Reads do wait for 9", "Writes do wait for 9": "Writes do wait for 5"},
        {"Reads do wait": "Reads do never wait"},
        {">=": "<="},
        {"a > b": "a < b"},
        {"-2": "2"},
    ],
)
def test_the_same_words_in_other_places_say_something_else(changes):
    page = altered = PLANS + RULES
    for before, after in changes.items():
        altered = altered.replace(before, after)
    assert not extractors.missing_from(page.replace(" wait", "\nwait").replace("> b", ">\nb"), page)
    assert extractors.missing_from(altered, page)


@pytest.mark.parametrize("opening", ["---\ntitle: Client\n---\n\n", "# Client\n\n"])
def test_an_edition_takes_a_headline_that_the_template_added_to(opening):
    page = extractors.extract(f"<h1>Client <small>v2.1</small></h1><p>{INTRO}</p>".encode(), content_type="text/html")
    edition = extractors.extract(f'{opening}<a id="k"></a>\n\n{INTRO}'.encode(), content_type="text/markdown")
    merged = with_edition(page, edition, "")
    assert merged.markdown.split("\n\n")[0] == "# Client v2.1" and merged.markdown.count("# ") == 1
    assert merged.markdown[merged.anchors["k"] :].strip() == INTRO.strip()
    assert not with_edition(page, replace(edition, title="Server"), "")


def test_a_hanging_edition_is_not_waited_for(site):
    release = threading.Event()

    def hang(seen):
        release.wait(4)
        return Reply(EDITION, content_type="text/markdown")

    try:
        assert read_with(site, hang).source == "html"
    finally:
        release.set()


@pytest.mark.parametrize(("cooked", "source"), [(INTRO, "discourse"), ("Buy our pumps. " * 30, "html")])
def test_a_site_rule_must_hold_the_page_too(site, cooked, source):
    post = {"id": 1, "post_number": 1, "username": "ann", "created_at": "2024-03-09", "cooked": f"<p>{cooked}</p>"}
    topic = {"title": "Client", "post_stream": {"posts": [post], "stream": [1]}}
    site.add("/t/7.json", Reply(json.dumps(topic), content_type="application/json"))
    page = f'<meta name="generator" content="Discourse 3"><h1>Client</h1><p>ann, 9 March</p><p>{INTRO}</p>'
    result = reader.read(site.add("/t/client/7", page))
    assert result.source == source and "keeps it alive" in result.content


def test_the_name_in_content_disposition_is_used(site):
    headers = {"Content-Disposition": "attachment; filename=depths.csv"}
    result = reader.read(site.add("/get", Reply("a,b\n1,2", headers=headers, content_type="application/octet-stream")))
    assert (result.title, result.source) == ("depths.csv", "csv")
