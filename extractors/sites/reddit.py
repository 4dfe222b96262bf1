"""A Reddit thread: from its JSON where that is still served without a key, and otherwise from its Atom feed."""

from collections.abc import Iterator
from typing import Any

from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, facts
from extractors._threads import Comment, add_comments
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
    try:
        listings = (yield SourceRequest(SITE, f"{path}.json?raw_json=1&limit={MAX_COMMENTS}")).json()
    except (SourceFailed, ValueError):
        return (yield from _read_feed(target, path))
    draft, post = Draft(target.options), listings[0]["data"]["children"][0]["data"]
    draft.add(f"# {draft.link(post['title'], None if post.get('is_self') else post.get('url'))}")
    draft.add(escape(facts(f"By {post['author']} in r/{post['subreddit']}", _about(post))))
    draft.add(draft.from_html(post.get("selftext_html") or "", target.url, below=1))
    if comments := list(_walk(draft, listings[1], target.url)):
        draft.heading(2, "Comments")
    add_comments(draft, comments)
    published = day(post["created_utc"])
    return draft.finish("reddit", title=post["title"], author=post["author"], published=published, site="Reddit")


def _walk(draft: Draft, listing: dict[str, Any], url: str) -> Iterator[Comment]:
    waiting = [(0, child) for child in reversed(listing["data"]["children"])]
    folded = 0
    while waiting:
        depth, child = waiting.pop()
        data = child["data"]
        if child["kind"] == "more":
            folded += data["count"] or 1  # "Continue this thread" has a count of 0.
            continue
        body = draft.from_html(data["body_html"], url, below=2)
        yield Comment(depth, data["author"], _about(data), body, (data["id"], f"t1_{data['id']}"))
        if data.get("replies"):
            waiting += [(depth + 1, reply) for reply in reversed(data["replies"]["data"]["children"])]
    if folded:
        draft.omit(f"Reddit folded away at least {counted(folded, 'more comment')}.")


def _about(post: dict[str, Any]) -> str:
    return facts(day(post["created_utc"]), not post.get("score_hidden") and f"score {post['score']}")


def _read_feed(target: Target, path: str) -> DocumentSteps:
    from extractors._formats.feed import parse_feed

    feed = parse_feed(decode((yield SourceRequest(SITE, f"{path}.rss?limit={MAX_COMMENTS}")).body, "charset=utf-8"))
    if feed is None or not feed.entries:
        raise SourceFailed("Reddit refused both its JSON and its feed")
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
    draft.add(escape(facts(f"By {post.author}", post.about)))
    draft.add(post.markdown)
    if comments:
        draft.heading(2, "Comments")
    add_comments(draft, comments)
    draft.omit("This is the thread's feed, which has no scores or nesting and may lack some comments.")
    return draft.finish("reddit", title=title, author=post.author, published=post.about, site="Reddit")
