"""A site whose pages are routes, read, mapped and researched with no browser."""

import pytest

import reader
from tests.support import Reply, read_anew

GUIDE = """# Mooring

See [the tides](tides.md#neap), [home](/), [below](#knots) and [the chart](chart.pdf). ![A cleat](cleat.png)

## Knots

Tie a cleat hitch.

## 2 ropes

One at each end.
"""


@pytest.fixture
def docsify(site):
    def build(settings="loadSidebar: true", folder="/docs/"):
        files = {
            "README.md": "# Harbour\n\nWelcome ashore.",
            "_sidebar.md": "- [Home](/)\n- Guides\n  - [Mooring](guide/mooring.md)\n  - [Tides](tides)",
            "guide/mooring.md": GUIDE,
            "tides.md": "# Tides\n\n## Neap\n\nThe range is two metres.",
        }
        for name, text in files.items():
            site.add(folder + name, Reply(text, content_type="application/octet-stream"))
        script = f"<script>window.$docsify = {{\n// basePath: '/old/',\n{settings}}}</script>"
        return site.add("/docs/", f'<!doctype html><title>Harbour</title><div id="app">Please wait...</div>{script}')

    return build


def read(url):
    return read_anew(url, render="never")


def test_each_route_is_a_page(docsify):
    root = docsify()
    assert "Welcome ashore" in read(root).content
    assert "Welcome ashore" in read(f"{root}#/").content
    page = read(f"{root}#/guide/mooring")
    assert (page.title, page.final_url, page.notes) == ("Mooring", f"{root}#/guide/mooring", ())
    for target in ("#/tides?id=neap", "#/", "#/guide/mooring?id=knots", "guide/chart.pdf", "guide/cleat.png"):
        assert f"]({root}{target})" in page.content


@pytest.mark.parametrize(("anchor", "text"), [("knots", "## Knots\n\nTie a cleat hitch."), ("_2-ropes", "## 2 ropes")])
def test_an_id_is_a_section(docsify, anchor, text):
    assert read(f"{docsify()}#/guide/mooring?id={anchor}").content.startswith(text)


@pytest.mark.parametrize(
    ("settings", "folder", "route"),
    [
        ("basePath: '/md'", "/md/", "tides"),
        ('homepage: "tides.md"', "/docs/", ""),
        ("alias: {'/old/(.*)': '/$1', '(a+)+$': '/x'}", "/docs/", "old/tides"),
    ],
)
def test_the_settings_move_the_files(docsify, settings, folder, route):
    assert "two metres" in read(f"{docsify(settings, folder)}#/{route}").content


def test_links_may_be_relative(docsify):
    root = docsify("relativePath: true")
    assert f"{root}#/guide/tides?id=neap" in read(f"{root}#/guide/mooring").content


def test_the_map_and_a_missing_route(docsify):
    root = docsify()
    listed = reader.site_map(f"{root}#/tides")
    assert {page.url for page in listed.pages} == {f"{root}#/", f"{root}#/tides", f"{root}#/guide/mooring"}
    assert reader.site_map(root, "knots").pages[0].url == f"{root}#/guide/mooring?id=knots"
    with pytest.raises(reader.HTTPStatusError, match=f"404.*map: {root}#/guide/mooring"):
        read(f"{root}#/mooring")


def test_research(docsify):
    root = docsify()
    result = reader.research("What is the range of neap tides?", site=root)
    assert "two metres" in result.content
    assert result.sources[0].url == f"{root}#/tides"
