"""The names by which a heading or an API entry goes."""

import re

from reader._markdown.blocks import Part

LABEL_CHARS = 100
"""How much of a title a passage's label shows."""

_NUMBERING = re.compile(
    r"""
    ^(?: (?:chapter|section|appendix|step) [ ] )?
    (?: \d++ | [a-z](?=\.\d) )      # 3, or the A of A.1
    (?: \.\d++ ){0,12}              # .2.1
    [.):]? [ ]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PARAMETERS = re.compile(r"(?<=\w)\(.*")
_PLACEHOLDER = re.compile(
    r"""
      <[^<>]*+>         # <file>
    | \[[^\[\]]*+\]     # [options]
    | =\S*+             # =value
    """,
    re.VERBOSE,
)
_NAME = re.compile(r"[\w.:$@%\\-]++")


def without_numbering(title: str) -> str:
    return _NUMBERING.sub("", title)


def without_parameters(title: str) -> str:
    return _PARAMETERS.sub("", title)


def names_of(part: Part) -> list[str]:
    """Its title without a number and, for an API entry, the names in its signature."""
    title = without_numbering(part.title)
    if part.is_definition or "`" in part.source or "(" in title:
        return [title, *_NAME.findall(_PLACEHOLDER.sub(" ", without_parameters(title)))]
    return [title]
