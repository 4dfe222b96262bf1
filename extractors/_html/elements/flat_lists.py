"""Lists that editors write flat, with each item's depth and kind in its attributes, nested as they are shown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.css.values import pixels
from extractors._html.elements import code, lists
from extractors._html.elements.builder import Builder, OpenList, Visit, block
from extractors._html.elements.nodes import integer, neighbour
from extractors._html.elements.phrases import struck
from extractors._html.elements.styling import effect_on, style_of
from extractors._html.parsing.tree import children, detach
from extractors._patterns import lazy_pattern

_DEPTH_CLASS = lazy_pattern(
    r"""
    (?: (?<! \w ) indent -? | -depth  # Quill, Draft.js
      | lst-kix_\w+-                        # Google Docs
      | list- (?: number | bullet )         # Etherpad
      | level -? | depth-
    ) (?P<depth> \d )
    """,
    re.VERBOSE,
)
_DEPTH_ATTRIBUTES = ("data-indent", "data-stringify-indent", "data-level", "data-depth", "data-list-indent")
_WORD_ITEM = lazy_pattern(r"mso-list:\s*l\d+\s+level(?P<level>\d)")
_WORD_NUMBER = lazy_pattern(r"(?P<number>\d{1,4})[.)]")
_WORD_LABEL = lazy_pattern(r"\(?[\w.]{1,12}[.)\d]")
_BULLET = lazy_pattern(r"list-style(?:-type)?:\s*(?:disc|circle|square)|\bbullet\b")
KINDS = ("data-list", "data-list-kind", "data-list-type")
"""The attributes in which editors say what list a plain block is an item of."""
_NUMBERED_KINDS = frozenset({"ordered", "number", "numbered", "decimal", "ol"})
_BULLETED_KINDS = frozenset({"bullet", "bulleted", "unordered", "disc", "ul", "checked", "unchecked"})
_LEAST_INDENT = 18
_QUILL_STYLES = ("", "a", "i")
_TASK_BOXES = {"checked": "[x] ", "unchecked": "[ ] "}


class FlatItem(NamedTuple):
    node: LexborNode
    depth: int
    is_ordered: bool
    number: int | None = None
    """Its number, if the page states it."""
    style: str = ""
    label: str = ""


def any_list(node: LexborNode, out: Builder) -> Visit | None:
    if node.mem_id in out.written:
        return None
    if (tag := node.tag) == "dl" or out.separator:
        return lists.whole_list(node, out)
    if tag == "ol" and code.as_numbered_lines(node, out):
        return None
    following, kinds = _next_list(node), _kinds_of_item(node)
    has_margins = any("margin" in (kind.get("style") or "") for kind in kinds)
    if has_margins and (indented := _indented_by_margins(node)):
        return _nested(indented, out)
    is_flat = _states_depths(node, kinds) or (following and _states_depths(following, _kinds_of_item(following)))
    if not (is_flat and _holds_only_items(node)):
        return lists.whole_list(node, out)
    group = [node]
    while following is not None and _holds_only_items(following):
        group.append(following)
        following = _next_list(following)
    items = [item for each in group for item in _items(each)]
    if len(group) == 1 and len({item.depth for item in items}) == 1 and not any("data-list" in kind for kind in kinds):
        return lists.whole_list(node, out)  # It is nested as usual, and only names its level.
    out.written.update(each.mem_id for each in group)
    return _nested(items, out)


def _indented_by_margins(node: LexborNode) -> list[FlatItem]:
    """Items that differ in their left margins. They keep their numbers, since a browser counts straight through."""
    items = children(node)
    margins = [pixels(style_of(item).get("margin-left", "")) or 0 for item in items]
    depths = [round((margin - margins[0]) / _LEAST_INDENT) for margin in margins]
    if min(depths) < 0 or not any(depths) or not _holds_only_items(node):
        return []
    if node.tag == "ul":
        return [FlatItem(item, depth, is_ordered=False) for item, depth in zip(items, depths, strict=True)]
    if not any("list-style" in (item.attributes.get("style") or "") for item in items):
        return []
    numbered = enumerate(zip(items, depths, strict=True), integer(node.attributes.get("start"), 1))
    return [
        FlatItem(item, depth, not _is_bullet(item.attributes), number, lists.counting_style(item.attributes))
        for number, (item, depth) in numbered
    ]


def _is_bullet(attributes: dict[str, str | None]) -> bool:
    return _BULLET.search(f"{attributes.get('class')} {attributes.get('style')}"[:400]) is not None


def _next_list(node: LexborNode) -> LexborNode | None:
    after, parent = neighbour(node, after=True), node.parent
    if after is None and parent is not None and _is_wrapper(parent):
        wrapper = neighbour(parent, after=True)
        after = children(wrapper)[0] if wrapper is not None and _is_wrapper(wrapper) else None
    return after if after is not None and after.tag in ("ul", "ol") else None


def _is_wrapper(node: LexborNode) -> bool:
    """Word's web edition wraps each list, often of one item, in a `div`."""
    return node.tag == "div" and "ListContainerWrapper" in (node.attrs.get("class") or "") and len(children(node)) == 1


def _holds_only_items(node: LexborNode) -> bool:
    return not node.text(deep=False).strip() and all(child.tag == "li" for child in children(node))


def _kinds_of_item(node: LexborNode) -> list[dict[str, str | None]]:
    """The attributes of the list's items, less those that are the same as the ones before. Most items have none."""
    kinds: list[dict[str, str | None]] = []
    for child in node.iter():
        if (attributes := child.attributes) and child.tag == "li" and attributes not in kinds[-1:]:
            kinds.append(attributes)
    return kinds


def _states_depths(node: LexborNode, kinds: list[dict[str, str | None]]) -> bool:
    return bool(_depth(node.attributes)) or any("data-list" in kind or _depth(kind) for kind in kinds)


def _depth(attributes: dict[str, str | None]) -> int:
    if not attributes:
        return 0
    if level := attributes.get("aria-level") or attributes.get("data-aria-level"):
        return integer(level, 1) - 1
    if found := _DEPTH_CLASS.search(attributes.get("class") or ""):
        return int(found["depth"])
    return integer(next(filter(None, map(attributes.get, _DEPTH_ATTRIBUTES)), None), 0)


def _items(node: LexborNode) -> Iterator[FlatItem]:
    outer = node.attributes
    number = integer(outer["start"], 1) if "start" in outer else None
    for item in children(node):
        attributes = item.attributes
        kind, depth = attributes.get("data-list"), _depth(attributes) or _depth(outer)
        is_quill = kind or "ql-indent" in (attributes.get("class") or "")
        style = _QUILL_STYLES[depth % 3] if is_quill else lists.counting_style(outer)
        is_ordered = kind == "ordered" or (
            node.tag == "ol" and kind not in ("bullet", *_TASK_BOXES) and not _is_bullet(attributes)
        )
        yield FlatItem(item, depth, is_ordered, number, style, _TASK_BOXES.get(kind or "") or lists.task_box(item))
        number = None


def is_item(attributes: dict[str, str | None]) -> bool:
    if attributes.get("role") == "listitem" and "aria-level" in attributes:
        return True
    return any(kind in _NUMBERED_KINDS or kind in _BULLETED_KINDS for kind in map(attributes.get, KINDS))


def block_item(node: LexborNode, out: Builder) -> Visit | None:
    """Block editors write items as siblings, with no list around them."""
    if node.mem_id in out.written:
        return None
    items: list[FlatItem] = []
    each = None if out.separator else node
    while each is not None and each.tag == node.tag and is_item(attributes := each.attributes):
        kind = next(filter(None, map(attributes.get, KINDS)), "")
        items.append(FlatItem(each, _depth(attributes), kind in _NUMBERED_KINDS, label=_TASK_BOXES.get(kind, "")))
        each = neighbour(each, after=True)
    out.written.update(item.node.mem_id for item in items)
    return _nested(items, out) if items else block(node, out)


def word_paragraph(node: LexborNode, out: Builder) -> Visit | None:
    """Word writes each item as a paragraph, which opens with its marker as text."""
    if node.mem_id in out.written:
        return None
    items: list[FlatItem] = []
    paragraph = None if out.separator else node
    while paragraph is not None and paragraph.tag == "p" and (item := _word_item(paragraph)):
        items.append(item)
        paragraph = neighbour(paragraph, after=True)
    out.written.update(item.node.mem_id for item in items)
    return _nested(items, out) if items else block(node, out)


def _word_item(paragraph: LexborNode) -> FlatItem | None:
    found = _WORD_ITEM.search(paragraph.attributes.get("style") or "")
    marker = paragraph.css_first('span[style*="mso-list"]') if found else None
    if found is None or marker is None or len(text := marker.text().strip()) > 14:
        return None
    detach(marker)
    depth = int(found["level"]) - 1
    if numbered := _WORD_NUMBER.fullmatch(text):
        return FlatItem(paragraph, depth, is_ordered=True, number=int(numbered["number"]))
    # A bullet is a letter in a symbol font.
    return FlatItem(paragraph, depth, is_ordered=False, label=f"{text} " if _WORD_LABEL.fullmatch(text) else "")


def _nested(items: list[FlatItem], out: Builder) -> Visit:
    out.block_boundary()
    open_lists: list[tuple[int, OpenList]] = []
    # Bullets between numbered items do not restart the count, but an item that is less deep does.
    counts: dict[int, int] = {}
    for item in items:
        counts = {depth: count for depth, count in counts.items() if depth <= item.depth}
        number = None
        if item.is_ordered:
            number = counts[item.depth] = counts.get(item.depth, 0) + 1 if item.number is None else item.number
        while open_lists and (open_lists[-1][0] > item.depth or _breaks_off(open_lists[-1], item.depth, number)):
            lists.end(open_lists.pop()[1], out)
        if not open_lists or open_lists[-1][0] < item.depth:
            open_lists.append((item.depth, OpenList(number, style=item.style)))
        lists.start_item(open_lists[-1][1], out)
        out.pending_ids.extend(filter(None, [item.node.id]))
        if item.label:
            out.label(item.label)
        is_struck = effect_on(item.node).is_struck
        yield from struck(item.node, out, lists.contents) if is_struck else lists.contents(item.node, out)
    for _, current in reversed(open_lists):
        lists.end(current, out)


def _breaks_off(open_list: tuple[int, OpenList], depth: int, number: int | None) -> bool:
    return open_list[0] == depth and open_list[1].number != number
