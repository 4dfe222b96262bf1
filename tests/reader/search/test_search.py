"""What holds for every search: order, trust, rest, cache, budget and the command line."""

import json
import random
from urllib.parse import quote

import pytest

from reader._options import TOOL_RESULT_BYTES
from reader._providers.choice import provider_status
from reader._search.hits import destination
from reader._search.options import SearchOptions
from reader._search.web import search as search_with
from reader._settings import load_settings
from tests.reader.providers.mocks import (
    KEY,
    as_json,
    asked,
    duck_page,
    failure,
    research,
    rows,
    search,
    set_up,
    urls,
    with_reader,
)
from tests.support import Reply, cli

BRAVE = "/res/v1/web/search"
CHALLENGE = Reply('<form id="challenge-form"></form>', 202)


@pytest.fixture
def searxng(monkeypatch, api):
    set_up(monkeypatch, api, "searxng")
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "duckduckgo searxng")
    api.add("/search", as_json({"results": rows([1])}))


@pytest.fixture
def stray_brave_key(monkeypatch, api):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("READER_BRAVE_URL", api.base)
    api.add(BRAVE, as_json({"web": {"results": rows([1], "description")}}))


def as_a_model(**given):
    return with_reader(
        lambda reader: search_with(reader.pipeline, "x", reader.options(given, SearchOptions, trusted=False))
    )


@pytest.mark.parametrize(("reply", "kind"), [(CHALLENGE, "challenged"), (duck_page([]), "empty")])
def test_the_result_names_who_answered_and_who_did_not(api, searxng, reply, kind):
    api.add("/html/", reply)
    result = search()
    assert result.provider == "searxng"
    assert [(each["provider"], each["kind"]) for each in result.to_dict()["failed"]] == [("duckduckgo", kind)]
    assert f"({kind}): duckduckgo" in result.render()


def test_a_stalled_provider_leaves_time_for_the_next(monkeypatch, api, searxng):
    monkeypatch.setattr("reader._providers.failover._SEARCH_SECONDS", 0.1)
    api.add("/html/", api.stall)
    assert search().failed[0].kind == "timeout"


def test_the_operators_order(monkeypatch, api, searxng):
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "SearXNG, duckduckgo")
    assert search().provider == "searxng"
    assert not api.hits("/html/")
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "serxng")
    assert "searxng" in failure(search).message


def test_a_named_provider_is_used_alone(api, searxng):
    api.add("/html/", CHALLENGE)
    assert failure(search, provider="duckduckgo").kind == "challenged"
    assert not api.hits("/search")


def test_when_all_fail_each_is_named(api, searxng):
    api.add("/html/", CHALLENGE)
    api.add("/search", Reply(status=500))
    message = failure(search).message
    assert "duckduckgo answered with a bot challenge" in message
    assert "searxng failed" in message


def test_only_the_operator_may_use_a_key_that_lies_in_the_environment(monkeypatch, api, stray_brave_key):
    api.add("/html/", CHALLENGE)
    assert failure(search).kind == "challenged"
    assert failure(as_a_model, provider="brave").kind == "not_configured"
    assert failure(as_a_model, provider="brave", by_operator=True).kind == "invalid_option"
    assert not api.hits(BRAVE)
    assert search(provider="brave").results
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "brave")
    assert as_a_model(provider="brave").results


def test_a_key_may_come_from_a_named_variable(monkeypatch, api, stray_brave_key):
    monkeypatch.setenv("READER_BRAVE_KEY_ENV", "WORK_KEY")
    assert "key_env" in failure(as_a_model, provider="brave").message
    monkeypatch.setenv("WORK_KEY", " another-key\n")
    as_a_model(provider="brave")
    assert api.seen[0].headers["X-Subscription-Token"] == "another-key"


def test_a_projects_file_sets_up_no_provider(monkeypatch, tmp_path, api):
    (tmp_path / ".reader.toml").write_text(f'search_providers = ["searxng"]\n[searxng]\nurl = "{api.base}"')
    monkeypatch.chdir(tmp_path)
    assert [row["name"] for row in provider_status(load_settings()) if row["enabled"]] == [
        "duckduckgo",
        "parallel",
        "tavily",
    ]


def test_status_says_what_is_missing(monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", KEY)
    monkeypatch.setenv("READER_REMOTE_READERS", "jina ollama")
    status = {row["name"]: row for row in provider_status(load_settings())}
    assert [(status[name]["enabled"], status[name]["ready"]) for name in ("serpapi", "jina", "ollama")] == [
        (False, True),
        (True, True),
        (True, False),
    ]
    assert "OLLAMA_API_KEY" in status["ollama"]["missing"]
    assert KEY not in str(status)


@pytest.mark.parametrize(("headers", "requests"), [({}, 1), ({"Retry-After": 120}, 1), ({"Retry-After": 0}, 2)])
def test_a_throttled_provider_rests(api, searxng, headers, requests):
    api.add("/html/", Reply(status=429, headers=headers))
    assert [search(query).failed[0].kind for query in "ab"] == ["throttled", "throttled"]
    assert api.hits("/html/") == requests


def test_results_are_cached_briefly(monkeypatch, api):
    api.add("/html/", duck_page(["https://a.example/"]))
    first, again = search(), search(" tides ")
    assert (first.cached, again.cached, again.results) == (False, True, first.results)
    assert not search(refresh=True).cached
    assert not search(recency="day").cached
    monkeypatch.setenv("READER_CACHE_TTL", "0")
    assert not search().cached


def test_an_echoed_key_reaches_neither_output_nor_cache(monkeypatch, tmp_path, api):
    set_up(monkeypatch, api, "serpapi")
    row = {"title": KEY, "link": f"https://a.example/?k={quote(KEY, safe='')}", "snippet": KEY}
    api.add("/search", as_json({"organic_results": [row]}))
    assert "secret" not in search(provider="serpapi").to_json()
    assert not any(b"stay-secret" in file.read_bytes() for file in (tmp_path / "cache").rglob("*") if file.is_file())


def test_a_key_is_removed_however_json_escapes_it(monkeypatch, api):
    set_up(monkeypatch, api, "tavily")
    reply = json.dumps({"results": [{"title": KEY, "url": "https://a.example/"}]})
    api.add("/search", Reply(reply.replace("/", r"\/").replace("+", r"\u002b"), content_type="application/json"))
    assert search(provider="tavily").results[0].title == "***"


def test_a_provider_that_throttles_a_later_page_rests(api, searxng):
    api.add("/search", lambda seen: as_json({"results": rows(range(6))}, 200 if "pageno=1" in seen.path else 429))
    assert "next page failed" in search("a", provider="searxng").notes[0]
    assert failure(search, "a", provider="searxng").kind == "throttled"
    assert api.hits("/search") == 2


def test_routes_are_pages_and_anchors_are_not(api):
    api.add("/html/", duck_page(f"https://a.example/{end}" for end in ("", "#/", "#top", "#/one", "#/two")))
    assert urls(search()) == ["https://a.example/", "https://a.example/#/one", "https://a.example/#/two"]


def test_results_that_do_not_fit_are_not_called_none(api, searxng):
    assert search(provider="searxng", max_chars=5).render().startswith("1 result for 'tides' from searxng.\n")


def test_domains_match_whole_labels_however_they_are_typed(api):
    hosts = ["python.org", "docs.python.org", "wiki.python.org", "notpython.org", "python.org.example"]
    api.add("/html/", duck_page(f"https://{host}/" for host in hosts))
    for typed in ("python.org", "https://www.Python.org/", "*.python.org", "site:python.org, rust-lang.org"):
        result = search(include_domains=typed, exclude_domains=["wiki.python.org"])
        assert urls(result) == ["https://python.org/", "https://docs.python.org/"]
    assert failure(search, include_domains="a^b").kind == "invalid_option"


def test_any_link_gives_a_web_address_or_nothing():
    rng = random.Random(7)
    parts = [
        "https://",
        "duckduckgo.com/l/?uddg=",
        "www.google.com/url?q=",
        "a.example",
        "%2F",
        "%",
        "[",
        "#",
        "@",
        "\0",
    ]
    for _ in range(3000):
        url = destination("https://" + "".join(rng.choices(parts, k=rng.randint(1, 8))))
        assert url is None or not url.href.startswith(("https://duckduckgo.com/l/", "https://www.google.com/url?"))


def test_a_result_keeps_to_its_budget(api, searxng):
    long = [{"title": "潮" * 300, "url": f"https://a.example/{n}", "content": "汐 " * 900} for n in range(50)]
    api.add("/search", as_json({"results": long}))
    result = search(provider="searxng", max_results=50)
    assert max(len(result.render(framed=True).encode()), len(result.to_json().encode())) < TOOL_RESULT_BYTES
    assert "results fit" in result.notes[0]
    assert len(search(provider="searxng", max_results=50, max_chars=0).results) == 50
    assert sum(len("".join(hit)) for hit in search(provider="searxng", max_chars=900).results) in range(1, 901)


@pytest.mark.parametrize("query", ["", " \n", None, "a" * 100_001])
def test_a_bad_query_is_refused(api, query):
    assert failure(search, query).kind == "invalid_option"
    assert not api.seen


@pytest.mark.parametrize("ask", [search, research])
def test_a_pasted_traceback_is_shortened_and_not_refused(ask, api):
    api.add("/html/", duck_page([]))
    question = "Why does pilot crash? " + 'File "pilot.py", line 9, in steer ' * 900 + "KeyError: rudder"
    result = ask(question, provider="duckduckgo")
    sent = asked(api.seen[0])["q"]
    assert sent.startswith("Why does pilot crash?") and sent.endswith("KeyError: rudder") and len(sent) < 500
    assert "only its start and end" in result.notes[0] and len(result.to_json()) < 4000


def test_a_challenge_begins_the_rest_without_waiting_for_a_worker(api, monkeypatch):
    monkeypatch.delattr("reader._workers.pool.Workers.run")
    api.add("/html/", '<div class="box anomaly-modal__mask">Select the ducks</div>')
    assert failure(search, provider="duckduckgo").message.startswith(
        "duckduckgo answered with a bot challenge (status 200). It is resting until"
    )


def test_command_line(api):
    api.add("/html/", duck_page(["https://a.example/"]))
    done = cli("search", "tide", "tables", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["query"]) == (0, "tide tables")
    assert "[1] Page\nhttps://a.example/" in cli("search", "tide tables").stdout
    api.add("/html/", CHALLENGE)
    done = cli("search", "other", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["error"]["kind"]) == (1, "challenged")
    assert cli("search", "x", "--provider", "altavista").returncode == 2
