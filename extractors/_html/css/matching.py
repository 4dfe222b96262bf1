"""Matches selectors against a page, with a third answer for what a click or the pointer would change.

Tests of attributes and of position are the parser's own. Combinators are followed here, with every answer
remembered, since the native matcher cannot be interrupted and may backtrack without end on a deep page.
"""

from collections.abc import Callable, Iterable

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


def _keys_of(tag: str, attributes: dict[str, str | None]) -> frozenset[str]:
    keys = [ANY, tag.lower(), *map("[".__add__, attributes), *map(".".__add__, (attributes.get("class") or "").split())]
    if "id" in attributes:
        keys.append(f"#{attributes['id']}")
    return frozenset(keys)


class Matcher:
    def __init__(self, index: ElementIndex, shadows: ShadowTrees) -> None:
        self._index, self._shadows = index, shadows
        self._keys: dict[int, frozenset[str]] = {}
        self._keys_by_markup: dict[tuple[str | None, ...], frozenset[str]] = {}
        self._bits: dict[frozenset[str], int] = {}
        self._lineages: dict[int, int] = {}
        self._by_key: dict[str, list[LexborNode]] = {}
        self._by_query: dict[str, list[LexborNode]] = {}
        self._any_matched: dict[tuple[tuple[Selector, ...], int, int], Truth] = {}
        self._reached: dict[tuple[Compound, int], dict[int, Truth]] = {}

    def has_key(self, key: str) -> bool:
        """Whether it is among the `keys` of any element."""
        match key[0]:
            case ".":
                return key[1:] in self._index.classes
            case "#":
                return key[1:] in self._index.by_id
            case "[":
                return key[1:] in self._index.attribute_names
        return key == ANY or key in self._index.tags

    def keys(self, node: LexborNode) -> frozenset[str]:
        """The element's classes, id, tag and attributes, as a selector writes them. Twins share one set."""
        if (keys := self._keys.get(node.mem_id)) is None:
            attributes = node.attributes
            markup = (node.tag, attributes.get("class"), attributes.get("id"), *attributes)
            if (keys := self._keys_by_markup.get(markup)) is None:
                keys = self._keys_by_markup[markup] = _keys_of(node.tag or "", attributes)
            self._keys[node.mem_id] = keys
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
            if (own := self._bits.get(keys := self.keys(each))) is None:
                own = self._bits[keys] = key_bits(keys)
            bits = known[each.mem_id] = bits | own
        return bits

    def match(self, selector: Selector, node: LexborNode, scope: int) -> Truth:
        return self._match_from(selector.compounds, len(selector.compounds) - 1, node, scope)

    def subjects(self, selector: Selector) -> list[LexborNode]:
        """Elements among which are all those that match."""
        if selector.slotted or selector.part:
            return self._with_key("[part") if selector.part else self._select("slot > *")
        keys = filter(self.has_key, selector.keys())
        return [node for key in sorted(keys) for node in self._subjects_with(selector, key)]

    def _subjects_with(self, selector: Selector, key: str) -> list[LexborNode]:
        *outer, subject = selector.compounds
        if key[0] in ".#":
            return self._with_key(key)
        if tests := [test for test in subject.native if test[0] == "["]:
            return self._select(tests[0]) if self._with_key(key) else []
        # A tag is too common to try every element with it, so only those inside a named one are.
        query = key if key.replace("-", "").isalnum() else ANY
        for compound, inner in zip(reversed(outer), reversed(selector.compounds), strict=False):
            if inner.combinator not in " >":
                continue
            if compound.names:
                around = self._with_key(min(compound.names))
            elif compound.native and compound.native[0][0] == "[":
                around = self._select(compound.native[0])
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

    def _select(self, query: str) -> list[LexborNode]:
        if query not in self._by_query:
            check_time()
            try:
                self._by_query[query] = self._index.root.css(query)
            except SelectolaxError:
                self._by_query[query] = []
        return self._by_query[query]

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
        parent = self._shadows.slotted_from.get(node.mem_id, node.parent)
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
        """For the lists in `:is()` and `:not()`, which a sheet may repeat in hundreds of rules."""
        if (best := self._any_matched.get((selectors, node.mem_id, scope))) is None:
            check_time()
            best = NO
            for selector in selectors:
                best = max(best, self.match(selector, node, scope))
            self._any_matched[selectors, node.mem_id, scope] = best
        return best

    def _passes(self, test: str, node: LexborNode) -> Truth:
        if test[0] == "[" and (name := ATTRIBUTE_NAME.match(test)) and name[0].lower() not in self.keys(node):
            return NO
        if test[0] == ":" and len(self._index.elements) > MAX_ELEMENTS_TO_COUNT_SIBLINGS:
            return MAYBE
        check_time()
        try:
            # A query starts with the element itself.
            first = node.css_first(test)
        except SelectolaxError:
            return MAYBE
        return YES if first is not None and first.mem_id == node.mem_id else NO
