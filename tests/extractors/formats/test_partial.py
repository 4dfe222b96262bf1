"""Whatever a limit cuts from a file marks its document."""

import json

from extractors import extract


def feed(items):
    return (
        "<rss version='2.0'><channel><title>Tides</title>"
        + "<item><title>High</title></item>" * items
        + "</channel></rss>"
    )


def notebook(length):
    output = {"output_type": "stream", "name": "stdout", "text": "x" * length}
    return json.dumps(
        {"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": "run()", "outputs": [output]}]}
    )


def test_a_feed_past_its_limit_is_partial():
    within, past = (extract(feed(size).encode(), url="https://example.com/a.rss") for size in (3, 5_001))
    assert (within.partial, past.partial) == (False, True)
    assert past.notes


def test_a_long_output_of_a_notebook_is_whole():
    document = extract(notebook(50_000).encode(), url="https://example.com/a.ipynb")
    assert "x" * 50_000 in document.markdown and not document.partial
