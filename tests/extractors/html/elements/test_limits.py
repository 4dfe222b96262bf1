"""Hostile pages give output in proportion to their size, or a typed error."""

import random
import re

import pytest

from extractors import TooComplex

NESTED = [
    "<ul><li>",
    "<ol><li>",
    "<blockquote>",
    "<dl><dt>t<dd>",
    '<div class="admonition">',
    "<table><tr><th>h<th>h<tr><td>c<td>",
    "<table><tr><td>",
    "<sup>",
    "<pre>",
    "<math><mi>",
    "<details><summary>",
    '<span style="white-space:pre;font-family:monospace">',
    '<div class="price">',
    '<div style="display:table"><div style="display:table-row"><div style="display:table-cell">',
    '<div class="code-sample"><ol><li aria-checked="true">',
    "<div><div><span>1</span><span>a</span></div><div><span>2</span>",
]
SOUP = [
    *["p", "ul", "ol", "ol reversed", "li", 'li value="3"', "dl", 'dt id="b"', 'dt class="sig"', "dd", "blockquote"],
    *["h2", "b", "i", 'a href="/x"', 'a name="c"', "code", "pre", "br", "hr", "sup", "summary", 'img src="a"'],
    *["table", "tr", "td", "th", 'td colspan="2"', 'td rowspan="2"', "caption", 'div role="table"', 'div id="a"'],
    *["code-block", 'pre class="line"', 'p class="code"', 'div class="price"', 'li class="level-2"', "object", "tt"],
    *['div class="table"', 'div class="table-row"', 'div class="table-cell"', 'div class="snippet"', "small", "div"],
    *['div class="note"', 'p class="src"', 'div class="fragment"', 'input type="checkbox"'],
]


@pytest.mark.parametrize("opening", NESTED)
def test_deep_nesting_is_flattened_and_loses_nothing(markdown, opening):
    text = markdown((opening + "word ") * 1200)
    assert text.count("word") == 1200
    assert len(text) < 1200 * 150
    assert not re.search(r"<(?!br>)", text)


def test_spans_that_multiply_are_not_expanded(markdown):
    text = markdown("<table><tr><th>a<th>b" + '<tr><td rowspan="65534" colspan="50">word<td>b' * 500)
    assert text.count("word") == 500


def test_one_wide_row_does_not_pad_all_the_others(markdown):
    assert len(markdown("<table><tr>" + "<th>a" * 1000 + "<tr><td>b" * 1000)) < 10_000


def test_a_long_base_cannot_multiply_without_end(written):
    with pytest.raises(TooComplex, match="30,000,000"):
        written('<a href="#a">x</a> ' * 9000, base_url="https://site.example/" + "a" * 3900)


@pytest.mark.parametrize("seed", range(4))
def test_tag_soup_keeps_its_words_and_leaks_no_markup(written, seed):
    rng = random.Random(seed)
    for _ in range(200):
        html = ""
        for number in range(30):
            tag = rng.choice(SOUP)
            html += f"</{tag.split()[0]}>" if rng.random() < 0.25 else f"<{tag}>"
            html += f" w{number}x " * (rng.random() < 0.5)
        result = written(html)
        assert set(re.findall(r"w\d+x", result.markdown)) == set(re.findall(r"w\d+x", html)), html
        assert not re.search(r"[\x00-\x08]|<(?!br>)", result.markdown), html
        assert all(not offset or result.markdown[offset - 1] == "\n" for offset in result.anchors.values()), html
