import json
import os
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest

from tests.pi.harness import Pi, call
from tests.reader.server.harness import long_article, searxng
from tests.support import article, require

JSON = "application/json"
LINKED = article('See <a href="/a">more</a> and <a href="/b">more</a>. <img src="/c.png" alt="A chart of tides">')


def test_jina_s_text_form(server, site):
    url = site.add("/plain", article(head='<meta property="article:published_time" content="2024-03-05">'))
    answer = server.get(f"/{url}")
    assert answer.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert answer.text.startswith(
        f"Title: Tides\n\nURL Source: {url}\n\nPublished Time: 2024-03-05\n\nMarkdown Content:\n"
    )
    assert "printed each spring" in answer.text


def test_jina_s_json_and_stream_forms(server, site):
    url = site.add("/json", LINKED)
    reply = server.get(f"/{url}", accept=JSON, x_with_links_summary="true", authorization="Bearer jina_any").json
    assert (reply["code"], reply["status"], reply["data"]["title"], reply["data"]["url"]) == (200, 20000, "Tides", url)
    assert list(reply["data"]["links"].values()) == [f"{site.base}/a", f"{site.base}/b"]
    event = server.get(f"/{url}", accept="text/event-stream").text
    assert json.loads(event.removeprefix("event: data\ndata: "))["content"] == reply["data"]["content"]
    failure = server.get(f"/{site.base}/absent", accept=JSON)
    assert (failure.status, failure.json["code"], failure.json["name"]) == (404, 404, "http_status")


@pytest.mark.parametrize(
    "spelling",
    [str, lambda url: quote(url, safe=""), lambda url: url.replace("//", "/"), lambda url: url.removeprefix("http://")],
    ids=["plain", "escaped", "merged slashes", "no scheme"],
)
def test_the_address_in_the_path_arrives_intact(server, site, spelling):
    url = site.add("/a%2Fb/c%20d?x=1%262&y=%C3%BC", article())
    assert f"URL Source: {url}\n" in server.get("/" + spelling(url)).text


def test_a_posted_address_may_have_a_fragment(server, site):
    url = site.add("/posted", long_article(3)) + "#part-2"
    for body in (json.dumps({"url": url}), urlencode({"url": url})):
        text = server.send("POST", "/", body).text
        assert "## Part 2" in text
        assert "## Part 1" not in text


def test_jina_s_headers(server, site):
    path = "/" + site.add("/headers", LINKED)
    assert "c.png" in server.get(path).text
    assert "c.png" not in server.get(path, x_retain_images="none").text
    assert f"{site.base}/a" not in server.get(path, x_retain_links="text").text
    assert "See more and more." in server.get(path, x_return_format="text", accept=JSON).json["data"]["text"]
    assert "Warning: The header X-Wait-For-Selector is not" in server.get(path, x_wait_for_selector="p").text
    assert "The content is cut" in server.get(path, x_max_tokens="20").text
    assert server.get(path, x_token_budget="20").status == 409
    for refused in ({"x_proxy_url": site.base}, {"x_respond_with": "screenshot"}, {"x_timeout": "soon"}):
        assert server.get(path, **refused).status == 400

    before = site.hits("/headers")
    for again in (
        {"x_no_cache": "true"},
        {"x_cache_tolerance": "0"},
        {"x_cache_tolerance": "900"},
        {"x_no_cache": "false"},
    ):
        server.get(path, **again)
    assert site.hits("/headers") == before + 2

    server.get(path, x_set_cookie="a=1; Path=/; HttpOnly, b=2; Expires=Fri, 01 Jan 2100 00:00:00 GMT", x_locale="de")
    assert (site.seen[-1].headers["Cookie"], site.seen[-1].headers["Accept-Language"]) == ("a=1; b=2", "de")


def test_the_caller_s_own_credentials_are_not_passed_on(server, site):
    server.get("/" + site.add("/credentials", article()), authorization="Bearer key", cookie="a=1")
    assert (site.seen[0].headers["Authorization"], site.seen[0].headers["Cookie"]) == (None, None)


def test_whole_pages_are_returned_and_a_cut_is_stated(server, site):
    whole, cut = site.add("/whole", long_article(60)), site.add("/cut", long_article(200))
    for read in (
        lambda url: server.get(f"/{url}").text,
        lambda url: server.post("/api/web_fetch", url=url).json["content"],
    ):
        assert "## Part 59" in read(whole)
        assert "is cut" not in read(whole)
        assert "The content is cut at character" in read(cut)


def test_ollama_s_forms(server, engine, site):
    links = "".join(f'<a href="/{number}">{number}</a> ' for number in range(150))
    page = server.post("/api/web_fetch", url=site.add("/links", article() + f"<footer>{links}</footer>")).json
    assert (page["title"], page["links"][0], len(page["links"])) == ("Tides", f"{site.base}/0", 100)
    assert page["content"].endswith("[Note: Only the first 100 of the page's 150 links are listed.]")
    failure = server.post("/api/web_fetch", url="ftp://x")
    assert (failure.status, type(failure.json["error"])) == (400, str)

    engine.add("/search", searxng(*(f"{site.base}/{number}" for number in range(20))))
    results = server.post("/api/web_search", query="many tides").json["results"]
    assert (len(results), results[0]) == (5, {"title": "Hit 0", "url": f"{site.base}/0", "content": "About tides."})
    assert len(server.post("/api/web_search", query="more tides", max_results=99).json["results"]) == 10


def test_pi_ollama_web_search_in_the_real_pi(server, engine, site, tmp_path):
    package = Path(os.environ.get("PI_TEST_MODULES", "node_modules")) / "pi-ollama-web-search"
    require(package.is_dir(), "pi-ollama-web-search in PI_TEST_MODULES")
    url = site.add("/pi", LINKED)
    engine.add("/search", searxng(url))
    with Pi(tmp_path, HOME=tmp_path, OLLAMA_WEB_BASE_URL=server.base) as pi:
        (pi.project / ".pi").mkdir()
        settings = {"ollamaWebSearch": {"baseUrl": server.base, "apiKey": "unused"}}
        (pi.project / ".pi" / "settings.json").write_text(json.dumps(settings))
        found, page, absent = pi.run(
            call("ollama_web_search", query="tides for Pi"),
            call("ollama_web_fetch", url=url),
            call("ollama_web_fetch", url=f"{site.base}/absent"),
            arguments=["-e", package],
        ).results
    assert f"1. Hit 0\n   URL: {url}\n   Snippet: About tides." in found.text
    assert page.text.startswith(f"Title: Tides\nURL: {url}\nLinks (2):\n- {site.base}/a")
    assert "Harbour pilots" in page.text
    assert absent.failed
    assert "404 Not Found" in absent.text


def test_jina_s_selector_headers(server, site):
    path = "/" + site.add("/chosen", article('<span id="a">Ebb <i>and flow</i></span>'))
    answer = server.get(path, x_target_selector="#a", x_remove_selector="i")
    assert answer.text.endswith("Markdown Content:\nEbb\n") and "Warning" not in answer.text
    assert (server.get(path, x_target_selector="#b").status, server.get(path, x_target_selector="#").status) == (
        422,
        400,
    )


@pytest.mark.parametrize(
    ("accept", "media"),
    [
        ("application/json, text/plain, */*", "text/plain"),
        ("application/json, */*;q=0.1", "text/plain"),
        ("text/event-stream, text/*", "text/plain"),
        ("image/png", "text/plain"),
        ("Application/JSON; charset=utf-8", JSON),
        ("text/json", JSON),
        ("*/*, text/*;q=0", JSON),
        ("application/json, text/event-stream", "text/event-stream"),
    ],
)
def test_text_is_preferred_wherever_it_is_acceptable(server, site, accept, media):
    assert server.get("/" + site.add("/accept", article()), accept=accept).headers["Content-Type"].startswith(media)


def test_the_address_and_the_options_may_come_in_the_path_the_query_or_the_body(server, site):
    url = site.add("/ways?a=1&b=2", LINKED)
    options = {"retainImages": "none", "noCache": True, "removeSelector": ["a", "h2"], "timeout": 20.5, "locale": "de"}
    fields = urlencode({**options, "url": url}, doseq=True)
    for answer in (
        server.send("POST", f"/{url}", json.dumps(options)),
        server.send("POST", "/", json.dumps({**options, "url": url, "userAgent": None})),
        server.send("POST", "/", fields),
        server.get(f"/?{fields}"),
    ):
        assert f"URL Source: {url}\n" in answer.text
        assert not [absent for absent in ("c.png", "[more]", "not supported") if absent in answer.text]
    assert [seen.headers["Accept-Language"] for seen in site.seen] == ["de"] * 4
    assert "c.png" in server.send("POST", f"/{url}", "").text
    assert "Warning: The option viewport is not supported" in server.post("/", url=url, viewport={"width": 1}).text
    server.post("/", url=url, setCookies=["a=1; Path=/", "b=2"])
    assert site.seen[-1].headers["Cookie"] == "a=1; b=2"
    for refused in ({"proxyUrl": site.base}, {"robotsTxt": "*"}, {"locale": "a\r\nb: c"}, {"timeout": {}}, {"url": 7}):
        assert server.post("/", **{"url": url, **refused}).status == 400
    assert server.get("/").status == 400
