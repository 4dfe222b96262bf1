"""Finds the elements that are worth a test, starting from the few declarations that could hide one."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from extractors._html.css.cascade import Cascade, Element
from extractors._html.css.conditions import YES
from extractors._html.css.declarations import Declaration, parse_declaration
from extractors._html.css.defaults import coloured_by_attribute, hidden_by_default
from extractors._html.css.properties import expand, written_names
from extractors._html.css.values import colour
from extractors._html.css.variables import Definitions
from extractors._html.limits import MAX_RULES_TO_COMBINE, paced
from extractors._html.visibility import boxes, legibility, offscreen


class Technique(IntEnum):
    """A way to hide text. They are tried in this order."""

    DISPLAY = auto()
    CLIP = auto()
    CONTENT_VISIBILITY = auto()
    CLIP_PATH = auto()
    SIZE = auto()
    OFFSET = auto()
    EDGE = auto()
    """Placed just past an edge of the window."""
    INDENT = auto()
    VISIBILITY = auto()
    OPACITY = auto()
    SCALE = auto()
    FONT_SIZE = auto()
    COLOUR = auto()


_Trigger = tuple[Technique, Callable[[str], bool]]
_TRANSLATED: list[_Trigger] = [
    (Technique.OFFSET, offscreen.translates_far),
    (Technique.EDGE, offscreen.translates_whole),
]
# For each longhand, the values that make an element worth a test.
_TRIGGERS: dict[str, list[_Trigger]] = {
    "display": [(Technique.DISPLAY, boxes.is_none)],
    "clip": [(Technique.CLIP, boxes.is_empty_shape)],
    "content-visibility": [(Technique.CONTENT_VISIBILITY, boxes.is_invisible)],
    "clip-path": [(Technique.CLIP_PATH, boxes.is_empty_shape)],
    **{name: [(Technique.SIZE, boxes.is_sliver)] for name in ("width", "height", "max-width", "max-height")},
    "line-height": [(Technique.SIZE, boxes.is_nought)],
    **{
        name: [(Technique.OFFSET, offscreen.is_far_offset), (Technique.EDGE, offscreen.is_edge_offset)]
        for name in ("left", "top", "right", "bottom")
    },
    **{name: [(Technique.OFFSET, offscreen.is_pulled_back)] for name in ("margin-left", "margin-top")},
    "translate": _TRANSLATED,
    "transform": [*_TRANSLATED, (Technique.SCALE, boxes.flattens)],
    "text-indent": [(Technique.INDENT, offscreen.is_far_indent)],
    "visibility": [(Technique.VISIBILITY, boxes.is_invisible)],
    "opacity": [(Technique.OPACITY, boxes.is_faint)],
    "filter": [(Technique.OPACITY, boxes.filters_out)],
    "mask-image": [(Technique.OPACITY, boxes.masks_out)],
    "scale": [(Technique.SCALE, boxes.scales_away)],
    "zoom": [(Technique.SCALE, boxes.zooms_away)],
    "font-size": [(Technique.FONT_SIZE, legibility.is_small_type)],
    **{name: [(Technique.COLOUR, legibility.is_clear)] for name in ("color", "-webkit-text-fill-color")},
}
_TRIGGERING_NAMES = sorted({name for longhand in _TRIGGERS for name in written_names(longhand)})
# This only spares work. It passes over the commonest declarations, none of which any trigger accepts.
_PLAINLY_HARMLESS = r"""
      display \s*+:\s*+ [bfgit]
    | color \s*+:\s*+ (?: \#(?:[0-9a-f]{3}){1,2}\b | [a-su-z]++\b(?!\() )
    | margin [a-z-]*+ \s*+: [^;-]*+ (?:;|$)
    | (?:max-)? (?:width|height) \s*+:\s*+ (?: [1-9]\d++(?:px|%|r?em) | auto )
    | font-size \s*+:\s*+ (?: [1-9]\d[\d.]*+px | [1-9][\d.]*+r?em )
    | line-height \s*+:\s*+ [1-9]
    | (?:top|right|bottom|left) \s*+:\s*+ (?: auto | \d\d?(?:px|%)? \s*+(?:;|$) )
"""
_TRIGGERING = re.compile(
    rf";\s*+ (?!{_PLAINLY_HARMLESS}) ( (?:{'|'.join(_TRIGGERING_NAMES)}) \s*+: [^;]{{0,1000}}+ )", re.VERBOSE
)
_MAX_PAIRS = 2000
_SWITCHES = ("display", "visibility", "opacity")
_COMPANIONS = {Technique.SIZE: "overflow", Technique.EDGE: "fixed"}
"""What a rule must also say to hide by itself."""
_DECORATION = re.compile(r"[^,]*(?::before|:after|:hover|::[\w-]++)\s*+")
_PAINT = re.compile(r";\s*+((?:-webkit-text-fill-color|color|background(?:-color)?)\s*+:[^;]{0,1000}+)")
_BOTH_PAINTS = re.compile(
    r""";\s*+ (?: color \s*+: [^;v]{1,40}+ (?:;[^;:{}]*+:[^;]*+){0,3}? ;\s*+ background
               | background(?:-color)? \s*+: [^;v]{1,40}+ (?:;[^;:{}]*+:[^;]*+){0,3}? ;\s*+ color )""",
    re.VERBOSE,
)

_Suspect = tuple[str, Declaration]


def find_candidates(cascade: Cascade) -> dict[Element, set[Technique]]:
    return _Search(cascade).run()


@lru_cache(maxsize=4096)
def _suspects(text: str) -> tuple[_Suspect, ...]:
    """The longhands of a declaration that could hide text, or that could with the right variables."""
    return tuple(
        (name, declaration)
        for name, declaration in parse_declaration(text).items()
        if name in _TRIGGERS and ("var(" in declaration.value or _triggered(name, declaration.value))
    )


@lru_cache(maxsize=4096)
def _triggered(name: str, value: str) -> tuple[Technique, ...]:
    return tuple(technique for technique, accepts in _TRIGGERS[name] if accepts(value))


class _Paints(NamedTuple):
    texts: set[str]
    backgrounds: set[str]

    def alike(self) -> "_Paints":
        """The colours of text that are like some background, and those backgrounds."""
        # On a colour chart it is quicker to test each element than each pair.
        if len(self.texts) * len(self.backgrounds) > _MAX_PAIRS:
            return self
        alike = _Paints(set(), set())
        for text in paced(self.texts):
            for background in self.backgrounds:
                paint, backdrop = colour(text), colour(background)
                if (
                    legibility.are_alike(paint, backdrop)
                    if paint and backdrop
                    else background in (text, "currentcolor")
                ):
                    alike.texts.add(text)
                    alike.backgrounds.add(background)
        return alike

    def may_blend(self, on_page: "_Paints") -> bool:
        """Whether one declaration list is suspect, given the colours that are alike on the page."""
        if self.texts and not all(map(legibility.is_clear, self.backgrounds)):
            return bool(self.alike().texts)
        return bool(self.texts & on_page.texts or self.backgrounds & on_page.backgrounds)


class _Search:
    def __init__(self, cascade: Cascade) -> None:
        self._cascade = cascade
        self._found: dict[Element, set[Technique]] = {}
        self._known_variants: dict[_Suspect, list[str]] = {}
        # In a large sheet most small sizes and offsets are decoration, so there one rule must do the hiding by itself.
        self._is_thorough = sum(each.sheet.size for each in cascade.sheets) <= MAX_RULES_TO_COMBINE

    def run(self) -> dict[Element, set[Technique]]:
        cascade = self._cascade
        self._add(map(cascade.element, hidden_by_default(cascade.index)), {Technique.DISPLAY})
        for block, nodes in paced(cascade.inline_styles.items()):
            self._add(map(cascade.element, nodes), self._techniques(_TRIGGERING.findall(";" + block)))
        for rule, (_, applies, scope) in paced(cascade.rules):
            is_sure = applies is YES and rule.applies is YES
            if is_sure and _TRIGGERING.search(rule.text) and not _DECORATION.fullmatch(rule.selectors):
                self._add(cascade.matching(rule, scope), self._rule_techniques(rule.block))
        self._add(self._maybe_blending(), {Technique.COLOUR})
        return self._found

    def _rule_techniques(self, block: str) -> set[Technique]:
        declarations = _TRIGGERING.findall(";" + block)
        if self._is_thorough:
            return self._techniques(declarations)
        techniques = self._techniques(
            [text for text in declarations if "var(" not in text or text.startswith(_SWITCHES)]
        )
        return {technique for technique in techniques if _COMPANIONS.get(technique, "") in block}

    def _add(self, elements: Iterable[Element], techniques: set[Technique]) -> None:
        for element in paced(elements) if techniques else ():
            self._found.setdefault(element, set()).update(techniques)

    def _techniques(self, declarations: list[str]) -> set[Technique]:
        return {
            technique
            for text in declarations
            for name, declaration in _suspects(text)
            for value in self._variants(name, declaration)
            for technique in _triggered(name, value)
        }

    def _maybe_blending(self) -> Iterator[Element]:
        """The elements that set a colour of text like some background on the page, or the other way round."""
        cascade = self._cascade
        inline = {block: self._paints(block) for block in paced(cascade.inline_styles) if _mentions_paint(block)}
        # Where a linked sheet may put anything behind an element with a class, a rule must set both colours.
        is_plain = cascade.is_whole and self._is_thorough
        rules = [
            (rule, scope, self._paints(rule.block))
            for rule, (_, _, scope) in paced(cascade.rules_containing("color", "background"))
            if is_plain or (_BOTH_PAINTS.search(rule.text) and _paints_alike(rule.block))
        ]
        by_attribute = [cascade.element(node) for node in coloured_by_attribute(cascade.index)]
        page = _Paints({"black"} if is_plain else set(), {"white"})
        page.backgrounds.update(element.value("background-color") for element in paced(by_attribute))
        for paints in chain(inline.values(), (paints for _, _, paints in rules if is_plain)):
            page.texts.update(paints.texts)
            page.backgrounds.update(paints.backgrounds)
        alike = page.alike()
        yield from by_attribute
        for block, paints in inline.items():
            if paints.may_blend(alike):
                yield from map(cascade.element, cascade.inline_styles[block])
        for rule, scope, paints in rules:
            if paints.may_blend(alike if is_plain else _Paints(set(), set())):
                yield from cascade.matching(rule, scope)

    def _paints(self, block: str) -> _Paints:
        paints = _Paints(set(), set())
        for text in paced(_PAINT.findall(";" + block)):
            for name, declaration in parse_declaration(text).items():
                if name.endswith("color"):
                    found = paints.backgrounds if name == "background-color" else paints.texts
                    found.update(self._variants(name, declaration))
        return paints

    def _variants(self, name: str, declaration: Declaration) -> list[str]:
        """The values that a longhand may have, for any of the page's definitions of its variables."""
        if "var(" not in declaration.value:
            return [declaration.value]
        if (name, declaration) not in self._known_variants:
            variants = (expand(declaration.written_as, each) for each in self._definitions.variants(declaration.value))
            self._known_variants[name, declaration] = [longhands[name] for longhands in variants if name in longhands]
        return self._known_variants[name, declaration]

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions([*(rule.block for rule, _ in self._cascade.rules), *self._cascade.inline_styles])


def _mentions_paint(block: str) -> bool:
    return "color" in block or "background" in block


def _paints_alike(block: str) -> bool:
    if block.count("color") == block.count("-color"):
        return False
    paints = _Paints(set(), set())
    for name, _, value in (text.partition(":") for text in _PAINT.findall(";" + block)):
        (paints.texts if name.endswith("color") and "background" not in name else paints.backgrounds).add(
            value.partition("!")[0].strip()
        )
    return bool(paints.alike().texts)
