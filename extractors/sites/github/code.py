"""A repository's front page, folders and files."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from extractors._errors import NoContent
from extractors._formats import sniff
from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft
from extractors.sites._files import add_listing, add_readme, read_file
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, SourceRequest, Steps, Target
from extractors.sites.github.api import RAW, WEB, ask, get

_MOST_ENTRIES = 1_000  # The API lists no more of one folder.
_MOST_SLASHES_IN_BRANCH = 3


def read_repository(target: Target, repo: str) -> DocumentSteps:
    """The README comes from the file server, which spends none of the API's sixty keyless requests an hour."""
    try:
        reply = yield SourceRequest(RAW, f"{repo}/HEAD/README.md")
    except SourceFailed:
        return (yield from read_tree(target, repo, ()))
    if _is_link(reply.body):
        return (yield from read_tree(target, repo, ()))
    document = read_file(reply, _link_base(repo, "HEAD/README.md"), target, "GitHub")
    note = f"This is the README. The files are listed at {WEB}/{repo}/tree/HEAD."
    anchors = {**document.anchors, "readme": 0}
    return replace(document, title=unquote(repo), anchors=anchors, notes=(*document.notes, note))


def read_blob(target: Target, repo: str, place: str) -> DocumentSteps:
    """`place` is the branch and the path. The file server itself finds where a branch with slashes ends."""
    try:
        reply = yield SourceRequest(RAW, f"{repo}/{place}")
    except SourceFailed as failure:
        if failure.status != 404:
            raise
        # A folder, or a private file that the operator's token may open.
        return (yield from read_tree(target, repo, tuple(place.split("/"))))
    return read_file(reply, _link_base(repo, place), target, "GitHub")


def read_tree(target: Target, repo: str, place: tuple[str, ...]) -> DocumentSteps:
    ref, path, entries = yield from _contents(repo, place)
    if isinstance(entries, dict):
        if entries["type"] != "file":
            return None
        reply = yield from _raw_through_api(repo, ref, path)
        if sniff(reply.body, "", "") == "pdf":
            # A PDF is fetched again by its reply's address, at which the API would then give its JSON record.
            reply = yield SourceRequest(RAW, f"{repo}/{ref}/{path}")
        return read_file(reply, _link_base(repo, f"{ref}/{path}", ref), target, "GitHub")
    draft, title = Draft(target.options), unquote(f"{repo}/{path}".rstrip("/"))
    draft.heading(1, title)
    add_listing(draft, [(entry["name"], entry["type"] == "dir", entry["html_url"]) for entry in entries])
    if len(entries) >= _MOST_ENTRIES:
        draft.notes.append(f"GitHub lists only the first {_MOST_ENTRIES:,} entries of a folder.")
    readmes = [e["path"] for e in entries if e["type"] != "dir" and e["name"].lower().partition(".")[0] == "readme"]
    if readmes:
        readme = quote(min(readmes, key=lambda name: (name.count("."), not name.endswith(".md"))))
        try:
            reply = yield from _raw_through_api(repo, ref, readme)
            add_readme(draft, reply, _link_base(repo, f"{ref}/{readme}", ref), target)
        except SourceFailed as failure:
            draft.notes.append(f"The README is missing, because {failure}.")
        except NoContent:
            draft.notes.append("The README is empty or not text.")
    return draft.finish("github", title=title, site="GitHub")


def _contents(repo: str, place: tuple[str, ...]) -> Steps[tuple[str, str, Any]]:
    """An address does not show where `release/1.2/docs` turns from branch to path, so each split is tried."""
    cut = 1
    while True:
        ref, path = "/".join(place[:cut]) or "HEAD", "/".join(place[cut:])
        try:
            return ref, path, (yield from get(_contents_path(repo, ref, path)))
        except SourceFailed as failure:
            if failure.status != 404 or cut >= min(len(place), _MOST_SLASHES_IN_BRANCH + 1):
                raise
        cut += 1


def _contents_path(repo: str, ref: str, path: str) -> str:
    query = "" if ref == "HEAD" else f"?ref={quote(unquote(ref), safe='')}"
    return f"repos/{repo}/contents/{path}".rstrip("/") + query


def _raw_through_api(repo: str, ref: str, path: str) -> Steps[SourceReply]:
    """Unlike the file server, the API follows symbolic links and accepts the token."""
    return (yield ask(_contents_path(repo, ref, path), "application/vnd.github.raw+json"))


def _is_link(body: bytes) -> bool:
    """The file server gives a symbolic link's target as its content."""
    return len(body) < 200 and len(body.split()) <= 1


def _link_base(repo: str, place: str, ref: str = "") -> LinkBase:
    pages = f"{WEB}/{repo}/blob/"
    return LinkBase(pages + place, pages + (ref or place.partition("/")[0]), (pages, f"{RAW.base}/{repo}/"))
