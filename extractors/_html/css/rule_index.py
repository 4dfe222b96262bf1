"""The rules that may be for this page, by the key that each requires of an element."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import NamedTuple

from extractors._html.css.conditions import YES, Truth
from extractors._html.css.declarations import Declaration
from extractors._html.css.matching import DOCUMENT, key_bits
from extractors._html.css.properties import spellings
from extractors._html.css.selectors import Selector, Specificity
from extractors._html.css.stylesheet import Layer, SheetSelector, StyleSheet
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
    """One selector of a rule that may set some property."""

    selector: SheetSelector
    sheet_number: int
    lineage: int
    """The `key_bits` of what it requires of the element and its ancestors, if that is more than its own key."""


class RuleIndex:
    """For the sheets of the document, or of one shadow tree."""

    def __init__(self) -> None:
        self.sheets: list[AttachedSheet] = []
        self.by_key: dict[str, list[tuple[SheetSelector, int]]] = defaultdict(list)
        self._entries: dict[tuple[str, str], list[RuleEntry]] = {}

    def add(self, attached: AttachedSheet, selectors: Iterable[SheetSelector]) -> None:
        number, by_key = len(self.sheets), self.by_key
        self.sheets.append(attached)
        for selector in selectors:
            by_key[selector.key].append((selector, number))

    def entries(self, name: str, key: str) -> list[RuleEntry]:
        """The selectors with this key whose rules may set a longhand."""
        if (entries := self._entries.get((name, key))) is None:
            check_time()
            filed = self.by_key[key]
            found = {each for spelling in spellings(name) for each in filed if spelling in each[0].rule.text}
            entries = self._entries[name, key] = [
                RuleEntry(selector, number, key_bits(set(selector.lineage_keys()) - {key}))
                for selector, number in found
                if name == "content" or not selector.is_for_generated_content()
            ]
        return entries

    def precedence(self, entry: RuleEntry, selector: Selector, declaration: Declaration, context: int) -> Precedence:
        rule = entry.selector.rule
        # What is in no layer comes after all layers, at every level.
        layer = (*(self._layer_order[rule.layer[: depth + 1]] for depth in range(len(rule.layer))), inf)
        # Among important declarations, layers and contexts count the other way round.
        if declaration.is_important:
            layer, context = tuple(-position for position in layer), -context
        order = entry.sheet_number, rule.number
        return Precedence(declaration.is_important, context, False, layer, selector.specificity, order)

    @cached_property
    def _layer_order(self) -> dict[Layer, int]:
        order: dict[Layer, int] = {}
        for attached in self.sheets:
            for layer in paced(attached.sheet.layers):
                for depth in paced(range(len(layer))):
                    order.setdefault(layer[: depth + 1], len(order))
        return order
