"""A spent quota is remembered by every process, until it resets."""

import time

import pytest

from tests.extractors.sites.github.pages import API, WEB, issue_page, issue_record
from tests.extractors.sites.sources import REPO, data, forum, spent
from tests.support import Reply, cli

THROTTLED = {"error_name": "throttle_violation", "error_message": "more requests available in 50000 seconds"}


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


@pytest.mark.parametrize(
    ("url", "path", "refusal", "seconds"),
    [
        (f"{REPO}/issues/7", f"{API}/issues/7", spent, 1800),
        (f"{REPO}/issues/7", f"{WEB}/issues/7", lambda: Reply("", 429, {"Retry-After": 300}), 300),
        (
            "https://stackoverflow.com/q/1",
            "/stackexchange/2.3/questions/1",
            lambda: data(THROTTLED, status=400),
            50_000,
        ),
        ("https://de.wikipedia.org/wiki/Tide", "/wikipedia/w/api.php", lambda: Reply("", 429), 60),
        (
            "https://www.reddit.com/comments/abc",
            "/reddit/comments/abc/.rss",
            lambda: Reply("", 429, {"X-RateLimit-Remaining": "0.0", "X-RateLimit-Reset": 400}),
            400,
        ),
        (
            "https://gitlab.com/port/tide",
            "/gitlab/api/v4/projects/port%2Ftide",
            lambda: Reply("", 429, {"RateLimit-Remaining": 0, "RateLimit-Reset": int(time.time()) + 200}),
            200,
        ),
    ],
)
def test_a_source_is_left_alone_until_its_quota_resets(rule, site, wait, url, path, refusal, seconds):
    site.add(path, refusal())
    for later, hits in (0, 1), (seconds - 30, 1), (seconds + 30, 2):
        wait(later)
        rule(url)
        assert site.hits(path) == hits


def test_a_forum_rests_alone(rule, site):
    page = forum(site, 1).encode()
    site.add("/busy/t/9.json", Reply("", 429))
    assert all("rate-limited" in rule(f"{site.base}/busy/t/9", page=page) for _ in range(2))
    assert site.hits("/busy/t/9.json") == 1 and rule(f"{site.base}/forum/t/9", page=page).source == "discourse"


def test_a_token_has_a_quota_of_its_own(rule, site):
    site.add(f"{API}/issues/7", lambda seen: data(issue_record()) if seen.headers["Authorization"] else spent())
    assert "READER_GITHUB_TOKEN raises the limit" in rule(f"{REPO}/issues/7")
    assert rule(f"{REPO}/issues/7", token="a-test-token").source == "github"


def test_another_process_goes_straight_to_the_next_best(rule, site):
    site.add(f"{API}/issues/7/comments", spent())
    site.add(f"{WEB}/issues/7", issue_page([{"__typename": "LabeledEvent", "id": number} for number in range(1, 40)]))
    assert rule(f"{REPO}/issues/7").partial
    done = cli("fetch", f"{REPO}/issues/7")
    assert "Safer." in done.stdout and "rate-limited until" in done.stdout
    assert site.hits(f"{API}/issues/7/comments") == 1
    assert "Mozilla" in site.seen[-1].headers["User-Agent"] and not site.seen[-1].headers["Authorization"]
