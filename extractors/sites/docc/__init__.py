"""Apple's documentation, and any site built with DocC, from the JSON that their scripts would render.

The format is RenderNode.spec.json in swiftlang/swift-docc. It is turned into HTML, so that lists, tables and code are
written as on any other page.
"""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from extractors._markup import plain
from extractors.sites._files import read_html
from extractors.sites._registry import SOURCES, SiteSource
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target
from extractors.sites.docc.content import ContentWriter
from extractors.sites.docc.sections import page_html

_BASE_URL = re.compile(rb'var baseUrl = "(?P<root>/[^"]*)"')


def read(target: Target) -> DocumentSteps | None:
    path = "/" + "/".join(target.parts)
    if target.page is None:
        is_known = path.startswith(("/documentation/", "/design/human-interface-guidelines"))
        if not is_known or path.endswith((".md", ".json", ".pdf")):
            return None
        return _read_page(target, SourceRequest(SOURCES["apple"], f"tutorials/data{path}.json"), "", "/tutorials")
    found = _BASE_URL.search(target.page)
    root = found["root"].decode(errors="replace").rstrip("/") if found else ""
    if not found or not path.startswith(f"{root}/documentation/"):
        return None
    route = path.removeprefix(root).removesuffix("/index.html")
    source = SiteSource("", target.origin + root, "the site's data")
    return _read_page(target, SourceRequest(source, f"data{route.lower()}.json"), root, root)


def _read_page(target: Target, request: SourceRequest, pages: str, assets: str) -> DocumentSteps:
    """`pages` and `assets` are the folders to which the data's paths are relative."""
    try:
        node = (yield request).json()
    except SourceFailed as failure:
        if failure.status == 404:
            return None
        raise
    if target.query.get("language") == "objc":
        _use_objective_c(node)
    writer = ContentWriter(node.get("references", {}), target.origin + pages, target.origin + assets)
    document = read_html(page_html(node, writer), target)
    notes = document.notes
    if writer.unknown:
        notes += (
            f"Parts of a kind that is not known were left out: {plain(', '.join(sorted(writer.unknown)))[:200]}.",
        )
    site = "Apple Developer" if target.page is None else urlsplit(target.url).hostname
    title = plain(node["metadata"]["title"])
    return replace(
        document, title=title, site=site, source="docc", author=None, notes=notes, partial=bool(writer.unknown)
    )


def _use_objective_c(node: dict[str, Any]) -> None:
    """The data is for Swift, and carries a JSON Patch (RFC 6902) for each other language."""
    for variant in node.get("variantOverrides", ()):
        if {"interfaceLanguage": "occ"} in variant["traits"]:
            for change in variant["patch"]:
                _apply(change, node)


def _apply(change: dict[str, Any], node: dict[str, Any]) -> None:
    *steps, last = (step.replace("~1", "/").replace("~0", "~") for step in change["path"].split("/")[1:])
    parent: Any = node
    for step in steps:
        parent = parent[int(step) if isinstance(parent, list) else step]
    key: Any = last
    if isinstance(parent, list):
        key = len(parent) if last == "-" else int(last)
    if change["op"] == "remove":
        del parent[key]
    elif change["op"] == "add" and isinstance(parent, list):
        parent.insert(key, change["value"])
    else:
        parent[key] = change["value"]
