"""Parsing within the limits, and the few tree operations that every stage needs."""

from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from extractors._html.parsing.prescan import check_markup


def parse(html: str | bytes) -> LexborHTMLParser:
    """Build the tree that a browser with scripts would, in which `noscript` holds only text."""
    markup = html if isinstance(html, bytes) else html.encode("utf-8", "replace")
    check_markup(markup)
    # Mutation events make a long `select` quadratic, and nothing here needs them.
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS, scripting=True)


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def ancestors(node: LexborNode, levels: int) -> Iterator[LexborNode]:
    """The nearest elements around `node`. Every climb is bounded, since a page may be thousands deep."""
    parent = node.parent
    while levels and parent is not None and parent.is_element_node:
        yield parent
        parent, levels = parent.parent, levels - 1


def previous_element(node: LexborNode) -> LexborNode | None:
    sibling = node.prev
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.prev
    return sibling


def next_element(node: LexborNode) -> LexborNode | None:
    sibling = node.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling


def children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def detach(node: LexborNode) -> None:
    """Take `node` out of the page, and leave what is inside it readable."""
    node.decompose(recursive=False)


def replace_with_children(node: LexborNode, source: LexborNode) -> None:
    """Put the children of `source`, which may belong to another tree, where `node` is."""
    for child in list(source.iter(include_text=True)):
        node.insert_before(child, move=True)
    detach(node)


def text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))
