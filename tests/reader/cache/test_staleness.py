"""A copy is never served once it is known to be stale, and says so when it could not be confirmed."""

import itertools
import time

import pytest

import reader
from reader._pipeline import attempt
from tests.support import Reply, Site, article, read_anew

OTHER_OPTIONS = [{"whole_page": True}, {"remove_links": True}, {"browser": "firefox"}, {"headers": {"X-Team": "a"}}]
EXPIRED = {"Cache-Control": "max-age=0"}


@pytest.mark.parametrize("other", OTHER_OPTIONS)
def test_what_a_refresh_learns_holds_for_reads_with_other_options(site, other):
    url = site.add("/", article("Old."))
    read_anew(url, **other)
    site.add("/", article("New."))
    read_anew(url, refresh=True)
    assert "New." in read_anew(url, **other).content
    assert read_anew(url, **other).cached and read_anew(url).cached


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_is_gone_for_all_options(site, status):
    url = site.add("/", article())
    read_anew(url)
    site.add("/", Reply("Gone", status))
    for options in ({"whole_page": True}, {}, {"offset": 10}):
        with pytest.raises(reader.HTTPStatusError):
            read_anew(url, **options)


def test_a_change_that_a_first_read_with_other_options_sees_counts_too(site):
    url = site.add("/", article("Old."))
    read_anew(url)
    site.add("/", article("New."))
    read_anew(url, whole_page=True)
    assert "Start again from offset 0" in read_anew(url, offset=10).notes[0]
    assert "New." in read_anew(url).content


@pytest.mark.parametrize("order", [1, -1])
def test_a_change_reaches_the_addresses_that_lead_to_the_page(site, order):
    direct = site.add("/page", article("Old."))
    one, other = [direct, site.add("/short", Reply(status=301, headers={"Location": direct}))][::order]
    read_anew(one)
    site.add("/page", article("New."))
    read_anew(other, refresh=True)
    assert "New." in read_anew(one).content


def test_a_body_that_differs_every_time_does_not_defeat_the_cache(site):
    nonces = itertools.count()
    url = site.add("/", lambda seen: article(head=f"<meta name=nonce content={next(nonces)}>"))
    for _ in range(4):
        read_anew(url)
        read_anew(url, whole_page=True)
    assert site.hits("/") == 3


def test_a_refusal_of_a_stranger_says_nothing_about_the_copy_of_a_member(site):
    url = site.add("/", lambda seen: article() if seen.headers["Cookie"] else Reply("Who?", 401))
    read_anew(url, headers={"Cookie": "a=1"})
    with pytest.raises(reader.HTTPStatusError):
        read_anew(url)
    assert read_anew(url, headers={"Cookie": "a=1"}).cached


@pytest.mark.parametrize("vary", ["*", "Accept-Encoding, *"])
def test_a_reply_that_varies_on_everything_is_not_reused(site, vary):
    url = site.add("/", Reply(article(), headers={"Vary": vary}))
    assert not reader.read(url).cached and not reader.read(url).cached


def test_what_an_earlier_extractor_made_is_fetched_whole_when_it_is_next_revalidated(site, monkeypatch):
    page = Reply(article(), headers={"ETag": '"1"', **EXPIRED})
    url = site.add("/", lambda seen: Reply(status=304) if seen.headers["If-None-Match"] else page)
    with monkeypatch.context() as earlier:
        earlier.setattr(attempt, "extractor_version", lambda: "")
        read_anew(url)
    assert [read_anew(url).cached for _ in range(2)] == [False, True]
    assert [seen.headers["If-None-Match"] for seen in site.seen] == [None, None, '"1"']


@pytest.mark.parametrize(("failure", "words"), [("500", "answered 500"), ("stall", "Gave up"), ("closed", "connect")])
def test_while_the_site_is_down_its_copy_is_served_with_its_age(monkeypatch, failure, words):
    with Site() as site:
        url = site.add("/", Reply(article(), headers={"Connection": "close"}))
        first = read_anew(url)
        later = time.time() + 3 * 3600 + 5
        monkeypatch.setattr(time, "time", lambda: later)
        site.add("/", site.stall if failure == "stall" else Reply("Sorry", 500))
        if failure == "closed":
            site.shutdown()
            site.server_close()
        copy = read_anew(url, timeout=1 if failure == "stall" else 15)
    assert (copy.content, copy.cached, copy.stale, first.stale) == (first.content, True, True, False)
    assert "3 h ago" in copy.notes[0] and words in copy.notes[0]


@pytest.mark.parametrize(
    ("control", "options", "status"),
    [
        ("max-age=0", {"refresh": True}, 500),
        ("max-age=0", {}, 403),
        ("max-age=0, must-revalidate", {}, 500),
        ("no-cache", {}, 500),
        ("no-store", {}, 500),
    ],
)
def test_when_no_stale_copy_will_do(site, control, options, status):
    url = site.add("/", Reply(article(), headers={"Cache-Control": control}))
    reader.read(url)
    site.add("/", Reply("Sorry", status))
    with pytest.raises(reader.HTTPStatusError):
        reader.read(url, **options)


def test_an_outage_does_not_bring_back_a_copy_that_is_known_to_be_stale(site):
    url = site.add("/", article("Old."))
    read_anew(url, whole_page=True)
    site.add("/", article("New."))
    read_anew(url, refresh=True)
    site.add("/", Reply("Sorry", 500))
    with pytest.raises(reader.HTTPStatusError):
        read_anew(url, whole_page=True)


def test_a_page_that_a_refresh_finds_empty_is_not_served_again(site):
    url = site.add("/", article())
    read_anew(url)
    site.add("/", "<html><body></body></html>")
    for refresh in (True, False):
        with pytest.raises(reader.NoContent):
            read_anew(url, refresh=refresh, render="never")
