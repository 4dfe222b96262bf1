"""The titles of a reStructuredText or AsciiDoc file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_RST_TITLE = re.compile(
    r"""
    (?: \A | (?<=\n\n) | (?<=\n\r\n) )
    (?: (?P<overline> (?P<over>[!-/:-@\[-`{-~]) (?P=over){2,}+ ) [ \t]*+ \r?\n [ \t]*+ )?
    (?P<title> \S[^\n]{0,300}+ ) \n
    (?P<underline> (?P<mark>[!-/:-@\[-`{-~]) (?P=mark)++ ) [ \t\r]*+ (?:\n|\Z)
    """,
    re.VERBOSE,
)
_RST_LABELS = re.compile(r"(?:^\.\. _[^\n]+:[ \t\r]*\n\s*)+\Z", re.MULTILINE)
_RST_ROLE = re.compile(r":[\w:.-]+:`[~!]?|`")
_ASCIIDOC_LINE = re.compile(
    r"""
      ^(?P<fence> -{4,} | \.{4,} | /{4,} | \+{4,} | ``` ) [\w]*+ [ \t\r]*+ $
    | ^(?: \[[^\n]*\] [ \t\r]*\n )?           # its id or style
       (?P<level> ={1,6} | \#{1,6} ) [ ]++ (?P<title> \S[^\n]*+ ) \n?
    """,
    re.MULTILINE | re.VERBOSE,
)


class SourceTitle(NamedTuple):
    level: int
    text: str
    start: int
    end: int


def titles_in(text: str, notation: str) -> Iterator[SourceTitle]:
    return _rst_titles(text) if notation == "rst" else _asciidoc_titles(text)


def _rst_titles(text: str) -> Iterator[SourceTitle]:
    """Each kind of adornment takes its level from the order in which the kinds first appear."""
    levels: dict[tuple[str, bool], int] = {}
    for found in _RST_TITLE.finditer(text):
        title = found["title"].strip()
        if len(found["underline"]) < min(len(title), 4) or title.startswith(".. "):
            continue
        level = levels.setdefault((found["mark"], bool(found["overline"])), len(levels) + 1)
        labels = _RST_LABELS.search(text, max(found.start() - 300, 0), found.start())
        yield SourceTitle(min(level, 6), _RST_ROLE.sub("", title), (labels or found).start(), found.end())


def _asciidoc_titles(text: str) -> Iterator[SourceTitle]:
    open_fence = None
    for found in _ASCIIDOC_LINE.finditer(text):
        if fence := found["fence"]:
            open_fence = None if fence == open_fence else open_fence or fence
        elif not open_fence:
            yield SourceTitle(len(found["level"]), found["title"].strip().rstrip("= "), *found.span())
