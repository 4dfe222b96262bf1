"""Text, JSON, XML, CSV, feeds and notebooks."""

import json
import random
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from extractors import NoContent, extract
from tests.support import FIXTURES

FORMATS = FIXTURES / "formats"
TABLE = "| port | depth |\n| --- | --- |\n| Tromsø | 9.5 |"


@pytest.mark.parametrize("name", ["notices.rss", "depths.ipynb"])
def test_fixtures_with_no_label_to_go_by(name):
    document = extract((FORMATS / name).read_bytes(), url="https://harbour.example/file")
    assert document.markdown + "\n" == (FORMATS / name).with_suffix(".md").read_text("utf-8")


def test_source_passes_through_unchanged():
    source = '# comment\r\n\tpage = "<meta charset=koi8-r> é 👩‍💻"  \r\n\x0c\n\n[a](b)\n'
    document = extract(source.encode(), url="https://a.example/src/app.py", content_type="text/plain")
    assert (document.markdown, document.verbatim, document.title, document.notes) == (source, True, "app.py", ())


def test_invisible_characters_in_source_are_removed_and_noted():
    document = extract("a = 1\U000e0041\U000e0042 \x1b[31m".encode(), content_type="text/plain")
    assert document.markdown == "a = 1 " and document.notes


@pytest.mark.parametrize("content_type", ["text/plain", "text/markdown", "text/csv", "application/json"])
def test_an_empty_file_is_no_content(content_type):
    with pytest.raises(NoContent):
        extract(b" \n", content_type=content_type)


def test_small_or_indented_json_is_unchanged():
    for text in '{"a":[1,2]}', json.dumps(list(range(2000)), indent=2):
        assert extract(text.encode()).markdown == text


def test_minified_json_gains_lines_and_keeps_every_token():
    item = r'{"id":123456789012345678901234567890,"x":1.10,"x":1E400,"s":"a,{\"[\\","at":{"n":-0},"e":[]}'
    text = f"[{','.join([item] * 50)}]"
    document = extract(text.encode())
    assert "".join(document.markdown.split()) == text
    assert max(map(len, document.markdown.split("\n"))) < 60
    assert document.verbatim and '"at":{"n":-0},' in document.markdown


def test_any_minified_json_stays_equal():
    chance = random.Random(6)

    def value(depth):
        kind = chance.randrange(4 if depth else 2)
        if kind < 2:
            return "".join(chance.choices('"\\[]{},: a\n', k=chance.randrange(6))) if kind else chance.random()
        items = [value(depth - 1) for _ in range(chance.randrange(4))]
        return items if kind == 2 else {str(value(0)): item for item in items}

    for _ in range(100):
        data = [value(4) for _ in range(80)]
        assert json.loads(extract(json.dumps(data).encode(), content_type="application/json").markdown) == data


def test_json_that_is_cut_short_says_so():
    assert "not valid JSON" in extract(b'{"a": [1, 2', content_type="application/json").notes[0]


@pytest.mark.parametrize("depth", [900, 200_000])
def test_deep_json_does_not_multiply(depth):
    text = "[" * depth + "]" * depth
    markdown = extract(text.encode()).markdown
    assert "".join(markdown.split()) == text and len(markdown) < 15 * len(text)


def test_xml_honours_its_declared_encoding():
    text = '<?xml version="1.0" encoding="koi8-r"?><port>Мурманск</port>'
    assert extract(text.encode("koi8-r")).markdown == text


def test_minified_xml_gains_lines_and_stays_valid():
    text = "<urlset>" + "<url><loc><![CDATA[</a><b>]]></loc></url>" * 100 + "</urlset>"
    markdown = extract(text.encode(), content_type="application/xml").markdown
    assert markdown.count("\n") == 99
    assert {node.text for node in ElementTree.fromstring(markdown).iter("loc")} == {"</a><b>"}


@pytest.mark.parametrize(
    "root", ["<a>{}</a>", '<rss version="2.0"><channel><item><title>{}</title></item></channel></rss>']
)
def test_entities_are_never_expanded(root, tmp_path):
    (tmp_path / "private").write_text("the contents")
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    outside = f'<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}">'
    text = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "ha">{entities}{outside}]>' + root.format("&e9;&file;")
    markdown = extract(text.encode()).markdown
    assert len(markdown) <= len(text) and "the contents" not in markdown


def test_a_feed_that_breaks_off_says_so():
    body = (FORMATS / "notices.rss").read_bytes()
    assert not extract(body).notes
    assert "breaks off" in extract(body[: body.rindex(b"</item>")]).notes[0]


def test_a_malformed_feed_is_still_read():
    body = (FORMATS / "notices.rss").read_bytes().replace(b"Changes on", b"Changes & more on")
    markdown = extract(body, url="https://harbour.example/feed").markdown
    assert "## [Buoy 7 moved](https://harbour.example/notices/7)" in markdown and "]]>" not in markdown


def test_atom_without_links():
    body = b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title><entry><title>One</title><link href="/1"/>
    <updated>2024-03-09T10:00:00Z</updated><content type="html">&lt;p>Calm.&lt;/p></content></entry></feed>"""
    assert (
        extract(body, url="https://a.example/", remove_links=True).markdown == "# Log\n\n## One\n\n2024-03-09\n\nCalm."
    )


def test_a_notebook_of_the_wrong_shape_is_json():
    assert extract(b'{"nbformat": 4, "cells": [1]}').source == "json"


@pytest.mark.parametrize(
    "body",
    [
        "port,depth\nTromsø,9.5\n".encode(),
        "port;depth\r\n\r\nTromsø;9.5\r\n;\r\n".encode("utf-8-sig"),
        "port\tdepth\r\nTromsø\t9.5".encode("utf-16"),
        "port,depth,\nTromsø,9.5,\n".encode(),
        'sep=|\n"port"|"depth"\nTromsø|9.5'.encode(),
        'port, depth\r"Tromsø", "9.5"\r'.encode(),
    ],
)
def test_csv_as_people_save_it(body):
    assert extract(body, content_type="text/csv").markdown == TABLE


def test_csv_with_a_title_decimal_commas_and_awkward_cells():
    body = b'Depths, 2024;\nport;depth\n"a|b\nc";9,5\nOban;7,0;extra\n'
    assert extract(body, url="https://a.example/a.csv").markdown.split("\n") == [
        "Depths, 2024",
        "",
        "| port | depth |  |",
        "| --- | --- | --- |",
        "| a\\|b<br>c | 9,5 |",
        "| Oban | 7,0 | extra |",
    ]


def test_csv_with_an_open_quotation_is_shown_as_it_came():
    document = extract(b'a,b\n"1,2\n3,4\n', content_type="text/csv")
    assert document.verbatim and "not valid CSV" in document.notes[0]


@pytest.mark.parametrize("root", ["<port>{}</port>", "<rss><channel><item><title>{}</title></item></channel></rss>"])
def test_utf8_xml_that_claims_to_be_utf16_is_read(root):
    text = '<?xml version="1.0" encoding="utf-16"?>' + root.format("Tromsø")
    assert "Tromsø" in extract(text.encode(), content_type="application/xml").markdown


@pytest.mark.parametrize("raw", [False, True])
def test_json_is_utf8_whatever_its_label(raw):
    text = '{"port": "Tromsø \ufffd"}'
    assert extract(text.encode(), content_type="application/json; charset=ISO-8859-1", raw=raw).markdown == text


def test_text_that_only_starts_like_json_keeps_its_label():
    text = '["a"] Tromsø'
    assert extract(text.encode("latin-1"), content_type="text/plain; charset=ISO-8859-1").markdown == text


def test_one_damaged_byte_in_json_spoils_no_other():
    document = extract('["Tromsø", "'.encode() + b'\xc3"]', content_type="application/json; charset=UTF-8")
    assert document.markdown == '["Tromsø", "\ufffd"]' and "not UTF-8" in document.notes[0]


@pytest.mark.parametrize(
    "script",
    [
        '# Set up\n\nprint("<!-- x -->")\n\n## Run it\n\nhandlers[0](event)\n',
        '# Установка\n\n## Шаг один\n\necho "<!-- x -->" > a.html\ncp a.html /srv\n',
        "# Ports\n\n## See **this** first\n\nports:\n  - name: <!-- x -->\n",
        '# Build\n\n## Steps\n\nWrite-Host "<!-- x -->"\n',
    ],
)
@pytest.mark.parametrize("content_type", ["text/plain", ""])
def test_a_script_is_not_taken_for_markdown(script, content_type):
    assert extract(script.encode(), url="https://a.example/get", content_type=content_type).markdown == script


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('part\tsize\n"pipe\t5\nbolt"\t6\n', ["part | size", '"pipe | 5', 'bolt" | 6']),
        ('part\tsize\npipe\t"5\nbolt\t6"\n', ["part | size", 'pipe | "5', 'bolt | 6"']),
        ('song\tyear\n"Tides"\t1977\n"Ebb" live\t1978', ["song | year", '"Tides" | 1977', '"Ebb" live | 1978']),
        ("name\nKerr, Ann\nRoss, Ian\n", ["name", "Kerr, Ann", "Ross, Ian"]),
        ('part\tnote\npipe\t"two\nlines"\nbolt\t"a ""b"""', ["part | note", "pipe | two<br>lines", 'bolt | a "b"']),
        ('"part"\t"size"\n"pipe"\t"5"', ["part | size", "pipe | 5"]),
    ],
)
@pytest.mark.parametrize("label", [{"content_type": "text/tab-separated-values"}, {"url": "https://a.example/a.tsv"}])
def test_declared_tsv_is_read_as_declared(text, rows, label):
    header, _, *rest = extract(text.encode(), **label).markdown.split("\n")
    assert [row[2:-2] for row in (header, *rest)] == rows


def test_a_csv_of_one_column_is_not_split_at_a_stray_mark():
    assert "| a; b |" in extract(b"step\na; b\nc\nd\n", content_type="text/csv").markdown


def test_cells_are_text_and_not_markup():
    cells = ["2*3*4", "__init__", "<b>a</b>", "`a`", "[a](b)", "&amp;", "a\\*b", "C:\\temp\\", "a|b", "~~a~~"]
    markdown = extract("\n".join(["cell", *cells]).encode(), content_type="text/tab-separated-values").markdown
    table = LexborHTMLParser(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    assert [cell.text() for cell in table.css("td")] == cells


def test_a_feeds_media_is_kept():
    feed = """<feed><title>Harbour</title><entry/><!-- <entry> -->
    <entry><title>One</title><link rel="enclosure" type="audio/mpeg" length="1200" href="/one.mp3"/>
      <summary>A standfirst.</summary>
      <content type="xhtml"><div><p>High <a href="/w">water</a></p><p>Low water</p></div></content></entry>
    <entry><title>Two</title><media:group><media:content url="/two.mp4" type="video/mp4"/>
      <media:description>Locks &amp; gates</media:description></media:group></entry>
    <entry><title>Three</title><summary>The same words, twice…</summary>
      <content>The same words, twice over.</content></entry></feed>"""
    assert extract(feed.encode(), url="https://a.example/feed").markdown.split("\n\n")[1:] == [
        "## One",
        "A standfirst.",
        "High [water](https://a.example/w)",
        "Low water",
        "- Attachment: [one.mp3](https://a.example/one.mp3) (audio/mpeg, 1,200 bytes)",
        "## Two",
        "Locks & gates",
        "- Attachment: [two.mp4](https://a.example/two.mp4) (video/mp4)",
        "## Three",
        "The same words, twice over.",
    ]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("attachment; filename=depths.tsv", "depths.tsv"),
        ('attachment; filename="../a; b.TSV"', "a; b.TSV"),
        ("attachment; filename*=UTF-8''Troms%C3%B8.tsv; filename=x.bin", "Tromsø.tsv"),
        ('inline; filename="潮汐.tsv"'.encode().decode("latin-1"), "潮汐.tsv"),
    ],
)
def test_the_offered_file_name_gives_format_and_title(header, name):
    document = extract(
        b"port\nOban, West", url="https://a.example/get.php", content_type="text/plain", content_disposition=header
    )
    assert (document.source, document.title) == ("csv", name) and "| Oban, West |" in document.markdown
