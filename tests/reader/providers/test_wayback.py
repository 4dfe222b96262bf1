import json

import pytest

import reader
from tests.reader.providers.mocks import duck_page, read, research
from tests.support import Reply, article

CAPTURED = {"Memento-Datetime": "Tue, 05 Mar 2019 10:20:30 GMT"}
PAGE = "http://docs.example.com/tides"


class Captures(dict):
    """The archive's routes: any other time redirects to the newest capture."""

    newest = None

    def get(self, path, default=None):
        is_other_time = path.startswith("/web/") and path not in self and self.newest
        return Reply("", 302, {"Location": self.newest}) if is_other_time else super().get(path, default)


@pytest.fixture
def archive(other_site, monkeypatch):
    monkeypatch.setenv("READER_WAYBACK_URL", other_site.base)
    monkeypatch.setenv("READER_REMOTE_READERS", "wayback")
    other_site.routes = Captures()
    old = Reply(article('See the <a href="/ports">ports</a>.'), headers=CAPTURED)
    other_site.routes.newest = other_site.add(f"/web/20190305102030id_/{PAGE}", old)
    return other_site


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_comes_from_the_archive_with_its_date(status, archive, public):
    result = read(public("/tides", Reply("", status)))
    assert result.source == "wayback" and "(http://docs.example.com/ports)" in result.content
    assert str(status) in result.notes[0] and "copy of 2019-03-05" in result.notes[1]


def test_so_does_one_whose_host_is_dead(archive):
    assert "could not be found" in read(PAGE).notes[0]
    assert read(PAGE, provider="wayback").source == "wayback"


@pytest.mark.parametrize(
    "newest",
    [
        Reply("", 404, CAPTURED),
        Reply("", 301, CAPTURED | {"Location": "/web/20240101000000id_/http://docs.example.com/"}),
    ],
)
def test_a_captured_error_or_redirect_is_passed_over(newest, archive):
    archive.routes.newest = archive.add(f"/web/20240101000000id_/{PAGE}", newest)
    archive.add("/cdx/search/cdx", json.dumps([["timestamp", "original"], ["20190305102030", PAGE]]))
    assert "2019-03-05" in read(PAGE).notes[1]


def test_without_a_copy_the_first_error_stands(archive, public):
    archive.routes.newest = None
    with pytest.raises(reader.HTTPStatusError, match=r"answered 404.*no copy"):
        read(public("/tides", Reply("", 404)))


def test_it_is_not_asked_unless_enabled_nor_for_other_errors(archive, public, monkeypatch):
    with pytest.raises(reader.HTTPStatusError):
        read(public("/broken", Reply("", 500)))
    monkeypatch.delenv("READER_REMOTE_READERS")
    with pytest.raises(reader.HTTPStatusError):
        read(public("/tides", Reply("", 404)))
    assert not archive.seen


@pytest.mark.parametrize(
    "url", ["{site}/gone", "http://wiki.corp/x", "http://allowed.example/x", "https://keyed.example/x"]
)
@pytest.mark.parametrize("provider", [None, "wayback"])
def test_it_is_never_told_a_private_address(url, provider, archive, site, monkeypatch, tmp_path):
    monkeypatch.setenv("READER_ALLOW_HOSTS", "127.0.0.1,allowed.example")
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "config.toml").write_text('[host_headers."keyed.example"]\nX-Key = "k"\n')
    with pytest.raises(reader.ReaderError):
        read(url.format(site=site.base), provider=provider)
    assert not archive.seen


@pytest.mark.parametrize("provider", [None, "wayback"])
def test_a_dead_host_outside_only_hosts_is_not_read_from_it(provider, archive, monkeypatch):
    monkeypatch.setenv("READER_ONLY_HOSTS", "other.example")
    with pytest.raises(reader.ReaderError, match="only_hosts"):
        read(PAGE, provider=provider)
    assert not archive.seen


def test_nor_is_its_cached_copy_served(archive, monkeypatch):
    read(PAGE)
    monkeypatch.setenv("READER_ONLY_HOSTS", "other.example")
    with pytest.raises(reader.ReaderError, match="only_hosts"):
        read(PAGE)


def test_a_host_that_is_dead_behind_cloudflare_is_dead(archive, public):
    assert read(public("/tides", Reply("", 522))).source == "wayback"


def test_a_diff_never_takes_an_old_copy_for_the_new_page(archive, public):
    read(public("/tides", article("Fresh.")))
    with pytest.raises(reader.HTTPStatusError):
        read(public("/tides", Reply("", 404)), diff=True)


def test_research_gives_the_date_of_a_copy_that_it_quotes(archive, api):
    api.add("/html/", duck_page([PAGE]))
    found = research("harbour pilots")
    assert "Harbour pilots" in found.content and "copy of 2019-03-05" in found.render()
