"""Reads a description in which any value may be missing or of another type, and writes values as JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from extractors._formats.openapi.loading import Number

Node = dict[str, Any]

_ONE_LINE = 80
_encode = json.JSONEncoder(ensure_ascii=False).encode
_NEEDS_QUOTES = re.compile(
    r"""
      \A[ ] | [ ]\Z | \A\Z | ,                                # its ends would not show
    | \A (?: true | false | null | -?\d++(?:\.\d++)? ) \Z     # it would read as another type
    """,
    re.VERBOSE,
)


def as_node(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def as_texts(value: Any) -> list[str]:
    return [text for each in (value if isinstance(value, list) else [value]) if (text := as_text(each))]


def literal(value: Any, most: int = 2_000) -> str:
    """A value on one line. Text stands bare unless that would hide where it ends, or that it is text."""
    if isinstance(value, str) and value.isprintable() and not _NEEDS_QUOTES.search(value):
        return value
    return as_json(value, most, indent=None)[0]


def as_json(value: Any, most: int, indent: str | None = "") -> tuple[str, bool]:
    """Up to about `most` characters of `value`, and whether that is all. Aliases can make a value endless."""
    written: list[str] = []
    size = 0
    for piece in _pieces(value, indent):
        if size > most or len(piece) > 2 * most:
            return "".join(written) + "…", False
        written.append(piece)
        size += len(piece)
    return "".join(written), True


def _pieces(value: Any, indent: str | None) -> Iterator[str]:
    if not isinstance(value, dict | list):
        yield value if isinstance(value, Number) else _encode(value)
        return
    if indent is not None and (flat := as_json(value, _ONE_LINE, indent=None))[1]:
        yield flat[0]
        return
    if indent is None:
        inner, after_opening, separator, before_closing = None, "", ", ", ""
    else:
        inner = f"{indent} "
        after_opening, separator, before_closing = f"\n{inner}", f",\n{inner}", f"\n{indent}"
    is_object = isinstance(value, dict)
    yield ("{" if is_object else "[") + after_opening
    for index, entry in enumerate(value):
        yield (separator if index else "") + (f"{_encode(entry)}: " if is_object else "")
        yield from _pieces(value[entry] if isinstance(value, dict) else entry, inner)
    yield before_closing + ("}" if is_object else "]")
