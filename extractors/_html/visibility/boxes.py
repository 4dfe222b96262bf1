"""Whether a box is switched off, transparent, scaled to nothing, clipped or collapsed.

Each test gives None if the element can be seen, or else the elements inside it that can be seen all the same.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from extractors._html.css.cascade import Element
from extractors._html.css.computed import (
    clips,
    container_display,
    has_own_box,
    is_out_of_flow,
    is_transformed,
    length,
)
from extractors._html.css.properties import four_sides
from extractors._html.css.values import UNKNOWN, Units, colour, fraction, pixels, split_outside_brackets

Spared = list[Element] | None

FAINT = 0.05
"""The opacity, or scale, up to which nothing can be read."""
_SLIVER = 1
"""The width or height in pixels up to which a box shows nothing."""
_WIDE = 2000
_FEW_ELEMENTS = 12


@lru_cache(maxsize=256)
def functions(value: str) -> Sequence[tuple[str, list[str]]]:
    """The name and arguments of each function in a value such as a transform."""
    calls = (part.partition("(") for part in split_outside_brackets(value.replace(")", ") "), " "))
    return [(name, split_outside_brackets(rest.removesuffix(")"), ",")) for name, bracket, rest in calls if bracket]


def inside(outer: Element, name: str, accepts: Callable[[str], bool]) -> list[Element]:
    """The elements inside `outer` whose own value of a longhand is one that `accepts`."""
    nodes = outer.node.css("*")[1:]
    if len(nodes) <= _FEW_ELEMENTS:
        return [element for element in map(outer.cascade.element, nodes) if accepts(element.value(name))]
    inner = {node.mem_id for node in nodes}
    return [element for element in outer.cascade.declaring(name, accepts) if element.node.mem_id in inner]


def is_none(value: str) -> bool:
    return value == "none"


def not_displayed(element: Element) -> Spared:
    return [] if is_none(element.value("display")) else None


def is_invisible(value: str) -> bool:
    return value in ("hidden", "collapse")


def _may_be_visible(value: str) -> bool:
    return value in ("visible", "initial", UNKNOWN)


def invisible(element: Element) -> Spared:
    if not is_invisible(element.value("visibility")):
        return None
    return inside(element, "visibility", _may_be_visible)


def contents_skipped(element: Element) -> Spared:
    is_skipped = is_invisible(element.value("content-visibility"))
    return [] if is_skipped and has_own_box(element) and not element.value("display").startswith("table") else None


def is_faint(value: str) -> bool:
    number = fraction(value)
    return number is not None and number <= FAINT


def filters_out(value: str) -> bool:
    return any(name == "opacity" and any(map(is_faint, arguments)) for name, arguments in functions(value))


def masks_out(value: str) -> bool:
    match functions(value):
        case [("linear-gradient", stops)]:
            return all((paint := colour(stop)) is not None and paint.alpha <= FAINT for stop in stops)
    return False


def transparent(element: Element) -> Spared:
    is_clear = is_faint(element.value("opacity")) or filters_out(element.value("filter"))
    is_clear = is_clear or masks_out(element.value("mask-image"))
    return [] if is_clear and element.value("display") != "contents" else None


def _is_tiny_factor(value: str) -> bool:
    number = fraction(value)
    return number is not None and abs(number) <= FAINT


def scales_away(value: str) -> bool:
    return any(map(_is_tiny_factor, split_outside_brackets(value, " ")[:2]))


def flattens(transform: str) -> bool:
    for name, arguments in functions(transform):
        if name in ("scale", "scalex", "scaley", "scale3d") and any(map(_is_tiny_factor, arguments[:2])):
            return True
        if name in ("rotatex", "rotatey") and arguments in (["90deg"], ["-90deg"], ["270deg"]):
            return True
        if name == "matrix" and len(arguments) == 6:
            columns = arguments[:2], arguments[2:4]
            if any(all(map(_is_tiny_factor, column)) for column in columns):
                return True
    return False


def zooms_away(value: str) -> bool:
    # A zoom of nought means one.
    return 0 < (fraction(value) or 0) < 2 * FAINT


def shrunk(element: Element) -> Spared:
    is_flat = flattens(element.value("transform")) or scales_away(element.value("scale"))
    return [] if (is_flat and has_own_box(element)) or zooms_away(element.value("zoom")) else None


@lru_cache(maxsize=256)
def is_empty_shape(value: str) -> bool:
    """Whether the shape of a `clip` or a `clip-path` leaves nothing, whatever the size of the box."""
    found = functions(value)
    if len(found) != 1:
        return False
    name, arguments = found[0]
    return all(_is_empty_shape(name, arguments, Units(percent_of=size)) for size in (_WIDE, 20))


def _is_empty_shape(name: str, arguments: list[str], units: Units) -> bool:
    text = re.split(r"\b(?:round|at)\b", " ".join(arguments))[0].removeprefix("evenodd").removeprefix("nonzero")
    parts = four_sides(text) if name == "inset" else split_outside_brackets(text, " ")
    numbers = [number for part in parts if (number := pixels(part, units)) is not None]
    if len(numbers) < len(parts):
        return False
    match name, numbers:
        case "inset", [top, right, bottom, left]:
            return max(top + bottom, left + right) >= (units.percent_of or 0)
        case "rect", [top, right, bottom, left]:
            return min(bottom - top, right - left) <= _SLIVER
        case "xywh", [_, _, width, height]:
            return min(width, height) <= _SLIVER
        case "circle" | "ellipse", [_, *_]:
            return min(numbers) <= _SLIVER / 2
        case "polygon", [_, _, *_]:
            xs, ys = numbers[::2], numbers[1::2]
            return len(set(zip(xs, ys, strict=False))) < 3 or len(set(xs)) == 1 or len(set(ys)) == 1
    return False


def clipped(element: Element) -> Spared:
    return [] if is_empty_shape(element.value("clip")) and is_out_of_flow(element) else None


def clipped_by_path(element: Element) -> Spared:
    return [] if is_empty_shape(element.value("clip-path")) and element.value("display") != "contents" else None


def is_sliver(value: str) -> bool:
    size = pixels(value, Units(percent_of=_WIDE))
    return size is not None and size <= _SLIVER


def is_nought(value: str) -> bool:
    return pixels(value) == 0


def collapsed(element: Element) -> Spared:
    is_flat = clips(element, "y") and (_is_collapsed(element, "height") or _has_flat_lines(element))
    if not (is_flat or (clips(element, "x") and _is_collapsed(element, "width"))):
        return None
    # A table and its cells grow to hold their content.
    if not has_own_box(element) or "table" in element.value("display") or element.value("display") == UNKNOWN:
        return None
    if is_transformed(element) or not element.children():
        return []
    # What is positioned against a box further out is not clipped by this one.
    is_static = element.value("position") in ("", "static")
    positioned = inside(element, "position", may_leave_flow if is_static else may_be_fixed)
    return [each for each in positioned if _escapes(each, element)]


def may_leave_flow(position: str) -> bool:
    return position in ("absolute", "fixed", UNKNOWN)


def may_be_fixed(position: str) -> bool:
    return position in ("fixed", UNKNOWN)


def _escapes(inner: Element, outer: Element) -> bool:
    for up in inner.ancestors():
        if up is outer:
            break
        if inner.value("position") == "absolute" and up.value("position") in ("relative", "absolute", "sticky"):
            return False
    return True


def _is_collapsed(element: Element, size: str) -> bool:
    """Whether the `width` or the `height` is next to nothing, with nothing to prop it open."""
    if not _is_small(element, f"max-{size}") and (not _is_small(element, size) or _may_flex(element, size)):
        return False
    return not _is_propped_open(element, size)


def _is_propped_open(element: Element, size: str) -> bool:
    sides = ("top", "bottom") if size == "height" else ("left", "right")
    props = (f"min-{size}", *(f"padding-{side}" for side in sides))
    return any(element.value(name) not in ("", "auto") and not _is_small(element, name) for name in props)


def _is_small(element: Element, name: str) -> bool:
    # A percentage of a height that depends on the content counts as `auto`.
    if name in ("height", "max-height") and "%" in element.value(name) and not is_out_of_flow(element):
        return False
    size = length(element, name, percent_of=_WIDE)
    return size is not None and size <= _SLIVER


def _may_flex(element: Element, size: str) -> bool:
    grows = element.value("flex-grow") not in ("", "0")
    if not grows and (element.value("flex-basis") in ("", "auto") or _is_small(element, "flex-basis")):
        return False
    container, parent = container_display(element), element.parent
    if not element.cascade.is_whole or container == UNKNOWN or parent is None:
        return True
    direction = parent.value("flex-direction")
    return "flex" in container and (direction == UNKNOWN or ("column" in direction) == (size == "height"))


def _has_flat_lines(element: Element) -> bool:
    if not is_nought(element.value("line-height")) or element.value("height") not in ("", "auto"):
        return False
    return not element.children() and not _is_propped_open(element, "height") and not _may_flex(element, "height")
