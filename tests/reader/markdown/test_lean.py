import random
from urllib.parse import urljoin

import pytest
from markdown_it import MarkdownIt

from reader._markdown.lean import shorten

PAGE = "https://kettle.test/docs/3/api/os.html"


def lean(markdown, page=PAGE):
    return shorten(markdown, page)


@pytest.mark.parametrize(
    ("markdown", "short"),
    [
        (f"[`a`]({PAGE}#a) [top]({PAGE})", "`a` top"),
        ('[a](https://kettle.test/docs/3/api/io.html#a "Title")', "[a](./io.html#a)"),
        ("[a](https://kettle.test/docs/3/faq.html) [b](https://kettle.test/blog/)", "[a](../faq.html) [b](/blog/)"),
        (
            "[a](https://x.test/p#1) [b](https://x.test/p#2) [c](https://x.test/q)",
            "[a](https://x.test/p#1) b [c](https://x.test/q)",
        ),
        ("[https://x.test/](https://x.test/)", "<https://x.test/>"),
        (f"[a]({PAGE}?page=2) [b]({PAGE}#/route)", "[a](./os.html?page=2) [b](./os.html#/route)"),
        ("![a](https://kettle.test/i.png) ![a](https://kettle.test/i.png)", "![a](/i.png) ![a]"),
        (f"[![a](https://kettle.test/i.png)]({PAGE}#big)", "![a](/i.png)"),
    ],
)
def test_links_are_written_briefly(markdown, short):
    assert lean(markdown) == short


@pytest.mark.parametrize(
    "markdown",
    [
        f"```md\n[a]({PAGE}#a)\n```",
        f"`[a]({PAGE}#a)`",
        "[a](http://kettle.test/docs/) [b](https://kettle.test.example/) [c](https://kettle.test//x)",
        f"the end of a text]({PAGE}#a)",
    ],
)
def test_what_must_stay_as_it_is(markdown):
    assert lean(markdown) == markdown


def targets(markdown):
    inline = (child for token in MarkdownIt().parse(markdown) for child in token.children or ())
    return [token.attrs["href"] for token in inline if token.type == "link_open"]


@pytest.mark.parametrize("seed", range(20))
def test_every_other_page_stays_reachable(seed):
    choose = random.Random(seed)

    def address():
        path = "/".join(choose.choices(["a", "b", "a.b", "c:d", "e_(f)"], k=choose.randrange(4)))
        ending = choose.choice(["", "?q=/x/", "#f/g", "/" if path else ""])
        return f"https://{choose.choice(['x.test', 'x.test', 'y.test'])}/{path}{ending}"

    page, addresses = address().partition("#")[0], [address() for _ in range(40)]
    short = lean(" ".join(f"[text]({each})" for each in addresses), page)
    reached = [urljoin(page, target).partition("#")[0] for target in targets(short)]
    assert reached == [each for each in dict.fromkeys(a.partition("#")[0] for a in addresses) if each != page]
    assert short.count("text") == 40
