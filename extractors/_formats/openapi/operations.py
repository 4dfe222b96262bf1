"""Writes one operation: what it does, what it takes and what it returns."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from extractors._formats.openapi.access import requirement, servers
from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.fields import Field, code, field_table
from extractors._formats.openapi.schemas import Schemas, Shape
from extractors._formats.openapi.values import Node, as_json, as_list, as_node, as_text, as_texts, literal
from extractors._formats.writing import fence
from extractors._markup import escape

MAX_EXAMPLE_CHARS = 800
METHODS = {
    **{name: name for name in ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")},
    "x-amazon-apigateway-any-method": "any",
}
"""By their keys in a path item."""

_MOST_NAMES = 40
_MOST_TAGS = 5
_SPACE = re.compile(r"\s")


class Operation(NamedTuple):
    method: str
    path: str
    node: Node
    path_item: Node

    @property
    def title(self) -> str:
        return f"{self.method.upper()} {self.path}"


class _Body(NamedTuple):
    """One schema, and the media types that share it."""

    media_types: list[str]
    schema: Any
    examples: Node


def operations_in(api: ApiDescription, paths: Any) -> Iterator[Operation]:
    """A path that another file describes gives one operation with no method."""
    for path, value in api.follow(paths).items():
        if path == "$ref":
            yield Operation("", "Paths", {path: value}, {})
        item = {} if path.startswith("x-") else api.follow(value)
        api.spend(steps=len(item))
        if "$ref" in item:
            yield Operation("", path, item, {})
        for key, node in item.items():
            if method := METHODS.get(key.lower()):
                yield Operation(method, path, api.follow(node), item)
        for method, node in as_node(item.get("additionalOperations")).items():
            yield Operation(method.lower(), path, api.follow(node), item)


def write_shape(api: ApiDescription, shape: Shape) -> None:
    if shape.fields:
        api.write(field_table([Field(_without_joint(field.name), *field[1:]) for field in shape.fields]))


def _without_joint(name: str) -> str:
    """At the top, no dot or space joins a name to that of its holder."""
    return name[1:] if name[0] in ". " else name


def summary_of(own: Field) -> str:
    default = own.default and f"{own.default} by default"
    return "; ".join(filter(None, [own.type, own.allowed, default]))


class OperationWriter:
    def __init__(self, api: ApiDescription, schemas: Schemas) -> None:
        self._api, self._schemas = api, schemas

    def write(self, operation: Operation, prefix: str = "", level: int = 3) -> None:
        api, node = self._api, operation.node
        api.write(f"{'#' * level} {prefix}{escape(operation.title)}", *_anchors(operation))
        self._write_introduction(operation)
        parameters = self._parameters(operation)
        self._write_parameters([each for each in parameters if each.get("in") != "body"], operation.title)
        if any(each.get("in") == "formData" for each in parameters):
            media_types = as_texts(node.get("consumes", api.root.get("consumes")))
            api.write(f"The form is sent as {' or '.join(map(code, media_types))}." if media_types else "")
        request = self._request_body(node, parameters)
        request_bodies = self._bodies(request, "consumes", node)
        if request:
            self._write_request(request, request_bodies, operation.title)
        responses = [(status, api.follow(each)) for status, each in as_node(node.get("responses")).items()]
        responses = [(status, response) for status, response in responses if not status.startswith("x-")]
        for status, response in responses:
            self._write_response(status, response, operation)
        successes = (self._bodies(response, "produces", node) for status, response in responses if status[:1] == "2")
        if not self._write_example("request", request_bodies):
            self._write_example("response", next(filter(None, successes), []))
        for name, callback in as_node(node.get("callbacks")).items() if level == 3 else ():
            for called in operations_in(api, api.follow(callback)):
                self.write(called, f"Callback {escape(name)}: ", level + 1)

    def _write_introduction(self, operation: Operation) -> None:
        api, node, item = self._api, operation.node, operation.path_item
        summary = escape(as_text(node.get("summary")) or as_text(item.get("summary"))).rstrip(".")
        identifier, documentation = as_text(node.get("operationId")), as_node(node.get("externalDocs"))
        security = node.get("security", api.root.get("security"))
        sentences = [
            "**Deprecated**" if node.get("deprecated") is True else "",
            summary and f"**{summary}**",
            api.unresolved(node) and f"Described by {api.unresolved(node)}",
            identifier and f"Operation {code(identifier)}",
            "" if security is None else f"Authentication: {requirement(api, security)}",
            api.draft.link("More", url) if (url := as_text(documentation.get("url"))).startswith("http") else "",
        ]
        api.write(" ".join(f"{sentence}." for sentence in sentences if sentence))
        api.write(api.prose(item.get("description")))
        api.write(api.prose(node.get("description")))
        if own_servers := servers(api, node) or servers(api, item):
            api.write(f"Served by:\n\n{own_servers}")

    def _parameters(self, operation: Operation) -> list[Node]:
        """The path's, and the operation's own in place of those of the same name."""
        listed = [*as_list(operation.path_item.get("parameters")), *as_list(operation.node.get("parameters"))]
        followed = map(self._api.follow, listed)
        self._api.spend(steps=len(listed))
        return list(
            {tuple(as_text(each.get(key)) for key in ("name", "in", "$ref")): each for each in followed}.values()
        )

    def _write_parameters(self, parameters: list[Node], owner: str) -> None:
        fields = [field for each in parameters for field in self._parameter(as_text(each.get("name")), each, owner)]
        if fields:
            self._api.write(field_table(fields, "Parameter"))

    def _parameter(self, name: str, parameter: Node, owner: str) -> list[Field]:
        # In version 2 a parameter is its own schema.
        content = next(iter(as_node(parameter.get("content")).values()), parameter)
        own, fields, _ = self._schemas.nested(as_node(content).get("schema", parameter), f"{owner} {name}")
        written_as = [
            f"{key} {escape(literal(parameter[key]))}"
            for key in ("style", "explode", "collectionFormat")
            if key in parameter
        ]
        deprecated = ["deprecated"] if parameter.get("deprecated") is True and "deprecated" not in own.type else []
        place = as_text(parameter.get("in")).replace("formData", "form")
        first = own._replace(
            name=name,
            type=", ".join([own.type, *deprecated, *written_as]),
            required=parameter.get("required") is True,
            description=self._api.prose(parameter.get("description")) or own.description,
            place=escape(place),
        )
        self._api.spend(first.size // 10)
        return [first, *(field._replace(name=name + field.name) for field in fields)]

    def _request_body(self, node: Node, parameters: list[Node]) -> Node:
        in_body = next((each for each in parameters if each.get("in") == "body"), {})
        return self._api.follow(node.get("requestBody")) or in_body

    def _bodies(self, message: Node, listed_under: str, operation: Node) -> list[_Body]:
        """Version 2 has one schema, with its media types `listed_under` a key of the operation."""
        if "schema" in message or (self._api.is_swagger and "examples" in message):
            media_types = as_texts(operation.get(listed_under, self._api.root.get(listed_under)))
            examples = {name: {"value": value} for name, value in as_node(message.get("examples")).items()}
            return [_Body(media_types, message.get("schema"), {"examples": examples})]
        bodies: dict[str | int, _Body] = {}
        for media_type, value in as_node(message.get("content")).items():
            schema = as_node(value).get("schema")
            text, is_whole = as_json(schema, 200, indent=None) if bodies or len(message["content"]) > 1 else ("", True)
            body = bodies.setdefault(text if is_whole else id(schema), _Body([], schema, as_node(value)))
            body.media_types.append(media_type)
        return list(bodies.values())

    def _write_request(self, request: Node, bodies: list[_Body], owner: str) -> None:
        api = self._api
        label = "**Request body**" + (" (required)" if request.get("required") is True else "")
        api.write(": ".join(filter(None, [label, api.prose(request.get("description")), api.unresolved(request)])))
        for body in bodies:
            shape = self._schemas.whole(body.schema, f"{owner} body")
            api.write(" ".join([f"{_media(body)}{summary_of(shape.own)}.", shape.own.description]).strip())
            write_shape(api, shape)

    def _write_response(self, status: str, response: Node, operation: Operation) -> None:
        api, owner = self._api, f"{operation.title} {status}"
        said = [f"**Response {escape(status)}**", api.prose(response.get("description")), api.unresolved(response)]
        label = ": ".join(filter(None, said))
        bodies = self._bodies(response, "produces", operation.node)
        shares_line = len(bodies) == 1 and "\n" not in label
        if not shares_line:
            api.write(label)
        for body in bodies:
            is_success = status.startswith("2")
            shape = self._schemas.nested(body.schema, owner, brief=not is_success)
            names = self._schemas.top_level_names(body.schema) if is_success and not shape.fields else []
            line = f"{_media(body)}{summary_of(shape.own)}{_with_names(names)}."
            api.write(f"{label.rstrip('.')}. {line}" if shares_line else line)
            write_shape(api, shape)
        headers = as_node(response.get("headers")).items()
        if fields := [field for name, each in headers for field in self._parameter(name, api.follow(each), owner)]:
            api.write(field_table(fields, "Header"))

    def _write_example(self, of: str, bodies: list[_Body]) -> bool:
        """Returns whether there was one."""
        for body in bodies:
            named = self._api.follow(next(iter(as_node(body.examples.get("examples")).values()), None))
            schema = self._api.follow(body.schema)
            given = [body.examples.get("example"), named.get("value"), schema.get("example")]
            example = next((each for each in [*given, *as_list(schema.get("examples"))[:1]] if each is not None), None)
            if example is None:
                if elsewhere := self._api.unresolved({"$ref": named.get("externalValue")} | named):
                    self._api.write(f"Example {of}: {elsewhere}.")
                    return True
                continue
            if isinstance(example, str):
                text, is_whole = example[:MAX_EXAMPLE_CHARS], len(example) <= MAX_EXAMPLE_CHARS
            else:
                text, is_whole = as_json(example, MAX_EXAMPLE_CHARS)
            label = f"Example {of}:" if is_whole else f"The start of an example {of}:"
            self._api.write(f"{label}\n\n{fence(text, '' if isinstance(example, str) else 'json')}")
            return True
        return False


def _with_names(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return f", with {escape(', '.join(names[:_MOST_NAMES]))}{more}" if names else ""


def _media(body: _Body) -> str:
    return f"{', '.join(map(code, body.media_types))}: " if body.media_types else ""


def _anchors(operation: Operation) -> list[str]:
    """Its id, and the fragments that Swagger UI, Redoc and Scalar give it."""
    identifier, tags = as_text(operation.node.get("operationId")), as_texts(operation.node.get("tags"))
    generated = operation.method + re.sub(r"\W", "_", operation.path)
    anchors = [identifier, f"operation/{identifier}"] if identifier else []
    # Viewers list an operation under each of its tags.
    for tag in tags[:_MOST_TAGS] or ["default"]:
        slug = _SPACE.sub("-", tag)
        anchors += [f"/{tag}/{identifier or generated}", f"tag/{slug.lower()}/{operation.method}{operation.path}"]
        if identifier:
            anchors.append(f"tag/{slug}/operation/{identifier}")
    return anchors
