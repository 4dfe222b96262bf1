"""The browser's own styles and the old presentational attributes, as far as they bear on what can be seen."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.css.values import UNKNOWN
from extractors._html.parsing.index import ElementIndex

_BLOCKS = (
    *("address", "article", "aside", "blockquote", "body", "center", "dd", "details", "dialog", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup"),
    *("html", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "search", "section", "summary", "ul"),
)
_CONTROLS = frozenset({"button", "input", "select", "textarea"})
_DISPLAYS = {
    **dict.fromkeys(_BLOCKS, "block"),
    **dict.fromkeys((*_CONTROLS, "img", "svg", "video", "iframe", "marquee"), "inline-block"),
    **dict.fromkeys(("td", "th"), "table-cell"),
    **dict.fromkeys(("thead", "tbody", "tfoot"), "table-row-group"),
    "table": "table",
    "tr": "table-row",
    "caption": "table-caption",
    "slot": "contents",
}
_RELATIVE_FONT_SIZES = {"h1": "2em", "h2": "1.5em", "h3": "1.17em"}


def hidden_by_default(index: ElementIndex) -> list[LexborNode]:
    return index.with_attribute("hidden", "popover") + index.with_tag("dialog")


def coloured_by_attribute(index: ElementIndex) -> list[LexborNode]:
    return [node for node in index.with_attribute("color", "bgcolor") if node.tag == "font" or "bgcolor" in node.attrs]


def default_value(node: LexborNode, tag: str, name: str) -> str:
    """What a property is when no rule of the page sets it. Empty for its initial or inherited value."""
    match name:
        case "display":
            attributes = node.attrs
            is_closed = (tag == "dialog" or "popover" in attributes) and "open" not in attributes
            return "none" if is_closed or "hidden" in attributes else _DISPLAYS.get(tag, "inline")
        case "color":
            if tag in _CONTROLS or tag in ("mark", "dialog") or (tag == "a" and "href" in node.attrs):
                return UNKNOWN
            return _colour_attribute(node, "color" if tag == "font" else "text") if tag in ("font", "body") else ""
        case "background-color":
            return UNKNOWN if tag in _CONTROLS or tag in ("mark", "dialog") else _colour_attribute(node, "bgcolor")
        case "background-image":
            return "url()" if "background" in node.attrs else ""
        case "font-size":
            # On a page in quirks mode a table does not inherit its size.
            if tag in _CONTROLS or tag == "table" or (tag == "font" and "size" in node.attrs):
                return UNKNOWN
            return _RELATIVE_FONT_SIZES.get(tag, "")
        case "white-space":
            return "pre" if tag == "pre" else ""
    return ""


def _colour_attribute(node: LexborNode, name: str) -> str:
    value = (node.attrs.get(name) or "").strip().lower()
    return f"#{value}" if re.fullmatch(r"[0-9a-f]{6}", value) else value
