"""Decides which declaration wins. Only what is asked for is worked out: one property of one element at a time."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.css.conditions import NO, YES, Truth
from extractors._html.css.declarations import Declaration, normalise, winning_declaration
from extractors._html.css.defaults import default_value
from extractors._html.css.matching import DOCUMENT, Matcher
from extractors._html.css.properties import expand, spellings
from extractors._html.css.rule_index import AttachedSheet, Precedence, RuleIndex
from extractors._html.css.selectors import ANY, Selector, parse_selector
from extractors._html.css.stylesheet import SheetSelector, StyleRule
from extractors._html.css.values import UNKNOWN
from extractors._html.css.variables import fill_variables
from extractors._html.limits import check_time, paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import ShadowTrees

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
        self, sheets: list[AttachedSheet], index: ElementIndex, shadows: ShadowTrees, *, is_whole: bool
    ) -> None:
        self.root, self.index, self.sheets = index.root, index, sheets
        self.is_whole = is_whole
        """Whether these are all the page's styles, with none in a linked sheet."""
        self.rules: list[tuple[StyleRule, AttachedSheet]] = []
        """Those that may be for this page. Most of a large sheet is for classes that the page does not have."""
        # A circle of references would keep the whole tree in memory until the collector next ran.
        self._weak_self: Cascade = weakref.proxy(self)
        self._shadows = shadows
        self._matcher = Matcher(index, shadows)
        self._elements: dict[int, Element] = {}
        self._selectors: dict[StyleRule, list[SheetSelector]] = {}
        self._indexes: dict[int, RuleIndex] = defaultdict(RuleIndex)
        for attached in paced(sheets):
            self._attach(attached)
        self._normalised: dict[str, str] = {}
        self._declaring: dict[tuple[str, Callable[[str], bool]], list[Element]] = {}

    def _attach(self, attached: AttachedSheet) -> None:
        selectors = attached.sheet.selectors_for(self._matcher.has_key)
        self._indexes[attached.scope].add(attached, selectors)
        by_rule: dict[StyleRule, list[SheetSelector]] = defaultdict(list)
        for selector in selectors:
            by_rule[selector.rule].append(selector)
        self._selectors.update(by_rule)
        self.rules += [(rule, attached) for rule in by_rule]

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
        for node in self.index.with_attribute("style"):
            written.setdefault(node.attrs.get("style") or "", []).append(node)
        blocks: dict[str, list[LexborNode]] = {}
        for style, nodes in paced(written.items()):
            blocks.setdefault(self.normalised(style), []).extend(nodes)
        return blocks

    def rules_containing(self, *texts: str) -> list[tuple[StyleRule, AttachedSheet]]:
        """The `rules` whose `text` has any of these strings."""
        check_time()
        present = [text for text in texts if text in self._rules_text]
        return list(dict.fromkeys([each for text in present for each in self.rules if text in each[0].text]))

    @cached_property
    def _rules_text(self) -> str:
        return "".join([rule.text for rule, _ in self.rules])

    def matching(self, rule: StyleRule, scope: int, at_least: Truth = YES) -> Iterator["Element"]:
        """The elements that a rule may be for. Only `Element.value` tells whether it counts."""
        matcher = self._matcher
        for written in self._selectors[rule] if rule.applies >= at_least else ():
            selector = None if written.is_for_generated_content() else parse_selector(written.text)
            if selector and not selector.pseudo_element and (at_least is not YES or matcher.may_be_sure(selector)):
                # Most such selectors are one class, which all its elements match.
                is_settled = written.text == written.key and not self._shadows.host_of
                for node in paced(matcher.subjects(selector)):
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
            if may_accept(rule.declaration(name)):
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
        node, matcher = element.node, self._matcher
        for scope, context in self._scopes(node):
            if (index := self._indexes.get(scope)) is None:
                continue
            keys = matcher.keys(node)
            check_time()
            for entry in index.entries(name, keys):
                if entry.lineage and entry.lineage & ~matcher.lineage(node):
                    continue
                if (contender := index.contender(entry, name)) is None:
                    continue
                declaration, selector, at_most, precedence = contender
                written = entry.written
                if selector.pseudo_element not in pseudo_elements:
                    continue
                if written.key == ANY and keys.isdisjoint(selector.keys()):
                    continue
                if truth := self._match(selector, node, scope):
                    truth = min(truth, at_most, written.rule.validity())
                if truth:
                    ranked.append((precedence.in_context(context), truth, declaration))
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
