"""A short run of this folder's check, and what each limit that it called for does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from extractors import TooComplex, extract
from extractors._formats import markdown, notebook
from extractors._formats.office import package
from reader._markdown.blocks import Structure
from tests.extractors.hostile import oversized
from tests.extractors.indexes.test_generators import CASES, mapped


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a process's memory be limited.")
def test_mutants_and_large_inputs_end_in_a_result_or_an_error_of_ours():
    command = [sys.executable, "-m", "tests.extractors.hostile", "--mutants=8", "--size=20000"]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "name", ["sphinx 8: long address", "sphinx 3: long prefix", "javadoc with modules: long module"]
)
def test_an_index_that_copies_a_long_name_into_every_entry_is_left_out(name):
    case = name.partition(":")[0]
    listing = mapped("guide/a.html", CASES[case][0], oversized.INDEXES[name](200_000))[1]
    assert "more than 100 million characters" in listing.notes[0]


def test_a_jpeg_of_very_many_passes_is_refused():
    with pytest.raises(TooComplex, match="100 passes"):
        extract(oversized.progressive_jpeg(50_000))


def test_an_office_part_of_very_many_tags_is_refused(monkeypatch):
    monkeypatch.setattr(package, "MAX_TAGS", 1_000)
    with pytest.raises(TooComplex, match="tags"):
        extract(oversized.word("<w:r/>" * 1_000))


@pytest.mark.parametrize(
    "markup",
    [oversized.nest("<w:sdt>", "</w:sdt>", 9_000), "<w:p><w:r><w:t>R&D</w:t></w:r></w:p>"],
    ids=["deep", "broken"],
)
def test_an_office_file_that_cannot_be_parsed_whole_is_partial(markup):
    document = extract(oversized.word(markup))
    assert document.partial and "text may be missing" in document.notes[0]
    assert not extract(oversized.word("")).partial


def test_markdown_of_very_many_marks_is_shown_as_it_came(monkeypatch):
    monkeypatch.setattr(markdown, "MAX_MARKS", 10)
    document = extract(b"[a](b)\n" * 6, url="https://a.example/a.md")
    assert document.markdown == "[a](b)\n" * 6 and "as it came" in document.notes[0]


def test_a_notebook_of_very_many_cells_is_cut(monkeypatch):
    monkeypatch.setattr(notebook, "MAX_CELLS", 2)
    cells = [{"cell_type": "markdown", "source": word} for word in ("ebb", "flood", "slack")]
    document = extract(json.dumps({"nbformat": 4, "cells": cells}).encode(), url="https://a.example/a.ipynb")
    assert document.partial and document.markdown.split() == ["ebb", "flood"]


def test_the_keys_before_a_value_that_is_too_deep_are_still_found():
    text = '{"ebb": 1, "deep": ' + oversized.nest("[", "]", 200_000) + "}"
    assert [part.title for part in Structure(text, True, "json").parts] == ["ebb"]
