"""Reddit, against a mock."""

from tests.extractors.sites.sources import MARCH_9, at, data, raw
from tests.support import Reply


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


def reddit_comment(number, replies=""):
    known = {"id": f"c{number}", "author": f"user{number}", "score": number, "created_utc": float(MARCH_9)}
    return {
        "kind": "t1",
        "data": known | {"body_html": f'<div class="md"><p>Reply {number}</p></div>', "replies": replies},
    }


def test_a_reddit_thread(read, rule, site):
    chain = ""
    for number in range(12, 0, -1):
        chain = listing(reddit_comment(number, chain))
    chain["data"]["children"].append({"kind": "more", "data": {"count": 40}})
    top = reddit_comment(0)["data"] | {
        "title": "Drift",
        "subreddit": "tides",
        "is_self": True,
        "selftext_html": "<p>Why?</p>",
    }
    site.add("/reddit/comments/abc/.json", data([listing({"kind": "t3", "data": top}), chain]))
    content = read("https://old.reddit.com/r/tides/comments/abc/drift/").content
    assert content.startswith(
        "# Drift\n\nBy user0 in r/tides, 2024-03-09, score 0\n\nWhy?\n\n## Comments\n\n- **user1**"
    )
    assert "\n  - **user2** (2024-03-09, score 2):\n\n    Reply 2\n" in content
    assert f"\n{'  ' * 7}- **user12** (2024-03-09, score 12, reply to user11):" in content
    assert "40 more comments" in rule("https://www.reddit.com/comments/abc").notes[0]


def test_reddit_falls_back_to_its_feed(rule, site):
    entries = "".join(
        f"<entry><author><name>/u/{name}</name></author><content type='html'>&lt;p>{words}&lt;/p></content>"
        f"<id>{own}</id><updated>2024-03-09T10:00:00+00:00</updated><title>Drift</title></entry>"
        for name, words, own in [("user1", "Why?", "t3_abc"), ("user2", "Rounding.", "t1_c1")]
    )
    site.add("/reddit/comments/abc/.json", Reply("Blocked", 403))
    site.add("/reddit/comments/abc/.rss", raw(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'))
    document = rule("https://www.reddit.com/r/tides/comments/abc/drift/")
    assert at(document, "c1") == "- **user2** (2024-03-09):\n\n  Rounding." and "no scores" in document.notes[0]
