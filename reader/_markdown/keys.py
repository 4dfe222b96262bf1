"""The keys of a JSON or YAML text, with the stretch that each takes up. The text is scanned one level at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_LONGEST_NAME = 60

# Values are only stepped over, so nothing is built from them.
_SKIPPER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len, strict=False)
_JSON_SPACE = re.compile(r"\s*")
_JSON_COLON = re.compile(r"\s*:\s*")
_JSON_END = re.compile(r"(?:[ \t]*,)?(?:[ \t\r]*\n)?")
_JSON_BETWEEN = re.compile(r"[\s,]*")

_YAML_CONTENT = re.compile(
    r"""
    ^(?P<indent>[ ]*+)
    (?! \# | \r?$ | %[A-Z] | ---(?:\s|$) )    # not a comment, a directive or a document's start
    """,
    re.MULTILINE | re.VERBOSE,
)
_YAML_DOCUMENT = re.compile(r"^---(?=\s|$)", re.MULTILINE)
_YAML_KEY = re.compile(
    r"""
    (?: [&!]\S*+ [ ]++ )*+                    # an anchor or a tag
    (?: "(?P<double>[^"\n]*+)" | '(?P<single>[^'\n]*+)' | (?P<plain> [^\s\#\[{"'|>] (?:[^:\n]|:(?=\S))*+ ) )
    [ ]*+ : (?=\s|$)
    """,
    re.VERBOSE,
)
_YAML_ITEM = re.compile(r"-(?:[ ]++|(?=\s|$))")
_YAML_NO_VALUE = re.compile(r"[ \t]*+(?:[&!]\S*+[ \t]*+)*+(?:#[^\n]*+)?\r?\n")
_NAME = re.compile(
    r"""
    (?<![\w-]) "?(?:name|id|title)"? [ ]*+ : [ ]*+
    ["']? (?P<name>[\w@/.:+-][\w@/.:+ -]*+)
    """,
    re.VERBOSE,
)


class Member(NamedTuple):
    """A key with its value, or an item of a list."""

    key: str
    start: int
    end: int
    value: int | None
    """Where to look for members of its own."""
    is_item: bool = False

    def title(self, text: str) -> str:
        """An item has its index, and its own name if one stands near its start."""
        named = (
            self.is_item and self.value is not None and _NAME.search(text, self.value, min(self.end, self.value + 150))
        )
        return f"{self.key}: {named['name'].strip()[:_LONGEST_NAME]}" if named else self.key


def whole_file(text: str) -> Member:
    return Member("", 0, len(text), 0)


def members_of(holder: Member, text: str, notation: str) -> Iterator[Member]:
    if holder.value is None:
        return
    if notation == "json":
        # What stands before a fault can still be found.
        with suppress(ValueError, RecursionError):
            yield from _json_members(text, holder.value)
    elif holder == whole_file(text) and not holder.is_item and len(documents := _yaml_documents(text)) > 1:
        yield from documents
    else:
        yield from _yaml_members(text, holder.value, holder.end)


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    if not found:
        raise ValueError(at)
    return found.end()


def _json_members(text: str, at: int) -> Iterator[Member]:
    at = _after(_JSON_SPACE, text, at)
    if not text.startswith(("{", "["), at):
        return
    is_list, index, end = text[at] == "[", 0, at + 1
    while not text.startswith(("}", "]"), start := _after(_JSON_BETWEEN, text, end)):
        key, value = str(index), start
        if not is_list:
            key, after_key = _SKIPPER.raw_decode(text, start)
            value = _after(_JSON_COLON, text, after_key)
        line_start = text.rfind("\n", max(end - 1, 0), start) + 1
        if line_start and not text[line_start:start].strip():
            start = line_start
        end = _after(_JSON_END, text, _SKIPPER.raw_decode(text, value)[1])
        yield Member(str(key), start, end, value if text[value] in "{[" else None, is_list)
        index += 1


def _yaml_documents(text: str) -> list[Member]:
    starts = [0, *(found.start() for found in _YAML_DOCUMENT.finditer(text) if found.start())]
    spans = [span for span in zip(starts, [*starts[1:], len(text)], strict=True) if _has_content(text, *span)]
    return [Member(str(index), start, end, start, is_item=True) for index, (start, end) in enumerate(spans)]


def _has_content(text: str, start: int, end: int) -> bool:
    return _YAML_CONTENT.search(text, start, end) is not None


def _yaml_members(text: str, start: int, end: int) -> Iterator[Member]:
    """Members begin on the lines that are indented as the first one is. An item's first may follow its dash."""
    line_start = text.rfind("\n", 0, start) + 1
    if start == line_start:
        if not (content := _YAML_CONTENT.search(text, start, end)):
            return
        line_start, start = content.span()
    is_list = _YAML_ITEM.match(text, start, end) is not None
    opening = _YAML_ITEM if is_list else _YAML_KEY
    next_line = re.compile(rf"\n[ ]{{{start - line_start}}}(?=[^\s#])")
    found, index = opening.match(text, start, end), 0
    begins = start if text[line_start:start].strip() else _with_comments(text, line_start)
    while found:
        following, ends = None, end
        for line in next_line.finditer(text, found.end(), end):
            # A list may stand at the indentation of its key.
            if (is_list or not _YAML_ITEM.match(text, line.end())) and (
                following := opening.match(text, line.end(), end)
            ):
                ends = _with_comments(text, line.start() + 1)
                break
        bare = _YAML_NO_VALUE.match(text, found.end(), ends)
        if is_list:
            yield Member(str(index), begins, ends, bare.end() if bare else found.end(), is_item=True)
        else:
            key = found["double"] or found["single"] or (found["plain"] or "").rstrip()
            yield Member(key, begins, ends, bare.end() if bare else None)
        found, begins, index = following, ends, index + 1


def _with_comments(text: str, line_start: int) -> int:
    """The comments directly above a key explain it. One that is indented further ends the value before."""
    indent = _after(_JSON_SPACE, text, line_start) - line_start
    while line_start:
        above = text.rfind("\n", 0, line_start - 1) + 1
        if not text.startswith(" " * indent + "#", above):
            break
        line_start = above
    return line_start
