"""A pull request, or an issue in the older design, from the markup of its timeline."""

import json
import re
from typing import TYPE_CHECKING

from extractors._markup import facts
from extractors.sites._nodes import attribute_of, closest, has_class, html_of, text_of
from extractors.sites.github.conversation import Conversation, Entry, PostBody, Posting, ReviewThread, TimelineEvent
from extractors.sites.github.diff_tables import file_around, rewrite_code_tables, table_as_diff
from extractors.sites.github.from_data import state_of
from extractors.sites.github.pages import ServedPage

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_THREAD_CLASSES = ("js-resolvable-timeline-thread-container", "review-thread-component")
_BODY_CLASSES = ("comment-body", "js-comment-body")
_PARTS = """:is(
    .comment-body, .js-comment-body, .js-resolvable-timeline-thread-container, .review-thread-component,
    [id^=issue], [id^=pullrequestreview-], [id^=discussion_r], [id^=commitcomment-], .review-comment[id]
)"""
_ANCHOR = re.compile(r"(?:issue-|issuecomment-|pullrequestreview-|commitcomment-|discussion_r|r)\d+")
_VERDICTS = {
    "previously approved these changes": "dismissed",
    "previously requested changes": "dismissed",
    "approved these changes": "approved",
    "requested changes": "changes requested",
    "suggested changes": "changes requested",
}
_ACTIONS = {
    "merged commit": "Merged",
    "closed this": "Closed",
    "reopened this": "Reopened",
    "mentioned this": "Mentioned",
}


def read_timeline(page: ServedPage, number: str) -> Conversation | None:
    root = page.root
    pull = page.find("baseBranch", "headBranch", "title")
    if pull is not None and str(pull.get("number", number)) != number:
        pull = None
    title = pull["title"] if pull else title_in(root)
    entries = read_entries(root)
    opening = entries[0] if entries else None
    if not title or not isinstance(opening, Posting) or opening.anchor.partition("-")[0] not in ("", "issue"):
        return None
    if pull:
        state, branches = state_of(pull), [pull["baseBranch"], pull["headBranch"]]
    else:
        state = state_in(root)
        branches = [
            text_of(branch) for branch in root.css(".gh-header-meta .commit-ref, [data-component=BranchName]")[:2]
        ]
    is_pull = len(branches) == 2 or "Pull Request #" in text_of(root, "title")
    return Conversation(
        kind="Pull request" if is_pull else "Issue",
        title=title,
        opening=opening,
        state=state.capitalize(),
        details=f"from {branches[1]} into {branches[0]}" if len(branches) == 2 else "",
        labels=list(dict.fromkeys(map(text_of, root.css(".js-issue-labels a")))),
        entries=entries[1:],
        events=[event for item in root.css(".TimelineItem-body") if (event := _event(item))],
    )


def title_in(root: "LexborNode") -> str:
    return text_of(root, ".js-issue-title, h1 .markdown-title, [data-component=PH_Title] .markdown-title")


def state_in(root: "LexborNode") -> str:
    return text_of(root, ".gh-header-meta .State, [data-component=StateLabel], [data-status^=pull]").lower()


def read_entries(root: "LexborNode") -> list[Entry]:
    """Comments, reviews and threads, in the page's order. A post that the page holds back has no body."""
    entries: list[Entry] = []
    posts: dict[str, Posting] = {}
    threads: dict[int, ReviewThread] = {}

    def thread_at(box: "LexborNode") -> ReviewThread:
        if box.mem_id not in threads:
            threads[box.mem_id] = _thread(box)
            entries.append(threads[box.mem_id])
        return threads[box.mem_id]

    def place(post: Posting, node: "LexborNode") -> Posting:
        if (box := _thread_around(node)) is None:
            entries.append(post)
        else:
            thread = thread_at(box)
            thread.remarks.append(post)
            thread.anchor = thread.remarks[0].anchor
        return post

    for node in root.css(_PARTS):
        if has_class(node, *_THREAD_CLASSES):
            if closest(node, _is_thread) is None:
                thread_at(node)
        elif _has_anchor(node):
            if (anchor := node.id or "") not in posts:
                posts[anchor] = place(posting_at(node, anchor), node)
        elif has_class(node, *_BODY_CLASSES) and not _is_preview(node):
            holder, body = closest(node, _has_anchor), body_of(node)
            post = None if holder is None else posts.get(holder.id or "")
            if post is None or post.body not in (None, body):
                box = closest(node, lambda up: has_class(up, "timeline-comment", "review-comment")) or node
                post = place(posting_at(box, ""), box)
            post.body = body
    return entries


def posting_at(box: "LexborNode", anchor: str) -> Posting:
    """What the head of a post says. Only a post that a machine wrote has its text there too."""
    post = Posting(
        anchor=anchor,
        author=text_of(box, ".author, h3 strong > a, [data-testid=avatar-name]"),
        time=attribute_of(box, ":is(relative-time, time-ago, time)", "datetime"),
    )
    if post.is_review:
        head = text_of(box, ".TimelineItem-body")[:200]
        post.marks = next((verdict for words, verdict in _VERDICTS.items() if words in head), "")
        return post
    post.role = text_of(box, ".timeline-comment-header .Label")
    if (reason := text_of(box, ".minimized-comment")[:200]).startswith("This comment") and not _has_open_copy(box):
        post.marks = facts("hidden by a moderator", _hidden_as(reason))
    if (data := box.css_first("[partial-name=automated-review-comment] script")) is not None:
        comment = json.loads(data.text())["props"]["comment"]
        post.author = post.author or (comment.get("author") or {}).get("login") or "an automated reviewer"
        post.time = post.time or comment.get("createdAt") or ""
        if comment.get("bodyHTML"):
            post.body = PostBody(comment["bodyHTML"], is_html=True)
        elif comment.get("body"):
            post.body = PostBody(comment["body"])
    elif (shown := box.css_first("[partial-name=automated-review-comment] .markdown-body")) is not None:
        post.body = body_of(shown)
    return post


def body_of(node: "LexborNode") -> PostBody:
    rewrite_code_tables(node)
    return PostBody(html_of(node).strip(), is_html=True)


def _has_open_copy(box: "LexborNode") -> bool:
    """Some designs send every comment with the notice that would replace it."""
    return box.css_first(".minimized-comment.d-none") is not None


def _hidden_as(reason: str) -> str:
    found = re.search(r"marked as ([\w -]+)\.", reason)
    return found[1] if found else ""


def _has_anchor(node: "LexborNode") -> bool:
    return bool(_ANCHOR.fullmatch(node.id or ""))


def _is_thread(node: "LexborNode") -> bool:
    return has_class(node, *_THREAD_CLASSES)


def _is_preview(body: "LexborNode") -> bool:
    """A visitor who is signed in gets a form for each comment."""
    in_form = closest(body, lambda up: has_class(up, "preview-content", "previewable-comment-form"))
    return has_class(body, "js-preview-body") or in_form is not None


def _thread_around(post: "LexborNode") -> "LexborNode | None":
    box = closest(post, _is_thread)
    if box is not None:
        return closest(box, _is_thread) or box
    return post.parent if has_class(post, "review-comment") else None


def _thread(box: "LexborNode") -> ReviewThread:
    table = box.css_first("table.diff-table:not(.comment-body *)")
    # Among the changed files, a thread stands in the row after the line that it is about.
    row = closest(box, lambda up: up.tag == "tr") if table is None else None
    numbered = table if row is None else _previous_row(row)
    numbers = (
        [] if numbered is None else [cell.attrs["data-line-number"] for cell in numbered.css("[data-line-number]")]
    )
    first_hidden = (box.attrs.get("data-hidden-comment-ids") or "").partition(",")[0].strip()
    return ReviewThread(
        path=file_around(box) if row is not None else _path_in_head(box),
        line=next((number for number in reversed(numbers) if number and number.isdecimal()), ""),
        hunk="" if table is None else table_as_diff(table),
        remarks=[],
        is_resolved=box.attrs.get("data-resolved") == "true",
        is_outdated=any(text_of(label) == "Outdated" for label in box.css(".Label")),
        anchor=f"discussion_r{first_hidden}" if first_hidden else "",
    )


def _path_in_head(box: "LexborNode") -> str:
    link = box.css_first("a.text-mono") or box.css_first("a[href*='#diff-']") or box.css_first("a")
    if link is None or has_class(link, "author"):
        return ""
    # A long path is shown without its start.
    return link.attrs.get("title") or text_of(link)


def _previous_row(row: "LexborNode") -> "LexborNode | None":
    from extractors._html.parsing.tree import previous_element

    return previous_element(row)


def _event(item: "LexborNode") -> TimelineEvent | None:
    if item.css_first(":is(.comment-body, .js-comment-body, .js-commit-details, code .markdown-title)") is not None:
        return None
    actor, words = text_of(item, ".author"), text_of(item)
    said = words.partition(actor)[2].strip().removeprefix("bot").removeprefix("Bot").strip() if actor else ""
    action = next((action for start, action in _ACTIONS.items() if said.startswith(start)), None)
    if action is None:
        return None
    links = item.css(":is(a[href*='/commit/'], a[href*='/pull/'], a[href*='/issues/']):not([href*='#'])")
    url = (links[0].attrs.get("href") or "") if links else ""
    about = text_of(links[0]) if links and action == "Mentioned" else ""
    return TimelineEvent(action, actor, attribute_of(item, "relative-time", "datetime"), url, about)
