"""Whatever a limit cuts from a file marks its document."""

import json

import pytest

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


def markdown(styles):
    return "# Tides\n\n" + "".join(f'<p style="display:block;width:{n + 50}px">High</p>\n\n' for n in range(styles))


@pytest.mark.parametrize(
    ("name", "make", "limit"), [("a.rss", feed, 5_000), ("a.ipynb", notebook, 10_000), ("a.md", markdown, 1_000)]
)
def test_a_file_past_a_limit_is_partial(name, make, limit):
    within, past = (extract(make(size).encode(), url=f"https://example.com/{name}") for size in (3, limit + 1))
    assert (within.partial, past.partial) == (False, True)
    assert past.notes
