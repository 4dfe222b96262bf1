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
