"""What a page says about itself outside its text: meta elements, links, JSON-LD and data for scripts."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from extractors._html.limits import paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import ancestors, attribute
from extractors._patterns import lazy_pattern
from extractors._urls import resolve_page

_MAX_JSON = 8_000_000
_MAX_LINKED_DATA = 500_000

_FALLBACK_REFRESH = lazy_pattern(
    r"""refresh ["']? \s++ content= (?P<quote>["']) (?P<content> \d; \s*+ url= (?P<url> .{1,2000}? ) ) (?P=quote)""",
    re.IGNORECASE | re.VERBOSE,
)

Item = dict[str, Any]


def load_json(text: str) -> Any:
    """The value that `text` starts with, or None: a page's broken data is no reason to fail."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text.strip())[0] if len(text) < _MAX_JSON else None
    except (ValueError, RecursionError):
        return None


class Declarations:
    """Gathered before cleaning, which removes these elements."""

    def __init__(self, index: ElementIndex, url: str) -> None:
        self.meta: dict[str, str] = {}
        self._refresh, self._noscripts = "", index.with_tag("noscript")
        for node in paced(index.with_tag("meta")):
            self._add_meta(node.attributes)
        self.scripts, self.times, self.headlines = (
            index.with_tag("script"),
            index.with_tag("time"),
            index.with_tag("h1"),
        )
        self.language = attribute(index.root, "lang") or attribute(index.root, "xml:lang")
        titles = (node for node in index.with_tag("title")[:8] if all(up.tag != "svg" for up in ancestors(node, 4)))
        self.title = next((node.text() for node in titles), "")
        base = next(filter(None, (attribute(node, "href") for node in index.with_tag("base"))), "")
        self.base_url = (base and resolve_page(url, base)) or url
        editions = (node for node in index.with_tag("link") if "markdown" in attribute(node, "type"))
        alternate = next((attribute(node, "href") for node in editions if "alternate" in attribute(node, "rel")), "")
        self.alternate = (alternate and resolve_page(self.base_url, alternate)) or None

    def _add_meta(self, attributes: dict[str, str | None]) -> None:
        if not (content := attributes.get("content")):
            return
        if (attributes.get("http-equiv") or "").lower() == "refresh":
            self._refresh = self._refresh or content
        for key in ("name", "property", "itemprop", "http-equiv"):
            if name := attributes.get(key):
                name = name.lower()
                if name == "citation_author" and 0 < len(self.meta.get(name, "")) < 200:
                    self.meta[name] += "; " + content
                self.meta.setdefault(name, content)

    def first(self, *names: str) -> str:
        return next(filter(None, map(self.meta.get, names)), "")

    @property
    def refresh(self) -> str:
        """The `meta` refresh. One inside `noscript` counts only if a script leads to the same address."""
        found = _FALLBACK_REFRESH.search(" ".join(node.text()[:2000] for node in self._noscripts[:8]))
        if found and not self._refresh and any(found["url"] in script.text() for script in self.scripts[:8]):
            return found["content"]
        return self._refresh

    @property
    def is_paywalled(self) -> bool:
        return any(item.get("isAccessibleForFree") in (False, "False", "false") for item in self.items)

    @cached_property
    def items(self) -> list[Item]:
        """The JSON-LD items that describe the page, not those nested in them, such as reviews or related posts."""
        return [item for text in self.linked_data for item in _top_items(load_json(text))]

    @cached_property
    def linked_data(self) -> list[str]:
        texts = [script.text() for script in self.scripts if "ld+json" in attribute(script, "type")]
        return [text for text in texts[:32] if len(text) < _MAX_LINKED_DATA]


def _top_items(data: Any) -> Iterator[Item]:
    pending = [data]
    for value in pending:
        if isinstance(value, list):
            pending += value[: max(0, 200 - len(pending))]
        elif isinstance(value, dict):
            yield value
            if len(pending) < 200:
                pending += (value[key] for key in ("@graph", "mainEntity") if key in value)


def is_a(item: Item, *kinds: str) -> bool:
    declared = item.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return any(isinstance(name, str) and name.endswith(kinds) for name in names)


def text_of(item: Item, key: str) -> str:
    value = item.get(key)
    return value if isinstance(value, str) else ""
