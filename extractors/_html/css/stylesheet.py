"""Parses a style sheet into a flat list of rules. Selectors and declarations are read only when they are asked for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from extractors._html.css.conditions import MAYBE, NO, YES, Truth, is_supported, media_applies
from extractors._html.css.declarations import lower_case, simplify, with_plain_letters
from extractors._html.css.selectors import UNKEYED, plain_key, validity
from extractors._html.css.values import closing_bracket, split_outside_brackets
from extractors._html.limits import MAX_SELECTOR_CHARS, MAX_STYLE_NESTING, paced, refuse

Layer = tuple[str, ...]
"""The names of a cascade layer and of those around it, the outermost first."""

_AT_RULE = re.compile(r"@(?P<keyword>[\w-]*)(?P<prelude>.*)", re.DOTALL)
_MAX_REMEMBERED_CHARS = 400_000
_anonymous_layers = count()


class _Context(NamedTuple):
    """What the blocks around a declaration say of it."""

    selectors: str = ""
    applies: Truth = YES
    layer: Layer = ()
    scope: str = ""


_SKIPPED = _Context(applies=NO)


@dataclass(slots=True)
class StyleRule:
    selectors: str
    block: str
    """The declarations, normalised."""
    applies: Truth
    layer: Layer
    order: tuple[int, int]


class StyleSheet:
    """The text is cut at each closing brace. Most chunks are one plain rule, read only if it is asked for."""

    def __init__(self, css: str) -> None:
        self.layers: list[Layer] = []
        """In the order in which they are mentioned."""
        self.has_imports = False
        self.registered_properties: set[str] = set()
        css = with_plain_letters(simplify(css)).replace("<!--", " ").replace("-->", " ")
        self.text = css
        self._chunks = css.split("}")
        self._lowered: dict[int, str] = {}
        self._rules: dict[int, list[StyleRule]] = {}
        # Each context holds from the chunk with the number beside it.
        self._context_starts, self._contexts = [0], [_Context()]
        self._follow_nesting()

    @property
    def size(self) -> int:
        """About how many rules there are."""
        return len(self._chunks) - 1

    @cached_property
    def by_key(self) -> dict[str, dict[int, list[str]]]:
        """The selectors that may apply, by their `plain_key` and then by the number of their chunk."""
        filed: dict[str, dict[int, list[str]]] = defaultdict(dict)
        stops = [*self._context_starts[1:], len(self._chunks)]
        for start, stop, context in zip(self._context_starts, stops, self._contexts, strict=True):
            for number in paced(range(start, stop)):
                if number in self._rules or context.selectors or context.scope:
                    head = ",".join([rule.selectors for rule in self.rules_of(number)])
                else:
                    head = "" if context.applies is NO else self._chunks[number].partition("{")[0].strip()
                if head:
                    for text in paced(split_outside_brackets(head, ",")) if "," in head else (head,):
                        filed[plain_key(text)].setdefault(number, []).append(text)
        return dict(filed)

    def chunks_for(self, has_key: Callable[[str], bool]) -> dict[int, str]:
        """The `lowered` chunks, by number, that have a selector whose subject a page may have."""
        numbers = set().union(*(chunks for key, chunks in self.by_key.items() if key == UNKEYED or has_key(key)))
        return {number: self.lowered(number) for number in numbers}

    def lowered(self, number: int) -> str:
        """The text of a chunk to search: every declaration in it is in lower case and comes after a semicolon."""
        if number not in self._lowered:
            self._lowered[number] = ";" + self._chunks[number].lower().replace("{", ";") + ";"
        return self._lowered[number]

    def rules_of(self, number: int) -> list[StyleRule]:
        """The rules of one chunk."""
        if (rules := self._rules.get(number)) is None:
            context = self._contexts[bisect_right(self._context_starts, number) - 1]
            head, _, block = self._chunks[number].partition("{")
            if context.applies is NO:
                rules = []
            elif context.selectors or context.scope or ";" in head or not (head := head.strip()):
                rules = self._read(number, [context])
            else:
                rules = [StyleRule(head, lower_case(block), context.applies, context.layer, (number, 0))]
            self._rules[number] = rules
        return rules

    def _follow_nesting(self) -> None:
        """Read the chunks that open or close more than their own block."""
        stack = [_Context()]
        odd = [number for number, chunk in enumerate(self._chunks) if chunk.count("{") != 1 or "@" in chunk]
        for number in paced(odd):
            if number in self._rules:
                continue
            is_stray_brace = len(stack) == 1 and "{" not in self._chunks[number]
            self._rules[number] = self._read(number, stack)
            # A browser takes a brace too many for the start of the next selector, and so drops that rule.
            if is_stray_brace and number < self.size and self._chunks[number + 1].count("{") == 1:
                self._rules[number + 1] = []
            self._context_starts.append(number + 1)
            self._contexts.append(stack[-1])

    def _read(self, number: int, stack: list[_Context]) -> list[StyleRule]:
        """The rules of a chunk. `stack` has the blocks that are open before it, and is left with those open after."""
        *openings, last = self._chunks[number].split("{")
        blocks = []
        for opening in openings:
            before, head = _split_head(opening, stack[-1])
            if before:
                blocks.append((before, stack[-1]))
                self._read_statements(before, stack[-1])
            stack.append(self._enter(head.strip(), stack[-1]))
            if len(stack) > MAX_STYLE_NESTING:
                refuse(f"style rules nested more than {MAX_STYLE_NESTING} deep")
        blocks.append((last, stack[-1]))
        self._read_statements(last, stack[-1])
        if len(stack) > 1:
            stack.pop()
        return [
            StyleRule(context.selectors, lower_case(block), context.applies, context.layer, (number, position))
            for position, (block, context) in enumerate(blocks)
            if context.selectors and context.applies is not NO
        ]

    def _read_statements(self, text: str, context: _Context) -> None:
        if "@" not in text or context.applies is NO:
            return
        for statement in map(str.strip, text.split(";")):
            if statement.lower().startswith("@layer "):
                names = statement[len("@layer ") :].split(",")
                self.layers += ((*context.layer, *name.strip().split(".")) for name in names)
            elif statement.lower().startswith("@import"):
                self.has_imports = True

    def _enter(self, head: str, outer: _Context) -> _Context:
        if outer.applies is NO or not head:
            return _SKIPPED
        if not (found := head[0] == "@" and _AT_RULE.match(head)):
            parent = outer.selectors or outer.scope
            applies = min(outer.applies, validity(parent)) if "," in parent else outer.applies
            return _Context(_nested(parent, head) if parent else head, applies, outer.layer)
        prelude = found["prelude"].strip()
        match found["keyword"].lower():
            case "media":
                return outer._replace(applies=min(outer.applies, media_applies(prelude)))
            case "supports":
                return outer._replace(applies=min(outer.applies, is_supported(prelude)))
            case "container":
                return outer._replace(applies=min(outer.applies, MAYBE))
            case "layer":
                names = prelude.split(".") if prelude else [f" {next(_anonymous_layers)}"]
                self.layers.append((*outer.layer, *names))
                return outer._replace(layer=self.layers[-1])
            case "scope":
                return _scoped(prelude, outer)
            case "property":
                self.registered_properties.add(prelude)
        return _SKIPPED


def _split_head(text: str, context: _Context) -> tuple[str, str]:
    """The declarations or statements before a block's head, and the head."""
    before, semicolon, head = text.rpartition(";")
    if not semicolon or context.selectors or before.rpartition(";")[2].lstrip().startswith("@"):
        return before, head
    # Between rules, a semicolon is taken for part of the selector, and spoils it.
    return before, ""


def _scoped(prelude: str, outer: _Context) -> _Context:
    """The rules of `@scope (root)` are for what is inside the root. Limits and implied roots are not followed."""
    end = closing_bracket(prelude, 1)
    if not prelude.startswith("(") or outer.selectors:
        return _Context("", min(outer.applies, MAYBE), outer.layer)
    applies = outer.applies if end == len(prelude) - 1 else min(outer.applies, MAYBE)
    return _Context("", applies, outer.layer, scope=f":where({prelude[1:end]})")


def _nested(parent: str, head: str) -> str:
    """The selectors of a nested rule, written out."""
    selectors = split_outside_brackets(head.replace(":scope", "&"), ",")
    if (len(selectors) + head.count("&") + head.count(":scope")) * len(parent) > MAX_SELECTOR_CHARS:
        refuse(f"a nested style rule whose selectors come to more than {MAX_SELECTOR_CHARS:,} characters")
    wrapped = f":is({parent})"
    leading = wrapped if "," in parent else parent
    written = []
    for selector in selectors:
        if "&" not in selector or selector.startswith((">", "+", "~")):
            selector = f"& {selector}"
        if re.match(r"&(?![\w-])", selector):
            selector = leading + selector[1:].replace("&", wrapped)
        else:
            selector = selector.replace("&", wrapped)
        written.append(selector)
    return ",".join(written)


_parse_remembered = lru_cache(maxsize=32)(StyleSheet)


def parse_sheet(css: str) -> StyleSheet:
    """The pages of a site share their sheets, so the latest are remembered, with all that was worked out for them."""
    return _parse_remembered(css) if len(css) <= _MAX_REMEMBERED_CHARS else StyleSheet(css)
