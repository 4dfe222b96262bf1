"""Hacker News, against a mock of its pages."""

from tests.extractors.sites.sources import at, expected
from tests.support import FIXTURES


def test_a_hacker_news_thread(read, rule, site):
    page, url = (
        (FIXTURES / "sites" / "hackernews-item.html").read_text("utf-8"),
        "https://news.ycombinator.com/item?id=100",
    )
    site.add("/hackernews/item", page)
    assert read(url).content == expected("hackernews-item.md")
    assert at(rule(url), "104").startswith("  - **user1**")
    site.add("/hackernews/item", page.replace("</center>", '<a class="morelink" href="item?id=100&p=2">More</a>'))
    document = rule(url)
    assert document.markdown.count("It drifts.") == 4 and f"{url}&p=5" in document.notes[0]
