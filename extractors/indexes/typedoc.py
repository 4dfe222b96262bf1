"""TypeDoc: the rows of `assets/search.js`, which is JSON, or since 0.25 JSON that is packed and in base64."""

import base64
import re

from extractors.indexes._files import Files, as_text, unpack
from extractors.indexes._model import MapEntry, Site, SiteListing
from extractors.indexes._page import HtmlPage
from extractors.indexes._scripts import value_after, value_at

_PACKED = re.compile(r'searchData\s*=\s*"(?:data:[^,"]*,)?([A-Za-z0-9+/=]*+)"')
_TYPE_LITERAL = re.compile(r"\.__type\b")


def find(page: HtmlPage) -> Site | None:
    if not page.tree.css_first("#tsd-search, .tsd-page-toolbar"):
        return None
    base = page.attribute("html[data-base], #tsd-search[data-base]", "data-base")
    root = page.folder(base) if base else page.folder_of_asset(r"assets/(?:js/)?main\.js")
    return Site(root) if root else None


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    # Version 0.20 loads a script, and still names the JSON file that it no longer writes.
    named = page.attribute("#search-script", "src") or page.attribute("#tsd-search[data-index]", "data-index")
    if not (script := files.text(page.resolve(named) if named else f"{site.root}assets/search.js")):
        return SiteListing()
    if packed := _PACKED.search(script):
        script = as_text(unpack(base64.b64decode(packed[1])))
    index = value_at(script, 0) if script.startswith("{") else value_after(script, r"(?:searchData|search\.data)\s*=")
    entries = [MapEntry("index.html", "Overview")]
    for row in index["rows"]:
        name = _TYPE_LITERAL.sub("", ".".join(filter(None, (row.get("parent"), row["name"])))).replace('"', "")
        if row["name"] != "__type":
            entries.append(
                MapEntry(row["url"], name, "symbol" if "#" in row["url"] else "page", row.get("comment", ""))
            )
    return SiteListing(entries, ["TypeDoc index"], has_anchors=True)
