"""GitHub, against mocks of its sources."""

import pytest

from extractors import Moved, NoContent, UnsupportedType
from reader._pipeline.site_rules import MAX_REQUESTS
from tests.extractors.formats.pdfs import build, text
from tests.extractors.sites.sources import REPO, at, data, expected, raw
from tests.support import article

NEXT = {"Link": '<https://api.github.com/repositories/1/issues/7/comments?page=2>; rel="next"'}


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
