"""Kept pages are users' data. fixtures/kept was written in format 1, and must open in every later release."""

import shutil
from contextlib import closing

import reader
from reader._site.kept.candidates import find_candidates
from reader._site.kept.finding import find_kept_site
from reader._site.kept.index import SectionIndex, update_index
from reader._urls import parse_url
from tests.support import FIXTURES

ROOT = "https://docs.example.com/manual/"


def test_a_site_in_format_1_opens_and_can_be_indexed(tmp_path):
    shutil.copytree(FIXTURES / "kept", tmp_path / "cache")
    pipeline = reader.Reader().pipeline
    options = pipeline.settings.options({}, reader.ReadOptions)
    snapshot = pipeline.kept.copy_for(parse_url(f"{ROOT}tides.html"), options, in_outage=False)
    assert snapshot.document.markdown == "# Tides\n\nSpring tides follow the new moon by two days.\n"
    assert (snapshot.fetched_at, snapshot.validators) == (1_790_000_000, {"If-None-Match": '"1"'})

    site = find_kept_site(pipeline, parse_url(ROOT)).site
    assert (site.summary().site, site.summary().pages) == (ROOT, 1)
    update_index(site, "1")
    with closing(SectionIndex(site)) as index:
        (number,) = find_candidates(index, "moon", "")
        assert site.page(index.page(number)[0]).snapshot.digest == snapshot.digest
