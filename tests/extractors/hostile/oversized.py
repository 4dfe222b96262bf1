"""Inputs that are long, deep, or much larger unpacked than packed. Each is made for a size in bytes."""

import base64
import gzip
import io
import json
import struct
import zipfile
import zlib

from PIL import Image

from tests.extractors.formats.pdfs import build, rule, text
from tests.extractors.formats.test_office import book, open_document
from tests.extractors.indexes.test_generators import ROOT, inventory
from tools.sample_files import SAMPLES, saved, zipped


def fill(piece, size):
    return piece * (size // len(piece))


def numbered(template, size):
    return "".join(template.replace("@", str(number)) for number in range(size // (len(template) + 4)))


def nest(opening, closing, size, core=""):
    depth = size // len(opening + closing)
    return opening * depth + core + closing * depth


def with_part(sample, name, before, markup):
    """The sample, with `markup` put into one of its parts."""
    with zipfile.ZipFile(io.BytesIO(SAMPLES[sample](25))) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    return zipped(parts | {name: parts[name].replace(before.encode(), (markup + before).encode(), 1)})


def word(markup):
    return with_part("a.docx", "word/document.xml", "<w:sectPr", markup)


def sheet(markup, before="</sheetData>"):
    return with_part("a.xlsx", "xl/worksheets/sheet1.xml", before, markup)


def api(schemas, paths=None):
    reply = {"200": {"description": "", "content": {"application/json": {"schema": reference("S0")}}}}
    paths = paths or {"/a": {"get": {"responses": reply}}}
    return json.dumps({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}})


def reference(name):
    return {"$ref": f"#/components/schemas/{name}"}


def chain(size, link):
    """Schemas, each of which `link` makes from a reference to the next."""
    return api({f"S{number}": link(reference(f"S{number + 1}")) for number in range(size // 150)})


def shared_by_all(size):
    wide = {"properties": {f"p{number}": {"type": "string"} for number in range(size // 60)}}
    return api({"Wide": wide, **{f"S{number}": {"allOf": [reference("Wide"), {}]} for number in range(size // 150)}})


def laughs(size):
    levels = "".join(
        f"  a{n + 1}: &a{n + 1} {{properties: {{x: *a{n}, y: *a{n}}}, example: [*a{n}, *a{n}]}}\n" for n in range(60)
    )
    paths = "paths: {/a: {get: {parameters: [{name: a, in: query, schema: *a60}]}}}"
    return f"openapi: 3.0.0\nx:\n  a0: &a0 {{type: string}}\n{levels}{paths}"


def png(width, height, rows=b""):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    head = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


def progressive_jpeg(size):
    """Each scan is a pass over all the pixels."""
    body = saved(Image.new("L", (min(7900, size // 500),) * 2), format="JPEG", progressive=True)
    scan = body[body.rindex(b"\xff\xda") : -2]
    return body[:-2] + fill(scan, size) + b"\xff\xd9"


def gif_frames(size):
    return b"GIF89a\xa0\x0f\xa0\x0f\x80\0\0\0\0\0\xff\xff\xff" + fill(b",\0\0\0\0\1\0\1\0\0\2\2D\1\0", size) + b";"


def packed_pdf(stream):
    packed = base64.a85encode(zlib.compress(stream.encode())).decode() + "~>"
    return build([[packed]]).replace(b"<< /Length", b"<< /Filter [/A85 /Fl] /Length")


def scattered(size, draw):
    return build([[draw(20 + number * 37 % 560, 20 + number * 7.3 % 750) for number in range(size // 50)]])


FILES = {
    "deep a.json": lambda size: nest("[", "]", size),
    "nearly too deep a.json": lambda size: "[" + fill(nest("[", "]", 800) + ",", size) + "0]",
    "deep a.yaml": lambda size: fill("- ", size),
    "deep a.xml": lambda size: nest("<a>", "</a>", size),
    "deep a.svg": lambda size: f"<svg>{nest('<text>a', '</text>', size)}</svg>",
    "deep a.rss": lambda size: f"<rss><channel><item>{nest('<a>', '</a>', size)}</item></channel></rss>",
    "wide a.csv": lambda size: fill("a,", size),
    "ragged a.csv": lambda size: "a,b\n" + fill(",", size // 2) + "c\n" + fill("a,b\n", size // 2),
    "many cells a.ipynb": lambda size: json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "<p>a"}] * (size // 45)}
    ),
    "bomb a.md.gz": lambda size: gzip.compress(b"a" * size) * 400,
    "brackets a.md.gz": lambda size: gzip.compress(fill(b"[a](", 9 * size)),
    "headings a.md.gz": lambda size: gzip.compress(fill(b"# a\n", 9 * size)),
    "empty members a.gz": lambda size: fill(gzip.compress(b""), size),
    "twice packed a.gz": lambda size: gzip.compress(gzip.compress(b"a" * size)),
    "deep openapi.json": lambda size: api({"S0": 1}).replace('"S0": 1', '"S0":' + nest('{"items":', "}", size, "{}")),
    "chain of fields openapi.json": lambda size: chain(size, lambda next: {"properties": {"a": next, "b": next}}),
    "chain of allOf openapi.json": lambda size: chain(size, lambda next: {"allOf": [next, next]}),
    "chain of oneOf openapi.json": lambda size: chain(size, lambda next: {"oneOf": [next, {"items": next}]}),
    "chain of references openapi.json": lambda size: chain(size, lambda next: next),
    "one wide base openapi.json": shared_by_all,
    "many paths openapi.json": lambda size: api({}, {f"/{n}": {"get": {"tags": [f"t{n}"]}} for n in range(size // 40)}),
    "laughs openapi.yaml": laughs,
    "deep openapi.yaml": lambda size: "openapi: 3.0.0\npaths: " + nest("[", "]", size),
    "bomb a.docx": lambda size: word(fill(" ", 11 * size)),
    "deep a.docx": lambda size: word(nest("<w:tbl><w:tr><w:tc>", "</w:tc></w:tr></w:tbl>", size, "<w:p/>")),
    "many runs a.docx": lambda size: word(f"<w:p>{fill('<w:r><w:t>a</w:t></w:r>', 9 * size)}</w:p>"),
    "many elements a.docx": lambda size: word(fill("<w:r/>", 9 * size)),
    "wide span a.docx": lambda size: word(
        '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2000000000"/></w:tcPr><w:p/></w:tc></w:tr></w:tbl>'
    ),
    "many parts a.epub": lambda size: zipped(
        {"mimetype": "application/epub+zip", **{f"{n}.html": "<sup>" for n in range(size // 100)}}
    ),
    "deep a.epub": lambda size: book(nest("<div><sup>", "</sup></div>", size, "a")),
    "long sheet a.epub": lambda size: book("<p>a</p>", fill(".a", size) + fill(".b{", size)),
    "far corner a.xlsx": lambda size: sheet('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "sparse a.xlsx": lambda size: sheet(numbered('<row r="1@"><c r="ZZ1@"><v>1</v></c></row>', size)),
    "all merged a.xlsx": lambda size: sheet(
        "<mergeCells>" + fill('<mergeCell ref="A1:XFD1048576"/>', size) + "</mergeCells>", "<pageMargins"
    ),
    "open tags a.xlsx": lambda size: sheet('<row hidden="1"/>' + fill("<row ", size) + fill("<c ><f>a", size)),
    "repeated cells a.ods": lambda size: open_document(
        "spreadsheet",
        '<table:table><table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="16000"><text:p>a</text:p>'
        "</table:table-cell></table:table-row></table:table>",
    ),
    "repeated spaces a.odt": lambda size: open_document(
        "text", fill('<text:p>a<text:s text:c="2000000000"/>b</text:p>', size)
    ),
    "deep a.odt": lambda size: open_document("text", nest('<text:span text:style-name="no">', "</text:span>", size)),
    "deep a.rtf": lambda size: r"{\rtf1\v " + nest("{", "}", size, "a") + "}",
    "packed runs a.docx": lambda size: word(f"<w:p>{fill('<w:r><w:t>a</w:t></w:r>', 2 * size)}</w:p>"),
    "packed cells a.csv.gz": lambda size: gzip.compress(fill(b"a,*\n", 9 * size)),
    "packed marks a.md.gz": lambda size: gzip.compress(fill(b"# a\n", size)),
    "packed ticks a.md.gz": lambda size: gzip.compress(fill(b"`a` ", 9 * size)),
    "many outputs a.ipynb": lambda size: json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "code", "outputs": [{"data": {"text/html": "a"}}] * (size // 32)}]}
    ),
    "many exponents a.rtf": lambda size: r"{\rtf1 " + fill(r"1{\super 2}", size) + "}",
    "many titles a.pptx": lambda size: with_part(
        "a.pptx",
        "ppt/slides/slide1.xml",
        "</p:spTree>",
        fill('<p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr></p:sp>', size),
    ),
    "vast a.png": lambda size: png(2**31 - 1, 2**31 - 1),
    "nearly too large a.png": lambda size: png(8000, size // 625, bytes(32001 * (size // 625))),
    "one row a.png": lambda size: png(12 * size, 1, bytes(48 * size + 1)),
    "one column a.png": lambda size: png(1, 12 * size, bytes(60 * size)),
    "many scans a.jpg": progressive_jpeg,
    "many frames a.gif": gif_frames,
    "many pages a.pdf": lambda size: build([[text(70, 700, "Tides")]] * (size // 250)),
    "many words a.pdf": lambda size: scattered(size, lambda x, y: text(x, y, "a 1", 2)),
    "many rules a.pdf": lambda size: scattered(size, lambda x, y: rule(x, y, x + 9, y) + text(x, y, "a")),
    "deep a.pdf": lambda size: build(
        [[text(70, 700, "a"), nest("q /P BMC ", "EMC Q ", size // 500)]], info="/A " + nest("[", "]", size)
    ),
    "one long word a.pdf": lambda size: build([[text(70, 700, fill("a-", size // 2))]]),
    "many bookmarks a.pdf": lambda size: build([[text(70, 700, "Tides")]], [("Tides", 1)] * (size // 100)),
    "packed words a.pdf": lambda size: packed_pdf(fill(text(70, 700, "Tides") + "\n", 9 * size)),
}

INDEXES = {
    "sphinx inventory: many names": lambda size: {"objects.inv": inventory(numbered("a@ py:a 1 p@#$ -\n", 5 * size))},
    "sphinx inventory: spaces": lambda size: {
        "objects.inv": inventory(fill(fill("a ", 500) + fill("b", 5000) + "\n", 5 * size))
    },
    "sphinx inventory: one line": lambda size: {"objects.inv": inventory(fill("a ", 500) + fill("b", 5 * size))},
    "sphinx inventory: anchors": lambda size: {
        "objects.inv": inventory("a py:a 1 " + fill("#document-", 5 * size) + " -")
    },
    "sphinx 8: deep": lambda size: {"searchindex.js": "Search.setIndex(" + nest("[", "]", size)},
    "sphinx 8: long address": lambda size: {
        "searchindex.js": "Search.setIndex("
        + json.dumps({"docnames": [fill("a", size // 2)], "alltitles": {"t": [[0, "a"]] * (size // 20)}})
    },
    "sphinx 3: long prefix": lambda size: {
        "searchindex.js": "Search.setIndex("
        + json.dumps({"docnames": ["a"], "objects": {fill("a", size // 2): [[0, 0, 0, "", "b"]] * (size // 40)}})
    },
    "material: many words": lambda size: {
        "search/search_index.json": json.dumps({"docs": [{"location": "", "text": numbered("w@ ", 4 * size)}]})
    },
    "material: open tags": lambda size: {
        "search/search_index.json": json.dumps({"docs": [{"location": "", "text": fill("<a &#", size)}]})
    },
    "material: empty rows": lambda size: {
        "search/search_index.json": gzip.compress(('{"docs":[' + fill('{"location":""},', 5 * size) + "{}]}").encode())
    },
    "mdbook 0.4: one text for all": lambda size: {
        "searchindex.js": json.dumps({"doc_urls": ["a"] * (size // 8), "documentStore": {"docs": {}}})
    },
    "javadoc with modules: long module": lambda size: {
        "package-search-index.js": "a=" + json.dumps([{"m": fill("m", size // 2), "l": "p"}]),
        "type-search-index.js": "a=" + json.dumps([{"p": "p", "l": "T"}] * (size // 50)),
    },
    "javadoc 8: many links": lambda size: {"allclasses-noframe.html": numbered('<a href="p@/A.html">A</a>', size)},
    "doxygen: deep names": lambda size: {
        "annotated.html": "<div class=contents><table>"
        + "".join(f'<tr id="r{"_0" * n}_"><td><b>{"a" * 2000}</b>' for n in range(min(1500, size // 3000)))
    },
    "doxygen: long name": lambda size: {
        "search/all_0.js": f"['a',['{fill('a', size // 2)}'," + fill("['b#c',1,'d']", size // 2)
    },
    "doxygen: open rows": lambda size: {"search/all_0.js": fill("['a',['", size)},
    "rustdoc: deep folders": lambda size: {
        "all.html": '<ul class="all-items">' + numbered(f'<a href="@{"/a" * 1000}">a</a>', size)
    },
    "rustdoc: long type": lambda size: {
        "search-index.js": "searchIndex="
        + json.dumps(
            {
                "2.1": {
                    "n": [f"m{n}" for n in range(size // 30)],
                    "i": [1] * (size // 30),
                    "p": [[0, fill("T", size // 2)]],
                }
            }
        )
    },
    "typedoc 0.28: bomb": lambda size: {
        "assets/search.js": b'window.searchData = "%b";'
        % base64.b64encode(zlib.compress(b'{"rows":[' + fill(b"[],", 5 * size) + b"[]]}"))
    },
    "vitepress search: deep": lambda size: {"assets/chunks/theme.1.js": fill("VPLocalSearchBox.", size)},
    "docusaurus sitemap: many pages": lambda size: {
        "/sitemap.xml": gzip.compress(numbered(f"<loc>{ROOT}@</loc>", 5 * size).encode())
    },
    "docusaurus sitemap: many sitemaps": lambda size: {
        "/sitemap.xml": "<sitemapindex>" + numbered(f"<loc>{ROOT}@</loc>", size)
    },
    "llms.txt: brackets": lambda size: {"llms.txt": fill("[a](", size) + fill("[", size)},
    "llms.txt: many links": lambda size: {"llms.txt": gzip.compress(numbered("[a](@)", 5 * size).encode())},
    "llms.txt: deep headings": lambda size: {
        "page.html": nest("<dl><dt id=a>a<b id=b>", "</b></dl>", min(size, 90_000), fill("word ", size))
    },
}
