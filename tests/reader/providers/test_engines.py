"""Each search adapter against a server that holds it to the provider's contract."""

import random
from typing import NamedTuple

import pytest

from reader import ProviderError
from tests.reader.providers.mocks import KEY, as_json, asked, duck_page, failure, rows, search, set_up, urls
from tests.support import FIXTURES, Reply


class Contract(NamedTuple):
    method: str
    path: str
    query: str
    fields: str
    reply: object
    recency: tuple | None
    key: object = lambda seen: seen.headers["Authorization"].removeprefix("Bearer ")


CONTRACTS = {
    "searxng": Contract(
        "GET", "/search", "q", "format pageno time_range", lambda n: {"results": rows(n)}, ("time_range", "week"), None
    ),
    "brave": Contract(
        "GET", "/res/v1/web/search", "q", "count offset freshness result_filter text_decorations",
        lambda n: {"web": {"results": rows(n, "description")}} if n else {"type": "search"}, ("freshness", "pw"),
        lambda seen: seen.headers["X-Subscription-Token"],
    ),
    "tavily": Contract(
        "POST", "/search", "query", "max_results search_depth time_range include_domains exclude_domains",
        lambda n: {"results": rows(n)}, ("time_range", "week"),
    ),
    "serpapi": Contract(
        "GET", "/search", "q", "engine api_key tbs start no_cache",
        lambda n: {"search_metadata": {"status": "Success"}}
        | ({"organic_results": rows(n, "snippet", "link")} if n else {"error": "Google returned no results."}),
        ("tbs", "qdr:w"), lambda seen: asked(seen)["api_key"],
    ),
    "jina": Contract("GET", "/", "q", "count page", lambda n: {"data": rows(n, "description")}, None),
    "ollama": Contract("POST", "/api/web_search", "query", "max_results", lambda n: {"results": rows(n)}, None),
    "wigolo": Contract(
        "POST", "/v1/search", "query", "max_results search_depth time_range include_domains exclude_domains",
        lambda n: {"results": rows(n, "snippet")}, ("time_range", "week"),
    ),
    "perplexity": Contract(
        "POST", "/search", "query", "max_results max_tokens_per_page search_recency_filter search_domain_filter",
        lambda n: {"results": rows(n, "snippet")}, ("search_recency_filter", "week"),
    ),
}  # fmt: skip
each_engine = pytest.mark.parametrize("name", CONTRACTS)


def serve(monkeypatch, api, name, answer):
    contract = CONTRACTS[name]

    def route(seen):
        fields = asked(seen)
        size = int(fields.get("count", fields.get("max_results", 1)))
        if contract.key and contract.key(seen) != KEY:
            return as_json({"error": "no key"}, 401)
        if seen.method != contract.method or set(fields) - set(contract.fields.split()) != {contract.query}:
            return as_json({"error": "unknown fields"}, 400)
        if not 1 <= size <= (10 if name == "ollama" else 20):
            return as_json({"error": "too many results"}, 400)
        return answer(fields) if callable(answer) else answer

    set_up(monkeypatch, api, name)
    api.add(contract.path, route)


@each_engine
@pytest.mark.parametrize("reply", [{"error": {"message": "Quota gone"}}, {"message": "Quota gone"}])
def test_a_complaint_with_status_200_is_no_empty_search(monkeypatch, api, name, reply):
    serve(monkeypatch, api, name, as_json(reply))
    assert "Quota gone" in failure(search, provider=name).message


@pytest.mark.parametrize("name", [name for name in CONTRACTS if name != "brave"])
def test_some_other_services_reply_is_no_empty_search(monkeypatch, api, name):
    serve(monkeypatch, api, name, as_json({"healthy": True}))
    assert f"Check {name}.url" in failure(search, provider=name).message


@each_engine
def test_results(monkeypatch, api, name):
    serve(monkeypatch, api, name, as_json(CONTRACTS[name].reply(range(3))))
    result = search("tide & tromsø", provider=name, max_results=50)
    assert result.to_dict()["results"] == rows(range(3), "snippet")
    assert result.provider == name
    assert [asked(seen)[CONTRACTS[name].query] for seen in api.seen] == ["tide & tromsø"]


@each_engine
def test_an_empty_search_is_no_failure(monkeypatch, api, name):
    reply = as_json({"code": 422, "status": 42206}, 422) if name == "jina" else as_json(CONTRACTS[name].reply([]))
    serve(monkeypatch, api, name, reply)
    assert search(provider=name).results == ()


@each_engine
def test_filters_mean_the_same_everywhere(monkeypatch, api, name):
    contract = CONTRACTS[name]
    serve(monkeypatch, api, name, as_json(contract.reply(range(3))))
    assert len(search(provider=name, max_results=2, include_domains="a.example").results) == 2
    assert "a.example" in str(asked(api.seen[-1]))
    assert search(provider=name, exclude_domains="a.example").results == ()
    if contract.recency:
        search(provider=name, recency="week")
        assert contract.recency in asked(api.seen[-1]).items()
    else:
        assert "cannot filter by date" in failure(search, provider=name, recency="week").message


@pytest.mark.parametrize(
    ("name", "status", "body", "kind"),
    [
        *((name, 429, {"error": f"slow down, {KEY}"}, "throttled") for name in CONTRACTS),
        *((name, 500, {"error": {"message": KEY}}, "provider_failed") for name in CONTRACTS),
        *((name, 401, {"message": f"{KEY} is wrong"}, "bad_key") for name in CONTRACTS),
        *((name, 200, "not an object", "provider_failed") for name in CONTRACTS),
        ("searxng", 403, {}, "not_configured"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["a", "timeout"]]}, "provider_failed"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}, "challenged"),
        ("brave", 422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, "bad_key"),
        ("brave", 422, {"error": {"code": "VALIDATION"}}, "provider_failed"),
        ("brave", 429, {"error": {"code": "QUOTA_LIMITED"}}, "no_credit"),
        ("tavily", 432, {"detail": {"error": "plan limit"}}, "no_credit"),
        ("tavily", 433, {"detail": {"error": "spending limit"}}, "no_credit"),
        ("serpapi", 429, {"error": "Your account has run out of searches."}, "no_credit"),
        ("serpapi", 200, {"search_metadata": {"status": "Error"}, "error": "try again"}, "provider_failed"),
        ("jina", 402, {"status": 40203}, "no_credit"),
        ("jina", 422, {"status": 42201}, "provider_failed"),
        ("wigolo", 200, {"results": [], "error": "all engines failed"}, "provider_failed"),
    ],
)
def test_failures_are_told_apart(monkeypatch, api, name, status, body, kind):
    serve(monkeypatch, api, name, as_json(body if CONTRACTS[name].key or KEY not in str(body) else {}, status))
    error = failure(search, provider=name)
    assert (error.kind, error.message.split()[0], len(api.seen)) == (kind, name, 1)


@pytest.mark.parametrize(
    ("name", "size", "page_of"),
    [
        ("searxng", 10, lambda fields: int(fields["pageno"]) - 1),
        ("brave", 20, lambda fields: int(fields.get("offset", 0))),
        ("serpapi", 10, lambda fields: int(fields.get("start", 0)) // 10),
        ("jina", 20, lambda fields: int(fields.get("page", 1)) - 1),
    ],
)
def test_further_pages_are_fetched_only_when_needed(monkeypatch, api, name, size, page_of):
    more = {"query": {"more_results_available": True}, "serpapi_pagination": {"next": "https://serpapi.com/next"}}

    def answer(fields):
        first = page_of(fields) * size
        return as_json(CONTRACTS[name].reply(range(first, first + size)) | more)

    serve(monkeypatch, api, name, answer)
    assert urls(search(provider=name, max_results=size + 5)) == [f"https://a.example/{n}" for n in range(size + 5)]
    assert len(api.seen) == 2


def test_a_failing_later_page_keeps_the_first(monkeypatch, api):
    first = as_json({"results": rows(range(6))})
    serve(monkeypatch, api, "searxng", lambda fields: first if fields["pageno"] == "1" else as_json({}, 500))
    result = search(provider="searxng")
    assert len(result.results) == 6
    assert "next page failed" in result.notes[0]
    assert not search(provider="searxng").cached


@each_engine
def test_a_redirect_never_carries_the_key_away(monkeypatch, api, site, name):
    serve(monkeypatch, api, name, Reply(status=307, headers={"Location": site.base}))
    assert "redirects" in failure(search, provider=name).message
    assert not site.seen


@each_engine
def test_fields_of_any_type_give_a_result_or_a_provider_error(monkeypatch, api, name):
    rng = random.Random(name)

    def damage(value):
        if rng.random() < 0.2:
            return rng.choice([None, 7, True, "", "\x1b[2J\ud800", [], {}, [None], "http://[", "javascript:x"])
        if isinstance(value, dict):
            return {field: damage(each) for field, each in value.items()}
        return [damage(each) for each in value] if isinstance(value, list) else value

    serve(monkeypatch, api, name, lambda _: as_json(damage(CONTRACTS[name].reply(range(3)))))
    for _ in range(12):
        try:
            result = search(provider=name, refresh=True)
        except ProviderError:
            continue
        assert all(url.startswith("https://a.example/") for url in urls(result))
        assert b"\x1b" not in result.render().encode()


def test_brave_sends_html(monkeypatch, api):
    row = {"title": "Q&amp;A", "url": "https://a.example/", "description": "<strong>Vec</strong>&lt;b&gt; it&#x27;s"}
    serve(monkeypatch, api, "brave", as_json({"web": {"results": [row]}}))
    assert search(provider="brave").results == (("Q&A", "https://a.example/", "Vec<b> it's"),)


@pytest.mark.parametrize("path", ["/", "/res/v1", "/res/v1/web/search"])
def test_an_address_may_include_the_path_of_the_api(monkeypatch, api, path):
    serve(monkeypatch, api, "brave", as_json(CONTRACTS["brave"].reply([1])))
    monkeypatch.setenv("READER_BRAVE_URL", api.base + path)
    assert search(provider="brave").results


def test_duckduckgo_pages_without_ads_wrappers_or_twins(api):
    def route(seen):
        if "s" not in asked(seen):
            return (FIXTURES / "search" / "duckduckgo-results.html").read_text("utf-8")
        return duck_page(["https://third.example/"])

    api.add("/html/", route)
    result = search("tide tables", recency="month")
    assert result.results[0] == (
        "Tide tables & charts",
        "https://harbour.example/tides?port=a%20b&days=7",
        "High water for Tromsø, as List<Tide>.",
    )
    assert urls(result)[1:] == ["https://pilots.example/guide/", "https://third.example/"]
    first, second = api.seen
    assert (first.method, asked(first)) == ("POST", {"q": "tide tables", "b": "", "kl": "wt-wt", "df": "m"})
    assert {"s": "10", "vqd": "4-17", "df": "m"}.items() <= asked(second).items()
    assert "Mozilla" in first.headers["User-Agent"] == second.headers["User-Agent"]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply('<form id="challenge-form"></form>'), "challenged"),
        (Reply('<div class="anomaly-modal__title">Select the ducks</div>', 202), "challenged"),
        (Reply("", 403), "challenged"),
        (Reply("", 429), "throttled"),
        (Reply("<p>A new layout</p>"), "provider_failed"),
        (Reply("<div>" * 300_000), "provider_failed"),
    ],
)
def test_duckduckgo_failures_are_not_empty_searches(api, reply, kind):
    api.add("/html/", reply)
    assert failure(search).kind == kind


def test_duckduckgo_instant_answer_and_related_topics(monkeypatch, api):
    monkeypatch.setattr("reader._providers.duckduckgo._INSTANT_SECONDS", 30)
    topics = [{"Name": "Kinds", "Topics": [{"Text": "Neap tide", "FirstURL": "https://duckduckgo.com/Neap"}]}]
    api.add("/", as_json({"Abstract": "Seas rise.", "AbstractURL": "https://w.example/T", "RelatedTopics": topics}))
    api.add("/html/", duck_page(["https://a.example/"]))
    for result in (search(), search()):
        assert result.answer == "Seas rise. (https://w.example/T)"
        assert result.to_dict()["related"] == [{"title": "Neap tide", "url": "https://duckduckgo.com/Neap"}]


def test_a_stalled_instant_answer_is_not_waited_for(api):
    api.add("/", api.stall)
    api.add("/html/", duck_page(["https://a.example/"]))
    assert urls(search(timeout=3600)) == ["https://a.example/"]


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
def test_a_query_is_never_an_engine_command(monkeypatch, api, name):
    serve(monkeypatch, api, "searxng", as_json({"results": []}))
    api.add("/html/", duck_page([]))
    search("css !important println!", provider=name)
    assert [asked(seen)["q"] for seen in api.seen if not seen.path.startswith("/?")] == ['css "!important" println!']
