"""The same requests through Python, the command line, MCP and HTTP. Pi has them in its own tests."""

import asyncio
import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from mcp import Client

import reader
from reader._mcp.server import build_server
from tests.reader.server.conftest import engine, server
from tests.support import Reply, article, cli

__all__ = ["engine", "server"]


def manual(version, seconds):
    return article(
        f'The timeout is {seconds} seconds.</p><p id="pool">The pool holds four sockets.</p>'
        f'<p>Read the <a href="/{version}/faq.html">FAQ</a>, '
        f'or <a href="#pool">go back</a>.'
    )


def through_mcp(**arguments):
    async def call():
        async with reader.Reader() as own, Client(build_server(own)) as client:
            return (await client.call_tool("web_fetch", arguments)).content[0].text

    return asyncio.run(call())


@pytest.fixture(params=["python", "command line", "mcp", "http"])
def read(request):
    """Gives the JSON of a result or a failure."""

    def read(url, **options):
        if request.param == "python":
            try:
                return reader.read(url, **options).to_dict()
            except reader.ReaderError as error:
                return error.to_dict()
        if request.param == "mcp":
            return json.loads(through_mcp(url=url, format="json", **options))
        if request.param == "http":
            return request.getfixturevalue("server").post("/v1/fetch", url=url, **options).json
        flags = [
            f"--{name}" if each is True else f"--{name}={each}"
            for name, value in options.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        return json.loads(cli("fetch", url, "--format=json", *flags).stdout)

    return read


def test_each_view(read, site):
    old, new = site.add("/1.0/api", manual("1.0", 30)), site.add("/2.0/api", manual("2.0", 60))
    both = read(old, query=["timeout", "sockets"])["content"]
    assert "30 seconds" in both and "four sockets" in both
    changed = [line for line in read(old, compare=new)["content"].split("\n") if line[:1] in ("-", "+")]
    assert changed == ["-The timeout is 30 seconds.", "+The timeout is 60 seconds."]
    assert read(old, selector="#pool")["content"].strip() == "The pool holds four sockets."
    assert read(old, raw=True)["content"] == manual("1.0", 30)
    assert read(old, selector="p >")["error"]["kind"] == "invalid_option"


def test_models_and_terminals_get_brief_links_and_files_get_whole_ones(site, tmp_path):
    url = site.add("/1.0/api", manual("1.0", 30))
    for text in (through_mcp(url=url), cli("fetch", url).stdout):
        assert "Read the [FAQ](./faq.html), or go back." in text
    saved = cli("fetch", url, "--output", tmp_path / "pages").stdout.strip()
    assert f"[FAQ]({urljoin(url, './faq.html')}), or [go back]({url}#pool)" in Path(saved).read_text("utf-8")


@pytest.mark.parametrize(
    "address", ["./faq.html", "../faq", "/faq", "#pool", "?page=2", "faq.html", "library/os.html#a"]
)
def test_a_relative_address_is_told_how_to_be_completed(address):
    with pytest.raises(reader.InvalidURL, match=r"is relative.*Complete it from the URL of the page"):
        reader.read(address)


@pytest.mark.parametrize("format", ["markdown", "text", "html"])
def test_links_are_listed_in_every_format(site, format):
    url = site.add("/1.0/api", manual("1.0", 30))
    assert f"- FAQ: {site.base}/1.0/faq.html" in through_mcp(url=url, list_links=True, format=format)


def test_headers_reach_the_other_page_only_on_the_same_origin(site, other_site):
    url, near, far = site.add("/a", article()), site.add("/b", article()), other_site.add("/b", article())
    for other in (near, far, "./b"):
        assert reader.read(url, compare=other, headers={"X-Key": "secret"}).changed is False
    assert [seen.headers["X-Key"] for seen in (*site.seen, *other_site.seen)] == ["secret", "secret", None]


def test_a_failure_of_the_other_page_names_it(site):
    with pytest.raises(
        reader.HTTPStatusError, match=re.escape(f"The page to compare with, {site.base}/absent, failed")
    ):
        reader.read(site.add("/a", article()), compare=f"{site.base}/absent")


@pytest.mark.parametrize("headers", [{}, {"Cache-Control": "no-store"}])
def test_a_change_that_a_refresh_found_is_shown_by_the_next_diff_and_can_be_paged(site, headers):
    def publish(word):
        lines = "".join(f"Line {n} is {word}.\n\n" for n in range(50))
        return site.add("/notes.md", Reply(f"# Notes\n\n{lines}", headers=headers, content_type="text/markdown"))

    url = publish("old")
    reader.read(url)
    publish("new")
    assert reader.read(url, refresh=True).changed
    result = reader.read(url, diff=True, max_chars=500)
    pieces = [result.content]
    publish("newer")
    while result.next_offset:
        result = reader.read(url, diff=True, max_chars=500, offset=result.next_offset)
        pieces.append(result.content)
    assert len(pieces) > 2 and all(f"-Line {n} is old.\n+Line {n} is new." in "".join(pieces) for n in range(50))
    assert "+Line 0 is newer." in reader.read(url, diff=True).content
    assert reader.read(url, diff=True).changed is False
