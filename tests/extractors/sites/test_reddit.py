"""Reddit, against a mock."""

from tests.extractors.sites.sources import at, raw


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
