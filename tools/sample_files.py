"""A generated file of each format, for timing. Each grows in step with `count`."""

import gzip
import io
import json
import math
import random
import zipfile
from collections.abc import Callable
from typing import Any

import docx
import openpyxl
import pptx
import yaml
from PIL import Image

SENTENCE = "The harbour master publishes the tide tables each spring, and every pilot keeps a copy."


def markdown(count: int) -> str:
    section = (
        f"## Part {{0}}\n\n{SENTENCE} See [`tide`](api/{{0}}.md).\n\n- {SENTENCE}\n\n```py\ndepth[{{0}}](x)\n```\n\n"
    )
    return "".join(map(section.format, range(count)))


def records(count: int) -> str:
    rows = [{"id": n, "note": SENTENCE, "place": {"x": n / 7, "y": 2}, "tags": ["a", "b"]} for n in range(count)]
    return json.dumps(rows, separators=(",", ":"))


def feed(count: int) -> str:
    html = f"<p>{SENTENCE}</p>" * 20
    item = f"<item><title>Notice</title><link>/n</link><description><![CDATA[{html}]]></description></item>"
    return f'<rss version="2.0"><channel><title>Notices</title>{item * (count // 10)}</channel></rss>'


def notebook(count: int) -> str:
    output = {"output_type": "stream", "name": "stdout", "text": [f"{SENTENCE}\n"] * 5}
    cells = [
        {"cell_type": "markdown", "source": markdown(2)},
        {"cell_type": "code", "source": "x", "outputs": [output]},
    ]
    return json.dumps({"cells": cells * (count // 5), "nbformat": 4})


def api_description(count: int) -> dict[str, Any]:
    paths, schemas = {}, {}
    for n in range(count // 5):
        fields = {f"field_{k}": {"type": "string", "maxLength": k, "description": SENTENCE} for k in range(8)}
        schemas[f"Berth{n}"] = {"type": "object", "properties": fields}
        content = {"application/json": {"schema": {"$ref": f"#/components/schemas/Berth{n}"}}}
        parameters = [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}]
        responses = {"200": {"description": SENTENCE, "content": content}}
        paths[f"/berths{n}/{{id}}"] = {"get": {"parameters": parameters, "responses": responses}}
    return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}


def repeated(template: str, count: int) -> str:
    return "".join(map(template.format, range(count)))


def saved(document: Any, **settings: Any) -> bytes:
    file = io.BytesIO()
    document.save(file, **settings)
    return file.getvalue()


def zipped(parts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def word_file(count: int) -> bytes:
    document = docx.Document()
    for _ in range(count):
        document.add_paragraph(f"{SENTENCE} 10").add_run("3").font.superscript = True
    return saved(document)


def workbook(count: int) -> bytes:
    book = openpyxl.Workbook()
    for n in range(4 * count):
        book.active.append([n, "Leith", n / 7, f"Berth {n}", f"=A{n + 1}*2"])
    return saved(book)


def slides(count: int) -> bytes:
    deck = pptx.Presentation()
    for n in range(count // 25):
        title, text = deck.slides.add_slide(deck.slide_layouts[1]).placeholders
        title.text, text.text = f"Part {n}", f"{SENTENCE}\n" * 4
    return saved(deck)


def open_document(count: int) -> bytes:
    spaces = [f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text")]
    text = repeated(f"<text:h>Part {{0}}</text:h><text:p>{SENTENCE}</text:p>", count)
    body = f"<office:body><office:text>{text}</office:text></office:body>"
    content = f"<office:document-content {' '.join(spaces)}>{body}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def book(count: int) -> bytes:
    text = repeated(f"<h2>Part {{0}}</h2><p>{SENTENCE * 5}</p>", count)
    manifest = '<manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
            "a.opf": f'<package>{manifest}<spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{text}</body></html>',
        }
    )


def pdf(count: int) -> bytes:
    """Pages of 50 lines. It has no table of offsets, which PDFium rebuilds."""
    numbers = range(10, 10 + 2 * (count // 25), 2)
    kids = " ".join(f"{n} 0 R" for n in numbers)
    objects = {
        1: "<</Type/Catalog/Pages 2 0 R>>",
        2: f"<</Type/Pages/Count {len(numbers)}/Kids[{kids}]>>",
        3: "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    }
    for n in numbers:
        text = "BT /F 10 Tf 12 TL 70 720 Td " + repeated(f"({SENTENCE} Berth {n}.{{0}}) ' ", 50) + "ET"
        resources = "/Resources<</Font<</F 3 0 R>>>>"
        objects[n] = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{resources}/Contents {n + 1} 0 R>>"
        objects[n + 1] = f"<</Length {len(text)}>>\nstream\n{text}\nendstream"
    written = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in objects.items())
    return f"%PDF-1.4\n{written}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def picture(count: int, format: str) -> bytes:
    """Two thousand pixels for each of `count`."""
    side = math.isqrt(2_000 * count)
    patches = Image.frombytes("RGB", (40, 40), random.Random(0).randbytes(3 * 40 * 40))
    return saved(patches.resize((side, side), Image.Resampling.NEAREST), format=format)


SAMPLES: dict[str, Callable[[int], str | bytes]] = {
    "a.md": markdown,
    "a.py": lambda count: f"# {SENTENCE}\ndepth = measure(tide)\n" * 2 * count,
    "a.json": records,
    "a.yaml": lambda count: repeated(f"part{{0}}:\n  # {SENTENCE}\n  place:\n    x: {{0}}\n  tags:\n  - a\n", count),
    "a.rst": lambda count: repeated(f"Part {{0}}\n----------\n\n{SENTENCE}\n\n{SENTENCE}\n\n", count),
    "a.adoc": lambda count: repeated(f"== Part {{0}}\n\n{SENTENCE}\n\n----\n{SENTENCE}\n----\n\n", count),
    "a.xml": lambda count: f"<set>{f'<note><text>{SENTENCE}</text></note>' * 2 * count}</set>",
    "a.csv": lambda count: f'7,Leith,9.5,"{SENTENCE}"\n' * 2 * count,
    "a.rss": feed,
    "a.ipynb": notebook,
    "openapi.json": lambda count: json.dumps(api_description(count)),
    "openapi.yaml": lambda count: yaml.safe_dump(api_description(count)),
    "a.pdf": pdf,
    "a.docx": word_file,
    "a.xlsx": workbook,
    "a.pptx": slides,
    "a.odt": open_document,
    "a.epub": book,
    "a.rtf": lambda count: r"{\rtf1\ansi " + (SENTENCE + r" 10{\super 3}\par ") * count + "}",
    "a.md.gz": lambda count: gzip.compress(markdown(count).encode()),
    "a.svg": lambda count: "<svg>" + repeated('<rect x="{0}"/><text y="{0}">Berth {0}</text>', count) + "</svg>",
    "a.png": lambda count: picture(count, "PNG"),
    "a.jpg": lambda count: picture(count, "JPEG"),
    "a.gif": lambda count: picture(count, "GIF"),
    "a.webp": lambda count: picture(count, "WEBP"),
}
