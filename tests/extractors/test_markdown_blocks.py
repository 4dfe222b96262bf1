import random
import re

import pytest
from markdown_it import MarkdownIt

from extractors.markdown import scan_blocks

KINDS = {"underlined heading": "heading", "unclosed code": "code"}
TOKENS = {"heading_open": "heading", "fence": "code", "code_block": "code", "html_block": "html", "hr": "rule"}
PREFIXES = ["", "", "", "", "", " ", "  ", "   ", "    ", "      ", "> ", ">", "- ", "* ", "1. ", "10) ", "-     "]
TEXTS = ["text", "text", "more text", "", "", "# head", "#no", "===", "---", "- - -", "***", "-"]
CODE = ["```", "```js", "````", "~~~", "``` a `"]
HTML = ["<div>", "</div>", "<b>", "<b>bold</b> text", "<!-- a", "b -->", "<pre>", "a </pre>", "<https://a.example>"]
# markdown-it departs from the specification on markup that is indented by four directly below text.
DISPUTED = re.compile(r"\S *\n {4,}[^\sa-z]")


def ours(text):
    found = [(KINDS.get(block.kind, block.kind), text.count("\n", 0, block.start)) for block in scan_blocks(text)]
    return [block for block in found if block[0] != "paragraph"]


@pytest.mark.parametrize("texts", [TEXTS + CODE, TEXTS + HTML], ids=["code", "html"])
def test_blocks_start_where_a_commonmark_parser_starts_them(texts):
    chance, parser = random.Random(3), MarkdownIt("commonmark")
    for _ in range(1500):
        lines = [
            "".join(chance.choices(PREFIXES, k=chance.choice([1, 1, 2]))) + chance.choice(texts)
            for _ in range(chance.randrange(1, 7))
        ]
        text = "\n".join(lines) + "\n\nend --> </pre>\n"
        theirs = [(TOKENS[token.type], token.map[0]) for token in parser.parse(text) if token.type in TOKENS]
        assert ours(text) == theirs or DISPUTED.search(text), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<pre>\n\n# install it\n</pre>\n# Yes", [("html", 0), ("heading", 4)]),
        ("<Steps>\n    ### Install\n\n    text\n</Steps>", [("component", 0), ("heading", 1), ("component", 4)]),
        ("<Enter> sends it.\n\n    code", [("code", 2)]),
        ("<details>\n```\na\n\n# no\n```\n</details>", [("html", 0), ("code", 1), ("html", 6)]),
        ("<!-- never closed\n\n# Yes", [("heading", 2)]),
        ("text\n| a | b |\n|---|---|\n| 1 | 2 |\n# Yes", [("table", 1), ("heading", 4)]),
        ("-\ta\n\n\t```\n\t# no\n\t```\n\n\t\tcode", [("code", 2), ("code", 6)]),
    ],
)
def test_what_commonmark_alone_does_not_settle(text, expected):
    assert ours(text) == expected
