"""Issues and pull requests, with their comments, reviews and changes."""

from typing import Any

from extractors._formats.writing import Draft, counted, fence
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments, add_post
from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.github.api import WEB, get, get_all, login, written

_ROLES = ("OWNER", "MEMBER", "COLLABORATOR")
_HUNK_LINES = 8


def read_issue(target: Target, repo: str, number: str) -> DocumentSteps:
    """To the API, a pull request is an issue that also has reviews."""
    draft = Draft(target.options)
    issue = yield from get(f"repos/{repo}/issues/{number}")
    draft.heading(1, f"{issue['title']} (#{number})", f"issue-{issue['id']}")
    draft.add(escape(_summary(issue)))
    draft.add(written(draft, issue.get("body"), target.url))
    events: list[tuple[str, list[Any]]] = []
    if issue["comments"]:
        comments = yield from get_all(draft, f"repos/{repo}/issues/{number}/comments", "comments")
        events += [(comment["created_at"], [comment]) for comment in comments]
    if issue.get("pull_request"):
        draft.add(draft.link("Files changed", f"{WEB}/{repo}/pull/{number}/files"))
        reviews = yield from get_all(draft, f"repos/{repo}/pulls/{number}/reviews", "reviews")
        # A remark on a line comes wrapped in a review that says nothing itself.
        spoken = [review for review in reviews if review["body"] or review["state"] != "COMMENTED"]
        events += [(review["submitted_at"], [review]) for review in spoken if review.get("submitted_at")]
        threads: dict[int, list[Any]] = {}
        for remark in (yield from get_all(draft, f"repos/{repo}/pulls/{number}/comments", "review comments")):
            threads.setdefault(remark.get("in_reply_to_id") or remark["id"], []).append(remark)
        events += [(thread[0]["created_at"], thread) for thread in threads.values()]
    for _, posts in sorted(events, key=lambda event: event[0]):
        _add_event(draft, posts, target.url)
    author, published = login(issue["user"]), day(issue["created_at"])
    return draft.finish("github", title=issue["title"], author=author, published=published, site="GitHub")


def read_changes(target: Target, repo: str, number: str) -> DocumentSteps:
    draft = Draft(target.options)
    pull = yield from get(f"repos/{repo}/pulls/{number}")
    draft.heading(1, f"{pull['title']} (#{number})")
    draft.add(draft.link("Conversation and reviews", f"{WEB}/{repo}/pull/{number}"))
    for file in (yield from get_all(draft, f"repos/{repo}/pulls/{number}/files", "changed files")):
        was = file.get("previous_filename")
        about = facts(file["status"] + (f" from {was}" if was else ""), f"+{file['additions']} -{file['deletions']}")
        patch = fence(file["patch"], "diff") if file.get("patch") else "GitHub gives no diff for this file."
        add_post(draft, file["filename"], about, patch)
    return draft.finish("github", title=pull["title"], author=login(pull["user"]), site="GitHub")


def _summary(issue: dict[str, Any]) -> str:
    pull = issue.get("pull_request")
    state = "merged" if pull and pull.get("merged_at") else issue["state"]
    if state == "closed" and issue.get("state_reason"):
        state += f" as {issue['state_reason'].replace('_', ' ')}"
    labels = [label if isinstance(label, str) else label["name"] for label in issue["labels"]]
    return facts(
        f"{'Pull request' if pull else 'Issue'} by {login(issue['user'])}",
        day(issue["created_at"]),
        issue.get("draft") and "draft",
        state,
        counted(issue["comments"], "comment"),
        labels and f"labels: {', '.join(labels)}",
    )


def _about(post: dict[str, Any]) -> str:
    role, votes = post.get("author_association", ""), (post.get("reactions") or {}).get("+1")
    return facts(
        role in _ROLES and role.lower(),
        day(post.get("created_at") or post["submitted_at"]),
        post.get("state", "").lower().replace("_", " "),
        votes and counted(votes, "upvote"),
        post.get("minimized") and "hidden by a moderator",
    )


def _add_event(draft: Draft, posts: list[Any], url: str) -> None:
    first = posts[0]
    if "diff_hunk" not in first:
        kind, anchor = ("Review", "pullrequestreview") if "state" in first else ("Comment", "issuecomment")
        body = written(draft, first.get("body"), url)
        add_post(draft, f"{kind} by {login(first['user'])}", _about(first), body, f"{anchor}-{first['id']}")
        return
    line = first.get("line") or first.get("original_line")
    # The hunk ends at the line that is remarked on.
    hunk = "\n".join(first["diff_hunk"].split("\n")[-_HUNK_LINES:])
    add_post(draft, f"Review of {first['path']}", f"line {line}" if line else "", fence(hunk, "diff") if hunk else "")
    for post in posts:
        anchors = f"discussion_r{post['id']}", f"r{post['id']}"
        add_comments(draft, [Comment(0, login(post["user"]), _about(post), written(draft, post["body"], url), anchors)])
