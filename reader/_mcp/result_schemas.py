"""JSON Schemas of results, derived from the results' own classes. The HTTP API and Pi's tools publish them."""

from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

Schema = dict[str, Any]

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def result_schema(result: Any) -> Schema:
    """The keys that a class of results always has. Others appear when they have something to say."""
    return record(**properties_of(result, *result.ALWAYS_IN_JSON))


def properties_of(owner: type, *names: str) -> dict[str, Schema]:
    hints = get_type_hints(owner)
    return {name: _schema(hints[name]) for name in names}


def record(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _schema(hint: Any) -> Schema:
    if get_origin(hint) is UnionType:
        return {"type": [_JSON_TYPES[member] for member in get_args(hint)]}
    if get_origin(hint) is tuple:
        return array(_schema(get_args(hint)[0]))
    if hasattr(hint, "_fields"):
        return record(**properties_of(hint, *hint._fields))
    return {"type": _JSON_TYPES[hint]}
