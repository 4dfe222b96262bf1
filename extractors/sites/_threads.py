"""How every discussion is written: posts under headings, and nested replies as nested lists."""

from collections.abc import Iterable
from typing import NamedTuple

from extractors._formats.writing import Draft, escape, facts

_DEEPEST = 7  # Markdown parsers give up on deeper lists. Below this, "reply to" alone shows the nesting.


class Comment(NamedTuple):
    depth: int
    author: str
    about: str
    markdown: str
    anchors: tuple[str, ...] = ()


def add_post(draft: Draft, title: str, about: str, markdown: str, *anchors: str) -> None:
    draft.heading(2, f"{title} ({about})" if about else title, *anchors)
    draft.add(markdown)


def add_comments(draft: Draft, comments: Iterable[Comment]) -> None:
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
