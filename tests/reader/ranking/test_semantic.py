import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from reader._errors import UsageError
from reader._options import ReadOptions
from reader._ranking.semantic import Embedder
from reader._views.viewer import Viewer

MODEL = "Xenova/all-MiniLM-L6-v2"
PAGE = "# Pets\n\nA puppy needs a walk each day.\n\n# Money\n\nInvoices are due within thirty days.\n"


class Store(dict):
    writes = 0

    def set(self, key, value, ttl):
        self[key] = value
        self.writes += 1


@pytest.fixture(scope="module")
def folder():
    """The model's folder in the hub's cache. It is downloaded only in CI or on request."""
    if not (os.environ.get("CI") or os.environ.get("READER_TEST_MODEL")):
        pytest.importorskip("onnxruntime")
        if not isinstance(pytest.importorskip("huggingface_hub").try_to_load_from_cache(MODEL, "tokenizer.json"), str):
            pytest.skip(f"set READER_TEST_MODEL=1 to download {MODEL}")
    assert not Embedder(MODEL, Store()).is_multilingual
    from huggingface_hub import try_to_load_from_cache

    return str(Path(try_to_load_from_cache(MODEL, "tokenizer.json")).parent)


def ask(model, store, page, query):
    return Viewer(Embedder(model, store)).show(page, ReadOptions(query=query))


def test_meaning_finds_what_words_do_not(folder, make_page, show):
    assert show(PAGE, query="dog exercise").passages == ()
    result = ask(folder, Store(), make_page(PAGE), "dog exercise")
    assert [passage.section for passage in result.passages] == [("Pets",)]
    assert "None of the query's words" in result.notes[0]


def test_an_unrelated_query_still_finds_nothing(folder, make_page):
    assert ask(folder, Store(), make_page(PAGE), "volcano eruption").passages == ()


def test_vectors_are_stored_once_and_damage_is_mended(folder, make_page):
    store, page = Store(), replace(make_page(PAGE), storable=True)
    first = ask(folder, store, page, "paying bills")
    assert ask(folder, store, page, "paying bills").content == first.content != ""
    assert store.writes == 1
    store.update({key: value[:-3] for key, value in store.items()})
    assert ask(folder, store, page, "paying bills").content == first.content


def test_a_page_that_is_not_stored_leaves_no_vectors(folder, make_page):
    store = Store()
    assert ask(folder, store, make_page(PAGE), "paying bills").passages
    assert not store


def test_a_folder_without_a_model_is_a_clear_error(folder, make_page, tmp_path):
    with pytest.raises(UsageError, match=r"has no tokenizer\.json"):
        ask(str(tmp_path), Store(), make_page(PAGE), "dog")


def test_a_missing_extra_is_named(make_page, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UsageError, match=r"pip install \"\.\[semantic\]\""):
        ask(MODEL, Store(), make_page(PAGE), "dog")
