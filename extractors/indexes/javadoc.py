"""Javadoc: since Java 9, one search index for each kind of symbol. Before, a list of classes."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from extractors._html.parsing.tree import attribute
from extractors.indexes._files import File, Files, as_text
from extractors.indexes._model import MapEntry, Site, SiteListing, collected
from extractors.indexes._page import HtmlPage, text_of
from extractors.indexes._scripts import value_after

_OLD_MEMBER = re.compile(r"(?P<name>[\w$]+)(?:[-(](?P<parameters>.*)[-)])?")
_LIST_OF_MEMBERS = re.compile(r"/index-(?:all|\d+)\.html$")


def find(page: HtmlPage) -> Site | None:
    if (root := page.in_scripts(r'\bpathtoroot\s*=\s*"([./]*)"')) is not None:
        return Site(page.folder(root))
    lists = page.links('a[href$="allclasses-noframe.html"], frame[src$="allclasses-frame.html"]')
    return next((Site(url.rpartition("/")[0] + "/") for url, _ in lists), None)


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    if "pathtoroot" not in page.scripts:
        return _from_class_list(site, page, files)
    scripts = files.data(*(f"{site.root}{kind}-search-index.js" for kind in ("package", "type", "member", "tag")))
    packages, types, members, tags = map(_rows, scripts)
    has_module_folders = page.in_scripts(r"useModuleDirectories\s*=\s*(\w+)") != "false"
    entries = collected(_indexed(packages, types, members, has_module_folders))
    entries += [MapEntry(_own(row), row["l"], "section") for row in tags if _own(row)]
    return SiteListing(entries, ["Javadoc index"], has_anchors=bool(members)) if types else SiteListing()


def _indexed(packages: Any, types: Any, members: Any, has_module_folders: bool) -> Iterator[MapEntry]:
    modules = {row["l"]: row["m"] for row in packages if row.get("m") and has_module_folders}

    def folder(row: Any, package: str) -> str:
        module = modules.get(package) and (row.get("m") or modules[package])
        path = [module, *package.split(".")] if package != "<Unnamed>" else []
        return "".join(f"{name}/" for name in path if name)

    for module in dict.fromkeys(modules.values()):
        yield MapEntry(f"{module}/module-summary.html", module)
    for row in packages:
        yield MapEntry(_own(row) or f"{folder(row, row['l'])}package-summary.html", row["l"])
    for row in types:
        package = row.get("p", "")
        yield MapEntry(_own(row) or f"{folder(row, package)}{row['l']}.html", _name(package, row["l"]))
    for row in members:
        package = row.get("p", "")
        url = f"{folder(row, package)}{row['c']}.html#{_own(row) or row['l']}"
        yield MapEntry(url, _name(package, row["c"], row["l"]), "symbol")


def read_details(site: Site, file: File) -> list[MapEntry]:
    page = HtmlPage(file)
    if _LIST_OF_MEMBERS.search(file.url):
        urls = [url for url, _ in page.links('dt a[href*="#"]')]
    else:
        anchors = page.tree.css(".details a[name], .details a[id], section.detail[id]")
        urls = [f"{file.url}#{attribute(node, 'id') or attribute(node, 'name')}" for node in anchors]
    return list(_members(site, urls))


def _members(site: Site, urls: list[str]) -> Iterator[MapEntry]:
    for url in urls:
        path, _, anchor = url.partition("#")
        if member := _OLD_MEMBER.fullmatch(unquote(anchor)):
            parameters = member["parameters"]
            signature = "" if parameters is None else f"({parameters.replace('-', ', ').replace(':A', '[]')})"
            yield MapEntry(url, _name(_class_at(site, path), member["name"]) + signature, "symbol")


def _from_class_list(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    # A large manual, such as the JDK's, has one list of members for each initial.
    has_one_list = page.tree.css_first('a[href$="index-all.html"]')
    first_of_many = "" if has_one_list else f"{site.root}index-files/index-1.html"
    file, first_list = files.get([f"{site.root}allclasses-noframe.html", first_of_many])
    if not file:
        return SiteListing()
    classes = [url for url, _ in HtmlPage(file).links()]
    folders = dict.fromkeys(url.rpartition("/")[0] for url in classes)
    entries = [MapEntry(f"{folder}/package-summary.html", _class_at(site, folder)) for folder in folders]
    entries += [MapEntry(url, _class_at(site, url)) for url in classes]
    lists = HtmlPage(first_list).links('a[href*="index-"]') if first_list else ()
    by_initial = {initial.lower(): url for url, link in lists if len(initial := text_of(link)) == 1}
    member_files = [] if by_initial else [f"{site.root}index-all.html"]
    return SiteListing(entries, ["Javadoc class list"], files_by_initial=by_initial, member_files=member_files)


def _class_at(site: Site, url: str) -> str:
    return url.removeprefix(site.root).removesuffix(".html").replace("/", ".")


def _rows(script: bytes) -> Any:
    return value_after(as_text(script), "=") if script else []


def _own(row: Any) -> str:
    """The address or anchor of a row for which its label will not do."""
    return str(row.get("u") or row.get("url") or "")


def _name(*parts: str) -> str:
    return ".".join(part for part in parts if part not in ("", "<Unnamed>"))
