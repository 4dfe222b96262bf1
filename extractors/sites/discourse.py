"""A topic on any Discourse forum, through its JSON (docs.discourse.org). The page itself has only twenty posts."""

import re
from typing import Any

from extractors._formats.writing import Draft, counted
from extractors._markup import day, facts
from extractors._threads import add_post
from extractors.sites._registry import SiteSource
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target

MAX_POSTS = 320

_BATCH = 20  # What the forum's own client asks for at once.
_TOPIC = re.compile(
    r"""
    (?P<folder>.*?) /t/
    (?: (?!\d+(?:/|$)) [^/]+/ )?    # the slug, which is never a bare number
    (?P<topic>\d+)
    (?: /(?P<post>\d{1,6}) )?
    (?: /last | /print )?
    """,
    re.VERBOSE,
)
_EVENT = 3  # The `post_type` of lines such as "closed 90 days after the last reply".
_LIKE = 2
# Any host can claim to be a forum, so these patterns never backtrack.
_CLUTTER = re.compile(
    r"""
    <img\ (?=[^<>]*?class="avatar") [^<>]*+ >                    # an avatar in a quotation
    | <div\ class="meta"> (?> (?:[^<]++|<(?!/?div))* ) </div>    # the file name and size under a picture
    """,
    re.VERBOSE,
)
_EMOJI = re.compile(
    r"""
    <img\ (?=[^<>]*?class="emoji)
    (?> [^<>]*? alt="(?P<name>[^"<>]*+)" )
    [^<>]*+ >
    """,
    re.VERBOSE,
)


def read(target: Target) -> DocumentSteps | None:
    found = _TOPIC.fullmatch("/" + "/".join(target.parts))
    if not found:
        return None
    forum = SiteSource("", target.origin + found["folder"], "the forum's API")
    return _read_topic(target, forum, found["topic"], int(found["post"] or 1))


def _read_topic(target: Target, forum: SiteSource, number: str, wanted: int) -> DocumentSteps:
    draft, headers = Draft(target.options), {"Accept": "application/json"}
    topic = (yield SourceRequest(forum, f"t/{number}.json", headers)).json()
    posts = topic["post_stream"]["posts"]
    loaded = {post["id"] for post in posts}
    rest = [int(post) for post in topic["post_stream"].get("stream", ()) if post not in loaded]
    total = max(len(posts) + len(rest), 0 if "stream" in topic["post_stream"] else topic["posts_count"])
    room = max(MAX_POSTS - len(posts), 0)
    # In a very long topic, read on from the post that the address names.
    skip = max(min(wanted - len(posts) - _BATCH, len(rest) - room), 0) if wanted > MAX_POSTS else 0
    rest, cause = rest[skip : skip + room], "Add a post's number to the address to read on from there"
    for at in range(0, len(rest), _BATCH):
        query = "&".join(f"post_ids%5B%5D={post}" for post in rest[at : at + _BATCH])
        try:
            reply = yield SourceRequest(forum, f"t/{number}/posts.json?{query}", headers)
        except SourceFailed as failure:
            cause = f"The rest are missing, because {failure}"
            break
        posts += reply.json()["post_stream"]["posts"]
    del posts[MAX_POSTS:]  # Any host can claim to be a forum, and send more than was asked for.
    if len(posts) < total:
        draft.omit(f"Only {len(posts)} of {total} posts are shown. {cause}.")
    draft.heading(1, topic["title"])
    for post in sorted(posts, key=lambda post: post["post_number"]):
        if post.get("post_type") != _EVENT or post["cooked"]:
            html = _EMOJI.sub(r"\g<name>", _CLUTTER.sub("", post["cooked"]))
            title, own = f"Post {post['post_number']} by {post['username']}", f"post_{post['post_number']}"
            add_post(draft, title, _about(post), draft.from_html(html, target.url, below=2), own)
    author, published = posts[0]["username"], day(posts[0]["created_at"])
    return draft.finish("discourse", title=topic["title"], author=author, published=published, site=target.host)


def _about(post: dict[str, Any]) -> str:
    likes = sum(action.get("count", 0) for action in post.get("actions_summary", ()) if action["id"] == _LIKE)
    return facts(
        post.get("accepted_answer") and "accepted solution",
        day(post["created_at"]),
        post.get("reply_to_post_number") and f"reply to post {post['reply_to_post_number']}",
        likes and counted(likes, "like"),
    )
