"""Forums: every post, with its author, nesting, score and accepted mark, and nothing of the frame."""

import pytest

import extractors
from tests.support import FIXTURES, HTML

FORUMS = ["discourse", "discuz", "github-issue", "phpbb", "reddit", "schema-question", "vbulletin", "xenforo"]


def extract(path, url="https://site.example/page/1", **options):
    return extractors.extract((FIXTURES / path).read_bytes(), url=url, content_type=HTML, **options)


@pytest.mark.parametrize("name", FORUMS)
def test_a_thread_is_written_exactly(name):
    expected = (FIXTURES / "selection" / f"{name}.md").read_text("utf-8")
    assert extract(f"selection/{name}.html").markdown.strip() == expected.strip()


def test_stack_exchange_marks_the_accepted_answer_and_lists_comments():
    document = extract("cases/stackoverflow-question.html")
    assert document.markdown[document.anchors["answer-1"] :].startswith("## Post (accepted answer, score 87)\n")
    assert document.markdown.count("accepted answer") == 1
    assert "Comments:\n\n- **anonymous**:\n\n  This treats reversed edges as different." in document.markdown


def test_hacker_news_indents_become_nesting():
    markdown = extract("cases/hn-layout-table-thread.html").markdown
    assert "\n  - **heron2** (2 hours ago):\n" in markdown
    assert "\n      True, we cap readers at one second." in markdown


def test_a_thread_reads_alike_from_its_page_and_through_its_site_rule():
    # The rule's own test holds it to this file.
    by_rule = (FIXTURES / "sites/hackernews-item.md").read_text("utf-8")
    from_page = extract("sites/hackernews-item.html", "https://mirror.example/item?id=100")
    comments = from_page.markdown[from_page.markdown.index("It needs no tables") :]
    assert comments.count("- **user") == 2 and comments in by_rule
    assert from_page.markdown[from_page.anchors["104"] :].startswith("  - **user1**")


def test_a_heading_in_a_post_stands_under_the_post():
    post = "<div class='timeline-comment'><a class='author'>tern</a><div class='comment-body'>{}</div></div>"
    html = post.format("<p>It fails.</p><h1 id='steps'>Steps</h1><p>Start two workers.</p>") * 2
    document = extractors.extract(html.encode(), content_type=HTML)
    assert "## tern\n\nIt fails.\n\n### Steps" in document.markdown
    assert document.markdown[document.anchors["steps"] :].startswith("### Steps")


def test_comments_under_an_article_come_only_on_request():
    without = extract("selection/blog-comments.html")
    assert "Winches are the worst." in without.dropped
    assert "Winches" not in without.markdown
    markdown = extract("selection/blog-comments.html", include_replies=True).markdown
    assert markdown.startswith(without.markdown.strip())
    assert "## Comments\n\n- **whimbrel** (March 1, 2026):\n\n  We found the same" in markdown
    assert "  - **sanderling**:\n\n    Winches are the worst." in markdown
    assert "Leave a Reply" not in markdown


def test_comments_in_unknown_markup_come_on_request():
    html = (FIXTURES / "selection/blog-comments.html").read_bytes().replace(b"comment-list", b"thoughts")
    assert "under our winches" not in extractors.extract(html).markdown
    assert "under our winches" in extractors.extract(html, include_replies=True).markdown


def test_markup_that_only_resembles_a_forum_keeps_the_text():
    text = "".join(f"<p>Part {n} explains how the tide gauge is read, and why it is read twice.</p>" for n in range(9))
    html = f"<div class='timeline-comment'><div class='comment-body'>An example.</div></div><article>{text}</article>"
    assert extractors.extract(html.encode(), content_type=HTML).markdown.count("Part ") == 9


POSTS = {
    "Flarum": "<div class=PostStream><div class=PostStream-item><article class='Post CommentPost'><header>"
    "<h3 class=PostUser><span class=username>{name}</span></h3><time datetime='{day}T08:00:00Z'>now</time></header>"
    "<div class=Post-body>{text}</div><aside class=Post-actions>{frame}</aside></article></div></div>",
    "Khoros": "<div class='lia-quilt lia-quilt-forum-message'><a class=lia-user-name-link href=/u>{name}</a>"
    "<span class=local-date>{day}</span><div class=lia-message-body-content>{text}</div><div>{frame}</div></div>",
    "Kunena": "<table class=kmsg><tr><td><ul><li class=kpost-username><a href=/u>{name}</a><li>{frame}</ul>"
    "<td><span class=kmsgdate title='{day} 08:00'>now</span><div class=kmsgtext>{text}</div></table>",
    "Misago": "<ul><li class=post><a class=item-title href=/u>{name}</a><span>{frame}</span>"
    "<a class=posted-on title='{day}'>now</a><article class=misago-markup>{text}</article></ul>",
    "Simple:Press": "<div class=spTopicPostSection><div class=spPostUserName>{name}</div><div>{frame}</div>"
    "<div class=spPostUserDate>{day}</div><div class=spPostContent>{text}</div></div>",
    "wpForo": "<div class=post-wrap><div class=author-name><a href=/u>{name}</a></div><div>{frame}</div>"
    "<div class=wpforo-post-content>{text}</div><time datetime={day}>now</time></div>",
    "FluxBB": "<div class=blockpost><h2><a href=/p>{day} 08:00:00</a></h2><div class=postleft><dl><dt>{name}"
    "<dd>{frame}</dl></div><div class=postmsg>{text}</div></div>",
    "MyBB": "<div id=posts><div class=post><div class=author_information><span class=largetext>{name}</span>{frame}"
    "</div><span class=post_date>{day}, 08:00</span><div class=post_body>{text}</div></div></div>",
    "Simple Machines": "<div id=forumposts><div class=post_wrapper><div class=poster><h4><a href=/u>{name}</a></h4>"
    "{frame}</div><a class=smalltext>{day}</a><div class=post><div class=inner>{text}</div></div></div></div>",
    "Invision": "<article id=elComment_1><aside><h3 class=cAuthorPane_author>{name}</h3>{frame}</aside>"
    "<time datetime={day}>now</time><div data-role=commentContent>{text}</div></article>",
    "NodeBB": "<ul><li component=post><div class=post-header><a data-username=x href=/u>{name}</a>"
    "<span class=timeago title={day}>now</span></div><div component='post/content'>{text}</div>{frame}</ul>",
    "Vanilla": "<ul><li class='Item ItemComment'><a class=Username href=/u>{name}</a><span>{frame}</span>"
    "<time datetime={day}>now</time><div class=Message>{text}</div></ul>",
    "bbPress": "<ul><li class=bbp-body><div class=reply><span class=bbp-reply-post-date>{day}</span>"
    "<span class=bbp-author-name>{name}</span><div>{frame}</div><div class=bbp-reply-content>{text}</div></div></ul>",
    "phpBB": "<div class=post><dl class=postprofile><dd>{frame}</dl><div class=postbody><p class=author>by <strong>"
    "<a href=/u>{name}</a></strong> » {day} 8:00 am</p><div class=content>{text}</div></div></div>",
    "vBulletin": "<table id=post1><tr><td class=thead><a name=post1></a>{day}<tr><td><a class=bigusername>{name}</a>"
    "<div>{frame}</div><td><div id=post_message_1>{text}</div></table>",
}
SAID = {"gannet": "The gauge reads low after a frost.", "tern": "Mine too, until I dried the vent tube."}


@pytest.mark.parametrize("post", POSTS.values(), ids=POSTS)
def test_each_forums_posts_have_their_author_and_day_and_no_frame(post):
    posts = [post.format(name=name, day="2026-05-04", text=f"<p>{SAID[name]}</p>", frame="Posts: 41") for name in SAID]
    markdown = extractors.extract(f"<h1>Low readings</h1>{''.join(posts)}".encode(), content_type=HTML).markdown
    assert markdown.strip().endswith("\n\n".join(f"## {name} (2026-05-04)\n\n{text}" for name, text in SAID.items()))
    assert "Posts: 41" not in markdown


def test_comments_in_a_tracker_keep_their_authors():
    comments = "".join(
        "<div class='issue-data-block activity-comment'><div class=action-head><div class=action-details>"
        f"<a class='user-hover user-avatar' href='/profile?name={name}'>{name}</a> added a comment - 04/May/26</div>"
        f"</div><div class=action-body><p>{text} It happens on every start, with either version of the driver.</p>"
        "</div></div>"
        for name, text in SAID.items()
    )
    html = (
        "<title>[TIDE-7] Low readings</title><nav><a href=/>Dashboards</a></nav><main><h1>Low readings</h1>"
        "<div class=user-content-block><p>Since 5.1 the gauge reports the water a hand's width lower than it is.</p>"
        f"</div><div id=activitymodule>{comments}</div></main>"
    )
    markdown = extractors.extract(html.encode(), content_type=HTML).markdown
    places = [markdown.index(part) for name, text in SAID.items() for part in (f"[{name}]", text)]
    assert places == sorted(places)
