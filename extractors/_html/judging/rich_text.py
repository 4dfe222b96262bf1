"""Writes as HTML the document trees that editors and React store as JSON.

Contentful, Portable Text, ProseMirror, Lexical and Slate differ mostly in their names, so one reader serves all.
"""

import re
from html import escape
from typing import Any

_MAX_DEPTH = 48
_KIND_KEYS = ("nodeType", "type", "_type")
_TAGS = {
    **dict.fromkeys(("paragraph", "block", "p"), "p"),
    **dict.fromkeys(("unorderedlist", "bulletlist", "bulletedlist", "list", "ul"), "ul"),
    **dict.fromkeys(("orderedlist", "numberedlist", "ol"), "ol"),
    **dict.fromkeys(("listitem", "li"), "li"),
    **dict.fromkeys(("blockquote", "quote"), "blockquote"),
    **dict.fromkeys(("code", "codeblock", "codelisting"), "pre"),
    **dict.fromkeys(("link", "hyperlink"), "a"),
    **dict.fromkeys(("inlinecode", "codevoice"), "code"),
    **dict.fromkeys(("hardbreak", "linebreak", "break"), "br"),
    **{"table": "table", "tablerow": "tr", "tablecell": "td", "tableheader": "th", "tableheadercell": "th"},
}
_REACT_ATTRIBUTES = {"className": "class", "href": "href", "id": "id", "src": "src", "alt": "alt", "hidden": "hidden"}


def is_rich_text(value: Any) -> bool:
    if _is_react_element(value):
        return value[1] in ("main", "article")
    return isinstance(value, list) and any(isinstance(node, dict) and _is_paragraph(node) for node in value[:20])


def render_rich_text(value: Any, depth: int = 0) -> str:
    if depth > _MAX_DEPTH:
        return ""
    if isinstance(value, str):
        # In React's payload, a leading dollar marks a reference, and two stand for one.
        return "" if re.fullmatch(r"\$(?:[L@]?[0-9a-f]+|undefined)", value) else escape(value.replace("$$", "$", 1))
    if _is_react_element(value):
        return _react_element(value[1], value[3], depth)
    if isinstance(value, list):
        return "".join(render_rich_text(node, depth + 1) for node in value)
    return _editor_node(value, depth) if isinstance(value, dict) else ""


def _is_react_element(value: Any) -> bool:
    return isinstance(value, list) and len(value) >= 4 and value[0] == "$" and isinstance(value[3], dict)


def _react_element(tag: Any, props: dict[str, Any], depth: int) -> str:
    raw = props.get("dangerouslySetInnerHTML")
    inner = str(raw.get("__html", "")) if isinstance(raw, dict) else render_rich_text(props.get("children"), depth + 1)
    if not isinstance(tag, str) or not tag.isalnum():
        return inner
    attributes = {name: props[key] for key, name in _REACT_ATTRIBUTES.items() if props.get(key)}
    if isinstance(style := props.get("style"), dict):
        attributes["style"] = ";".join(f"{re.sub('(?=[A-Z])', '-', name)}:{value}" for name, value in style.items())
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{written}>{inner}</{tag}>" if inner else f"<{tag}{written}></{tag}>".replace("</br>", "")


def _kind(node: dict[str, Any]) -> str:
    return next((re.sub("[-_]", "", kind).lower() for key in _KIND_KEYS if isinstance(kind := node.get(key), str)), "")


def _children(node: dict[str, Any]) -> list[Any]:
    return next(
        (value for key in ("children", "content", "inlineContent") if isinstance(value := node.get(key), list)), []
    )


def _is_paragraph(node: dict[str, Any]) -> bool:
    if _TAGS.get(_kind(node)) != "p":
        return False
    return bool(_children(node)) or (isinstance(text := node.get("text"), str) and "</" not in text)


def _editor_node(node: dict[str, Any], depth: int) -> str:
    kind = _kind(node)
    text = next((value for key in ("text", "value", "code") if isinstance(value := node.get(key), str)), "")
    inner = render_rich_text(_children(node), depth + 1) or escape(text)
    details = {**node, **next((value for key in ("attrs", "data") if isinstance(value := node.get(key), dict)), {})}
    level = re.fullmatch(r"h(?:eading)?([1-6])", str(node.get("style") or node.get("tag") or kind))
    if level or kind == "heading":
        number = level[1] if level else details.get("level", details.get("depth"))
        tag = f"h{number}" if str(number) in ("1", "2", "3", "4", "5", "6") else "h2"
    elif "listItem" in node:
        tag = "li"
    else:
        tag = _TAGS.get(kind, "code" if "'code'" in str(node.get("marks")) else "")
    if tag == "a":
        target = details.get("uri") or details.get("url") or details.get("href") or ""
        return f'<a href="{escape(str(target))}">{inner}</a>'
    return "<br>" if tag == "br" else f"<{tag}>{inner}</{tag}>" if tag else inner
