"""Search with no key: the default order, each free tier's contract, and the pace and rest that keep it open."""

import random
from types import SimpleNamespace

import pytest

from reader._providers.choice import PROVIDERS, provider_status
from reader._providers.contract import SearchQuery
from reader._providers.shortening import fitted
from reader._search.options import SearchOptions
from reader._search.web import search as search_with
from reader._settings import load_settings
from tests.clock import MORNING, Clock
from tests.reader.providers import keyless
from tests.reader.providers.keyless import CHALLENGE, DAY, HOUR, SALES_PITCH, arguments_of, text_result, tool_reply
from tests.reader.providers.mocks import KEY, as_json, asked, failure, rows, search, set_up, urls, with_reader
from tests.support import OFFLINE_PROVIDERS, Reply, cli


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def free(monkeypatch, api, clock):
    kinds = (keyless.DuckDuckGo, keyless.Parallel, keyless.Tavily, keyless.Exa)
    return SimpleNamespace(**{kind.name: kind(monkeypatch, api, clock) for kind in kinds})


def as_a_model(**given):
    return with_reader(
        lambda reader: search_with(reader.pipeline, "x", reader.options(given, SearchOptions, trusted=False))
    )


def test_no_test_can_reach_a_provider_that_searches_without_a_setting():
    open_to_all = [each.name for each in PROVIDERS if each.search and each.url and "search" not in each.needs_key]
    # Vertex needs a project or a key, and credentials.
    assert {f"READER_{name.upper()}_URL" for name in open_to_all if name != "vertex"} <= set(OFFLINE_PROVIDERS)


def test_a_burst_goes_on_to_the_next_provider_without_waiting(free, clock):
    results = [search(query) for query in "abc"]
    assert [(result.provider, result.failed) for result in results] == [("duckduckgo", ()), *[("parallel", ())] * 2]
    assert (clock.now, len(free.duckduckgo.seen)) == (MORNING, 1)
    free.parallel.reply = free.parallel.limited
    assert search("d").provider == "tavily"
    clock.now += 10
    assert search("e").provider == "duckduckgo"
    assert not free.exa.seen


def test_a_repeated_query_is_served_from_whichever_provider_answered_it(free, clock):
    search("a")
    search("b")
    clock.now += 10
    result = search("b")
    assert (result.provider, result.cached, len(free.duckduckgo.seen)) == ("parallel", True, 1)


@pytest.mark.parametrize("cache_ttl", ["0", "3600"])
def test_a_search_waits_when_no_other_can_answer(monkeypatch, free, clock, cache_ttl):
    monkeypatch.setenv("READER_CACHE_TTL", cache_ttl)
    free.parallel.reply = free.tavily.reply = Reply(status=500)
    assert {search(f"query {n}").provider for n in range(10)} == {"duckduckgo"}
    assert clock.now - MORNING == pytest.approx(90, abs=1)
    assert "until 08:10:00 UTC" in failure(search, "one too many").message
    assert not free.duckduckgo.challenges


def test_a_wait_that_would_outlast_the_timeout_is_not_begun(free, clock):
    search("a")
    assert failure(search, "b", provider="duckduckgo", timeout=8).kind == "throttled"
    assert clock.now == MORNING


def test_separate_commands_keep_one_pace(monkeypatch, api):
    duckduckgo = keyless.DuckDuckGo(monkeypatch, api)
    keyless.Parallel(monkeypatch, api)
    duckduckgo.blocked_until = float("inf")
    assert "from parallel" in cli("search", "a").stdout
    assert "resting until" in cli("search", "b").stdout
    assert len(duckduckgo.seen) == 1


def test_a_further_page_is_waited_for_only_when_many_results_are_wanted(free, clock):
    del free.duckduckgo.urls[3:]
    few = search("a", provider="duckduckgo")
    assert (len(few.results), "more results" in few.notes[0], clock.now) == (3, True, MORNING)
    assert search("a", provider="duckduckgo").cached
    assert len(search("b", provider="duckduckgo", max_results=20).results) == 6
    assert not free.duckduckgo.challenges


def test_duckduckgo_rests_after_a_challenge_even_alone_and_longer_after_another(free, clock):
    free.duckduckgo.reply = CHALLENGE
    asked_at = []
    for minute in range(0, 215, 5):
        clock.now = MORNING + 60 * minute
        error = failure(search, provider="duckduckgo", refresh=True)
        assert (error.kind, "UTC" in error.message) == ("challenged", True)
        if len(free.duckduckgo.seen) > len(asked_at):
            asked_at.append(minute)
    assert asked_at == [0, 30, 90, 210]


def test_when_all_are_resting_the_error_says_until_when_and_what_to_set(free):
    free.duckduckgo.reply = CHALLENGE
    free.parallel.reply = free.parallel.limited
    free.tavily.limits, free.tavily.served = [(1, DAY)], [MORNING - 20 * HOUR]
    for message in (failure(search, "a").message, failure(search, "b").message):
        for part in (
            "until 08:30:00",
            "until 08:01:00",
            "until 12:00:00",
            "reader config set searxng.url",
            "brave.key",
        ):
            assert part in message
        assert SALES_PITCH not in message
    assert [len(each.seen) for each in (free.duckduckgo, free.parallel, free.tavily)] == [1, 1, 1]


@pytest.mark.parametrize("name", ["searxng", "wigolo", "brave", "tavily", "serpapi"])
def test_an_operator_s_own_engine_stands_alone(monkeypatch, site, free, name):
    set_up(monkeypatch, site, name)
    assert failure(search).message.startswith(name)
    assert failure(as_a_model, provider="duckduckgo").kind == "not_configured"
    assert not any(each.seen for each in vars(free).values())
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", f"{name} parallel")
    assert search().provider == "parallel"


@pytest.mark.parametrize("name", ["jina", "ollama", "perplexity", "vertex", "firecrawl", "openai", "exa"])
def test_a_key_that_may_have_another_use_displaces_nothing(monkeypatch, site, free, name):
    set_up(monkeypatch, site, name)
    free.parallel.limits = [(1, HOUR)]
    assert [search(query).provider for query in "abc"] == ["duckduckgo", "parallel", "tavily"]
    assert not site.seen


@pytest.mark.parametrize("name", ["parallel", "tavily"])
def test_a_key_in_the_environment_is_spent_only_at_the_operator_s_word(monkeypatch, free, name):
    monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
    assert [row["name"] for row in provider_status(load_settings()) if row["enabled"] and row["unused_key"]] == [name]
    free.duckduckgo.urls = []
    free.parallel.urls = free.tavily.urls = []
    search("a")
    as_a_model(provider=name)
    search("b", provider=name)
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", name)
    search("c")
    assert [seen.headers["Authorization"] for seen in getattr(free, name).seen] == [None, None, *[f"Bearer {KEY}"] * 2]


def test_a_key_that_was_promised_is_not_replaced_by_the_free_tier(monkeypatch, free):
    monkeypatch.setenv("READER_TAVILY_KEY_ENV", "UNSET_VARIABLE")
    assert (failure(search).kind, free.tavily.seen) == ("not_configured", [])


def test_exa_serves_only_when_it_is_named(monkeypatch, free):
    monkeypatch.setenv("READER_EXA_KEY", KEY)
    assert failure(as_a_model, provider="exa").kind == "not_configured"
    search(provider="exa", recency="week", include_domains="exa.example", max_results=3)
    (seen,) = free.exa.seen
    assert (seen.headers["x-api-key"], KEY in seen.path) == (KEY, False)
    sent = arguments_of(seen)
    assert (sent["numResults"], sent["includeDomains"], len(sent["startPublishedDate"])) == (3, ["exa.example"], 10)


@pytest.mark.parametrize("name", ["parallel", "tavily", "exa"])
def test_results_emptiness_and_limits_differ(free, name):
    service = getattr(free, name)
    result = search("tide & tromsø", provider=name)
    assert (urls(result), result.results[0].snippet) == (service.urls[:8], "About tides.")
    assert service.seen[0].headers["User-Agent"].startswith("smart-fetch-reader/")
    found, service.urls = service.urls, []
    assert search("rare", provider=name).results == ()
    service.urls = found
    assert search("rare", provider=name).results
    service.limits = [(3, HOUR)]
    for error in (failure(search, "more", provider=name), failure(search, "more", provider=name)):
        assert (error.kind, SALES_PITCH in error.message) == ("throttled", False)
    assert len(service.seen) == 4


@pytest.mark.parametrize("name", ["parallel", "exa"])
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (tool_reply(error={"code": -32603, "message": "Internal"}), "provider_failed"),
        (tool_reply(error={"code": -32000, "message": "Rate limit exceeded"}), "throttled"),
        (tool_reply(result=text_result("Upstream failed", isError=True)), "provider_failed"),
        (tool_reply(result=text_result("Too many requests", isError=True)), "throttled"),
        (tool_reply(result=text_result("A new format")), "provider_failed"),
        (tool_reply(result=text_result('{"error": "gone"}')), "provider_failed"),
        (tool_reply(result={"content": None}), "provider_failed"),
        (tool_reply(), "provider_failed"),
        (Reply("<p>A portal</p>"), "provider_failed"),
        (as_json({"results": rows([1])}, 503), "provider_failed"),
        (as_json({}, 429), "throttled"),
        (as_json({}, 401), "not_configured"),
    ],
)
def test_a_tool_s_failure_is_no_empty_search(free, name, reply, kind):
    getattr(free, name).reply = reply
    assert failure(search, provider=name).kind == kind


def test_an_event_may_span_lines_and_a_key_never_comes_back_in_one(monkeypatch, free):
    monkeypatch.setenv("READER_PARALLEL_KEY", KEY)
    escaped = KEY.replace("/", r"\/")
    inner = f'{{"results": [{{"url": "https://a.example/", "title": "{escaped}", "excerpts": ["One", 7, "two"]}}]}}'
    reply = tool_reply(result=text_result(inner))
    reply.body = ": keep-alive\n\n" + reply.body.replace('"id": 1,', '"id": 1,\r\ndata:')
    free.parallel.reply = reply
    assert search(provider="parallel").results == (("***", "https://a.example/", "One two"),)


@pytest.mark.parametrize("name", ["duckduckgo", "parallel", "tavily"])
def test_a_long_question_with_many_filters_is_answered(free, name):
    excluded = [f"content-farm-number-{n}.example" for n in range(20)]
    question = "Why does " + "!important " * 170 + "fail?"
    result = search(question, provider=name, include_domains=f"{name}.example", exclude_domains=excluded)
    assert (len(result.results), result.query) == (8, question)
    assert f"{name}.example" in str(asked(getattr(free, name).seen[0]))
    # Parallel is sent the whole question too, as its objective.
    assert any("shortened" in note for note in result.notes) == (name != "parallel")


def test_any_query_is_fitted_to_any_limit():
    rng = random.Random(19)
    for _ in range(500):
        text = " ".join(
            rng.choices(["a", "tide", '"neap tide"', "潮" * 90, "x" * 700], [9, 9, 3, 1, 0.3], k=rng.randint(1, 90))
        )
        hosts = tuple(f"host-{n}.example" for n in range(rng.choice([0, 1, 20])))
        query = SearchQuery(text, 8, None, hosts[: rng.randint(0, 20)], hosts)
        chars, words = rng.choice([(200, 1000), (400, 50), (499, 1000)])
        short = fitted(query, chars, words)
        sent = short.with_operators()
        assert len(sent) <= chars and len(sent.split()) <= words
        assert short.text and short.text.count('"') % 2 == 0
        assert short.include in (query.include, ())
        if len(query.with_operators()) <= chars and len(query.with_operators().split()) <= words:
            assert short == query
