"""An issue from the data in its page, which holds the start of the timeline, and often its end."""

from typing import Any

from extractors._markup import facts
from extractors.sites._nodes import attribute_of, html_of
from extractors.sites.github.api import login
from extractors.sites.github.conversation import Conversation, PostBody, Posting, TimelineEvent
from extractors.sites.github.pages import ServedPage, nodes, without_tags

# Each kind of event that is shown, with its action and the fields that may name where it happened.
_EVENTS = {
    "ClosedEvent": ("Closed", "closer", "duplicateOf"),
    "ReopenedEvent": ("Reopened",),
    "CrossReferencedEvent": ("Mentioned", "source", "innerSource"),
    "ReferencedEvent": ("Mentioned", "commit"),
}


def read_issue_data(page: ServedPage, number: str) -> tuple[Conversation, int] | None:
    """The issue, and how many items of its timeline the page leaves out."""
    issue = page.find("frontTimelineItems", "title")
    # A page that a browser saved after following a link may still carry the issue before.
    if issue is None or str(issue["number"]) != number:
        return None
    front, back = issue["frontTimelineItems"], issue.get("backTimelineItems")
    # In a short timeline the two ends overlap.
    items = list({_identity(item): item for item in [*nodes(front), *nodes(back)]}.values())
    if any(item.get("body") and item["__typename"] != "IssueComment" for item in items):
        raise LookupError("The timeline has a new kind of post.")
    linked = [*nodes(issue.get("linkedPullRequests")), *nodes(issue.get("closedByPullRequestsReferences"))]
    conversation = Conversation(
        kind="Issue",
        title=issue["title"],
        opening=_posting(issue, "issue-"),
        state=state_of(issue).capitalize(),
        labels=[label["name"] for label in nodes(issue.get("labels"))],
        linked=list({pull["url"]: state_of(pull) for pull in linked if "url" in pull}.items()),
        entries=[_posting(item, "issuecomment-") for item in items if item["__typename"] == "IssueComment"],
        events=[_event(item) for item in items if item["__typename"] in _EVENTS],
    )
    loaded_later = _loaded_later(page, conversation)
    conversation.merge(loaded_later)
    is_whole = (front.get("pageInfo") or {}).get("hasNextPage") is False and bool(items)
    return conversation, 0 if is_whole else max(front["totalCount"] - len(items) - len(loaded_later), 0)


def _loaded_later(page: ServedPage, conversation: Conversation) -> list[Posting]:
    """A page that a browser ran also shows the comments that its scripts have fetched since."""
    known = {entry.anchor for entry in conversation.entries}
    posts = []
    for box in page.root.css(".react-issue-comment"):
        link = attribute_of(box, "a[href*='#issuecomment-']:has(relative-time)", "href")
        anchor = attribute_of(box, "[id^=issuecomment-]", "id") or link.partition("#")[2]
        if anchor and anchor not in known and (body := box.css_first(".markdown-body")) is not None:
            author = attribute_of(box, "[data-testid=avatar-link]", "href").rpartition("/")[2]
            time = attribute_of(box, "relative-time", "datetime")
            posts.append(Posting(anchor, author, time, PostBody(html_of(body), is_html=True)))
    return posts


def state_of(item: dict[str, Any]) -> str:
    """Of an issue or a pull request."""
    state = (item.get("pullRequestState") or item.get("state") or "").lower()
    if state == "closed" and item.get("stateReason"):
        return f"closed as {item['stateReason'].lower().replace('_', ' ')}"
    return "draft" if state == "open" and item.get("isDraft") else state


def title_of(item: dict[str, Any]) -> str:
    marked_up = next((value for key, value in item.items() if key.lower().endswith("titlehtml")), "")
    return item.get("title") or without_tags(marked_up)


def _identity(item: dict[str, Any]) -> object:
    return item.get("id") or item.get("url") or (item["__typename"], item.get("databaseId"), item.get("createdAt"))


def _posting(post: dict[str, Any], anchor_prefix: str) -> Posting:
    reactions = {group["content"]: group["reactors"]["totalCount"] for group in post.get("reactionGroups") or ()}
    fragment = (post.get("url") or "").partition("#")[2]
    return Posting(
        anchor=fragment or f"{anchor_prefix}{post.get('databaseId', '')}",
        author=login(post["author"]),
        time=post["createdAt"],
        body=PostBody(post["body"]) if post.get("body") else _body_as_html(post),
        role=post.get("authorAssociation") or "",
        marks="hidden by a moderator" if post.get("isHidden") else "",
        upvotes=reactions.get("THUMBS_UP", 0),
    )


def _body_as_html(post: dict[str, Any]) -> PostBody:
    if "body" not in post and "bodyHTML" not in post:
        raise LookupError("The text of a post has a new name.")
    return PostBody(post.get("bodyHTML") or "", is_html=True)


def _event(item: dict[str, Any]) -> TimelineEvent:
    action, *fields = _EVENTS[item["__typename"]]
    place = {key: value for field in fields for key, value in (item.get(field) or {}).items()}
    about = facts(state_of(place), title_of(place))
    return TimelineEvent(action, login(item.get("actor")), item.get("createdAt") or "", place.get("url") or "", about)
