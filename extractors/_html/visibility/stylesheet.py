"""Finds the elements that a page's own `style` elements hide. Linked sheets are never fetched."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from selectolax.lexbor import LexborNode, SelectolaxError

from extractors._html.limits import check_time, paced
from extractors._html.parsing.tree import ElementIndex, attribute
from extractors._html.visibility.styles import (
    COMMENT,
    WHITE,
    Style,
    background,
    check_size,
    colour,
    declarations,
    hidden_by,
    same_colour,
)

_AT_RULE = re.compile(r"@([\w-]++)([^{};@]*+)\{")
_EVERY_SCREEN = re.compile(r"(?:only )?(?:screen|all)|(?:screen and )?\(min-width: ?\d\d?(?:px)?\)")
_NAME = re.compile(r"[.#](?>(?:[\w-]++|\\.)+)")
_ONE_CLASS = re.compile(r"\.[A-Za-z_][\w-]*+")
_ESCAPED = re.compile(r"[^\w-]")
_NAME_END = re.compile(r"(?![\w\\-])")
_COMBINATOR = re.compile(r"\s*+>\s*+|\s++")
_NEGATION = re.compile(r":not\([^()]*+\)")
_WRAPPED = re.compile(r":(?:where|is)\(([.#\[][^(),\s>+~]*+)\)")
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]{1,80})\s*+[,)]")
_WHOLE_PAGE = frozenset({":root", "html", "body", "*", ":host"})
_NOT_SIMPLE = re.compile(r"[+~&]|:(?!not\([^():]*+\)|(?:first|last)-child|root)")


class Hiding(NamedTuple):
    """Why an element is not seen."""

    property: str
    style: Style
    selector: str = ""
    position: int = 0


class _StyleRule(NamedTuple):
    selector: str
    style: Style
    position: int
    conditional: bool


def _by_screen(css: str) -> tuple[str, str]:
    """The rules that apply on every screen, and those that apply on some."""
    always: list[str] = []
    sometimes: list[str] = []
    start = 0
    while found := _AT_RULE.search(css, start):
        check_time()
        always.append(css[start : found.start()])
        kind, condition = found[1].lower(), found[2].strip().lower()
        start = found.end()
        if kind in ("layer", "supports") or (kind == "media" and _EVERY_SCREEN.fullmatch(condition)):
            continue
        start = _block_end(css, start)
        if kind in ("media", "container") and condition != "print":
            sometimes.append(css[found.end() : start])
    return "".join((*always, css[start:])), "".join(sometimes)


def _block_end(css: str, start: int) -> int:
    """Where the block ends that is open at `start`."""
    depth = 1
    while depth and (close := css.find("}", start)) >= 0:
        if not close % 1024:
            check_time()
        depth += css.count("{", start, close) - 1
        start = close + 1
    return start


def _nested(outer: str, inner: str) -> str:
    """The selectors of a nested rule, written out."""
    parents, own = ([each.strip() for each in head.split(",", 16)[:16]] for head in (outer, inner))
    whole = (each.replace("&", up, 2) if "&" in each else f"{up} {each}" for up in parents for each in own)
    return ",".join(each for each in whole if len(each) <= 300)


def _rule_at(css: str, start: int, at: int) -> tuple[str, str, int]:
    """The selectors and declarations of the rule around `at`, and their end. No block closes after `start`."""
    end = css.find("}", at) + 1 or len(css)
    opened = css.rfind("{", start, at)
    opened = opened if opened >= 0 else css.find("{", at, end)
    if opened < 0:
        return "", "", end
    heads = [head.rpartition(";")[2] for head in css[start:opened].split("{")]
    head = reduce(_nested, heads) if len(heads) < 5 else ""
    body, has_inner, _ = css[opened + 1 : end - 1].partition("{")
    if not has_inner:
        return head, body, end
    # An inner rule such as `&.open` may set a property again, and is not found later by its parent's name.
    after = opened + len(body) + 2
    rest = css[after : after + 2000]
    rest = rest[: _block_end(rest, _block_end(rest, 0))]
    own = (each for each in body.split(";")[:-1] if each.partition(":")[0].strip() not in rest)
    return head, ";".join(own), end


def _names(selector: str) -> list[str]:
    """The classes and ids that `selector` requires."""
    return _NAME.findall(_NEGATION.sub("", selector) if ":" in selector else selector)


def _mentions(selector: str, name: str) -> bool:
    return (at := selector.rfind(name)) >= 0 and _NAME_END.match(selector, at + len(name)) is not None


def _subject(selector: str) -> str:
    return _COMBINATOR.split(selector)[-1]


def _rank(rule: Hiding | _StyleRule, name: str) -> tuple[bool, int, int, int]:
    selector = rule.selector
    return "!" + name in rule.style, selector.count("#"), sum(map(selector.count, ".[:")), rule.position


def _undoes(rule: _StyleRule, hiding: Hiding, own: set[str]) -> bool:
    name = hiding.property
    if not rule.conditional and _rank(rule, name) <= _rank(hiding, name):
        return False
    subject = _subject(rule.selector)
    if "::" in subject or subject.endswith((":before", ":after")):
        return False
    required, hider = set(_names(subject)), set(_names(_subject(hiding.selector)))
    if not (required & hider or (required and required <= own) or not (required or hider)):
        return False
    return hidden_by({**hiding.style, name: rule.style[name]}) != name


def _suspect_property(style: Style) -> str | None:
    """A rule that only makes text white may hide it, depending on what is behind."""
    foreground = colour(style.get("color", "")[:64])
    return hidden_by(style) or (
        "color" if foreground and same_colour(foreground, WHITE) and style.keys() <= {"color", "!color", ""} else None
    )


class StyleSheet:
    def __init__(self, css: str, root: LexborNode, index: ElementIndex) -> None:
        self._root, self._index = root, index
        check_size(css)
        always, sometimes = _by_screen(COMMENT.sub("", css) if "/*" in css else css)
        self._css, self._always = f"{always}}}{sometimes}", len(always)
        self._matches: dict[str, list[LexborNode]] = {}
        self._variables: dict[str, str] = {}
        self._undone: dict[tuple[object, ...], bool] = {}
        self._rules: dict[tuple[str, str], list[_StyleRule]] = {}

    def hidden(self) -> Iterator[tuple[LexborNode, Hiding]]:
        """The elements that some rule hides on every screen. Another rule may still show them."""
        css, start, at = self._css, 0, 0
        while (opened := css.find("{", at, self._always)) >= 0:
            check_time()
            start, at = max(start, css.rfind("}", at, opened) + 1), opened + 1
            head, body, end = _rule_at(css, start, at)
            head = _WRAPPED.sub(r"\1", head) if "(" in head else head
            selectors = [selector.strip() for selector in head.split(",")[:20_000] if self._usable(selector)]
            if selectors and (name := _suspect_property(style := self.resolved(declarations(body)))):
                # White text mostly belongs to a dark box, which a longer selector names.
                if name == "color" and not hidden_by(style):
                    selectors = [selector for selector in selectors if _NAME.fullmatch(selector)]
                for selector in paced(selectors):
                    hiding = Hiding(name, style, selector, end)
                    yield from ((node, hiding) for node in self._select(selector))

    def resolved(self, style: dict[str, str]) -> Style:
        """Fill in the variables that could hide an element. `var` then names the one that was used."""
        for name in ("display", "visibility", "opacity"):
            if found := _VARIABLE.match(style.get(name, "")):
                variable = found[1]
                if variable not in self._variables:
                    self._variables[variable] = self._constant(variable)
                if value := style.get(variable) or self._variables[variable]:
                    style[name], style["var"] = value, variable
        return style

    def _constant(self, variable: str) -> str:
        """The value of a variable that is set once, for the whole page."""
        check_time()
        before, _, after = self._css.partition(f"{variable}:")
        head = before.rpartition("{")[0].rpartition("}")[2].rpartition(";")[2].strip()
        if (
            len(before) > self._always
            or f"{variable}:" in after
            or _WHOLE_PAGE.isdisjoint(re.split(r"[\s,]+", head)[-1:])
        ):
            return ""
        return re.split("[;}!]", after[:64])[0].strip().lower()

    def shown_inside(self, hiding: Hiding) -> Iterator[LexborNode]:
        """The elements that a rule makes visible again inside those that `hiding` makes invisible."""
        for rule in self._rules_inside(hiding):
            if rule.style["visibility"] == "visible" and self._usable(rule.selector):
                yield from self._select(rule.selector)

    def may_show(self, node: LexborNode, hiding: Hiding) -> bool:
        """Whether a rule undoes `hiding`: now, on another screen, or in another state such as `.open` or `:hover`."""
        # An inline style outranks nearly every rule.
        if len(self._css) == 1 or not hiding.selector:
            return False
        key = attribute(node, "class"), node.id, hiding.property, hiding.selector, hiding.position
        if key not in self._undone:
            own = {"." + each for each in key[0].split()[:12]} | ({"#" + node.id} if node.id else set())
            self._undone[key] = any(_undoes(rule, hiding, own) for rule in self._rules_about(own, hiding))
        return self._undone[key]

    def restyles_inside(self, hiding: Hiding) -> bool:
        """Whether a rule sets the same inherited property for something inside the hidden element."""
        return any(self._rules_inside(hiding))

    def _rules_inside(self, hiding: Hiding) -> Iterator[_StyleRule]:
        starts = f"{hiding.selector} ", f"{hiding.selector}>"
        return (rule for rule in self._rules_about(set(), hiding) if rule.selector.startswith(starts))

    def paints(self, node: LexborNode) -> bool:
        """Whether a rule may give `node` a background other than white."""
        keys = ["." + each for each in attribute(node, "class").split()[:32]] + ([f"#{node.id}"] if node.id else [])
        for key in [*keys, node.tag] if node.tag in ("body", "html", "main") else keys:
            for rule in paced(self._rules_naming(key or "", "background")):
                if _subject(rule.selector).endswith(key or "") and background(rule.style) != WHITE:
                    return True
        return False

    def _rules_about(self, own: set[str], hiding: Hiding) -> Iterator[_StyleRule]:
        for key in own.union(_names(hiding.selector)[-1:]):
            yield from (
                rule for rule in paced(self._rules_naming(key, hiding.property)) if hiding.property in rule.style
            )

    def _rules_naming(self, key: str, name: str) -> list[_StyleRule]:
        """The rules that mention a class, id or tag, and the property `name`."""
        if (key, name) not in self._rules:
            css, rules = self._css, self._rules.setdefault((key, name), [])
            written, end = key[0] + _ESCAPED.sub(r"\\\g<0>", key[1:]), 0
            while (at := css.find(written, end)) >= 0:
                check_time()
                start, end = css.rfind("}", 0, at) + 1, css.find("}", at) + 1 or len(css)
                head, _, body = css[start : end - 1].rpartition("{")
                if name in body:
                    style = declarations(body)
                    selectors = (
                        each.strip() for each in head.rpartition("{")[2].split(",") if _mentions(each, written)
                    )
                    rules += (_StyleRule(selector, style, end, start > self._always) for selector in selectors)
        return self._rules[key, name]

    def _usable(self, selector: str) -> bool:
        if len(selector) > 300:
            return False
        for name in _names(selector):
            if name[1:].replace("\\", "") not in (self._index.classes if name[0] == "." else self._index.ids):
                return False
        return not _NOT_SIMPLE.search(selector)

    def _select(self, selector: str) -> list[LexborNode]:
        """Match one compound at a time, since the native matcher may backtrack without end on a deep page."""
        first, *inner = _COMBINATOR.split(selector)
        try:
            if first not in self._matches:
                is_class = _ONE_CLASS.fullmatch(first)
                self._matches[first] = self._index.with_class({first[1:]}) if is_class else self._root.css(first)
            nodes = self._matches[first]
            for compound, combinator in zip(inner, _COMBINATOR.findall(selector), strict=True):
                found = ((outer, node) for outer in paced(nodes) for node in outer.css(compound))
                nodes = list(
                    {node.mem_id: node for outer, node in found if _is_under(node, outer, combinator)}.values()
                )
        except SelectolaxError:
            return []
        return nodes


def _is_under(node: LexborNode, outer: LexborNode, combinator: str) -> bool:
    if ">" in combinator:
        return node.parent is not None and node.parent.mem_id == outer.mem_id
    return node.mem_id != outer.mem_id
