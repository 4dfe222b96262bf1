import pytest

from reader._markdown import blocks as structure
from reader._markdown.blocks import Structure
from reader._markdown.inline import plain, without_links


def paths(markdown):
    return [" > ".join(part.path()) for part in Structure(markdown).parts]


def test_headings_and_definitions_form_a_tree(manual):
    assert paths(manual)[3:] == [
        "Kettle > Configuration > Cache",
        "Kettle > Configuration > Network",
        "Kettle > Configuration > Network > --max-retries N",
        "Kettle > Configuration > Network > kettle.connect(host, port=22)",
        "Kettle > Commands",
        "Kettle > Commands > Cache",
    ]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("One\n===\n\nTwo\n---\ntext", ["One", "One > Two"]),
        ("One\r\n===\r\n\r\n## Two ##\r\n", ["One", "One > Two"]),
        ("~~~\n# no\n```\n# no\n~~~\n# Yes", ["Yes"]),
        ("````\n```\n# no\n```\n````\n# Yes", ["Yes"]),
        ("- item\n\n  ```\n  # no\n  ```\n# Yes", ["Yes"]),
        ("1. ```\n   # no\n   ```\n# Yes", ["Yes"]),
        ("- ```\n  # no, and never closed\n# Yes", ["Yes"]),
        ("> ```\n> # no\n> ```\n> # quoted\n\n# Yes", ["Yes"]),
        ("text\n\n    # no\n\n# Yes", ["Yes"]),
        ("---\ntitle: no\n---\n# Yes", ["Yes"]),
        ("text\n\n---\n\n- item\n---\n#no\n####### no", []),
        ("<pre>\n# install it\n</pre>\n\n# Yes", ["Yes"]),
        ("<Steps>\n    ### Yes\n\n    text\n</Steps>", ["Yes"]),
        ("``` not a fence ```\n# Yes", ["Yes"]),
        ("# C#\n## Use [`it`](x) *now* {#use}", ["C#", "C# > Use it now"]),
        ("- **Bold** and more\n- **Alone**\n- `code`", []),
        ("- `a`\n\n  - `b`\n\n    text\n\n  #### In a\n\n# Out", ["a", "a > b", "a > In a", "Out"]),
    ],
)
def test_only_real_headings_count(markdown, expected):
    assert paths(markdown) == expected


def test_a_verbatim_document_has_no_headings():
    assert Structure("# comment\ncode\n", verbatim=True).parts == []


def test_blocks_are_ordered_and_miss_no_text(scramble):
    for seed in range(300):
        text, reached = scramble(seed), 0
        for block in Structure(text).blocks:
            assert reached <= block.start < block.end
            assert block.part.start <= block.start < block.part.end
            assert not text[reached : block.start].strip(" \t\r\n>")
            reached = block.end
        assert not text[reached:].strip(" \t\r\n>")


def test_text_past_the_limit_of_blocks_is_still_searched(show, monkeypatch):
    monkeypatch.setattr(structure, "MOST_BLOCKS", 3)
    page = "# A\n\none\n\ntwo\n\n# B\n\nwalrus\n"
    assert "walrus" in show(page, query="walrus").content
    assert "not listed" in show(page, outline=True).notes[0]


@pytest.mark.parametrize(
    ("markdown", "seen"),
    [
        (r"snake\_case and snake_case", "snake_case and snake_case"),
        ("**bold**, *it*, ~~gone~~, ***both***", "bold, it, gone, both"),
        ("`__init__` and ``a`b``", "__init__ and a`b"),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("[![alt](a.png)](https://x.test/a_(b))", "alt"),
        ('[a [b] c](<x y> "title")', "a [b] c"),
        ("`items[0](x)`", "items[0](x)"),
    ],
)
def test_plain_text_of_inline_markdown(markdown, seen):
    assert plain(markdown) == seen


def test_unlinking_keeps_other_markup():
    assert without_links("**[a](b)** `c`") == "**a** `c`"
