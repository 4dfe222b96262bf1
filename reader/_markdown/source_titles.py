"""The titles of a reStructuredText or AsciiDoc file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_RST_TITLE = re.compile(
    r"""
    ^(?: (?P<overline> (?P<over>[!-/:-@\[-`{-~]) (?P=over)++ ) [ \t\r]*+ \n [ \t]*+ )?
    (?P<title> \S[^\n]{0,300}+ ) \n
    (?P<underline> (?P<mark>[!-/:-@\[-`{-~]) (?P=mark)*+ ) [ \t\r]*+ (?:\n|\Z)
    """,
    re.MULTILINE | re.VERBOSE,
)
_RST_LABELS = re.compile(r"(?:^\.\. _[^\n]+:[ \t\r]*\n\s*)+\Z", re.MULTILINE)
_RST_ROLE = re.compile(r":[\w:.-]+:`[~!]?|`")
_ASCIIDOC_LINE = re.compile(
    r"""
      ^(?P<fence> -{4,}+ | \.{4,}+ | /{4,}+ | \+{4,}+ | ```(?=[^`\n]*+$) ) (?: (?<=`)[^\n]*+ | [ \t\r]*+ ) $
    | ^(?: \[[^\n]*\] [ \t\r]*\n ){0,3}                 # its id, role or style
       (?: (?P<level> ={1,6} | \#{1,6} ) [ ]++ (?P<title> \S[^\n]*+ ) \n?
         | (?P<underlined> [^\s.\[/] [^\n]{0,300}+ ) \n
           (?P<underline> ={2,}+ | -{2,}+ | ~{2,}+ | \^{2,}+ | \+{2,}+ ) [ \t\r]*+ (?:\n|\Z) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_ASCIIDOC_UNDERLINES = "=-~^+"
"""By level."""
_CLOSING_MARKS = re.compile(r" =++$")


class SourceTitle(NamedTuple):
    level: int
    text: str
    start: int
    end: int


def titles_in(text: str, notation: str) -> Iterator[SourceTitle]:
    return _rst_titles(text) if notation == "rst" else _asciidoc_titles(text)


def _line_above(text: str, line_start: int) -> str:
    return text[text.rfind("\n", 0, max(line_start - 1, 0)) + 1 : line_start]


def _rst_titles(text: str) -> Iterator[SourceTitle]:
    """Each kind of adornment takes its level from the order in which the kinds first appear."""
    levels: dict[tuple[str, bool], int] = {}
    previous_end = 0
    for found in _RST_TITLE.finditer(text):
        title, above = found["title"].strip(), _line_above(text, found.start())
        continues_paragraph = above.strip() and not above.startswith((" ", "\t", ".. "))
        if continues_paragraph and found.start() != previous_end:
            continue
        if (
            len(found["underline"]) < min(len(title), 4)
            or title.startswith(".. ")
            or len(set(title + found["mark"])) == 1
        ):
            continue
        level = levels.setdefault((found["mark"], bool(found["overline"])), len(levels) + 1)
        labels = _RST_LABELS.search(text, max(found.start() - 300, previous_end), found.start())
        previous_end = found.end()
        yield SourceTitle(min(level, 6), _RST_ROLE.sub("", title), (labels or found).start(), found.end())


def _asciidoc_titles(text: str) -> Iterator[SourceTitle]:
    """Both `== Title` and the older underlined form, in which git's manual is written."""
    at, never_closed = 0, set[str]()
    while found := _ASCIIDOC_LINE.search(text, at):
        at = found.end()
        if fence := found["fence"]:
            closing = re.compile(rf"^{re.escape(fence)}[ \t\r]*$", re.MULTILINE)
            if fence not in never_closed and (closed := closing.search(text, at)):
                at = closed.end()
            else:
                never_closed.add(fence)
        elif found["level"]:
            yield SourceTitle(len(found["level"]), _CLOSING_MARKS.sub("", found["title"].strip()), *found.span())
        elif _is_underlined(text, found):
            level = _ASCIIDOC_UNDERLINES.index(found["underline"][0]) + 1
            yield SourceTitle(level, found["underlined"].strip(), *found.span())
        else:
            at = found.start("underline")  # It may open a listing.


def _is_underlined(text: str, found: re.Match[str]) -> bool:
    """A title opens a block, and its line is as long as it is, give or take one."""
    title, above = found["underlined"].strip(), _line_above(text, found.start())
    opens_block = not above.strip() or above.startswith(("//", "ifdef::", "ifndef::", "endif::", ":", "==", "--", "~~"))
    return opens_block and abs(len(title) - len(found["underline"])) <= 1 and any(map(str.isalnum, title))
