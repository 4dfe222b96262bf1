"""One walk over a page, into flat arrays of its elements, texts and blocks.

A block is a run of inline text between two block-level boundaries. Elements are numbered in document
order with the body as 0, so that an ancestor always has a lower number than what it holds.
"""

import struct
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser, LexborNode

Array: TypeAlias = NDArray[Any]

MAX_ELEMENTS = 60_000
MAX_CHARACTERS = 2_000_000
"""Only whole manuals and specifications are larger, and they need no model."""


class Role:
    """What an element's tag or ARIA role says it is. Each is one bit, in a plain integer, which numpy reads fastest."""

    LINK = 1 << 0
    FRAGMENT = 1 << 1
    EMPHASIS = 1 << 2
    CODE = 1 << 3
    CONTROL = 1 << 4
    HEADING = 1 << 5
    H1 = 1 << 6
    H2 = 1 << 7
    PARAGRAPH = 1 << 8
    ITEM = 1 << 9
    LIST = 1 << 10
    DEFINITIONS = 1 << 11
    TABLE = 1 << 12
    HEADER_CELL = 1 << 13
    PRE = 1 << 14
    QUOTE = 1 << 15
    FIGURE = 1 << 16
    FORM = 1 << 17
    NAV = 1 << 18
    HEADER = 1 << 19
    FOOTER = 1 << 20
    ASIDE = 1 << 21
    DIALOG = 1 << 22
    MAIN = 1 << 23
    ARTICLE = 1 << 24
    CELL = 1 << 25
    IMAGE = 1 << 26
    FIELD = 1 << 27
    BREAK = 1 << 28
    BLOCK = 1 << 29
    ROW = 1 << 30


_TAGS = {
    Role.LINK: "a",
    Role.EMPHASIS: "b strong em i",
    Role.CODE: "code tt kbd samp var math",
    Role.CONTROL: "button label select textarea",
    Role.HEADING: "h1 h2 h3 h4 h5 h6",
    Role.H1: "h1",
    Role.H2: "h2",
    Role.PARAGRAPH: "p",
    Role.ITEM: "li",
    Role.LIST: "ul ol",
    Role.DEFINITIONS: "dl",
    Role.TABLE: "table",
    Role.HEADER_CELL: "th",
    Role.PRE: "pre xmp",
    Role.QUOTE: "blockquote",
    Role.FIGURE: "figure",
    Role.FORM: "form",
    Role.NAV: "nav",
    Role.HEADER: "header",
    Role.FOOTER: "footer",
    Role.ASIDE: "aside",
    Role.DIALOG: "dialog",
    Role.MAIN: "main",
    Role.ARTICLE: "article",
    Role.CELL: "td th dt dd",
    Role.ROW: "tr tbody thead tfoot",
    Role.IMAGE: "img",
    Role.FIELD: "input select textarea",
    Role.BREAK: "br",
    Role.BLOCK: "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section "
    "select summary table tbody td textarea tfoot th thead tr ul xmp",
}


def _tags_by_id(tags: set[str]) -> dict[int, str]:
    """Standard tags by the parser's numbers for them, which a node gives in a fraction of the time."""
    document = LexborHTMLParser("")
    return {document.create_node(tag).tag_id: tag for tag in tags}


def _ids_of(tags: str) -> frozenset[int]:
    wanted = tags.split()
    return frozenset(tag_id for tag_id, tag in _KNOWN_TAGS.items() if tag in wanted)


def _roles_by_tag_id() -> Array:
    """The last entry is for all the higher numbers."""
    roles = np.zeros(max(_KNOWN_TAGS) + 2, np.int64)
    for role, tags in _TAGS.items():
        roles[list(_ids_of(tags))] |= role
    return roles


_KNOWN_TAGS = _tags_by_id({"span", "svg", *" ".join(_TAGS.values()).split()})
_TAG_ROLES = _roles_by_tag_id()
_ARIA_ROLES = {
    "alertdialog": Role.DIALOG,
    "article": Role.ARTICLE,
    "banner": Role.HEADER,
    "button": Role.CONTROL,
    "complementary": Role.ASIDE,
    "contentinfo": Role.FOOTER,
    "dialog": Role.DIALOG,
    "main": Role.MAIN,
    "menu": Role.NAV,
    "navigation": Role.NAV,
    "search": Role.FORM,
}
# Read as one text, without a walk: the first kind must not be split, and the second is a third of a page's nodes.
_READ_WHOLE = _ids_of("pre xmp math svg select textarea nav footer")
_MAY_BE_UNCLOSED = _ids_of("nav footer")
(_SVG,) = _ids_of("svg")
_CONTENT_IN_LANDMARKS = "main, article, h1, pre, li[id^=fn], li[id*=note]"
# On these, an id is made from the author's words ("cookies", "sidebar") and says nothing about the layout.
_NAMED_BY_AUTHOR = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "a"})
_LABELS = ("aria-label", "data-component", "data-section-type", "data-test", "data-test-id", "data-testid", "slot")
_PREFIXES = {"id": "#", "itemprop": "@", "itemtype": "@", "role": "=", "aria-hidden": "", **dict.fromkeys(_LABELS, "~")}
"""The attributes that say what an element is for, and what stands before the value of each in the element's name."""
_NAMING_ATTRIBUTES = frozenset(_PREFIXES)


class LayoutTooLarge(Exception):
    """The page is past `MAX_ELEMENTS` or `MAX_CHARACTERS`."""


class Layout:
    def __init__(self, body: LexborNode) -> None:
        tags, pieces = self._walk(body)
        self.text_length: Array = _integers([*map(len, pieces)])
        if self.text_length.sum() > MAX_CHARACTERS:
            raise LayoutTooLarge
        self.roles: Array = _TAG_ROLES.take(_integers(tags), mode="clip")
        self.has_text: Array = self.end_text > self.first_text
        self._numbers = np.arange(len(tags))
        self._name(tags)
        # Each element's ancestor 1, 2, 4, 8... levels up, so that `inherit` takes a step for each doubling of depth.
        self._jumps = [self.parent]
        while np.count_nonzero(self._jumps[-1]):
            self._jumps.append(self._jumps[-1][self._jumps[-1]])
        self.within: Array = self.inherit(np.bitwise_or, self.roles)
        """The roles of each element and of all its ancestors."""
        self.depth: Array = self.inherit(np.add, np.sign(self._numbers))
        self._split(pieces)

    def inherit(self, combine: np.ufunc, values: Array) -> Array:
        """Fold each element's value with its ancestors'. For a sum, the body's value must be zero."""
        for jump in self._jumps:
            values = combine(values, values[jump])
        return values

    def nearest(self, chosen: Array) -> Array:
        """For each element, the innermost chosen one among itself and its ancestors, or else the body."""
        found = np.where(chosen, self._numbers, self.parent)
        # Each step doubles the distance that an element may have climbed.
        for _ in self._jumps[1:]:
            found = found[found]
        return found

    def covered(self, chosen: Array) -> Array:
        """For each block, whether its first text is in a chosen element."""
        bins = len(self.holder) + 1
        opened = np.bincount(self.first_text[chosen], minlength=bins) - np.bincount(
            self.end_text[chosen], minlength=bins
        )
        return opened.cumsum()[self.block_start] > 0

    def outermost(self, chosen: Array) -> Array:
        """For each block, the outermost chosen element around it, or else the body."""
        none = len(chosen)
        found: Array = self.inherit(np.minimum, np.where(chosen, self._numbers, none))[self.owner]
        return np.where(found == none, 0, found)

    def total(self, values: Array) -> Array:
        """For each element, the sum of the values (in the last axis) of the blocks that it spans."""
        sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
        values.cumsum(axis=-1, out=sums[..., 1:])
        return sums.take(self.end_block, axis=-1) - sums.take(self.first_block, axis=-1)

    def has_role(self, roles: int) -> Array:
        """For each element, whether it has any of `roles` itself."""
        return self.roles & roles > 0

    def holds(self, block: int) -> Array:
        """For each element, whether `block` is in it."""
        return (self.first_block <= block) & (block < self.end_block)

    def is_named(self, *pieces: str) -> Array:
        """For each element, whether its tag, classes or id hold one of `pieces`."""
        chosen = np.zeros(len(self.names), bool)
        for piece in pieces:
            if piece in self._all_names:
                chosen |= [piece in name for name in self.names]
        return chosen[self.name]

    def is_bare(self, element: int) -> bool:
        """Whether an element has no class or id, as what an author writes seldom has and a template's parts do."""
        return " " not in self.names[self.name[element]]

    def names_among(self, marks: Iterable[str]) -> set[str]:
        """Those of these tags and classes that some element has, and of these ids that some id starts with."""
        return {mark for mark in marks if mark in (self._all_names if mark[0] == "#" else self._name_parts)}

    def has_class(self, classes: frozenset[str]) -> Array:
        if classes.isdisjoint(self._name_parts):
            return np.zeros(len(self.name), bool)
        return np.array([not classes.isdisjoint(name.split()) for name in self.names])[self.name]

    @cached_property
    def numbers(self) -> dict[int, int]:
        """Each element's number, by its `mem_id`."""
        return {element.mem_id: number for number, element in enumerate(self.elements)}

    def _walk(self, body: LexborNode) -> tuple[list[int], list[str]]:
        elements, tags, parents, firsts, ends = [body], [body.tag_id], [0], [0], [0]
        nodes: list[LexborNode] = []
        pieces: list[str] = []
        holders: list[int] = []
        entered = ContentHolders()
        # This loop is a fifth of selection's time, so it calls no function of ours for an ordinary node.
        current, count, node, lacks_space = 0, 0, body.first_child, False
        while True:
            while node is not None:
                if not node.is_element_node:
                    if (text := node.text_content) and not text.isspace():
                        nodes.append(node)
                        pieces.append(text)
                        holders.append(current)
                        lacks_space = text[-1] != " "
                    elif lacks_space and text is not None:
                        pieces[-1] += " "
                        lacks_space = False
                    node = node.next
                    continue
                parents.append(current)
                current = count = count + 1
                if count > MAX_ELEMENTS:
                    raise LayoutTooLarge
                elements.append(node)
                tags.append(tag := node.tag_id)
                firsts.append(len(pieces))
                ends.append(0)
                if tag not in _READ_WHOLE or (tag in _MAY_BE_UNCLOSED and entered.includes(node)):
                    node = node.first_child
                    continue
                if tag != _SVG and (whole := node.text(separator=" " if tag in _MAY_BE_UNCLOSED else "")).strip():
                    nodes.append(node)
                    pieces.append(whole)
                    holders.append(current)
                    lacks_space = whole[-1] != " "
                break
            ends[current] = len(pieces)
            if not current:
                break
            current, node = parents[current], elements[current].next
        self.elements, self.text_nodes = elements, nodes
        self.parent: Array = _integers(parents)
        self.first_text: Array = _integers(firsts)
        self.end_text: Array = _integers(ends)
        self.holder: Array = _integers(holders)
        """The element that directly holds each text."""
        return tags, pieces

    def _name(self, tag_ids: list[int]) -> None:
        """Describe each element that holds text by its tag, classes and the like, listing each description once."""
        numbers = {"": 0}
        named = [0] * len(tag_ids)
        elements, not_links, fragments = self.elements, [], []
        for index in indices(self.has_text)[1:]:
            element = elements[index]
            tag, attributes = _KNOWN_TAGS.get(tag_ids[index]) or element.tag or "", element.attributes
            classes = attributes.pop("class", None)
            name = f"<{tag} {classes[:200]}" if classes else "<" + tag
            if tag == "a":
                target = attributes.pop("href", None)
                if target is None:
                    not_links.append(index)
                elif target[:1] == "#":
                    fragments.append(index)
            if attributes and not _NAMING_ATTRIBUTES.isdisjoint(attributes):
                name += _details(tag, classes, attributes)
                if role := _ARIA_ROLES.get(attributes.get("role") or ""):
                    self.roles[index] |= role
            named[index] = numbers.setdefault(name, len(numbers))
        self.roles[not_links] &= ~Role.LINK
        self.roles[fragments] |= Role.FRAGMENT
        self.names = list(numbers)
        self._all_names = " ".join(numbers)
        self._name_parts = set(self._all_names.split())
        self.name: Array = _integers(named)

    def _split(self, pieces: list[str]) -> None:
        is_block = self.has_role(Role.BLOCK)
        opens = np.zeros(len(pieces) + 1, bool)
        opens[self.first_text[is_block]] = opens[self.end_text[is_block]] = True
        # Two line breaks in a row are how older pages end a paragraph.
        breaks = self.first_text[self.has_role(Role.BREAK)]
        opens[breaks[1:][breaks[1:] == breaks[:-1]]] = True
        for after in set(breaks.tolist()) - {0}:
            pieces[after - 1] += " "
        (bounds,) = opens.nonzero()
        self.block_start: Array = bounds[:-1]
        """The first text of each block."""
        self.block_of: Array = opens.cumsum() - 1
        """The block of each text, and one more entry for the end of the page."""
        self.first_block: Array = self.block_of[self.first_text]
        self.end_block: Array = np.where(self.has_text, self.block_of[self.end_text - 1] + 1, self.first_block)
        self.leaf: Array = self.holder[self.block_start]
        """The innermost element around each block's first text."""
        self.owner: Array = self.nearest(is_block)[self.leaf]
        """The innermost block-level element around each block."""
        edges = bounds.tolist()
        self.texts = ["".join(pieces[start:end]).strip() for start, end in pairwise(edges)]
        """The text of each block."""


class ContentHolders:
    """Tells which menus and footers hold a headline, an article, a listing or notes, as one left unclosed does."""

    def __init__(self) -> None:
        self._known: set[int] = set()

    def includes(self, landmark: LexborNode) -> bool:
        """Ask in document order. What an outer landmark's search found is remembered, so that none is repeated."""
        if landmark.mem_id not in self._known:
            found = landmark.css(_CONTENT_IN_LANDMARKS)
            if found:
                self._known.add(landmark.mem_id)
            for content in found:
                node: LexborNode | None = content
                while node is not None and node.mem_id not in self._known:
                    self._known.add(node.mem_id)
                    node = node.parent
        return landmark.mem_id in self._known


def indices(chosen: Array) -> list[int]:
    """Where `chosen` is true. `np.flatnonzero` spends longer on its way to the work than on the work."""
    found: list[int] = chosen.nonzero()[0].tolist()
    return found


def _integers(values: list[int]) -> Array:
    """Three times as fast as `np.array`, which first looks at the type of each. The result is read-only."""
    return np.frombuffer(struct.pack(f"{len(values)}n", *values), np.intp)


def _details(tag: str, classes: str | None, attributes: dict[str, str | None]) -> str:
    """The attributes besides classes that say what an element is for, each after its prefix."""
    details = ""
    for key, value in attributes.items():
        if value and key in _NAMING_ATTRIBUTES:
            if key == "itemtype":
                value = value.rpartition("/")[2]
            elif key == "aria-hidden":
                value = "<unread" if value == "true" else ""
            elif key in ("id", "aria-label") and _is_named_by_author(tag, classes):
                continue
            details += f" {_PREFIXES[key]}{value[:60]}"
    return " |" + details if details else ""


def _is_named_by_author(tag: str, classes: str | None) -> bool:
    if tag == "section" and not classes:
        return True
    return tag in _NAMED_BY_AUTHOR or classes in ("section", "sect1", "sect2", "sect3")
