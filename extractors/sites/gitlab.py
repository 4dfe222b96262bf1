"""GitLab, on any host: a file from its raw address, and a project's README by way of the Projects API."""

from urllib.parse import quote, unquote

from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft
from extractors._markup import escape
from extractors.sites._files import add_readme, read_file
from extractors.sites._registry import SOURCES, SiteSource
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target

_NOT_PROJECTS = ("admin", "api", "dashboard", "explore", "groups", "help", "oauth", "projects", "search", "users")


def read(target: Target) -> DocumentSteps | None:
    source = SOURCES["gitlab"] if target.page is None else SiteSource("", target.origin, "GitLab")
    project, _, rest = "/".join(target.parts).partition("/-/")
    if "/" not in project or target.parts[0] in (*_NOT_PROJECTS, "-"):
        return None
    if rest.startswith("blob/") and rest.count("/") > 1:
        return _read_blob(target, source, project, rest.removeprefix("blob/"))
    return None if rest else _read_project(target, source, project.removesuffix(".git"))


def _read_blob(target: Target, source: SiteSource, project: str, place: str) -> DocumentSteps:
    reply = yield _raw(source, project, place)
    # GitLab serves HTML files as plain text, so this is its sign-in page.
    if reply.headers.get("content-type", "").startswith("text/html"):
        return None
    return read_file(reply, _link_base(target, project, place), target, "GitLab")


def _read_project(target: Target, source: SiteSource, path: str) -> DocumentSteps:
    try:
        project = (yield SourceRequest(source, f"api/v4/projects/{quote(unquote(path), safe='')}")).json()
    except SourceFailed as failure:
        if failure.status == 404:
            return None  # A group's address looks like a project's.
        raise
    if not (place := (project.get("readme_url") or "").partition("/-/blob/")[2]):
        return None
    draft = Draft(target.options)
    draft.add(escape(project.get("description") or ""))
    add_readme(draft, (yield _raw(source, path, place)), _link_base(target, path, place), target)
    return draft.finish("gitlab", title=project["path_with_namespace"], site="GitLab")


def _raw(source: SiteSource, project: str, place: str) -> SourceRequest:
    return SourceRequest(source, f"{project}/-/raw/{place}")


def _link_base(target: Target, project: str, place: str) -> LinkBase:
    pages, raw = (f"{target.origin}/{project}/-/{kind}/" for kind in ("blob", "raw"))
    return LinkBase(pages + place, pages + place.partition("/")[0], (pages, raw))
