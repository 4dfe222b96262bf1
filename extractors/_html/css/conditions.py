"""Evaluates `@media` and `@supports`, for a desktop browser with its default preferences."""

import operator
import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache, partial
from itertools import pairwise

from extractors._html.css.properties import expand
from extractors._html.css.values import LAPTOP, MONITOR, Screen, closing_bracket, pixels, split_outside_brackets
from extractors._patterns import lazy_pattern


class Truth(IntEnum):
    """Ordered so that `min` is "and" and `max` is "or"."""

    NO = 0
    MAYBE = 1
    YES = 2


NO, MAYBE, YES = Truth.NO, Truth.MAYBE, Truth.YES


def negate(truth: Truth) -> Truth:
    return MAYBE if truth is MAYBE else NO if truth else YES


_MAX_CHARS = 2000
_WORD_OR_BRACKET = lazy_pattern(r"\s*(?P<word>[^\s(]*)(?P<bracket>\()?")
_COMPARISON = lazy_pattern(r"\s*([<>]=?|=)\s*")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PREFERENCES = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "scripting": "enabled",
    "display-mode": "browser",
    "forced-colors": "none",
    "prefers-color-scheme": "light",
    "prefers-contrast": "no-preference",
    "prefers-reduced-motion": "no-preference",
}
_OTHER_ENGINES = ("-moz-", "-ms-", "-o-", "-webkit-touch-callout", "-webkit-overflow-scrolling", "-webkit-hyphens")
_SUPPORTED_PROPERTY = lazy_pattern(
    r"""--.* | (?:-webkit-)?
    (?: display | position | visibility | opacity | color | content | content-visibility | contain | container-type
      | top | right | bottom | left | inset | (?:min-|max-)?(?:width|height) | aspect-ratio | float | z-index | gap
      | transform | translate | rotate | scale | zoom | clip | clip-path | (?:backdrop-)?filter | appearance
      | object-fit | line-clamp | mix-blend-mode | accent-color | scroll-behavior | text-(?:wrap|indent|align)
      | (?:margin|padding|border|background|font|flex|grid|mask|overflow|animation|transition)(?:-[a-z-]+)?
    )""",
    re.VERBOSE,
)


@lru_cache(maxsize=512)
def media_applies(queries: str) -> Truth:
    """Whether a list of media queries holds on a laptop. What holds only on a large monitor may."""
    if len(queries) > _MAX_CHARS:
        return MAYBE
    listed = split_outside_brackets(queries.lower(), ",")
    on_laptop, on_monitor = (
        max((_condition(query, partial(_media_feature, screen)) for query in listed), default=YES)
        for screen in (LAPTOP, MONITOR)
    )
    return max(on_laptop, min(on_monitor, MAYBE))


def is_supported(condition: str) -> Truth:
    return _condition(condition.lower(), _supports_feature) if len(condition) <= _MAX_CHARS else MAYBE


def _condition(text: str, feature: Callable[[str], Truth]) -> Truth:
    """Evaluate features in brackets and media types, joined by `and` or by `or`, after an optional `not`."""
    operands: list[Truth] = []
    keywords: set[str] = set()
    at, text = 0, text.strip()
    while at < len(text) and (found := _WORD_OR_BRACKET.match(text, at)):
        word, at = found["word"], found.end()
        if not found["bracket"]:
            if word in ("and", "or", "not", "only"):
                keywords.add(word)
            else:
                operands.append(YES if word in ("all", "screen") else NO)
            continue
        end = closing_bracket(text, at)
        inner, at = text[at:end].strip(), end + 1
        if word:
            operands.append(_supports_selector(inner) if word == "selector" else MAYBE)
        else:
            operands.append(_condition(inner, feature) if inner.startswith(("(", "not ")) else feature(inner))
    truth = max(operands, default=NO) if "or" in keywords else min(operands, default=NO)
    return negate(truth) if "not" in keywords else truth


def _media_feature(screen: Screen, text: str) -> Truth:
    name, colon, value = (part.strip() for part in text.partition(":"))
    if name.startswith(_OTHER_ENGINES):
        return NO
    if name in _PREFERENCES:
        holds = value == _PREFERENCES[name] if colon else _PREFERENCES[name] not in ("none", "no-preference")
        return YES if holds else NO
    if colon:
        comparison = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
        text = name.removeprefix("min-").removeprefix("max-") + comparison + value
    terms = _COMPARISON.split(text)
    sizes = [size for term in terms[::2] if (size := _media_size(term, screen)) is not None]
    if len(sizes) < max(2, len(terms[::2])):
        return MAYBE
    pairs = zip(terms[1::2], pairwise(sizes), strict=True)
    return YES if all(_OPERATORS[comparison](left, right) for comparison, (left, right) in pairs) else NO


def _media_size(term: str, screen: Screen) -> float | None:
    return screen._asdict().get(term.removeprefix("device-")) or pixels(term)


def _supports_feature(text: str) -> Truth:
    name, _, value = (part.strip() for part in text.partition(":"))
    if name.startswith(_OTHER_ENGINES) or value.startswith(_OTHER_ENGINES) or not expand(name, value):
        return NO
    return YES if _SUPPORTED_PROPERTY.fullmatch(name) else MAYBE


def _supports_selector(selector: str) -> Truth:
    pseudo_classes = set(re.findall(r":([\w-]+)", selector))
    return YES if pseudo_classes <= {"has", "is", "where", "not", "focus-visible", "focus-within"} else MAYBE
