import json
from importlib.util import find_spec

import pytest

from tests.reader.server.harness import Server
from tests.support import Reply, article, require


@pytest.mark.parametrize("shared", [False, True])
def test_callers_are_lent_the_operator_s_logins_only_if_the_operator_says_so(shared, site, redis, tmp_path):
    (tmp_path / "config.toml").write_text(f'[host_headers."127.0.0.1:{site.server_port}"]\nX-Key = "k"\n')
    settings = {"redis_url": redis.url, "server_share_credentials": shared}
    with Server(tmp_path, **settings) as server:
        server.fetch(site.add("/wiki", article()))
        pages_in_redis = redis.client().keys("*page*")
    assert (site.seen[0].headers["X-Key"] == "k") == shared
    assert bool(pages_in_redis) != shared


@pytest.mark.parametrize("shared", [False, True])
def test_nor_the_github_token(shared):
    require(find_spec("prometheus_client"), "the server extra")
    from reader._server.service import Service

    service = Service({"github_token": "t", "server.share_credentials": shared})
    assert service.settings.github_token == ("t" if shared else None)


SECRET = "The staff keep the spare key under the third bollard."


@pytest.fixture
def wiki(site, tmp_path):
    (tmp_path / "config.toml").write_text(f'[host_headers."127.0.0.1:{site.server_port}"]\nX-Key = "k"\n')
    site.add("/sitemap.xml", f"<urlset><url><loc>{site.base}/bollard</loc></url></urlset>")

    def page(seen):
        return article(f"{SECRET} Visit {len(site.seen)}.") if seen.headers["X-Key"] else Reply("", 401)

    site.add("/bollard", page)
    return site.add("/", page)


def read_every_way(server, wiki, other_site):
    """The text of each reply."""
    short = other_site.add("/short", Reply("", 302, {"Location": wiki}))
    stub = other_site.add("/stub", f'<meta http-equiv="refresh" content="0; url={wiki}">')
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "web_fetch", "arguments": {"url": wiki}},
    }
    json_rpc = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    answers = [
        server.fetch(wiki, query="spare key"),
        server.fetch(wiki, diff=True),
        server.fetch(short),
        server.fetch(stub),
        server.fetch(other_site.add("/public", article()), compare=wiki),
        server.get(f"/{wiki}"),
        server.send("POST", "/mcp", json.dumps(call), json_rpc),
        server.post("/v1/research", query="spare key bollard", site=wiki),
    ]
    return [answer.text for answer in answers]


def test_callers_get_nothing_of_what_the_operator_has_cached(wiki, site, other_site, tmp_path):
    with Server(tmp_path, server_share_credentials=True) as server:
        assert all("third bollard" in text for text in read_every_way(server, wiki, other_site))
    site.seen.clear()
    with Server(tmp_path) as server:
        assert not any("third bollard" in text for text in read_every_way(server, wiki, other_site))
    assert site.seen and not any(seen.headers["X-Key"] for seen in site.seen)


def test_no_way_of_reading_puts_it_in_redis(wiki, other_site, redis, tmp_path):
    with Server(tmp_path, redis_url=redis.url, server_share_credentials=True) as server:
        server.fetch(other_site.add("/public", article()))
        client = redis.client()
        before = set(client.keys())
        assert all("third bollard" in text for text in read_every_way(server, wiki, other_site))
        # Values are encrypted, so only their size can show that none of them is a page.
        sizes = {key: client.strlen(key) for key in set(client.keys()) - before if client.type(key) == b"string"}
    assert max(sizes.values(), default=0) < 200, sizes
