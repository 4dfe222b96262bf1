import pytest

from extractors import extract
from tests.extractors.formats.pdfs import build, lines, text

PROSE = lines(72, 760, ["The harbour master publishes the tide tables each spring, and every pilot keeps a copy."] * 3)
CODE = ["def depth(tide):", "    if tide:", "", "        return 1", "    return 0"]


def code_line(y, row):
    return text(100 + 6 * (len(row) - len(row.lstrip())), y, row.strip(), font="code")


def listing(rows, first=1, number=lambda y, n: text(80, y, str(n), 7)):
    return [
        piece for n, row in enumerate(rows) for piece in (number(680 - 12 * n, first + n), code_line(680 - 12 * n, row))
    ]


def fences(*pages):
    return extract(build(pages)).markdown.split("```")[1::2]


@pytest.mark.parametrize(
    "number",
    [
        lambda y, n: text(80, y, str(n), 7),
        lambda y, n: text(80, y, str(n), 7, "code"),
        lambda y, n: f"q 0.6 g {text(80, y, str(n))} Q",
    ],
    ids=["small", "small and monospaced", "grey"],
)
def test_line_numbers_are_not_code(number):
    assert fences(PROSE + listing(CODE, number=number)) == ["\n" + "\n".join(CODE) + "\n"]


def test_numbers_that_belong_to_the_text_stay():
    rows = ["1  apples", "2  pears", "3  plums"]
    assert fences(PROSE + [code_line(680 - 12 * n, row) for n, row in enumerate(rows)]) == [
        "\n" + "\n".join(rows) + "\n"
    ]


def test_numbers_that_look_like_the_text_beside_code_stay():
    markdown = extract(build([PROSE + listing(["EPERM", "ENOENT", "ESRCH"], number=lambda y, n: text(72, y, str(n)))]))
    assert "| 2 | ENOENT |" in markdown.markdown


def test_a_wrapped_line_is_one_line():
    page = [text(80, 680, "1", 7), code_line(680, "tides --port dover"), code_line(668, "    --days 7")]
    page += [text(80, 656, "2", 7), code_line(656, "exit")]
    assert fences(PROSE + page) == ["\ntides --port dover --days 7\nexit\n"]


def test_a_listing_keeps_its_indentation_across_pages():
    assert fences(PROSE + listing(CODE[:2]), listing(CODE[3:], first=3))[1] == "\n        return 1\n    return 0\n"
