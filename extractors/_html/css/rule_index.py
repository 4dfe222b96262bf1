"""Looks up the rules that set one property, by the keys of an element, and reads no others."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.css.conditions import YES, Truth
from extractors._html.css.declarations import Declaration, winning_declaration
from extractors._html.css.matching import DOCUMENT, Matcher
from extractors._html.css.properties import spellings
from extractors._html.css.selectors import UNKEYED, Selector, Specificity, keys_of, parse_selector, validity
from extractors._html.css.stylesheet import Layer, StyleRule, StyleSheet
from extractors._html.css.values import split_outside_brackets
from extractors._html.limits import check_time, paced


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


_Filed = tuple[int, int, str, list[str]]
"""The numbers of a sheet and of a chunk in it, the text of that chunk, and its selectors that have some key."""


class ScopeSheets:
    """The sheets of the document, or of one shadow tree."""

    def __init__(self, sheets: list[AttachedSheet], matcher: Matcher) -> None:
        self.sheets, self.matcher = sheets, matcher
        self._validities: dict[str, Truth] = {}
        self._filed: dict[str, list[_Filed]] = {}

    @cached_property
    def keys(self) -> set[str]:
        return set().union(*(attached.sheet.by_key for attached in self.sheets))

    def mentioning(self, name: str, key: str) -> Iterator[tuple[int, StyleRule, str]]:
        """The selectors with this key whose rules may set a longhand, each after its sheet's number and its rule."""
        if key not in self._filed:
            self._filed[key] = [
                (sheet_number, number, sheet.lowered(number), texts)
                for sheet_number, (sheet, _, _) in enumerate(paced(self.sheets))
                for number, texts in sheet.by_key.get(key, {}).items()
            ]
        found = {each[:2]: each[3] for spelling in spellings(name) for each in self._filed[key] if spelling in each[2]}
        for (sheet_number, number), texts in found.items():
            for text in filter(self.matcher.has_names, paced(texts)):
                rules = self.sheets[sheet_number].sheet.rules_of(number)
                for rule in rules:
                    if len(rules) == 1 or text in split_outside_brackets(rule.selectors, ","):
                        yield sheet_number, rule, text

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
        self._entries: dict[str, list[RuleEntry]] = {}
        self._intricate: dict[str, list[tuple[int, StyleRule, str]]] = {}
        """The selectors that had to be parsed to find their keys."""
        for sheet_number, rule, text in scope.mentioning(name, UNKEYED):
            for key in keys_of(text):
                self._intricate.setdefault(key, []).append((sheet_number, rule, text))

    def entries(self, node: LexborNode) -> list[RuleEntry]:
        if not self._scope.keys:
            return []
        check_time()
        entries: list[RuleEntry] = []
        for key in self._scope.matcher.keys(node):
            if key in self._scope.keys or key in self._intricate:
                if key not in self._entries:
                    self._entries[key] = list(self._read(key))
                entries += self._entries[key]
        return entries

    def _read(self, key: str) -> Iterator[RuleEntry]:
        for sheet_number, rule, text in chain(self._scope.mentioning(self._name, key), self._intricate.get(key, ())):
            check_time()
            declaration = winning_declaration(rule.block, self._name)
            selector = parse_selector(text) if declaration else None
            if declaration and selector and self._scope.matcher.is_possible(selector):
                entry = self._scope.entry(sheet_number, rule, selector, declaration)
                if entry.applies:
                    yield entry
