"""Issues and merge requests. The API wants a login for their comments, but the list that their pages load does not."""

from typing import Any
from urllib.parse import urlencode

from extractors._formats.links import LinkBase
from extractors._formats.markdown import clean_markdown
from extractors._formats.writing import Draft, counted, fence
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments, add_post
from extractors.sites._diffs import add_diffs
from extractors.sites._rule import DocumentSteps, SourceFailed, Steps, Target
from extractors.sites.gitlab.diffs import get_diffs
from extractors.sites.gitlab.project import Project

MAX_PAGES = 10
_PAGE_SIZE = 100
_HUNK_LINES = 8
_ROLES = ("Owner", "Maintainer", "Developer")
# GitLab writes a note for every change of a label, too. These are the ones that say how the matter ended.
_EVENTS = ("closed", "reopened", "merged", "approved", "requested changes", "mentioned in", "marked this", "moved")


def read_issue(target: Target, project: Project, kind: str, number: str) -> DocumentSteps:
    """`kind` is "issues" or "merge_requests"."""
    draft = Draft(target.options)
    issue = (yield project.api(f"{kind}/{number}")).json()
    discussions, cause = yield from _get_discussions(project, kind, number)
    if project.has_login:
        # The pages' list takes no token, and so lacks all of a private project, and the internal notes of any.
        listed, cut_short = yield from project.get_all(f"{kind}/{number}/discussions")
        if _count_comments(listed) > _count_comments(discussions) or (cause and not cut_short):
            discussions, cause = listed, cut_short
    notes = [note for discussion in discussions for note in discussion["notes"]]
    shown, stated = _count_comments(discussions), issue.get("user_notes_count") or 0
    if shown < stated:
        cause = cause or "GitLab shows the others only to members"
        draft.omit(f"Only {shown} of {counted(stated, 'comment')} are shown, because {cause}.")
    elif cause:
        draft.notes.append(f"Events such as what closed it may be missing, because {cause}.")

    # A leading slash, as in the address of an upload, stands for the project.
    link_base = LinkBase(target.url, project.url)
    draft.heading(1, _title(issue, kind))
    draft.add(escape(_summary(issue, kind)))
    draft.add(_written(draft, issue.get("description"), link_base))
    if kind == "merge_requests":
        draft.add(draft.link("Changes", f"{project.url}/-/merge_requests/{number}/diffs"))
    for discussion in discussions:
        _add_discussion(draft, discussion, link_base)
    if events := [note for note in notes if note["system"] and _text(note).startswith(_EVENTS)]:
        draft.heading(2, "Events")
        draft.add("\n".join(f"- {escape(_event(note))}" for note in events))
    author, published = _author(issue), day(issue["created_at"])
    return draft.finish("gitlab", title=issue["title"], author=author, published=published, site="GitLab")


def read_changes(target: Target, project: Project, number: str) -> DocumentSteps:
    draft = Draft(target.options)
    request = (yield project.api(f"merge_requests/{number}")).json()
    files = yield from get_diffs(draft, project, f"merge_requests/{number}.diff", f"merge_requests/{number}/diffs")
    draft.heading(1, _title(request, "merge_requests"))
    draft.add(escape(_summary(request, "merge_requests")))
    draft.add(draft.link("Conversation and reviews", f"{project.url}/-/merge_requests/{number}"))
    add_diffs(draft, files)
    return draft.finish("gitlab", title=request["title"], author=_author(request), site="GitLab")


def _get_discussions(project: Project, kind: str, number: str) -> Steps[tuple[list[Any], str]]:
    """Those that could be had and, if they are not all, the reason."""
    discussions: list[Any] = []
    query: dict[str, object] = {"per_page": _PAGE_SIZE}
    for _ in range(MAX_PAGES):
        try:
            reply = yield project.web(f"{kind}/{number}/discussions.json?{urlencode(query)}")
            discussions += reply.json()
        except SourceFailed as failure:
            return discussions, str(failure)
        except ValueError:
            return discussions, "GitLab answered with a page, such as its sign-in form"
        if not (cursor := reply.headers.get("x-next-page-cursor")):
            return discussions, ""
        query["cursor"] = cursor
    return discussions, "the discussion is very long"


def _count_comments(discussions: list[Any]) -> int:
    return sum(not note["system"] for discussion in discussions for note in discussion["notes"])


def _title(issue: dict[str, Any], kind: str) -> str:
    return f"{issue['title']} ({'#' if kind == 'issues' else '!'}{issue['iid']})"


def _summary(issue: dict[str, Any], kind: str) -> str:
    state = "open" if issue["state"] == "opened" else issue["state"]
    if state == "merged" and (commit := issue.get("merge_commit_sha") or issue.get("squash_commit_sha")):
        state += f" in commit {commit[:8]}"
    return facts(
        f"{'Issue' if kind == 'issues' else 'Merge request'} by {_author(issue)}",
        day(issue["created_at"]),
        issue.get("draft") and "draft",
        state,
        "source_branch" in issue and f"from {issue['source_branch']} into {issue['target_branch']}",
        issue.get("milestone") and f"milestone {issue['milestone']['title']}",
        issue.get("labels") and f"labels: {', '.join(issue['labels'])}",
    )


def _add_discussion(draft: Draft, discussion: dict[str, Any], link_base: LinkBase) -> None:
    notes = [note for note in discussion["notes"] if not note["system"]]
    if not notes:
        return
    resolved = (discussion.get("resolved") or notes[0].get("resolved")) and "resolved"
    if position := discussion.get("position") or notes[0].get("position"):
        line = position.get("new_line") or position.get("old_line")
        # A resolved thread comes without its lines.
        hunk = "\n".join(each["text"] for each in (discussion.get("truncated_diff_lines") or ())[-_HUNK_LINES:])
        title = f"Review of {position.get('new_path') or position.get('old_path')}"
        add_post(draft, title, facts(line and f"line {line}", resolved), fence(hunk, "diff") if hunk else "")
    else:
        first, *notes = notes
        body = _written(draft, _text(first), link_base)
        add_post(draft, f"Comment by {_author(first)}", facts(_about(first), resolved), body, f"note_{first['id']}")
    for note in notes:
        body = _written(draft, _text(note), link_base)
        add_comments(draft, [Comment(0, _author(note), _about(note), body, (f"note_{note['id']}",))])


def _author(post: dict[str, Any]) -> str:
    return str((post.get("author") or {}).get("username", "ghost"))


def _text(note: dict[str, Any]) -> str:
    """The pages' list and the API name it differently."""
    return str(note["note"] if "note" in note else note["body"])


def _about(note: dict[str, Any]) -> str:
    role = note.get("human_access")
    return facts(role in _ROLES and str(role).lower(), day(note["created_at"]))


def _event(note: dict[str, Any]) -> str:
    return f"{_author(note)} {_text(note)} ({day(note['created_at'])})"


def _written(draft: Draft, text: str | None, link_base: LinkBase) -> str:
    cleaned = clean_markdown(text or "", link_base, draft.options, below=2)
    draft.notes += cleaned.notes
    return cleaned.markdown
