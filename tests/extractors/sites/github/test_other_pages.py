"""Lists, wikis, releases and gists."""

import pytest

from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, NEXT, WEB
from tests.extractors.sites.sources import REPO, at, data, raw, saved


def test_releases_from_the_api(read, rule, site):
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
    site.add(f"/github/gists/{'a1' * 16}/comments", data([pages.record(5, "Works.")]))
    document = rule(f"https://gist.github.com/user1/{'a1' * 16}")
    assert at(document, "file-tide_table-py").startswith("## tide_table.py\n\n```python\n# depth\n```")
    assert "### Notes" in document.markdown and at(document, "gistcomment-5").endswith("Works.")
    assert "one megabyte" in document.notes[0]


def release_box(more=""):
    return (
        '<div class="Box"><h1>Spring</h1><a href="/port/tide/releases/tag/cli/v2">Spring</a>'
        '<span class="Label">Pre-release</span><relative-time datetime="2024-03-09T10:00:00Z"></relative-time>'
        '<a href="/port/tide/tree/cli/v2">cli/v2</a><div class="markdown-body"><h2>Fixed</h2><p>Drift</p></div>'
        f"{more}</div>"
    )


def test_a_release_from_its_page(rule, site):
    later = f'<include-fragment src="{REPO}/releases/expanded_assets/cli/v2"></include-fragment>'
    site.add(f"{WEB}/releases/latest", served := pages.page(release_box(later)))
    asset = '<ul><li><a href="/port/tide/releases/download/cli/v2/tide.zip">tide.zip</a><span>1.2 KB</span></ul>'
    site.add(f"{WEB}/releases/expanded_assets/cli/v2", asset)
    assert rule(f"{REPO}/releases/latest", remove_links=True).markdown == (
        "# port/tide Spring\n\nTag cli/v2, 2024-03-09, pre-release\n\n#### Fixed\n\nDrift\n\n"
        "## Assets\n\n- tide.zip (1.2 KB)"
    )
    assert saved(served, f"{REPO}/releases/latest").notes[0].startswith("The list of assets is missing")


@pytest.mark.parametrize("more", ["", '<a href="/port/tide/releases/tag/cli/v2">Read more</a>'])
def test_a_list_of_releases_asks_the_api_only_for_notes_that_are_cut(rule, site, more):
    site.add(f"{WEB}/releases", pages.page(f"<section><h2>Spring</h2>{release_box(more)}</section>"))
    document = rule(f"{REPO}/releases")
    assert f"## [Spring]({REPO}/releases/tag/cli/v2)" in document.markdown
    assert document.partial == bool(more) == bool(site.hits(f"{API}/releases"))


def test_a_list_of_issues(rule, site):
    issue = {"number": 7, "titleHtml": "Use <code>a &lt; b</code>", "state": "OPEN", "author": {"login": "user1"}}
    search = {"edges": [{"node": issue}], "issueCount": 1200, "pageInfo": {"hasNextPage": True}}
    site.add(f"{WEB}/issues?q=is%3Aopen", pages.page(payload={"data": {"repository": {"search": search}}}))
    document = rule(f"{REPO}/issues?q=is%3Aopen")
    assert document.markdown.endswith(f"1 of 1,200 shown\n\n- [Use a < b]({REPO}/issues/7) (#7, open, by user1)")
    assert document.notes == (f"More are at {REPO}/issues?q=is%3Aopen&page=2.",)


def test_a_list_of_pull_requests():
    row = (
        '<div id="issue_9" class="js-issue-row"><span class="tooltipped" aria-label="Merged Pull Request"></span>'
        '<a class="markdown-title" href="/port/tide/pull/9">Floor</a></div>'
    )
    assert saved(pages.page(row), f"{REPO}/pulls").markdown.endswith(f"- [Floor]({REPO}/pull/9) (#9, merged)")


def test_a_history():
    route = {
        "commitGroups": [{"commits": [pages.commit_data()]}],
        "pagination": {"hasNextPage": True, "endCursor": "a 34"},
    }
    document = saved(pages.page(payload={"commitsRefRoute": route}), f"{REPO}/commits/main")
    assert document.markdown.endswith("Round down (user1, 2024-03-01)")
    assert document.notes == (f"Older commits are at {REPO}/commits/main?after=a+34.",)


def test_a_wiki_from_its_page_or_its_file(rule, site):
    site.add("/github_raw/wiki/port/tide/Tide-tables.md", raw("See [Datum](Datum)."))
    assert rule(f"{REPO}/wiki/Tide-tables").markdown == f"# Tide tables\n\nSee [Datum]({REPO}/wiki/Datum)."
    beside = '<div class="js-wiki-sidebar-page-container"><a href="/port/tide/wiki/Datum">Datum</a></div>'
    body = '<h1 class="gh-header-title">Home</h1><div id="wiki-body"><div class="markdown-body"><p>Welcome!</div></div>'
    site.add(f"{WEB}/wiki", pages.page(body + beside))
    assert rule(f"{REPO}/wiki").markdown == f"# Home\n\nWelcome!\n\n## Pages\n\n- [Datum]({REPO}/wiki/Datum)"
