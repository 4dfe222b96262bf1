"""Matches selectors against a page, with a third answer for what a click or the pointer would change.

Tests of attributes and of position are the parser's own. Combinators are followed here, with every answer
remembered, since the native matcher cannot be interrupted and may backtrack without end on a deep page.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse

from selectolax.lexbor import LexborNode, SelectolaxError

from extractors._html.css.conditions import MAYBE, NO, YES, Truth, negate
from extractors._html.css.selectors import (
    ANY,
    ATTRIBUTE_NAME,
    Compound,
    Selector,
    is_state_class,
    keys_of,
    plain_key,
    plain_names,
)
from extractors._html.css.values import split_outside_brackets
from extractors._html.limits import MAX_ELEMENTS_TO_COUNT_SIBLINGS, check_time, paced
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import ElementIndex, previous_element

DOCUMENT = 0
"""The scope of the rules that are in no shadow tree. Any other scope is its host's `mem_id`."""


class Matcher:
    def __init__(self, root: LexborNode, index: ElementIndex, shadows: ShadowTrees) -> None:
        self._root, self._index, self._shadows = root, index, shadows
        self._keys: dict[int, set[str]] = {}
        self._by_key: dict[str, list[LexborNode]] = {}
        self._by_test: dict[str, set[int] | None] = {}
        self._live: dict[str, list[tuple[str, str]]] = {}
        self._has_names: dict[str, bool] = {}
        self._possible: dict[Selector, bool] = {}
        self._reached: dict[tuple[Compound, int], dict[int, Truth]] = {}

    def keys(self, node: LexborNode) -> set[str]:
        """The element's classes, id, tag and attributes, as a selector writes them."""
        if (keys := self._keys.get(node.mem_id)) is None:
            attributes = node.attributes
            keys = self._keys[node.mem_id] = {ANY, (node.tag or "").lower()}
            for name, value in attributes.items():
                keys.add("[" + name)
                if name == "class" and value:
                    keys.update(["." + each for each in value.split()])
                elif name == "id":
                    keys.add(f"#{value}")
        return keys

    def has_key(self, key: str) -> bool:
        """Whether the page may have an element with this key."""
        if key[0] == ".":
            return key[1:] in self._index.classes
        return key[0] != "#" or key[1:] in self._index.ids

    def has_names(self, selector: str) -> bool:
        """Whether the page has the classes and ids that a selector plainly needs. Most of a large sheet fails this."""
        if (has := self._has_names.get(selector)) is None:
            missing = filterfalse(self.has_key, plain_names(selector))
            has = self._has_names[selector] = all(map(is_state_class, missing))
        return has

    def live(self, selectors: str) -> list[tuple[str, str]]:
        """Those in a list of selectors that may match something on the page, each after its key."""
        if (live := self._live.get(selectors)) is None:
            live = self._live[selectors] = []
            for text in paced(split_outside_brackets(selectors, ",")) if "," in selectors else (selectors.strip(),):
                if self.has_key(plain_key(text) or ANY) and self.has_names(text):
                    live += [(key, text) for key in keys_of(text) if self.has_key(key)]
        return live

    def match(self, selector: Selector, node: LexborNode, scope: int) -> Truth:
        if not self.is_possible(selector):
            return NO
        return self._match_from(selector.compounds, len(selector.compounds) - 1, node, scope)

    def subjects(self, selector: Selector, key: str) -> list[LexborNode]:
        """Elements with `key`, among which are all those that match."""
        if not self.is_possible(selector):
            return []
        *outer, subject = selector.compounds
        if selector.slotted or selector.part:
            return self._with_key("slot > *" if selector.slotted else "[part]")
        if key[0] in ".#":
            return self._with_key(key)
        attributes = "".join(test for test in subject.native if test[0] == "[")
        query = (key if key.replace("-", "").isalnum() else ANY) + attributes
        # A tag is too common to try every element with it, so only those inside a named one are.
        for compound, inner in zip(reversed(outer), reversed(selector.compounds), strict=False):
            outer_key = min(compound.names) if compound.names else compound.native[0] if compound.native else ANY
            if outer_key[0] in ".#[" and inner.combinator in " >" and not attributes:
                around = paced(self._with_key(outer_key))
                return list({node.mem_id: node for each in around for node in each.css(query)}.values())
        return self._with_key(query)

    def _with_key(self, key: str) -> list[LexborNode]:
        if key not in self._by_key:
            if key[0] == ".":
                self._by_key[key] = self._index.with_class({key[1:]})
            elif key[0] == "#":
                self._by_key[key] = self._index.with_id(key[1:])
            else:
                self._by_key[key] = self._select(key) or []
        return self._by_key[key]

    def _select(self, query: str) -> list[LexborNode] | None:
        check_time()
        try:
            return self._root.css(query)
        except SelectolaxError:
            return None

    def is_possible(self, selector: Selector) -> bool:
        if (possible := self._possible.get(selector)) is None:
            possible = self._possible[selector] = all(
                self.has_key(name) for each in selector.compounds for name in each.names
            )
        return possible

    def may_be_sure(self, selector: Selector) -> bool:
        """Whether it could match for certain. It cannot while it waits for a class that nothing on the page has."""
        awaited = (name for each in selector.compounds for name in each.state_classes)
        return not selector.depends_on_state() and all(map(self.has_key, awaited))

    def _match_from(self, compounds: list[Compound], at: int, node: LexborNode, scope: int) -> Truth:
        """Whether `node` matches the compound `at`, with the elements around it matching those before."""
        compound = compounds[at]
        truth = self._match_compound(compound, node, scope)
        if truth is NO or at == 0:
            return truth
        if node.mem_id == scope:
            return NO
        step = previous_element if compound.combinator in "+~" else self._parent
        other = step(node)
        if other is None:
            return NO
        if compound.combinator in ">+":
            return min(truth, self._match_from(compounds, at - 1, other, scope))
        return min(truth, self._match_onward(compounds, at - 1, other, scope, step))

    def _match_onward(
        self,
        compounds: list[Compound],
        at: int,
        first: LexborNode,
        scope: int,
        step: Callable[[LexborNode], LexborNode | None],
    ) -> Truth:
        """The best match of `first` and of all that `step` leads to from it."""
        check_time()
        known = self._reached.setdefault((compounds[at], scope), {})
        node: LexborNode | None = first
        passed: list[tuple[int, Truth]] = []
        while node is not None and node.mem_id not in known:
            truth = self._match_from(compounds, at, node, scope)
            passed.append((node.mem_id, truth))
            node = None if truth is YES or node.mem_id == scope else step(node)
        best = NO if node is None else known[node.mem_id]
        for mem_id, truth in reversed(passed):
            best = known[mem_id] = max(best, truth)
        return best

    def _parent(self, node: LexborNode) -> LexborNode | None:
        parent = self._shadows.slotted_from.get(node.mem_id) or node.parent
        return parent if parent is not None and parent.is_element_node else None

    def _match_compound(self, compound: Compound, node: LexborNode, scope: int) -> Truth:
        keys = self.keys(node)
        if not compound.names <= keys or (compound.tag and compound.tag not in keys):
            return NO
        if compound.is_host != (node.mem_id == scope) and (compound.is_host or not compound.any_of):
            return NO
        truth = compound.at_most if compound.state_classes <= keys else min(compound.at_most, MAYBE)
        for name in compound.state_attributes:
            truth = min(truth, MAYBE if name in node.attrs or node.tag == "details" else NO)
        for test in compound.native:
            truth = truth and min(truth, self._passes(test, node))
        if compound.is_host:
            scope = self._shadows.host_of.get(scope, DOCUMENT)
        for choices in compound.any_of:
            truth = truth and min(truth, self.match_any(choices, node, scope))
        if compound.none_of:
            truth = truth and min(truth, negate(self.match_any(compound.none_of, node, scope)))
        return truth

    def match_any(self, selectors: tuple[Selector, ...], node: LexborNode, scope: int) -> Truth:
        return max((self.match(selector, node, scope) for selector in paced(selectors)), default=NO)

    def _passes(self, test: str, node: LexborNode) -> Truth:
        if test[0] == "[" and (name := ATTRIBUTE_NAME.match(test)) and name[0].lower() not in self.keys(node):
            return NO
        if test not in self._by_test:
            is_too_slow = test[0] == ":" and self._element_count > MAX_ELEMENTS_TO_COUNT_SIBLINGS
            nodes = None if is_too_slow else self._select(test)
            self._by_test[test] = None if nodes is None else {each.mem_id for each in nodes}
        passing = self._by_test[test]
        return MAYBE if passing is None else YES if node.mem_id in passing else NO

    @cached_property
    def _element_count(self) -> int:
        return len(self._with_key(ANY))
