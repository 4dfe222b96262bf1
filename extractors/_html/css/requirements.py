"""Tells what selectors require of a page without parsing them, since most of a sheet is for other pages.

A key is a class (`.name`), an id (`#name`), a tag or an attribute (`[name`). All the selectors of a sheet are reduced
at once to skeletons, in which white space parts the keys: a line break for a combinator, with a tab for a sibling's.
"""

import re
from collections.abc import Callable, Iterator
from itertools import compress, count, filterfalse

from extractors._html.css.declarations import ESCAPE, unescape
from extractors._html.css.selectors import ANY, NEVER_MATCHING, STATE_ATTRIBUTE, is_state_class

_BRACKETS = re.compile(
    r"""\[ (?: (?P<attribute> [a-z][a-z0-9_-]*+ ) (?=[\]=~^$*]) )? [^\]}]*+ \]?
      | \( (?: (?:(?<=:is\() | (?<=:where\()) (?P<names> [.\#][\w.\#-]++ ) \)
             | (?: [^()}]++ | \([^()}]*+\) | (?!) )*+ \)
             | (?P<too_deep> [^}]*+ ) )
    """,
    re.VERBOSE,
)
_SPACING = (
    *((" ", "\n"), (">", "\n"), ("+", "\t\n"), ("~", "\t\n"), ("*", "")),
    *((".", " ."), ("#", " #"), ("[", " ["), (":", " :"), (":root", "html"), ("}", " } ")),
)
_SURROGATES = 0xD800
"""No page's text has these, so they can stand for escaped punctuation while the real one is dealt with."""
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*+")
_OF_OTHER_ELEMENTS = (":slotted", ":part")


class Requirements:
    """Selectors are named here by their place in the list that was given."""

    def __init__(self, selectors: list[str]) -> None:
        text = _skeletons("}".join(selectors))
        self._skeletons = text.split("}") if selectors else []
        self._required = set(filter(_is_required, set(text.split())))

    def met_by(self, has_key: Callable[[str], bool]) -> Iterator[int]:
        """The selectors that may match on a page."""
        missing = set(filterfalse(has_key, self._required))
        return compress(count(), map(missing.isdisjoint, map(str.split, self._skeletons)))

    def subject_key(self, selector: int) -> str:
        """A key that the element must have itself, or `ANY`."""
        subject = self._skeletons[selector].rpartition("\n")[2]
        if ":" in subject and any(name in subject.lower() for name in _OF_OTHER_ELEMENTS):
            return ANY
        keys = subject.split()
        for key in keys:
            if key[0] in ".#" and key in self._required:
                return key
        # A state alone, such as `.open`, does not name the elements that could be put in it.
        return next(filter(is_state_class, keys), None) or next(filter(self._required.__contains__, keys), ANY)

    def lineage_keys(self, selector: int) -> list[str]:
        """The keys that the element and its ancestors must have between them."""
        return [key for key in self._skeletons[selector].rpartition("\t")[2].split() if key in self._required]

    def is_for_generated_content(self, selector: int) -> bool:
        return self._skeletons[selector].endswith((" :before ", " :after "))


def _skeletons(selectors: str) -> str:
    escaped: set[str] = set()

    def shield(found: re.Match[str]) -> str:
        character = unescape(found[0])
        if character.isalnum() or not character.isascii():
            return character
        escaped.add(character)
        return chr(_SURROGATES + ord(character))

    text = ESCAPE.sub(shield, selectors) if "\\" in selectors else selectors
    text = " ".join(_BRACKETS.sub(_required_part, text + "}").split())
    for written, spaced in _SPACING:
        text = text.replace(written, spaced)
    for character in escaped:
        if not character.isspace() and character != "}":
            text = text.replace(chr(_SURROGATES + ord(character)), character)
    return text.removesuffix("} ")


def _required_part(bracketed: re.Match[str]) -> str:
    match bracketed.lastgroup:
        case "attribute":
            return "*" if STATE_ATTRIBUTE.match(bracketed[0]) else "[" + bracketed["attribute"]
        case "names":
            return bracketed["names"]
        case "too_deep":
            # Nothing is known of the subject, nor of how it stands to what came before.
            return "~"
    return "*"


def _is_required(word: str) -> bool:
    match word[0]:
        case ".":
            return word.isprintable() and not is_state_class(word)
        case "#" | "[":
            return word.isprintable()
        case ":":
            return word in NEVER_MATCHING
    return _PLAIN_TAG.fullmatch(word) is not None
