"""Takes shorthand properties apart, and tells the values that a browser would find invalid."""

import re
from collections.abc import Callable
from functools import lru_cache

from extractors._html.css.values import UNKNOWN, colour, fraction, pixels, split_outside_brackets
from extractors._patterns import lazy_pattern

_CSS_WIDE_KEYWORDS = frozenset({"inherit", "initial", "unset", "revert", "revert-layer"})


def expand(name: str, value: str) -> dict[str, str]:
    """The longhands that a property sets, with their values. None at all if the value is invalid."""
    if name.startswith("--"):
        # An empty custom property is set all the same.
        return {name: value or " "}
    longhands, take_apart = _SHORTHANDS.get(name) or ((name,), _whole)
    if not value:
        return {}
    if value in _CSS_WIDE_KEYWORDS or value == UNKNOWN or "var(" in value:
        return dict.fromkeys(longhands, value)
    if take_apart is _whole and len(longhands) == 1 and longhands[0] not in _LENGTHS:
        return {longhands[0]: value} if is_valid(longhands[0], value) else {}
    parts = take_apart(value)
    if len(parts) != len(longhands):
        return {}
    values = dict(zip(longhands, parts, strict=True))
    if not all(is_valid(longhand, part) for longhand, part in values.items()):
        return {}
    # A length without a unit is valid only on a page in quirks mode.
    return {
        longhand: UNKNOWN if longhand in _LENGTHS and _UNITLESS.fullmatch(part) else part
        for longhand, part in values.items()
    }


@lru_cache(maxsize=1024)
def written_names(longhand: str) -> tuple[str, ...]:
    """The properties that set a longhand."""
    return longhand, *(name for name, (longhands, _) in _SHORTHANDS.items() if longhand in longhands)


@lru_cache(maxsize=1024)
def spellings(longhand: str) -> tuple[str, ...]:
    """Strings, one of which is in every declaration list that sets the property."""
    names = written_names(longhand.lower())
    shortest = [name for name in names if not any(other != name and other in name for other in names)]
    return tuple("all:" if name == "all" else name for name in shortest)


def _sides(pattern: str) -> tuple[str, ...]:
    return tuple(pattern.format(side) for side in ("top", "right", "bottom", "left"))


_SIZES = tuple(prefix + size for prefix in ("", "min-", "max-") for size in ("width", "height"))
_LENGTHS = frozenset({*_sides("{}"), *_sides("margin-{}"), *_sides("padding-{}"), *_SIZES, "font-size", "text-indent"})
_UNITLESS = lazy_pattern(r"[-+]?[0.]*[1-9][\d.]*")
_LENGTH_KEYWORD = lazy_pattern(
    r"""auto | none | stretch | (?:-webkit-)?(?:(?:min|max|fit)-content|fill-available)
      | (?:x{1,3}-)?(?:small|large) | medium | smaller | larger | math
    """,
    re.VERBOSE,
)
_LENGTH = lazy_pattern(
    r"""[-+]?[\d.]+(?:e[-+]?\d+)?[a-z%]* (?:[ ]hanging|[ ]each-line)*
      | (?:(?:-webkit-)?calc|calc-size|min|max|clamp|round|mod|abs|env|attr|if|anchor|anchor-size|fit-content) \( .*
    """,
    re.VERBOSE,
)
_DISPLAY = lazy_pattern(
    r"""none | contents | inline-(?:block|flex|grid|table) | -webkit-(?:inline-)?(?:box|flex)
      | table-(?:cell|caption|(?:row|column)(?:-group)?|(?:header|footer)-group) | ruby-text
      | (?:(?:block|inline|flow-root|flow|flex|grid|table|list-item|ruby|math)(?:[ ]|$)){1,3}
    """,
    re.VERBOSE,
)
_OVERFLOWS = frozenset({"visible", "hidden", "clip", "scroll", "auto", "overlay"})
_KEYWORDS = {
    "visibility": frozenset({"visible", "hidden", "collapse"}),
    "content-visibility": frozenset({"visible", "hidden", "auto"}),
    "position": frozenset({"static", "relative", "absolute", "fixed", "sticky"}),
    "overflow-x": _OVERFLOWS,
    "overflow-y": _OVERFLOWS,
}


def is_valid(name: str, value: str) -> bool:
    """Whether a longhand may have this value. In doubt it may."""
    if name in _KEYWORDS:
        return value in _KEYWORDS[name]
    if name == "display":
        return _DISPLAY.fullmatch(value) is not None
    if name == "opacity":
        return "(" in value or fraction(value) is not None
    if name in ("color", "background-color"):
        return colour(value) is not None or value.isalpha() or "(" in value or value == UNKNOWN
    if name in _LENGTHS:
        if value.startswith("-") and (name in _SIZES or name.startswith(("padding", "font"))):
            return _LENGTH_KEYWORD.fullmatch(value) is not None or "(" in value or pixels(value) == 0
        return bool(_LENGTH.fullmatch(value) or _LENGTH_KEYWORD.fullmatch(value)) or value == UNKNOWN
    return True


def _whole(value: str) -> list[str]:
    return [value]


def _pair(value: str) -> list[str]:
    parts = split_outside_brackets(value, " ")
    return parts * 2 if len(parts) == 1 else parts


def four_sides(value: str) -> list[str]:
    """Top, right, bottom and left, from one to four values."""
    match split_outside_brackets(value, " "):
        case [every]:
            return [every] * 4
        case [vertical, horizontal]:
            return [vertical, horizontal] * 2
        case [top, horizontal, bottom]:
            return [top, horizontal, bottom, horizontal]
        case parts:
            return parts


_FONT = lazy_pattern(
    r"""(?:(?:[a-z-]+|[1-9]00)[ ])*?   # Style, weight and the like.
        (?P<size> 0 | [\d.]+[a-z%]+ | [a-z]+\(.*?\) | (?:x+-)?(?:small|large)(?:e?r)? | medium )
        (?:[ ]?/[ ]?(?P<line_height>[^ ]+))?
        [ ](?P<family>[^/]+)
    """,
    re.VERBOSE,
)


def _font(value: str) -> list[str]:
    if found := _FONT.fullmatch(value):
        return [found["size"], found["line_height"] or "normal", found["family"]]
    return [UNKNOWN] * 3 if value[0].isalpha() else []


_NOT_A_COLOUR = lazy_pattern(
    r"""none | (?:no-)?repeat(?:-[xy])? | space | round | scroll | fixed | local | cover | contain | auto
      | top | right | bottom | left | center | \w+-box | text | [-+.\d].* | calc\(.*
    """,
    re.VERBOSE,
)


def _background(value: str) -> list[str]:
    parts = split_outside_brackets(value, " ,/")
    paints = [part for part in parts if not _NOT_A_COLOUR.fullmatch(part)]
    images = [part for part in paints if re.match(r"[\w-]*(?:url|gradient|image|paint|fade)", part)]
    colours = [part for part in paints if part not in images]
    return [
        colours[-1] if colours else "transparent",
        images[0] if images else "none",
        "text" if "text" in parts else "border-box",
    ]


def _flex(value: str) -> list[str]:
    if value in ("none", "auto"):
        return ["0" if value == "none" else "1", "auto"]
    parts = split_outside_brackets(value, " ")
    factors = [part for part in parts if part.replace(".", "").isdigit()][:2]
    bases = [part for part in parts if part not in factors]
    return [factors[0] if factors else "1", bases[0] if bases else "0"]


def _decoration(value: str) -> list[str]:
    return [" ".join(re.findall(r"underline|overline|line-through", value)) or "none"]


_Shorthand = tuple[tuple[str, ...], Callable[[str], list[str]]]


def _logical_properties() -> dict[str, _Shorthand]:
    """Each by its physical meaning in text that runs from left to right."""
    names: dict[str, _Shorthand] = {}
    for axis, size, start, end in (("inline", "width", "left", "right"), ("block", "height", "top", "bottom")):
        for logical, physical in (("inset", ""), ("margin", "margin-"), ("padding", "padding-")):
            names[f"{logical}-{axis}"] = (physical + start, physical + end), _pair
            names[f"{logical}-{axis}-start"] = (physical + start,), _whole
            names[f"{logical}-{axis}-end"] = (physical + end,), _whole
        for bound in ("", "min-", "max-"):
            names[f"{bound}{axis}-size"] = (bound + size,), _whole
    return names


_RESET_BY_ALL = (
    *sorted(_LENGTHS),
    *_KEYWORDS,
    *("display", "opacity", "filter", "transform", "scale", "translate", "zoom", "clip", "clip-path"),
    *("color", "-webkit-text-fill-color", "background-color", "background-image", "line-height"),
)
# Only the longhands that something here asks for are listed.
_SHORTHANDS: dict[str, _Shorthand] = {
    "all": (_RESET_BY_ALL, _whole),
    "inset": (_sides("{}"), four_sides),
    "margin": (_sides("margin-{}"), four_sides),
    "padding": (_sides("padding-{}"), four_sides),
    "overflow": (("overflow-x", "overflow-y"), _pair),
    "font": (("font-size", "line-height", "font-family"), _font),
    "background": (("background-color", "background-image", "background-clip"), _background),
    "flex": (("flex-grow", "flex-basis"), _flex),
    **dict.fromkeys(("mask", "-webkit-mask", "-webkit-mask-image"), (("mask-image",), _whole)),
    "flex-flow": (("flex-direction",), _whole),
    "text-decoration": (("text-decoration-line",), _decoration),
    "animation": (("animation-name",), _whole),
    "transition": (("transition-property",), _whole),
    "-webkit-text-stroke": (("-webkit-text-stroke-width",), _whole),
    "-webkit-animation": (("animation-name",), _whole),
    "-webkit-transition": (("transition-property",), _whole),
    **{f"-webkit-{name}": ((name,), _whole) for name in ("transform", "filter", "clip-path", "background-clip")},
    **_logical_properties(),
}
