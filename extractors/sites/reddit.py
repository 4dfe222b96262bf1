"""A Reddit thread, from its Atom feed. Its JSON needs a key, and its pages are behind a bot check."""

from extractors._document import Document
from extractors._formats import read_as
from extractors._formats.writing import Draft
from extractors._markup import day
from extractors._threads import Comment, add_comments, add_opening
from extractors.sites._nodes import parse_html
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target
from extractors.text import decode

SITE = SOURCES["reddit"]

MAX_COMMENTS = 500


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case ("r" | "u" | "user", _, "comments", post, *rest) | ("comments", post, *rest) if post.isalnum():
            if not target.parts[-1].endswith((".json", ".rss")):
                # A comment's own address ends in its id, after the slug or the word "comment".
                focus = f"/_/{rest[1]}" if len(rest) > 1 and rest[1].isalnum() else ""
                return _read_thread(target, f"comments/{post}{focus}/")
    return None


def _read_thread(target: Target, path: str) -> DocumentSteps:
    reply = yield SourceRequest(SITE, f"{path}.rss?limit={MAX_COMMENTS}")
    from extractors._formats.feed import parse_feed

    feed = parse_feed(decode(reply.body, "charset=utf-8"))
    if feed is None or not feed.entries:
        raise SourceFailed("Reddit refused its feed")
    draft = Draft(target.options)
    post, *comments = [
        Comment(
            0,
            (entry.author or "deleted").removeprefix("/u/"),
            day(entry.published or entry.updated) or "",
            draft.from_html(str(entry.content or ""), target.url, below=2),
            (entry.id or "", (entry.id or "").removeprefix("t1_")),
        )
        for entry in feed.entries
    ]
    title = feed.entries[0].title or ""
    draft.heading(1, title)
    add_opening(draft, post.author, post.about, post.markdown)
    if comments:
        draft.heading(2, "Comments")
    add_comments(draft, comments)
    draft.omit("This is the thread's feed, which has no scores or nesting and may lack some comments.")
    return draft.finish("reddit", title=title, author=post.author, published=post.about, site="Reddit")


def read_page(target: Target, html: str) -> Document | None:
    """A thread in the old design, whose only headings are in the sidebar."""
    if "commentarea" not in html:
        return None
    root = parse_html(html)
    title = root.css_first("#siteTable p.title:has(a.title)")
    if title is None or root.css_first(".commentarea") is None:
        return None
    for sidebar in root.css("body > .side"):
        sidebar.decompose()
    link = title.css_first("a.title")
    assert link is not None
    title.insert_before(parse_html(f"<h1>{link.html}</h1>").css("h1")[0])
    title.decompose()
    return read_as("html", (root.html or "").encode(), target.url, "text/html; charset=utf-8", target.options)
