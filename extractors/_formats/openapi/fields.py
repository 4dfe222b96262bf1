"""A table of fields: parameters, headers, or the properties of a schema."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extractors._formats.openapi.values import Node, as_list, as_node, as_text, as_texts, literal
from extractors._formats.writing import pipe_table
from extractors._markup import escape
from extractors.text import one_line, strip_invisible

_BOUNDS = {
    "minimum": "≥ {}",
    "exclusiveMinimum": "> {}",
    "maximum": "≤ {}",
    "exclusiveMaximum": "< {}",
    "multipleOf": "a multiple of {}",
    "minLength": "≥ {} characters",
    "maxLength": "≤ {} characters",
    "minItems": "≥ {} items",
    "maxItems": "≤ {} items",
    "minProperties": "≥ {} keys",
    "maxProperties": "≤ {} keys",
}
_CONDITIONS = ("not", "if", "then", "else", "contains", "propertyNames", "dependentRequired", "dependentSchemas")
_CONSTRAINTS = frozenset(
    [*_BOUNDS, *_CONDITIONS, "enum", "const", "pattern", "uniqueItems", "discriminator", "required"]
)
_PLAIN_NAME = re.compile(r"(?:[a-zA-Z0-9][a-zA-Z0-9_]*+|[-. ()$]|\[\](?!\())*+")
_LINE_BREAKS = re.compile(r"[ \t]*\n\s*")


class Field(NamedTuple):
    name: str
    type: str
    required: bool = False
    default: str = ""
    allowed: str = ""
    description: str = ""
    place: str = ""
    """Of a parameter: path, query, header or cookie."""

    @property
    def size(self) -> int:
        return 20 + len(self.name) + len(self.type) + len(self.default) + len(self.allowed) + len(self.description)


def field_table(fields: Sequence[Field], first_heading: str = "Field") -> str:
    """A column that is empty throughout is left out."""
    headings = (first_heading, "In", "Type", "Required", "Default", "Allowed", "Description")
    rows = [
        (
            field.name if _PLAIN_NAME.fullmatch(field.name) else escape(field.name),
            field.place,
            field.type,
            "yes" if field.required else "",
            field.default,
            field.allowed,
            field.description if field.description.isprintable() else _for_cell(field.description),
        )
        for field in fields
    ]
    used = [index for index, column in enumerate(zip(*rows, strict=True)) if any(column)]
    return pipe_table([[row[index] for index in used] for row in (headings, *rows)])


def _for_cell(prose: str) -> str:
    return _LINE_BREAKS.sub("\n", strip_invisible(prose))


def code(text: str) -> str:
    if not text.isprintable():
        text = one_line(text)
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def allowed_values(schema: Node) -> str:
    """All that narrows a value beyond its type."""
    if _CONSTRAINTS.isdisjoint(schema):
        return ""
    values = [schema["const"]] if "const" in schema else as_list(schema.get("enum"))
    found = [", ".join(code(literal(value, 200)) for value in values)] if values else []
    for keyword, wording in _BOUNDS.items():
        if bound := as_text(schema.get(keyword)):
            # Before 3.1, a flag beside the bound makes it exclusive.
            exclusive = f"exclusive{keyword.title()}"
            found.append((_BOUNDS[exclusive] if schema.get(exclusive) is True else wording).format(escape(bound)))
    if pattern := as_text(schema.get("pattern")):
        found.append(f"matches {code(pattern if pattern.isprintable() else literal(pattern))}")
    if schema.get("uniqueItems") is True:
        found.append("unique items")
    required = as_texts(as_list(schema.get("required")))
    if undescribed := [name for name in required if name not in as_node(schema.get("properties"))]:
        found.append(f"needs {', '.join(map(code, undescribed))}")
    found += [f"{keyword} {code(literal(schema[keyword]))}" for keyword in _CONDITIONS if keyword in schema]
    if discriminator := schema.get("discriminator"):
        found.append(f"told apart by {code(literal(discriminator))}")
    return "; ".join(found)
