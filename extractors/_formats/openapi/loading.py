"""JSON or YAML as plain values. A number keeps its spelling, so that version 1.10 does not become 1.1."""

import json
import re
from dataclasses import dataclass
from typing import Any

from extractors._errors import TooComplex, Unreadable

MAX_DEPTH = 200
MAX_MERGED_KEYS = 1_000_000

_CONSTANTS = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", ""), None),
}
_NUMBER = re.compile(r"[-+]? (?: \d+ (?:\.\d*)? | \.\d+ ) (?:[eE][-+]?\d+)?", re.VERBOSE | re.ASCII)


class Number(str):
    __slots__ = ()


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number, strict=False)


def load_json(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON (line {error.lineno}, column {error.colno})") from None
    except RecursionError:
        raise TooComplex("it is nested too deeply") from None


def load_json_at(script: str, start: int) -> Any:
    """The JSON value that starts inside a script, or None."""
    try:
        return _DECODER.raw_decode(script, start)[0]
    except (ValueError, RecursionError):
        return None


def load_yaml(text: str) -> Any:
    """The first document, by YAML 1.2's rules, as OpenAPI asks: `NO` and `2024-01-01` are text.

    It is built from the parser's events, so no tag is ever run, and an alias is the very value that it names.
    """
    import yaml

    builder = _YamlBuilder()
    try:
        for event in yaml.parse(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):
            if isinstance(event, yaml.ScalarEvent):
                builder.scalar(event.value, is_plain=event.implicit[0], anchor=event.anchor)
            elif isinstance(event, yaml.CollectionStartEvent):
                builder.open({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                builder.close()
            elif isinstance(event, yaml.AliasEvent):
                builder.alias(event.anchor or "")
            elif isinstance(event, yaml.DocumentEndEvent):
                break
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" (line {mark.line + 1}, column {mark.column + 1})" if mark else ""
        raise Unreadable(f"it is not valid YAML{place}") from None
    return builder.document


@dataclass(slots=True)
class _Collection:
    values: Any
    anchor: str | None
    key: str | None = None
    """In a mapping, the key whose value comes next."""


class _YamlBuilder:
    def __init__(self) -> None:
        self._documents: list[Any] = []
        self._open = [_Collection(self._documents, None)]
        self._anchors: dict[str, Any] = {}
        self._merges_left = MAX_MERGED_KEYS

    @property
    def document(self) -> Any:
        return self._documents[0] if self._documents else None

    def scalar(self, text: str, *, is_plain: bool, anchor: str | None) -> None:
        holder = self._open[-1]
        is_key = holder.key is None and isinstance(holder.values, dict)
        if is_key or not is_plain:
            self._add(text, anchor)
        else:
            self._add(Number(text) if _NUMBER.fullmatch(text) else _CONSTANTS.get(text, text), anchor)

    def open(self, values: Any, anchor: str | None) -> None:
        if len(self._open) > MAX_DEPTH:
            raise TooComplex("it is nested too deeply")
        self._open.append(_Collection(values, anchor))

    def close(self) -> None:
        # An anchor counts only once its value is whole, so no value can hold itself.
        closed = self._open.pop()
        self._add(closed.values, closed.anchor)

    def alias(self, anchor: str) -> None:
        if anchor not in self._anchors:
            raise Unreadable(f"its alias *{anchor[:40]} names nothing that stands before it")
        self._add(self._anchors[anchor], None)

    def _add(self, value: Any, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = value
        holder = self._open[-1]
        if isinstance(holder.values, list):
            holder.values.append(value)
        elif holder.key is None:
            holder.key = value if isinstance(value, str) else ""
        else:
            if holder.key == "<<" and isinstance(value, dict | list):
                self._merge(holder.values, value if isinstance(value, list) else [value])
            else:
                holder.values[holder.key] = value
            holder.key = None

    def _merge(self, mapping: dict[str, Any], sources: list[Any]) -> None:
        for source in sources:
            entries = source if isinstance(source, dict) else {}
            self._merges_left -= len(entries) + 1
            if self._merges_left < 0:
                raise TooComplex("its aliases merge too many keys")
            for key, value in entries.items():
                mapping.setdefault(key, value)
