"""A conversation, or the parts that its page lacks, from the API."""

from typing import Any

from extractors._formats.writing import counted
from extractors._markup import facts
from extractors.sites._rule import Steps
from extractors.sites.github.api import PagedList, get_all, login
from extractors.sites.github.conversation import SITE, Conversation, PostBody, Posting, ReviewThread, TimelineEvent


def conversation_of(issue: dict[str, Any]) -> Conversation:
    """To the API, a pull request is an issue that also has reviews."""
    pull = issue.get("pull_request")
    state = "merged" if pull and pull.get("merged_at") else issue["state"]
    if state == "closed" and issue.get("state_reason"):
        state += f" as {issue['state_reason'].replace('_', ' ')}"
    return Conversation(
        kind="Pull request" if pull else "Issue",
        title=issue["title"],
        opening=posting_of(issue, "issue-"),
        state=facts(issue.get("draft") and "draft", state),
        details=counted(issue["comments"], "comment"),
        labels=[label if isinstance(label, str) else label["name"] for label in issue["labels"]],
    )


def posting_of(post: dict[str, Any], anchor_prefix: str) -> Posting:
    return Posting(
        anchor=f"{anchor_prefix}{post['id']}",
        author=login(post["user"]),
        time=post.get("created_at") or post["submitted_at"],
        body=PostBody(post.get("body") or ""),
        role=post.get("author_association") or "",
        marks="hidden by a moderator" if post.get("minimized") else "",
        upvotes=(post.get("reactions") or {}).get("+1", 0),
    )


def get_comments(repo: str, number: str) -> Steps[PagedList]:
    comments, cut_short = yield from get_all(f"repos/{repo}/issues/{number}/comments")
    return PagedList([posting_of(comment, "issuecomment-") for comment in comments], cut_short)


def get_reviews(repo: str, number: str) -> Steps[PagedList]:
    reviews, cut_short = yield from get_all(f"repos/{repo}/pulls/{number}/reviews")
    posts = []
    for review in reviews:
        if review.get("submitted_at"):
            post = posting_of(review, "pullrequestreview-")
            if review["state"] != "COMMENTED":
                post.marks = facts(review["state"].lower().replace("_", " "), post.marks)
            posts.append(post)
    return PagedList(posts, cut_short)


def get_review_threads(repo: str, number: str) -> Steps[PagedList]:
    remarks, cut_short = yield from get_all(f"repos/{repo}/pulls/{number}/comments")
    threads: dict[int, ReviewThread] = {}
    for remark in remarks:
        post, first = posting_of(remark, "discussion_r"), remark.get("in_reply_to_id") or remark["id"]
        if first not in threads:
            line = str(remark.get("line") or remark.get("original_line") or "")
            threads[first] = ReviewThread(remark["path"], line, remark["diff_hunk"], [], anchor=post.anchor)
            threads[first].is_outdated = bool(line) and remark.get("line", line) is None
        threads[first].remarks.append(post)
    return PagedList(list(threads.values()), cut_short)


def get_discussion_comments(repo: str, number: str) -> Steps[PagedList]:
    """This list is served without a token, though the API's manual leaves it out."""
    comments, cut_short = yield from get_all(f"repos/{repo}/discussions/{number}/comments")
    posts = {comment["id"]: posting_of(comment, "discussioncomment-") for comment in comments}
    top = []
    for comment in comments:
        if parent := posts.get(comment.get("parent_id")):
            parent.replies.append(posts[comment["id"]])
        else:
            top.append(posts[comment["id"]])
    return PagedList(top, cut_short)


def get_events(repo: str, number: str) -> Steps[PagedList]:
    timeline, cut_short = yield from get_all(f"repos/{repo}/issues/{number}/timeline")
    return PagedList([event for item in timeline if (event := _event_of(item))], cut_short)


def _event_of(item: dict[str, Any]) -> TimelineEvent | None:
    match item.get("event"):
        case "closed" | "reopened" | "merged" as action:
            url, about = _commit_page(item), ""
        case "referenced":
            action, url, about = "mentioned", _commit_page(item), ""
        case "cross-referenced" if source := item["source"].get("issue"):
            state = "merged" if (source.get("pull_request") or {}).get("merged_at") else source["state"]
            action, url, about = "mentioned", source["html_url"], facts(state, source["title"])
        case _:
            return None
    return TimelineEvent(action.capitalize(), login(item.get("actor")), item["created_at"], url, about)


def _commit_page(event: dict[str, Any]) -> str:
    """The commit may be in another repository, which only its address in the API tells."""
    place = (event.get("commit_url") or "").partition("/repos/")[2]
    repo, _, commit = place.rpartition("/commits/")
    return f"{SITE}/{repo}/commit/{commit}" if place else ""
