"""Folds the parts of an `allOf`, and a reference that a schema adds to, into one schema."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.values import Node, as_list, as_node, as_text, as_texts, literal

ALSO = " also"
"""In a merged schema, the key of the conditions that could not be folded in, and that hold beside it."""

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_TIGHTER: dict[str, Callable[..., Any]] = {**dict.fromkeys(_LOWER_BOUNDS, max), **dict.fromkeys(_UPPER_BOUNDS, min)}
_NOT_FOLDED = ("$ref", "oneOf", "anyOf", "pattern", "multipleOf", "not", "contains")
_CONDITIONAL = ("if", "then", "else")


class SchemaMerger:
    def __init__(self, api: ApiDescription) -> None:
        self._api = api
        self._merged: dict[int, Node] = {}
        self._kept_alive: list[Node] = []
        """Schemas are known by their ids, which Python reuses."""

    def merge(self, schema: Node) -> Node:
        target = self._api.target(as_text(schema["$ref"])) if "$ref" in schema else None
        if "allOf" not in schema and not isinstance(target, dict):
            return schema
        if id(schema) in self._merged:
            return self._merged[id(schema)]
        own = {key: each for key, each in schema.items() if key != "allOf" and (key != "$ref" or target is None)}
        self._kept_alive.append(schema)
        self._merged[id(schema)] = own  # What a part sees of it, if that part leads back here.
        merged: Node = {}
        for part in (target, *as_list(schema.get("allOf"))):
            if isinstance(part, dict):
                self._fold(merged, self.merge(part))
        self._fold(merged, own)
        self._merged[id(schema)] = merged
        return merged

    def _fold(self, merged: Node, part: Node) -> None:
        values = [*merged.values(), *part.values()]
        self._api.spend(steps=sum(len(each) if isinstance(each, dict | list) else 1 for each in values))
        apart = [key for key in _NOT_FOLDED if key in part and merged.get(key, part[key]) is not part[key]]
        if "if" in merged:
            apart += [key for key in _CONDITIONAL if key in part]
        for key, value in part.items():
            if key not in apart:
                merged[key] = _both(key, merged[key], value) if key in merged else value
        if apart:
            merged[ALSO] = [*as_list(merged.get(ALSO)), {key: part[key] for key in apart}]


def _both(keyword: str, earlier: Any, later: Any) -> Any:
    """What `keyword` says where two parts have it. A value must satisfy both; of annotations, the later counts."""
    if earlier is later:
        return later
    if keyword in ("properties", "patternProperties"):
        first, second = as_node(earlier), as_node(later)
        differing = [name for name in second if name in first and first[name] is not second[name]]
        return first | second | {name: {"allOf": [first[name], second[name]]} for name in differing}
    if keyword in ("items", "additionalProperties") and isinstance(earlier, dict) and isinstance(later, dict):
        return {"allOf": [earlier, later]}
    if keyword == "required":
        return list(dict.fromkeys([*as_texts(earlier), *as_texts(later)]))
    if keyword == "enum":
        admitted = set(map(literal, as_list(earlier)))
        return [value for value in as_list(later) if literal(value) in admitted] or later
    if keyword == "type":
        return _common_types(as_texts(earlier), as_texts(later)) or later
    if keyword == ALSO:
        return [*as_list(earlier), *as_list(later)]
    if keyword in _TIGHTER:
        with suppress(ValueError, TypeError):
            return _TIGHTER[keyword](earlier, later, key=float)
    return later


def _common_types(first: list[str], second: list[str]) -> list[str]:
    common = [each for each in second if each in first]
    return common or (["integer"] if {"integer", "number"} <= {*first, *second} else [])
