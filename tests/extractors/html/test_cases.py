"""The pages of fixtures/cases, each against its model-labelled expectations."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import extractors

FOLDER = Path(__file__).parents[3] / "fixtures" / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))
COMMONMARK = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")


def flat(text):
    return re.sub(r"[ \t\r\n\xa0]+", " ", text)


def lines(code):
    return "\n" + "\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n")).strip("\n") + "\n"


def headings_and_rows(markdown):
    """Rows count only in a table whose source lines all have the same number of cells."""
    headings, tables, source = [], [], markdown.split("\n")
    for token, after in pairwise(COMMONMARK.parse(markdown)):
        text = flat("".join(child.content for child in after.children or []))
        if token.type == "heading_open":
            headings.append(text)
        elif token.type == "table_open":
            tables.append(([], set()))
        elif token.type == "tr_open":
            tables[-1][0].append([])
            tables[-1][1].add(len(re.findall(r"(?<!\\)\|", source[token.map[0]])))
        elif token.type in ("td_open", "th_open"):
            tables[-1][0][-1].append(text)
    return headings, [row for rows, widths in tables if len(widths) == 1 for row in rows]


def in_order(wanted, row):
    cells = iter(row)
    return all(any(text in cell for cell in cells) for text in wanted)


def extract(case):
    body = (FOLDER / f"{case['name']}.html").read_bytes()
    url = case.get("url") or "https://site.example" + case["url_path"]
    return extractors.extract(body, url=url, content_type=case["content_type"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if case["kind"] == "not-content":
        with pytest.raises(extractors.NoContent):
            extract(case)
        return
    markdown = extract(case).markdown
    fences = [lines(token.content) for token in COMMONMARK.parse(markdown) if token.type == "fence"]
    headings, rows = headings_and_rows(markdown)
    assert [text for text in case["must"] if flat(text) not in flat(markdown)] == []
    assert [text for text in case["must_not"] if flat(text) in flat(markdown)] == []
    assert [code for code in case["code"] if not any(lines(code) in fence for fence in fences)] == []
    assert [text for text in case["headings"] if not any(text in heading for heading in headings)] == []
    assert [wanted for wanted in case["rows"] if not any(in_order(wanted, row) for row in rows)] == []


def test_every_page_has_expectations():
    assert {file.stem for file in FOLDER.glob("*.html")} == {case["name"] for case in CASES}
