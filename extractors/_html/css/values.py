"""Lengths, `calc()` and colours."""

import re
from colorsys import hls_to_rgb
from functools import lru_cache
from typing import NamedTuple

from extractors._patterns import lazy_pattern

UNKNOWN = "?"
"""Stands for a value that depends on the screen, on a state such as `:hover`, or on a sheet that was not read."""


class Screen(NamedTuple):
    width: int
    height: int


LAPTOP, MONITOR = Screen(1280, 720), Screen(1920, 1080)
DEFAULT_FONT_SIZE = 16.0

_MAX_CHARS = 500
_DIMENSION = lazy_pattern(r"(?P<number>[-+]?(?:\d*\.\d+|\d+)(?:e[-+]?\d+)?)(?P<unit>[a-z]*|%)")
_TOKEN = lazy_pattern(r"[-+]?[\d.]+(?:e[-+]?\d+)?[a-z%]*|[a-z-]*\(|\S")
_UNIT = lazy_pattern(r"\d(?!e[-+]?\d)[a-z]")
_ABSOLUTE_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 9.6 / 2.54, "q": 0.945}
_VIEWPORT_UNITS = {"vw": LAPTOP.width, "vmax": LAPTOP.width, "vh": LAPTOP.height, "vmin": LAPTOP.height}
_FONT_UNITS = {"em": 1, "ex": 0.5, "ch": 0.5, "lh": 1.2}


class Units(NamedTuple):
    """What the relative units stand for, in pixels. None where that is not known."""

    percent_of: float | None = None
    em: float | None = DEFAULT_FONT_SIZE
    rem: float | None = DEFAULT_FONT_SIZE


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """The parts of `text` between any of the `separators` that no brackets enclose, without the empty ones."""
    if len(separators) == 1 and separators not in text:
        parts = [text]
    elif "(" not in text and "[" not in text:
        for separator in separators[1:]:
            text = text.replace(separator, separators[0])
        parts = text.split(separators[0])
    else:
        parts, depth, start = [], 0, 0
        for found in re.finditer(rf"\\.|[()\[\]{separators}]", text):
            if found[0] in "([":
                depth += 1
            elif found[0] in ")]":
                depth -= 1
            elif depth == 0 and len(found[0]) == 1:
                parts.append(text[start : found.start()])
                start = found.end()
        parts.append(text[start:])
    return list(filter(None, map(str.strip, parts)))


def closing_bracket(text: str, start: int) -> int:
    """Where the round bracket closes that is open at `start`, or the end of the text."""
    depth = 1
    while (end := text.find(")", start)) >= 0:
        depth += text.count("(", start, end) - 1
        if depth == 0:
            return end
        start = end + 1
    return len(text)


@lru_cache(maxsize=2048)
def pixels(value: str, units: Units = Units()) -> float | None:  # noqa: B008 (a tuple is immutable)
    """A length in pixels, or a plain number. None for a keyword, and for what only layout could tell."""
    if not value or len(value) > _MAX_CHARS:
        return None
    try:
        return _Calculation(value, units).operand() if "(" in value else _dimension(value, units)
    except (ValueError, ArithmeticError, IndexError):
        return None


def _dimension(text: str, units: Units) -> float:
    if not (found := _DIMENSION.fullmatch(text)):
        raise ValueError(text)
    number, unit = float(found["number"]), found["unit"]
    size: float | None = None
    if unit in _ABSOLUTE_UNITS or number == 0:
        size = _ABSOLUTE_UNITS.get(unit, 0)
    elif unit == "%" and units.percent_of is not None:
        size = units.percent_of / 100
    elif unit == "rem":
        size = units.rem
    elif unit in _FONT_UNITS and units.em is not None:
        size = units.em * _FONT_UNITS[unit]
    elif (viewport := unit.lstrip("dsl")) in _VIEWPORT_UNITS:
        size = _VIEWPORT_UNITS[viewport] / 100
    if size is None:
        raise ValueError(text)
    return number * size


class _Calculation:
    """Evaluates `calc()`, `min()`, `max()` and `clamp()`."""

    def __init__(self, text: str, units: Units) -> None:
        self._units = units
        self._unread = _TOKEN.findall(text)[::-1]

    def operand(self) -> float:
        token = self._unread.pop()
        if not token.endswith("("):
            return _dimension(token, self._units)
        arguments = [self._sum()]
        while (separator := self._unread.pop()) == ",":
            arguments.append(self._sum())
        match token, arguments, separator:
            case "(" | "calc(" | "-webkit-calc(", [only], ")":
                return only
            case "min(", _, ")":
                return min(arguments)
            case "max(", _, ")":
                return max(arguments)
            case "clamp(", [least, wanted, most], ")":
                return max(least, min(wanted, most))
        raise ValueError(token)

    def _sum(self) -> float:
        total = self._product()
        while self._unread[-1] in ("+", "-"):
            total += self._product() if self._unread.pop() == "+" else -self._product()
        return total

    def _product(self) -> float:
        total = self.operand()
        while self._unread[-1] in ("*", "/"):
            total = total * self.operand() if self._unread.pop() == "*" else total / self.operand()
        return total


def fraction(value: str) -> float | None:
    """A number or a percentage, as `opacity` and `scale` take."""
    return None if _UNIT.search(value) else pixels(value, Units(percent_of=1))


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1


WHITE = Colour(255, 255, 255)

# The basic names, and those that could pass for white or black. Any other name is like no colour but itself.
_NAMED_COLOURS = {
    "transparent": "#0000",
    "black": "#000",
    "white": "#fff",
    "gray": "#808080",
    "grey": "#808080",
    "silver": "#c0c0c0",
    "red": "#f00",
    "maroon": "#800000",
    "orange": "#ffa500",
    "yellow": "#ff0",
    "olive": "#808000",
    "lime": "#0f0",
    "green": "#008000",
    "aqua": "#0ff",
    "cyan": "#0ff",
    "teal": "#008080",
    "blue": "#00f",
    "navy": "#000080",
    "fuchsia": "#f0f",
    "magenta": "#f0f",
    "purple": "#800080",
    "snow": "#fffafa",
    "ivory": "#fffff0",
    "ghostwhite": "#f8f8ff",
    "whitesmoke": "#f5f5f5",
    "mintcream": "#f5fffa",
}
_HEX_COLOUR = lazy_pattern(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_COLOUR_FUNCTION = lazy_pattern(r"(?P<space>rgb|hsl|oklch|oklab|lch|lab)a?\((?P<arguments>.*)\)")


@lru_cache(maxsize=1024)
def colour(value: str) -> Colour | None:
    """Red, green and blue out of 255 and alpha out of 1, for the plain ways to write a colour."""
    value = _NAMED_COLOURS.get(value, value)
    if _HEX_COLOUR.fullmatch(value):
        digits = value[1:] if len(value) > 5 else "".join(2 * digit for digit in value[1:])
        red, green, blue, alpha = bytes.fromhex(digits + "ff")[:4]
        return Colour(red, green, blue, alpha / 255)
    if not (found := _COLOUR_FUNCTION.fullmatch(value)):
        return None
    arguments = split_outside_brackets(found["arguments"].replace("deg", ""), " ,/")
    opacity = fraction(arguments[3]) if len(arguments) == 4 else 1
    if opacity is None or len(arguments) not in (3, 4):
        return None
    if opacity <= 0:
        return Colour(0, 0, 0, 0)
    channels = _channels(found["space"], arguments[:3])
    return Colour(channels[0], channels[1], channels[2], min(opacity, 1)) if channels else None


def _channels(space: str, arguments: list[str]) -> list[float] | None:
    full_scale = {"rgb": 255, "oklch": 1, "oklab": 1}.get(space, 100)
    first, second, third = (pixels(argument, Units(percent_of=full_scale)) for argument in arguments)
    if first is None or second is None or third is None:
        return None
    if space == "rgb":
        return [min(max(channel, 0), 255) for channel in (first, second, third)]
    if space == "hsl":
        return [255 * channel for channel in hls_to_rgb(first / 360 % 1, min(third / 100, 1), min(second / 100, 1))]
    # Of the perceptual spaces, only white and black are read.
    is_grey = second == 0 and (space.endswith("lch") or third == 0)
    return [255 * first / full_scale] * 3 if is_grey and first in (0, full_scale) else None
