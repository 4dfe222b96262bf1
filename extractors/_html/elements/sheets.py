"""What a page's own style sheets add to its elements' attributes. Google Docs, for one, styles by class alone."""

import time

from selectolax.lexbor import LexborNode

from extractors._html.css.cascade import Cascade, Element
from extractors._html.elements.diffs import tint
from extractors._html.elements.nodes import class_words
from extractors._html.elements.styling import Style, effect_on, is_monospace, script_position, style_of
from extractors._html.limits import MAX_SECONDS, paced, time_limit
from extractors._html.parsing.tree import ancestors
from extractors._patterns import lazy_pattern

# One of these is in any rule that gives a property a value that matters.
_TELLING_TEXTS = (
    "line-through",
    "-align:su",
    "-align: su",
    "-space:pre",
    "-space: pre",
    "courier",
    "consolas",
    "monospace",
)
_TELLING_PROPERTIES = ("text-decoration-line", "vertical-align", "white-space", "font-family")
_BOX_PROPERTIES = ("display", "float", "margin-left", "margin-right", "padding-left", "padding-right")
_SCRIPT_PROPERTIES = ("vertical-align", "position", "top", "bottom", "font-size", "transform")
_NEED_NO_STYLE = frozenset({"pre", "code", "kbd", "samp", "tt", "sup", "sub", "s", "del", "textarea", "html", "body"})
_SIGN = lazy_pattern(r"""content: ?["'](?:(?P<plus>\+)|[-−]) ?["']""")
_CLASS_BEFORE = lazy_pattern(r"\.(?P<name>[a-zA-Z_][a-zA-Z0-9_-]{0,80})::?before")
_MAX_BOXES = 1000
_SMALL_SHEET = 5000


@time_limit()
def inline_effects(cascade: Cascade) -> None:
    """Copy into `style` attributes the few values that change what a text says, so that one rule reads both."""
    found: dict[Element, set[str]] = {}
    for rule, (_, _, scope) in cascade.rules_containing(*_TELLING_TEXTS):
        # The usual rules for `pre` and `code` name only tags.
        if not ("." in rule.selectors or "#" in rule.selectors or "[data-" in rule.selectors):
            continue
        names = [
            name for name in _TELLING_PROPERTIES if name.removesuffix("-line") in rule.text and rule.declaration(name)
        ]
        for element in filter(_may_change, cascade.matching(rule, scope) if names else ()):
            found.setdefault(element, set()).update(names)
    values = [(element, name, element.value(name)) for element in paced(found) for name in sorted(found[element])]
    for element, name, value in values:
        if _is_telling(name, value, element.node):
            _add_style(element.node, name, value)


def _add_style(node: LexborNode, name: str, value: str) -> None:
    node.attrs["style"] = f"{node.attrs.get('style') or ''};{name}:{value}"


class OwnSheets:
    def __init__(self, cascade: Cascade | None) -> None:
        self._cascade = cascade if cascade is not None and cascade.sheets else None
        self.exist = self._cascade is not None
        self.are_whole = self._cascade is not None and self._cascade.is_whole
        """No linked sheet could add to them, so that nothing needs guessing."""
        self._unread = self._cascade
        self._boxes, self._seconds = 0, 0.0

    def inline_changes(self) -> None:
        """Copy a diff's backgrounds and signs onto the lines of listings. Only a small sheet is likely to hold such."""
        cascade, self._unread = self._unread, None
        if cascade is not None and any(len(each.sheet.text) < _SMALL_SHEET for each in cascade.sheets):
            _inline_changes(cascade)

    def box(self, node: LexborNode) -> Style:
        """The element's display and the room beside it."""
        return self._style(node, _BOX_PROPERTIES)

    def script_position(self, node: LexborNode) -> str:
        return script_position(self._style(node, _SCRIPT_PROPERTIES))

    def _style(self, node: LexborNode, properties: tuple[str, ...]) -> Style:
        """Each answer is costly, so a page gets only so many."""
        self._boxes += 1
        if self._cascade is None or self._boxes > _MAX_BOXES or self._seconds > MAX_SECONDS:
            return style_of(node)
        element, start = self._cascade.element(node), time.thread_time()
        with time_limit():
            values = {name: value for name in properties if (value := element.value(name))}
        self._seconds += time.thread_time() - start
        return {**style_of(node), **values}


@time_limit()
def _inline_changes(cascade: Cascade) -> None:
    for rule, (sheet, _, scope) in cascade.rules_containing("background", "content"):
        if len(sheet.text) >= _SMALL_SHEET or "." not in rule.selectors:
            continue
        if sign := _SIGN.search(rule.block):
            names = {found["name"] for found in _CLASS_BEFORE.finditer(rule.selectors)}
            for node in paced(cascade.root.css(", ".join(f"pre .{name}" for name in names)) if names else ()):
                node.attrs["data-diff"] = "+" if sign["plus"] else "-"
        elif tint(rule.block):
            for element in cascade.matching(rule, scope):
                if any(map(_holds_lines, ancestors(element.node, 3))):
                    _add_style(element.node, "background-color", element.value("background-color"))


def _holds_lines(node: LexborNode) -> bool:
    return node.tag == "pre" or effect_on(node).keeps_spaces or not class_words(node).isdisjoint(("code", "diff"))


def _may_change(element: Element) -> bool:
    return element.tag not in _NEED_NO_STYLE and element.node.parent is not None


def _is_telling(name: str, value: str, node: LexborNode) -> bool:
    if name == "font-family":
        return is_monospace(value)
    if name == "white-space":
        # A sheet that is not here may set it back for the blocks inside.
        return value.startswith("pre") and not any(child.tag in ("p", "ul", "ol") for child in node.iter())
    return "line-through" in value or value in ("super", "sub")
