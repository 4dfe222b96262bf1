"""Flattens schemas into fields. One that is large or holds itself gets a section of its own, and is named instead."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.fields import Field, allowed_values, code
from extractors._formats.openapi.merging import ALSO, SchemaMerger
from extractors._formats.openapi.sections import SchemaSections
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
_SIMPLE_KEYWORDS = ("type", "format", "description", *_MARKS)
_SIMPLE_OR_UNUSED = frozenset([*_SIMPLE_KEYWORDS, "example", "examples", "title"])


class Shape(NamedTuple):
    """A schema, flattened. The names of its fields go on from that of whatever holds it: `.id`, `[]`, `[].id`."""

    own: Field
    fields: list[Field]
    size: int


class Schemas:
    def __init__(self, api: ApiDescription) -> None:
        self._api = api
        self._merge = SchemaMerger(api).merge
        self._sections = SchemaSections()
        self._kept_alive: list[Node] = []
        """Schemas are known by their ids, which Python reuses."""
        self._shapes: dict[int, Shape] = {}
        self._simple_shapes: dict[tuple[Any, ...], Shape] = {}
        self._open: set[int] = set()
        """Those that are being flattened."""
        self._uses: dict[int, int] = {}
        holder = "#/definitions" if api.is_swagger else "#/components/schemas"
        self._declared = {name: each for name, each in as_node(api.target(holder)).items() if isinstance(each, dict)}
        for name, schema in self._declared.items():
            self._sections.give_name(schema, name)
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
        if value is False:
            return Shape(Field("", "not allowed"), [], 0)
        if simple := self._simple_shape(value):
            return simple
        schema, beside = self._dereference(value)
        key = id(schema)
        if key not in self._shapes and (key in self._open or len(self._open) > _DEEPEST):
            return Shape(self._annotated(Field("", self._sections.add(schema, hint)), beside), [], 0)
        shape = self._shape(schema, hint)
        own = self._annotated(shape.own, beside)
        is_shared = self._uses.get(key, 0) > 1
        most = (_MOST_BRIEF_CHARS if brief else _MOST_SHARED_CHARS) if is_shared else _MOST_NESTED_CHARS
        if shape.size + len(own.allowed) <= most and schema not in self._sections:
            return shape._replace(own=own) if beside else shape
        nullable = " or null" if own.type.endswith(" or null") else ""
        return Shape(own._replace(type=self._sections.add(schema, hint) + nullable, allowed=""), [], 0)

    def top_level_names(self, value: Any) -> list[str]:
        """Of an object's fields, or of those of an array's items."""
        schema = self._merge(self._dereference(value)[0])
        if "items" in schema:
            schema = self._merge(self._dereference(schema["items"])[0])
        return list(as_node(schema.get("properties")))

    def sections(self) -> Iterator[tuple[str, Shape]]:
        """Every declared schema, and the others that were named in place of being shown."""
        for name, schema in self._declared.items():
            self._sections.add(schema, name)
        for schema in self._sections.unwritten():
            name = self._sections.name_of(schema)
            yield name, self._shape(schema, name)

    def _simple_shape(self, value: Any) -> Shape | None:
        """Most fields have only a type and a description, and the same ones recur thousands of times."""
        if not (isinstance(value, dict) and value.keys() <= _SIMPLE_OR_UNUSED):
            return None
        key = tuple(map(value.get, _SIMPLE_KEYWORDS))
        try:
            return self._simple_shapes.get(key) or self._simple_shapes.setdefault(key, self._flatten(value, ""))
        except TypeError:
            return None  # A list of types cannot be a key.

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
            if target is not None and not self._sections.name_of(inner):
                self._uses[id(inner)] = self._api.uses[as_text(schema["$ref"])]
                self._sections.give_name(inner, unquote(as_text(schema["$ref"]).rpartition("/")[2]))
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

    def _shape(self, schema: Node, hint: str) -> Shape:
        key = id(schema)
        if key not in self._shapes:
            self._kept_alive.append(schema)
            self._open.add(key)
            self._shapes[key] = self._flatten(self._merge(schema), self._sections.name_of(schema) or hint)
            self._open.discard(key)
        return self._shapes[key]

    def _flatten(self, schema: Node, name: str) -> Shape:
        default = code(literal(schema["default"])) if "default" in schema else ""
        description = self._api.prose(schema.get("description"))
        own, fields = Field("", _type_of(schema), False, default, allowed_values(schema), description), list[Field]()
        if not _STRUCTURE.isdisjoint(schema):
            own, fields = self._with_parts(own, schema, name)
        kind = " and ".join(filter(None, [own.type, self._api.unresolved(schema)])) if "$ref" in schema else own.type
        for condition in as_list(schema.get(ALSO)):
            also = self.nested(condition, f"{name} also")
            fields += [also.own._replace(name=" (also)"), *also.fields]
        own = Field("", _with_flags(kind or "any", schema), *own[2:])
        size = sum(field.size for field in fields)
        self._api.spend(own.size + size // 10)
        return Shape(own, fields, size)

    def _with_parts(self, own: Field, schema: Node, name: str) -> tuple[Field, list[Field]]:
        """`own` with what its properties, items and options add to it, and their fields."""
        fields = list(self._properties(schema, name))
        if fields and not own.type:
            own = own._replace(type="object")
        if isinstance(schema.get("items"), dict):
            items = self.nested(schema["items"], f"{name} item")
            own = _as_array(own, items.own, as_texts(schema.get("type")))
            fields += _under("[]", items.fields)
        for keyword in ("oneOf", "anyOf"):
            if options := as_list(schema.get(keyword)):
                choice, more = self._options(options, keyword, name)
                own = _with_choice(own, choice)
                fields += more
        return own, fields

    def _properties(self, schema: Node, holder: str) -> Iterator[Field]:
        required, properties = set(as_texts(schema.get("required"))), as_node(schema.get("properties"))
        if isinstance(properties.get("$ref"), str):
            properties = self._api.follow(properties)
        parts = [(f".{name}", part, name in required) for name, part in properties.items()]
        parts += [(f".(key like {key})", part, False) for key, part in as_node(schema.get("patternProperties")).items()]
        if as_node(schema.get("additionalProperties")):
            parts.append((".(any key)", schema["additionalProperties"], False))
        in_order = as_list(schema.get("prefixItems")) or as_list(schema.get("items"))
        parts += [(f"[{index}]", part, False) for index, part in enumerate(in_order)]
        for step, part, is_required in parts:
            if step == ".$ref" and isinstance(part, str):
                yield Field(".(more fields)", self._api.unresolved(properties))
                continue
            own, fields, _ = self.nested(part, holder + step)
            yield Field(step, own.type, is_required, own.default, own.allowed, own.description)
            if fields:
                yield from _under(step, fields)

    def _options(self, options: list[Any], keyword: str, holder: str) -> tuple[Field, list[Field]]:
        """A choice between schemas, and the fields that tell them apart if their types do not."""
        shapes = [self.nested(option, f"{holder} option {number}") for number, option in enumerate(options, 1)]
        if not any(shape.fields or shape.own.allowed or shape.own.description for shape in shapes):
            return Field("", " or ".join(dict.fromkeys(shape.own.type for shape in shapes))), []
        # This is how version 3.1 says that a field may be null.
        if len(shapes) == 2 and len(others := [shape for shape in shapes if shape.own != Field("", "null")]) == 1:
            return others[0].own._replace(type=f"{others[0].own.type} or null"), others[0].fields
        fields = []
        for number, (option, shape) in enumerate(zip(options, shapes, strict=True), 1):
            schema, own = self._dereference(option)[0], shape.own
            title = self._sections.name_of(schema) or as_text(schema.get("title"))
            if title and not own.type.startswith("Schema "):
                own = own._replace(type=f"{own.type}: {escape(title)}")
            fields += [own._replace(name=f" (option {number})"), *_under(f" (option {number})", shape.fields)]
        return Field("", f"{'one' if keyword == 'oneOf' else 'any'} of {len(options)} options"), fields


def _type_of(schema: Node) -> str:
    kind = " or ".join([each if each.isalpha() else escape(each) for each in as_texts(schema.get("type"))])
    form = as_text(schema.get("format"))
    return f"{kind} ({escape(form)})".strip() if form else kind


def _as_array(own: Field, item: Field, types: list[str]) -> Field:
    listed = f"({item.type})" if " or " in item.type else item.type
    others = "".join(f" or {escape(each)}" for each in types if each != "array")
    allowed = "; ".join(filter(None, [own.allowed, item.allowed and f"each {item.allowed}"]))
    description = own.description or item.description
    return own._replace(type=f"array of {listed}{others}", allowed=allowed, description=description)


def _with_choice(own: Field, choice: Field) -> Field:
    if own.type in ("", choice.type):
        kind = choice.type
    else:
        kind = own.type if choice.type == "any" else f"{own.type}: {choice.type}"
    allowed = "; ".join(filter(None, [own.allowed, choice.allowed]))
    return Field("", kind, False, own.default or choice.default, allowed, own.description or choice.description)


def _says_more(schema: Node, keyword: str) -> bool:
    """Whether something beside `keyword` changes which values the schema admits."""
    others = schema.keys() - {keyword}
    return not _STRUCTURE.isdisjoint(others) or bool(others and allowed_values(schema))


def _under(step: str, fields: list[Field]) -> list[Field]:
    return [Field(step + field.name, *field[1:]) for field in fields]


def _with_flags(kind: str, schema: Node) -> str:
    if schema.keys().isdisjoint(_MARKS):
        return kind
    if (schema.get("nullable") is True or schema.get("x-nullable") is True) and not kind.endswith("null"):
        kind += " or null"
    return ", ".join([kind, *(word for key, word in _FLAGS.items() if schema.get(key) is True and word not in kind)])
