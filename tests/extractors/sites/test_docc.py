"""Apple's documentation, and DocC on other hosts."""

import json

import reader
from tests.extractors.sites.sources import at, data, expected
from tests.support import FIXTURES

URL = "https://developer.apple.com/documentation/tides/gauge/depth(at:)"
DATA = "/apple/tutorials/data/documentation/tides/gauge/depth(at:).json"


def symbol():
    return json.loads((FIXTURES / "sites" / "docc-symbol.json").read_text("utf-8"))


def test_a_symbol(read, rule, site):
    site.add(DATA, data(symbol()))
    assert read(URL).content == expected("docc-symbol.md")
    assert at(rule(URL), "return-value").startswith("## Return Value")


def test_objective_c(rule, site):
    site.add(DATA, data(symbol()))
    markdown = rule(f"{URL}?language=objc").markdown
    assert markdown.startswith("# depthAt:") and "- (double)depthAt:(NSDate *)time;" in markdown


def test_an_unknown_kind_of_content_is_not_dropped_in_silence(rule, site):
    site.add(DATA, data(symbol() | {"abstract": [{"type": "hologram"}]}))
    document = rule(URL)
    assert document.partial and "hologram" in document.notes[0]


def test_docc_in_a_folder_of_any_host(site):
    site.add("/kit/data/documentation/tides.json", data(symbol()))
    url = site.add("/kit/documentation/tides/", '<script>var baseUrl = "/kit/"</script><div id="app"></div>')
    assert f"]({site.base}/kit/documentation/tides/datum)" in reader.read(url).content
