"""Forums: every post, with its author, nesting, score and accepted mark, and nothing of the frame."""

import pytest

import extractors
from tests.support import FIXTURES, HTML

FORUMS = ["discourse", "github-issue", "phpbb", "reddit", "schema-question", "vbulletin", "xenforo"]


def extract(path, url="https://site.example/page/1", **options):
    return extractors.extract((FIXTURES / path).read_bytes(), url=url, content_type=HTML, **options)


@pytest.mark.parametrize("name", FORUMS)
def test_a_thread_is_written_exactly(name):
    expected = (FIXTURES / "selection" / f"{name}.md").read_text("utf-8")
    assert extract(f"selection/{name}.html").markdown.strip() == expected.strip()


def test_stack_exchange_marks_the_accepted_answer_and_quotes_comments():
    document = extract("cases/stackoverflow-question.html")
    assert document.markdown[document.anchors["answer-1"] :].startswith("score 87 · accepted answer\n")
    assert document.markdown.count("accepted answer") == 1
    assert "> This treats reversed edges as different." in document.markdown


def test_hacker_news_indents_become_nesting():
    markdown = extract("cases/hn-layout-table-thread.html").markdown
    assert "\n> **heron2** · 2 hours ago\n" in markdown
    assert "\n> > True, we cap readers at one second." in markdown


def test_comments_under_an_article_come_only_on_request():
    without = extract("selection/blog-comments.html")
    assert "Winches are the worst." in without.dropped
    assert "Winches" not in without.markdown
    markdown = extract("selection/blog-comments.html", include_replies=True).markdown
    assert markdown.startswith(without.markdown.strip())
    assert "**whimbrel** · March 1, 2026\n\nWe found the same" in markdown
    assert "> **sanderling**\n>\n> Winches are the worst." in markdown
    assert "Leave a Reply" not in markdown


def test_comments_in_unknown_markup_come_on_request():
    html = (FIXTURES / "selection/blog-comments.html").read_bytes().replace(b"comment-list", b"thoughts")
    assert "under our winches" not in extractors.extract(html).markdown
    assert "under our winches" in extractors.extract(html, include_replies=True).markdown


def test_markup_that_only_resembles_a_forum_keeps_the_text():
    text = "".join(f"<p>Part {n} explains how the tide gauge is read, and why it is read twice.</p>" for n in range(9))
    html = f"<div class='timeline-comment'><div class='comment-body'>An example.</div></div><article>{text}</article>"
    assert extractors.extract(html.encode(), content_type=HTML).markdown.count("Part ") == 9
