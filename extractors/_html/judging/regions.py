"""Tells a page's main region from what surrounds it. A form or a phrase in a header or a footer proves nothing."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.parsing.tree import ancestors, attribute
from extractors._patterns import lazy_pattern

_MOST_CANDIDATES = 50
_DEEPEST = 60
_MAIN = "main, [role=main]"
_OUTER_TAGS = frozenset({"header", "footer", "nav", "aside", "dialog"})
_OUTER_ROLES = frozenset({"banner", "contentinfo", "navigation", "complementary", "dialog", "alertdialog", "menu"})
_OUTER_NAME = lazy_pattern(
    r"""
    (?:^|\s) (?: (?:site|page|global|main|top|left|right|user|login)[-_]? )?
    (?: header | masthead | footer | side-?bar | top-?bar | bar | navbar | nav | menu
      | dropdown(?:-menu)? | modal | popup | newsletter | comments? | respond )
    (?: [-_]?(?:wrap|wrapper|container|inner|area|top|bottom|left|right|login) )? (?:\s|$)
    """,
    re.VERBOSE,
)


def is_outer(node: LexborNode) -> bool:
    """Whether the element is a header, a footer, a sidebar, a menu or a dialog."""
    if node.tag in ("body", "html"):
        return False
    names = f"{attribute(node, 'class')[:200]} {node.id or ''}".lower()
    if not (node.tag in _OUTER_TAGS or attribute(node, "role") in _OUTER_ROLES or _OUTER_NAME.search(names)):
        return False
    is_headline = node.tag == "header" and any(
        up.tag in ("main", "article", "form") for up in ancestors(node, _DEEPEST)
    )
    return not is_headline and node.css_first(f"{_MAIN}, article") is None


def main_region(body: LexborNode) -> LexborNode:
    """The element that the page marks as its main one, if that says anything. Otherwise the body."""
    main = body.css_first(_MAIN)
    return main if main is not None and (main.text().strip() or main.css_first("input") is not None) else body


def in_main_region(body: LexborNode, selector: str) -> list[LexborNode]:
    """The first elements that match, leaving out those in the page's outer parts."""
    found = main_region(body).css(selector)[:_MOST_CANDIDATES]
    return [node for node in found if not any(map(is_outer, ancestors(node, _DEEPEST)))]


def form_of(field: LexborNode) -> LexborNode:
    return next((node for node in ancestors(field, _DEEPEST) if node.tag == "form"), field)
