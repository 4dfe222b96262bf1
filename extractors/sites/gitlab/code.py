"""A project's front page, folders, files and commits."""

from typing import Any
from urllib.parse import quote, unquote, urlencode

from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft, escape_block
from extractors._markup import day, escape, facts
from extractors.sites._diffs import add_diffs, read_diff
from extractors.sites._files import FolderEntry, add_listing, add_readme, choose_readme, read_file
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, Steps, Target
from extractors.sites.gitlab.project import Project

MAX_PAGES = 10
_PAGE_SIZE = 100
_MOST_SLASHES_IN_BRANCH = 3


def read_project(target: Target, project: Project) -> DocumentSteps:
    try:
        record = (yield project.api()).json()
    except SourceFailed as failure:
        if failure.status == 404:
            return None  # A group's address looks like a project's.
        raise
    if not (place := (record.get("readme_url") or "").partition("/-/blob/")[2]):
        branch = record.get("default_branch")
        return (yield from read_tree(target, project, [quote(branch)])) if branch else None
    draft = Draft(target.options)
    draft.add(escape(record.get("description") or ""))
    yield from add_readme(draft, project.web(f"raw/{place}"), _link_base(project, place), target)
    if not draft.markdown:
        return None
    return draft.finish("gitlab", title=record["path_with_namespace"], site="GitLab")


def read_blob(target: Target, project: Project, place: str) -> DocumentSteps:
    reply = yield project.web(f"raw/{place}")
    # GitLab serves HTML files as plain text, so this is its sign-in page.
    if reply.headers.get("content-type", "").startswith("text/html"):
        return None
    return read_file(reply, _link_base(project, place), target, "GitLab")


def read_tree(target: Target, project: Project, place: list[str]) -> DocumentSteps:
    draft = Draft(target.options)
    if (found := (yield from _first_page(project, place))) is None:
        return None
    ref, path, reply = found
    items = reply.json()
    for page in range(2, MAX_PAGES + 2):
        if not reply.headers.get("x-next-page"):
            break
        try:
            if page > MAX_PAGES:
                raise SourceFailed("the folder is very large")
            reply = yield from _get_page(project, ref, path, page)
        except SourceFailed as failure:
            draft.omit(f"Only the first {len(items):,} entries are listed, because {failure}.")
            break
        items += reply.json()
    title = unquote(f"{project.path}/{path}").rstrip("/")
    draft.heading(1, title)
    entries = [_entry(project, ref, item) for item in items]
    add_listing(draft, entries)
    if name := choose_readme(entries):
        readme = "/".join(filter(None, (ref, path, quote(name))))
        yield from add_readme(draft, project.web(f"raw/{readme}"), _link_base(project, readme, ref), target)
    return draft.finish("gitlab", title=title, site="GitLab")


def _first_page(project: Project, place: list[str]) -> Steps[tuple[str, str, SourceReply] | None]:
    """An address does not show where `release/1.2/docs` turns from branch to path, so each split is tried."""
    for cut in range(1, min(len(place), _MOST_SLASHES_IN_BRANCH + 1) + 1):
        ref, path = "/".join(place[:cut]), "/".join(place[cut:])
        try:
            reply = yield from _get_page(project, ref, path, 1)
        except SourceFailed as failure:
            if failure.status != 404:
                raise
        else:
            # Before version 17.7, a folder that does not exist was an empty list.
            if reply.json():
                return ref, path, reply
    return None


def _get_page(project: Project, ref: str, path: str, page: int) -> Steps[SourceReply]:
    query = urlencode({"ref": unquote(ref), "path": unquote(path), "per_page": _PAGE_SIZE, "page": page})
    return (yield project.api(f"repository/tree?{query}"))


def _entry(project: Project, ref: str, item: dict[str, Any]) -> FolderEntry:
    is_submodule = item["type"] == "commit"
    url = f"{project.url}/-/{item['type']}/{ref}/{quote(item['path'])}"
    return FolderEntry(item["name"], item["type"] == "tree", None if is_submodule else url)


def read_commit(target: Target, project: Project, commit: str) -> DocumentSteps:
    record = (yield project.api(f"repository/commits/{commit}")).json()
    files = read_diff((yield project.web(f"commit/{commit}.diff")))
    draft, author, published = Draft(target.options), record["author_name"], day(record["authored_date"])
    title, _, description = record["message"].strip().partition("\n")
    draft.heading(1, title)
    draft.add(escape(facts(f"Commit {record['id']} by {author}", published)))
    draft.add(escape_block(description))
    add_diffs(draft, files)
    draft.notes.append("Any comments on the commit are not shown.")
    return draft.finish("gitlab", title=title, author=author, published=published, site="GitLab")


def _link_base(project: Project, place: str, ref: str = "") -> LinkBase:
    pages, raw = f"{project.url}/-/blob/", f"{project.url}/-/raw/"
    return LinkBase(pages + place, pages + (ref or place.partition("/")[0]), (pages, raw))
