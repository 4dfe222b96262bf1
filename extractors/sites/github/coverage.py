"""Signs that a conversation's page has posts which the rule did not find, as it would after a change of design."""

from typing import TYPE_CHECKING

from extractors.sites._nodes import text_of
from extractors.sites.github.conversation import Entry, Posting, ReviewThread

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_KNOWN = ".comment-body, .js-comment-body, .react-issue-comment, [partial-name=automated-review-comment]"
_NOT_POSTS = "form, dialog, details-dialog, .previewable-comment-form, .js-preview-body, .js-commit-details"
_UNKNOWN_TEXTS = f".markdown-body:not({_KNOWN}, {_NOT_POSTS}):not(*:is({_KNOWN}, {_NOT_POSTS}) *):not(:has({_KNOWN}))"
_COUNTERS = (
    "#conversation_tab_counter, nav a[href*='/pull/']:has(.octicon-comment-discussion) [data-component=CounterLabel]"
)


def posts_of(entries: list[Entry]) -> list[Posting]:
    threads = (entry.remarks if isinstance(entry, ReviewThread) else [entry, *entry.replies] for entry in entries)
    return [post for thread in threads for post in thread]


def has_unknown_posts(root: "LexborNode") -> bool:
    """Whether someone's text stands outside all the markup that the rule reads."""
    return any(map(text_of, root.css(_UNKNOWN_TEXTS)))


def has_fewer_than_counted(root: "LexborNode", entries: list[Entry]) -> bool:
    """A pull request's tab counts its comments, its remarks on lines, and the reviews that have a text."""
    counted = text_of(root, _COUNTERS).replace(",", "").removesuffix("+")
    found = sum(bool(post.body or not post.is_review) for post in posts_of(entries))
    return counted.isdecimal() and found < int(counted)
