"""Dataclass fields that describe and check themselves.

Options and settings are declared once with `declare`. Flags, tool schemas, the HTTP API and the reference
tables in the docs all come from `describe`.
"""

import dataclasses
import math
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

T = TypeVar("T")

_TRUTHS = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", tuple: "array", Mapping: "object"}
_UNITS: dict[object, str] = {str: " characters", tuple: " items", Mapping: " entries"}
_WANTED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    tuple: "a list of texts",
    Mapping: "a table of names and texts",
}


def declare(default: T, help: str, *, least: float | None = None, most: float | None = None, **marks: Any) -> T:
    """A field with its help and bounds (of length, for texts and lists). `marks` are free for its owner's use."""
    metadata = {"help": help, "least": least, "most": most, "marks": marks}
    return dataclasses.field(default_factory=lambda: default, metadata=metadata)


class Declared(NamedTuple):
    name: str
    type: type
    choices: tuple[str, ...]
    default: Any
    help: str
    least: float | None
    most: float | None
    marks: Mapping[str, Any]
    is_usually_one: bool = False
    """A list of texts that is declared to be a single text too."""

    def schema(self) -> dict[str, Any]:
        if self.is_usually_one:
            return one_or_many(self.help)
        schema: dict[str, Any] = {"type": _JSON_TYPES[self.type], "description": self.help}
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.type is tuple:
            schema["items"] = {"type": "string"}
        return schema

    def check(self, value: object) -> Any:
        """`value` in the field's type, read from text if need be. Raises ValueError, saying what is wanted."""
        try:
            checked = _convert(value, self.type)
        except (ValueError, KeyError):
            raise ValueError(f"must be {_WANTED[self.type]}, not {_shown(value, self)}") from None
        if self.choices:
            checked = checked.lower().replace("-", "_")
            if checked not in self.choices:
                raise ValueError(f"must be one of {', '.join(self.choices)}, not {_shown(value, self)}")
        unit = _UNITS.get(self.type, "")
        size = len(checked) if unit else checked
        if self.least is not None and size < self.least:
            raise ValueError(f"must be at least {self.least:,}{unit}, not {size:,}")
        if self.most is not None and size > self.most:
            raise ValueError(f"must be at most {self.most:,}{unit}, not {size:,}")
        return checked


@cache
def describe(owner: type) -> dict[str, Declared]:
    """The fields of a dataclass that were made with `declare`, by name."""
    described = {}
    for field in dataclasses.fields(owner):
        if not field.metadata or field.default_factory is dataclasses.MISSING:
            continue
        hint: Any = field.type
        others: list[Any] = []
        if typing.get_origin(hint) in (typing.Union, types.UnionType):
            hint, *others = typing.get_args(hint)
        choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
        kind = str if choices else typing.get_origin(hint) or hint
        described[field.name] = Declared(
            field.name, kind, choices, field.default_factory(), **field.metadata, is_usually_one=str in others
        )
    return described


def one_or_many(description: str) -> dict[str, Any]:
    """The schema of a text or a list of texts. Vertex refuses a tool that has any key beside `anyOf`."""
    return {"anyOf": [{"type": "string", "description": description}, {"type": "array", "items": {"type": "string"}}]}


def nearest(name: str, known: typing.Iterable[str]) -> str:
    """A sentence that offers the known name most like a misspelt one, or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(name, names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(names)}."


def _shown(value: object, field: Declared) -> str:
    return f"a {type(value).__name__}" if field.marks.get("secret") else repr(value)[:60]


def _convert(value: object, kind: type) -> Any:
    if kind is bool and isinstance(value, bool | int | str):
        return _TRUTHS[str(value).strip().lower()]
    if kind in (int, float) and isinstance(value, int | float | str) and not isinstance(value, bool):
        number = float(str(value))
        if math.isfinite(number) and (kind is float or number.is_integer()):
            return kind(number)
    if kind is str and isinstance(value, str):
        return value
    if kind is tuple:
        items = (value,) if isinstance(value, str) else value
        if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
            return tuple(items)
    if kind is Mapping and isinstance(value, Mapping) and all(isinstance(s, str) for p in value.items() for s in p):
        return dict(value)
    raise ValueError(value)
