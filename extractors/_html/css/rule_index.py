"""Looks up the rules that set one property, by the keys of an element, and reads no others."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.css.conditions import YES, Truth
from extractors._html.css.declarations import Declaration, winning_declaration
from extractors._html.css.matching import DOCUMENT, Matcher
from extractors._html.css.selectors import ANY, Selector, Specificity, parse_selector, validity
from extractors._html.css.stylesheet import Layer, StyleRule, StyleSheet
from extractors._html.limits import check_time, paced

_FEW_RULES = 40
"""So many are quicker to read than to search."""


class AttachedSheet(NamedTuple):
    sheet: StyleSheet
    applies: Truth = YES
    scope: int = DOCUMENT


class Precedence(NamedTuple):
    """The steps of the cascade, in their order. The greatest wins."""

    is_important: bool
    context: int
    is_inline: bool
    layer: tuple[float, ...] = ()
    specificity: Specificity = (0, 0, 0)
    order: tuple[int, ...] = ()


class RuleEntry(NamedTuple):
    """One selector of a rule that sets the property."""

    precedence: Precedence
    selector: Selector
    applies: Truth
    declaration: Declaration


class ScopeSheets:
    """The sheets of the document, or of one shadow tree."""

    def __init__(self, sheets: list[AttachedSheet], matcher: Matcher) -> None:
        self.sheets, self.matcher = sheets, matcher
        self._validities: dict[str, Truth] = {}

    def entry(self, sheet_number: int, rule: StyleRule, selector: Selector, declaration: Declaration) -> RuleEntry:
        # What is in no layer comes after all layers, at every level. For important declarations it is the reverse.
        positions = [*(self._layer_order[rule.layer[: depth + 1]] for depth in range(len(rule.layer))), inf]
        layer = tuple(-position if declaration.is_important else position for position in positions)
        order = sheet_number, *rule.order
        if rule.selectors not in self._validities:
            self._validities[rule.selectors] = validity(rule.selectors) if "," in rule.selectors else YES
        applies = min(rule.applies, self.sheets[sheet_number].applies, self._validities[rule.selectors])
        precedence = Precedence(declaration.is_important, 0, False, layer, selector.specificity, order)
        return RuleEntry(precedence, selector, applies, declaration)

    @cached_property
    def _layer_order(self) -> dict[Layer, int]:
        order: dict[Layer, int] = {}
        for attached in self.sheets:
            for layer in paced(attached.sheet.layers):
                for depth in paced(range(len(layer))):
                    order.setdefault(layer[: depth + 1], len(order))
        return order


class RuleIndex:
    def __init__(self, name: str, scope: ScopeSheets) -> None:
        self._name, self._scope = name, scope
        self._unread: dict[str, list[tuple[int, StyleRule, str]]] = {}
        self._entries: dict[str, list[RuleEntry]] = {}
        self._filed: set[tuple[int, tuple[int, int]]] = set()
        self._to_search: list[tuple[int, StyleSheet]] = []
        self._searched = {ANY}
        for number, (sheet, _, _) in enumerate(paced(scope.sheets)):
            if sheet.count_mentioning(name) > _FEW_RULES:
                self._to_search.append((number, sheet))
                self._file(number, sheet.rules_for(name, ANY))
            else:
                self._file(number, sheet.rules_mentioning(name))

    def entries(self, node: LexborNode) -> list[RuleEntry]:
        if not self._unread and not self._to_search:
            return []
        check_time()
        keys = self._scope.matcher.keys(node)
        if self._to_search:
            for key in keys - self._searched:
                for number, sheet in paced(self._to_search):
                    self._file(number, sheet.rules_for(self._name, key))
            self._searched |= keys
        entries: list[RuleEntry] = []
        for key in self._unread.keys() & keys:
            if key not in self._entries:
                self._entries[key] = list(self._read(key))
            entries += self._entries[key]
        return entries

    def _file(self, sheet_number: int, rules: Iterable[StyleRule]) -> None:
        for rule in rules:
            if (sheet_number, rule.order) not in self._filed:
                self._filed.add((sheet_number, rule.order))
                for key, text in self._scope.matcher.live(rule.selectors):
                    self._unread.setdefault(key, []).append((sheet_number, rule, text))

    def _read(self, key: str) -> Iterator[RuleEntry]:
        for sheet_number, rule, text in paced(self._unread[key]):
            declaration = winning_declaration(rule.block, self._name)
            selector = parse_selector(text) if declaration else None
            if declaration and selector and self._scope.matcher.is_possible(selector):
                entry = self._scope.entry(sheet_number, rule, selector, declaration)
                if entry.applies:
                    yield entry
