"""How every discussion is written, whether it comes from a page's markup or from a site's API.

Posts stand under headings, so that the outline lists them and a passage names its author. Comments and their
replies are nested lists, which cannot be mistaken for the quotations inside a post.
"""

from collections.abc import Iterable
from typing import NamedTuple

from extractors._markup import MarkdownBuilder, escape, facts

_DEEPEST = 7  # Markdown parsers give up on deeper lists. Below this, "reply to" alone shows the nesting.


class Comment(NamedTuple):
    depth: int
    author: str
    about: str
    markdown: str
    anchors: tuple[str, ...] = ()


def add_opening(draft: MarkdownBuilder, author: str, about: str, markdown: str, *anchors: str) -> None:
    """The post that starts a discussion, which stands under the discussion's own title."""
    draft.add(escape(facts(author and f"By {author}", about)), *anchors)
    draft.add(markdown, *anchors)


def add_post(draft: MarkdownBuilder, title: str, about: str, markdown: str, *anchors: str) -> None:
    draft.heading(2, f"{title} ({about})" if about else title, *anchors)
    draft.add(markdown)


def add_comments(draft: MarkdownBuilder, comments: Iterable[Comment]) -> None:
    """`comments` come in reading order, each after its parent."""
    authors: list[str] = []
    for comment in comments:
        del authors[comment.depth :]
        about = facts(comment.about, len(authors) > _DEEPEST and f"reply to {authors[-1]}")
        indent = "  " * min(len(authors), _DEEPEST)
        # The byline ends in a colon, or the item would read as a definition.
        byline = f"**{escape(comment.author)}**" + (f" ({escape(about)}):" if about else ":")
        body = "\n".join(f"{indent}  {line}" if line else "" for line in comment.markdown.strip("\n").split("\n"))
        draft.add(f"{indent}- {byline}\n\n{body}", *comment.anchors)
        authors.append(comment.author)
