"""What an element's style says of its text: struck, raised, lowered, preformatted, or set apart from its neighbour."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.css.declarations import inline_values
from extractors._html.css.values import pixels
from extractors._patterns import lazy_pattern

Style = Mapping[str, str]


class Effect(NamedTuple):
    is_struck: bool = False
    is_raised: bool = False
    is_lowered: bool = False
    keeps_breaks: bool = False
    keeps_spaces: bool = False
    is_monospaced: bool = False

    @property
    def is_preformatted(self) -> bool:
        return self.keeps_spaces and self.is_monospaced


_NO_EFFECT = Effect()
_MONOSPACE = lazy_pattern(r"mono(?!type|ton)|courier|consol|menlo|monaco|source code|fira code")

# A linked sheet is never fetched, but these classes mean the same wherever they are used.
_UTILITIES: dict[str, Style] = {
    name: style
    for names, style in {
        "block d-block is-block": {"display": "block"},
        "flex d-flex is-flex": {"display": "flex"},
        "inline-flex d-inline-flex": {"display": "inline-flex"},
        "grid d-grid": {"display": "grid"},
        "table-cell d-table-cell": {"display": "table-cell"},
        "inline-block d-inline-block": {"display": "inline-block"},
        "float-right float-end pull-right float-left float-start pull-left": {"float": "left"},
        "line-through text-decoration-line-through strike": {"text-decoration-line": "line-through"},
        "sup super superscript align-super": {"vertical-align": "super"},
        "subscript align-sub": {"vertical-align": "sub"},
        "align-top align-text-top": {"vertical-align": "top"},
        "relative position-relative": {"position": "relative"},
        "-top-1 -top-1.5 -top-2 bottom-1 bottom-1.5 bottom-2": {"top": "-4px"},
        "text-xs text-sm small text-[10px] text-[0.6em] text-[0.7em] text-[0.75em]": {"font-size": "smaller"},
        "whitespace-pre": {"white-space": "pre"},
        "whitespace-pre-wrap whitespace-break-spaces": {"white-space": "pre-wrap"},
        "whitespace-pre-line": {"white-space": "pre-line"},
        "font-mono font-monospace text-monospace monospace": {"font-family": "monospace"},
    }.items()
    for name in names.split()
}
_SPACING_UTILITY = lazy_pattern(r"[mp](?P<side>[xlsre]?)-?(?:[1-9]\d?(?:\.5)?|0\.5|auto|\[[1-9.].*\])")
_LEFT, _RIGHT = {"margin-left": "4px"}, {"margin-right": "4px"}
_SIDES = {"l": _LEFT, "s": _LEFT, "r": _RIGHT, "e": _RIGHT, "x": _LEFT | _RIGHT, "": _LEFT | _RIGHT}
_SCRIPT_FEATURE = lazy_pattern(r"(?P<raised>sups)|subs|sinf")
_MOVED = lazy_pattern(r"translatey\((?P<down>[^)]*)\)", re.IGNORECASE)
_STRUCK_CLASS = lazy_pattern(
    r"""
      (?<!no-) (?<!not-) (?: strike [-_]? (?: through | out ) | line [-_]? through | striked | crossed [-_]? out )
    | (?<![a-z]) (?: struck | sout | tachado | durchgestrichen | streichpreis | prix-barre ) (?![a-z])
    | text-strike | price [-_]{0,2} (?: strike | old | was | compare (?:-at)? | crossed ) $
    | \b (?: strike | old | was | compare (?:-at)? | crossed ) [-_]? price $
    """,
    re.IGNORECASE | re.VERBOSE,
)


@lru_cache(maxsize=1024)
def stated_style(classes: str, css: str) -> Style:
    """The style that an element's own attributes give it."""
    style: dict[str, str] = {}
    for name in classes.split():
        if name in _UTILITIES:
            style |= _UTILITIES[name]
        elif spacing := _SPACING_UTILITY.fullmatch(name):
            style |= _SIDES[spacing["side"]]
    if css:
        style |= inline_values(css)
    return style


def style_of(node: LexborNode) -> Style:
    attributes = node.attributes
    return stated_style((attributes.get("class") or "")[:500], (attributes.get("style") or "")[:2000])


@lru_cache(maxsize=1024)
def _effect_of(classes: str, css: str) -> Effect:
    style = stated_style(classes, css)
    white_space = style.get("white-space") or style.get("white-space-collapse", "")
    keeps_breaks, position = white_space.startswith(("pre", "break-spaces")), script_position(style)
    return Effect(
        is_struck="line-through" in style.get("text-decoration-line", ""),
        is_raised=position == "super",
        is_lowered=position == "sub",
        keeps_breaks=keeps_breaks,
        keeps_spaces=keeps_breaks and white_space != "pre-line",
        is_monospaced=is_monospace(style.get("font-family", "")),
    )


def effect_of(classes: str, css: str) -> Effect:
    return _effect_of(classes[:500], css[:2000])


def effect_on(node: LexborNode) -> Effect:
    attributes = node.attributes
    return effect_of(attributes.get("class") or "", attributes.get("style") or "") if attributes else _NO_EFFECT


@lru_cache(maxsize=256)
def is_monospace(fonts: str) -> bool:
    return _MONOSPACE.search(fonts.lower()) is not None


def is_named_struck(classes: str) -> bool:
    """Whether a class is named for a line through its text. A variant such as `hover:` applies only at times."""
    return any(":" not in name and _STRUCK_CLASS.search(name) for name in classes.split())


def script_position(style: Style) -> str:
    """`super`, `sub` or nothing."""
    alignment = style.get("font-variant-position") or style.get("vertical-align", "")
    size = style.get("font-size", "")
    if feature := _SCRIPT_FEATURE.search(style.get("font-feature-settings", "")):
        return "super" if feature["raised"] else "sub"
    if alignment in ("super", "sub"):
        return alignment
    is_small = "small" in size or 0 < _pixels(size) < 13
    rise = _pixels(alignment)
    is_small = is_small or "mso-text-raise" in style
    if not rise and style.get("position") == "relative":
        rise = _pixels(style.get("bottom", "")) - _pixels(style.get("top", ""))
        # Text of the usual size is often nudged a little, to line up with an icon.
        rise = rise if is_small or rise >= 6 else 0
    if not rise and is_small and (moved := _MOVED.search(style.get("transform", ""))):
        rise = -_pixels(moved["down"])
    if rise >= 3 or (is_small and alignment in ("top", "text-top")):
        return "super"
    return "sub" if rise <= -3 and is_small else ""


def _pixels(length: str) -> float:
    """A percentage is taken of the usual font size."""
    if length.endswith("%"):
        return (pixels(length[:-1]) or 0) * 0.16
    return pixels(length) or 0


def is_block(style: Style) -> bool:
    return style.get("display", "").startswith(("block", "flex", "grid", "table", "list-item", "flow-root"))


def lays_out_children(style: Style) -> bool:
    """Each child of a flex or grid container is a box of its own."""
    return style.get("display", "").endswith(("flex", "grid"))


def has_gap(style: Style, side: str) -> bool:
    """Whether there is about a space's width at the `left` or `right` of the text."""
    margin, padding = style.get(f"margin-{side}", ""), style.get(f"padding-{side}", "")
    return margin == "auto" or _pixels(margin) + _pixels(padding) >= 3
