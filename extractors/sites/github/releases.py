"""One release, or a page of the latest."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from extractors._formats.writing import Draft, counted
from extractors._markup import day, escape, facts
from extractors._urls import resolve
from extractors.sites._nodes import attribute_of, text_of
from extractors.sites._rule import DocumentSteps, SourceFailed, Steps, Target
from extractors.sites.github.api import ask, get, login
from extractors.sites.github.conversation import SITE, PostBody, as_markdown
from extractors.sites.github.pages import get_page, get_part, unknown_form

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_PAGE_SIZE = 10  # As on the site, so that `?page=` means the same.
_SIZE = re.compile(r"\b[\d.]+ (?:Bytes?|[KMG]B)\b")


class Release(NamedTuple):
    name: str
    tag: str
    url: str
    author: str
    time: str
    kind: str
    notes: PostBody
    is_cut: bool = False
    """A list of releases shows only the start of long notes."""


class Asset(NamedTuple):
    name: str
    url: str
    size: str


def read_release(target: Target, repo: str, which: str) -> DocumentSteps:
    """`which` is how the API names it."""
    draft = Draft(target.options)
    try:
        release, assets = yield from _release_from_page(draft, target, repo)
    except SourceFailed:
        record = yield from get(f"repos/{repo}/releases/{which}")
        release = _release_of(record)
        assets = [Asset(a["name"], a["browser_download_url"], counted(a["size"], "byte")) for a in record["assets"]]
    title = f"{unquote(repo)} {release.name}"
    draft.heading(1, title)
    _add_notes(draft, release, target.url)
    if assets:
        draft.heading(2, "Assets")
        lines = [f"- {draft.link(name, url)}" + (f" ({size})" if size else "") for name, url, size in assets]
        draft.add("\n".join(lines))
    return draft.finish("github", title=title, author=release.author, published=day(release.time), site="GitHub")


def _release_from_page(draft: Draft, target: Target, repo: str) -> Steps[tuple[Release, list[Asset]]]:
    root = (yield from get_page(target)).root
    box = root.css_first(".Box:has(h1):has(a[href*='/tree/'])")
    if box is None:
        raise unknown_form()
    release = _release_in(box, text_of(box, "h1"), repo)
    # Few releases have no notes, so it is likelier that their markup has changed.
    if not release.notes.text:
        raise unknown_form()
    assets = _assets_in(box)
    if not assets and (later := attribute_of(box, "include-fragment[src*='/expanded_assets/']", "src")):
        try:
            assets = _assets_in((yield from get_part(later.removeprefix(SITE))))
        except SourceFailed as failure:
            draft.omit(f"The list of assets is missing, because {failure}.")
    return release, assets


def read_releases(target: Target, repo: str) -> DocumentSteps:
    draft, number = Draft(target.options), int(target.query.get("page", 1))
    releases: list[Release] = []
    try:
        root = (yield from get_page(target)).root
        sections = root.css("section:has(> h2):has(a[href*='/releases/tag/'])")
        releases = [_release_in(section, text_of(section, "h2"), repo) for section in sections]
        releases = releases if any(release.notes.text for release in releases) else []
        has_more = root.css_first("a[rel=next]") is not None
    except SourceFailed:
        has_more = False
    if not releases or any(release.is_cut for release in releases):
        try:
            reply = yield ask(f"repos/{repo}/releases?per_page={_PAGE_SIZE}&page={number}")
            releases, has_more = list(map(_release_of, reply.json())), 'rel="next"' in reply.headers.get("link", "")
        except SourceFailed as failure:
            if not releases:
                raise
            cut = ", ".join(release.tag for release in releases if release.is_cut)
            draft.omit(f"The notes of {cut} are cut short, because {failure}. Each release's own page has them all.")
    if not releases:
        return None
    title = f"Releases of {unquote(repo)}"
    draft.heading(1, title)
    for release in releases:
        draft.add(f"## {draft.link(release.name, release.url)}")
        _add_notes(draft, release, target.url)
    if has_more:
        draft.notes.append(f"Older releases are at {SITE}/{repo}/releases?page={number + 1}.")
    return draft.finish("github", title=title, site="GitHub")


def _release_of(record: dict[str, Any]) -> Release:
    return Release(
        name=record["name"] or record["tag_name"],
        tag=record["tag_name"],
        url=record["html_url"],
        author=login(record["author"]),
        time=record["published_at"],
        kind="pre-release" if record["prerelease"] else "draft" if record["draft"] else "",
        notes=PostBody(record.get("body") or ""),
    )


def _release_in(box: "LexborNode", name: str, repo: str) -> Release:
    # A tag that has no release shows its message instead.
    notes = box.css_first(".markdown-body, [data-test-selector=body-content]") or box.css_first(".Box-body > pre")
    own = ":not(.markdown-body *)"
    tag = attribute_of(box, f"a[href*='/tree/']{own}", "href").partition("/tree/")[2]
    labels = [text_of(label).lower() for label in box.css(f".Label{own}")]
    return Release(
        name=name,
        tag=unquote(tag) or name,
        url=f"{SITE}/{repo}/releases/tag/{tag or name}",
        author=text_of(box, f"a[data-hovercard-type=user]{own}"),
        time=attribute_of(box, ":is(relative-time, local-time)", "datetime"),
        kind=next((label for label in labels if label in ("pre-release", "latest")), ""),
        notes=PostBody("" if notes is None else notes.html or "", is_html=True),
        is_cut=any(text_of(link) == "Read more" for link in box.css(f"a{own}")),
    )


def _assets_in(box: "LexborNode") -> list[Asset]:
    assets = []
    for row in box.css("li:has(a[href*='/releases/download/']):not(.markdown-body *)"):
        url = resolve(SITE, attribute_of(row, "a[href*='/releases/download/']", "href"))
        size = _SIZE.search(row.text(separator=" "))
        assets.append(Asset(unquote(url.rpartition("/")[2]), url, size[0] if size else ""))
    return assets


def _add_notes(draft: Draft, release: Release, url: str) -> None:
    draft.add(escape(facts(f"Tag {release.tag}", day(release.time), release.kind)))
    draft.add(as_markdown(draft, release.notes, url))
