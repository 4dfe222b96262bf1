"""Whether a box, or its text, is moved to where nobody can scroll.

Nothing is laid out, so each test takes the place and the size that would be most likely to leave something in sight.
"""

from math import ceil, inf
from typing import NamedTuple

from extractors._html.css.cascade import Element
from extractors._html.css.computed import (
    clips,
    container_display,
    does_not_wrap,
    font_size,
    has_own_box,
    is_floated,
    is_out_of_flow,
    is_transformed,
    length,
    to_pixels,
)
from extractors._html.css.values import DEFAULT_FONT_SIZE, LAPTOP, UNKNOWN, Units, pixels, split_outside_brackets
from extractors._html.visibility.boxes import Spared, functions, inside, may_be_fixed
from extractors._patterns import lazy_pattern


class _Axis(NamedTuple):
    name: str
    start: str
    end: str
    size: str
    screen: int
    usual_origin: int
    """How far into the page a box is taken to be, where only layout could tell."""


_ACROSS = _Axis("x", "left", "right", "width", LAPTOP.width, usual_origin=400)
_DOWN = _Axis("y", "top", "bottom", "height", LAPTOP.height, usual_origin=2000)
_NARROW_CONTAINER = 100
_FAR_RIGHT = 2400
"""A page could be scrolled this far sideways, but no reader does."""
_FAR = 4000
"""An offset that has no use but to hide, however long the text."""
_LARGE_OFFSET = 300
_SMALL_OFFSET = 30
_THREE_DIGITS = lazy_pattern(r"(?<![.\d])\d{3}|-\d\d(?:r?em|in|cm)")
_MAX_MOVED_BACK = 4
_LETTER_WIDTH = 0.55
_LETTERS_IN_LINE = 30


def is_far_offset(value: str) -> bool:
    """Whether `left`, `top` or their opposites might put a box out of sight, wherever it was."""
    offset = pixels(value, Units(percent_of=_NARROW_CONTAINER))
    return offset is not None and not -_ACROSS.usual_origin < offset < LAPTOP.width


def is_edge_offset(value: str) -> bool:
    offset = pixels(value, Units(percent_of=LAPTOP.height))
    return offset is not None and not -_SMALL_OFFSET < offset < LAPTOP.height and not is_far_offset(value)


def is_pulled_back(value: str) -> bool:
    offset = pixels(value, Units(percent_of=_NARROW_CONTAINER))
    return offset is not None and offset <= -_LARGE_OFFSET


def _is_pushed_on(value: str) -> bool:
    offset = pixels(value, Units(percent_of=_NARROW_CONTAINER))
    return offset is not None and offset >= _LARGE_OFFSET


def translates_far(value: str) -> bool:
    return "calc(" in value or _THREE_DIGITS.search(value.replace("100%", "")) is not None


def translates_whole(value: str) -> bool:
    return "100%" in value


def past_edge(element: Element) -> Spared:
    """As `off_screen`, for offsets so small that they hide a box only if they count from the window's edges."""
    position = element.value("position")
    may_count = position == "fixed" or (position == "absolute" and element.cascade.is_whole)
    return off_screen(element) if may_count and _is_placed_in_window(element) else None


def off_screen(element: Element) -> Spared:
    if element.value("display") == "contents" or element.value("position") == UNKNOWN:
        return None
    for axis in (_ACROSS, _DOWN):
        shift = _translation(element, axis)
        if shift is None or not all(
            _is_known(element, name) for name in (axis.start, axis.end, f"margin-{axis.start}")
        ):
            return None
        if _is_before_page(element, axis, shift) or _is_past_page(element, axis, shift):
            return _brought_back(element, axis)
    return None


def _is_known(element: Element, name: str) -> bool:
    return element.value(name) in ("", "auto") or length(element, name, percent_of=0) is not None


class _Translation(NamedTuple):
    pixels: float = 0
    own_sizes: float = 0


def _translation(element: Element, axis: _Axis) -> _Translation | None:
    """None if a transform does more than to move the box."""
    steps = list(functions(element.value("transform")))
    if (translate := element.value("translate")) not in ("", "none"):
        steps.append(("translate", split_outside_brackets(translate, " ")))
    if not steps or not has_own_box(element):
        return None if element.value("transform") == UNKNOWN else _Translation()
    total = _Translation()
    for name, arguments in steps:
        if name == "matrix" and arguments[:4] == ["1", "0", "0", "1"]:
            name, arguments = "translate", arguments[4:]
        if not name.startswith("translate") or not arguments:
            return None
        if name in ("translate", "translate3d"):
            value = arguments[0] if axis is _ACROSS else [*arguments, "0"][1]
        else:
            value = arguments[0] if name.endswith(axis.name) else "0"
        fixed, with_one_size = to_pixels(element, value, percent_of=0), to_pixels(element, value, percent_of=1)
        if fixed is None or with_one_size is None:
            return None
        total = _Translation(total.pixels + fixed, total.own_sizes + with_one_size - fixed)
    return total


def _is_placed_in_window(element: Element) -> bool:
    """Whether the element's offsets count from the window's edges."""
    if element.value("position") == "fixed":
        return not any(map(is_transformed, element.ancestors()))
    return is_out_of_flow(element) and not any(
        up.value("position") not in ("", "static") or is_transformed(up)
        for up in element.ancestors()
        if up.tag not in ("html", "body")
    )


def _is_before_page(element: Element, axis: _Axis, shift: _Translation) -> bool:
    """Whether all of the box lies to the left of the page, or above it."""
    position, is_loose = element.value("position"), is_out_of_flow(element)
    is_anchored = is_loose and any(element.value(side) not in ("", "auto") for side in (axis.start, axis.end))
    # A margin at the top of a box in the flow takes all that follows with it.
    has_margin = is_loose or (axis is _ACROSS and "table-" not in element.value("display"))
    # That of a run of text moves only its first line.
    has_margin &= has_own_box(element) or not element.children()

    def end_edge(container: float) -> float:
        start = end = None
        if is_loose or position == "relative":
            start, end = length(element, axis.start, container), length(element, axis.end, container)
        if is_loose and start is None and end is not None:
            edge = container - end - (length(element, f"margin-{axis.end}", container) or 0) + shift.pixels
            return edge if shift.own_sizes <= 0 else inf
        edge = (-(end or 0) if start is None else start) + shift.pixels
        edge += (length(element, f"margin-{axis.start}", container) or 0) if has_margin else 0
        if shift.own_sizes <= -1:
            return edge
        if edge >= 0:
            return inf
        return edge + (1 + shift.own_sizes) * _extent(element, axis, container, is_far=edge <= -_FAR)

    if end_edge(axis.screen) > 0:
        return False
    if is_anchored and (position == "fixed" or element.cascade.is_whole) and _is_placed_in_window(element):
        return True
    parent = element.parent
    if parent is not None and any(_is_pushed_on(parent.value(name)) for name in _start_offsets(axis)):
        return False
    origin, container = _surroundings(element, axis)
    return origin + end_edge(container) <= 0


def _surroundings(element: Element, axis: _Axis) -> tuple[float, float]:
    """The furthest into the page that the element's container may start, and the least size that it may have."""
    is_whole = element.cascade.is_whole
    if not is_out_of_flow(element):
        # Old layouts pull a floated column back across the whole page.
        is_in_row = container_display(element) != "block" and "column" not in _direction(element)
        if is_floated(element) or is_in_row or (not is_whole and "class" in element.node.attrs):
            return max(axis.screen, axis.usual_origin), _NARROW_CONTAINER
    if axis is _DOWN or not is_whole or any(map(_may_be_column, element.ancestors())):
        return axis.usual_origin, _NARROW_CONTAINER
    # In plain blocks, a container is about as wide as the window.
    insets = (length(up, name, axis.screen) or 0 for up in element.ancestors() for name in _start_offsets(axis))
    return _NARROW_CONTAINER + sum(insets), axis.screen / 2


def _direction(element: Element) -> str:
    return element.parent.value("flex-direction") if element.parent else ""


def _may_be_column(element: Element) -> bool:
    is_sized = element.value("width") or element.value("max-width") or is_floated(element) or is_out_of_flow(element)
    return bool(is_sized) or (element.value("display") != "block" and "column" not in element.value("flex-direction"))


def _start_offsets(axis: _Axis) -> tuple[str, ...]:
    return axis.start, f"margin-{axis.start}", f"padding-{axis.start}"


def _extent(element: Element, axis: _Axis, container: float, *, is_far: bool) -> float:
    """How far the element's text may reach from the start of its box."""
    padding = length(element, f"padding-{axis.start}", container) or 0
    declared = length(element, axis.size, container) if has_own_box(element) else None
    if declared is not None and (clips(element, axis.name) or (axis is _ACROSS and not does_not_wrap(element))):
        is_plain_text = not element.children() and element.inherited("text-align") in ("", "left", "start")
        return padding + (min(declared, _text_width(element)) if axis is _ACROSS and is_plain_text else declared)
    if axis is _ACROSS and not is_out_of_flow(element) and element.inherited("text-align") in ("right", "end"):
        return inf
    if axis is _DOWN:
        lines = ceil(len(element.node.text(strip=True)) / _LETTERS_IN_LINE) + len(element.node.css("*")) - 1
        return padding + (0 if is_far else lines * 1.5 * (font_size(element) or DEFAULT_FONT_SIZE))
    # A row of slides is moved by a screen for each.
    children = len(element.children())
    is_row = element.value("display") not in ("block", "inline", "inline-block") or does_not_wrap(element)
    is_row |= not element.cascade.is_whole and not is_out_of_flow(element) and "class" in element.node.attrs
    if children > 1 and is_row and not (is_far and is_out_of_flow(element)):
        return padding + children * axis.screen
    return padding + (0 if is_far else _text_width(element))


def _text_width(element: Element) -> float:
    letters = len(" ".join(element.node.text().split()))
    return letters * _LETTER_WIDTH * (font_size(element) or DEFAULT_FONT_SIZE)


def _is_past_page(element: Element, axis: _Axis, shift: _Translation) -> bool:
    """Whether all of the box lies to the right of the page, or is fixed below the window."""
    is_fixed = element.value("position") == "fixed"
    if not is_fixed and (axis is _DOWN or not is_out_of_flow(element)):
        return False
    start, end = length(element, axis.start, axis.screen), length(element, axis.end, axis.screen)
    size = length(element, axis.size, axis.screen)
    if start is not None and shift.own_sizes >= 0:
        edge = start + (length(element, f"margin-{axis.start}", axis.screen) or 0)
    elif start is None and end is not None:
        edge = axis.screen - end
        if shift.own_sizes < 1:
            edge -= _extent(element, axis, axis.screen, is_far=end <= -_FAR) if size is None else size
    else:
        return False
    least = axis.screen if is_fixed else _FAR_RIGHT if element.cascade.is_whole else 2 * _FAR
    return edge + shift.pixels >= least and _is_placed_in_window(element)


def _brought_back(element: Element, axis: _Axis) -> list[Element]:
    if not element.children():
        return []
    moved = [
        child
        for child in element.children()[:_MAX_MOVED_BACK]
        if any(_is_pushed_on(child.value(name)) for name in _start_offsets(axis))
    ]
    return moved + ([] if is_transformed(element) else inside(element, "position", may_be_fixed))


def is_far_indent(value: str) -> bool:
    indent = pixels(value, Units(percent_of=LAPTOP.width))
    return indent is not None and not -_NARROW_CONTAINER < indent < _LARGE_OFFSET


def indented_away(element: Element) -> Spared:
    """An indent moves only the first line of each block, which must then be its only one."""
    value, node = element.value("text-indent"), element.node
    if not is_far_indent(value) or not has_own_box(element) or node.css_first("br, pre, table, button") is not None:
        return None
    blocks = [child.node for child in element.children() if has_own_box(child)]
    # Text after a block starts a line that is not a first one.
    if any(block.next is not None and block.next.is_text_node and block.next.text().strip() for block in blocks):
        return None
    if element.inherited("white-space") not in ("", "normal", "nowrap") and "\n" in node.text().strip():
        return None
    width = length(element, "width") or length(element, "max-width")
    indent = length(element, "text-indent", percent_of=width or LAPTOP.width) or 0
    padding = length(element, "padding-left", LAPTOP.width) or 0
    if indent > 0:
        is_past_box = indent >= (width or (LAPTOP.width if "%" in value else _FAR_RIGHT))
        is_padded = (length(element, "padding-right", LAPTOP.width) or 0) > _SMALL_OFFSET
        is_hidden = (
            is_past_box
            and not is_padded
            and does_not_wrap(element)
            and element.value("overflow-x") in ("hidden", "clip")
        )
    else:
        indent = length(element, "text-indent", percent_of=width or _surroundings(element, _ACROSS)[1]) or 0
        origin = padding + (0 if clips(element, "x") else _ACROSS.usual_origin)
        is_hidden = origin + indent + (0 if indent <= -_FAR else _text_width(element)) <= 0
        alignment = element.inherited("text-align")
        is_hidden &= alignment not in ("right", "end") and (alignment != "center" or indent <= -_FAR)
    if not is_hidden:
        return None
    return inside(element, "text-indent", _is_set) if blocks else []


def _is_set(value: str) -> bool:
    return bool(value)
