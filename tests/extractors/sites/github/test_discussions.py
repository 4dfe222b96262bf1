"""Discussions."""

import pytest

from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, WEB
from tests.extractors.sites.sources import REPO, data, saved, spent

URL = f"{REPO}/discussions/7"
EARLIER = (
    '<div class="discussion-nested-comment-paging-form"><form action="/port/tide/discussions/7/earlier">'
    '<input type="hidden" name="back" value="1"><button>Show 1 previous reply</button></form></div>'
)
ANSWER = pages.discussion_item(3, "Chart.", '<span class="discussion-footer-answered-badge"></span>', nested=True)


def test_a_discussion_whose_answer_is_a_reply(rule, site):
    site.add(f"{WEB}/discussions/7", served := pages.discussion_page(pages.discussion_item(1, "Where?", ANSWER)))
    assert (
        rule(URL).markdown
        == saved(served, URL).markdown
        == (
            "# Which datum? (#7)\n\nDiscussion by user2, 2024-03-01, Answered\n\nChart or mean?\n\n"
            "## Comment by user2 (2024-03-01)\n\nWhere?\n\n- **user2** (2024-03-01, accepted answer):\n\n  Chart."
        )
    )


@pytest.mark.parametrize("source", ["api", "site", None])
def test_earlier_replies_come_from_the_api_or_the_site(rule, site, source):
    site.add(f"{WEB}/discussions/7", pages.discussion_page(pages.discussion_item(1, "Where?", EARLIER + ANSWER)))
    listed = [pages.record(1, "Where?"), pages.record(2, "Brest.", parent_id=1), pages.record(3, "Chart.", parent_id=1)]
    site.add(f"{API}/discussions/7/comments", data(listed) if source == "api" else spent())
    if source == "site":
        site.add(f"{WEB}/discussions/7/earlier?back=1", pages.discussion_item(2, "Brest.", nested=True))
    document = rule(URL)
    assert document.markdown.endswith("accepted answer):\n\n  Chart.") and document.markdown.count("Chart.") == 1
    assert ("  Brest." in document.markdown) == bool(source) == (not document.partial)
    assert source or "(1 previous reply)" in document.notes[0]


def test_a_discussion_from_the_api_alone(rule, site):
    discussion = pages.issue_record(answer_html_url=f"{URL}#discussioncomment-1")
    site.add(f"{API}/discussions/7", data(discussion))
    site.add(f"{API}/discussions/7/comments", data([pages.record(1, "Chart.", parent_id=None)]))
    assert rule(URL).markdown.endswith("## Comment by user2 (2024-03-01, accepted answer)\n\nChart.")
