"""GitHub's design of late 2026, and designs that no rule knows: nothing may be lost without a word."""

import json

import pytest

from tests.extractors.sites.github.pages import comment_node, issue_page
from tests.extractors.sites.sources import REPO, saved

OPENING = "The old anchor drags in any wind above force five, so this change doubles the length of its chain."
LATER = "A longer chain will foul the mooring of the boat next to ours whenever the tide turns in the night."


def app(path, payload, markup=""):
    script = f'<script type="application/json" data-target="react-app.embeddedData">{json.dumps(payload)}</script>'
    return (
        f'<!doctype html><title>Tide</title><main><react-app initial-path="{path}">{script}{markup}</react-app></main>'
    )


def comment(anchor, words, body="comment-body markdown-body js-comment-body"):
    return f"""<div class="timeline-comment-group TimelineItem-body" id="{anchor}"><div class="timeline-comment">
    <h3><strong><a href="/user2">user2</a></strong> <relative-time datetime="2026-10-27T13:00:00Z"></relative-time></h3>
    <div class="{body}"><p>{words}</p></div>
    <form id="{anchor}-edit-form"><div class="markdown-body js-preview-body">Preview</div></form></div></div>"""


def pull(timeline, count):
    """As a browser saves it after a click in the list, whose data it still has."""
    header = f"""<h1><span class="markdown-title">More chain</span><span class="sr-only"> - #7</span></h1>
    <span data-component="StateLabel" data-status="pullMerged"><svg></svg>Merged</span>
    <a data-component="BranchName">main</a> from <a data-component="BranchName">chain</a>
    <nav><a href="/port/tide/pull/7"><svg class="octicon octicon-comment-discussion"></svg>Conversation<span
    data-component="CounterLabel">{count}</span></a><a href="/port/tide/pull/7/commits">Commits<span
    data-component="CounterLabel">9</span></a></nav>"""
    return saved(app("/port/tide/pulls", {}, header + comment("issue-1", OPENING) + timeline), f"{REPO}/pull/7")


def test_a_pull_request_whose_head_is_only_markup():
    document = pull(comment("issuecomment-2", LATER), 1)
    assert document.markdown.startswith(
        "# More chain (#7)\n\nPull request by user2, 2026-10-27, Merged, from chain into"
    )
    assert LATER in document.markdown and not document.partial


def test_a_machine_s_remark_that_scripts_have_drawn():
    drawn = f"""<div class="review-thread-component"><a class="text-mono" href="#diff-1">chain.py</a>
    <div id="discussion_r3"><react-partial partial-name="automated-review-comment">
    <span data-testid="avatar-name">Copilot</span><span class="markdown-body"><p>{LATER}</p></span></react-partial>"""
    document = pull(drawn + "</div></div>", 1)
    assert "Review of chain.py" in document.markdown and "**Copilot**" in document.markdown
    assert LATER in document.markdown and not document.partial


@pytest.mark.parametrize(
    ("timeline", "count"),
    [
        (comment("new-2", LATER, body="markdown-body"), ""),
        (comment("pullrequestreview-2", LATER, body="markdown-body"), ""),
        (comment("new-2", LATER, body="prose"), 1),
        ('<div class="Skeleton"></div>', 12),
        (comment("issuecomment-2", LATER) + "<button>Show 40 more</button>", 41),
    ],
)
def test_posts_in_an_unknown_form_make_the_result_partial(timeline, count):
    document = pull(timeline, count)
    assert document.partial and "Part of the conversation is missing" in document.notes[0]


@pytest.mark.parametrize(
    ("old", "new"), [('"edges"', '"rows"'), ('"IssueComment"', '"Post"'), ('"body": "A', '"text": "A')]
)
def test_so_do_new_names_in_an_issue_s_data(old, new):
    page = issue_page([comment_node(2, LATER)]).replace(old, new).replace("</main>", f"<p>{OPENING}</p></main>")
    document = saved(page, f"{REPO}/issues/7")
    assert document.partial or document.source != "github"


def test_a_list_of_pull_requests():
    row = {"number": 7, "title": "More chain", "displayState": "REPO_PULL_REQUEST_DISPLAY_STATE_DRAFT"}
    row |= {"author": {"displayLogin": "user1"}, "createdAt": "2026-10-28T08:18:01+01:00"}
    listed = {"results": [row], "currentPage": 1, "totalPages": 2, "totalCount": 26}
    page = app("/port/tide/pulls?q=chain", {"payload": {"repoPullsDashboardContentRoute": listed}})
    document = saved(page, f"{REPO}/pulls?q=chain")
    assert document.markdown.endswith(
        f"1 of 26 shown\n\n- [More chain]({REPO}/pull/7) (#7, draft, by user1, 2026-10-28)"
    )
    assert document.notes == (f"More are at {REPO}/pulls?q=chain&page=2.",)


def test_the_data_of_the_page_before_is_not_taken_for_this_one():
    tree = {"tree": {"items": [{"name": "setup.py", "path": "setup.py", "contentType": "file"}]}}
    page = app("/port/tide/tree/main", tree, f"<p>{OPENING}</p>")
    assert "setup.py" in saved(page, f"{REPO}/tree/main/").markdown
    assert "setup.py" not in saved(page, f"{REPO}/tree/main/docs").markdown


def test_a_discussion_whose_comments_have_a_new_box():
    def item(box, words):
        return f'<div class="{box}"><div class="js-comment-body markdown-body"><p>{words}</p></div></div>'

    page = f'<main><h1 class="js-issue-title">Chain</h1>{item("discussion-timeline-item", OPENING)}{item("new", LATER)}'
    assert LATER in saved(f"<!doctype html>{page}</main>", f"{REPO}/discussions/7").markdown


def test_a_release_whose_notes_have_a_new_box():
    page = f'<!doctype html><main><div class="Box"><h1>v2</h1><a href="/port/tide/tree/v2">v2</a><p>{OPENING}</p></div>'
    assert OPENING in saved(page, f"{REPO}/releases/tag/v2").markdown


@pytest.mark.parametrize("has_markers", [True, False])
def test_signs_in_an_unknown_form_are_never_dropped_in_silence(has_markers):
    def row(sign, code):
        marker = f'data-code-marker="{sign}"' * has_markers
        return f'<tr><td class="blob-code new-class"><span class="blob-code-inner" {marker}>{code}</span></td></tr>'

    table = f'<table class="diff-table"><tbody>{row("-", "links = 9")}{row("+", "links = 18")}</tbody></table>'
    page = f'<!doctype html><div class="file"><div class="file-header" data-path="chain.py"></div>{table}</div>'
    document = saved(page, f"{REPO}/pull/7/files")
    assert ("-links = 9\n+links = 18" in document.markdown) == has_markers != document.partial


def test_an_answer_that_the_opening_post_quotes_is_no_unknown_post():
    opening = f'<div class="js-comment-body">{OPENING}</div><section class="markdown-body">A longer chain…</section>'
    items = (
        f'<div class="discussion-timeline-item">{each}</div>'
        for each in (opening, f'<p class="markdown-body">{LATER}</p>')
    )
    document = saved(f'<!doctype html><h1 class="js-issue-title">Chain</h1>{"".join(items)}', f"{REPO}/discussions/7")
    assert document.source == "github" and document.markdown.endswith(LATER) and not document.partial
