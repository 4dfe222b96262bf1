import random

import ada_url
import pytest

from extractors import extract
from extractors._urls import MAX_LENGTH, resolve, resolve_page

BASE = "https://site.example/docs/page.html?v=1#top"
ADDRESSES = [
    ("my file.html", "https://site.example/docs/my%20file.html"),
    ("sub\\page.html", "https://site.example/docs/sub/page.html"),
    ("../a/./b/../c", "https://site.example/a/c"),
    ("//Other.Example:443", "https://other.example/"),
    ("https://bücher.example/ü", "https://xn--bcher-kva.example/%C3%BC"),
    ("?v=2", "https://site.example/docs/page.html?v=2"),
    ("/a|b", "https://site.example/a%7Cb"),
]


@pytest.mark.parametrize("engine", ["default", "classic"])
@pytest.mark.parametrize(("reference", "address"), ADDRESSES)
def test_content_links_and_metadata_spell_an_address_alike(reference, address, engine):
    html = f'<link rel=alternate type=text/markdown href="{reference}"><p>See <a href="{reference}">this</a>.</p>'
    options = {"engine": engine} if engine == "classic" else {}
    document = extract(html.encode(), url=BASE, content_type="text/html", list_links=True, whole_page=True, **options)
    assert document.markdown == f"See [this]({address})."
    assert document.links == {address: "this"}
    assert document.alternate == address


@pytest.mark.parametrize(("reference", "address"), ADDRESSES)
def test_other_formats_spell_it_so_too(reference, address):
    feed = f"<rss version='2.0'><channel><item><title>this</title><link>{reference}</link></item></channel></rss>"
    assert f"[this]({address})" in extract(feed.encode(), url=BASE, content_type="application/rss+xml").markdown
    assert extract(f"[this](<{reference}>)".encode(), url=BASE, content_type="text/markdown").markdown == (
        f"[this](<{address}>)"
    )


def test_an_escape_in_markdown_is_not_a_slash():
    document = extract(rb"[a](my\_file.md) [b](x\).md)", url=BASE, content_type="text/markdown")
    assert document.markdown == r"[a](https://site.example/docs/my_file.md) [b](https://site.example/docs/x\).md)"


@pytest.mark.parametrize(
    "reference",
    ["javascript:go()", " JAVA\tSCRIPT:go()", "\x01data:text/html,x", "file:///a", "http://[", "/" * (MAX_LENGTH + 1)],
)
@pytest.mark.parametrize("base", [BASE, "", "file:///saved/page.html"])
def test_what_cannot_be_followed_is_empty(base, reference):
    assert resolve(base, reference) == ""


def test_a_mail_address_is_a_link_but_no_page():
    assert resolve(BASE, "mailto:ann@site.example") == "mailto:ann@site.example"
    assert resolve_page(BASE, "mailto:ann@site.example") == ""


def test_a_reference_stays_relative_without_a_base():
    assert [resolve("", each) for each in ("a b.html", "/a#b", "#b")] == ["a%20b.html", "/a#b", "#b"]


def test_the_short_cuts_agree_with_the_standard():
    pieces = ["https://", "http://", "a.example", "A", "1.2", ":80", "/", "/", "/", ".", "..", "%2e", "%2E", "?", "#"]
    pieces += ["x", "'", "é", "^", "[", "{", "@", "~", "%", "=", "&", "a b"]
    chance = random.Random(1)
    for _ in range(20_000):
        reference = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        try:
            expected = ada_url.join_url(BASE, reference)
        except ValueError:
            expected = ""
        assert resolve(BASE, reference) == (expected if expected.startswith(("http:", "https:")) else ""), reference
