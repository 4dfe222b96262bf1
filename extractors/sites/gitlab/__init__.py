"""GitLab, on any host. Scripts build nearly all its pages, so they are read from its API and its raw files."""

import re

from extractors.sites._registry import SOURCES, SiteSource
from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.gitlab import code, issues
from extractors.sites.gitlab.project import Project

_NOT_PROJECTS = ("admin", "api", "dashboard", "explore", "groups", "help", "oauth", "projects", "search", "users", "-")
_COMMIT = re.compile(r"[\da-f]{7,64}")


def read(target: Target) -> DocumentSteps | None:
    path, _, rest = "/".join(target.parts).partition("/-/")
    if "/" not in path or target.parts[0] in _NOT_PROJECTS:
        return None
    source = SOURCES["gitlab"] if target.page is None else SiteSource("", target.origin, "GitLab")
    project = Project(source, target.origin, path.removesuffix(".git"), has_login=target.has_key)
    match rest.split("/"):
        case [""]:
            return code.read_project(target, project)
        case ["blob", _, _, *_]:
            return code.read_blob(target, project, rest.removeprefix("blob/"))
        case ["tree", *place] if place:
            return code.read_tree(target, project, place)
        case ["commit", commit] if _COMMIT.fullmatch(commit):
            return code.read_commit(target, project, commit)
        case ["issues" | "work_items", number] if number.isdecimal():
            return issues.read_issue(target, project, "issues", number)
        case ["merge_requests", number] if number.isdecimal():
            return issues.read_issue(target, project, "merge_requests", number)
        case ["merge_requests", number, "diffs"] if number.isdecimal() and not target.query.keys() - {"view"}:
            return issues.read_changes(target, project, number)
    return None
