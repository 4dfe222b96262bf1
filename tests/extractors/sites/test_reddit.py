"""Reddit, against a mock."""

from tests.extractors.sites.sources import at, raw, saved
from tests.support import article


def test_a_thread_comes_from_its_feed(rule, site):
    entries = "".join(
        f"<entry><author><name>/u/{name}</name></author><content type='html'>&lt;p>{words}&lt;/p></content>"
        f"<id>{own}</id><updated>2024-03-09T10:00:00+00:00</updated><title>Drift</title></entry>"
        for name, words, own in [("user1", "Why?", "t3_abc"), ("user2", "Rounding.", "t1_c1")]
    )
    site.add("/reddit/comments/abc/.rss", raw(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'))
    document = rule("https://www.reddit.com/r/tides/comments/abc/drift/")
    assert at(document, "c1") == "- **user2** (2024-03-09):\n\n  Rounding." and "no scores" in document.notes[0]
    assert document.partial and len(site.seen) == 1


def test_an_old_page_has_the_posts_title_and_not_the_sidebars():
    page = (
        '<!doctype html><title>Why does it drift? : tides</title><div class="side"><h1>Why read the rules</h1></div>'
        '<div class="content"><div id="siteTable"><div class="thing link"><p class="title"><a class="title">Why does '
        f'it drift?</a></p><div class="usertext-body"><p>{"It drifts in spring. " * 20}</div></div></div>'
        '<div class="commentarea"></div></div>'
    )
    document = saved(page, "https://old.reddit.com/r/tides/comments/abc/drift/")
    assert document.title == "Why does it drift?" and "rules" not in document.markdown


def test_a_new_page_has_the_posts_title_and_not_the_sites_slogan():
    page = article().replace("<title>Tides", "<title>Reddit - The front door").replace("<h1>", '<h1 slot="title">')
    assert saved(page, "https://www.reddit.com/r/tides/comments/abc/drift/").title == "Tides"
