"""Each search adapter against a server that holds it to the provider's contract."""

import random
from dataclasses import replace
from typing import NamedTuple

import pytest

from reader import ProviderError
from tests.clock import Clock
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
# Brave's limits for each second and each month. A limit of 0 restricts nothing.
PREPAID = {"X-RateLimit-Limit": "50, 0", "X-RateLimit-Remaining": "49, 0", "X-RateLimit-Reset": "1, 1419704"}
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
        if name in ("brave", "tavily") and len(fields[contract.query]) > 400:
            return as_json({"error": "the query is too long"}, 422)
        if name == "brave" and len(fields["q"].split()) > 50:
            return as_json({"error": "the query has too many words"}, 422)
        if name == "searxng" and "text/html" not in seen.headers["Accept"]:
            return Reply("Too Many Requests", 429)
        reply = answer(fields) if callable(answer) else answer
        return replace(reply, headers=PREPAID | reply.headers) if name == "brave" else reply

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


def test_duckduckgo_is_asked_once_and_as_a_browser_asks(api):
    api.add("/html/", duck_page(["https://a.example/"]))
    search()
    (seen,) = api.seen
    assert (seen.headers["Origin"], seen.headers.get_all("Sec-Fetch-Site")) == (api.base, ["same-origin"])


@pytest.mark.parametrize(
    ("abstract", "answer"),
    [
        (
            '<a href="https://w.example/T"><img src="t.png"></a> Seas <b>rise</b>.\n'
            '<a href="https://w.example/T">More at <q>W</q></a>',
            "Seas rise. (https://w.example/T)",
        ),
        ('See <a href="https://w.example/N">neap tides</a> too.', "See neap tides too."),
        ("Your IP address is 203.0.113.7 in <a href='https://maps.example/'>Tromsø</a>", ""),
    ],
)
def test_duckduckgo_s_instant_answer_comes_from_the_page_of_results(api, abstract, answer):
    api.add(
        "/html/",
        f'<div class="zci__result" id="zero_click_abstract">{abstract}</div>{duck_page(["https://a.example/"])}',
    )
    assert search().answer == search().answer == answer


@pytest.mark.parametrize("reason", ["timeout", "Suspended: CAPTCHA", "Suspended: too many requests"])
def test_one_silent_engine_is_no_failure_of_searxng(monkeypatch, api, reason):
    def answer(fields):
        return as_json({"results": rows([1] if fields["q"] == "good" else []), "unresponsive_engines": [["a", reason]]})

    serve(monkeypatch, api, "searxng", answer)
    for result in (search("rare"), search("rare")):
        assert (result.results, result.cached) == ((), False)
        assert f"a: {reason}" in result.notes[0]
    assert search("good").results


def test_searxng_s_limiter_is_named(monkeypatch, api):
    serve(monkeypatch, api, "searxng", Reply("Too Many Requests", 429))
    assert "pass_ip" in failure(search).message


def test_a_prepaid_brave_plan_has_no_monthly_limit_to_spend(monkeypatch, api):
    clock = Clock(monkeypatch)
    serve(monkeypatch, api, "brave", as_json({"error": {"code": "RATE_LIMITED"}}, 429))
    assert failure(search).kind == "throttled"
    clock.now += 61
    start = clock.now
    serve(monkeypatch, api, "brave", as_json(CONTRACTS["brave"].reply([1])))
    assert all(search(query).results for query in "abc")
    assert clock.now == start


def test_a_brave_plan_of_one_request_a_second_is_kept_to(monkeypatch, api):
    clock, times = Clock(monkeypatch), []

    def answer(fields):
        times.append(clock.now)
        limits = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "0, 1900"}
        return as_json(CONTRACTS["brave"].reply([len(times)]) | {"query": {"more_results_available": True}}, **limits)

    serve(monkeypatch, api, "brave", answer)
    assert [len(search(query, max_results=2).results) for query in "ab"] == [2, 2]
    assert [at - times[0] for at in times] == pytest.approx([0, 1, 2, 3], abs=0.1)


def test_a_spent_month_at_brave_is_no_passing_limit(monkeypatch, api):
    limits = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "0, 0"}
    serve(monkeypatch, api, "brave", as_json({"error": {"code": "RATE_LIMITED"}}, 429, **limits))
    assert failure(search).kind == "no_credit"


@pytest.mark.parametrize("name", ["brave", "tavily"])
@pytest.mark.parametrize("middle", ["a b " * 60, "harbourmaster " * 100, "潮" * 1500])
def test_a_long_question_is_shortened_and_keeps_its_filters(monkeypatch, api, name, middle):
    serve(monkeypatch, api, name, as_json(CONTRACTS[name].reply([1])))
    result = search(f"TypeError {middle} why?", include_domains="a.example")
    sent = asked(api.seen[0])
    assert sent[CONTRACTS[name].query].startswith("TypeError ")
    assert "why?" in sent[CONTRACTS[name].query]
    assert "a.example" in str(sent)
    assert result.results
    assert bool(result.notes) == (name == "brave" or len(middle) > 400)


def test_serpapi_s_unresolved_links_are_kept_and_named(monkeypatch, api):
    found = [{"title": "Tides", "link": "/goto?url=CAES1"}, {"title": "Neaps", "link": "https://a.example/"}]
    serve(monkeypatch, api, "serpapi", as_json({"organic_results": found}))
    result = search()
    assert urls(result) == ["https://www.google.com/goto?url=CAES1", "https://a.example/"]
    assert "redirect" in result.notes[0]
    assert "redirect" in search(include_domains="b.example").notes[0]


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
def test_a_query_is_never_an_engine_command(monkeypatch, api, name):
    serve(monkeypatch, api, "searxng", as_json({"results": []}))
    api.add("/html/", duck_page([]))
    search("css !important println!", provider=name)
    assert [asked(seen)["q"] for seen in api.seen] == ['css "!important" println!']
