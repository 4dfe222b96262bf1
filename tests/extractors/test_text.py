import random

import pytest

from extractors.text import count_words, decode, has_invisible, html_as_utf8, strip_invisible

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "text", ["می\u200cخواهم", "👩\u200d💻 ❤\ufe0f", "\u200fשלום\u200e", SCOTLAND, "葛\U000e0100", "a\tb\r\n\f"]
)
def test_what_real_text_needs_stays(text):
    assert strip_invisible(text) == text


@pytest.mark.parametrize(
    "noise",
    [
        "\x1b[1;31m",
        "\x1b]8;;http://a\x07",
        "\x00\x7f\x9b",
        "\u200b\ufeff\xad",
        "\u202e",
        "\U000e0041",
        "\u200c\u200d" * 4,
    ],
)
@pytest.mark.parametrize("padding", ["", "plain " * 100])
def test_what_shows_nothing_goes(noise, padding):
    assert strip_invisible(f"{padding}a{noise}b") == f"{padding}ab"


def test_no_control_character_survives():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices("\x1b[]0;m\x07\\\x9b\u200b\U000e0041a é", k=rng.choice([8, 300])))
        assert not has_invisible(strip_invisible(text))


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("# Tide tables\n\n- see [the map](https://a.example/b)", 5),
        ("| a | b |\n| --- | --- |", 2),
        ("每天早上更新", 3),
        ("", 0),
    ],
)
def test_count_words(markdown, words):
    assert count_words(markdown) == words


def test_only_html_obeys_a_meta_element():
    text = '<meta charset="koi8-r"> é'
    assert decode(text.encode(), html=False) == text
    assert decode(text.encode()) != text


@pytest.mark.parametrize("ending", [b"", b"\xff", b"\xe2\x82"])
@pytest.mark.parametrize("start", [b"", b"a", b"\xef\xbb\xbf"])
def test_the_parser_gets_only_valid_utf8(start, ending):
    body = start + "€".encode() * 20_000 + ending
    assert html_as_utf8(body, "text/html; charset=utf-8") == body.decode("utf-8-sig", "replace").encode()
