"""Flattens declarative shadow trees, and remembers where their bounds were."""

from selectolax.lexbor import LexborNode

from extractors._html.limits import paced
from extractors._html.parsing.tree import attribute, detach, replace_with_children

SHADOW_ROOT = "template:is([shadowrootmode], [shadowroot])"
_MAX_DEPTH = 32


class ShadowTrees:
    """Style rules stop at a shadow tree's bounds. Elements are named here by their `mem_id`."""

    def __init__(self) -> None:
        self.host_of: dict[int, int] = {}
        """For each element of a shadow tree, its host."""
        self.slotted_from: dict[int, LexborNode] = {}
        """For each element that was moved into a slot, the host whose child it was."""

    def flatten(self, body: LexborNode) -> None:
        """Replace the children of each host by its shadow tree, with the slots filled."""
        for _ in range(_MAX_DEPTH):
            templates = body.css(SHADOW_ROOT)
            if not templates:
                return
            for template in paced(templates):
                self._flatten_one(template)

    def _flatten_one(self, template: LexborNode) -> None:
        host, fragments = template.parent, template.template_fragments()
        if host is None or not fragments:
            return
        shadow = fragments[0]
        self.host_of.update((node.mem_id, host.mem_id) for node in shadow.css("*"))
        slotted: dict[str, list[LexborNode]] = {}
        for child in list(host.iter(include_text=True)):
            if child.mem_id != template.mem_id:
                slotted.setdefault(attribute(child, "slot") if child.is_element_node else "", []).append(child)
                self.slotted_from.setdefault(child.mem_id, host)
                detach(child)
        for slot in paced(shadow.css("slot")):
            _fill(slot, slotted.pop(attribute(slot, "name"), []))
        replace_with_children(template, shadow)
        # A style element that fills no slot applies all the same.
        for nodes in slotted.values():
            for node in nodes:
                if node.tag == "style":
                    host.insert_child(node, move=True)


def _fill(slot: LexborNode, assigned: list[LexborNode]) -> None:
    if any(not node.is_empty_text_node and not node.is_comment_node for node in assigned):
        # The slot itself stays, since it may in turn be assigned to a slot of a nested host.
        for fallback in list(slot.iter(include_text=True)):
            detach(fallback)
        for node in assigned:
            slot.insert_child(node, move=True)
