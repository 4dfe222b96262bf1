"""Which addresses a rule takes."""

import sys
from types import ModuleType

import pytest

from extractors import ExtractOptions
from extractors.sites import SOURCES, SiteRule, SiteSource, next_step
from extractors.sites._registry import RULES
from tests.extractors.sites.sources import REPO, data
from tests.support import ROOT


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com.evil.example/port/tide",
        "https://notgithub.com/port/tide",
        "https://github.com:8443/port/tide",
        "https://github.com/port",
        "https://github.com/topics/tides",
        f"{REPO}/actions",
        f"{REPO}/compare/a...b.diff",
        f"{REPO}/commit/{'a1' * 20}.patch",
        f"{REPO}/commits/main.atom",
        f"{REPO}/wiki/_pages",
        f"{REPO}/issues/new",
        f"{REPO}/tree/main/%2e%2e/%2E%2e/user",
        f"{REPO}/tree/main/a%2F..%2F..%2Fuser",
        "https://gist.github.com/port",
        "https://gitlab.com/explore/projects",
        "https://gitlab.com/port/tide/-/pipelines",
        "https://developer.apple.com/forums/thread/1",
        "https://registry.terraform.io/browse/providers",
        "https://docs.google.com/document/d/e/2PACX-abcdefghijklmnopqrstuvwxyz/pub",
        "https://x.com/port",
        "http://[broken",
        "https://stackoverflow.com/questions/tagged/rust",
        "https://news.ycombinator.com/newest",
        "https://www.reddit.com/r/rust/",
        "https://www.reddit.com/r/rust/comments/abc/title.json",
        "https://en.wikipedia.org/wiki/Special:Random",
        "https://en.wikipedia.org/w/index.php?title=Tide&action=history",
        "https://arxiv.org/list/cs.AI/recent",
        "https://www.youtube.com/@channel",
    ],
)
def test_other_hosts_and_kinds_of_page_are_declined(url):
    assert next_step(url, ExtractOptions(), None, ()) is None


def test_no_two_rules_claim_a_host():
    for host in (f"a{host}" if host[0] == "." else host for each in RULES for host in each.hosts):
        assert sum(each.serves(host) for each in RULES) == 1


def test_the_rule_in_the_manual_works(rule, site, monkeypatch):
    example = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("```python\n")[2].partition("```")[0]
    module = ModuleType("extractors.sites.tickets")
    source = SiteSource("tickets", f"{site.base}/tickets", "the tickets API")
    monkeypatch.setitem(SOURCES, "tickets", source)
    monkeypatch.setattr("extractors.sites._registry.RULES", [SiteRule("tickets", "Replies", ("tickets.example",))])
    exec(example, module.__dict__)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    site.add("/tickets/tickets/5", data({"title": "Drift", "html": "<p>Fixed.</p>"}))
    assert rule("https://tickets.example/ticket/5").markdown == "# Drift\n\nFixed."
