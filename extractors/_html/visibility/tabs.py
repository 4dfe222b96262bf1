"""Opens tab sets, so that every panel is read in turn under its tab's name."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._html.limits import paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import (
    ancestors,
    attribute,
    children,
    detach,
    next_element,
    previous_element,
    text_length,
)
from extractors._patterns import lazy_pattern

_MAX_NAME = 120
_TOGGLE_ATTRIBUTES = frozenset({"data-toggle", "data-bs-toggle", "data-tab", "panel"})
_TARGET_ATTRIBUTES = ("aria-controls", "data-bs-target", "data-target", "href", "data-tab", "data-tabs-target")
# Strips of plain links to their panels, as jQuery UI, WooCommerce and Foundation write them.
_LINK_STRIPS = frozenset({"tabs", "nav-tabs", "ui-tabs-nav", "wc-tabs", "tab-nav", "tabs-nav", "tab-links"})
# A strip of names followed by a box of panels in the same order: Material for MkDocs, VitePress, Webflow.
_ORDERED_STRIPS = frozenset({"tabbed-labels", "tabs", "w-tab-menu", "tab-buttons", "tabs-header", "tab-headers", "tab"})
# Each panel follows its own label: sphinx-design, sphinx-inline-tabs, older PyMdown, Hugo Book.
_LABELLED_PANELS = frozenset({"sd-tab-content", "tab-content", "tabbed-content", "book-tabs-content", "tab"})
# A strip of names followed by as many panels, as tabs that are written by hand have it.
_SIBLING_PANELS = frozenset(
    {"tabcontent", "tabpanel", "tab-content", "tab-pane", "tab-panel", "tabs__panel", "tabs__content", "code-pane"}
)
_MAX_SIBLINGS = 24
# Each panel carries its name in an attribute.
_NAMED_PANELS = frozenset(
    {"tab-pane", "tab-panel", "tabs-panel", "tab-content", "tabs__content", "tab-item", "code-tab", "tab"}
)
_NAME_ATTRIBUTES = ("data-title", "data-label", "data-tab-title", "data-tab-name", "data-name", "label", "title")
# Alpine's tabs set a variable, `tab = 'npm'`, and its panels test it, `tab === 'npm'`.
_STATE = lazy_pattern(
    r"""\s*+ (?P<variable>[\w.$]++) \s*+ ={1,3} \s*+ (?!true|false) ['"]? (?P<value>[\w .+#-]++)""", re.VERBOSE
)

Pair = tuple[LexborNode, LexborNode]


def find_toggles(index: ElementIndex) -> list[LexborNode]:
    """The elements that say that they show another."""
    marked = index.with_attribute("role", *_TOGGLE_ATTRIBUTES)
    return [node for node in marked if node.attrs.get("role") == "tab" or not _TOGGLE_ATTRIBUTES.isdisjoint(node.attrs)]


def pair_tabs(
    body: LexborNode, toggles: list[LexborNode], buttons: list[LexborNode], index: ElementIndex
) -> list[Pair]:
    """Each tab with its panel."""
    tabs = list({node.mem_id: node for node in toggles if _is_tab(node)}.values())
    for strip in paced(index.with_class(_LINK_STRIPS)):
        if strip.tag in ("ul", "ol", "nav"):
            tabs += [link for item in children(strip) for link in (item, *children(item)) if link.tag == "a"]
    pairs: dict[int, Pair] = {}
    unpaired: list[LexborNode] = []
    for tab in paced(tabs):
        if (panel := _target_of(tab, index)) is not None and panel.mem_id not in pairs:
            pairs[panel.mem_id] = tab, panel
        elif attribute(tab, "role") == "tab":
            unpaired.append(tab)
    for tab, panel in (*_by_role(body, unpaired, pairs), *_by_layout(toggles, index), *_by_state(body, buttons)):
        pairs.setdefault(panel.mem_id, (tab, panel))
    # A panel that holds its own tab is an accordion item, or the target of a link to the top.
    return [
        (tab, panel)
        for tab, panel in paced(pairs.values())
        if all(up.mem_id != panel.mem_id for up in ancestors(tab, 32))
    ]


def _is_tab(node: LexborNode) -> bool:
    get = node.attrs.get
    if get("role") == "tab" or (get("data-toggle") or get("data-bs-toggle")) in ("tab", "pill"):
        return True
    return node.tag in ("button", "a", "li", "label") and bool(get("data-tab"))


def _target_of(control: LexborNode, index: ElementIndex) -> LexborNode | None:
    attributes = control.attributes
    for name in _TARGET_ATTRIBUTES:
        if (value := attributes.get(name)) and (targets := index.by_id.get(value.removeprefix("#"))):
            return targets[0]
    return None


def _by_role(body: LexborNode, tabs: list[LexborNode], taken: dict[int, Pair]) -> Iterator[Pair]:
    """Pair tabs and panels that name no ids by their order within the nearest element that holds both."""
    if not tabs:
        return
    waiting: dict[int, list[LexborNode]] = {}
    for tab in paced(reversed(tabs)):
        strip = next((up for up in ancestors(tab, 3) if attribute(up, "role") == "tablist"), tab.parent)
        if strip is not None:
            waiting.setdefault(strip.mem_id, []).append(tab)
    strips = {tab.mem_id: queue for queue in waiting.values() for tab in queue}
    nearest: dict[int, list[LexborNode]] = {}
    for node in paced(body.css(":is([role=tab], [role=tabpanel])")):
        if (queue := strips.get(node.mem_id)) is not None:
            for up in ancestors(node, 6):
                if not nearest.get(up.mem_id):
                    nearest[up.mem_id] = queue
        elif node.mem_id not in taken and attribute(node, "role") == "tabpanel":
            queue = next((nearest[up.mem_id] for up in ancestors(node, 4) if nearest.get(up.mem_id)), None)
            if queue:
                yield queue.pop(), node


def _by_layout(toggles: list[LexborNode], index: ElementIndex) -> Iterator[Pair]:
    for strip in paced(index.with_class(_ORDERED_STRIPS)):
        names = [node for node in children(strip) if node.tag != "input"]
        box = next_element(strip)
        if box is None or len(names) < 2 or not all(map(_may_be_tab, names)):
            continue
        if len(panels := children(box)) == len(names):
            yield from zip(names, panels, strict=True)
    for tab in paced(toggles):
        # Web components name their panels.
        if tab.parent is not None and (name := attribute(tab, "panel")):
            yield from ((tab, node) for node in children(tab.parent)[:64] if attribute(node, "name") == name)
    for panel in paced(index.with_class(_LABELLED_PANELS)):
        if panel.tag != "label" and (label := previous_element(panel)) is not None and label.tag == "label":
            yield label, panel
    for panel in paced(index.with_class(_SIBLING_PANELS)):
        yield from _by_siblings(panel)


def _by_state(body: LexborNode, buttons: list[LexborNode]) -> Iterator[Pair]:
    tabs: dict[tuple[object, ...], LexborNode] = {}
    for button in paced(buttons):
        get = button.attrs.get
        if (code := get("@click") or get("x-on:click") or get("@click.prevent")) and (state := _state(button, code)):
            tabs.setdefault(state, button)
    for panel in paced(body.css("[x-show]") if len(tabs) > 1 else ()):
        if panel.tag != "span" and (tab := tabs.pop(_state(panel, attribute(panel, "x-show")), None)) is not None:
            yield tab, panel


def _state(node: LexborNode, code: str) -> tuple[object, ...]:
    """The component, variable and value that `code` speaks of, or nothing."""
    found = _STATE.match(code)
    scope = next((up.mem_id for up in ancestors(node, 12) if "x-data" in up.attrs), None)
    return (scope, found["variable"], found["value"].strip()) if found else ()


def _by_siblings(first: LexborNode) -> Iterator[Pair]:
    strip = previous_element(first)
    if strip is None or _is_panel(strip):
        return
    panels = [first]
    while len(panels) < _MAX_SIBLINGS and (panel := next_element(panels[-1])) is not None and _is_panel(panel):
        panels.append(panel)
    if len(panels) < 2:
        return
    names = children(strip)
    names = children(names[0]) if len(names) == 1 else names
    if len(names) == len(panels) and all(name.tag == "li" or _may_be_tab(name) for name in names):
        yield from zip(names, panels, strict=True)


def pair_listings(hidden: LexborNode) -> list[Pair]:
    """The set that a hidden listing belongs to, whatever its names: listings side by side, after as many controls."""
    if not _opens_with_listing(hidden) or (box := hidden.parent) is None:
        return []
    near = islice((node for node in box.iter() if node.is_element_node), _MAX_SIBLINGS)
    panels = [node for node in near if node.tag == hidden.tag and _opens_with_listing(node)]
    if len(panels) < 2 or all(panel.mem_id != hidden.mem_id for panel in panels):
        return []
    strip = previous_element(panels[0]) or previous_element(box)
    if strip is None:
        return []
    for control in ("button", "option", "label", "a[href^='#']"):
        if len(names := strip.css(control)) == len(panels):
            return list(zip(names, panels, strict=True))
    return []


def _opens_with_listing(node: LexborNode) -> bool:
    return any(each.tag == "pre" for each in islice(node.traverse(), 8))


def _is_panel(node: LexborNode) -> bool:
    return not _SIBLING_PANELS.isdisjoint(attribute(node, "class").split())


def _may_be_tab(node: LexborNode) -> bool:
    if node.tag == "li" and len(inner := children(node)) == 1:
        node = inner[0]
    return node.tag in ("label", "button") or (node.tag == "a" and attribute(node, "href") in ("", "#"))


def label_panels(pairs: list[Pair], index: ElementIndex) -> bool:
    """Move each tab's name to the top of its panel, and return whether every panel has content.

    This follows hiding, so that a name holds nothing hidden.
    """
    for tab, panel in paced(pairs):
        if tab.parent is None or (tab.tag or "") in ("h2", "h3", "h4") or tab.css_first("h2, h3, h4, p + p"):
            continue
        if _label(panel, tab.text() or attribute(tab, "aria-label")):
            item = tab.parent
            detach(item if item.tag == "li" and len(children(item)) == 1 else tab)
    paired = {panel.mem_id for _, panel in pairs}
    for panel in paced(index.with_class(_NAMED_PANELS)):
        if panel.mem_id not in paired and panel.tag in ("div", "section"):
            _label(panel, next(filter(None, map(panel.attributes.get, _NAME_ATTRIBUTES)), ""))
    return all(panel.first_child is not None or attribute(panel, "role") != "tabpanel" for _, panel in pairs)


def _label(panel: LexborNode, name: str) -> bool:
    name = " ".join(name.split())
    if not name or len(name) > _MAX_NAME or not text_length(panel) or panel.first_child is None:
        return False
    heading = panel.css_first("h1, h2, h3, h4")
    if heading is not None and heading.text().strip().lower() == name.lower():
        return True
    paragraph, strong = panel.parser.create_node("p"), panel.parser.create_node("strong")
    strong.insert_child(name)
    paragraph.attrs["class"] = "tab-name"
    paragraph.insert_child(strong, move=True)
    (panel if panel.tag in ("pre", "table", "ul", "ol") else panel.first_child).insert_before(paragraph, move=True)
    return True
