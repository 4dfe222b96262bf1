"""What the extractor does with each text of a page, and why."""

from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborNode

from extractors._html.css.cascade import Cascade, Element
from extractors._html.css.page_styles import HIDING_CLASSES, read_styles
from extractors._html.css.values import UNKNOWN
from extractors._html.limits import MAX_DEPTH
from extractors._html.parsing.tree import ancestors, attribute, parse
from extractors._html.prepare import clean
from extractors._html.visibility.boxes import invisible, not_displayed, transparent
from extractors._html.visibility.reveal import reveal
from extractors._html.visibility.verdicts import find_hidden
from tools.visibility.oracle import text_nodes

Fate = Literal["removed", "removed by class", "kept", "kept as folded or fading", "kept for another state"]


def fates(html: bytes) -> list[tuple[Fate, str]]:
    """The fate of each of the page's `text_nodes`, with its text."""
    tree = parse(html)
    if tree.body is None or tree.root is None:
        return []
    nodes = text_nodes(tree)
    texts = [" ".join((node.text_content or "").split()) for node in nodes]
    index, shadows = reveal(tree, tree.body)
    cascade, _ = read_styles(index, shadows)
    hidden = {verdict.element.node.mem_id for verdict in find_hidden(cascade)}
    if_kept = [_why_kept(node, cascade, hidden) for node in nodes]
    by_class = [not cascade.is_whole and any(map(_has_hiding_class, _around(node))) for node in nodes]
    clean(tree.body, index, shadows)
    # A tab's name is written again above its panel.
    tab_names = " ".join(node.text() for node in tree.css("p.tab-name"))
    found: list[tuple[Fate, str]] = []
    for node, text, reason, is_assumed in zip(nodes, texts, if_kept, by_class, strict=True):
        if any(up.tag == "body" for up in _around(node)) or text in tab_names:
            found.append((reason, text))
        else:
            found.append(("removed by class" if is_assumed else "removed", text))
    return found


def _around(node: LexborNode) -> Iterator[LexborNode]:
    return ancestors(node, MAX_DEPTH)


def _has_hiding_class(node: LexborNode) -> bool:
    return not HIDING_CLASSES.keys().isdisjoint(attribute(node, "class").split())


def _is_switched_off(page: Element) -> bool:
    return any(test(page) is not None for test in (not_displayed, invisible, transparent))


def _why_kept(node: LexborNode, cascade: Cascade, hidden: set[int]) -> Fate:
    if any(up.mem_id in hidden for up in _around(node)):
        return "kept as folded or fading"
    if any(_is_switched_off(cascade.element(up)) for up in _around(node) if up.tag in ("html", "body")):
        return "kept as folded or fading"
    switches = ("display", "visibility", "opacity", "max-height", "height", "transform")
    values = (cascade.element(up).value(name) for up in _around(node) for name in switches)
    return "kept for another state" if UNKNOWN in values else "kept"
