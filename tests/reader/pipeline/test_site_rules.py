"""Each rule, through the whole pipeline, against a mock of its source on loopback."""

import asyncio
import json
import sys
import textwrap
from http.client import HTTPConnection
from types import ModuleType, SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

import reader
from extractors import ExtractOptions, Moved, NoContent, UnsupportedType
from extractors.sites import RULES, Rule, start
from reader._errors import NetworkError
from reader._pipeline.site_rules import MAX_REQUESTS, read_site
from tests.extractors.formats.pdfs import build, text
from tests.support import FIXTURES, ROOT, Reply, article

SOURCES = ("github", "github_raw", "gitlab", "stackexchange", "hackernews", "reddit", "wikipedia", "arxiv", "youtube")
REPO = "https://github.com/port/tide"
MARCH_9 = 1709978400
NEXT = {"Link": '<https://api.github.com/repositories/1/issues/7/comments?page=2>; rel="next"'}


@pytest.fixture(autouse=True)
def mocked_sources(clean_environment, monkeypatch, site):
    for name in SOURCES:
        monkeypatch.setenv(f"READER_{name.upper()}_URL", f"{site.base}/{name}")


@pytest.fixture
def rule(site):
    """`read_site` alone, for outcomes after which the pipeline would go on to the real site."""

    async def fetch(url, headers):
        assert url.startswith(site.base)
        connection = HTTPConnection("127.0.0.1", site.server_port)
        connection.request("GET", url.removeprefix(site.base), headers=headers)
        with connection.getresponse() as reply:
            names, body = {name.lower(): value for name, value in reply.getheaders()}, reply.read()
        connection.close()
        return SimpleNamespace(url=url, status=reply.status, headers=names, body=body)

    def run(url, token=None, page=None, fetch=fetch, **options):
        settings = SimpleNamespace(github_token=token, url_of=lambda name, default: f"{site.base}/{name}")
        return asyncio.run(read_site(url, ExtractOptions(**options), fetch, settings, page))

    return run


@pytest.fixture
def read(rule):
    """The whole pipeline, once it is certain that the rule answers and nothing will leave loopback."""

    def run(url, **options):
        assert hasattr(rule(url.partition("#")[0]), "markdown")
        return reader.read(url, **options)

    return run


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


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com.evil.example/port/tide",
        "https://notgithub.com/port/tide",
        "https://github.com:8443/port/tide",
        "https://github.com/port",
        "https://github.com/topics/tides",
        f"{REPO}/issues",
        f"{REPO}/issues/new",
        f"{REPO}/tree/main/%2e%2e/%2E%2e/user",
        f"{REPO}/tree/main/a%2F..%2F..%2Fuser",
        "https://gist.github.com/port",
        "https://gitlab.com/explore/projects",
        "https://gitlab.com/port/tide/-/issues/1",
        "https://stackoverflow.com/questions/tagged/rust",
        "https://news.ycombinator.com/newest",
        "https://www.reddit.com/r/rust/",
        "https://www.reddit.com/r/rust/comments/abc/title.json",
        "https://en.wikipedia.org/wiki/Special:Random",
        "https://en.wikipedia.org/w/index.php?title=Tide&action=history",
        "https://arxiv.org/list/cs.AI/recent",
        "https://www.youtube.com/@channel",
    ],
)
def test_other_hosts_and_kinds_of_page_are_declined(url):
    assert start(url, ExtractOptions()) is None


def test_no_two_rules_claim_a_host():
    for host in (f"a{host}" if host[0] == "." else host for each in RULES for host in each.hosts):
        assert sum(each.serves(host) for each in RULES) == 1


def test_the_whole_page_is_never_a_rules(rule):
    assert rule(REPO, whole_page=True) is None


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (data({}, status=403, headers={"X-RateLimit-Remaining": "0"}), "rate-limited (READER_GITHUB_TOKEN"),
        (data({}, status=429), "rate-limited"),
        (data({}, status=502), "status 502"),
        (Reply("<html>"), "not in the expected form"),
        (data([]), "not in the expected form"),
        (Reply("[" * 200_000), "not in the expected form"),
    ],
)
def test_a_failing_source_becomes_a_note(rule, site, reply, cause):
    site.add("/github/repos/port/tide/issues/7", reply)
    note = rule(f"{REPO}/issues/7")
    assert cause in note and note.endswith("may be missing.")


def test_so_does_one_that_cannot_be_reached(rule):
    async def refuse(url, headers):
        raise NetworkError("Refused.")

    assert "could not be read (network)" in rule(f"{REPO}/issues/7", fetch=refuse)


def test_readme_with_links_into_the_repository(read, site):
    site.add("/github_raw/port/tide/HEAD/README.md", raw("# Tide\n\n[Guide](docs/a.md) [Top](/b.md) ![Logo](logo.png)"))
    assert read(REPO).content == (
        f"# Tide\n\n[Guide]({REPO}/blob/HEAD/docs/a.md) [Top]({REPO}/blob/HEAD/b.md) "
        "![Logo](https://raw.githubusercontent.com/port/tide/HEAD/logo.png)"
    )


def entry(path, kind="file"):
    return {"name": path.rpartition("/")[2], "path": path, "type": kind, "html_url": f"{REPO}/blob/main/{path}"}


def test_a_readme_by_another_name_and_the_token_goes_only_to_the_api(read, site, monkeypatch):
    monkeypatch.setenv("READER_GITHUB_TOKEN", "a-test-token")
    site.add("/github/repos/port/tide/contents", data([entry("README.rst"), entry("src", "dir")]))
    site.add("/github/repos/port/tide/contents/README.rst", raw("Tide\n====\n"))
    content = read(REPO, remove_links=True).content
    assert content == "# port/tide\n\n- src/\n- README.rst\n\n## README.rst\n\n```\nTide\n====\n```"
    assert {seen.path.split("/")[1] for seen in site.seen if seen.headers["Authorization"]} == {"github"}
    assert site.seen[-1].headers["Authorization"] == "Bearer a-test-token"
    assert site.seen[-1].headers["Accept"] == "application/vnd.github.raw+json"


def test_a_folder_on_a_branch_with_a_slash(rule, site):
    site.add("/github/repos/port/tide/contents/docs?ref=release%2F1.2", data([entry("docs/a.md")]))
    assert f"- [a.md]({REPO}/blob/main/docs/a.md)" in rule(f"{REPO}/tree/release/1.2/docs").markdown


def test_lines_of_a_file(read, site):
    site.add("/github_raw/port/tide/main/a.py", raw("".join(f"line_{n} = {n}\n" for n in range(1, 31))))
    content = read(f"{REPO}/blob/main/a.py#L10-L12").content
    assert content.rstrip("\n") == "line_10 = 10\nline_11 = 11\nline_12 = 12"


@pytest.mark.parametrize(("name", "body"), [("a.html", article()), ("a.md?plain=1", "[a](b)\n"), ("a.json", '{"a":1}')])
def test_files_that_stay_as_they_are(rule, site, name, body):
    site.add(f"/github_raw/port/tide/main/{name.partition('?')[0]}", raw(body))
    document = rule(f"{REPO}/blob/main/{name}")
    assert (document.markdown, document.verbatim) == (body, True)


@pytest.mark.parametrize(
    ("body", "error"),
    [(b"\x89PNG\r\n", UnsupportedType), (b"", NoContent), (build([[text(72, 700, "Tides")]]), Moved)],
    ids=["binary", "empty", "pdf"],
)
def test_files_that_are_not_text(rule, site, body, error):
    site.add("/github_raw/port/tide/main/file", raw(body))
    with pytest.raises(error):
        rule(f"{REPO}/blob/main/file")


def test_a_pdf_in_a_repository_is_read(site):
    site.add("/port/tide/-/raw/main/a.pdf", raw(build([[text(72, 700, "Tides")]])))
    url = site.add("/port/tide/-/blob/main/a.pdf", article(head='<meta content="GitLab" property="og:site_name">'))
    assert reader.read(url).content == "[Page 1]\n\nTides"


def test_a_pdf_found_through_the_api_is_read_from_the_file_server(rule, site):
    pdf = raw(build([[text(72, 700, "Tides")]]))
    site.add("/github_raw/port/tide/main/a.pdf", pdf)
    site.add(
        "/github/repos/port/tide/contents/a.pdf",
        lambda seen: pdf if ".raw" in seen.headers["Accept"] else data({"type": "file"}),
    )
    with pytest.raises(Moved) as moved:
        rule(f"{REPO}/tree/main/a.pdf")
    assert moved.value.target == f"{site.base}/github_raw/port/tide/main/a.pdf"


def post(number, user, day, body, **more):
    return {
        "id": number,
        "user": user and {"login": user},
        "created_at": f"2024-03-0{day}T10:00:00Z",
        "body": body,
    } | more


def issue(**more):
    body = "<!-- template -->\r\n\r\n# Why\r\n\r\nSafer for [pilots](3)."
    return data(post(1, "user1", 1, body, title="Round depths down", state="closed", labels=[{"name": "bug"}], **more))


def test_a_pull_request_with_paged_comments_and_reviews(read, rule, site):
    api, hunk = "/github/repos/port/tide", {"diff_hunk": "@@ -1 +1,2 @@\n+floor(depth)", "path": "depth.py", "line": 2}
    first = post(11, "user2", 2, "```\nan open fence", author_association="MEMBER", reactions={"+1": 3})
    review = {"user": {"login": "user2"}, "body": "", "submitted_at": "2024-03-05T10:00:00Z"}
    remarks = [
        post(31, "user2", 3, "Even below zero?", **hunk),
        post(32, "user1", 4, "Yes.", in_reply_to_id=31, **hunk),
    ]
    site.add(f"{api}/issues/7", issue(comments=2, pull_request={"merged_at": "2024-03-06T10:00:00Z"}))
    site.add(f"{api}/issues/7/comments?per_page=100&page=1", data([first], headers=NEXT))
    site.add(f"{api}/issues/7/comments?per_page=100&page=2", data([post(12, None, 6, "Thanks.")]))
    site.add(f"{api}/pulls/7/reviews", data([review | {"id": 20, "state": s} for s in ("COMMENTED", "APPROVED")]))
    site.add(f"{api}/pulls/7/comments", data(remarks))
    assert read(f"{REPO}/pull/7").content == expected("github-pull.md")
    assert read(f"{REPO}/pull/7#issuecomment-12").content.strip() == "## Comment by ghost (2024-03-06)\n\nThanks."
    assert at(rule(f"{REPO}/pull/7"), "discussion_r32").startswith("- **user1**")


@pytest.mark.parametrize(
    ("later", "note"),
    [
        (data([post(12, "user2", 2, "More.")], headers=NEXT), "Only the first 5 comments are shown."),
        (data({}, status=429), "Comments after the first 1 are missing, because GitHub's API is rate-limited."),
    ],
)
def test_comments_that_are_left_out_are_noted(rule, site, later, note):
    site.add("/github/repos/port/tide/issues/7", issue(comments=900, state_reason="not_planned"))
    site.add("/github/repos/port/tide/issues/7/comments", later)
    site.add(
        "/github/repos/port/tide/issues/7/comments?per_page=100&page=1", data([post(11, "user2", 2, "A")], headers=NEXT)
    )
    document = rule(f"{REPO}/issues/7", token="a-test-token")
    assert document.notes == (note,) and "closed as not planned" in document.markdown
    assert len(site.seen) <= MAX_REQUESTS


def test_the_changes_of_a_pull_request(rule, site):
    file = {"filename": "a.py", "status": "modified", "additions": 1, "deletions": 0}
    site.add("/github/repos/port/tide/pulls/7", issue())
    site.add("/github/repos/port/tide/pulls/7/files", data([file | {"patch": "+x"}, file]))
    markdown = rule(f"{REPO}/pull/7/files").markdown
    assert "## a.py (modified, +1 -0)\n\n```diff\n+x\n```" in markdown and "no diff" in markdown


def test_releases(read, rule, site):
    asset = {"name": "tide.zip", "size": 1200, "browser_download_url": f"{REPO}/releases/download/v2/tide.zip"}
    release = {"name": None, "tag_name": "v2", "body": "## Fixed\n- Drift", "published_at": "2024-03-09T10:00:00Z"}
    release |= {"author": {"login": "user1"}, "draft": False, "prerelease": True, "assets": [asset], "html_url": REPO}
    for path in "latest", "tags/cli%2Fv2":
        site.add(f"/github/repos/port/tide/releases/{path}", data(release))
    site.add("/github/repos/port/tide/releases", data([release], headers=NEXT))
    content = read(f"{REPO}/releases/latest").content
    assert "Tag v2, 2024-03-09, pre-release" in content and "- Drift" in content and "(1,200 bytes)" in content
    assert rule(f"{REPO}/releases/tag/cli/v2").markdown == content
    assert rule(f"{REPO}/releases").notes == (f"Older releases are at {REPO}/releases?page=2.",)


def test_a_gist(rule, site):
    files = {
        "tide_table.py": {
            "language": "Python",
            "content": "# depth\n",
            "truncated": True,
            "raw_url": "https://a.example/",
        },
        "notes.md": {"language": "Markdown", "content": "# Notes"},
    }
    site.add(f"/github/gists/{'a1' * 16}", data({"description": "Tides", "files": files, "comments": 1}))
    site.add(f"/github/gists/{'a1' * 16}/comments", data([post(5, "user2", 2, "Works.")]))
    document = rule(f"https://gist.github.com/user1/{'a1' * 16}")
    assert at(document, "file-tide_table-py").startswith("## tide_table.py\n\n```python\n# depth\n```")
    assert "### Notes" in document.markdown and at(document, "gistcomment-5").endswith("Works.")
    assert "one megabyte" in document.notes[0]


def test_a_gitlab_project_in_a_subgroup(read, rule, site):
    web = "https://gitlab.com/port/tools/tide"
    project = {
        "path_with_namespace": "port/tools/tide",
        "description": "Tables",
        "readme_url": f"{web}/-/blob/main/README.md",
    }
    site.add("/gitlab/api/v4/projects/port%2Ftools%2Ftide", data(project))
    site.add("/gitlab/port/tools/tide/-/raw/main/README.md", raw("# Tide\n\n[a](a.md) ![b](b.png)"))
    assert read(web).content == f"Tables\n\n# Tide\n\n[a]({web}/-/blob/main/a.md) ![b]({web}/-/raw/main/b.png)"
    assert rule("https://gitlab.com/port/tools") is None


def test_a_file_on_a_self_hosted_gitlab(site):
    site.add("/port/tide/-/raw/main/a.py", raw("depth = 9\n"))
    url = site.add("/port/tide/-/blob/main/a.py", article(head='<meta content="GitLab" property="og:site_name">'))
    assert reader.read(url).content == "depth = 9\n"


@pytest.fixture
def question(site):
    def item(name, score, body, **more):
        return {
            "owner": {"display_name": name} if name else {},
            "score": score,
            "creation_date": MARCH_9,
            "body": body,
        } | more

    asking = item("user1", 5, "<p>I call <code>clear()</code> first.</p>", question_id=1, answer_count=2, tags=["rust"])
    best = item(None, 9, '<pre class="lang-rust"><code>v.push(1);\n</code></pre>', answer_id=2, is_accepted=False)
    chosen = item("Zo&#235;", 3, "<h1>Cause</h1><p>That empties it.</p>", answer_id=3, is_accepted=True)
    pages = [{"items": [best], "has_more": True}, {"items": [chosen | {"last_edit_date": MARCH_9 + 86_400}]}]
    api = "/stackexchange/2.3"
    site.add(f"{api}/answers/3", data({"items": [{"question_id": 1}]}))
    site.add(f"{api}/questions/1", data({"items": [asking | {"title": "Why is &quot;Vec&lt;T&gt;&quot; empty?"}]}))
    site.add(f"{api}/questions/1/answers", lambda seen: data(pages[int(asked(seen, "page")[0]) - 1]))
    site.add(
        f"{api}/posts/1;3;2/comments", data({"items": [item("user2", 4, "Which version?", post_id=1, comment_id=8)]})
    )
    return pages


def test_a_stack_exchange_question(read, rule, site, question):
    assert read("https://stackoverflow.com/questions/1/why").content == expected("stackexchange-question.md")
    assert read("https://stackoverflow.com/questions/1/why/2#2").content.startswith("## Answer by a deleted user")
    assert rule("https://unix.stackexchange.com/a/3/77").markdown == expected("stackexchange-question.md")
    assert asked(site.seen[-1], "site") == ["unix.stackexchange.com"]


def test_stack_exchange_backoff_and_throttling(rule, site, question):
    question[0]["backoff"] = 10
    assert rule("https://stackoverflow.com/q/1").notes[0].startswith("Only the 1 answers")
    assert site.hits("/stackexchange/2.3/questions/1/answers") == 1
    site.add("/stackexchange/2.3/questions/1/answers", data({"error_name": "throttle_violation"}, status=400))
    assert "rate-limited" in rule("https://stackoverflow.com/q/1")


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


def forum(site, total):
    def posts(ids):
        cooked = '<p>Post body {} <img src="/e.png" title=":wave:" class="emoji" alt=":wave:"></p>'
        return [
            {"id": own, "post_number": own - 1000, "username": "user1", "created_at": "2024-03-09T10:00:00.000Z"}
            | {
                "cooked": cooked.format(own - 1000),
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
    return article(head='<meta name="generator" content="Discourse 3.4.0">')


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


def test_the_page_is_read_when_its_source_fails(site):
    url = site.add("/forum/t/drift/9", forum(site, 5))
    site.add("/forum/t/9.json", Reply("Slow down", 429))
    result = reader.read(url)
    assert "tide tables" in result.content and "rate-limited. Later posts may be missing." in " ".join(result.notes)


def test_a_wikipedia_article(read, rule, site):
    html = (
        '<div class="mw-parser-output"><p>The <a href="/wiki/Moon">Moon</a> raises the tides of every sea.</p>'
        '<div class="mw-heading"><h2 id="Causes">Causes</h2></div><p>Gravity.</p><div class="navbox">Oceans</div></div>'
    )
    site.add("/wikipedia/w/api.php", data({"parse": {"title": "Tide", "text": html}}))
    assert read("https://en.wikipedia.org/wiki/AC%2FDC_tide").content.strip() == (
        "# Tide\n\nThe [Moon](https://en.wikipedia.org/wiki/Moon) raises the tides of every sea.\n\n"
        "## Causes\n\nGravity."
    )
    assert asked(site.seen[-1], "page") == ["AC/DC_tide"]
    assert at(rule("https://de.m.wikipedia.org/w/index.php?oldid=5"), "Causes").startswith("## Causes")
    for title, is_article in (("Kategorie:Gezeiten", False), ("Gezeiten: Ein Film", True)):
        site.add("/wikipedia/w/api.php", data({"parse": {"title": title, "text": html}}))
        assert bool(rule("https://de.wikipedia.org/wiki/Gezeiten")) == is_article
    site.add("/wikipedia/w/api.php", data({"error": {"code": "missingtitle"}}))
    assert rule("https://en.wikipedia.org/wiki/Nothing") is None


def test_arxiv_prefers_a_whole_html_edition(read, rule, site):
    paper = article("The moon raises the tides of every sea. " * 90)
    paper = paper.replace("<article>", '<article class="ltx_document">')
    site.add("/arxiv/html/2403.01234v2", paper)
    site.add("/arxiv/html/2403.00001", article().replace("<article>", '<article class="ltx_document">'))
    assert "The moon raises" in read("https://arxiv.org/pdf/2403.01234v2.pdf").content
    assert rule("https://arxiv.org/abs/2403.00001") is None
    assert rule("https://arxiv.org/abs/astro-ph/0609112") is None


def test_a_youtube_video(read, rule, site):
    tracks = [
        {"baseUrl": f"https://www.youtube.com/api/timedtext?lang={code}{kind}", "languageCode": code, "kind": kind}
        for code, kind in [("en", ""), ("de", "asr"), ("de", "")]
    ]
    player = {
        "videoDetails": {
            "title": "Tides",
            "author": "Port",
            "lengthSeconds": "3725",
            "shortDescription": "# 1\nA talk.",
        },
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": tracks}},
    }
    site.add("/youtube/watch", f"<script>var ytInitialPlayerResponse = {json.dumps(player)};var more = {{}};</script>")
    cues = '<text start="0.5" dur="1">Wie geht&amp;#39;s</text>'
    cues += '<text start="2">&lt;i>gut&lt;/i></text><text start="61">Ende</text>'
    site.add("/youtube/api/timedtext?lang=de", raw(f"<transcript>{cues}</transcript>"))
    assert read("https://youtu.be/abcdefghijk").content == (
        "# Tides\n\nVideo by Port, length 1:02:05\n\n\\# 1\nA talk.\n\n"
        "## Transcript (de)\n\n(0:00) Wie geht's gut\n\n(1:01) Ende"
    )
    site.add("/youtube/api/timedtext?lang=de", raw(""))
    assert "only to its own player" in rule("https://www.youtube.com/watch?v=abcdefghijk&t=5").notes[0]


def test_the_rule_in_the_manual_works(rule, site, monkeypatch):
    example = (ROOT / "docs" / "sites.md").read_text("utf-8").partition("```python\n")[2].partition("```")[0]
    module = ModuleType("extractors.sites.tickets")
    exec(textwrap.dedent(example), module.__dict__)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr("extractors.sites.RULES", (Rule("tickets", "Replies", ("tickets.example",)),))
    site.add("/tickets/tickets/5", data({"title": "Drift", "html": "<p>Fixed.</p>"}))
    assert rule("https://tickets.example/ticket/5").markdown == "# Drift\n\nFixed."
