"""What the tests of site rules share: replies of mocked sources, and ways to look at a result."""

import json
import time
from urllib.parse import parse_qs, urlsplit

import extractors
from tests.support import FIXTURES, Reply, article

REPO = "https://github.com/port/tide"
MARCH_9 = 1709978400


def data(value, **more):
    return Reply(json.dumps(value), content_type="application/json", **more)


def raw(body):
    return Reply(body, content_type="text/plain; charset=utf-8")


def expected(name):
    return (FIXTURES / "sites" / name).read_text("utf-8").rstrip("\n")


def asked(seen, name):
    return parse_qs(urlsplit(seen.path).query)[name]


def at(document, anchor):
    return document.markdown[document.anchors[anchor] :]


def forum(site, total):
    page = article(head='<meta name="generator" content="Discourse 3.4.0">')
    opening = page[page.index("<p>") : page.index("</article>")]

    def posts(ids):
        cooked = '<p>Post body {} <img src="/e.png" title=":wave:" class="emoji" alt=":wave:"></p>'
        return [
            {"id": own, "post_number": own - 1000, "username": "user1", "created_at": "2024-03-09T10:00:00.000Z"}
            | {
                "cooked": cooked.format(own - 1000) + (opening if own == 1001 else ""),
                "accepted_answer": own == 1025,
                "actions_summary": [{"id": 2, "count": 1}],
            }
            for own in map(int, ids)
        ]

    stream = list(range(1001, 1001 + total))
    site.add(
        "/forum/t/9.json", data({"title": "Drift", "post_stream": {"posts": posts(stream[:20]), "stream": stream}})
    )
    site.add("/forum/t/9/posts.json", lambda seen: data({"post_stream": {"posts": posts(asked(seen, "post_ids[]"))}}))
    return page


def saved(page, url):
    return extractors.extract(page.encode(), url=url)


def spent(seconds=1800):
    """GitHub's refusal once the hour's requests are used up."""
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time() + seconds)}
    return data({"message": "API rate limit exceeded"}, status=403, headers=headers)
