"""The words in an inline SVG drawing, such as a diagram's boxes or a chart's axes."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder
from extractors._html.elements.maths import formula
from extractors._patterns import lazy_pattern

_NEVER_DRAWN = frozenset({"defs", "symbol", "mask", "clippath", "pattern", "marker", "title", "desc", "metadata"})
_SHAPES = "rect, path, circle, ellipse, polygon, image"
_NUMBER = lazy_pattern(r"-?(?:\d{1,9}\.?\d*|\.\d+)")
_LONGEST_LABEL = 300


def labels(node: LexborNode, out: Builder) -> None:
    """One label joins the line that the drawing stands in. More are a paragraph, marked as a drawing's."""
    if not (has_text := bool(node.text().strip())) and (tex := node.attributes.get("data-latex")):
        formula(tex, out, display=False)
    if not has_text or _is_invisible(node.attributes) or _is_tiny(node.attributes):
        return
    texts = [text for text in drawn_texts(node) if 0 < len(text) <= _LONGEST_LABEL]
    if len(texts) == 1:
        out.text(f" {texts[0]} ")
    elif texts:
        out.block_boundary()
        out.text(f"[Drawing: {' · '.join(texts)}]")
        out.block_boundary()


def drawn_texts(drawing: LexborNode) -> Iterator[str]:
    has_shapes = drawing.css_first(_SHAPES) is not None
    view = [float(number) for number in _NUMBER.findall(drawing.attributes.get("viewBox") or "")]
    # Each element, and whether a transform has moved it from the coordinates that it states.
    pending = [(drawing, False)]
    while pending:
        node, is_moved = pending.pop()
        attributes, tag = node.attributes, (node.tag or "").lower()
        is_white = (attributes.get("fill") or "").lower() in ("white", "#fff", "#ffffff")
        if tag in _NEVER_DRAWN or _is_invisible(attributes) or (is_white and not has_shapes):
            continue
        is_moved = is_moved or "transform" in attributes
        if tag == "foreignobject":
            yield " ".join(node.text(separator=" ").split())
        elif tag == "text":
            if attributes.get("fill") not in ("none", "transparent") and (is_moved or _is_in_view(attributes, view)):
                yield " ".join("".join(_runs(node)).split())
        else:
            children = [child for child in node.iter() if child.is_element_node]
            # A `switch` draws only its first choice.
            pending += ((child, is_moved) for child in reversed(children[:1] if tag == "switch" else children))


def _runs(text: LexborNode) -> Iterator[str]:
    pending = [text]
    while pending:
        node = pending.pop()
        if not node.is_element_node:
            yield node.text_content or ""
        elif node.tag not in _NEVER_DRAWN and not _is_invisible(node.attributes):
            # A run that is given a position of its own starts a line.
            if not node.attributes.keys().isdisjoint(("x", "y", "dy")):
                yield " "
            pending += list(node.iter(include_text=True))[::-1]


def _number(value: str | None, default: float) -> float:
    found = _NUMBER.match(value or "")
    return float(found[0]) if found else default


def _is_invisible(attributes: dict[str, str | None]) -> bool:
    """SVG has attributes for what HTML hides by style, which was judged already."""
    if attributes.get("display") == "none" or attributes.get("visibility") in ("hidden", "collapse"):
        return True
    return min(_number(attributes.get(name), 1) for name in ("opacity", "fill-opacity", "font-size")) < 0.1


def _is_tiny(attributes: dict[str, str | None]) -> bool:
    """The size of an icon, at which no word can be read."""
    sizes = ((attributes.get(name) or "").removesuffix("px") for name in ("width", "height"))
    return any(size.isdecimal() and _number(size, 0) < 12 for size in sizes)


def _is_in_view(attributes: dict[str, str | None], view: list[float]) -> bool:
    left, top, width, height = view if len(view) == 4 else (0, 0, 4000, 4000)
    x, y = (0 if "%" in (attributes.get(name) or "") else _number(attributes.get(name), 0) for name in "xy")
    return min(left, 0) - 10 <= x <= left + width and min(top, 0) - 10 <= y <= top + height + 10
