"""Parsing within the limits, and the few tree operations that every stage needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from extractors._html.parsing.prescan import check_markup

Tags = dict[str, list[LexborNode]]

_WANTED_TAGS = (
    "meta, script, link, button, style, noscript, iframe, time, title, h1, form, template, base, font, dialog,"
    " noembed, noframes, canvas, object, input[readonly]"
)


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


def by_tag(tree: LexborHTMLParser) -> Tags:
    """The elements that the stages look for by name, in one walk, since every query walks the whole tree."""
    tags: Tags = defaultdict(list)
    for node in tree.css(_WANTED_TAGS):
        tags[node.tag or ""].append(node)
    return tags


class ElementIndex:
    """A page's elements by class and by id. It still lists those that were removed after it was made."""

    def __init__(self, root: LexborNode) -> None:
        self._root = root
        self._nodes = root.css("[class]")
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, node in enumerate(self._nodes):
            self._positions[node.attrs["class"] or ""].append(position)
        # The parser lets no NUL into an attribute.
        self._distinct = " \0 ".join(("", *self._positions, ""))
        self.classes = frozenset(self._distinct.split())

    @cached_property
    def ids(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in reversed(self._with_id)}

    @cached_property
    def _with_id(self) -> list[LexborNode]:
        return self._root.css("[id]")

    def with_id(self, name: str) -> list[LexborNode]:
        """Pages repeat ids, and a selector matches them all."""
        return [node for node in self._with_id if node.id == name]

    def with_class(self, names: Set[str]) -> list[LexborNode]:
        """The elements that have any of these classes."""
        return self._nodes_of(
            {each for each in self._lists_with(names & self.classes) if not names.isdisjoint(each.split())}
        )

    def with_class_like(self, *parts: str) -> list[LexborNode]:
        """The elements, still in the page, whose class holds one of these strings."""
        return [node for node in self._nodes_of(set(self._lists_with(parts))) if node.parent is not None]

    def _nodes_of(self, lists: set[str]) -> list[LexborNode]:
        return [self._nodes[at] for at in sorted([at for each in lists for at in self._positions[each]])]

    def _lists_with(self, parts: Iterable[str]) -> Iterator[str]:
        text = self._distinct
        for part in parts:
            end = 0
            while (at := text.find(part, end)) >= 0:
                end = text.find("\0", at)
                yield text[text.rfind("\0", 0, at) + 2 : end - 1]
