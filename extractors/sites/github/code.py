"""A repository's front page, folders and files."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from extractors._document import Document
from extractors._formats import sniff
from extractors._formats.links import LinkBase
from extractors._formats.writing import Draft
from extractors._urls import resolve
from extractors.sites._files import FolderEntry, add_listing, add_readme, choose_readme, read_file, read_html
from extractors.sites._nodes import attribute_of, html_of, text_of
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, SourceRequest, Steps, Target, reply_to
from extractors.sites.github.api import ask, get
from extractors.sites.github.conversation import SITE
from extractors.sites.github.pages import ServedPage, get_page, unknown_form

RAW = SOURCES["github_raw"]

_MOST_ENTRIES = 1_000  # Neither the page nor the API lists more of one folder.
_MOST_SLASHES_IN_BRANCH = 3


def read_repository(target: Target, repo: str) -> DocumentSteps:
    """The file server has the README as it was written, and is much quicker than the page."""
    try:
        reply = yield SourceRequest(RAW, f"{repo}/HEAD/README.md")
    except SourceFailed:
        return (yield from read_tree(target, repo, ()))
    if _is_link(reply.body):
        return (yield from read_tree(target, repo, ()))
    document = read_file(reply, _link_base(repo, "HEAD/README.md"), target, "GitHub")
    note = f"This is the README. The files are listed at {SITE}/{repo}/tree/HEAD."
    anchors = {**document.anchors, "readme": 0}
    return replace(document, title=unquote(repo), anchors=anchors, notes=(*document.notes, note))


def read_blob(target: Target, repo: str, place: tuple[str, ...]) -> DocumentSteps:
    """`place` is the branch and the path. The file server itself finds where a branch with slashes ends."""
    try:
        reply = yield SourceRequest(RAW, f"{repo}/{'/'.join(place)}")
    except SourceFailed:
        # It may be a folder, or a private file that the operator's token opens.
        return (yield from read_tree(target, repo, place))
    return read_file(reply, _link_base(repo, "/".join(place)), target, "GitHub")


def read_tree(target: Target, repo: str, place: tuple[str, ...]) -> DocumentSteps:
    try:
        return (yield from _from_page(target, repo, place, (yield from get_page(target))))
    except SourceFailed as failure:
        # Agents often guess at paths, and without a token the API would only say the same.
        if failure.status == 404 and not target.has_key:
            return None
    return (yield from _from_api(target, repo, place))


def _from_page(target: Target, repo: str, place: tuple[str, ...], page: ServedPage) -> Steps[Document]:
    if (file := page.find("rawLines")) and file["rawLines"] and not (page.find("truncated") or {}).get("truncated"):
        text = "".join(f"{line}\n" for line in file["rawLines"]).encode(errors="replace")
        return read_file(SourceReply(target.url, {}, text), _link_base(repo, "/".join(place)), target, "GitHub")
    draft = Draft(target.options)
    folder = next((found for found in page.find_all("tree") if "items" in (found["tree"] or ())), None)
    if folder is not None:
        tree = folder["tree"]
        ref = quote((page.find("refInfo") or {}).get("refInfo", {}).get("name") or "HEAD")
        entries = [_entry_of_data(repo, ref, item) for item in tree["items"]]
        path = tree["items"][0]["path"].rpartition("/")[0] if entries else ""
        files = [tree.get("readme"), *(folder.get("overview") or {}).get("overviewFiles", ())]
        readmes = [file for file in files if file and "readme" in file["displayName"].lower()]
        readme = (readmes[0].get("richText") or "") if readmes else ""
        if tree.get("totalCount", 0) > len(entries):
            draft.omit(f"GitHub lists only {len(entries):,} of the folder's {tree['totalCount']:,} entries.")
    elif rows := page.root.css("tr.react-directory-row"):
        links = [(text_of(row, "a"), resolve(SITE, attribute_of(row, "a", "href"))) for row in rows]
        entries = [FolderEntry(name, f"/{repo.lower()}/tree/" in url.lower(), url) for name, url in links]
        ref, path, readme = "/".join(place[:1]) or "HEAD", unquote("/".join(place[1:])), ""
    else:
        raise unknown_form()
    title = f"{unquote(repo)}/{path}".rstrip("/")
    draft.heading(1, title)
    add_listing(draft, entries)
    if readme := readme or html_of(page.root.css_first("article.markdown-body")):
        draft.include(read_html(readme, target, "readme"))
    elif name := choose_readme(entries):
        where = f"{ref}/{quote(f'{path}/{name}'.lstrip('/'))}"
        request = SourceRequest(RAW, f"{repo}/{where}")
        yield from add_readme(draft, reply_to(request), _link_base(repo, where, ref), target)
    return draft.finish("github", title=title, site="GitHub")


def _entry_of_data(repo: str, ref: str, item: dict[str, Any]) -> FolderEntry:
    is_folder = item["contentType"] == "directory"
    url = f"{SITE}/{repo}/{'tree' if is_folder else 'blob'}/{ref}/{quote(item['path'])}"
    return FolderEntry(item["name"], is_folder, None if item["contentType"] == "submodule" else url)


def _from_api(target: Target, repo: str, place: tuple[str, ...]) -> DocumentSteps:
    ref, path, listed = yield from _contents(repo, place)
    if isinstance(listed, dict):
        if listed["type"] != "file":
            return None
        reply = yield _raw_through_api(repo, ref, path)
        if sniff(reply.body, "", "") == "pdf":
            # A PDF is fetched again by its reply's address, at which the API would then give its JSON record.
            reply = yield SourceRequest(RAW, f"{repo}/{ref}/{path}")
        return read_file(reply, _link_base(repo, f"{ref}/{path}", ref), target, "GitHub")
    draft, title = Draft(target.options), unquote(f"{repo}/{path}".rstrip("/"))
    draft.heading(1, title)
    entries = [FolderEntry(entry["name"], entry["type"] == "dir", entry["html_url"]) for entry in listed]
    add_listing(draft, entries)
    if len(entries) >= _MOST_ENTRIES:
        draft.omit(f"GitHub lists only the first {_MOST_ENTRIES:,} entries of a folder.")
    if name := choose_readme(entries):
        readme = f"{path}/{quote(name)}".lstrip("/")
        yield from add_readme(
            draft, reply_to(_raw_through_api(repo, ref, readme)), _link_base(repo, f"{ref}/{readme}", ref), target
        )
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


def _raw_through_api(repo: str, ref: str, path: str) -> SourceRequest:
    """Unlike the file server, the API follows symbolic links and accepts the token."""
    return ask(_contents_path(repo, ref, path), "application/vnd.github.raw+json")


def _is_link(body: bytes) -> bool:
    """The file server gives a symbolic link's target as its content."""
    return len(body) < 200 and len(body.split()) <= 1


def _link_base(repo: str, place: str, ref: str = "") -> LinkBase:
    pages = f"{SITE}/{repo}/blob/"
    return LinkBase(pages + place, pages + (ref or place.partition("/")[0]), (pages, f"{RAW.base}/{repo}/"))
