"""Reads as much of a declaration list as it takes to tell whether it hides text."""

import re
from collections.abc import Mapping
from colorsys import hls_to_rgb
from functools import lru_cache

from extractors._html.limits import MAX_DECLARATIONS, refuse

Style = Mapping[str, str]
Colour = tuple[float, ...]

WHITE: Colour = (255, 255, 255, 1)

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)

_LENGTH = re.compile(r"(-?(?:\d{1,12}(?:\.\d{0,12})?|\.\d{1,12}))([a-z%]{0,4})")
_PIXELS = {"": 1, "px": 1, "pt": 1.33, "em": 16, "rem": 16, "vw": 12, "vh": 9, "cm": 38, "mm": 3.8, "in": 96, "%": 0.16}
_FLATTENED = re.compile(
    r"""scale[xy]?\(0\) | scale\(0,\ ?0\)
      | matrix\(0,\ 0,\ 0,\ 0,.*   # As a browser reports it.
    """,
    re.VERBOSE,
)
_COLOURS = {"white": "#fff", "black": "#000", "snow": "#fffafa", "red": "#f00", "blue": "#00f", "ivory": "#fffff0"}


def check_size(css: str) -> None:
    if len(css) > MAX_DECLARATIONS and max(map(css.count, ":;")) > MAX_DECLARATIONS:
        refuse(f"more than {MAX_DECLARATIONS:,} style declarations")


def declarations(css: str) -> dict[str, str]:
    """Each property of a declaration list with its winning value. `!name` is present for an important one."""
    check_size(css)
    style: dict[str, str] = {}
    for declaration in (COMMENT.sub("", css) if "/*" in css else css).lower().split(";"):
        name, _, value = declaration.partition(":")
        name = name.strip()
        value, important, _ = value.partition("!")
        if important or "!" + name not in style:
            style[name] = value.strip()
        if important:
            style["!" + name] = ""
    return style


def _pixels(value: str | None) -> float | None:
    found = _LENGTH.fullmatch(value) if value else None
    return float(found[1]) * _PIXELS.get(found[2], 8) if found else None


def _at_most(value: str | None, limit: float) -> bool:
    pixels = _pixels(value)
    return pixels is not None and pixels <= limit


def hiding_property(style: Style) -> str | None:
    """The property by which `style` keeps an element's text from being seen, if it does."""
    get = style.get
    if get("display") == "none":
        return "display"
    if get("content-visibility") == "hidden":
        return "content-visibility"
    if get("visibility") in ("hidden", "collapse"):
        return "visibility"
    if _at_most(get("opacity"), 0.05) or get("filter") == "opacity(0)":
        return "opacity"
    if _at_most(get("font-size"), 2) or get("font", "").startswith(("0/", "0 ", "0px", "1px")):
        return "font-size"
    if _FLATTENED.fullmatch(get("transform", "")) or get("scale") == "0":
        return "transform"
    if "zoom" in style and re.match(r"0?\.0\d", style["zoom"]):
        return "zoom"
    if re.match(r"rect\((?:[01](?:px)?[ ,]*+){4}\)", get("clip", "")):
        return "clip"
    if get("clip-path", "").startswith(("inset(50%)", "inset(100%", "circle(0)", "circle(0p", "circle(0%")):
        return "clip-path"
    if (get("overflow") or get("overflow-y")) in ("hidden", "clip") and not _is_padded(style):
        for name in ("height", "max-height", "width", "max-width"):
            if _at_most(get(name), 0 if get(name, "").endswith("%") else 1):
                return name
        if _at_most(get("line-height"), 0) and "height" not in style and "min-height" not in style:
            return "line-height"
    return _off_screen(style)


def _is_padded(style: Style) -> bool:
    """Padding may give a flat box its height. One that is narrow as well, with none, is a speck."""
    values = {value for name, value in style.items() if name.startswith("padding")}
    return bool(values) and not (values <= {"0", "0px"} and _at_most(style.get("width"), 1))


def _off_screen(style: Style) -> str | None:
    for name in ("text-indent", "margin-left"):
        if _at_most(style.get(name), -999):
            return name
    if style.get("position") in ("absolute", "fixed", "relative"):
        for name in ("left", "top", "right"):
            if _at_most(style.get(name), -900) or (name != "top" and (_pixels(style.get(name)) or 0) >= 2400):
                return name
        if _at_most(style.get("inset", "").partition(" ")[0], -900):
            return "inset"
        # Nobody can scroll to what is fixed below the window, or to what lies left of the page.
        if style["position"] == "fixed" and re.fullmatch(r"(?:1[1-9]|[2-9]\d)\dvh", style.get("top", "")):
            return "top"
        if style["position"] == "absolute" and re.fullmatch(r"\d{3}vw", style.get("right", "")):
            return "right"
    return "transform" if re.match(r"translate[xy]?\(-\d{4,12}px", style.get("transform", "")) else None


@lru_cache(maxsize=256)
def colour(value: str) -> Colour | None:
    """Red, green and blue out of 255 and alpha out of 1, for the plain ways to write a colour."""
    value = _COLOURS.get(value, "#0000" if value == "transparent" else value)
    if re.fullmatch(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", value):
        digits = value[1:] if len(value) > 5 else "".join(2 * digit for digit in value[1:])
        *channels, alpha = bytes.fromhex(digits + "ff")[:4]
        return (*channels, alpha / 255)
    numbers = [float(number) for number in re.findall(r"\d*\.?\d+", value)]
    if len(numbers) < 3 or not re.fullmatch(r"rgba?\([\d\s.,/]++\)|hsla?\([\d\s.,/%]++\)", value):
        return None
    if value[0] == "h":
        numbers[:3] = (255 * part for part in hls_to_rgb(numbers[0] / 360, numbers[2] / 100, numbers[1] / 100))
    return (*numbers, 1.0)[:4]


def background(style: Style) -> Colour | None:
    return colour((style.get("background-color") or style.get("background", ""))[:64])


def same_colour(foreground: Colour, backdrop: Colour) -> bool:
    return backdrop[3] > 0.9 and all(abs(a - b) <= 12 for a, b in zip(foreground[:3], backdrop[:3], strict=True))


def hidden_by(style: Style) -> str | None:
    """As `hiding_property`, and also for text that is transparent or has the colour of its own background."""
    if name := hiding_property(style):
        return name
    if foreground := colour((style.get("-webkit-text-fill-color") or style.get("color", ""))[:64]):
        backdrop = background(style)
        # Gradient lettering is transparent, and shows the background through its shapes.
        painted = any(name.endswith(("background-clip", "text-stroke", "-image", "shadow")) for name in style)
        painted = painted or "gradient" in style.get("background", "")
        if not painted and (foreground[3] <= 0.05 or (backdrop and same_colour(foreground, backdrop))):
            return "color"
    return None
