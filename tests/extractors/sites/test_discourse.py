"""Discourse, on a host of its own."""

import reader
from tests.extractors.sites.sources import data, forum


def test_a_discourse_topic_on_any_host(site):
    content = reader.read(site.add("/forum/t/drift/9", forum(site, 45))).content
    assert content.count("Post body") == 45
    assert "## Post 25 by user1 (accepted solution, 2024-03-09, 1 like)\n\nPost body 25 :wave:" in content


def test_a_long_discourse_topic_is_read_from_the_post_named(rule, site):
    page = forum(site, 900).encode()
    document = rule(f"{site.base}/forum/t/drift/9/700", page=page)
    assert {"post_1", "post_700", "post_900"} <= document.anchors.keys()
    assert document.notes[0].startswith("Only 320 of 900 posts")
    assert "post_321" not in rule(f"{site.base}/forum/t/9", page=page).anchors


def test_a_host_that_claims_to_be_a_forum_cannot_stall_the_reader(rule, site):
    page = forum(site, 1).encode()

    def outcome(*bodies):
        posts = [
            {"id": own, "post_number": own, "username": "a", "created_at": "", "cooked": cooked}
            for own, cooked in enumerate(bodies)
        ]
        site.add("/forum/t/9.json", data({"title": "Drift", "post_stream": {"posts": posts, "stream": []}}))
        return rule(f"{site.base}/forum/t/9", page=page)

    assert outcome(*["<p>Again</p>"] * 1000).notes[0].startswith("Only 320 of 1000 posts")
    # A pattern that backtracks takes many minutes over these.
    for endless in ("<img " + 'class="avatar" ' * 200_000, '<img class="emoji" ' + 'alt="a" ' * 200_000):
        assert outcome(endless).startswith("This is the page itself")
