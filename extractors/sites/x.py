"""A post on X, from the oEmbed service that other sites show posts with."""

from datetime import datetime
from urllib.parse import urlencode

from extractors._formats.writing import Draft
from extractors._threads import add_opening
from extractors.sites._nodes import html_of, parse_html, text_of
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceRequest, Target

OEMBED = SOURCES["x"]


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case (user, "status", number, *_) | (user, "web", "status", number) if number.isdecimal():
            return _read_post(target, user, number)
    return None


def _read_post(target: Target, user: str, number: str) -> DocumentSteps:
    query = urlencode({"url": f"https://twitter.com/{user}/status/{number}", "omit_script": "true", "lang": "en"})
    embed = (yield SourceRequest(OEMBED, f"oembed?{query}", {"Accept": "application/json"})).json()
    quotation = parse_html(embed["html"])
    if (post := quotation.css_first("blockquote > p")) is None:
        return None
    draft = Draft(target.options)
    author = f"{embed['author_name']} (@{embed['author_url'].rpartition('/')[2]})"
    published = _date(text_of(quotation, "blockquote > a:last-of-type"))
    draft.heading(1, title := f"Post by {author}")
    add_opening(draft, "", published, draft.from_html(html_of(post), target.url))
    draft.notes.append("X gives only the text of this one post, without its thread, replies or pictures.")
    # What is cut ends in an ellipsis, which links to pictures may follow.
    if post.text(deep=False).rstrip().endswith("…"):
        draft.omit("X may have cut the post short.")
    return draft.finish("x", title=title, author=author, published=published, site="X")


def _date(written: str) -> str:
    try:
        return datetime.strptime(written, "%B %d, %Y").date().isoformat()
    except ValueError:
        return ""
