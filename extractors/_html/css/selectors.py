"""Parses selectors into their compounds, with their specificity and the names by which to look them up."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extractors._html.css.conditions import MAYBE, NO, YES, Truth
from extractors._html.css.declarations import unescape
from extractors._html.css.values import closing_bracket, split_outside_brackets
from extractors._html.limits import check_time
from extractors._patterns import lazy_pattern

Specificity = tuple[int, int, int]

ANY = "*"
"""The key of a selector whose subject has no class (`.name`), id (`#name`), tag or attribute (`[name`)."""

_NAME = r"(?:[\w-]++|[^\x00-\x7f]|\\[0-9a-fA-F]{1,6}\s?|\\.)++"
_PART = lazy_pattern(
    rf"""(?P<combinator> \s*+[>+~]\s*+ | \s++ )
       | (?P<name> [.\#](?!-?\d){_NAME} )
       | (?P<attribute> \[ [^\]]*+ \] )
       | (?P<pseudo> ::?[\w-]++ ) (?P<bracket> \( )?
       | (?P<tag> \* | (?!\d){_NAME} )
    """,
    re.VERBOSE,
)
_PLAINLY_VALID = lazy_pattern(r"(?:[.#]?[A-Za-z_][\w-]*+(?: ?> ?(?=.)| )?)++(?::hover|:focus|::?before|::?after)?")
ATTRIBUTE_NAME = lazy_pattern(r"\[[\w-]++(?=[\]=~^$*])")
# The last words of the classes that scripts add to open or reveal something.
_STATE_WORDS = frozenset(
    {
        *("open", "opened", "active", "activated", "show", "shown", "showing", "visible", "expand", "expanded"),
        *("selected", "current", "checked", "toggled", "reveal", "revealed", "seen", "in", "on", "inview"),
        *("animate", "animated", "appear", "appeared", "loaded", "ready", "done", "init", "initialised"),
        *("initialized", "hydrated", "enabled", "hover", "js"),
    }
)
STATE_ATTRIBUTE = lazy_pattern(
    r"\[\s*(?P<name>open|aria-(?:expanded|selected|current|pressed)|data-(?:state|open|active|show|expanded|selected))(?![\w-])"
)
_PSEUDO_CLASSES = {
    # What shows only while it has the focus is for the keyboard, not for reading.
    **dict.fromkeys(("focus", "focus-visible", "focus-within", "active", "visited", "fullscreen", "modal"), NO),
    **dict.fromkeys(("hover", "checked", "target", "open", "popover-open", "defined", "state", "lang", "dir"), MAYBE),
    **dict.fromkeys(("enabled", "disabled", "valid", "invalid", "required", "optional", "indeterminate"), MAYBE),
    **dict.fromkeys(("placeholder-shown", "read-only", "read-write", "autofill", "host-context"), MAYBE),
}
_STRUCTURAL = lazy_pattern(r"(?:first|last|only)-(?:child|of-type)|nth-(?:last-)?(?:child|of-type)|empty|has")
_NEAR_COMBINATOR = lazy_pattern(r"\s*+([>+,])\s*+")
_OLD_PSEUDO_ELEMENTS = frozenset({"before", "after", "first-line", "first-letter"})
_PSEUDO_ELEMENTS = _OLD_PSEUDO_ELEMENTS | {"marker", "placeholder", "selection", "backdrop", "file-selector-button"}
NEVER_MATCHING = frozenset(
    {
        *(f":{name}" for name, truth in _PSEUDO_CLASSES.items() if truth is NO),
        *(f":{name}" for name in _PSEUDO_ELEMENTS - {"before", "after"}),
    }
)
"""A selector with one of these sets no style that is asked for here."""
_MAX_CACHED_CHARS = 2000


@dataclass(slots=True, eq=False)
class Compound:
    """What one element must be."""

    combinator: str = ""
    """How the element of the compound before stands to this one."""
    tag: str = ""
    names: frozenset[str] = frozenset()
    """Classes and ids, each with its `.` or `#`."""
    state_classes: frozenset[str] = frozenset()
    """Classes that a click may add."""
    native: tuple[str, ...] = ()
    """Tests of attributes and of position, which the parser's own matcher makes."""
    state_attributes: tuple[str, ...] = ()
    """The names of attributes whose values a click changes."""
    any_of: tuple[tuple["Selector", ...], ...] = ()
    none_of: tuple["Selector", ...] = ()
    at_most: Truth = YES
    is_host: bool = False

    def keys(self) -> list[str]:
        """An element that is to match has one of these as a class, an id, its tag or an attribute."""
        # A state alone, such as `.open`, does not name the elements that could be put in it.
        if names := self.names or self.state_classes:
            return [min(names)]
        if self.tag or not self.any_of:
            attributes = (found[0].lower() for test in self.native if (found := ATTRIBUTE_NAME.match(test)))
            return [self.tag or next(attributes, ANY)]
        return list({key for selector in self.any_of[0] for key in selector.compounds[-1].keys()})  # noqa: SIM118


@dataclass(slots=True, eq=False)
class Selector:
    compounds: list[Compound]
    specificity: Specificity = (0, 0, 0)
    pseudo_element: str = ""
    slotted: tuple["Selector", ...] = ()
    part: str = ""
    is_understood: bool = True
    """False if it has a pseudo-class that is not known here, for which a browser may drop the whole rule."""

    def keys(self) -> list[str]:
        """An element that is to match has one of these keys."""
        return [ANY] if self.slotted or self.part else self.compounds[-1].keys()

    def depends_on_state(self) -> bool:
        """Whether it can match no element for certain."""
        return any(compound.at_most is not YES or compound.state_attributes for compound in self.compounds)


class _Invalid(Exception):
    pass


def parse_selector(text: str, is_negated: bool = False) -> Selector | None:
    """None for a selector that a browser would refuse."""
    return (_parse_remembered if len(text) <= _MAX_CACHED_CHARS else _parse_or_none)(text, is_negated)


def _parse_or_none(text: str, is_negated: bool) -> Selector | None:
    try:
        return _Parser(is_negated).parse(text)
    except _Invalid:
        return None


_parse_remembered = lru_cache(maxsize=2048)(_parse_or_none)


def is_state_class(name: str) -> bool:
    words = name[1:].lower().replace("_", "-")
    return name[0] == "." and (words.rpartition("-")[2] in _STATE_WORDS or words.endswith("in-view"))


def validity(selectors: str) -> Truth:
    """Whether a browser accepts a list of selectors. One that it cannot read spoils them all."""
    if selectors.strip().endswith(","):
        return NO
    listed = split_outside_brackets(selectors, ",")
    parsed = [parse_selector(text) for text in listed if not _PLAINLY_VALID.fullmatch(text)]
    return min((NO if each is None else YES if each.is_understood else MAYBE for each in parsed), default=YES)


class _Parser:
    def __init__(self, is_negated: bool) -> None:
        self._is_negated = is_negated
        self._compound = Compound()
        self._selector = Selector([self._compound])

    def parse(self, text: str) -> Selector:
        at, is_empty = 0, True
        while at < len(text):
            check_time()
            found = _PART.match(text, at)
            if found is None or found.lastgroup == ("combinator" if is_empty else "tag"):
                raise _Invalid
            at, is_empty = found.end(), found.lastgroup == "combinator"
            if is_empty:
                self._compound = Compound(combinator=found[0].strip() or " ")
                self._selector.compounds.append(self._compound)
            elif found["name"]:
                self._add_name(unescape(found[0]))
            elif found["attribute"]:
                if state := STATE_ATTRIBUTE.match(found[0]):
                    self._compound.state_attributes += (state["name"],)
                else:
                    self._compound.native += (found[0],)
                self._weigh((0, 1, 0))
            elif found["pseudo"]:
                end = closing_bracket(text, at) if found["bracket"] else at
                self._add_pseudo(found["pseudo"].lower(), text[at:end])
                at = end + 1 if found["bracket"] else end
            elif found[0] != "*":
                self._compound.tag = unescape(found[0]).lower()
                self._weigh((0, 0, 1))
        if is_empty:
            raise _Invalid
        return self._selector

    def _weigh(self, added: Specificity) -> None:
        ids, classes, tags = self._selector.specificity
        self._selector.specificity = ids + added[0], classes + added[1], tags + added[2]

    def _add_name(self, name: str) -> None:
        is_class = name.startswith(".")
        if name == ".no-js":
            self._compound.at_most = min(self._compound.at_most, MAYBE)
        if name != ".no-js" and not self._is_negated and is_state_class(name):
            self._compound.state_classes |= {name}
        else:
            self._compound.names |= {name}
        self._weigh((0, 1, 0) if is_class else (1, 0, 0))

    def _add_pseudo(self, written: str, argument: str) -> None:
        name, compound = written.lstrip(":"), self._compound
        if name.startswith(("-moz-", "-ms-", "-o-")):
            raise _Invalid
        if written.startswith("::") or name in _OLD_PSEUDO_ELEMENTS:
            self._add_pseudo_element(name, argument)
        elif name in ("is", "where", "-webkit-any"):
            compound.any_of += (self._inner(argument, is_weighed=name != "where"),)
        elif name == "not":
            compound.none_of += self._inner(argument, is_negated=True)
        elif name == "has":
            self._inner(",".join(part.lstrip(">+~ ") for part in split_outside_brackets(argument, ",")))
            self._add_structural(name, argument)
        else:
            self._weigh((0, 1, 0))
            self._add_pseudo_class(name, argument)

    def _add_pseudo_class(self, name: str, argument: str) -> None:
        compound = self._compound
        if name == "host":
            compound.is_host = True
            if argument:
                compound.any_of += (self._inner(argument),)
        elif name in ("root", "scope"):
            if compound.tag not in ("", "html"):
                compound.at_most = NO
            compound.tag = "html"
        elif name in ("link", "any-link"):
            compound.native += ("a[href]",)
        elif _STRUCTURAL.fullmatch(name):
            self._add_structural(name, argument)
        else:
            compound.at_most = min(compound.at_most, _PSEUDO_CLASSES.get(name, MAYBE))
            self._selector.is_understood &= name in _PSEUDO_CLASSES

    def _add_structural(self, name: str, argument: str) -> None:
        # With far combinators or pseudo-classes inside, the native matcher might backtrack without end.
        is_bounded = len(argument) < 100 and not re.search(r"[\s~:]", _NEAR_COMBINATOR.sub(r"\1", argument.strip()))
        if is_bounded and not STATE_ATTRIBUTE.search(argument):
            self._compound.native += (f":{name}({argument})" if argument else f":{name}",)
        else:
            self._compound.at_most = min(self._compound.at_most, MAYBE)

    def _add_pseudo_element(self, name: str, argument: str) -> None:
        self._weigh((0, 0, 1))
        if name == "slotted":
            self._selector.slotted = self._inner(argument)
        elif name == "part":
            self._selector.part = argument.strip()
        else:
            self._selector.pseudo_element = name
            self._selector.is_understood &= name in _PSEUDO_ELEMENTS or name.startswith("-webkit-")

    def _inner(self, argument: str, *, is_weighed: bool = True, is_negated: bool = False) -> tuple[Selector, ...]:
        parsed = [
            parse_selector(text, is_negated or self._is_negated) for text in split_outside_brackets(argument, ",")
        ]
        selectors = tuple(each for each in parsed if each is not None and not each.pseudo_element)
        # `:is()` forgives what it cannot read, and `:not()` does not.
        if is_negated and len(selectors) < max(len(parsed), 1):
            raise _Invalid
        if is_weighed:
            self._weigh(max((each.specificity for each in selectors), default=(0, 0, 0)))
        return selectors
