"""Issues and pull requests: what the page holds, then the API for what it lacks."""

from extractors._formats.writing import Draft
from extractors.sites._rule import DocumentSteps, SourceFailed, Steps, Target
from extractors.sites.github import from_api
from extractors.sites.github.api import PagedList, get
from extractors.sites.github.conversation import Conversation, Entry, Posting, write
from extractors.sites.github.coverage import has_fewer_than_counted, has_unknown_posts, posts_of
from extractors.sites.github.from_data import read_issue_data
from extractors.sites.github.from_markup import read_timeline
from extractors.sites.github.held_back import describe, held_back, holds_back_comments, load_held_back
from extractors.sites.github.pages import ServedPage, get_page, unknown_form


def read_issue(target: Target, repo: str, number: str) -> DocumentSteps:
    """An address of either kind leads to the other if the number is the other's."""
    draft = Draft(target.options)
    try:
        page = yield from get_page(target)
        conversation = yield from _from_page(draft, page, repo, number)
    except (SourceFailed, LookupError, TypeError, ValueError):
        conversation = yield from _from_api(draft, repo, number)
    return write(draft, conversation, target.url, repo, number)


def _from_page(draft: Draft, page: ServedPage, repo: str, number: str) -> Steps[Conversation]:
    if (issue := read_issue_data(page, number)) is None:
        return (yield from _from_timeline(draft, page, repo, number))
    conversation, left_out = issue
    if left_out:
        comments, cause = yield from from_api.get_comments(repo, number)
        conversation.merge(comments)
        if cause:
            draft.omit(f"Up to {left_out} comments and events after the first few are missing, because {cause}.")
        elif conversation.state.startswith("Closed") and not any(e.action == "Closed" for e in conversation.events):
            yield from _add_events(draft, conversation, repo, number)
    return conversation


def _from_timeline(draft: Draft, page: ServedPage, repo: str, number: str) -> Steps[Conversation]:
    if (conversation := read_timeline(page, number)) is None:
        raise unknown_form()
    is_folded = bool(held_back(page.root))
    if not (is_folded or _lacks_posts(page, conversation)):
        return conversation
    # Folded review threads are the usual gap, and take only one of the API's three lists.
    is_unread = any(post in conversation.entries for post in _unread(conversation.entries))
    needs_comments = not is_folded or is_unread or holds_back_comments(page.root) or has_unknown_posts(page.root)
    is_pull = conversation.kind == "Pull request"
    entries, cause = yield from _get_entries(
        repo, number, comments=needs_comments, reviews=needs_comments and is_pull, threads=is_pull
    )
    if cause:
        yield from load_held_back(page.root)
        conversation = read_timeline(page, number) or conversation
    conversation.merge(entries)
    if cause and (held_back(page.root) or _lacks_posts(page, conversation)):
        draft.omit(f"Part of the conversation is missing ({describe(page.root) or 'some comments'}), because {cause}.")
    return conversation


def _lacks_posts(page: ServedPage, conversation: Conversation) -> bool:
    entries = conversation.entries
    return bool(_unread(entries)) or has_unknown_posts(page.root) or has_fewer_than_counted(page.root, entries)


def _unread(entries: list[Entry]) -> list[Posting]:
    """The posts that the page names, but whose text was not found in it."""
    return [post for post in posts_of(entries) if post.body is None and not post.is_review and not post.marks]


def _from_api(draft: Draft, repo: str, number: str) -> Steps[Conversation]:
    issue = yield from get(f"repos/{repo}/issues/{number}")
    conversation, is_pull = from_api.conversation_of(issue), bool(issue.get("pull_request"))
    entries, cause = yield from _get_entries(
        repo, number, comments=issue["comments"] > 0, reviews=is_pull, threads=is_pull
    )
    conversation.merge(entries)
    if cause:
        draft.omit(f"Some comments{' or reviews' if is_pull else ''} are missing, because {cause}.")
    elif issue["state"] == "closed" and not is_pull:
        yield from _add_events(draft, conversation, repo, number)
    return conversation


def _add_events(draft: Draft, conversation: Conversation, repo: str, number: str) -> Steps[None]:
    events, cause = yield from from_api.get_events(repo, number)
    conversation.events = events or conversation.events
    if cause:
        draft.notes.append(f"What closed the issue may not be shown, because {cause}.")


def _get_entries(repo: str, number: str, *, comments: bool, reviews: bool, threads: bool) -> Steps[PagedList]:
    entries: list[Entry] = []
    cause = ""
    lists = (from_api.get_comments, comments), (from_api.get_reviews, reviews), (from_api.get_review_threads, threads)
    for get_list, is_wanted in lists:
        if is_wanted:
            more, cut_short = yield from get_list(repo, number)
            entries += more
            cause = cause or cut_short
    return PagedList(entries, cause)
