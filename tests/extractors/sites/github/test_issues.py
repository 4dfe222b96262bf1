"""Issues and pull requests: from their pages, and from the API for what those lack."""

import random
import re
from contextlib import suppress

import pytest

from extractors import NoContent
from reader._pipeline.site_rules import MAX_REQUESTS
from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, HUNK, NEXT, WEB
from tests.extractors.sites.sources import REPO, at, data, expected, saved, spent
from tests.support import Reply, article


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
    ("later", "cause"),
    [(data([post(12, "user2", 2, "More.")], headers=NEXT), "only the first 5"), (spent(), "rate-limited until")],
)
def test_comments_that_the_api_leaves_out_are_noted(rule, site, later, cause):
    site.add(f"{API}/issues/7", issue(comments=900, state_reason="not_planned"))
    site.add(f"{API}/issues/7/comments", later)
    site.add(f"{API}/issues/7/comments?per_page=100&page=1", data([post(11, "user2", 2, "A")], headers=NEXT))
    document = rule(f"{REPO}/issues/7")
    assert document.partial and cause in document.notes[0] and "closed as not planned" in document.markdown


def test_the_api_names_the_commit_that_closed_an_issue(rule, site):
    event = {"actor": {"login": "user2"}, "created_at": pages.moment(5)}
    pull = {"html_url": f"{REPO}/pull/9", "title": "Floor", "state": "closed", "pull_request": {"merged_at": "2024"}}
    timeline = [
        event | {"event": "labeled"},
        event | {"event": "cross-referenced", "source": {"issue": pull}},
        event | {"event": "closed", "commit_url": f"https://api.github.com/repos/port/charts/commits/{'a1' * 20}"},
    ]
    site.add(f"{API}/issues/7", data(pages.issue_record(state="closed")))
    site.add(f"{API}/issues/7/timeline", data(timeline))
    markdown = rule(f"{REPO}/issues/7", remove_links=True).markdown
    assert ", closed in commit port/charts@a1a1a1a," in markdown
    assert "- Mentioned by user2 in pull request #9 (2024-03-01, merged, Floor)" in markdown


def comments(count):
    return [pages.comment_node(number, f"Remark {number}.") for number in range(1, count + 1)]


def test_an_issue_comes_whole_from_its_page(rule, site):
    closing = {"__typename": "ClosedEvent", "id": "CE", "actor": {"login": "user3"}, "createdAt": pages.moment(9)}
    items = [*comments(1), {"__typename": "LabeledEvent", "id": "LE"}, closing | {"closer": {"url": f"{REPO}/pull/9"}}]
    served = pages.issue_page(
        items, state="CLOSED", stateReason="COMPLETED", labels={"edges": [{"node": {"name": "bug"}}]}
    )
    site.add(f"{WEB}/issues/7", served)
    document = rule(f"{REPO}/issues/7")
    fix = f"[pull request #9]({REPO}/pull/9)"
    assert document.markdown == (
        f"# Round depths down (#7)\n\nIssue by user1, 2024-03-01, Closed as completed in {fix}, labels: bug\n\n"
        "Safer.\n\n## Comment by user2 (2024-03-01)\n\nRemark 1.\n\n"
        f"## Events\n\n- Closed by user3 in {fix} (2024-03-01)"
    )
    assert len(site.seen) == 1 and not document.partial
    assert saved(served, f"{REPO}/issues/7#issuecomment-1").markdown == document.markdown


def test_a_closing_that_was_undone_is_not_the_state():
    event = {"actor": None, "createdAt": pages.moment(1)}
    items = [
        event | {"__typename": "ClosedEvent", "id": "1", "closer": {"url": f"{REPO}/pull/9"}},
        event | {"__typename": "ReopenedEvent", "id": "2"},
    ]
    assert "2024-03-01, Open\n" in saved(pages.issue_page(items), f"{REPO}/issues/7").markdown


@pytest.mark.parametrize("count", [15, 22, 30])
def test_the_two_ends_of_a_timeline_are_joined_without_repeats(count):
    document = saved(pages.issue_page(comments(count)), f"{REPO}/issues/7")
    assert document.markdown.count("Remark") == count and not document.partial


def test_the_middle_of_a_long_issue_costs_one_request_or_is_declared_missing(rule, site):
    site.add(f"{WEB}/issues/7", pages.issue_page(comments(48)))
    site.add(f"{API}/issues/7/comments", data([pages.record(number, f"Remark {number}.") for number in range(1, 49)]))
    whole = rule(f"{REPO}/issues/7")
    assert [line for line in whole.markdown.split("\n") if "Remark" in line] == [f"Remark {n}." for n in range(1, 49)]
    assert len(site.seen) == 2 and not whole.partial
    site.add(f"{API}/issues/7/comments", spent())
    ends = rule(f"{REPO}/issues/7")
    assert ends.partial and ends.markdown.count("Remark") == 30 and ends.notes[0].startswith("Up to 18 comments")


def test_a_page_with_only_the_start_of_a_closed_issue(rule, site):
    site.add(f"{WEB}/issues/7", pages.issue_page(comments(20), state="CLOSED", backTimelineItems={"edges": []}))
    site.add(f"{API}/issues/7/comments", data([pages.record(20, "Remark 20.")]))
    closing = {"event": "closed", "created_at": pages.moment(30), "commit_url": f"/repos/port/tide/commits/{'a1' * 20}"}
    site.add(f"{API}/issues/7/timeline", data([closing]))
    markdown = rule(f"{REPO}/issues/7", remove_links=True).markdown
    assert "Closed in commit a1a1a1a" in markdown and "Remark 20." in markdown


def test_what_is_hidden_or_outdated_says_so():
    hidden = '<div id="issuecomment-5"><div class="minimized-comment">This comment was marked as off-topic.</div></div>'
    outdated = pages.thread('<span class="Label">Outdated</span>' + pages.table(HUNK) + pages.remark(6, "Why?"))
    document = saved(pages.pull_page(hidden + outdated), f"{REPO}/pull/7")
    assert (
        "## Comment (hidden by a moderator, off-topic)\n\n## Review of depth.py (line 3, outdated)" in document.markdown
    )


def test_a_page_that_a_browser_ran_has_the_comments_that_it_loaded():
    shown = "".join(
        f'<div class="react-issue-comment"><div id="issuecomment-{n}"><a data-testid="avatar-link" href="/user2"></a>'
        f'<relative-time datetime="{pages.moment(n)}"></relative-time></div><p class="markdown-body">Remark {n}.</div>'
        for n in range(1, 33)
    )
    document = saved(pages.issue_page(comments(32)) + shown, f"{REPO}/issues/7")
    assert re.findall(r"Remark (\d+)", document.markdown) == [str(n) for n in range(1, 33)] and not document.partial


def test_a_page_that_has_lost_parts_never_crashes_its_rule():
    timeline = pages.review(2, "approved these changes", pages.thread(pages.table(HUNK) + pages.remark(3, "Why?")))
    served = {
        "issues/7": pages.issue_page(comments(2)),
        "pull/7": pages.pull_page(timeline + pages.folded_thread(4) + pages.load_more("/more", "2 hidden items")),
        "discussions/7": pages.discussion_page(pages.discussion_item(1, "Where?")),
        "tree/main": pages.folder_page(["a/", "README.md"], "<p>Tides.</p>"),
        "commit/a1a1a1a": pages.page(payload={"commit": pages.commit_data(), "diffEntryData": [{"path": "a"}]}),
    }
    chance = random.Random(1)
    for path, page in served.items():
        words = sorted(set(re.findall(r"[\w-]+", page)))
        for word in chance.sample(words, 25):
            with suppress(NoContent):
                assert saved(page.replace(word, "x"), f"{REPO}/{path}").markdown


def test_data_left_over_from_another_issue_is_not_used():
    served = pages.issue_page(comments(1), number=6) + article()
    assert "Remark" not in saved(served, f"{REPO}/issues/7").markdown


def test_a_page_in_an_unknown_form_is_made_up_for_by_the_api(rule, site):
    site.add(f"{WEB}/issues/7", pages.issue_page([{"surprise": True}]))
    site.add(f"{API}/issues/7", data(pages.issue_record()))
    assert rule(f"{REPO}/issues/7").title == "Round depths down"


def test_a_pull_request_comes_whole_from_its_page(rule, site):
    suggestion = "<p>Or:</p>" + pages.table("-a = 1\n+a = 2")
    remarks = pages.table(HUNK) + pages.remark(31, "<p>👍</p>") + pages.remark(32, suggestion)
    merged = pages.byline("user3", 50).format(f'merged commit <a href="/port/tide/commit/{"a1" * 20}">a1a1a1a</a>')
    timeline = (
        pages.post("issuecomment-11", "<h1>Why?</h1>")
        + pages.review(20, "reviewed", pages.thread(remarks))
        + pages.review(40, "approved these changes", pages.post("pullrequestreview-40", "<p>Good.</p>", "user3"))
        + f'<div class="TimelineItem-body">{merged}</div>'
        + '<div class="previewable-comment-form"><div class="comment-body">Nothing to preview</div></div>'
    )
    site.add(f"{WEB}/pull/7", served := pages.pull_page(timeline, state="MERGED"))
    document = rule(f"{REPO}/pull/7")
    assert document.markdown == expected("github-pull-from-page.md")
    assert len(site.seen) == 1 and saved(served, f"{REPO}/pull/7") == document
    assert at(document, "discussion_r31").startswith("- **user2** (2024-03-01):\n\n  👍")


def test_a_remark_by_a_machine_is_read_from_its_data():
    script = '<script data-target="react-partial.embeddedData">{"props":{"comment":{"body":"Guard it."}}}</script>'
    remark = (
        f'<div id="discussion_r5"><react-partial partial-name="automated-review-comment">{script}</react-partial></div>'
    )
    document = saved(pages.pull_page(pages.thread(remark)), f"{REPO}/pull/7")
    assert "Guard it." in document.markdown and not document.partial


def test_a_remark_in_an_unknown_form_is_not_lost_in_silence():
    assert saved(pages.pull_page(pages.thread('<div id="discussion_r5"><new-design>')), f"{REPO}/pull/7").partial


@pytest.fixture
def long_pull(site):
    more = pages.load_more("/port/tide/pull/7/timeline_more_items?after=1", "40 hidden items")
    site.add(
        f"{WEB}/pull/7",
        served := pages.pull_page(pages.folded_thread(31) + more + pages.post("issuecomment-90", "Last.")),
    )
    return served


def test_a_folded_thread_costs_one_request(rule, site):
    site.add(f"{WEB}/pull/7", pages.pull_page(pages.folded_thread(31)))
    site.add(f"{API}/pulls/7/comments", data([pages.record(31, "Why?", path="depth.py", line=2, diff_hunk=HUNK)]))
    document = rule(f"{REPO}/pull/7")
    assert f"## Review of depth.py (line 2, resolved)\n\n```diff\n{HUNK}\n```\n\n- **user2**" in document.markdown
    assert len(site.seen) == 2 and document.markdown.count("Review of") == 1 and not document.partial


def test_without_the_api_what_is_held_back_is_loaded_as_the_page_would(rule, site, long_pull):
    site.add(f"{API}/issues/7/comments", spent())
    site.add(f"{WEB}/pull/7/timeline_more_items", pages.post("issuecomment-50", "Middle.") + pages.folded_thread(60))
    for first in 31, 60:
        site.add(f"{WEB}/pull/7/threads/{first}", pages.table(HUNK) + pages.remark(first, f"Remark {first}."))
    document = rule(f"{REPO}/pull/7")
    places = [document.markdown.index(words) for words in ("Remark 31.", "Middle.", "Remark 60.", "Last.")]
    assert places == sorted(places) and not document.partial
    assert sum(seen.path.startswith(API) for seen in site.seen) == 1


@pytest.mark.parametrize("answer", [Reply("Slow down", 429), "<h1>Sign in to GitHub</h1>"])
def test_what_cannot_be_had_either_way_is_counted(rule, site, long_pull, answer):
    site.add(f"{API}/issues/7/comments", spent())
    site.add(f"{WEB}/pull/7/timeline_more_items", answer)
    for document in rule(f"{REPO}/pull/7"), saved(long_pull, f"{REPO}/pull/7"):
        assert document.partial and "(40 hidden items, 1 folded review)" in document.notes[0]
        assert "## Review of depth.py (resolved)\n\nThe remarks are missing." in document.markdown


def test_endless_folded_threads_end_at_the_limit_of_requests(rule, site):
    site.add(f"{WEB}/pull/7", pages.pull_page("".join(map(pages.folded_thread, range(1, 40)))))
    for first in range(1, 40):
        site.add(f"{WEB}/pull/7/threads/{first}", pages.remark(first, "Fine."))
    assert "21 folded reviews" in rule(f"{REPO}/pull/7").notes[0] and len(site.seen) == MAX_REQUESTS
