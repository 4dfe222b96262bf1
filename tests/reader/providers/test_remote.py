"""Remote readers: their contracts, and what they are never sent."""

import pytest

from tests.reader.providers.mocks import KEY, as_json, asked, failure, read, research, set_up, summarize
from tests.support import Reply, article

URL = "http://docs.example.com/page"
TEXT = "# Tides\n\nHigh water is at noon."
WALL = Reply("", 403, {"cf-mitigated": "challenge"})
CAPTCHA = "This page maybe requiring CAPTCHA, please make sure you are authorized to access this page."
VERIFYING = "## docs.example.com\n\n## Performing security verification"


def fetched(snippet):
    return {"type": "fetch_url_results", "contents": [{"url": URL, "title": "Tides", "snippet": snippet}]}


FETCHED = fetched("High water")
MESSAGE = {"type": "message", "content": [{"text": TEXT}]}
READERS = {
    "jina": (f"/{URL}", {"data": {"title": "Tides", "content": TEXT}}),
    "firecrawl": ("/v2/scrape", {"success": True, "data": {"markdown": TEXT, "metadata": {"title": "Tides"}}}),
    "ollama": ("/api/web_fetch", {"title": "Tides", "content": TEXT, "links": None}),
    "wigolo": ("/v1/fetch", {"title": "Tides", "markdown": TEXT, "http_status": 200}),
    "perplexity": ("/v1/responses", {"status": "completed", "output": [FETCHED, MESSAGE]}),
}


@pytest.fixture
def enable(monkeypatch, api, public):
    def enable(*names):
        monkeypatch.setenv("READER_REMOTE_READERS", ",".join(names))
        for name in names:
            set_up(monkeypatch, api, name)
            api.add(READERS[name][0], as_json(READERS[name][1]))

    return enable


@pytest.mark.parametrize("name", READERS)
def test_a_named_reader_serves_and_is_labelled(api, enable, name):
    enable(name)
    result, again = read(URL, provider=name), read(URL, provider=name)
    assert (result.title, result.content) == ("Tides", TEXT)
    seen = api.seen[0]
    assert seen.headers["Authorization"] == f"Bearer {KEY}"
    assert seen.path == f"/{URL}" or URL in asked(seen).values()
    by_a_model = name == "perplexity"
    assert name in result.notes[0]
    assert ("Written by a model" in result.notes[0], again.cached) == (by_a_model, not by_a_model)


@pytest.mark.parametrize(
    ("name", "status", "body", "kind"),
    [
        *((name, 401, {"error": KEY}, "bad_key") for name in READERS),
        *((name, 402, {}, "no_credit") for name in READERS),
        *((name, 429, {}, "throttled") for name in READERS),
        ("jina", 200, {"data": {"content": "Gone", "warning": "Target URL returned error 404: No"}}, "http_status"),
        ("jina", 200, {"data": {"content": "", "warning": CAPTCHA}}, "bot_wall"),
        ("jina", 200, {"data": {"title": "Just a moment...", "content": VERIFYING, "warning": CAPTCHA}}, "bot_wall"),
        ("jina", 200, {"data": {"content": "No", "warning": f"Target URL returned error 403\n{CAPTCHA}"}}, "bot_wall"),
        ("wigolo", 502, {"ok": False, "error": "Blocked", "error_reason": "blocked_by_challenge"}, "bot_wall"),
        ("wigolo", 502, {"ok": False, "error": "blocked_by_challenge", "error_reason": "Blocked"}, "bot_wall"),
        ("perplexity", 200, {"output": [fetched("no_result_returned"), MESSAGE]}, "no_content"),
        ("perplexity", 200, {"output": [fetched("[fetch_url: crawler error bad_robots_code]"), MESSAGE]}, "no_content"),
        ("firecrawl", 200, {"success": False, "error": "timed out"}, "provider_failed"),
        ("firecrawl", 200, {"data": {"markdown": "Gone", "metadata": {"statusCode": 404}}}, "http_status"),
        ("ollama", 200, {"title": None, "content": None}, "no_content"),
        ("ollama", 200, {"title": "Just a moment...", "content": "Verify you are human."}, "bot_wall"),
        ("wigolo", 200, {"markdown": "Wait", "challenge_class": "turnstile"}, "bot_wall"),
        ("wigolo", 200, {"markdown": "Oops", "fetch_failed": True}, "provider_failed"),
        ("perplexity", 200, {"status": "failed", "error": {"message": "overloaded"}}, "provider_failed"),
        ("perplexity", 200, {"status": "completed", "output": [MESSAGE]}, "no_content"),
    ],
)
def test_no_failure_passes_for_the_page(api, enable, name, status, body, kind):
    enable(name)
    api.add(READERS[name][0], as_json(body, status))
    assert failure(read, URL, provider=name).kind == kind


def test_readers_serve_in_order_after_a_wall_and_only_then(api, public, enable):
    enable("jina", "ollama")
    api.add(f"/{URL}", Reply(status=503))
    assert read(public("/open", article())).source == "html"
    assert not api.seen
    assert read(public("/page", WALL)).source == "ollama"


def test_a_summary_costs_its_reading_too(api, public, enable):
    enable("perplexity")
    api.add("/v1/responses", as_json({"output": [FETCHED, MESSAGE], "usage": {"cost": {"total_cost": 0.25}}}))
    assert summarize(public("/page", WALL)).cost_usd == 0.5


def test_research_pays_no_model_for_what_it_cannot_quote(api, public, enable):
    enable("perplexity")
    assert failure(research, f"high water {public('/page', WALL)}", max_pages=1).kind == "bot_wall"
    enable("perplexity", "ollama")
    assert "at noon" in research(f"high water {URL}", max_pages=1).content
    assert not api.hits("/v1/responses")


@pytest.mark.parametrize("name", ["jina", "firecrawl"])
def test_a_route_reaches_the_reader_and_an_anchor_does_not(api, enable, name):
    enable(name)
    api.add("/", as_json(READERS["jina"][1]))
    read(f"{URL}#/tides", provider=name)
    read(f"{URL}#tides", provider=name)
    assert asked(api.seen[0])["url"] == f"{URL}#/tides"
    assert asked(api.seen[1]).get("url", URL) == URL


def test_a_key_or_an_address_enables_no_reader(monkeypatch, api, public):
    set_up(monkeypatch, api, "jina")
    assert failure(read, public("/page", WALL)).kind == "bot_wall"
    assert failure(read, URL, provider="jina").kind == "not_configured"
    assert not api.seen


def test_private_addresses_and_headers_stay_here(api, site, public, enable):
    enable("ollama")
    assert failure(read, site.add("/page", WALL)).kind == "bot_wall"
    assert failure(read, f"{site.base}/page", provider="ollama").kind == "blocked_address"
    assert failure(read, public("/page", WALL), headers={"Cookie": "a=b"}).kind == "bot_wall"
    assert not api.seen


def test_a_short_page_that_mentions_a_captcha_is_no_wall(api, enable):
    enable("jina")
    page = {"title": "Forms", "content": "Set `captcha: true` to protect the sign-up form.", "warning": CAPTCHA}
    api.add(f"/{URL}", as_json({"data": page}))
    assert read(URL, provider="jina").content == page["content"]


def test_wigolo_gives_the_whole_page_or_the_cut_is_stated(api, enable):
    def route(seen):
        most = 4 * asked(seen).get("max_tokens_out", 16_000)
        return as_json({"markdown": page if len(page) <= most else f"{page[:most]}\n\n[... content truncated]"})

    enable("wigolo")
    api.add("/v1/fetch", route)
    page = "High water is at noon. " * 5000 + "The end."
    assert read(URL, provider="wigolo", max_chars=0).content == page
    page = "High water.\n\n[... content truncated]"
    result = read(URL, provider="wigolo", refresh=True)
    assert (result.partial, asked(api.seen[-1])["force_refresh"]) == (True, True)


def test_firecrawl_s_refusal_of_a_keyless_call_asks_for_a_key(monkeypatch, api, enable):
    enable("firecrawl")
    api.add("/v2/scrape", as_json({"success": False, "error": "Your IP address looks suspicious."}, 403))
    assert failure(read, URL, provider="firecrawl").kind == "provider_failed"
    monkeypatch.delenv("READER_FIRECRAWL_KEY")
    error = failure(read, URL, provider="firecrawl")
    assert (error.kind, "firecrawl.key" in error.message) == ("not_configured", True)
