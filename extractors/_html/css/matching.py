"""Matches selectors against a page, with a third answer for what a click or the pointer would change.

Tests of attributes and of position are the parser's own. Combinators are followed here, with every answer
remembered, since the native matcher cannot be interrupted and may backtrack without end on a deep page.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from selectolax.lexbor import LexborNode, SelectolaxError

from extractors._html.css.conditions import MAYBE, NO, YES, Truth, negate
from extractors._html.css.selectors import ANY, ATTRIBUTE_NAME, Compound, Selector
from extractors._html.limits import MAX_ELEMENTS_TO_COUNT_SIBLINGS, check_time, paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import previous_element

DOCUMENT = 0
"""The scope of the rules that are in no shadow tree. Any other scope is its host's `mem_id`."""

_KEY_BITS = 1024


def key_bits(keys: Iterable[str]) -> int:
    """A Bloom filter of the keys, as browsers use to refuse a selector without following it up the tree."""
    bits = 0
    for key in keys:
        bits |= 1 << hash(key) % _KEY_BITS
    return bits


class Matcher:
    def __init__(self, index: ElementIndex, shadows: ShadowTrees) -> None:
        self._index, self._shadows = index, shadows
        self._keys: dict[int, set[str]] = {}
        self._lineages: dict[int, int] = {}
        self._by_key: dict[str, list[LexborNode]] = {}
        self._by_test: dict[str, set[int] | None] = {}
        self._reached: dict[tuple[Compound, int], dict[int, Truth]] = {}

    @cached_property
    def page_keys(self) -> set[str]:
        """The `keys` of all the elements."""
        index = self._index
        named = ((".", index.classes), ("#", index.by_id), ("[", index.attribute_names))
        return {ANY, *index.tags}.union(*(map(sign.__add__, names) for sign, names in named))

    def keys(self, node: LexborNode) -> set[str]:
        """The element's classes, id, tag and attributes, as a selector writes them."""
        if (keys := self._keys.get(node.mem_id)) is None:
            keys = self._keys[node.mem_id] = {ANY, (node.tag or "").lower()}
            for name, value in node.attributes.items():
                keys.add("[" + name)
                if name == "class" and value:
                    keys.update(map(".".__add__, value.split()))
                elif name == "id":
                    keys.add(f"#{value}")
        return keys

    def lineage(self, node: LexborNode) -> int:
        """The `key_bits` of the element and all its ancestors."""
        known, passed = self._lineages, []
        at: LexborNode | None = node
        while at is not None and at.mem_id not in known:
            passed.append(at)
            at = at.parent
        bits = 0 if at is None else known[at.mem_id]
        for each in reversed(passed):
            bits = known[each.mem_id] = bits | key_bits(self.keys(each) if each.is_element_node else ())
        return bits

    def match(self, selector: Selector, node: LexborNode, scope: int) -> Truth:
        return self._match_from(selector.compounds, len(selector.compounds) - 1, node, scope)

    def subjects(self, selector: Selector) -> list[LexborNode]:
        """Elements among which are all those that match."""
        if selector.slotted or selector.part:
            return self._with_key("[part") if selector.part else self._select("slot > *") or []
        keys = self.page_keys.intersection(selector.compounds[-1].keys())
        return [node for key in sorted(keys) for node in self._subjects_with(selector, key)]

    def _subjects_with(self, selector: Selector, key: str) -> list[LexborNode]:
        *outer, subject = selector.compounds
        if key[0] in ".#":
            return self._with_key(key)
        if tests := [test for test in subject.native if test[0] == "["]:
            passing = self._passing(tests[0]) or ()
            return [node for node in self._with_key(key) if node.mem_id in passing]
        # A tag is too common to try every element with it, so only those inside a named one are.
        query = key if key.replace("-", "").isalnum() else ANY
        for compound, inner in zip(reversed(outer), reversed(selector.compounds), strict=False):
            if inner.combinator not in " >":
                continue
            if compound.names:
                around = self._with_key(min(compound.names))
            elif compound.native and compound.native[0][0] == "[":
                around = self._select(compound.native[0]) or []
            else:
                continue
            return list({node.mem_id: node for each in paced(around) for node in each.css(query)}.values())
        return self._with_key(key)

    def _with_key(self, key: str) -> list[LexborNode]:
        if (nodes := self._by_key.get(key)) is None:
            match key[0]:
                case ".":
                    nodes = self._index.with_class({key[1:]})
                case "#":
                    nodes = self._index.by_id.get(key[1:], [])
                case "[":
                    nodes = self._index.with_attribute(key[1:])
                case _:
                    nodes = self._index.elements if key == ANY else self._index.with_tag(key)
            self._by_key[key] = nodes
        return nodes

    def _select(self, query: str) -> list[LexborNode] | None:
        check_time()
        try:
            return self._index.root.css(query)
        except SelectolaxError:
            return None

    def may_be_sure(self, selector: Selector) -> bool:
        """Whether it could match for certain. It cannot while it waits for a class that nothing on the page has."""
        keys = self.page_keys
        return not selector.depends_on_state() and all(each.state_classes <= keys for each in selector.compounds)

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
        passing = self._passing(test)
        return MAYBE if passing is None else YES if node.mem_id in passing else NO

    def _passing(self, test: str) -> set[int] | None:
        """None if that cannot be told."""
        if test not in self._by_test:
            is_too_slow = test[0] == ":" and len(self._index.elements) > MAX_ELEMENTS_TO_COUNT_SIBLINGS
            nodes = None if is_too_slow else self._select(test)
            self._by_test[test] = None if nodes is None else {each.mem_id for each in nodes}
        return self._by_test[test]
