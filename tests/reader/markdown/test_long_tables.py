import random

import pytest

from reader._markdown import long_tables
from reader._markdown.conversion import convert

PIECES = [
    "a",
    " ",
    "9.5",
    "*",
    "\\*",
    "_",
    "a_b",
    "\\_",
    "`",
    "\\|",
    "\\\\",
    "\\",
    "<b>",
    "&",
    "&amp;",
    "[r]",
    "~~",
    '"',
]
PIECES += ["[a](https://a.example)", "<https://a.example>", " | "]


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_long_table_is_converted_as_the_parser_would(format, monkeypatch):
    chance = random.Random(2)
    rows = [" | ".join("".join(chance.choices(PIECES, k=chance.randrange(5))) for _ in "abc") for _ in range(1500)]
    table = "\n".join(f"| {row} |" for row in ["a | b | c", "--- | --- | ---", *rows])
    markdown = f"Before.\n\n{table}\n\nAfter.\n\n[r]: https://r.example\n"
    quick = convert("", markdown, format, False)
    monkeypatch.setattr(long_tables, "_FEWEST_ROWS", 10**9)
    assert quick.split("\n") == convert("", markdown, format, False).split("\n")
