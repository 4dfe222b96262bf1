"""Values that take more than one declaration to work out: the size of type, lengths, and the kind of box."""

from extractors._html.css.cascade import Element
from extractors._html.css.values import DEFAULT_FONT_SIZE, UNKNOWN, Units, pixels

_SIZE_KEYWORDS = {"smaller": "0.83em", "larger": "1.2em", "medium": "16px"}
_MAX_RELATIVE_SIZES = 32


def font_size(element: Element) -> float | None:
    """In pixels, or None if it is not known."""
    relative: list[str] = []
    size: float | None = DEFAULT_FONT_SIZE
    at: Element | None = element
    while at is not None and at.inherited("font-size") and len(relative) < _MAX_RELATIVE_SIZES:
        if value := at.value("font-size"):
            value = _SIZE_KEYWORDS.get(value, value)
            rem = root_font_size(at) if "rem" in value and at.tag != "html" else DEFAULT_FONT_SIZE
            if (absolute := pixels(value, Units(em=None, rem=rem))) is not None:
                size = absolute
                break
            relative.append(value)
        at = at.parent
    for value in reversed(relative):
        size = pixels(value, Units(percent_of=size, em=size, rem=root_font_size(element) if "rem" in value else None))
    return size


def root_font_size(element: Element) -> float | None:
    root = element.cascade.element(element.cascade.root)
    return pixels(root.value("font-size") or "1em", Units(percent_of=DEFAULT_FONT_SIZE))


def length(element: Element, name: str, percent_of: float | None = None) -> float | None:
    """A property's value in pixels. None if it is not set, is a keyword, or is not known."""
    return to_pixels(element, element.value(name), percent_of)


def to_pixels(element: Element, value: str, percent_of: float | None = None) -> float | None:
    if "em" not in value:
        return pixels(value, Units(percent_of))
    em, rem = font_size(element), root_font_size(element)
    return pixels(value, Units(percent_of, DEFAULT_FONT_SIZE if em is None else em, rem or DEFAULT_FONT_SIZE))


def is_out_of_flow(element: Element) -> bool:
    return element.value("position") in ("absolute", "fixed")


def is_floated(element: Element) -> bool:
    return element.value("float") not in ("", "none")


def container_display(element: Element) -> str:
    """The `display` of the box that the element is laid out in."""
    displays = (up.value("display") for up in element.ancestors())
    return next((display for display in displays if display != "contents"), "block")


def has_own_box(element: Element) -> bool:
    """Whether the element is surely one rectangle, as sizes, clipping and transforms need, and no run of text."""
    display = element.value("display")
    if display not in ("inline", "inline flow", "ruby", UNKNOWN):
        return display != "contents"
    container = container_display(element)
    return is_out_of_flow(element) or is_floated(element) or "flex" in container or "grid" in container


def clips(element: Element, axis: str) -> bool:
    """Whether what overflows along the axis `x` or `y` is out of sight."""
    along, across = element.value(f"overflow-{axis}"), element.value("overflow-y" if axis == "x" else "overflow-x")
    if along in ("", "visible") and across not in ("", "visible", "clip", UNKNOWN):
        return True
    is_contained = not {"paint", "strict", "content"}.isdisjoint(element.value("contain").split())
    return along not in ("", "visible", UNKNOWN) or is_contained


def is_transformed(element: Element) -> bool:
    return any(element.value(name) not in ("", "none") for name in ("transform", "translate", "scale", "filter"))


def does_not_wrap(element: Element) -> bool:
    return element.inherited("white-space") in ("nowrap", "pre")
