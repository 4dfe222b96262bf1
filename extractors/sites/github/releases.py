"""One release, or a page of the latest."""

from typing import Any
from urllib.parse import unquote

from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, facts
from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.github.api import WEB, ask, get, login, written

_PAGE_SIZE = 10  # As on the site, so that `?page=` means the same.


def read_release(target: Target, repo: str, which: str) -> DocumentSteps:
    draft = Draft(target.options)
    release = yield from get(f"repos/{repo}/releases/{which}")
    title = f"{unquote(repo)} {release['name'] or release['tag_name']}"
    draft.heading(1, title)
    _add_notes(draft, release, target.url)
    if assets := release["assets"]:
        draft.heading(2, "Assets")
        links = [(draft.link(asset["name"], asset["browser_download_url"]), asset["size"]) for asset in assets]
        draft.add("\n".join(f"- {link} ({counted(size, 'byte')})" for link, size in links))
    author, published = login(release["author"]), day(release["published_at"])
    return draft.finish("github", title=title, author=author, published=published, site="GitHub")


def read_releases(target: Target, repo: str) -> DocumentSteps:
    draft, page = Draft(target.options), int(target.query.get("page", 1))
    reply = yield ask(f"repos/{repo}/releases?per_page={_PAGE_SIZE}&page={page}")
    if not (releases := reply.json()):
        return None
    title = f"Releases of {unquote(repo)}"
    draft.heading(1, title)
    for release in releases:
        draft.add(f"## {draft.link(release['name'] or release['tag_name'], release['html_url'])}")
        _add_notes(draft, release, target.url)
    if 'rel="next"' in reply.headers.get("link", ""):
        draft.notes.append(f"Older releases are at {WEB}/{repo}/releases?page={page + 1}.")
    return draft.finish("github", title=title, site="GitHub")


def _add_notes(draft: Draft, release: dict[str, Any], url: str) -> None:
    kind = "pre-release" if release["prerelease"] else "draft" if release["draft"] else ""
    draft.add(escape(facts(f"Tag {release['tag_name']}", day(release["published_at"]), kind)))
    draft.add(written(draft, release.get("body"), url))
