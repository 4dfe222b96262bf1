"""Finds a page's elements by tag, attribute, class and id. One walk serves all, since every query is a walk too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import chain

from selectolax.lexbor import LexborNode


class ElementIndex:
    """Each answer is in the page's order. It still lists the elements that were removed after the index was made."""

    def __init__(self, root: LexborNode) -> None:
        self.root = root
        self.elements = root.css("*")
        by_tag: dict[int, list[int]] = defaultdict(list)
        by_attribute: dict[str, list[int]] = defaultdict(list)
        by_class_list: dict[str | None, list[int]] = defaultdict(list)
        for position, node in enumerate(self.elements):
            by_tag[node.tag_id].append(position)
            attributes = node.attributes
            for name in attributes:
                if name == "class":
                    by_class_list[attributes[name]].append(position)
                else:
                    by_attribute[name].append(position)
        by_attribute["class"] = list(chain.from_iterable(by_class_list.values()))
        # SVG has tags in mixed case, which HTML may have too in lower case.
        self._by_tag: dict[str, list[int]] = {}
        for positions in by_tag.values():
            self._by_tag.setdefault((self.elements[positions[0]].tag or "").lower(), []).extend(positions)
        self._by_attribute, self._by_class_list = by_attribute, by_class_list
        # The parser lets no NUL into an attribute.
        self._class_lists = " \0 ".join(("", *filter(None, by_class_list), ""))
        self.classes = frozenset(self._class_lists.split()) - {"\0"}

    @property
    def tags(self) -> Set[str]:
        return self._by_tag.keys()

    @property
    def attribute_names(self) -> Set[str]:
        return self._by_attribute.keys()

    @cached_property
    def by_id(self) -> dict[str, list[LexborNode]]:
        """Pages repeat ids. A link leads to the first, and a selector matches them all."""
        by_id: dict[str, list[LexborNode]] = {}
        for node in self.with_attribute("id"):
            by_id.setdefault(node.id or "", []).append(node)
        return by_id

    def with_tag(self, *names: str) -> list[LexborNode]:
        return self._elements_at([self._by_tag[name] for name in names if name in self._by_tag])

    def with_attribute(self, *names: str) -> list[LexborNode]:
        """The elements that have any of these attributes."""
        return self._elements_at([self._by_attribute[name] for name in names if name in self._by_attribute])

    def with_class(self, names: Set[str]) -> list[LexborNode]:
        """The elements that have any of these classes."""
        lists = {each for each in self._lists_with(names & self.classes) if not names.isdisjoint(each.split())}
        return self._elements_at([self._by_class_list[each] for each in lists])

    def with_class_like(self, *parts: str) -> list[LexborNode]:
        """The elements, still in the page, whose class holds one of these strings."""
        return still_in_page(self._elements_at([self._by_class_list[each] for each in set(self._lists_with(parts))]))

    def _elements_at(self, groups: list[list[int]]) -> list[LexborNode]:
        if not groups:
            return []
        positions = groups[0] if len(groups) == 1 else set().union(*groups)
        return list(map(self.elements.__getitem__, sorted(positions)))

    def _lists_with(self, parts: Iterable[str]) -> Iterator[str]:
        text = self._class_lists
        for part in parts:
            end = 0
            while (at := text.find(part, end)) >= 0:
                end = text.find("\0", at)
                yield text[text.rfind("\0", 0, at) + 2 : end - 1]


def still_in_page(nodes: list[LexborNode]) -> list[LexborNode]:
    """Hidden elements are taken apart, so that nothing in them has a parent either."""
    return [node for node in nodes if node.parent is not None]
