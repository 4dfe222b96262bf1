"""The members of a YAML mapping, list or stream, by indentation alone, so that a template's are found too."""

import re
from collections.abc import Iterator

from reader._markdown.keys.member import Member, whole_file

_CONTENT = re.compile(
    r"""
    ^(?P<indent>[ ]*+)
    (?! \t*+(?:\#|\r?$) | %[A-Z] | ---(?:\s|$) )    # not a comment, a directive or a document's start
    (?! \{[{%] )                                    # nor a template's line
    """,
    re.MULTILINE | re.VERBOSE,
)
_DOCUMENT = re.compile(r"^---(?=\s|$)", re.MULTILINE)
_KEY = re.compile(
    r"""
    (?: [&!]\S*+ [ ]++ )*+                                  # an anchor or a tag
    (?: "(?P<double> (?:[^"\\\n]|\\.)*+ )"
      | '(?P<single> (?:[^'\n]|'')*+ )'
      | (?P<plain> [^\s\#\[{"'|>] (?: [^:\#\n] | :(?=\S) | (?<=\S)\# )*+ ) )
    [ ]*+ : (?=\s|$) [ \t]*+
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"-(?:[ ]++|(?=\s|$))")
_NO_VALUE_ON_LINE = re.compile(
    r"""
    [ \t]*+ (?: [&!]\S*+ [ \t]*+ )*+    # at most an anchor or a tag
    (?: \#[^\n]*+ )? \r?\n              # and a comment
    """,
    re.VERBOSE,
)
_SCALAR = re.compile(
    r"""
      "(?P<double>[^"\n]*+)" | '(?P<single>[^'\n]*+)'
    | (?P<plain> [^\s\#\[{|>&*] (?: [^\#\r\n] | (?<=\S)\# )*+ )
    """,
    re.VERBOSE,
)
_INDENT = re.compile(r"[ ]*+")


def yaml_members(holder: Member, text: str) -> Iterator[Member]:
    if holder == whole_file(text) and len(documents := _documents(text)) > 1:
        return iter(documents)
    line_start = _line_start(text, holder.value)
    if line_start == holder.value:
        content = _CONTENT.search(text, holder.value, holder.end)
        return _block_members(text, content.end(), holder.end) if content else iter(())
    # Only an item's dash may have the first member on its own line.
    return _block_members(text, holder.value, holder.end) if holder.is_item else iter(())


def yaml_scalar(member: Member, text: str) -> str:
    """Its value, if that stands on the key's line."""
    found = _SCALAR.match(text, member.value, member.end)
    return _unquoted(found) if found else ""


def _unquoted(found: re.Match[str]) -> str:
    if found["plain"]:
        return found["plain"].rstrip()
    return found["single"].replace("''", "'") if found["single"] else (found["double"] or "").replace('\\"', '"')


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _documents(text: str) -> list[Member]:
    starts = [0, *(found.start() for found in _DOCUMENT.finditer(text) if found.start())]
    spans = [span for span in zip(starts, [*starts[1:], len(text)], strict=True) if _CONTENT.search(text, *span)]
    return [Member(str(index), start, end, start, is_item=True) for index, (start, end) in enumerate(spans)]


def _block_members(text: str, first: int, end: int) -> Iterator[Member]:
    """They begin in the column where the `first` one does."""
    line_start = _line_start(text, first)
    is_list = _ITEM.match(text, first, end) is not None
    opening = (_ITEM if is_list else _KEY).match(text, first, end)
    later = _later_openings(text, first, end, is_list)
    follows_dash = bool(text[line_start:first].strip())
    start, index = first if follows_dash else _with_comments(text, line_start), 0
    while opening:
        following = next(later, None)
        stop = _with_comments(text, _line_start(text, following.start())) if following else end
        value = _NO_VALUE_ON_LINE.match(text, opening.end(), stop) or opening
        yield Member(str(index) if is_list else _unquoted(opening), start, stop, value.end(), is_list)
        opening, start, index = following, stop, index + 1


def _later_openings(text: str, first: int, end: int, is_list: bool) -> Iterator[re.Match[str]]:
    """The dashes or keys below the `first` one, in its column."""
    in_column = re.compile(rf"\n[ ]{{{first - _line_start(text, first)}}}(?=[^\s#])")
    for line in in_column.finditer(text, first, end):
        dash = _ITEM.match(text, line.end(), end)
        # A list may stand in the column of its key, so among keys a dash opens nothing.
        if opening := (dash if is_list else not dash and _KEY.match(text, line.end(), end)):
            yield opening


def _with_comments(text: str, line_start: int) -> int:
    """The comments directly above a key explain it. One that is indented further ends the value before."""
    indent = _INDENT.match(text, line_start)
    comment = f"{indent[0] if indent else ''}#"
    while line_start and text.startswith(comment, above := _line_start(text, line_start - 1)):
        line_start = above
    return line_start
