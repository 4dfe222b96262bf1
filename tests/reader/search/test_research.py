"""Research through a search engine, and summaries."""

import json
import re
import threading
import time

import pytest

from reader._options import TOOL_RESULT_BYTES
from tests.reader.providers.keyless import Parallel
from tests.reader.providers.mocks import (
    KEY,
    as_json,
    asked,
    completion,
    duck_page,
    failure,
    research,
    set_up,
    summarize,
)
from tests.support import Reply, article, cli

NEAP = "A neap tide comes when the sun and the moon stand at right angles, so that its range is smallest."
CHAT = "/v1/chat/completions"


def page(title, *paragraphs):
    body = "".join(f"<h2>Part {n}</h2><p>{text}</p>" for n, text in enumerate(paragraphs))
    return article("Boats wait in the basin.", title).replace("</article>", f"{body}</article>")


@pytest.fixture
def local_model(monkeypatch, api):
    set_up(monkeypatch, api, "openai")
    api.add(CHAT, completion("<think>Hm.</think>\nNeaps are small [1].\x1b[2J"))


def test_evidence_is_quoted_once_with_sources_and_unread_pages(api, site):
    found = [
        site.add("/a", page("Almanac", NEAP)),
        site.add("/gone", Reply(status=404)),
        site.add("/copy", page("A copy", NEAP.replace("smallest", "the smallest"))),
        site.add("/b", page("Pilots", "Pilots avoid the bar at neap tide, since little water covers it.")),
    ]
    api.add("/html/", duck_page(found))
    result = research("When does a neap tide come?")
    assert result.content.startswith("[1][2] ")
    assert result.content.count("at right angles") == 1
    assert "Pilots avoid the bar" in result.content.partition("[3] ")[2]
    assert result.to_dict()["sources"][2] == {"title": "Pilots", "url": found[3]}
    assert [(each["url"], each["kind"]) for each in result.to_dict()["unread"]] == [(found[1], "http_status")]
    assert f"Could not be read:\n- {found[1]}" in result.render()


def test_pages_are_read_in_parallel_and_failures_are_made_up_for(api, site):
    together = threading.Barrier(2, timeout=20)
    first = site.add("/0", lambda _: [together.wait(), Reply(status=404)][1])
    second = site.add("/1", lambda _: [together.wait(), article()][1])
    api.add("/html/", duck_page([first, second, site.add("/2", page("Spare", NEAP)), site.add("/3", article())]))
    assert NEAP in research("neap", max_pages=2).content
    assert not site.hits("/3")


def test_results_pass_the_guard(monkeypatch, api, site, other_site):
    monkeypatch.setenv("READER_ALLOW_HOSTS", site.base)
    api.add("/html/", duck_page([other_site.add("/a", article()), site.add("/a", page("A", NEAP))]))
    assert research("neap").unread[0].kind == "blocked_address"
    assert not other_site.seen


def test_addresses_in_the_question_are_read_and_never_searched_for(api, site):
    url = site.add("/wiki/Tide_(sea)", page("Almanac", NEAP))
    api.add("/html/", Reply(status=202))
    result = research(f"What is a neap tide (see {url})?")
    assert (result.sources[0].url, result.failed[0].kind) == (url, "challenged")
    assert not any("127.0.0.1" in asked(seen)["q"] for seen in api.seen)


@pytest.mark.parametrize(
    "form", ["neap {},{}", "neap：{}，还有{}。怎么用？", "neap **{}** or “{}”, not http://...", "neap [{0}]({0}) [{1}]"]
)
def test_addresses_end_where_people_end_them(api, site, form):
    api.add("/html/", duck_page([]))
    result = research(form.format(site.add("/a", page("A", NEAP)), site.add("/b", article())))
    assert (result.pages_read, result.unread) == (2, ())


def test_no_part_of_an_address_is_searched_for(api, site):
    api.add("/html/", duck_page([]))
    assert NEAP in research(f"neap {site.add('/a', page('A', NEAP))}?ids[]=1&token=ours").content
    assert {asked(seen)["q"] for seen in api.seen} == {"neap"}


@pytest.mark.parametrize("most", [1, 2, 3])
def test_addresses_in_the_question_count_as_pages(api, site, most):
    pages = [site.add(f"/{n}", page(f"Page {n}", NEAP)) for n in range(6)]
    api.add("/html/", duck_page(pages[2:]))
    assert research(f"neap {pages[0]} {pages[1]}", max_pages=most).pages_read == len(site.seen) == most


def test_no_other_model_answers_for_the_named_one(monkeypatch, api, local_model):
    set_up(monkeypatch, api, "vertex")
    api.add("/html/", Reply(status=202))
    assert failure(research, "neap", provider="openai").kind == "challenged"
    monkeypatch.setenv("READER_SEARCH_PROVIDERS", "vertex")
    assert failure(research, "neap", provider="openai").kind == "not_configured"
    assert not any("gemini" in seen.path for seen in api.seen)


def test_nothing_found_nothing_matching_and_nothing_read_differ(api, site):
    api.add("/html/", duck_page([]))
    assert "found nothing" in research("a").render()
    api.add("/html/", duck_page([site.add("/a", article())]))
    assert "No passage matches" in research("zebra").render()
    api.add("/html/", duck_page([f"{site.base}/x", f"{site.base}/y"]))
    assert f"{site.base}/y (http_status)" in failure(research, "other").message


@pytest.mark.parametrize("max_chars", [None, 1, 120, 700, 3000])
def test_one_budget_holds_everything(api, site, max_chars):
    def text(seed):
        return "潮汐 " + "".join(chr(0x4E00 + (seed * 211 + n * n * 7) % 9000) for n in range(300)) + "。"

    api.add("/html/", duck_page(site.add(f"/{n}", page("潮", *map(text, range(n, 99, 3)))) for n in range(3)))
    result = research("潮汐", max_chars=max_chars)
    assert len(result.render(framed=True).encode()) < TOOL_RESULT_BYTES
    assert len(result.content) <= (max_chars or TOOL_RESULT_BYTES)
    assert bool(result.content) == bool(result.sources) == (max_chars != 1)


def test_a_model_writes_only_when_it_is_named(api, site, local_model):
    api.add("/html/", duck_page([site.add("/a", page("Almanac", NEAP))]))
    assert not research("neap").usage
    result = research("neap", provider="openai")
    assert (result.content, result.sources[0].title) == ("Neaps are small [1].", "Almanac")
    assert NEAP in asked(api.seen[-1])["messages"][1]["content"]
    assert "Written by a model (tiny)" in result.render()


def test_perplexity_answers_from_its_own_search(monkeypatch, api):
    set_up(monkeypatch, api, "perplexity")
    sources = [{"title": "A", "url": "https://a.example/"}, {"title": "B", "url": "https://b.example/"}]
    output = [
        {"type": "search_results", "queries": ["neap"], "results": sources},
        {"type": "message", "content": [{"text": "Small.[web:2] See rows[1]."}]},
    ]
    api.add("/v1/responses", as_json({"output": output, "usage": {"cost": {"total_cost": 0.007}}}))
    result = research("neap", provider="perplexity", recency="year", exclude_domains="a.example")
    assert (result.content, result.sources) == ("Small. [1] See rows[1].", (("B", "https://b.example/"),))
    assert result.cost_usd == 0.007
    filters = {"search_recency_filter": "year", "search_domain_filter": ["-a.example"]}
    assert asked(api.seen[0])["tools"] == [{"type": "web_search", "filters": filters}]


def test_perplexity_is_asked_to_cite_and_cites_by_id(monkeypatch, api):
    def route(seen):
        sources = [
            {"id": 7, "title": "A", "url": "https://a.example/"},
            {"id": 1, "title": "B", "url": "https://b.example/"},
        ]
        said = "Small.[web:1]" if "[web:" in asked(seen)["instructions"] else "Small."
        return as_json(
            {
                "output": [
                    {"type": "search_results", "results": sources},
                    {"type": "message", "content": [{"text": said}]},
                ]
            }
        )

    set_up(monkeypatch, api, "perplexity")
    api.add("/v1/responses", route)
    result = research("neap", provider="perplexity")
    assert (result.content, result.sources[1].title) == ("Small. [2]", "B")


def test_an_excerpt_stands_in_for_a_page_that_cannot_be_read(monkeypatch, api, site):
    engine = Parallel(monkeypatch, api)
    engine.excerpt = "Berths are let by the week. " * 30 + f"\n\n{NEAP}\x1b[2J"
    walled = site.add("/walled", Reply("", 403, {"cf-mitigated": "challenge"}))
    engine.urls = [walled, site.add("/b", page("Pilots", "Pilots avoid the bar at neap tide."))]
    for _ in ("asked", "cached"):
        result = research("When does a neap tide come?", provider="parallel")
        quotes = {quote.partition("\n")[0]: quote for quote in re.split(r"\n\n(?=\[\d\] )", result.content)}
        (marked,) = [head for head in quotes if "excerpt from parallel" in head]
        assert NEAP in quotes[marked]
        assert "@" not in marked and "\x1b" not in result.content
        assert {each["url"]: each.get("excerpt") for each in result.to_dict()["sources"]} == {
            walled: True,
            engine.urls[1]: None,
        }
        assert (result.unread[0].kind, result.pages_read) == ("bot_wall", 1)
        assert result.render().startswith("Quoted from 1 of 1 page read and 1 excerpt, found by parallel.")
    assert len(engine.seen) == 1
    engine.urls = [walled]
    assert NEAP in research("neap", provider="parallel").content
    assert failure(research, "zebra", provider="parallel").kind == "bot_wall"


def test_no_excerpt_stands_in_for_a_page_that_the_guard_refused(monkeypatch, api, site, other_site):
    monkeypatch.setenv("READER_ALLOW_HOSTS", site.base)
    engine = Parallel(monkeypatch, api)
    engine.excerpt, engine.urls = NEAP, [other_site.add("/a", article())]
    assert failure(research, "neap", provider="parallel").kind == "blocked_address"


def test_summarize_says_how_to_add_a_model(monkeypatch, site):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    error = failure(summarize, site.add("/a", article()))
    assert (error.kind, site.seen) == ("not_configured", [])
    assert "reader config set openai.url" in error.message


def test_a_long_page_is_cut_to_what_the_prompt_needs_and_says_so(monkeypatch, api, site, local_model):
    monkeypatch.setenv("READER_OPENAI_MODEL", "tiny")
    monkeypatch.setenv("READER_OPENAI_MAX_INPUT_CHARS", "1500")
    url = site.add("/a", page("Almanac", *(f"Berth {n} is kept for the ferry. " * 9 for n in range(30)), NEAP))
    result = summarize(url, "What is a neap?")
    sent = asked(api.seen[0])
    assert (sent["model"], api.seen[0].headers["Authorization"]) == ("tiny", f"Bearer {KEY}")
    assert NEAP in sent["messages"][1]["content"][:1800]
    assert "saw only the first" in result.notes[0]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (as_json({"error": {"code": "insufficient_quota"}}, 429), "no_credit"),
        (as_json({"error": {"message": f"Incorrect key {KEY}"}}, 401), "bad_key"),
        (as_json({"error": "model is required"}, 400), "not_configured"),
        (completion(None), "provider_failed"),
    ],
)
def test_a_models_failures(api, site, local_model, reply, kind):
    api.add(CHAT, reply)
    assert failure(summarize, site.add("/a", article())).kind == kind


def test_a_private_page_goes_to_no_third_party(monkeypatch, api, site, public):
    set_up(monkeypatch, api, "perplexity")
    private = site.add("/a", page("Ours", NEAP))
    forwarding = public("/short", Reply(status=302, headers={"Location": private}))
    for url in (private, private, forwarding):
        assert failure(summarize, url).kind == "blocked_address"
    assert failure(research, f"neap {private}", provider="perplexity").kind == "blocked_address"
    assert not api.hits("/v1/responses")
    monkeypatch.setenv("READER_OPENAI_URL", public("/v1", ""))
    assert failure(summarize, private, provider="openai").kind == "blocked_address"


def test_command_line(api, site, local_model):
    url = site.add("/a", page("Almanac", NEAP))
    api.add("/html/", duck_page([url]))
    found = json.loads(cli("research", "neap tide", "--format", "json").stdout)
    assert (found["query"], found["sources"]) == ("neap tide", [{"title": "Almanac", "url": url}])
    assert NEAP in found["content"]
    assert cli("summarize", url, "How", "small?").stdout.endswith("\n\nNeaps are small [1].\n")
    assert asked(api.seen[-1])["messages"][1]["content"].endswith("How small?")


def test_research_and_summaries_name_a_page_that_is_not_fresh(monkeypatch, api, site, local_model):
    url = site.add("/a", page("Almanac", NEAP))
    assert not research(f"neap {url}", max_pages=1).notes
    assert not summarize(url).notes
    site.add("/a", Reply(status=500))
    later = time.time() + 3 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    for result in (research(f"neap {url}", max_pages=1), summarize(url)):
        assert f"an older copy was used of: {url}" in result.render()
