"""Hands the posts that selection found in a page to the writer of all threads."""

from typing import Literal, NamedTuple, TypeAlias

from selectolax.lexbor import LexborHTMLParser

from extractors._document import ExtractOptions
from extractors._html.writer import Written, write
from extractors._markup import MarkdownBuilder, lower_headings
from extractors._threads import Comment, add_comments, add_opening, add_post

PostKind: TypeAlias = Literal["opening", "post", "comment"]


class PostMarkup(NamedTuple):
    kind: PostKind
    depth: int
    author: str
    about: str
    html: str
    anchor: str


def append_posts(lead: Written, posts: list[PostMarkup], base_url: str, options: ExtractOptions) -> Written:
    """`lead`, which is the thread's title or the article that is commented on, followed by `posts`."""
    draft = MarkdownBuilder()
    draft.add_located(*lead)
    has_headed_posts = any(post.kind == "post" for post in posts)
    comments: list[Comment] = []
    for post in posts:
        body = _write_body(post, base_url, options)
        anchors = [post.anchor] if post.anchor else []
        if post.kind == "comment":
            author = post.author or "anonymous"
            comments.append(Comment(post.depth, author, post.about, body.markdown, (*anchors, *body.anchors)))
            continue
        _add_remarks(draft, comments)
        comments = []
        if post.kind == "opening":
            add_opening(draft, post.author, post.about, "", *anchors)
        else:
            add_post(draft, post.author or "Post", post.about, "", *anchors)
        draft.add_located(body.markdown, dict.fromkeys(anchors, 0) | body.anchors)
    if has_headed_posts:
        _add_remarks(draft, comments)
    elif comments:
        draft.heading(2, "Comments")
        add_comments(draft, comments)
    return Written(draft.markdown, draft.anchors)


def _add_remarks(draft: MarkdownBuilder, comments: list[Comment]) -> None:
    """Comments on one post among several, which stay in that post's section."""
    if comments:
        draft.add("Comments:")
        add_comments(draft, comments)


def _write_body(post: PostMarkup, base_url: str, options: ExtractOptions) -> Written:
    html = lower_headings(post.html, 1 if post.kind == "opening" else 2)
    body = LexborHTMLParser(f"<body>{html}").body
    return write(body, base_url, options) if body is not None else Written("", {})
