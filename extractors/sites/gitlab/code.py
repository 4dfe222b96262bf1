"""A project's front page, folders, files and commits."""

from typing import Any
from urllib.parse import quote, unquote, urlencode

from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft, escape_block
from extractors._markup import day, escape, facts
from extractors.sites._diffs import add_diffs
from extractors.sites._files import FolderEntry, add_listing, add_readme, choose_readme, read_file
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, Steps, Target
from extractors.sites.gitlab.diffs import get_diffs
from extractors.sites.gitlab.project import Project, branch_splits

MAX_PAGES = 10
_PAGE_SIZE = 100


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
    yield from add_readme(draft, project.get_file(place), _link_base(project, place), target)
    if not draft.markdown:
        return None
    return draft.finish("gitlab", title=record["path_with_namespace"], site="GitLab")


def read_blob(target: Target, project: Project, place: str) -> DocumentSteps:
    try:
        reply = yield from project.get_file(place)
    except SourceFailed as failure:
        if failure.status == 401:
            return None  # The page itself says that it wants a login.
        raise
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
        yield from add_readme(draft, project.get_file(readme), _link_base(project, readme, ref), target)
    return draft.finish("gitlab", title=title, site="GitLab")


def _first_page(project: Project, place: list[str]) -> Steps[tuple[str, str, SourceReply] | None]:
    for ref, path in branch_splits(place):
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
    draft, author, published = Draft(target.options), record["author_name"], day(record["authored_date"])
    files = yield from get_diffs(draft, project, f"commit/{commit}.diff", f"repository/commits/{commit}/diff")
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
