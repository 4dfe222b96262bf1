"""rustdoc: `all.html` lists a crate's items in every version, and an item's page has its members.

The search index is large, and is read only for a member whose type is not given.
"""

import re

from extractors._html.parsing.tree import attribute
from extractors.indexes._files import File, Files
from extractors.indexes._model import MapEntry, Site, SiteListing, collected
from extractors.indexes._page import HtmlPage
from extractors.indexes._rustdoc_search import members_in_columns, members_in_one_file

_MEMBER = re.compile(r"(?:method|tymethod|variant|structfield|associatedconstant|associatedtype)\.(\w+)")
_DEEPEST_MODULE = 30
_ITEM_FILE = re.compile(r"(?:^|(?<=/))(?:[a-z]+\.(\w+)|index)\.html$")


def find(page: HtmlPage) -> Site | None:
    if "rustdoc" not in page.generator:
        return None
    base = page.attribute("[data-root-path]", "data-root-path") or page.in_scripts(r'rootPath\s*=\s*"([./]*)"')
    crate = page.attribute("[data-current-crate]", "data-current-crate") or page.in_scripts(
        r'currentCrate\s*=\s*"(\w+)"'
    )
    return Site(f"{page.folder(base)}{crate}/", base=page.folder(base)) if base and crate else None


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    if not (file := files.get([f"{site.root}all.html"])[0]):
        return SiteListing()
    items = [url for url, _ in HtmlPage(file).links("ul.all-items a[href], ul.docblock a[href]")]
    modules = {module for folder in {url.rpartition("/")[0] for url in items} for module in _modules(site, folder)}
    urls = [*(f"{module}index.html" for module in sorted(modules)), *items]
    suffix = page.attribute("[data-resource-suffix]", "data-resource-suffix") or ""
    is_in_columns = page.attribute("[data-stringdex-js]", "data-stringdex-js")
    search_index = (
        f"{site.base}search.index/root{suffix}.js" if is_in_columns else f"{site.base}search-index{suffix}.js"
    )
    entries = [MapEntry(url, _path(site, url)) for url in urls]
    return SiteListing(entries, ["rustdoc's list of items"], member_index=search_index)


def read_members(site: Site, url: str, files: Files) -> list[MapEntry]:
    crate = site.root.removeprefix(site.base).rstrip("/")
    found = members_in_columns(url, files) if "/search.index/" in url else members_in_one_file(files.text(url), crate)
    names = (f"{owner}::{name}" for owner, name in dict.fromkeys(found))
    return collected(MapEntry(f"#{name}", name, "symbol") for name in names)


def read_details(site: Site, file: File) -> list[MapEntry]:
    owner = _path(site, file.url)
    members = (_MEMBER.fullmatch(attribute(node, "id")) for node in HtmlPage(file).tree.css('[id*="."]'))
    return collected(MapEntry(f"{file.url}#{each[0]}", f"{owner}::{each[1]}", "symbol") for each in members if each)


def _modules(site: Site, folder: str) -> list[str]:
    """The folder and those above it, as far as the crate's own."""
    steps = folder.split("/")
    depths = range(site.root.count("/"), len(steps) + 1)
    return ["/".join(steps[:depth]) + "/" for depth in depths[:_DEEPEST_MODULE]]


def _path(site: Site, url: str) -> str:
    """`std::vec::Vec`, for `std/vec/struct.Vec.html`."""
    return _ITEM_FILE.sub(r"\1", url.removeprefix(site.base)).rstrip("/").replace("/", "::")
