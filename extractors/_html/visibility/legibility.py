"""Whether text is too small to read, or cannot be told from what is behind it.

Size and colour are inherited, so each test spares the elements inside that set their own.
"""

from collections.abc import Callable
from itertools import chain, islice

from extractors._html.css.cascade import Element
from extractors._html.css.computed import font_size, has_own_box, is_out_of_flow, is_transformed, length
from extractors._html.css.page_styles import COMPUTED_MARK
from extractors._html.css.values import DEFAULT_FONT_SIZE, UNKNOWN, WHITE, Colour, Units, colour, pixels
from extractors._html.limits import check_time
from extractors._html.visibility.boxes import FAINT, Spared

_TINY = 2
"""The size of type, in pixels, up to which it cannot be read."""
_SAME_SHADE = 12
_LARGE_ROOT_SIZE = 100
_MAX_NEIGHBOURS = 16
# No sheet is likely to restyle these unless they have a class.
_PLAIN_TAGS = frozenset({"b", "i", "em", "strong", "span", "u", "font"})
_PICTURES = "img, picture, video, canvas, svg, iframe"


def is_small_type(value: str) -> bool:
    size = pixels(value, Units(percent_of=DEFAULT_FONT_SIZE))
    return size is not None and size <= 2 * _TINY


def too_small(element: Element) -> Spared:
    return _legible_inside(element, _is_too_small, "font-size") if _is_too_small(element) else None


def _is_too_small(element: Element) -> bool:
    size = font_size(element)
    if size is None or size > _TINY:
        return False
    # Sites for phones set a large size on the root, from a linked sheet or a script, and write `.12rem`.
    value, cascade = element.inherited("font-size"), element.cascade
    if "rem" in value and not cascade.element(cascade.root).value("font-size"):
        may_be_set = not cascade.is_whole or cascade.root.css_first("script") is not None
        return not may_be_set or (pixels(value, Units(rem=_LARGE_ROOT_SIZE)) or 0) <= _TINY
    return True


def _legible_inside(outer: Element, is_illegible: Callable[[Element], bool], name: str) -> list[Element]:
    spared, pending = [], outer.children()
    while pending:
        check_time()
        element = pending.pop()
        may_be_restyled = not element.cascade.is_whole and not element.value(name) and not _is_plain(element)
        if may_be_restyled or element.tag in ("svg", "math") or not is_illegible(element):
            spared.append(element)
        else:
            pending += element.children()
    return spared


def _is_plain(element: Element) -> bool:
    return element.tag in _PLAIN_TAGS and not _has_name(element)


def _has_name(element: Element) -> bool:
    return "class" in element.node.attrs or "id" in element.node.attrs


def is_clear(value: str) -> bool:
    paint = colour(value)
    return paint is not None and paint.alpha <= FAINT


def are_alike(text: Colour, backdrop: Colour) -> bool:
    differences = (abs(ours - theirs) for ours, theirs in zip(text[:3], backdrop[:3], strict=True))
    return backdrop.alpha > 0.9 and max(differences) <= _SAME_SHADE


def blends_in(element: Element) -> Spared:
    return _legible_inside(element, _blends_in, "color") if _blends_in(element) else None


def _blends_in(element: Element) -> bool:
    own = element.value("-webkit-text-fill-color") or element.value("color")
    # A colour that is only inherited may be changed by a sheet that was not read.
    if not (own or element.cascade.is_whole or not _has_name(element)):
        return False
    if is_clear(_fill(element)):
        return not _shows_background(element) and not _is_outlined(element)
    return _matches_backdrop(element) and not _is_outlined(element)


def _fill(element: Element) -> str:
    fill = element.inherited("-webkit-text-fill-color")
    return _text_colour(element) if fill in ("", "currentcolor") else fill


def _text_colour(element: Element) -> str:
    """Empty if it is not known."""
    return element.inherited("color") or ("black" if _has_default_canvas(element) else "")


def _has_default_canvas(element: Element) -> bool:
    cascade = element.cascade
    if not cascade.is_whole or "dark" in element.inherited("color-scheme"):
        return False
    return (
        cascade.root.first_child is None
        or cascade.root.first_child.css_first("[name=color-scheme][content*=dark]") is None
    )


def _is_outlined(element: Element) -> bool:
    return any(
        element.inherited(name) not in ("", "none", "0") for name in ("text-shadow", "-webkit-text-stroke-width")
    )


def _shows_background(element: Element) -> bool:
    """Gradient lettering is transparent, and shows a background through its shapes."""
    if not element.cascade.is_whole and element.inline("color") and _has_name(element):
        return "clip" in (names := element.node.attrs.get("class") or "") or "gradient" in names
    return any(each.value("background-clip") in ("text", UNKNOWN) for each in chain([element], element.ancestors()))


def _matches_backdrop(element: Element) -> bool:
    """Whether the nearest background has the colour of the text, and nothing else may be painted between the two."""
    value = _fill(element)
    text = colour(value)
    passed: list[Element] = []
    if value in ("", UNKNOWN):
        return False
    for at in chain([element], element.ancestors()):
        if at.value("background-image") not in ("", "none"):
            return False
        background = at.value("background-color")
        background = _text_colour(at) if background == "currentcolor" else background
        if background and not is_clear(background):
            backdrop = colour(background)
            is_alike = are_alike(text, backdrop) if text and backdrop else background == value
            # The background of a run of text is not painted behind a block inside it.
            is_behind = has_own_box(at) or not any(map(has_own_box, passed))
            return is_alike and is_behind and _is_undisturbed(passed, at)
        # A class may bring any background from a sheet that was not read.
        if not at.cascade.is_whole and _has_name(at):
            return False
        passed.append(at)
    is_white = text is not None and are_alike(text, WHITE)
    return is_white and _has_default_canvas(element) and _is_undisturbed(passed[:-1], passed[-1])


def _is_undisturbed(passed: list[Element], painter: Element) -> bool:
    """Whether the boxes inside the one that paints the background stay on it, with nothing slid under them."""
    cascade = painter.cascade
    if COMPUTED_MARK in cascade.root.attrs:
        return True
    if any(cascade.has_generated_content(each) or "inset" in each.value("box-shadow") for each in (*passed, painter)):
        return False
    for element in passed:
        parent = element.parent
        if parent is None or is_out_of_flow(element) or is_transformed(element) or "grid" in parent.value("display"):
            return False
        offsets = (length(element, name, percent_of=100) or 0 for name in ("margin-top", "top"))
        if min(offsets) < 0 or element.value("mix-blend-mode") not in ("", "normal"):
            return False
        neighbours = islice((node for node in parent.node.iter() if node.is_element_node), _MAX_NEIGHBOURS)
        if any(_may_lie_under(cascade.element(node)) for node in neighbours):
            return False
    return True


def _may_lie_under(element: Element) -> bool:
    if not is_out_of_flow(element) and (length(element, "margin-bottom", percent_of=100) or 0) >= 0:
        return False
    is_filled = any(element.value(name) not in ("", "none") for name in ("background-color", "background-image"))
    return is_filled or element.node.css_first(_PICTURES) is not None
