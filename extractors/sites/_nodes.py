"""Reading a site's own markup. The parser is imported on use, since a rule's first request needs none."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from extractors.sites._rule import SourceReply
from extractors.text import decode, one_line

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_MOST_LEVELS = 40


def parse_reply(reply: SourceReply) -> "LexborNode":
    return parse_html(decode(reply.body, reply.headers.get("content-type", "")))


def parse_html(html: str) -> "LexborNode":
    from extractors._html.parsing.tree import parse

    root = parse(html).root
    assert root is not None
    return root


def text_of(node: "LexborNode | None", selector: str = "") -> str:
    """The text of `node`, or of its first match for `selector`, on one line."""
    found = node.css_first(selector) if node is not None and selector else node
    return "" if found is None else one_line(found.text())


def attribute_of(node: "LexborNode | None", selector: str, name: str) -> str:
    found = None if node is None else node.css_first(selector)
    return "" if found is None else found.attrs.get(name) or ""


def html_of(node: "LexborNode | None") -> str:
    return "" if node is None else node.inner_html or ""


def has_class(node: "LexborNode", *names: str) -> bool:
    return not set(names).isdisjoint((node.attrs.get("class") or "").split())


def closest(node: "LexborNode", is_wanted: Callable[["LexborNode"], object]) -> "LexborNode | None":
    """The nearest element around `node` that is wanted."""
    from extractors._html.parsing.tree import ancestors

    return next((ancestor for ancestor in ancestors(node, _MOST_LEVELS) if is_wanted(ancestor)), None)
