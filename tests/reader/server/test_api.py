import asyncio
import json
import random
import threading
from importlib.util import find_spec
from typing import get_args
from urllib.parse import urlencode

import pytest

from reader import _errors
from reader._declared import describe
from reader._options import ReadOptions
from tests.reader.server.harness import eventually, long_article, searxng
from tests.support import Reply, article, require


def test_a_page_is_read_and_then_served_from_the_cache(server, site):
    url = site.add("/tides", article("Größe und Gezeiten."))
    first, second = server.fetch(url), server.get("/v1/fetch?" + urlencode({"url": url}))
    assert (first.status, first.json["title"], first.json["cached"]) == (200, "Tides", False)
    assert "Größe und Gezeiten." in first.json["content"]
    assert (second.json["content"], second.json["cached"], site.hits("/tides")) == (first.json["content"], True, 1)


def test_a_repeated_reply_ages_and_follows_its_page(server, site):
    url = site.add("/repeated", article("First edition."))
    replies = [server.fetch(url).json for _ in range(3)]
    assert replies[1] | {"age": 0} == replies[2] | {"age": 0} == replies[0] | {"cached": True}
    eventually(lambda: server.fetch(url).json["age"] > replies[2]["age"])
    assert len(server.fetch(url, max_chars=50).json["content"]) <= 50
    site.add("/repeated", article("Second edition."))
    assert server.fetch(url, refresh=True).json["changed"]
    assert "Second edition." in server.fetch(url).json["content"]


def test_slices_fit_the_budget_and_join_to_the_page(server, site):
    url, slices, offset = site.add("/slices", long_article()), [], 0
    while offset is not None:
        answer = server.fetch(url, offset=offset)
        assert len(answer.text.encode()) < 20_000
        slices.append(answer.json["content"])
        offset = answer.json["next_offset"]
    assert len(slices) > 2
    assert "".join(slices) == server.fetch(url, max_chars=0).json["content"]


def test_a_query_string_carries_lists_and_numbers(server, site):
    query = urlencode({"url": site.add("/find", article()), "find": ["spring", "margin"], "max_chars": 900}, True)
    assert server.get("/v1/fetch?" + query).json["view"] == "matches"


@pytest.mark.parametrize(
    ("page", "options", "expected"),
    [
        (Reply("Gone", 404), {}, (404, "http_status")),
        (Reply("No", 451), {}, (422, "http_status")),
        (Reply("Oops", 500), {}, (502, "http_status")),
        (Reply("Wait", 429, {"Retry-After": "900"}), {}, (429, "http_status")),
        (Reply("Prove it", 403, {"cf-mitigated": "challenge"}), {}, (422, "bot_wall")),
        (Reply(b"\x7fELF" + bytes(99), content_type="application/x-executable"), {}, (422, "unsupported_type")),
        (Reply("x " * 2_000_000), {}, (422, "too_large")),
        (Reply(status=302, headers={"Location": "file:///nowhere"}), {}, (400, "invalid_url")),
        (article(), {"section": "Quasars"}, (404, "section_not_found")),
        (article(), {"offset": -1}, (400, "invalid_option")),
        (article(), {"query": "a", "outline": True}, (400, "invalid_option")),
        (None, {"timeout": 0.2}, (504, "timeout")),
    ],
    ids=lambda value: "-".join(map(str, value)) if isinstance(value, tuple) else "",
)
def test_each_failure_has_a_fitting_status(server, site, page, options, expected):
    answer = server.fetch(site.add(f"/{random.random()}", page or site.stall), **options)
    assert answer.refusal == expected
    assert ("Retry-After" in answer.headers) == (answer.status == 429)


def test_every_error_kind_has_a_status(server):
    from reader._server.errors import STATUSES

    kinds = {kind.kind for kind in vars(_errors).values() if isinstance(kind, type) and hasattr(kind, "kind")}
    assert kinds - {"error", "cache"} | set(get_args(_errors.ProviderFault)) <= set(STATUSES)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000, b'{"url": 5}', b"1" * 9000], ids=len
)
def test_a_malformed_body_is_the_caller_s_fault(server, body):
    for path in ("/v1/fetch", "/v1/batch", "/v1/search", "/v1/research", "/api/web_fetch", "/api/web_search", "/"):
        assert server.send("POST", path, body).status == 400


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it_is_read(server, site, encoding):
    body = json.dumps({"url": site.add("/saved", article())}, indent=2).replace("\n", "\r\n").encode(encoding)
    assert server.send("POST", "/v1/fetch", body).json["title"] == "Tides"


def test_no_arguments_make_an_internal_error(server, site):
    url, dice = site.add("/fuzz", long_article(3)), random.Random(8)
    values = [None, True, -1, 0, 7, 1e308, 10**400, float("nan"), "", "a", "\ud800", "\0", [], ["a"], [[]], {"a": "b"}]
    names = sorted(set(describe(ReadOptions)) - {"provider"})
    for _ in range(300):
        options = {name: dice.choice(values) for name in dice.sample(names, dice.randint(1, 2))}
        answer = server.fetch(url, **options)
        assert answer.status < 500, (options, answer.text)


def test_unknown_paths_and_methods_are_named(server):
    for path in ("/v2/fetch", "/favicon.ico", "/robots.txt", "/.well-known/oauth-protected-resource"):
        assert server.get(path).refusal == (404, "not_found")
    wrong = server.get("/v1/batch")
    assert (wrong.refusal, wrong.headers["Allow"]) == ((405, "method_not_allowed"), "POST")


def test_a_batch_streams_one_line_for_each_address_in_order(server, site):
    released = threading.Event()
    urls = [site.add("/quick", article()), site.add("/slow", lambda seen: released.wait(60) and article()), "ftp://x"]
    connection = server.open("POST", "/v1/batch", json.dumps({"urls": urls}))
    reply = connection.getresponse()
    first = reply.readline()
    released.set()
    lines = [json.loads(line) for line in (first, *reply)]
    connection.close()
    assert reply.headers["Content-Type"] == "application/x-ndjson"
    assert [line["url"] for line in lines] == urls
    assert [line.get("title") or line["error"]["kind"] for line in lines] == ["Tides", "Tides", "invalid_url"]


def test_a_batch_that_is_abandoned_stops(server, site):
    site.add("/never", site.stall)
    urls = [f"{site.base}/never?{number}" for number in range(40)]
    connection = server.open("POST", "/v1/batch", json.dumps({"urls": urls, "timeout": 60}))
    eventually(lambda: site.hits("/never") == 6)
    assert server.metric("reader_in_flight") == 8
    connection.close()
    eventually(lambda: not server.metric("reader_in_flight"), 20)
    assert site.hits("/never") == 6


def test_search_and_research(server, engine, site):
    url = site.add("/springs", article("Spring tides follow the new moon."))
    engine.add("/search", searxng(url))
    found = server.post("/v1/search", query="spring tides").json
    assert (found["provider"], found["results"][0]["url"]) == ("searxng", url)
    answer = server.post("/v1/research", query="When do spring tides follow the moon?").json
    assert "follow the new moon" in answer["content"]
    assert [source["url"] for source in answer["sources"]] == [url]


def test_map(server, site):
    start = site.add("/docs/", article('<a href="neap">Neap tides</a>'))
    found = server.post("/v1/map", url=start, query="neap tides").json
    assert (found["site"], found["total"]) == (start, 2)
    assert found["pages"][0] == {"url": f"{start}neap", "title": "Neap tides"}
    assert server.post("/v1/map", url=start, max_results=0).json["error"]["kind"] == "invalid_option"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_over_streamable_http(server, site, mode):
    from mcp import Client

    async def talk():
        async with Client(server.base + "/mcp", mode=mode) as client:
            return await client.list_tools(), await client.call_tool("web_fetch", {"url": site.add("/mcp", article())})

    listing, result = asyncio.run(talk())
    assert "web_fetch" in [tool.name for tool in listing.tools]
    assert "printed each spring" in result.content[0].text


def test_the_openapi_description_is_valid_and_true(server, engine, site):
    require(find_spec("openapi_spec_validator"), "openapi-spec-validator")
    import jsonschema
    import openapi_spec_validator

    description = server.get("/openapi.json").json
    openapi_spec_validator.validate(description)
    url = site.add("/described", article())
    engine.add("/search", searxng(url))
    subjects = {"url": url, "urls": [url], "query": "described tide tables"}
    for path, methods in description["paths"].items():
        if operation := methods.get("post"):
            asked = operation["requestBody"]["content"]["application/json"]["schema"]
            for status, arguments in (("200", {name: subjects[name] for name in asked["required"]}), ("default", {})):
                answer = server.post(path, **arguments)
                promised = operation["responses"][status]["content"][answer.headers["Content-Type"]]["schema"]
                jsonschema.validate(answer.json, promised | {"components": description["components"]})
    fetch = description["paths"]["/v1/fetch"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert set(fetch["properties"]) == {"url", *describe(ReadOptions)}
