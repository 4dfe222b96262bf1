import copy
import json
import random

import pytest

from extractors import extract
from extractors._formats.openapi.loading import load_yaml
from extractors._formats.openapi.values import as_json
from tests.support import FIXTURES

URL = "https://docs.example/api/harbour.yaml"
SOURCE = (FIXTURES / "openapi" / "harbour.yaml").read_text("utf-8")
MANUAL = (FIXTURES / "openapi" / "harbour.md").read_text("utf-8").rstrip("\n")
AS_JSON = as_json(load_yaml(SOURCE), 10**6)[0]


def manual(description):
    return extract(json.dumps(description).encode()).markdown


def taking(schema, **schemas):
    body = {"content": {"application/json": {"schema": schema}}}
    return {"openapi": "3.0.3", "paths": {"/x": {"post": {"requestBody": body}}}, "components": {"schemas": schemas}}


def named(name):
    return {"$ref": f"#/components/schemas/{name}"}


@pytest.mark.parametrize(
    "body",
    [
        SOURCE.encode(),
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        SOURCE.encode("utf-16"),
        f"# A comment\n{SOURCE}".replace("\n", "\r").encode(),
        f"%YAML 1.2\n---\n{SOURCE}...\n".encode(),
        AS_JSON.encode(),
        AS_JSON.replace("\n", "").encode("utf-8-sig"),
    ],
    ids=["YAML", "from Windows", "UTF-16", "from an old Mac", "with markers", "JSON", "minified"],
)
def test_a_description_becomes_a_manual_however_it_is_saved(body):
    document = extract(body, url=URL)
    assert document.markdown == MANUAL
    assert (document.source, document.title, document.notes) == ("openapi", "Harbour API", ())


def test_it_needs_neither_a_name_nor_a_type():
    assert extract(SOURCE.encode()).source == "openapi"


def test_raw_gives_the_source():
    assert extract(SOURCE.encode(), url=URL, raw=True).markdown == SOURCE


@pytest.mark.parametrize("anchor", ["createBooking", "/Bookings/createBooking", "tag/Bookings/operation/createBooking"])
def test_an_operation_has_the_anchors_that_viewers_give_it(anchor):
    document = extract(SOURCE.encode())
    assert document.markdown[document.anchors[anchor] :].startswith("### POST /bookings\n")


def test_version_2():
    parameters = [
        {"name": "depth", "in": "query", "type": "number", "minimum": 0, "exclusiveMinimum": True},
        {"name": "body", "in": "body", "required": True, "schema": {"$ref": "#/definitions/Buoy"}},
    ]
    written = manual(
        {
            "host": "harbour.example",
            "basePath": "/v2",
            "schemes": ["https"],
            "consumes": ["application/json"],
            "securityDefinitions": {"login": {"type": "basic"}},
            "paths": {"/buoys": {"put": {"parameters": parameters, "responses": {"200": {"description": "Moved"}}}}},
            "definitions": {"Buoy": {"properties": {"colour": {"type": "string", "default": "red"}}}},
            "swagger": "2.0",
        }
    )
    for line in ("- `https://harbour.example/v2`", "- `login`, HTTP basic", "### PUT /buoys"):
        assert line in written.split("\n")
    assert "| depth | query | number | > 0 |" in written
    assert "`application/json`: object.\n\n| Field | Type | Default |\n| --- | --- | --- |\n| colour |" in written


def test_a_large_shared_schema_is_written_once():
    large = {"properties": {f"field_{n}": {"type": "string"} for n in range(60)}}
    written = manual(taking({"properties": {"old": named("Large"), "new": named("Large")}}, Large=large))
    assert "| old | Schema Large |" in written and written.count("| field_59 |") == 1


def test_a_field_deep_in_a_schema_is_never_lost():
    schema = {"properties": {"needle": {"type": "string"}}}
    for _ in range(90):
        schema = {"properties": {"inner": schema}}
    assert "needle |" in manual(taking(schema))


def test_a_choice_beside_a_type_is_kept():
    large = {"properties": {f"field_{n}": {"type": "string"} for n in range(200)}}
    written = manual(taking({"type": "object", "oneOf": [named("A"), named("B")]}, A=large, B=large))
    assert "object: Schema A or Schema B" in written


def test_text_stays_text():
    hostile = "a | b\n# Heading <img src=x>"
    written = manual(taking({"properties": {hostile: {"type": hostile, "enum": [hostile], "pattern": hostile}}}))
    assert "\n# Heading" not in written
    assert written.splitlines()[-1].count(" | ") == 2


@pytest.mark.parametrize(
    "text",
    ['{"dependencies": {"swagger": "2.0.1"}}', "openapi: 3.0.0\ncomponents:\n  schemas: {}\n"],
    ids=["a manifest", "shared components"],
)
def test_other_files_stay_as_they_are(text):
    document = extract(text.encode())
    assert (document.markdown, document.notes) == (text, ())


def test_yaml_runs_nothing(tmp_path):
    tag = f"!!python/object/apply:os.mkdir ['{tmp_path}/made']"
    assert extract(f"{SOURCE}x-run: {tag}\n".encode(), url=URL).markdown == MANUAL
    assert not (tmp_path / "made").exists()


def test_aliases_cannot_multiply_it():
    levels = ["x-0: &a0 {type: string}"]
    for n in range(1, 40):
        levels.append(f"x-{n}: &a{n} {{properties: {{{', '.join(f'p{k}: *a{n - 1}' for k in range(9))}}}}}")
    body = "{requestBody: {content: {a/b: {schema: *a39, example: *a39}}}}"
    text = "\n".join(["openapi: 3.0.0", *levels, f"paths: {{/x: {{post: {body}}}}}"])
    document = extract(text.encode())
    assert document.source == "openapi" and len(document.markdown) < 300_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("openapi: 3.0.0\npaths:\n  /x: [\n", "not valid YAML (line 4"),
        ("openapi: 3.0.0\npaths: &self {/x: *self}\n", "alias *self"),
        ("openapi: 3.0.0\npaths: " + "[" * 300 + "]" * 300, "nested too deeply"),
        (SOURCE, "longer than"),
    ],
    ids=["damaged", "inside itself", "deep", "long"],
)
def test_one_that_cannot_be_read_is_shown_as_it_came_with_the_cause(text, cause, monkeypatch):
    monkeypatch.setattr("extractors._formats.openapi.description.MAX_CHARS", 500)
    document = extract(text.encode(), url=URL)
    assert document.markdown == text
    assert cause in document.notes[-1]


@pytest.mark.parametrize("seed", range(20))
def test_any_value_in_any_place_gives_a_document(seed):
    chance, whole = random.Random(seed), json.loads(AS_JSON)
    odd = [None, True, 7, "", "x", [], [None], [[]], {}, {"$ref": "#"}, {"$ref": 7}, named("Ship"), {"allOf": [7]}]
    for _ in range(15):
        changed = copy.deepcopy(whole)
        holders = [changed["paths"], changed["components"], changed["info"], changed["servers"], changed["tags"]]
        for holder in holders:
            holders += [
                each
                for each in (holder.values() if isinstance(holder, dict) else holder)
                if isinstance(each, dict | list) and each
            ]
        for holder in chance.sample(holders, 4):
            holder[chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))] = chance.choice(odd)
        assert extract(json.dumps(changed).encode()).source == "openapi"


def operating(operation, **root):
    return {"openapi": "3.1.0", "paths": {"/x": {"get": operation}}, **root}


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([{"type": "integer", "maximum": 5}, {"type": "number", "maximum": 10}], "integer; ≤ 5."),
        ([{"enum": ["a", "b"]}, {"enum": ["b", "c"]}], "any; `b`."),
        (
            [{"items": {"properties": {"a": {"type": "string"}}}}, {"items": {"required": ["a"]}}],
            "| [].a | string | yes |",
        ),
        ([{"pattern": "^a"}, {"pattern": "z$"}], "matches `^a`"),
        ([{"if": {"const": 1}, "then": {"const": 2}}, {"if": {"const": 3}}], 'if `{"const": 1}`; then `{"const": 2}`'),
    ],
)
def test_every_part_of_an_all_of_holds(parts, expected):
    assert expected in manual(taking({"allOf": parts}))


@pytest.mark.parametrize(
    ("schema", "row"),
    [
        ({"enum": ["1", 1, "true", True]}, '| .a | any | `"1"`, `1`, `"true"`, `true` |'),
        ({"anyOf": [{"type": "string", "maxLength": 5}, {"type": "null"}]}, "| .a | string or null | ≤ 5 characters |"),
        ({"type": "object", "required": ["id"]}, "| .a | object | needs `id` |"),
        ({"description": "one\x01two\x00"}, "| .a | any | onetwo |"),
        (False, "| .a | not allowed |"),
    ],
)
def test_a_field_says_what_its_schema_does(schema, row):
    assert manual(taking({"properties": {".a": schema}})).splitlines()[-1] == row


@pytest.mark.parametrize(
    "description",
    [
        {"openapi": "3.0.0", "paths": {"$ref": "other.json"}},
        operating({}, components={"schemas": {"$ref": "other.json"}}),
        operating({"responses": {"200": {"content": {"a/b": {"examples": {"one": {"$ref": "other.json"}}}}}}}),
        operating({"responses": {"200": {"content": {"a/b": {"examples": {"one": {"externalValue": "other.json"}}}}}}}),
        taking({"properties": {"$ref": "other.json"}}),
    ],
    ids=["paths", "schemas", "example", "external value", "properties"],
)
def test_another_file_is_named_wherever_it_is_referred_to(description):
    assert "`https://docs.example/api/other.json`" in extract(json.dumps(description).encode(), url=URL).markdown


def test_methods_beyond_the_usual_are_kept():
    item = {"x-amazon-apigateway-any-method": {}, "additionalOperations": {"COPY": {}}}
    assert manual({"openapi": "3.0.0", "paths": {"/x": item}}).endswith("### ANY /x\n\n### COPY /x")


def test_version_2_says_how_a_form_is_sent():
    upload = {"consumes": ["multipart/form-data"], "parameters": [{"name": "chart", "in": "formData", "type": "file"}]}
    assert "sent as `multipart/form-data`" in manual({"swagger": "2.0", "paths": {"/x": {"post": upload}}})


def test_the_cause_is_given_for_minified_json_too(monkeypatch):
    monkeypatch.setattr("extractors._formats.openapi.description.MAX_CHARS", 500)
    assert "longer than" in extract(AS_JSON.replace("\n", "").encode()).notes[-1]
