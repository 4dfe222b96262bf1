"""A page of HTML, as the readers look at it."""

import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape

from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import attribute, parse
from extractors._urls import resolve_page
from extractors.indexes._files import File
from extractors.text import decode

_PERMALINK_SIGNS = "¶§#🔗\u200b\uf0c1 "
_TAG = re.compile(r"</?[a-z][^<>]*+>")


class HtmlPage:
    def __init__(self, file: File) -> None:
        self.url = file.url
        self.html = decode(file.body, file.content_type)
        self.tree = parse(self.html)

    @cached_property
    def base(self) -> str:
        return resolve_page(self.url, self.attribute("base[href]", "href") or self.url) or self.url

    @property
    def title(self) -> str:
        node = self.tree.css_first("title") or self.tree.css_first("h1")
        return text_of(node) if node else ""

    @cached_property
    def generator(self) -> str:
        return " ".join(attribute(meta, "content") for meta in self.tree.css('meta[name="generator" i]')).lower()

    @cached_property
    def assets(self) -> list[str]:
        """The addresses of its scripts and of what its `link` elements name."""
        nodes = self.tree.css("script[src], link[href]")
        return [self.resolve(attribute(node, "src") or attribute(node, "href")) for node in nodes]

    @cached_property
    def scripts(self) -> str:
        """The text of those that stand in the page. A page that only quotes a generator's script has none of it."""
        return "\n".join(script.text() for script in self.tree.css("script:not([src])"))

    def attribute(self, selector: str, name: str) -> str | None:
        node = self.tree.css_first(selector)
        return attribute(node, name) if node else None

    def resolve(self, reference: str) -> str:
        return resolve_page(self.base, reference)

    def folder(self, reference: str) -> str:
        """The address of the folder that `reference` names, with or without its final slash."""
        return self.resolve(f"{reference.rstrip('/')}/" if reference else "./")

    def folder_of_asset(self, pattern: str) -> str | None:
        """What stands before `pattern` in the address of the first of its own host's assets that has it."""
        own = (url for url in self.assets if url.startswith(self.resolve("/")))
        return next((url[: found.start() + 1] for url in own if (found := re.search(f"/(?:{pattern})", url))), None)

    def in_scripts(self, pattern: str) -> str | None:
        found = re.search(pattern, self.scripts)
        return found[1] if found else None

    def links(self, selector: str = "a[href]") -> Iterator[tuple[str, LexborNode]]:
        for node in self.tree.css(selector):
            if url := self.resolve(attribute(node, "href") or attribute(node, "src")):
                yield url, node


def text_of(node: LexborNode) -> str:
    return " ".join(node.text().split()).strip(_PERMALINK_SIGNS)


def without_tags(markup: str, gap: str = "") -> str:
    return unescape(_TAG.sub(gap, markup))
