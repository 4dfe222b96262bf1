"""Parses a style sheet into a flat list of rules. Selectors and declarations are read only when they are asked for."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from extractors._html.css.conditions import MAYBE, NO, YES, Truth, is_supported, media_applies
from extractors._html.css.declarations import (
    Declaration,
    lower_case,
    simplify,
    winning_declaration,
    with_plain_letters,
)
from extractors._html.css.requirements import Requirements
from extractors._html.css.selectors import validity
from extractors._html.css.values import closing_bracket, split_outside_brackets
from extractors._html.limits import MAX_SELECTOR_CHARS, MAX_STYLE_NESTING, check_time, refuse
from extractors._patterns import lazy_pattern

Layer = tuple[str, ...]
"""The names of a cascade layer and of those around it, the outermost first."""

_AT_RULE = lazy_pattern(r"@(?P<keyword>[\w-]*)(?P<prelude>.*)", re.DOTALL)
_MAX_REMEMBERED_CHARS = 400_000
_anonymous_layers = count()


class _Context(NamedTuple):
    """What the blocks around a declaration say of it."""

    selectors: str = ""
    applies: Truth = YES
    layer: Layer = ()
    scope: str = ""

    def only_if(self, condition: Truth) -> "_Context":
        return self if condition >= self.applies else _Context(self.selectors, condition, self.layer, self.scope)


_SKIPPED = _Context(applies=NO)


class StyleRule:
    __slots__ = ("_declarations", "_validity", "applies", "block", "layer", "number", "selectors", "text")

    def __init__(self, number: int, selectors: str, block: str, context: _Context) -> None:
        self.number, self.selectors, self.applies, self.layer = number, selectors, context.applies, context.layer
        self.block = lower_case(block)
        """The declarations, normalised."""
        self.text = f";{block.lower()};"
        """What to search: every declaration is in lower case, and stands between semicolons."""
        self._declarations: dict[str, Declaration | None] = {}
        self._validity = None if "," in selectors else YES

    def declaration(self, longhand: str) -> Declaration | None:
        if longhand not in self._declarations:
            self._declarations[longhand] = winning_declaration(self.block, longhand)
        return self._declarations[longhand]

    def validity(self) -> Truth:
        """Whether a browser accepts the whole list of selectors."""
        if self._validity is None:
            self._validity = validity(self.selectors)
        return self._validity


class SheetSelector:
    """One selector of a rule, not yet parsed."""

    __slots__ = ("_number", "_requirements", "key", "rule", "text")

    def __init__(self, rule: StyleRule, text: str, requirements: Requirements, number: int) -> None:
        self.rule, self.text, self._requirements, self._number = rule, text, requirements, number
        self.key = requirements.subject_key(number)

    def lineage_keys(self) -> list[str]:
        return self._requirements.lineage_keys(self._number)

    def is_for_generated_content(self) -> bool:
        return self._requirements.is_for_generated_content(self._number)


class StyleSheet:
    """The text is cut at each closing brace. Most chunks are one plain rule, read only if a page may need it."""

    def __init__(self, css: str) -> None:
        self.layers: list[Layer] = []
        """In the order in which they are mentioned."""
        self.has_imports = False
        self.registered_properties: set[str] = set()
        self.text = with_plain_letters(simplify(css)).replace("<!--", " ").replace("-->", " ")
        chunks = self.text.split("}")
        self.size = len(chunks) - 1
        """About how many rules there are."""
        # The rules that may apply, in three lists, since the collector would have to search a tuple for each.
        self._heads: list[str] = []
        self._blocks: list[str] = []
        self._contexts: list[_Context] = []
        self._rules: dict[int, StyleRule] = {}
        self._selectors: dict[int, SheetSelector] = {}
        self._read_chunks(chunks)

    def selectors_for(self, has_key: Callable[[str], bool]) -> list[SheetSelector]:
        """Those that may match on a page, in their order."""
        texts, rule_numbers, requirements = self._listed
        known, rules, found = self._selectors, self._rules, []
        for number in requirements.met_by(has_key):
            if (selector := known.get(number)) is None:
                if (rule := rules.get(at := rule_numbers[number])) is None:
                    rule = rules[at] = StyleRule(at, self._heads[at], self._blocks[at], self._contexts[at])
                selector = known[number] = SheetSelector(rule, texts[number], requirements, number)
            found.append(selector)
        return found

    @cached_property
    def _listed(self) -> tuple[list[str], list[int], Requirements]:
        """Each selector, and the number of its rule."""
        texts: list[str] = []
        rule_numbers: list[int] = []
        for number, head in enumerate(self._heads):
            if "," in head:
                check_time()
                listed = split_outside_brackets(head, ",")
                texts += listed
                rule_numbers += [number] * len(listed)
            else:
                texts.append(head)
                rule_numbers.append(number)
        return texts, rule_numbers, Requirements(texts)

    def _read_chunks(self, chunks: list[str]) -> None:
        context = _Context()
        stack = [context]
        is_in_rule = follows_stray_brace = False
        for chunk in chunks:
            head, brace, block = chunk.partition("{")
            if not brace or "{" in block or "@" in chunk:
                follows_stray_brace = not brace and len(stack) == 1
                self._read(chunk, stack)
                context = stack[-1]
                is_in_rule = bool(context.selectors or context.scope)
            elif follows_stray_brace:
                # A browser takes a brace too many for the start of the next selector, and so drops that rule.
                follows_stray_brace = False
            elif is_in_rule or ";" in head:
                self._read(chunk, stack)
            elif context.applies and (head := head.strip()):
                self._heads.append(head)
                self._blocks.append(block)
                self._contexts.append(context)

    def _read(self, chunk: str, stack: list[_Context]) -> None:
        """`stack` has the blocks that are open before the chunk, and is left with those that are open after."""
        check_time()
        *openings, last = chunk.split("{")
        for opening in openings:
            before, head = _split_head(opening, stack[-1])
            if before:
                self._read_block(before, stack[-1])
            stack.append(self._enter(head.strip(), stack[-1]))
            if len(stack) > MAX_STYLE_NESTING:
                refuse(f"style rules nested more than {MAX_STYLE_NESTING} deep")
        if last:
            self._read_block(last, stack[-1])
        if len(stack) > 1:
            stack.pop()

    def _read_block(self, block: str, context: _Context) -> None:
        if context.applies is NO:
            return
        if context.selectors:
            self._heads.append(context.selectors)
            self._blocks.append(block)
            self._contexts.append(context)
        if "@" in block:
            self._read_statements(block, context)

    def _read_statements(self, text: str, context: _Context) -> None:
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
                return outer.only_if(media_applies(prelude))
            case "supports":
                return outer.only_if(is_supported(prelude))
            case "container":
                return outer.only_if(MAYBE)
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
