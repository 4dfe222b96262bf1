"""The OpenAPI description, derived from the declarations of the options and the result."""

from functools import cache

from starlette.requests import Request
from starlette.responses import Response

from reader._declared import Declared, describe
from reader._mcp.result_schemas import Schema, array, record, result_schema
from reader._options import ReadOptions
from reader._result import Result
from reader._search.options import ResearchOptions, SearchOptions
from reader._search.results import Research, SearchResult
from reader._server.errors import STATUSES
from reader._server.messages import json_reply
from reader._settings import APP
from reader._site.options import MapOptions
from reader._site.results import SiteMap
from reader._version import __version__

_TEXT: Schema = {"type": "string"}
_COUNT: Schema = {"type": "integer"}
_MAYBE_TEXT: Schema = {"type": ["string", "null"]}
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
}


async def openapi(request: Request) -> Response:
    return json_reply(description())


@cache
def description() -> Schema:
    read, failure = _named("Read"), _named("Failure")
    in_query = [
        {"name": name, "in": "query", "required": name == "url", "schema": schema}
        for name, schema in _arguments(ReadOptions, url=_TEXT)["properties"].items()
        if schema.get("type") != "object"
    ]
    address = {"name": "address", "in": "path", "required": True, "schema": _TEXT}
    fetch = "Read one address."
    paths = {
        "/v1/fetch": _post("fetch", fetch, _arguments(ReadOptions, url=_TEXT), read)
        | {"get": _operation("fetch_by_query", fetch, read) | {"parameters": in_query}},
        "/v1/batch": _post(
            "batch",
            "Read many addresses: one line for each, in order, as soon as it is ready.",
            _arguments(ReadOptions, urls=array(_TEXT)),
            {"oneOf": [read, failure]},
            "application/x-ndjson",
        ),
        "/v1/search": _post("search", "Search the web.", _arguments(SearchOptions, query=_TEXT), _named("Search")),
        "/v1/research": _post(
            "research",
            "Search, read, and quote the best passages.",
            _arguments(ResearchOptions, query=_TEXT),
            _named("Research"),
        ),
        "/v1/map": _post(
            "map",
            "List a site's pages, or find the best for a query.",
            _arguments(MapOptions, url=_TEXT),
            _named("Map"),
        ),
        "/api/web_fetch": _post(
            "web_fetch",
            "Read a whole page, in Ollama's form.",
            record(url=_TEXT),
            record(title=_TEXT, content=_TEXT, links=array(_TEXT)),
            error=record(error=_TEXT),
        ),
        "/api/web_search": _post(
            "web_search",
            "Search the web, in Ollama's form.",
            record(query=_TEXT, max_results=_COUNT) | {"required": ["query"]},
            record(results=array(record(title=_TEXT, url=_TEXT, content=_TEXT))),
            error=record(error=_TEXT),
        ),
        "/{address}": {
            "get": _operation("jina", "Read a whole page, in Jina Reader's form.", _TEXT, "text/plain", _TEXT)
            | {"parameters": [address]}
        },
        "/health": {"get": _operation("health", "Needs no token.", record(status=_TEXT)) | {"security": []}},
        "/metrics": {"get": _operation("metrics", "Prometheus metrics.", _TEXT, "text/plain")},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": APP, "version": __version__, "description": "MCP over streamable HTTP is at /mcp."},
        "paths": paths,
        "security": [{"token": []}, {}],
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}, "schemas": _replies()},
    }


def _replies() -> dict[str, Schema]:
    return {
        "Read": result_schema(Result),
        "Failure": record(url=_MAYBE_TEXT, error=record(kind={"enum": sorted(STATUSES)}, message=_TEXT)),
        "Search": result_schema(SearchResult),
        "Research": result_schema(Research),
        "Map": result_schema(SiteMap),
    }


def _post(
    name: str, summary: str, body: Schema, reply: Schema, media: str = "application/json", error: Schema | None = None
) -> Schema:
    request_body = {"required": True, "content": {"application/json": {"schema": body}}}
    return {"post": _operation(name, summary, reply, media, error) | {"requestBody": request_body}}


def _operation(
    name: str, summary: str, reply: Schema, media: str = "application/json", error: Schema | None = None
) -> Schema:
    failure = {media if error else "application/json": {"schema": error or _named("Failure")}}
    responses = {
        "200": {"description": "Success.", "content": {media: {"schema": reply}}},
        "default": {"description": "A failure, whose message names the cause and the next step.", "content": failure},
    }
    return {"operationId": name, "summary": summary, "responses": responses}


def _arguments(options: type, **subject: Schema) -> Schema:
    declared = {name: _bounded(option) for name, option in describe(options).items()}
    return record(**subject, **declared) | {"required": list(subject), "additionalProperties": False}


def _bounded(option: Declared) -> Schema:
    schema = option.schema()
    bounds = zip(_BOUNDS.get(schema.get("type", "array"), ()), (option.least, option.most), strict=False)
    return schema | {keyword: bound for keyword, bound in bounds if bound is not None}


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
