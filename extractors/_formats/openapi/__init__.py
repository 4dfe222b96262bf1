"""An OpenAPI description (2, 3.0 or 3.1), as a manual with a section for each operation."""

from typing import Any

from extractors._document import Document, ExtractOptions
from extractors._errors import TooComplex
from extractors._formats.openapi.access import requirement, security_schemes, servers
from extractors._formats.openapi.description import ApiDescription
from extractors._formats.openapi.fields import code
from extractors._formats.openapi.loading import load_json, load_yaml
from extractors._formats.openapi.operations import Operation, OperationWriter, operations_in, summary_of, write_shape
from extractors._formats.openapi.schemas import Schemas
from extractors._formats.openapi.values import Node, as_list, as_node, as_text, as_texts
from extractors._formats.writing import Draft
from extractors._markup import escape

_UNTAGGED = "Operations"


def read_description(text: str, url: str, options: ExtractOptions) -> Document | None:
    """None if `text` is some other JSON or YAML. Raises `Unreadable` or `TooComplex`, with a clause that says why."""
    return write_manual(load_json(text) if text.lstrip().startswith("{") else load_yaml(text), text, url, options)


def write_manual(root: Any, source: str, url: str, options: ExtractOptions) -> Document | None:
    """`root` is the value that was loaded from `source`."""
    if not _is_description(as_node(root)):
        return None
    api = ApiDescription(root, source, url, Draft(options))
    title = as_text(as_node(root.get("info")).get("title")) or "API"
    try:
        schemas = Schemas(api)
        _write_front(api, title)
        _write_operations(api, OperationWriter(api, schemas))
        _write_schemas(api, schemas)
    except RecursionError:
        raise TooComplex("it is nested too deeply") from None
    return api.draft.finish("openapi", title=title)


def _is_description(root: Node) -> bool:
    version = as_text(root.get("openapi", root.get("swagger")))
    # A file of shared components is read by its keys, which is how other files refer to it.
    has_operations = any(as_node(root.get(key)) for key in ("paths", "x-ms-paths", "webhooks"))
    return version.startswith(("2", "3.")) and has_operations


def _write_front(api: ApiDescription, title: str) -> None:
    info = as_node(api.root.get("info"))
    api.write(f"# {escape(title)}")
    version = as_text(info.get("version"))
    api.write(
        (f"Version {escape(version)}. " if version else "")
        + "Each operation is a section named by its method and path. So is each type written as “Schema NAME”."
    )
    api.write(api.prose(info.get("summary")))
    api.write(api.prose(info.get("description")))
    related = {
        "Documentation": as_node(api.root.get("externalDocs")),
        "Contact": as_node(info.get("contact")),
        "Licence": as_node(info.get("license")),
        "Terms": {"url": info.get("termsOfService")},
    }
    api.write("\n".join(f"- {label}: {text}" for label, node in related.items() if (text := _reference(api, node))))
    if listed := servers(api, api.root):
        api.write("## Servers", "servers")
        api.write(listed)
    if schemes := security_schemes(api):
        api.write("## Authentication", "authentication", "section/Authentication")
        api.write(schemes)
        if "security" in api.root:
            api.write(f"Unless an operation says otherwise: {requirement(api, api.root['security'])}.")


def _reference(api: ApiDescription, node: Node) -> str:
    name, url = as_text(node.get("name")) or as_text(node.get("description")), as_text(node.get("url"))
    email = as_text(node.get("email"))
    return " ".join(filter(None, [api.draft.link(name or url, url), email and code(email)]))


def _write_operations(api: ApiDescription, writer: OperationWriter) -> None:
    declared = {as_text(tag.get("name")): tag for tag in map(as_node, as_list(api.root.get("tags")))}
    tagged: dict[str, list[Operation]] = {name: [] for name in declared}
    for paths in ("paths", "x-ms-paths"):
        for operation in operations_in(api, api.root.get(paths)):
            first_tag = next(iter(as_texts(operation.node.get("tags"))), _UNTAGGED)
            tagged.setdefault(first_tag, []).append(operation)
    for name, operations in tagged.items():
        tag = declared.get(name, {})
        if not (operations or as_text(tag.get("description"))):
            continue
        api.write(f"## {escape(name)}", f"/{name}", f"tag/{'-'.join(name.split())}")
        api.write(api.prose(tag.get("description")))
        api.write(_reference(api, as_node(tag.get("externalDocs"))))
        for operation in operations:
            writer.write(operation)
    if webhooks := [each for key in ("webhooks", "x-webhooks") for each in operations_in(api, api.root.get(key))]:
        api.write("## Webhooks", "webhooks")
        for webhook in webhooks:
            writer.write(webhook, "Webhook ")


def _write_schemas(api: ApiDescription, schemas: Schemas) -> None:
    sections = sorted(schemas.sections(), key=lambda section: section[0].lower())
    components = as_node(api.root.get("components"))
    holders = (components, components.get("schemas"), api.root.get("definitions"))
    elsewhere = [words for holder in holders if (words := api.unresolved(as_node(holder)))]
    if sections or elsewhere:
        api.write("## Schemas", "schemas")
    api.write(" ".join(f"See {words}." for words in elsewhere))
    for name, shape in sections:
        api.write(f"### Schema {escape(name)}", name, f"model-{name}", f"model/{name}")
        api.write(f"Type: {summary_of(shape.own)}.")
        api.write(shape.own.description)
        write_shape(api, shape)
