"""The header and the meta tag follow one rule."""

import pytest

import reader
from tests.support import Reply, article


def forwarding(how, value, body):
    if how == "header":
        return Reply(body, headers={"Refresh": value})
    return f'<meta http-equiv=refresh content="{value}">{body}'


@pytest.mark.parametrize("how", ["header", "meta"])
@pytest.mark.parametrize("body", ["<p>Redirecting", ""])
@pytest.mark.parametrize(
    ("value", "path"),
    [("5; url=/x", "/x"), ("0;URL='/x' ignored", "/x"), (".5 /x", "/x"), ("0; url=/o'clock", "/o'clock")],
)
def test_a_stub_is_followed(site, how, body, value, path):
    site.add(path, article())
    assert reader.read(site.add("/", forwarding(how, value, body))).title == "Tides"


@pytest.mark.parametrize("how", ["header", "meta"])
@pytest.mark.parametrize(("value", "sentences"), [("2; url=/x", 30), ("60; url=/x", 1), ("5x; url=/x", 1), ("5", 1)])
def test_an_article_or_a_slow_refresh_is_not(site, how, value, sentences):
    site.add("/x", article())
    body = "<h1>Locks</h1><p>" + "The lock gates open twice a day. " * sentences
    assert "lock gates" in reader.read(site.add("/", forwarding(how, value, body))).content
