"""A discussion, with its replies and its accepted answer."""

from typing import TYPE_CHECKING

from extractors._formats.writing import Draft
from extractors._markup import facts
from extractors.sites._nodes import attribute_of, closest, has_class, text_of
from extractors.sites._rule import DocumentSteps, SourceFailed, Steps, Target
from extractors.sites.github import from_api
from extractors.sites.github.api import get
from extractors.sites.github.conversation import Conversation, Entry, Posting, write
from extractors.sites.github.coverage import posts_of
from extractors.sites.github.from_markup import body_of, title_in
from extractors.sites.github.held_back import describe, held_back, load_held_back
from extractors.sites.github.pages import get_page, unknown_form

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_COMMENT = "discussion-timeline-item"
_REPLY = "discussion-nested-comment-timeline-item"
_TEXTS = ":is(.js-comment-body, .markdown-body):not(form *, dialog *, .js-preview-body)"


def read_discussion(target: Target, repo: str, number: str) -> DocumentSteps:
    """`repo` is "orgs/NAME" for an organisation's discussion, which the API knows by no such name."""
    draft = Draft(target.options)
    try:
        root = (yield from get_page(target)).root
        conversation = _read(root)
    except SourceFailed:
        if repo.startswith("orgs/"):
            raise
        return write(draft, (yield from _from_api(draft, repo, number)), target.url, repo, number)
    if held_back(root):
        comments: list[Entry] = []
        cause = "GitHub's page did not load them"
        if not repo.startswith("orgs/"):
            comments, cause = yield from from_api.get_discussion_comments(repo, number)
        if cause or len(posts_of(comments)) <= len(posts_of(conversation.entries)):
            yield from load_held_back(root)
            conversation = _read(root)
            if held_back(root):
                cause = cause or "GitHub's API did not list them"
                draft.omit(f"Part of the discussion is missing ({describe(root)}), because {cause}.")
        conversation.merge(comments)
    return write(draft, conversation, target.url, repo, number)


def _from_api(draft: Draft, repo: str, number: str) -> Steps[Conversation]:
    discussion = yield from get(f"repos/{repo}/discussions/{number}")
    comments, cause = yield from from_api.get_discussion_comments(repo, number)
    if cause:
        draft.omit(f"Some comments are missing, because {cause}.")
    answer = (discussion.get("answer_html_url") or "").partition("#")[2]
    for post in (post for comment in comments for post in (comment, *comment.replies) if post.anchor == answer):
        post.marks = "accepted answer"
    state = facts(discussion.get("state"), answer and "answered")
    opening = from_api.posting_of(discussion, "discussion-")
    return Conversation("Discussion", discussion["title"], opening, state, entries=comments)


def _read(root: "LexborNode") -> Conversation:
    posts: list[Posting] = []
    seen = set()
    for item in root.css(f":is(.{_COMMENT}, .{_REPLY})"):
        post = _posting(item)
        if post.anchor and post.anchor in seen:
            continue
        seen.add(post.anchor)
        (posts[-1].replies if posts and has_class(item, _REPLY) else posts).append(post)
    title = title_in(root)
    if not title or not posts or posts[0].body is None:
        raise unknown_form()
    # A comment whose box has a new name would be passed over.
    if any(closest(body, _is_item) is None for body in root.css(_TEXTS)):
        raise unknown_form()
    opening, *comments = posts
    # The opening post quotes the start of the answer, with its badge.
    is_answered = any("answer" in post.marks for comment in comments for post in (comment, *comment.replies))
    header = root.css_first("#partial-discussion-header")
    is_closed = header is not None and any("Closed" in text_of(state) for state in header.css(".State"))
    category = text_of(header, "a[href*='/discussions/categories/']")
    return Conversation(
        kind="Discussion",
        title=title,
        opening=opening,
        state=facts(is_closed and "Closed", is_answered and "Answered"),
        details=category and f"category: {category}",
        entries=[*opening.replies, *comments],
    )


def _posting(item: "LexborNode") -> Posting:
    head, body = _own(item, ".timeline-comment-header-text"), _own(item, ".js-comment-body") or _own(item, _TEXTS)
    target = _own(item, ":is([id^=discussioncomment-], .discussions-timeline-scroll-target[id])")
    return Posting(
        anchor="" if target is None else (target.id or "").removesuffix("-permalink"),
        author=text_of(head, ":is(a[data-hovercard-type=user], .author, a[href^='/apps/'])"),
        time=attribute_of(head, "relative-time", "datetime"),
        body=None if body is None else body_of(body),
        role=text_of(head, ".Label"),
        marks=facts(
            _own(item, ".discussion-footer-answered-badge") is not None and "accepted answer",
            body is None and (text_of(_own(item, ".minimized-comment .timeline-comment-header-text")) or "no text"),
        ),
    )


def _is_item(node: "LexborNode") -> bool:
    return has_class(node, _COMMENT, _REPLY)


def _own(item: "LexborNode", selector: str) -> "LexborNode | None":
    """The first match that belongs to this comment, and not to a reply inside it."""
    for found in item.css(selector):
        owner = found if found.mem_id == item.mem_id else closest(found, _is_item)
        if owner is not None and owner.mem_id == item.mem_id:
            return found
    return None
