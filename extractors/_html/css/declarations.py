"""Reads declaration lists."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from extractors._html.css.properties import expand, written_names
from extractors._html.css.values import UNKNOWN
from extractors._html.limits import MAX_DECLARATIONS, refuse


class Declaration(NamedTuple):
    value: str
    is_important: bool
    written_as: str
    """The property as the page wrote it, since a shorthand with `var()` can be taken apart only once that is filled."""


_OPAQUE_TEXT = re.compile(
    r"""/\* .*? (?:\*/|\Z)                                     # A comment.
      | \( (?<=url\() \s*+ (?: "[^"\n]*+"\s*+ | '[^'\n]*+'\s*+ | [^"'()]*+ ) \)   # An address.
      | " (?:[^"\\\n]++|\\.)*+ "? | ' (?:[^'\\\n]++|\\.)*+ '?  # A string.
      | \\ [\\"'{};,()\[\]]                                    # Escaped punctuation.
    """,
    re.VERBOSE | re.DOTALL,
)
_PUNCTUATION = re.compile(r"\\?([{};,()\[\]])")
ESCAPE = re.compile(r"\\(?:(?P<code>[0-9a-fA-F]{1,6})\s?|(?P<character>.))")
_ESCAPED_LETTER = re.compile(
    r"\\(?:(?P<code>0{0,4}(?:[46][1-9a-f]|[57][0-9a]))(?:(?<=[0-9a-f]{6})|(?![0-9a-f]))\s?|(?P<character>[g-z]))",
    re.IGNORECASE,
)
_CUSTOM_PROPERTY = re.compile(r"(--[\w-]+)")
_IMPORTANT = re.compile(r"!\s*important$")
_MAX_CACHED_CHARS = 1000


def check_size(css: str) -> None:
    if len(css) > MAX_DECLARATIONS and max(map(css.count, ":;{}")) > MAX_DECLARATIONS:
        refuse(f"more than {MAX_DECLARATIONS:,} style declarations")


def simplify(css: str) -> str:
    """The same CSS without comments and addresses, and with no punctuation but that which gives it structure."""
    check_size(css)
    return _OPAQUE_TEXT.sub(_simplified, css)


def _simplified(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] == "/":
        return ""
    if text[0] == "(":
        return "()"
    if text[0] == "\\":
        return _escaped(found)
    if len(text) > _MAX_CACHED_CHARS:
        return '""'
    return _PUNCTUATION.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    # An escape takes one space after it along, which must not be the page's own.
    return f"\\{ord(found[0][-1]):06x} "


def unescape(name: str) -> str:
    return ESCAPE.sub(_unescaped, name) if "\\" in name else name


def _unescaped(found: re.Match[str]) -> str:
    if found["character"]:
        return found["character"]
    code = int(found["code"], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"


def with_plain_letters(css: str) -> str:
    """`d\\69splay` is `display`."""
    return _ESCAPED_LETTER.sub(_unescaped, css) if "\\" in css else css


def lower_case(block: str) -> str:
    """A declaration list in lower case, but for the names of custom properties."""
    lowered = block.lower()
    if lowered == block or "--" not in block:
        return lowered
    return "".join(part if part.startswith("--") else part.lower() for part in _CUSTOM_PROPERTY.split(block))


def normalise(block: str) -> str:
    return lower_case(with_plain_letters(simplify(block)))


def inline_values(style: str) -> dict[str, str]:
    """The value of each longhand that a `style` attribute sets."""
    winners: dict[str, Declaration] = {}
    for text in normalise(style).split(";"):
        for name, declaration in parse_declaration(text).items():
            if _overrides(declaration, winners.get(name)):
                winners[name] = declaration
    return {name: declaration.value for name, declaration in winners.items()}


def _overrides(later: Declaration, earlier: Declaration | None) -> bool:
    return later.is_important or earlier is None or not earlier.is_important


def winning_declaration(block: str, longhand: str) -> Declaration | None:
    """The declaration of a longhand that counts in a normalised list."""
    winner = None
    names = (longhand,) if longhand.startswith("--") else written_names(longhand)
    for text in block.split(";"):
        declaration = parse_declaration(text).get(longhand) if text.partition(":")[0].strip() in names else None
        if declaration and _overrides(declaration, winner):
            winner = declaration
    return winner


def parse_declaration(text: str) -> Mapping[str, Declaration]:
    """Each longhand that one normalised declaration sets."""
    return _parse_one_remembered(text) if len(text) <= _MAX_CACHED_CHARS else _parse_one(text)


def _parse_one(text: str) -> dict[str, Declaration]:
    written_as, colon, value = text.partition(":")
    written_as, value, is_important = written_as.strip(), " ".join(value.split()), False
    if "!" in value:
        value, is_important = _IMPORTANT.sub("", value).rstrip(), True
    if not colon or "!" in value:
        return {}
    if len(value) > _MAX_CACHED_CHARS:
        value = UNKNOWN
    return {name: Declaration(part, is_important, written_as) for name, part in expand(written_as, value).items()}


_parse_one_remembered = lru_cache(maxsize=8192)(_parse_one)
