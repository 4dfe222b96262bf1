"""VitePress: the index of its local search if it has one, and else the sidebars in its site data."""

import json
import re
from collections.abc import Iterator
from typing import Any

from extractors._urls import resolve_page
from extractors.indexes import navigation
from extractors.indexes._files import Files
from extractors.indexes._model import MapEntry, Site, SiteListing, collected
from extractors.indexes._page import HtmlPage, without_tags
from extractors.indexes._scripts import string_at, value_after

_SITE_DATA = r"__VP_SITE_DATA__\s*=\s*(?:deserializeFunctions\()?"


def find(page: HtmlPage) -> Site | None:
    if "vitepress" not in page.generator and "__VP_HASH_MAP__" not in page.scripts:
        return None
    if not (base := page.folder_of_asset(r"[\w-]+/app\.[\w-]+\.js")):
        return None
    locales = value_after(page.scripts, _SITE_DATA).get("locales", {}) if "__VP_SITE_DATA__" in page.scripts else {}
    folders = tuple(f"{base}{name}/" for name in locales if name != "root")
    root = next((folder for folder in folders if page.url.startswith(folder)), base)
    versioned = navigation.named_folder(root, page.url)
    return Site(versioned, base=base, translations=folders, may_hold_versions=True)


def read(site: Site, page: HtmlPage, files: Files) -> SiteListing:
    script = page.scripts
    if "__VP_SITE_DATA__" not in script:
        script = files.text(next((url for url in page.assets if "/chunks/metadata." in url), ""))
    data = value_after(script, _SITE_DATA) if "__VP_SITE_DATA__" in script else {}
    locale = next((name for name in data.get("locales", {}) if page.url.startswith(f"{site.base}{name}/")), "root")
    theme = data.get("themeConfig", {}) | data.get("locales", {}).get(locale, {}).get("themeConfig", {})
    if theme.get("search", {}).get("provider") == "local" and (index := _local_index(page, files, locale)):
        return SiteListing(list(_sections(index)), ["VitePress index"], has_anchors=True)
    suffix = "" if data.get("cleanUrls") else ".html"
    links = _links([theme.get("sidebar"), theme.get("nav")], "")
    # With no source named, the sitemap is read too: a sidebar need not list every page.
    return SiteListing(collected(MapEntry(_address(site.base, to, suffix), without_tags(text)) for to, text in links))


def _local_index(page: HtmlPage, files: Files, locale: str) -> Any:
    """The theme imports the search box, which imports the index."""
    url = next((url for url in page.assets if "/chunks/theme." in url), "")
    for chunk in ("VPLocalSearchBox", f"@localSearchIndex{re.escape(locale)}"):
        if not (found := re.search(rf"{chunk}\.[\w-]+\.js", files.text(url))):
            return None
        url = resolve_page(url, f"./{found[0]}")
    script = files.text(url)
    return json.loads(string_at(script, script.index("=") + 1)) if script else None


def _sections(index: Any) -> Iterator[MapEntry]:
    words: dict[str, list[str]] = {}
    for word, fields in index["index"]:
        for number in {number for counts in fields.values() for number in counts}:
            words.setdefault(number, []).append(word)
    for number, url in index["documentIds"].items():
        stored = index["storedFields"][number]
        text = " ".join(words.get(number, ()))
        yield MapEntry(url, without_tags(stored["title"]), "section" if stored.get("titles") else "page", text)


def _links(item: Any, base: str) -> Iterator[tuple[str, str]]:
    if isinstance(item, dict):
        base = item.get("base") or base
        if isinstance(item.get("link"), str):
            yield base + item["link"], item.get("text", "")
    for inner in item.values() if isinstance(item, dict) else item if isinstance(item, list) else ():
        yield from _links(inner, base)


def _address(base: str, link: str, suffix: str) -> str:
    if "://" in link:
        return link
    path, sign, anchor = link.lstrip("/").partition("#")
    path = re.sub(r"(^|/)index$", r"\1", re.sub(r"\.(?:md|html)$", "", path))
    return base + path + ("" if not path or path.endswith("/") else suffix) + sign + anchor
