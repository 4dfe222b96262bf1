"""The members of a JSON object or array. Comments and trailing commas, as in tsconfig.json, are stepped over."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from reader._markdown.keys.member import Member

# Values are only stepped over, so nothing is built from them.
_SKIPPER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len, strict=False)
_COMMENT = r"//[^\n]*+ | /\*.*?(?:\*/|\Z)"
_GAP = re.compile(rf"(?: [\s,]++ | {_COMMENT} )*+", re.VERBOSE | re.DOTALL)
_SPACE = re.compile(r"[\s,]*+")
_KEY = re.compile(r'(?P<quoted> "(?:[^"\\]++|\\.)*+" ) \s*+ : \s*+', re.VERBOSE)
_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+" | [\w.+-]++', re.VERBOSE)
_REST_OF_LINE = re.compile(r"(?:[ \t]*,)? (?: [ \t\r]*+ (?://[^\n]*+)? \n )?", re.VERBOSE)
_TOKEN = re.compile(
    rf"""
    (?P<opening>[\[{{]) | (?P<closing>[\]}}]) | "(?:[^"\\]++|\\.)*+"? | {_COMMENT}
    """,
    re.VERBOSE | re.DOTALL,
)
_SHORT_VALUE_CHARS = 2_000
_DEEPEST = 1_000


def json_members(holder: Member, text: str) -> Iterator[Member]:
    opening = _after(_GAP, text, holder.value)
    if not text.startswith(("{", "["), opening):
        return
    is_list, index, end = text[opening] == "[", 0, opening + 1
    # What stands before a fault can still be found.
    with suppress(ValueError):
        while not text.startswith(("}", "]"), value := _after(_GAP, text, end)):
            key = str(index)
            if not is_list:
                if not (found := _KEY.match(text, value)):
                    return
                key, value = _unquoted(found["quoted"]), found.end()
            start = _start_after(text, end)
            end = _after(_REST_OF_LINE, text, _value_end(text, value))
            yield Member(key, start, end, value, is_list)
            index += 1


def json_scalar(member: Member, text: str) -> str:
    """Its value, if that is a string or a number."""
    found = _SCALAR.match(text, member.value)
    with suppress(ValueError):
        if found and found[0] != "null":
            return _unquoted(found[0]) if found[0].startswith('"') else found[0]
    return ""


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    if not found:
        raise ValueError(at)
    return found.end()


def _unquoted(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    # An escape can spell half of a surrogate pair, which no encoder would accept later.
    return str(_SKIPPER.decode(string)).encode(errors="replace").decode()


def _start_after(text: str, previous_end: int) -> int:
    """A member starts with the comments above it, and with its indentation if it opens a line."""
    start = _after(_SPACE, text, previous_end)
    line_start = text.rfind("\n", previous_end - 1, start) + 1
    return line_start if line_start and not text[line_start:start].strip() else start


def _value_end(text: str, start: int) -> int:
    if not text.startswith(("{", "["), start):
        return _after(_SCALAR, text, start)
    # The parser is far quicker, but each time it fails it counts the lines above, so it gets only a slice.
    size = _SHORT_VALUE_CHARS
    while True:
        try:
            return start + _SKIPPER.raw_decode(text[start : start + size])[1]
        except json.JSONDecodeError as error:
            was_cut = error.msg.startswith("Unterminated") or error.pos > size - 10
            if not was_cut or start + size >= len(text):
                return _closing_bracket(text, start)
            size *= 8
        except RecursionError:
            return _closing_bracket(text, start)


def _closing_bracket(text: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`, or the end of a file that was cut short."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += bool(token["opening"]) - bool(token["closing"])
        if depth == 0:
            return token.end()
        if depth > _DEEPEST:
            raise ValueError(start)
    return len(text)
