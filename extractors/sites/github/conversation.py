"""An issue, pull request or discussion in one form, whichever source its parts came from, and how it is written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from extractors._document import Document
from extractors._formats.links import LinkBase
from extractors._formats.markdown import clean_markdown
from extractors._formats.writing import Draft, counted, fence
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments, add_post
from extractors._urls import resolve

SITE = "https://github.com"

_ROLES = ("owner", "member", "collaborator", "maintainer")
_HUNK_LINES = 8
_REFERENCE = re.compile(
    r"""
    https://github\.com/ (?P<repo>[^/]+/[^/]+) /
    (?: (?P<kind>pull|issues|discussions) / (?P<number>\d+) | commit/ (?P<commit>[\da-f]{7}) )
    """,
    re.VERBOSE,
)
_KINDS = {"pull": "pull request", "issues": "issue", "discussions": "discussion"}


class PostBody(NamedTuple):
    """It becomes Markdown only once every request has been answered."""

    text: str = ""
    is_html: bool = False


@dataclass
class Posting:
    anchor: str
    author: str
    time: str
    body: PostBody | None = None
    role: str = ""
    marks: str = ""
    """Such as a review's verdict, or that it is the accepted answer."""
    upvotes: int = 0
    replies: list["Posting"] = field(default_factory=list)

    @property
    def is_review(self) -> bool:
        return self.anchor.startswith("pullrequestreview-")

    @property
    def about(self) -> str:
        role = self.role.lower()
        return facts(
            role in _ROLES and role, day(self.time), self.marks, self.upvotes and counted(self.upvotes, "upvote")
        )


@dataclass
class ReviewThread:
    path: str
    line: str
    hunk: str
    """It ends at the line that is remarked on."""
    remarks: list[Posting]
    is_resolved: bool = False
    is_outdated: bool = False
    """The lines have changed since."""
    anchor: str = ""
    """That of its first remark, which a page names even where it holds the remarks back."""

    @property
    def time(self) -> str:
        return self.remarks[0].time if self.remarks else ""


class TimelineEvent(NamedTuple):
    action: str
    """Such as "Closed" or "Mentioned"."""
    actor: str
    time: str
    url: str = ""
    """The pull request, issue or commit in which it happened."""
    about: str = ""


Entry = Posting | ReviewThread


@dataclass
class Conversation:
    kind: str
    title: str
    opening: Posting
    state: str
    """As its source words it."""
    details: str = ""
    labels: list[str] = field(default_factory=list)
    linked: list[tuple[str, str]] = field(default_factory=list)
    """The address and state of each pull request that is meant to close it."""
    entries: list[Entry] = field(default_factory=list)
    events: list[TimelineEvent] = field(default_factory=list)

    def merge(self, others: Iterable[Entry]) -> None:
        """Add what another source has and this one lacks."""
        known = {entry.anchor: entry for entry in self.entries}
        has_grown = False
        for other in others:
            entry = known.get(other.anchor)
            if entry is None:
                self.entries.append(other)
            elif isinstance(entry, ReviewThread) and isinstance(other, ReviewThread):
                entry.path, entry.line, entry.hunk = other.path, other.line, other.hunk
                entry.is_outdated |= other.is_outdated
                entry.remarks = _united(other.remarks, entry.remarks)
            elif isinstance(entry, Posting) and isinstance(other, Posting):
                entry.author, entry.time = entry.author or other.author, entry.time or other.time
                entry.body = entry.body or other.body
                entry.replies = _united(entry.replies, other.replies)
            has_grown = True
        if has_grown:
            self.entries.sort(key=lambda entry: entry.time)


def _united(preferred: list[Posting], others: list[Posting]) -> list[Posting]:
    by_anchor = {post.anchor: post for post in others} | {post.anchor: post for post in preferred if post.body}
    without_body = [post for post in preferred if post.anchor not in by_anchor]
    return sorted([*by_anchor.values(), *without_body], key=lambda post: post.time)


def write(draft: Draft, conversation: Conversation, url: str, repo: str, number: str) -> Document:
    opening = conversation.opening
    draft.heading(1, f"{conversation.title} (#{number})", opening.anchor)
    draft.add(_summary(draft, conversation, repo))
    draft.add(as_markdown(draft, opening.body, url))
    if conversation.kind == "Pull request":
        draft.add(draft.link("Files changed", f"{SITE}/{repo}/pull/{number}/files"))
    add_entries(draft, conversation.entries, url)
    if conversation.events:
        draft.heading(2, "Events")
        draft.add("\n".join(f"- {_event(draft, event, repo)}" for event in conversation.events))
    author, published = opening.author, day(opening.time)
    return draft.finish("github", title=conversation.title, author=author, published=published, site="GitHub")


def add_entries(draft: Draft, entries: Iterable[Entry], url: str) -> None:
    for entry in entries:
        if isinstance(entry, ReviewThread):
            hunk = "\n".join(entry.hunk.split("\n")[-_HUNK_LINES:])
            about = facts(
                entry.line and f"line {entry.line}", entry.is_resolved and "resolved", entry.is_outdated and "outdated"
            )
            add_post(draft, f"Review of {entry.path or 'a file'}", about, fence(hunk, "diff") if hunk else "")
            if not entry.remarks:
                draft.add("The remarks are missing.")
            _add_replies(draft, entry.remarks, url)
        # A remark on a line comes wrapped in a review that says nothing itself.
        elif not entry.is_review or entry.marks or (entry.body and entry.body.text):
            title = ("Review" if entry.is_review else "Comment") + (f" by {entry.author}" if entry.author else "")
            add_post(draft, title, entry.about, as_markdown(draft, entry.body, url), entry.anchor)
            _add_replies(draft, entry.replies, url)


def _add_replies(draft: Draft, posts: list[Posting], url: str) -> None:
    for post in posts:
        # Links from the list of changed files name a remark without the prefix.
        anchors = post.anchor, post.anchor.removeprefix("discussion_")
        markdown = as_markdown(draft, post.body, url)
        add_comments(draft, [Comment(0, post.author or "someone", post.about, markdown, anchors)])


def as_markdown(draft: Draft, body: PostBody | None, url: str) -> str:
    """What someone wrote, with its headings below ours and without its hidden template text."""
    if body is None:
        return ""
    if body.is_html:
        return draft.from_html(body.text, url, below=2)
    cleaned = clean_markdown(body.text, LinkBase(url), draft.options, below=2)
    draft.notes += cleaned.notes
    return cleaned.markdown


def _summary(draft: Draft, conversation: Conversation, repo: str) -> str:
    state = escape(conversation.state)
    endings = [event for event in conversation.events if event.action in ("Closed", "Merged")]
    # A merge is followed by a closing that names nothing, and an earlier closing may have been undone.
    ending = next((event for event in endings if event.action == "Merged"), endings[-1] if endings else None)
    if ending and ending.url and conversation.state.lower().startswith(("closed", "merged")):
        state += f" {'of' if state.endswith('duplicate') else 'in'} {_reference(draft, ending.url, repo)}"
    linked = [_with_facts(_reference(draft, url, repo), about) for url, about in conversation.linked]
    opening = conversation.opening
    return facts(
        escape(f"{conversation.kind} by {opening.author or 'ghost'}"),
        day(opening.time),
        state,
        escape(conversation.details),
        linked and f"linked: {', '.join(linked)}",
        conversation.labels and escape(f"labels: {', '.join(conversation.labels)}"),
    )


def _event(draft: Draft, event: TimelineEvent, repo: str) -> str:
    who = escape(event.action + (f" by {event.actor}" if event.actor else ""))
    where = f" in {_reference(draft, event.url, repo)}" if event.url else ""
    return _with_facts(who + where, facts(day(event.time), event.about))


def _with_facts(markdown: str, about: str) -> str:
    return f"{markdown} ({escape(about)})" if about else markdown


def _reference(draft: Draft, url: str, repo: str) -> str:
    """A link that says what it leads to, such as "pull request #12"."""
    url = resolve(SITE, url)
    if not (found := _REFERENCE.match(url)):
        return draft.link(url, url)
    elsewhere = "" if found["repo"].lower() == repo.lower() else found["repo"]
    if found["commit"]:
        return draft.link(f"commit {elsewhere}{'@' if elsewhere else ''}{found['commit']}", url)
    return draft.link(f"{_KINDS[found['kind']]} {elsewhere}#{found['number']}", url)
