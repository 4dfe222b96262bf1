"""Decides which declaration wins. Only what is asked for is worked out: one property of one element at a time."""

import re
import weakref
from collections.abc import Callable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.css.conditions import NO, YES, Truth
from extractors._html.css.declarations import Declaration, normalise, winning_declaration
from extractors._html.css.defaults import default_value
from extractors._html.css.matching import DOCUMENT, Matcher
from extractors._html.css.properties import expand, spellings
from extractors._html.css.rule_index import AttachedSheet, Precedence, RuleIndex, ScopeSheets
from extractors._html.css.selectors import Selector, parse_selector
from extractors._html.css.stylesheet import StyleRule
from extractors._html.css.values import UNKNOWN
from extractors._html.css.variables import fill_variables
from extractors._html.limits import check_time, paced
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import ElementIndex

_INITIAL_VALUES = {
    "display": "inline",
    "visibility": "visible",
    "color": "black",
    "-webkit-text-fill-color": "currentcolor",
    "font-size": "medium",
    "line-height": "normal",
    "text-indent": "0",
    "white-space": "normal",
}


class Cascade:
    def __init__(
        self,
        root: LexborNode,
        sheets: list[AttachedSheet],
        index: ElementIndex,
        shadows: ShadowTrees,
        *,
        is_whole: bool,
    ) -> None:
        self.root, self.sheets = root, sheets
        self.is_whole = is_whole
        """Whether these are all the page's styles, with none in a linked sheet."""
        # A circle of references would keep the whole tree in memory until the collector next ran.
        self._weak_self: Cascade = weakref.proxy(self)
        self._shadows = shadows
        self._matcher = Matcher(root, index, shadows)
        self._elements: dict[int, Element] = {}
        self._by_scope: dict[int, ScopeSheets] = {}
        for attached in sheets:
            self._scope(attached.scope).sheets.append(attached)
        self._indexes: dict[tuple[str, int], RuleIndex] = {}
        self._normalised: dict[str, str] = {}
        self._declaring: dict[tuple[str, Callable[[str], bool]], list[Element]] = {}

    def element(self, node: LexborNode) -> "Element":
        if (element := self._elements.get(node.mem_id)) is None:
            element = self._elements[node.mem_id] = Element(node, self._weak_self)
        return element

    def normalised(self, style: str) -> str:
        if (block := self._normalised.get(style)) is None:
            block = self._normalised[style] = normalise(style)
        return block

    @cached_property
    def inline_styles(self) -> dict[str, list[LexborNode]]:
        """Each distinct `style` attribute, normalised, with the elements that have it."""
        written: dict[str, list[LexborNode]] = {}
        for node in self.root.css("[style]"):
            written.setdefault(node.attrs["style"] or "", []).append(node)
        blocks: dict[str, list[LexborNode]] = {}
        for style, nodes in paced(written.items()):
            blocks.setdefault(self.normalised(style), []).extend(nodes)
        return blocks

    def rules_with(self, pattern: re.Pattern[str]) -> Iterator[tuple[StyleRule, AttachedSheet]]:
        """The rules that may be for this page, and whose `StyleSheet.lowered` text has a match for the pattern."""
        for attached, chunks in self._live_chunks:
            for number, chunk in paced(chunks.items()):
                if pattern.search(chunk):
                    yield from ((rule, attached) for rule in attached.sheet.rules_of(number))

    def rules_containing(self, *texts: str) -> Iterator[tuple[StyleRule, AttachedSheet]]:
        """As `rules_with`, for any of these strings."""
        for attached, chunks in paced(self._live_chunks):
            for number in paced({number for text in texts for number, chunk in chunks.items() if text in chunk}):
                yield from ((rule, attached) for rule in attached.sheet.rules_of(number))

    @cached_property
    def _live_chunks(self) -> list[tuple[AttachedSheet, dict[int, str]]]:
        """Most of a large sheet is for classes that the page does not have, and need not be searched."""
        return [(attached, attached.sheet.chunks_for(self._matcher.has_key)) for attached in paced(self.sheets)]

    def may_match(self, rule: StyleRule) -> bool:
        return bool(self._matcher.live(rule.selectors))

    def matching(self, rule: StyleRule, scope: int, at_least: Truth = YES) -> Iterator["Element"]:
        """The elements that a rule may be for. Only `Element.value` tells whether it counts."""
        for key, text in self._matcher.live(rule.selectors) if rule.applies >= at_least else ():
            selector = None if text.endswith((":before", ":after")) else parse_selector(text)
            if (
                selector
                and not selector.pseudo_element
                and (at_least is not YES or self._matcher.may_be_sure(selector))
            ):
                # Most such selectors are one class, which all its elements match.
                is_settled = text == key and not self._shadows.host_of
                for node in paced(self._matcher.subjects(selector, key)):
                    if is_settled or self._match(selector, node, scope) >= at_least:
                        yield self.element(node)

    def declaring(self, name: str, accepts: Callable[[str], bool]) -> list["Element"]:
        """The elements whose own value of a longhand, set by a rule or inline, is one that `accepts`."""
        if (name, accepts) in self._declaring:
            return self._declaring[name, accepts]

        def may_accept(declaration: Declaration | None) -> bool:
            return declaration is not None and ("var(" in declaration.value or accepts(declaration.value))

        found: list[Element] = []
        for rule, attached in self.rules_containing(*spellings(name)):
            if may_accept(winning_declaration(rule.block, name)):
                found += self.matching(rule, attached.scope, Truth.MAYBE)
        for block, nodes in paced(self.inline_styles.items()):
            if may_accept(winning_declaration(block, name)):
                found += map(self.element, nodes)
        found = [element for element in paced(dict.fromkeys(found)) if accepts(element.value(name))]
        self._declaring[name, accepts] = found
        return found

    def declarations(self, element: "Element", name: str) -> list[Declaration | None]:
        """The declaration that wins, after those that would beat it in another state. None stands for the default."""
        inline = element.inline(name)
        ranked = self._ranked(element, name, ("",))
        if not ranked:
            return [inline]
        if inline:
            ranked.append((Precedence(inline.is_important, 0, is_inline=True), YES, inline))
        possible: list[Declaration | None] = []
        for _, truth, declaration in sorted(ranked, reverse=True):
            possible.append(declaration)
            if truth is YES:
                return possible
        return [*possible, None]

    def has_generated_content(self, element: "Element") -> bool:
        return bool(self._ranked(element, "content", ("before", "after")))

    def may_define(self, variable: str) -> bool:
        """Whether a custom property may have a value that no declaration here gives it."""
        return not self.is_whole or any(variable in each.sheet.registered_properties for each in self.sheets)

    def _ranked(
        self, element: "Element", name: str, pseudo_elements: tuple[str, ...]
    ) -> list[tuple[Precedence, Truth, Declaration]]:
        ranked: list[tuple[Precedence, Truth, Declaration]] = []
        node = element.node
        for scope, context in self._scopes(node):
            if (index := self._indexes.get((name, scope))) is None:
                index = self._indexes[name, scope] = RuleIndex(name, self._scope(scope))
            for precedence, selector, applies, declaration in index.entries(node):
                if selector.pseudo_element in pseudo_elements and (truth := self._match(selector, node, scope)):
                    # Among important declarations, contexts count the other way round.
                    if context:
                        precedence = precedence._replace(context=-context if declaration.is_important else context)
                    ranked.append((precedence, min(truth, applies), declaration))
        return ranked

    def _scopes(self, node: LexborNode) -> list[tuple[int, int]]:
        """The scopes whose rules may reach an element, each with a number that is greater further out."""
        shadows = self._shadows
        if not shadows.host_of:
            return [(DOCUMENT, 0)]
        own = shadows.host_of.get(node.mem_id, DOCUMENT)
        scopes = [(own, 0), (node.mem_id, -2)]
        if host := shadows.slotted_from.get(node.mem_id):
            scopes.append((host.mem_id, -1))
        if own != DOCUMENT:
            scopes.append((shadows.host_of.get(own, DOCUMENT), 1))
        return scopes

    def _match(self, selector: Selector, node: LexborNode, scope: int) -> Truth:
        shadows, matcher = self._shadows, self._matcher
        if not shadows.host_of:
            return NO if selector.slotted or selector.part else matcher.match(selector, node, scope)
        own = shadows.host_of.get(node.mem_id, DOCUMENT)
        if selector.slotted:
            host, slot = shadows.slotted_from.get(node.mem_id), node.parent
            if host is None or slot is None or host.mem_id != scope:
                return NO
            return min(matcher.match(selector, slot, scope), matcher.match_any(selector.slotted, node, own))
        if selector.part:
            is_part = own != DOCUMENT and selector.part in (node.attrs.get("part") or "").split()
            hosts = (up.node for up in self.element(node).ancestors() if up.node.mem_id == own)
            host = next(hosts, None) if is_part and shadows.host_of.get(own, DOCUMENT) == scope else None
            return NO if host is None else matcher.match(selector, host, scope)
        return matcher.match(selector, node, scope) if scope in (own, node.mem_id) else NO

    def _scope(self, scope: int) -> ScopeSheets:
        if scope not in self._by_scope:
            self._by_scope[scope] = ScopeSheets([], self._matcher)
        return self._by_scope[scope]


class Element:
    """An element with its styles."""

    __slots__ = ("_inherited", "_inline", "_values", "cascade", "node", "tag")

    def __init__(self, node: LexborNode, cascade: Cascade) -> None:
        self.node, self.cascade = node, cascade
        self.tag = node.tag or ""
        self._inline: str | None = None
        self._values: dict[str, str] = {}
        self._inherited: dict[str, str] = {}

    @property
    def parent(self) -> "Element | None":
        parent = self.node.parent
        return self.cascade.element(parent) if parent is not None and parent.is_element_node else None

    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element is not None:
            check_time()
            yield element
            element = element.parent

    def children(self) -> list["Element"]:
        return [self.cascade.element(node) for node in self.node.iter() if node.is_element_node]

    def inline(self, name: str) -> Declaration | None:
        """What the `style` attribute says of a longhand."""
        if self._inline is None:
            style = self.node.attrs.get("style")
            self._inline = self.cascade.normalised(style) if style else ""
        return winning_declaration(self._inline, name) if self._inline else None

    def value(self, name: str) -> str:
        """The element's own value of a longhand: empty if it has none, and `UNKNOWN` if that may change."""
        if (value := self._values.get(name)) is None:
            # A custom property that refers to itself finds this.
            self._values[name] = ""
            first, *others = self.cascade.declarations(self, name)
            value = self._computed(name, first)
            for other in others:
                value = value if self._computed(name, other) == value else UNKNOWN
            self._values[name] = value
        return value

    def inherited(self, name: str) -> str:
        """The value of the nearest element, this one included, that has one."""
        passed, value = [], ""
        element: Element | None = self
        while element is not None and not value:
            check_time()
            if name in element._inherited:
                value = element._inherited[name]
                break
            passed.append(element)
            value, element = element.value(name), element.parent
        for each in passed:
            each._inherited[name] = value
        return value

    def _computed(self, name: str, declaration: Declaration | None) -> str:
        value = declaration.value if declaration else "revert"
        if declaration and "var(" in value:
            filled = fill_variables(value, self._variable)
            value = expand(declaration.written_as, filled).get(name, "unset") if filled is not None else "unset"
        match value:
            case "revert":
                return default_value(self.node, self.tag, name)
            case "revert-layer":
                return UNKNOWN
            case "initial":
                return value if name.startswith("--") else _INITIAL_VALUES.get(name, "")
            case "unset":
                return "inline" if name == "display" else ""
            case "inherit":
                is_inherited = name.startswith(("--", "font", "text")) or (
                    name in _INITIAL_VALUES and name != "display"
                )
                return "" if is_inherited or self.parent is None else self.parent.value(name)
        return value

    def _variable(self, name: str) -> str | None:
        if value := self.inherited(name):
            return None if value == "initial" else value
        return UNKNOWN if self.cascade.may_define(name) else None
