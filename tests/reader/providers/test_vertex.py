import json
import os
import sys
from importlib.util import find_spec

import pytest

from reader._providers.vertex.generation import host_of
from reader._search.options import SearchOptions
from reader._search.web import search as search_with
from tests.reader.providers.mocks import (
    KEY,
    as_json,
    asked,
    failure,
    read,
    research,
    search,
    set_up,
    summarize,
    urls,
    with_reader,
)
from tests.support import Reply, article, require

MODELS = "/v1/projects/tides/locations/global/publishers/google/models"
SEARCH = f"{MODELS}/gemini-3.5-flash-lite:generateContent"
READ = f"{MODELS}/gemini-3.1-flash-lite:generateContent"
REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect"
FLEX = "X-Vertex-AI-LLM-Shared-Request-Type"
ANSWER = "Tromsø floods at noon. Use `tide[1]`."
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for gcloud is a shell script")


def generated(text=ANSWER, traffic="ON_DEMAND", **candidate):
    parts = [{"text": "Let me think.", "thought": True}, {"text": text}]
    tokens = {"promptTokenCount": 1000, "candidatesTokenCount": 300, "thoughtsTokenCount": 100}
    return {
        "candidates": [{"content": {"parts": parts}, "finishReason": "STOP", **candidate}],
        "usageMetadata": tokens | {"trafficType": traffic},
    }


def grounding(*links):
    support = {"segment": {"endIndex": 23, "text": ANSWER[:22]}, "groundingChunkIndices": list(range(len(links)))}
    chunks = [{"web": {"uri": link, "title": "harbour.example"}} for link in links]
    return {"webSearchQueries": ["tide tromsø", "flood"], "groundingChunks": chunks, "groundingSupports": [support]}


@pytest.fixture(autouse=True)
def vertex(monkeypatch, tmp_path, api):
    set_up(monkeypatch, api, "vertex", key=None)
    monkeypatch.setenv("READER_VERTEX_PROJECT", "tides")
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "vertex")
    monkeypatch.setenv("VERTEX_ACCESS_TOKEN", KEY)
    monkeypatch.setenv("PATH", str(tmp_path))
    api.add(SEARCH, as_json(generated(groundingMetadata=grounding("https://a.example/"))))


@pytest.fixture
def gcloud(monkeypatch, tmp_path):
    monkeypatch.delenv("VERTEX_ACCESS_TOKEN")
    script = tmp_path / "gcloud"
    script.write_text('#!/bin/sh\n[ -n "$SIGNED_OUT" ] && echo "no account" >&2 && exit 1\necho "token:$2:$3"\n')
    script.chmod(0o755)


def test_a_grounded_answer_with_resolved_and_cited_sources(monkeypatch, api):
    monkeypatch.setenv("READER_VERTEX_SEARCH_THINKING", "low")
    for name in "ab":
        api.add(f"/grounding-api-redirect/{name}", Reply(status=302, headers={"Location": "https://harbour.example/"}))
    links = grounding(f"{REDIRECT}/a", f"{REDIRECT}/b", f"{REDIRECT}/expired")
    api.add(SEARCH, as_json(generated(groundingMetadata=links)))
    result = search()
    assert result.answer == "Tromsø floods at noon. [1][2] Use `tide[1]`."
    assert urls(result) == ["https://harbour.example/", f"{REDIRECT}/expired"]
    assert {
        "model": "gemini-3.5-flash-lite",
        "location": "global",
        "tier": "standard",
        "queries": ["tide tromsø", "flood"],
        "cost_usd": 0.0293,
    }.items() <= result.to_dict().items()
    request, *resolutions = api.seen
    assert (request.headers["Authorization"], request.headers[FLEX]) == (f"Bearer {KEY}", None)
    assert asked(request)["tools"] == [{"googleSearch": {}}]
    assert asked(request)["generationConfig"] == {"thinkingConfig": {"thinkingLevel": "LOW"}}
    assert [seen.headers["Authorization"] for seen in resolutions] == [None] * 3
    assert not search().cached


def test_an_ungrounded_or_unfinished_answer_says_so(api):
    api.add(SEARCH, as_json(generated(finishReason="MAX_TOKENS")))
    shown = search().render()
    assert "MAX_TOKENS" in shown
    assert "from memory" in shown


@pytest.mark.parametrize("options", [{}, {"provider": "vertex"}])
def test_research_has_its_own_model_and_crawls_nothing(monkeypatch, api, site, options):
    monkeypatch.setenv("READER_VERTEX_RESEARCH_MODEL", "deep")
    monkeypatch.setenv("READER_VERTEX_RATES", "deep=10/100")
    monkeypatch.setenv("READER_VERTEX_QUERY_RATE", "0")
    api.add(f"{MODELS}/deep:generateContent", as_json(generated(groundingMetadata=grounding(f"{site.base}/"))))
    result = research("When is the flood?", **options)
    assert (result.content[:26], result.sources[0].url) == ("Tromsø floods at noon. [1]", f"{site.base}/")
    assert result.cost_usd == 0.05
    assert not site.seen


def test_the_answer_streams_as_progress(api):
    told = []
    events = [generated("Tromsø floods", finishReason=None), generated(ANSWER[13:], groundingMetadata=grounding())]
    stream = "".join(f"data: {json.dumps(event, ensure_ascii=False)}\r\n\r\n" for event in events).encode()

    def route(seen):
        seen.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")
        cut = stream.rindex(b"data:") + 20
        seen.handler.wfile.write(stream[:cut])
        while len(told) < 2 and not api.closing.wait(0.01):
            pass
        seen.handler.wfile.write(stream[cut:])

    api.add(f"{MODELS}/gemini-3.5-flash-lite:streamGenerateContent?alt=sse", route)
    result = with_reader(lambda reader: search_with(reader.pipeline, "tides", SearchOptions(), told.append))
    assert told[1:] == ["Tromsø floods", ANSWER]
    assert result.answer == ANSWER


def test_flex_halves_the_price_of_tokens(monkeypatch, api):
    monkeypatch.setenv("READER_VERTEX_TIER", "flex")
    api.add(SEARCH, as_json(generated(traffic="ON_DEMAND_FLEX")))
    assert (search().usage.tier, search().cost_usd) == ("flex", 0.00065)
    assert (api.seen[0].headers[FLEX], api.seen[0].headers["X-Vertex-AI-LLM-Request-Type"]) == ("flex", "shared")


def test_flex_falls_back_to_standard_and_stays_there(monkeypatch, api):
    monkeypatch.setenv("READER_VERTEX_TIER", "flex")
    refusal = as_json({"error": {"message": "Flex API is not supported for this model."}}, 400)
    api.add(SEARCH, lambda seen: refusal if seen.headers[FLEX] else as_json(generated()))
    assert [search().usage.tier, search().usage.tier] == ["standard", "standard"]
    assert [seen.headers[FLEX] for seen in api.seen] == ["flex", None, None]


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (401, {"error": {"message": f"{KEY} has expired"}}, "bad_key"),
        (403, {"error": {"details": [{"reason": "BILLING_DISABLED"}]}}, "no_credit"),
        (404, {"error": {"message": "no such model"}}, "not_configured"),
        (429, {}, "throttled"),
        (503, {}, "provider_failed"),
        (200, {"promptFeedback": {"blockReason": "SAFETY"}}, "provider_failed"),
    ],
)
def test_failures(api, status, body, kind):
    api.add(SEARCH, as_json(body, status))
    assert failure(search).kind == kind


@pytest.mark.parametrize(("status", "kind"), [("SUCCESS", None), ("ERROR", "no_content"), ("PAYWALL", "access_wall")])
def test_reading_through_url_context(monkeypatch, api, public, status, kind):
    monkeypatch.setenv("READER_REMOTE_READERS", "vertex")
    context = {"urlMetadata": [{"urlRetrievalStatus": f"URL_RETRIEVAL_STATUS_{status}"}]}
    api.add(READ, as_json(generated(urlContextMetadata=context)))
    if kind:
        assert failure(read, "http://docs.example.com/", provider="vertex").kind == kind
    else:
        result = read("http://docs.example.com/", provider="vertex")
        assert (result.content, result.source) == (ANSWER, "vertex:model")
    assert asked(api.seen[0])["tools"] == [{"urlContext": {}}]


def test_a_summary_gives_the_model_no_tools(api, public):
    api.add(READ, as_json(generated()))
    assert summarize(public("/a", article())).content == ANSWER
    assert "tools" not in asked(api.seen[0])


def test_hosts():
    assert [host_of(region) for region in ("global", "eu", "us-central1")] == [
        "https://aiplatform.googleapis.com",
        "https://aiplatform.eu.rep.googleapis.com",
        "https://us-central1-aiplatform.googleapis.com",
    ]
    assert failure(host_of, "a.example/").kind == "invalid_settings"


def test_a_token_comes_before_a_key_which_needs_no_project(monkeypatch, api):
    monkeypatch.setenv("VERTEX_API_KEY", "an-api-key")
    search()
    monkeypatch.delenv("VERTEX_ACCESS_TOKEN")
    monkeypatch.delenv("READER_VERTEX_PROJECT")
    api.add("/v1/publishers/google/models/gemini-3.5-flash-lite:generateContent", as_json(generated()))
    search()
    sent = [(seen.headers["Authorization"], seen.headers["x-goog-api-key"]) for seen in api.seen]
    assert sent == [(f"Bearer {KEY}", None), (None, "an-api-key")]


def test_application_default_credentials_come_before_gcloud(monkeypatch, tmp_path, api, gcloud):
    require(find_spec("google") and find_spec("google.auth"), "the vertex extra")
    (tmp_path / "subject").write_text("who-we-are")
    account = {
        "type": "external_account",
        "audience": "pool",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": api.add("/token", as_json({"access_token": "default-token", "expires_in": 3600})),
        "credential_source": {"file": str(tmp_path / "subject")},
        "quota_project_id": "billed",
    }
    (tmp_path / "adc.json").write_text(json.dumps(account))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "adc.json"))
    search(), search()
    headers = api.seen[-1].headers
    assert (headers["Authorization"], headers["x-goog-user-project"]) == ("Bearer default-token", "billed")
    assert api.hits("/token") == 1


@posix_only
def test_gcloud_and_impersonation(monkeypatch, api, gcloud):
    search()
    monkeypatch.setenv("READER_VERTEX_SERVICE_ACCOUNT", "pilot@tides.example")
    search()
    assert [seen.headers["Authorization"] for seen in api.seen] == [
        "Bearer token:print-access-token:",
        "Bearer token:print-access-token:--impersonate-service-account=pilot@tides.example",
    ]


@posix_only
def test_missing_credentials_name_the_next_step(monkeypatch, gcloud):
    monkeypatch.setenv("SIGNED_OUT", "1")
    assert "gcloud auth login" in failure(search).message
    monkeypatch.setenv("PATH", os.devnull)
    assert "VERTEX_ACCESS_TOKEN" in failure(search).message
    monkeypatch.delenv("READER_VERTEX_PROJECT")
    assert "vertex.project" in failure(search).message
