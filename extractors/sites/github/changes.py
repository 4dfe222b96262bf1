"""What a pull request, a commit or a comparison changes. Adding `.diff` to its address gives that outside the quota."""

from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

from extractors._formats.writing import Draft, counted, escape_block
from extractors._markup import day, escape, facts
from extractors.sites._diffs import FileDiff, add_diffs, read_diff
from extractors.sites._nodes import attribute_of, parse_html, text_of
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Steps, Target
from extractors.sites.github.api import get, get_all
from extractors.sites.github.conversation import SITE, add_entries
from extractors.sites.github.diff_tables import path_of, table_as_diff
from extractors.sites.github.from_data import state_of
from extractors.sites.github.from_markup import read_entries, state_in, title_in
from extractors.sites.github.pages import WEB, ServedPage, get_page, unknown_form, without_tags

_MOST_FILES_IN_REPLY = 300  # The API lists no more of a commit or a comparison.


class CommitSummary(NamedTuple):
    message: str
    author: str
    time: str

    @property
    def title(self) -> str:
        return self.message.strip().partition("\n")[0]

    @property
    def description(self) -> str:
        return self.message.strip().partition("\n")[2]


def read_pull_changes(target: Target, repo: str, number: str) -> DocumentSteps:
    draft, page, cause = Draft(target.options), None, ""
    try:
        files = yield from _get_diff(f"{repo}/pull/{number}")
    except SourceFailed as failure:
        listed = yield from get_all(f"repos/{repo}/pulls/{number}/files")
        files, cause = [_file_of(file) for file in listed.items], listed.cut_short or str(failure)
        if listed.cut_short and files:
            draft.omit(f"Only the first {len(files)} changed files are shown, because {listed.cut_short}.")
        elif listed.cut_short:
            page = yield from get_page(target)
            files = _files_in(draft, page, cause)
    title, state = _pull_title(page) if page else (yield from _get_pull_title(repo, number))
    draft.heading(1, f"{title or 'Files changed'} (#{number})")
    draft.add(facts(escape(state.capitalize()), draft.link("Conversation and reviews", f"{SITE}/{repo}/pull/{number}")))
    _add_files(draft, files, cause, page, target)
    return draft.finish("github", title=title or f"Files changed in {unquote(repo)}#{number}", site="GitHub")


def _get_pull_title(repo: str, number: str) -> Steps[tuple[str, str]]:
    """From the conversation's page, which is far smaller than that of the files."""
    with suppress(SourceFailed):
        return _pull_title(ServedPage((yield SourceRequest(WEB, f"{repo}/pull/{number}"))))
    with suppress(SourceFailed):
        pull = yield from get(f"repos/{repo}/pulls/{number}")
        return pull["title"], "merged" if pull.get("merged_at") else pull["state"]
    return "", ""


def _pull_title(page: ServedPage) -> tuple[str, str]:
    if pull := page.find("baseBranch", "headBranch", "title"):
        return pull["title"], state_of(pull)
    return title_in(page.root), state_in(page.root)


def read_commit(target: Target, repo: str, commit: str) -> DocumentSteps:
    draft, page, files, cause = Draft(target.options), None, None, ""
    with suppress(SourceFailed):
        page = yield from get_page(target)
    summary = _commit_in(page) if page else None
    try:
        files = yield from _get_diff(f"{repo}/commit/{commit}")
    except SourceFailed as failure:
        cause = str(failure)
    if summary is None or files is None:
        try:
            record = yield from get(f"repos/{repo}/commits/{commit}")
            summary, files = commit_of(record), files or _files_of(draft, record)
        except SourceFailed as failure:
            if summary is None and files is None:
                raise
            if summary is None:
                draft.omit(f"The commit's message is missing, because {failure}.")
                summary = CommitSummary(f"Commit {commit[:7]}", "", "")
    if files is None:
        files = _files_in(draft, page, cause)
    author, published = summary.author, day(summary.time)
    draft.heading(1, summary.title)
    draft.add(escape(facts(f"Commit {commit}" + (f" by {author}" if author else ""), published)))
    draft.add(escape_block(summary.description))
    _add_files(draft, files, cause, page, target)
    if page is None or not read_entries(page.root):
        draft.notes.append("Any comments on the commit are not shown.")
    return draft.finish("github", title=summary.title, author=author, published=published, site="GitHub")


def _commit_in(page: ServedPage) -> CommitSummary | None:
    if commit := page.find("oid", "authoredDate", "authors"):
        return commit_in_data(commit)
    root = page.root
    heading = root.css_first(".commit-title") or root.css_first("main > h1")
    if heading is None:
        return None
    described = root.css_first(".commit-desc") or root.css_first("main > h1 + p")
    message = _joined(text_of(heading), "" if described is None else described.text())
    time = attribute_of(root, ".commit-meta relative-time", "datetime")
    return CommitSummary(message, text_of(root, ".commit-author"), time)


def commit_in_data(commit: dict[str, Any]) -> CommitSummary:
    title = commit.get("shortMessage") or without_tags(commit.get("shortMessageMarkdown"))
    rest = parse_html(f"<pre>{commit['bodyMessageHtml']}").text() if commit.get("bodyMessageHtml") else ""
    authors = " and ".join(author.get("login") or author["displayName"] for author in commit["authors"])
    return CommitSummary(_joined(title, rest), authors, commit["authoredDate"])


def _joined(title: str, rest: str) -> str:
    """A page cuts a long first line, and goes on with it in the description."""
    rest = rest.strip()
    return title[:-1] + rest[1:] if title.endswith("…") and rest.startswith("…") else f"{title}\n{rest}"


def commit_of(record: dict[str, Any]) -> CommitSummary:
    author = record["commit"]["author"]
    name = (record.get("author") or {}).get("login") or author["name"]
    return CommitSummary(record["commit"]["message"], name, author["date"])


def read_comparison(target: Target, repo: str, between: str) -> DocumentSteps:
    """Its page loads the commits and the files later, and only the API lists the commits."""
    draft, page, record, cause = Draft(target.options), None, None, ""
    try:
        # The API knows only the comparison with the common ancestor, which three dots ask for.
        if "..." not in between:
            raise SourceFailed("GitHub's API compares only with three dots")
        record = yield from get(f"repos/{repo}/compare/{between}")
    except SourceFailed as failure:
        draft.omit(f"The list of commits is missing, because {failure}.")
    try:
        files = yield from _get_diff(f"{repo}/compare/{between}")
    except SourceFailed as failure:
        cause = str(failure)
        page = None if record else (yield from get_page(target))
        files = _files_of(draft, record) if record else _files_in(draft, page, cause)
    title = unquote(f"{repo}: {between}")
    draft.heading(1, title)
    draft.add(facts(record and counted(record["total_commits"], "commit"), counted(len(files), "changed file")))
    if record and record["commits"]:
        draft.heading(2, "Commits")
        draft.add("\n".join(commit_line(draft, repo, each["sha"], commit_of(each)) for each in record["commits"]))
        if len(record["commits"]) < record["total_commits"]:
            draft.omit(f"GitHub's API lists only {len(record['commits'])} of the commits.")
    _add_files(draft, files, cause, page, target)
    return draft.finish("github", title=title, site="GitHub")


def commit_line(draft: Draft, repo: str, commit: str, summary: CommitSummary) -> str:
    link = draft.link(commit[:7], f"{SITE}/{repo}/commit/{commit}")
    return f"- {link} " + escape(f"{summary.title} ({facts(summary.author, day(summary.time))})")


def _get_diff(path: str) -> Steps[list[FileDiff]]:
    return read_diff((yield SourceRequest(WEB, f"{path}.diff")))


def _add_files(draft: Draft, files: list[FileDiff], cause: str, page: ServedPage | None, target: Target) -> None:
    if not files:
        draft.add("No files changed.")
    add_diffs(draft, files, cause)
    if page is not None:
        add_entries(draft, read_entries(page.root), target.url)


def _files_of(draft: Draft, record: dict[str, Any]) -> list[FileDiff]:
    if len(record["files"]) >= _MOST_FILES_IN_REPLY:
        draft.omit(f"GitHub's API lists only the first {_MOST_FILES_IN_REPLY} changed files.")
    return [_file_of(file) for file in record["files"]]


def _file_of(file: dict[str, Any]) -> FileDiff:
    status = file["status"] + (f" from {file['previous_filename']}" if file.get("previous_filename") else "")
    is_held_back = "patch" not in file and file["additions"] + file["deletions"] > 0
    return FileDiff(file["filename"], status, None if is_held_back else file.get("patch", ""))


def _files_in(draft: Draft, page: ServedPage | None, cause: str) -> list[FileDiff]:
    """A page holds the lines of its first few files, as data or as tables."""
    if page is None:
        raise unknown_form()
    if data := page.find("diffEntryData"):
        return [_file_in_data(entry) for entry in data["diffEntryData"]]
    files = []
    for box in page.root.css(".file:has(> .file-header)"):
        table = box.css_first("table.diff-table")
        hunks = "" if table is None else table_as_diff(table)
        # A table in which no sign is recognised must not pass for a file without changes.
        has_signs = any(line.startswith(("+", "-")) for line in hunks.split("\n"))
        files.append(FileDiff(path_of(box), "", hunks if has_signs else None))
    if not files:
        raise unknown_form()
    counted_files = text_of(page.root, "#files_tab_counter")
    is_short = counted_files.isdecimal() and len(files) < int(counted_files)
    if is_short or page.root.css_first("include-fragment.diff-progressive-loader") is not None:
        draft.omit(f"Only the first {counted(len(files), 'changed file')} are shown, because {cause}.")
    return files


def _file_in_data(entry: dict[str, Any]) -> FileDiff:
    status = facts(entry.get("status", "").lower(), entry.get("isBinary") and "binary")
    if entry.get("isBinary"):
        return FileDiff(entry["path"], status, "")
    lines = entry.get("diffLines")
    is_whole = lines is not None and not entry.get("isTooBig") and not entry.get("truncatedReason")
    return FileDiff(entry["path"], status, "\n".join(line["text"] for line in lines or ()) if is_whole else None)
