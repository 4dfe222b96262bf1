"""GitLab, on its own host and on others."""

import pytest

import reader
from tests.extractors.formats.pdfs import build, text
from tests.extractors.sites.github.pages import DIFF, HUNK
from tests.extractors.sites.sources import asked, at, data, raw
from tests.support import Reply, article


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


def test_a_pdf_in_a_repository_is_read(site):
    site.add("/port/tide/-/raw/main/a.pdf", raw(build([[text(72, 700, "Tides")]])))
    url = site.add("/port/tide/-/blob/main/a.pdf", article(head='<meta content="GitLab" property="og:site_name">'))
    assert reader.read(url).content == "[Page 1]\n\nTides"


PROJECT, API, WEB = "https://gitlab.com/port/tide", "/gitlab/api/v4/projects/port%2Ftide", "/gitlab/port/tide/-"
ISSUE = {
    "iid": 7,
    "title": "Round down",
    "state": "opened",
    "author": {"username": "user1"},
    "created_at": "2024-03-01T10:00:00.000Z",
    "description": "Safer: ![chart](/uploads/a1/chart.png)",
    "user_notes_count": 2,
}


def note(number, words, system=False):
    return {"id": str(number), "note": words, "system": system, "author": {"username": "user2"}} | {
        "created_at": "2024-03-02T10:00:00.000Z"
    }


def test_an_issue_with_paged_discussions_and_what_closed_it(read, rule, site):
    site.add(f"{API}/issues/7", data(ISSUE | {"state": "closed", "labels": ["bug"]}))
    first = [{"notes": [note(1, "Why?"), note(2, "Rocks.")]}, {"notes": [note(3, "added ~bug label", system=True)]}]
    site.add(f"{WEB}/issues/7/discussions.json?per_page=100", data(first, headers={"X-Next-Page-Cursor": "a+b="}))
    last = [{"notes": [note(4, "closed with merge request !9", system=True)]}]
    site.add(f"{WEB}/issues/7/discussions.json?per_page=100&cursor=a%2Bb%3D", data(last))
    assert read(f"{PROJECT}/-/work_items/7").content == (
        "# Round down (#7)\n\nIssue by user1, 2024-03-01, closed, labels: bug\n\n"
        f"Safer: ![chart]({PROJECT}/uploads/a1/chart.png)\n\n## Comment by user2 (2024-03-02)\n\nWhy?\n\n"
        "- **user2** (2024-03-02):\n\n  Rocks.\n\n## Events\n\n- user2 closed with merge request !9 (2024-03-02)"
    )
    document = rule(f"{PROJECT}/-/issues/7")
    assert at(document, "note_2").startswith("- **user2**") and not document.partial


@pytest.mark.parametrize("answer", [Reply("", 401), "<h1>Sign in</h1>", data([{"notes": [note(1, "Why?")]}])])
def test_comments_that_gitlab_withholds_are_counted(rule, site, answer):
    site.add(f"{API}/issues/7", data(ISSUE))
    site.add(f"{WEB}/issues/7/discussions.json", answer)
    document = rule(f"{PROJECT}/-/issues/7")
    assert document.partial and "of 2 comments are shown" in document.notes[0]


def test_a_merge_request_and_its_changes(rule, site):
    more = {"state": "merged", "merge_commit_sha": "a1" * 20, "source_branch": "floor", "target_branch": "main"}
    site.add(f"{API}/merge_requests/7", data(ISSUE | more | {"user_notes_count": 1}))
    lines = [{"text": line} for line in HUNK.split("\n")]
    review = {"position": {"new_path": "depth.py", "new_line": 2}, "truncated_diff_lines": lines}
    site.add(f"{WEB}/merge_requests/7/discussions.json", data([review | {"notes": [note(1, "👍")]}]))
    site.add(f"{WEB}/merge_requests/7.diff", raw(DIFF))
    markdown = rule(f"{PROJECT}/-/merge_requests/7").markdown
    assert "(!7)" in markdown and "merged in commit a1a1a1a1, from floor into main" in markdown
    assert markdown.endswith(
        f"## Review of depth.py (line 2)\n\n```diff\n{HUNK}\n```\n\n- **user2** (2024-03-02):\n\n  👍"
    )
    assert rule(f"{PROJECT}/-/merge_requests/7/diffs").markdown.endswith(f"(modified, +1 -1)\n\n```diff\n{HUNK}\n```")


def test_a_commit(rule, site):
    record = {"id": "a1" * 20, "message": "Round down\n\nSafer.", "author_name": "A", "authored_date": "2024-03-01"}
    site.add(f"{API}/repository/commits/a1a1a1a", data(record))
    site.add(f"{WEB}/commit/a1a1a1a.diff", raw(DIFF))
    assert "Safer.\n\n## depth.py (modified, +1 -1)" in rule(f"{PROJECT}/-/commit/a1a1a1a").markdown


def test_a_paged_folder_on_a_branch_with_a_slash(rule, site):
    def tree(seen):
        if asked(seen, "ref") != ["release/1.2"]:
            return Reply("", 404)
        if asked(seen, "page") == ["1"]:
            return data([{"name": "README.md", "path": "docs/README.md", "type": "blob"}], headers={"X-Next-Page": 2})
        return data([{"name": "charts", "path": "docs/charts", "type": "tree"}], headers={"X-Next-Page": ""})

    site.add(f"{API}/repository/tree", tree)
    site.add(f"{WEB}/raw/release/1.2/docs/README.md", raw("See [a](/a.md)."))
    assert rule(f"{PROJECT}/-/tree/release/1.2/docs?ref_type=heads").markdown == (
        f"# port/tide/docs\n\n- [charts/]({PROJECT}/-/tree/release/1.2/docs/charts)\n"
        f"- [README.md]({PROJECT}/-/blob/release/1.2/docs/README.md)\n\nSee [a]({PROJECT}/-/blob/release/1.2/a.md)."
    )
