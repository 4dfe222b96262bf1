"""A Reddit thread, from its Atom feed. Its JSON needs a key, and its pages are behind a bot check."""

from extractors._formats.writing import Draft
from extractors._markup import day
from extractors._threads import Comment, add_comments, add_opening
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
