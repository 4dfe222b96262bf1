"""The rules that may be for this page, by the key that each requires of an element."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import inf
from operator import neg
from typing import NamedTuple

from extractors._html.css.conditions import YES, Truth
from extractors._html.css.declarations import Declaration
from extractors._html.css.matching import DOCUMENT, key_bits
from extractors._html.css.properties import spellings
from extractors._html.css.selectors import Selector, Specificity, parse_selector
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

    def in_context(self, context: int) -> "Precedence":
        """Among important declarations, contexts count the other way round."""
        return self._replace(context=-context if self.is_important else context) if context else self


class Contender(NamedTuple):
    """A declaration, for the elements that one selector matches."""

    declaration: Declaration
    selector: Selector
    at_most: Truth
    """Whether it applies where the selector matches."""
    precedence: Precedence


class RuleEntry:
    """One selector of a rule that may set some longhand."""

    __slots__ = ("contender", "is_read", "lineage", "sheet_number", "written")

    def __init__(self, written: SheetSelector, sheet_number: int) -> None:
        self.written, self.sheet_number = written, sheet_number
        self.lineage = key_bits(set(written.lineage_keys()) - {written.key})
        """The `key_bits` of what it requires of the element and its ancestors, if that is more than its own key."""
        self.is_read = False
        self.contender: Contender | None = None


class RuleIndex:
    """For the sheets of the document, or of one shadow tree."""

    def __init__(self) -> None:
        self._sheets: list[AttachedSheet] = []
        self._by_key: dict[str, list[tuple[SheetSelector, int]]] = defaultdict(list)
        self._for_key: dict[tuple[str, str], list[RuleEntry]] = {}
        self._for_keys: dict[tuple[str, frozenset[str]], list[RuleEntry]] = {}

    def add(self, attached: AttachedSheet, selectors: Iterable[SheetSelector]) -> None:
        number, by_key = len(self._sheets), self._by_key
        self._sheets.append(attached)
        for selector in selectors:
            by_key[selector.key].append((selector, number))

    def entries(self, name: str, keys: frozenset[str]) -> list[RuleEntry]:
        """The selectors with one of these keys whose rules may set a longhand."""
        if (entries := self._for_keys.get((name, keys))) is None:
            entries = self._for_keys[name, keys] = []
            for key in self._by_key.keys() & keys:
                entries += self._entries_with(name, key)
        return entries

    def _entries_with(self, name: str, key: str) -> list[RuleEntry]:
        if (entries := self._for_key.get((name, key))) is None:
            check_time()
            filed = self._by_key[key]
            found = {each for spelling in spellings(name) for each in filed if spelling in each[0].rule.text}
            entries = self._for_key[name, key] = [
                RuleEntry(selector, number)
                for selector, number in found
                if name == "content" or not selector.is_for_generated_content()
            ]
        return entries

    def contender(self, entry: RuleEntry, name: str) -> Contender | None:
        """Read the entry's rule and selector. None if it does not set the longhand after all, or is invalid."""
        if not entry.is_read:
            entry.is_read, rule = True, entry.written.rule
            if (declaration := rule.declaration(name)) and (selector := parse_selector(entry.written.text)):
                at_most = min(rule.applies, self._sheets[entry.sheet_number].applies)
                entry.contender = Contender(
                    declaration, selector, at_most, self._precedence(entry, selector, declaration)
                )
        return entry.contender

    def _precedence(self, entry: RuleEntry, selector: Selector, declaration: Declaration) -> Precedence:
        rule = entry.written.rule
        layers = [self._layer_order[rule.layer[: depth + 1]] for depth in range(len(rule.layer))]
        # What is in no layer comes after all layers, at every level. Important declarations count the other way round.
        layer = (*map(neg, layers), -inf) if declaration.is_important else (*layers, inf)
        order = entry.sheet_number, rule.number
        return Precedence(declaration.is_important, 0, False, layer, selector.specificity, order)

    @cached_property
    def _layer_order(self) -> dict[Layer, int]:
        order: dict[Layer, int] = {}
        for attached in self._sheets:
            for layer in paced(attached.sheet.layers):
                for depth in paced(range(len(layer))):
                    order.setdefault(layer[: depth + 1], len(order))
        return order
