"""A topic on any Discourse forum, through its JSON (docs.discourse.org). The page itself has only twenty posts."""

import re
from typing import Any

from extractors._formats.writing import Draft, counted, day, facts
from extractors.sites._rule import Reading, Request, Source, SourceFailed, Target
from extractors.sites._threads import add_post

MAX_POSTS = 320

_BATCH = 20  # What the forum's own client asks for at once.
_TOPIC = re.compile(r"(.*?)/t/(?:(?!\d+(?:/|$))[^/]+/)?(\d+)(?:/(\d{1,6}))?(?:/last|/print)?")
_EVENT = 3  # The `post_type` of lines such as "closed 90 days after the last reply".
_LIKE = 2
# Avatars in quotations, and the file name and size under a picture.
_CLUTTER = re.compile(r'<img (?=[^<>]*?class="avatar")[^<>]*+>|<div class="meta">(?>(?:[^<]++|<(?!/?div))*)</div>')
_EMOJI = re.compile(r'<img (?=[^<>]*?class="emoji)(?>[^<>]*?alt="([^"<>]*+)")[^<>]*+>')


def read(target: Target) -> Reading | None:
    found = _TOPIC.fullmatch("/" + "/".join(target.parts))
    if not found:
        return None
    forum = Source("", target.origin + found[1], "the forum's API")
    return _read_topic(target, forum, found[2], int(found[3] or 1))


def _read_topic(target: Target, forum: Source, number: str, wanted: int) -> Reading:
    draft, headers = Draft(target.options), {"Accept": "application/json"}
    topic = (yield Request(forum, f"t/{number}.json", headers)).json()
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
            posts += (yield Request(forum, f"t/{number}/posts.json?{query}", headers)).json()["post_stream"]["posts"]
        except SourceFailed as failure:
            cause = f"The rest are missing, because {failure}"
            break
    del posts[MAX_POSTS:]  # Any host can claim to be a forum, and send more than was asked for.
    if len(posts) < total:
        draft.notes.append(f"Only {len(posts)} of {total} posts are shown. {cause}.")
    draft.heading(1, topic["title"])
    for post in sorted(posts, key=lambda post: post["post_number"]):
        if post.get("post_type") != _EVENT or post["cooked"]:
            html = _EMOJI.sub(r"\1", _CLUTTER.sub("", post["cooked"]))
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
