"""The diffs of pull requests, commits and comparisons."""

import difflib
import os
import random
import shutil
import subprocess
from itertools import zip_longest

import pytest

from tests.extractors.sites.github import pages
from tests.extractors.sites.github.pages import API, DIFF, HUNK, WEB
from tests.extractors.sites.sources import REPO, data, raw, saved, spent
from tests.support import require

COMMIT = "a1" * 20
SECTION = f"## depth.py (modified, +1 -1)\n\n```diff\n{HUNK}\n```"
FILE = {"filename": "depth.py", "status": "modified", "additions": 1, "deletions": 1}
RECORD = {
    "sha": COMMIT,
    "commit": {"message": "Round down\n\nSafer.", "author": {"name": "A", "date": pages.moment(0)}},
}


def test_the_changes_of_a_pull_request_cost_no_quota(rule, site):
    site.add(f"{WEB}/pull/7.diff", raw(DIFF))
    site.add(f"{WEB}/pull/7", pages.pull_page("", state="MERGED"))
    markdown = rule(f"{REPO}/pull/7/files", remove_links=True).markdown
    assert markdown == f"# Round depths down (#7)\n\nMerged, Conversation and reviews\n\n{SECTION}"
    assert len(site.seen) == 2


def test_a_diff_that_the_site_refuses_comes_from_the_api(rule, site):
    site.add(f"{WEB}/pull/7.diff", "<h1>Too large</h1>")
    site.add(f"{API}/pulls/7", data(pages.issue_record()))
    site.add(f"{API}/pulls/7/files", data([FILE | {"patch": HUNK}, FILE | {"filename": "huge.csv"}]))
    document = rule(f"{REPO}/pull/7/files")
    assert SECTION in document.markdown and document.title == "Round depths down"
    assert document.partial and document.notes[0].startswith("The diff is missing for 1 file")


def test_a_commit(rule, site):
    lines = [{"text": line} for line in HUNK.split("\n")]
    entries = [{"path": "depth.py", "status": "MODIFIED", "diffLines": lines}, {"path": "later.py", "status": "ADDED"}]
    commit = pages.commit_data("Round every depth do…", bodyMessageHtml="…wn\n\nAs a &lt; b.")
    site.add(f"{WEB}/commit/{COMMIT}", served := pages.page(payload={"commit": commit, "diffEntryData": entries}))
    site.add(f"{WEB}/commit/{COMMIT}.diff", raw(DIFF))
    start = f"# Round every depth down\n\nCommit {COMMIT} by user1, 2024-03-01\n\nAs a < b.\n\n{SECTION}"
    assert rule(f"{REPO}/commit/{COMMIT}").markdown == start and len(site.seen) == 2
    alone = saved(served, f"{REPO}/commit/{COMMIT}")
    assert alone.markdown == f"{start}\n\n## later.py (added)\n\nThe diff of this file is missing." and alone.partial


def test_a_commit_from_the_api_alone(rule, site):
    site.add(f"{API}/commits/{COMMIT}", data(RECORD | {"files": [FILE | {"patch": HUNK}]}))
    assert rule(f"{REPO}/pull/7/commits/{COMMIT}").markdown.endswith(f"Safer.\n\n{SECTION}")


def test_a_comparison(rule, site):
    site.add(f"{WEB}/compare/v1...release/2.diff", raw(DIFF))
    site.add(f"{API}/compare/v1...release/2", data({"total_commits": 1, "commits": [RECORD], "files": []}))
    whole = rule(f"{REPO}/compare/v1...release/2", remove_links=True)
    assert whole.markdown.endswith(f"- a1a1a1a Round down (A, 2024-03-01)\n\n{SECTION}") and not whole.partial
    site.add(f"{API}/compare/v1...release/2", spent())
    files = rule(f"{REPO}/compare/v1...release/2")
    assert files.markdown.endswith(SECTION) and files.notes[0].startswith("The list of commits is missing")


def in_file(table):
    return pages.page(
        f'<h1>Round down</h1><div class="file"><div class="file-header" data-path="a.py"></div>{table}</div>'
    )


def side_by_side(hunk):
    rows, old, new = [], [], []

    def cell(line):
        return (
            pages.table(line).partition("</td>")[2].partition("</tr>")[0]
            if line
            else '<td class="blob-code blob-code-empty">'
        )

    for line in [*hunk.split("\n"), ""]:
        if line.startswith(("-", "+")):
            (old if line[0] == "-" else new).append(line)
            continue
        rows += [cell(left) + cell(right) for left, right in zip_longest(old, new)]
        old, new = [], []
        rows.append(cell(line) + cell(line) if line.startswith(" ") else cell(line))
    return f'<table class="diff-table"><tr>{"<tr>".join(rows)}</table>'


@pytest.mark.parametrize("layout", [pages.table, side_by_side])
def test_a_table_gives_back_the_diff_that_it_shows(layout):
    chance, words = random.Random(1), ["", "  a < b", "- item", "+1", "\tx", "@@ y", " "]
    for _ in range(40):
        old, new = (chance.choices(words, k=12) for _ in range(2))
        hunk = "\n".join(list(difflib.unified_diff(old, new, lineterm=""))[2:])
        assert f"```diff\n{hunk}\n```" in saved(in_file(layout(hunk)), f"{REPO}/commit/{COMMIT}").markdown


def test_an_old_table_has_its_signs_in_the_text():
    cells = (
        f'<tr><td class="blob-code blob-code-{kind}"><span class="blob-code-inner">{line}</span>'
        for kind, line in [("deletion", "-a"), ("addition", "++b")]
    )
    served = in_file(f'<table class="diff-table">{"".join(cells)}</table>')
    assert "```diff\n-a\n++b\n```" in saved(served, f"{REPO}/commit/{COMMIT}").markdown


def test_what_git_prints_is_sectioned_by_file(rule, site, tmp_path):
    require(shutil.which("git"), "git")

    def git(*arguments):
        plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(["git", *arguments], cwd=tmp_path, env=plain, check=True, capture_output=True).stdout

    def snapshot(files):
        for old in tmp_path.glob("*.txt"):
            old.unlink()
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        git("add", "--", "*.txt")
        return git("write-tree").decode().strip()

    git("init")
    moved = b"the same long line\n" * 9
    before = snapshot({"gone.txt": b"-- a\n", "old name.txt": moved, "marée.txt": b"a\n", "a b.txt": b"\0a"})
    after = snapshot(
        {"new name.txt": moved, "marée.txt": b"diff --git a/x b/x\n```", "a b.txt": b"\0b", "nil.txt": b""}
    )
    site.add(f"{WEB}/pull/7.diff", raw(git("diff", "-M", before, after)))
    markdown = rule(f"{REPO}/pull/7/files").markdown
    assert [line for line in markdown.split("\n") if line.startswith("## ")] == [
        "## a b.txt (modified, binary)",
        "## gone.txt (removed, +0 -1)",
        "## marée.txt (modified, +2 -1)",
        "## new name.txt (renamed from old name.txt)",
        "## nil.txt (added)",
    ]
    assert "-a\n+diff --git a/x b/x\n+```\n\\ No newline at end of file\n````" in markdown
