import pytest

from reader._server.service import Service
from tests.reader.server.harness import Server
from tests.support import article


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
    service = Service({"github_token": "t", "server.share_credentials": shared})
    assert service.settings.github_token == ("t" if shared else None)
