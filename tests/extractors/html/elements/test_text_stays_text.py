"""What a CommonMark parser renders from our Markdown is the page's text, however that text looks."""

import random
from html import escape

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from extractors import ExtractOptions
from extractors._html.writer import write

COMMONMARK = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
PIECES = [
    *"ab1é中。「」€*_`~[]()<>&\\!#+-=|:.\"'",
    *[" ", " ", " ", "\xa0", "\u3000", "\n", "word", "snake_case", "__init__", "<T>", "</p>", "&amp;", "&#35;", "**"],
    *["1.", "2) ", "```", "~~~", "---", "===", "[x]", "[a](b)", "[a]: b", "<!--", "<strong>", "http://a.b/_c_", "|-|"],
    *["<1@b.c>", "<=", "<br>", "$5", "a_"],
]
INLINE = ["b", "i", "s", "em", "strong", "code", "span", "u", 'a href="/p?a=1&amp;b=(2"', 'span id="x"']
CONTAINERS = [
    "<p>{}</p>",
    '<p id="p">{}</p>',
    '<h2 id="h">{}</h2>',
    "<ul><li>{}</li></ul>",
    '<ol start="9"><li id="i">{}<blockquote>{}</blockquote></li></ol>',
    '<dl><dt id="t">{}</dt><dt>{}</dt><dd>{}</dd></dl>',
    '<table id="g"><tr><th>a{}<th>b{}<tr id="r"><td>{}<td>{}</table>',
    "<details><summary>{}</summary>{}</details>",
]


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 4)))


def phrase(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 4)):
        roll = rng.random()
        if roll < 0.4 and depth < 3:
            tag = rng.choice(INLINE)
            parts.append(f"<{tag}>{phrase(rng, depth + 1)}</{tag.split()[0]}>")
        else:
            parts.append("<br>" if roll > 0.9 else escape(text(rng)))
    return "".join(parts)


def markdown_of(html):
    return write(LexborHTMLParser(html).body, "https://site.example/", ExtractOptions()).markdown


def shown(html):
    return "".join(LexborHTMLParser("<body>" + html).body.text().split())


@pytest.mark.parametrize("seed", range(8))
def test_prose_renders_as_the_page_read(seed):
    rng = random.Random(seed)
    for _ in range(150):
        container = rng.choice(CONTAINERS)
        html = container.format(*(phrase(rng) for _ in range(container.count("{}"))))
        markdown = markdown_of(html)
        if LexborHTMLParser(html).css_first("code s, s code") and "\n" in html.replace("<br>", "\n"):
            continue  # A listing with deletions gains the signs of a diff.
        assert shown(COMMONMARK.render(markdown)) == shown(html), (html, markdown)


@pytest.mark.parametrize("seed", range(4))
def test_code_is_exact_wherever_it_stands(seed):
    rng = random.Random(seed)
    pieces = [piece for piece in PIECES if piece != "\xa0"] + ["\n", "\n", "\t", "    ", "$x^2$"]
    wrappers = [
        "<li>",
        "<ol><li>a",
        "<blockquote>",
        "<dl><dt>t<dd>",
        "<table><tr><th>a<th>b<tr><td>c<td>",
        '<p id="x">',
    ]
    for _ in range(100):
        code = rng.choice(["", "\t", "  "]) + "a" + "".join(rng.choices(pieces, k=20)) + "z"
        html = "".join(rng.choices(wrappers, k=rng.randint(0, 3))) + f"<pre>{escape(code)}</pre>"
        markdown = markdown_of(html)
        fences = [token.content for token in COMMONMARK.parse(markdown) if token.type == "fence"]
        assert fences == [code + "\n"], (html, markdown)
