"""A gist's files and comments."""

import re

from extractors._formats.writing import Draft, fence
from extractors._markup import day
from extractors._threads import add_post
from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.github.api import get, get_all, login
from extractors.sites.github.conversation import PostBody, as_markdown

_GIST = re.compile(r"\d+|[\da-f]{20,32}")
_REVISION = re.compile(r"[\da-f]{40}")


def read(target: Target) -> DocumentSteps | None:
    match target.parts:
        case (gist,) | (_, gist) if _GIST.fullmatch(gist):
            return _read_gist(target, gist, "")
        case (_, gist, revision) if _GIST.fullmatch(gist) and _REVISION.fullmatch(revision):
            return _read_gist(target, gist, revision)
    return None


def _read_gist(target: Target, gist_id: str, revision: str) -> DocumentSteps:
    draft = Draft(target.options)
    gist = yield from get(f"gists/{gist_id}/{revision}".rstrip("/"))
    title = gist.get("description") or next(iter(gist["files"]), gist_id)
    draft.heading(1, title)
    for name, file in gist["files"].items():
        content, language = file.get("content", ""), file.get("language") or ""
        draft.heading(2, name, "file-" + re.sub(r"[^\w]+", "-", name.lower()).strip("-"))
        if file.get("encoding") == "base64":
            draft.add("This file is binary.")
        else:
            is_prose = language == "Markdown"
            draft.add(as_markdown(draft, PostBody(content), target.url) if is_prose else fence(content, language))
        if file.get("truncated"):
            draft.add(draft.link("The whole file", file["raw_url"]))
            draft.omit("GitHub's API cuts files short at one megabyte; each is followed by a link to it.")
    if gist.get("truncated"):
        draft.omit("GitHub's API lists only the first 300 files of a gist.")
    if gist.get("comments"):
        comments, cause = yield from get_all(f"gists/{gist_id}/comments")
        if cause:
            draft.omit(f"Only {len(comments)} of {gist['comments']} comments are shown, because {cause}.")
        for comment in comments:
            body, anchor = as_markdown(draft, PostBody(comment["body"]), target.url), f"gistcomment-{comment['id']}"
            add_post(draft, f"Comment by {login(comment['user'])}", day(comment["created_at"]) or "", body, anchor)
    author, published = login(gist.get("owner")), day(gist.get("created_at"))
    return draft.finish("github", title=title, author=author, published=published, site="GitHub")
