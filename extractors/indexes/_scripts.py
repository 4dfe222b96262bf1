"""Data that is written as JavaScript. Nothing is run, and what is not plain data raises ValueError."""

import json
import re
from typing import Any

_STRING = re.compile(r"""\s*+(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u(?P<unit>[0-9a-fA-F]{4})|x(?P<byte>[0-9a-fA-F]{2})|(?P<character>\r\n|.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": "", "\r\n": ""}
_PARSE_CALL = re.compile(r"\s*+(?:JSON\.parse\(\s*+)?")
_STRING_OR_BARE_KEY = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?<=[{,])([\w$]++)(?=:)')


def string_at(script: str, start: int) -> str:
    """The value of the string literal that begins there."""
    if not (literal := _STRING.match(script, start)):
        raise ValueError("no string")
    return _ESCAPE.sub(_unescaped, literal[0].lstrip()[1:-1])


def value_at(script: str, start: int) -> Any:
    """The JSON that begins there, be it bare or the argument of `JSON.parse`."""
    opening = _PARSE_CALL.match(script, start)
    assert opening
    if "JSON" in opening[0]:
        return json.loads(string_at(script, opening.end()), strict=False)
    return json.JSONDecoder(strict=False).raw_decode(script, opening.end())[0]


def value_after(script: str, opening: str) -> Any:
    """The JSON that follows the first match of the pattern `opening`."""
    if not (found := re.search(opening, script)):
        raise ValueError("no such value")
    return value_at(script, found.end())


def with_quoted_keys(script: str) -> str:
    return _STRING_OR_BARE_KEY.sub(lambda found: found[1] or f'"{found[2]}"', script)


def _unescaped(escape: re.Match[str]) -> str:
    if character := escape["character"]:
        return _ESCAPED.get(character, character)
    return chr(int(escape["unit"] or escape["byte"], 16))
