"""Flattens schemas into fields. One that is large or holds itself gets a section of its own, and is named instead."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.fields import Field, allowed_values, code
from extractors._formats.openapi.values import Node, as_list, as_node, as_text, as_texts, literal
from extractors._markup import escape

_DEEPEST = 25
_ANYTHING: Node = {}
_MOST_BRIEF_CHARS = 80
_MOST_SHARED_CHARS = 600
_MOST_NESTED_CHARS = 2_500
_FLAGS = {"deprecated": "deprecated", "readOnly": "read-only", "writeOnly": "write-only"}
_STRUCTURE = frozenset(
    ["properties", "additionalProperties", "patternProperties", "items", "prefixItems", "allOf", "oneOf", "anyOf"]
)
_MARKS = ("nullable", "x-nullable", *_FLAGS)
_ANNOTATIONS = ("description", "default", *_MARKS)


class Shape(NamedTuple):
    """A schema, flattened. The names of its fields go on from that of whatever holds it: `.id`, `[]`, `[].id`."""

    own: Field
    fields: list[Field]
    size: int


class Schemas:
    def __init__(self, api: ApiDescription) -> None:
        self._api = api
        # Schemas are known by their ids, so those that were made on the way must be kept alive.
        self._seen: list[Node] = []
        self._shapes: dict[int, Shape] = {}
        self._merged: dict[int, Node] = {}
        self._open: set[int] = set()
        self._names: dict[int, str] = {}
        self._taken: set[str] = set()
        self._uses: dict[int, int] = {}
        self._sectioned: set[int] = set()
        self._waiting: deque[Node] = deque()
        holder = "#/definitions" if api.is_swagger else "#/components/schemas"
        self._declared = [schema for schema in as_node(api.target(holder)).values() if isinstance(schema, dict)]
        for name, schema in as_node(api.target(holder)).items():
            if isinstance(schema, dict):
                self._name(schema, name)
                self._uses[id(schema)] = api.uses[f"{holder}/{name}"]

    def whole(self, value: Any, hint: str) -> Shape:
        """With its own fields, however many they are. `hint` names those of its parts that have no name."""
        schema, beside = self._dereference(value)
        shape = self._shape(schema, hint)
        return shape._replace(own=self._annotated(shape.own, beside))

    def nested(self, value: Any, hint: str, *, brief: bool = False) -> Shape:
        """With its fields if they are few, and otherwise with the name of its section as its type.

        `brief` is for an error, whose shape is the same for most calls.
        """
        schema, beside = self._dereference(value)
        key = id(schema)
        if key not in self._shapes and (key in self._open or len(self._open) > _DEEPEST):
            return Shape(self._annotated(Field("", self._section(schema, hint)), beside), [], 0)
        shape = self._shape(schema, hint)
        own = self._annotated(shape.own, beside)
        is_shared = self._uses.get(key, 0) > 1
        most = (_MOST_BRIEF_CHARS if brief else _MOST_SHARED_CHARS) if is_shared else _MOST_NESTED_CHARS
        if shape.size + len(own.allowed) <= most and key not in self._sectioned:
            return shape._replace(own=own) if beside else shape
        nullable = " or null" if own.type.endswith(" or null") else ""
        return Shape(own._replace(type=self._section(schema, hint) + nullable, allowed=""), [], 0)

    def top_level_names(self, value: Any) -> list[str]:
        """Of an object's fields, or of those of an array's items."""
        schema = self._merge(self._dereference(value)[0])
        if "items" in schema:
            schema = self._merge(self._dereference(schema["items"])[0])
        return list(as_node(schema.get("properties")))

    def sections(self) -> Iterator[tuple[str, Shape]]:
        """Every declared schema, and the others that were named in place of being shown."""
        for schema in self._declared:
            self._section(schema, "")
        while self._waiting:
            schema = self._waiting.popleft()
            name = self._names[id(schema)]
            yield name, self._shape(schema, name)

    def _name(self, schema: Node, wanted: str) -> str:
        if id(schema) not in self._names:
            name = wanted[-100:] or "unnamed"
            name = f"{name} {len(self._names)}" if name.lower() in self._taken else name
            self._names[id(schema)] = name
            self._taken.add(name.lower())
        return self._names[id(schema)]

    def _section(self, schema: Node, hint: str) -> str:
        if id(schema) not in self._sectioned:
            self._sectioned.add(id(schema))
            self._waiting.append(schema)
        return f"Schema {escape(self._name(schema, hint))}"

    def _dereference(self, value: Any) -> tuple[Node, Node]:
        """The schema itself, and what was said beside the references that lead to it."""
        schema, beside = as_node(value), Node()
        if schema and "$ref" not in schema and "allOf" not in schema:
            return schema, beside
        for _ in range(_DEEPEST):
            parts = as_list(schema.get("allOf"))
            target = self._api.target(as_text(schema["$ref"])) if "$ref" in schema else None
            # Before 3.1, a lone `allOf` is the only way to say something beside a reference.
            inner = target if target is not None else parts[0] if len(parts) == 1 else None
            said = {key: each for key, each in schema.items() if key in _ANNOTATIONS} if inner is not None else {}
            if not isinstance(inner, dict) or _says_more(schema, "$ref" if target is not None else "allOf"):
                break
            if target is not None and id(inner) not in self._names:
                self._uses[id(inner)] = self._api.uses[as_text(schema["$ref"])]
                self._name(inner, unquote(as_text(schema["$ref"]).rpartition("/")[2]))
            schema, beside = inner, said | beside
        return schema or _ANYTHING, beside

    def _annotated(self, own: Field, beside: Node) -> Field:
        if not beside:
            return own
        return own._replace(
            type=_with_flags(own.type, beside),
            default=code(literal(beside["default"])) if "default" in beside else own.default,
            description=self._api.prose(beside.get("description")) or own.description,
        )

    def _merge(self, schema: Node, depth: int = 0) -> Node:
        """`schema` with its `allOf`, and a reference that it adds to, folded in."""
        target = self._api.target(as_text(schema["$ref"])) if "$ref" in schema else None
        if "allOf" not in schema and not isinstance(target, dict):
            return schema
        if id(schema) in self._merged:
            return self._merged[id(schema)]
        own = {key: each for key, each in schema.items() if key != "allOf" and (key != "$ref" or target is None)}
        self._seen.append(schema)
        self._merged[id(schema)] = own  # What a part sees of it, if that part leads back here.
        if depth > 4 * _DEEPEST:
            raise RecursionError
        merged: Node = {}
        parts = [part for part in (target, *as_list(schema.get("allOf"))) if isinstance(part, dict)]
        for part in [*(self._merge(part, depth + 1) for part in parts), own]:
            self._fold(merged, part)
        self._merged[id(schema)] = merged
        return merged

    def _fold(self, merged: Node, part: Node) -> None:
        self._api.spend(steps=len(part) + len(as_node(part.get("properties"))) + len(as_list(part.get("required"))))
        for key, value in part.items():
            if key == "properties":
                properties = merged.setdefault(key, {})
                for name, schema in as_node(value).items():
                    same = properties.get(name, schema)
                    properties[name] = schema if same is schema else {"allOf": [same, schema]}
            elif key == "required":
                merged[key] = list(dict.fromkeys([*merged.get(key, ()), *as_texts(value)]))
            elif key in ("$ref", "oneOf", "anyOf") and merged.get(key, value) is not value:
                # Each holds beside the other, so neither may replace it.
                merged["and"] = [*as_list(merged.get("and")), {key: value}]
            else:
                merged[key] = value

    def _shape(self, schema: Node, hint: str) -> Shape:
        key = id(schema)
        if key not in self._shapes:
            self._seen.append(schema)
            self._open.add(key)
            self._shapes[key] = self._flatten(self._merge(schema), self._names.get(key, hint))
            self._open.discard(key)
        return self._shapes[key]

    def _flatten(self, schema: Node, name: str) -> Shape:
        types = as_texts(schema.get("type"))
        kind = " or ".join([each if each.isalpha() else escape(each) for each in types])
        if form := as_text(schema.get("format")):
            kind = f"{kind} ({escape(form)})".strip()
        allowed, fields = allowed_values(schema), list[Field]()
        description = self._api.prose(schema.get("description"))
        if not _STRUCTURE.isdisjoint(schema):
            fields = list(self._properties(schema, name))
            kind = kind or ("object" if fields else "")
            if isinstance(schema.get("items"), dict):
                items = self.nested(schema["items"], f"{name} item")
                others = [f" or {escape(each)}" for each in types if each != "array"]
                listed = f"({items.own.type})" if " or " in items.own.type else items.own.type
                kind = f"array of {listed}{''.join(others)}"
                allowed = "; ".join(filter(None, [allowed, items.own.allowed and f"each {items.own.allowed}"]))
                description = description or items.own.description
                fields += _under("[]", items.fields)
            for keyword in ("oneOf", "anyOf"):
                if options := as_list(schema.get(keyword)):
                    union, more = self._options(options, keyword, name)
                    fields += more
                    kind = union if kind in ("", union) else kind if union == "any" else f"{kind}: {union}"
        if unresolved := self._api.unresolved(schema):
            kind = f"{kind} and {unresolved}" if kind else unresolved
        for condition in as_list(schema.get("and")):
            also = self.nested(condition, f"{name} also")
            fields += [also.own._replace(name=" (also)"), *also.fields]
        default = code(literal(schema["default"])) if "default" in schema else ""
        own = Field("", _with_flags(kind or "any", schema), False, default, allowed, description)
        size = sum(field.size for field in fields)
        self._api.spend(own.size + size // 10)
        return Shape(own, fields, size)

    def _properties(self, schema: Node, holder: str) -> Iterator[Field]:
        required = set(as_texts(schema.get("required")))
        parts = [(f".{name}", part, name in required) for name, part in as_node(schema.get("properties")).items()]
        parts += [(f".(key like {key})", part, False) for key, part in as_node(schema.get("patternProperties")).items()]
        if as_node(schema.get("additionalProperties")):
            parts.append((".(any key)", schema["additionalProperties"], False))
        in_order = as_list(schema.get("prefixItems")) or as_list(schema.get("items"))
        parts += [(f"[{index}]", part, False) for index, part in enumerate(in_order)]
        for step, part, is_required in parts:
            own, fields, _ = self.nested(part, holder + step)
            yield Field(step, own.type, is_required, own.default, own.allowed, own.description)
            yield from _under(step, fields)

    def _options(self, options: list[Any], keyword: str, holder: str) -> tuple[str, list[Field]]:
        """Words for a choice between schemas, and the fields that tell them apart if their types do not."""
        shapes = [self.nested(option, f"{holder} option {number}") for number, option in enumerate(options, 1)]
        demands = [as_texts(as_node(option).get("required")) for option in options]
        if not any(shape.fields or shape.own.allowed or shape.own.description for shape in shapes) and not any(demands):
            return " or ".join(dict.fromkeys(shape.own.type for shape in shapes)), []
        fields = []
        for number, (option, shape, demanded) in enumerate(zip(options, shapes, demands, strict=True), 1):
            schema, own = self._dereference(option)[0], shape.own
            title = self._names.get(id(schema)) or as_text(schema.get("title"))
            if title and not own.type.startswith("Schema "):
                own = own._replace(type=f"{own.type}: {escape(title)}")
            if lacking := [name for name in demanded if name not in as_node(schema.get("properties"))]:
                own = own._replace(allowed=f"needs {', '.join(map(code, lacking))}. {own.allowed}".rstrip(". "))
            fields += [own._replace(name=f" (option {number})"), *_under(f" (option {number})", shape.fields)]
        return f"{'one' if keyword == 'oneOf' else 'any'} of {len(options)} options", fields


def _says_more(schema: Node, keyword: str) -> bool:
    """Whether something beside `keyword` changes which values the schema admits."""
    others = schema.keys() - {keyword}
    return not _STRUCTURE.isdisjoint(others) or "required" in others or bool(others and allowed_values(schema))


def _under(step: str, fields: list[Field]) -> list[Field]:
    return [Field(step + field.name, *field[1:]) for field in fields]


def _with_flags(kind: str, schema: Node) -> str:
    if schema.keys().isdisjoint(_MARKS):
        return kind
    if (schema.get("nullable") is True or schema.get("x-nullable") is True) and not kind.endswith("null"):
        kind += " or null"
    return ", ".join([kind, *(word for key, word in _FLAGS.items() if schema.get(key) is True and word not in kind)])
