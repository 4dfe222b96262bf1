import gzip
import random
import subprocess
import sys

import pytest

from extractors import UnsupportedType, extract
from extractors._formats import refuse_binary, sniff

PAGE = "<!DOCTYPE html><html><body><p>Hello</p></body></html>"
GUIDE = "# Guide\n\nSee [the API](api.md).\n\n## Install\n\n```sh\npip install tide\n```\n"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)


@pytest.mark.parametrize(
    ("body", "content_type", "path", "expected"),
    [
        (PAGE, "", "", "html"),
        (PAGE, "text/plain", "/page", "html"),
        (PAGE, "application/octet-stream", "/a.html", "html"),
        (PAGE, "application/pdf", "/a.pdf", "html"),
        (PAGE, "application/json", "/api", "html"),
        (PAGE, "text/html", "/blob/main/a.py", "html"),
        (PAGE, "text/markdown", "/a.md", "html"),
        (PAGE, "text/plain", "/o/r/raw/main/index.html", "text"),
        (PAGE.encode("utf-16"), "", "", "html"),
        (PAGE + "\0" * 40, "text/html", "", "html"),
        ("<p>A fragment</p>", "", "", "html"),
        ("Bare words, then <b>markup</b>.<p>More", "", "", "html"),
        ("<my-app></my-app><script src=a.js></script>", "", "", "html"),
        ('<?xml version="1.0"?>\n' + PAGE, "application/xml", "", "html"),
        ("Access denied", "text/html", "", "html"),
        ("<template><p>Hi</p></template>", "text/plain", "/App.vue", "text"),
        (GUIDE, "", "", "markdown"),
        (GUIDE, "text/plain", "/guide", "markdown"),
        (GUIDE, "text/html", "/guide.md", "markdown"),
        ('<p align="center">Logo</p>\n\n' + GUIDE, "", "", "markdown"),
        ("tide\r\n====\r\nSee [the API](api.md).<br>\r\n<b>New</b>\r\n", "", "", "markdown"),
        ("[![CI](https://ci.example/b.svg)](https://ci.example)\n\nTide tables.\n", "", "", "markdown"),
        ('<h1 align="center">Tide</h1>\n\nRead [the guide](docs/guide.md).\n', "", "", "markdown"),
        ("# Tide\nIt prints the tables for a port.\n", "", "", "markdown"),
        ("---\ntitle: Tide\n---\n# Tide\n- Run `tide`\n", "", "", "markdown"),
        ("Tide\n====\n\nSee `the API <api.html>`_.\n", "", "", "text"),
        ("# Ports\n# See [the list](https://a.example)\nleith: 1\n", "", "", "text"),
        ("Usage\n\ntide <a> <b>\n\nCompares two ports.\n\nBoth\nmust\nexist.\n", "", "", "text"),
        ("# Site\n- [a](/a)", "text/plain", "/llms.txt", "markdown"),
        ("# A script\n\nimport os\n## notes\nhandlers[0](x)\n", "", "", "text"),
        ("# Pinned\n\n## tools\nruff\n", "text/plain", "/requirements.txt", "text"),
        ("export const a = 1", "video/mp2t", "/a.ts", "text"),
        ("let page = '<html><body>'", "application/javascript", "/app", "text"),
        ('{"a": "<p>1</p>"}', "text/html", "", "json"),
        ('{"page": "<html><body>"}', "", "", "json"),
        ("[1, 2]", "", "", "json"),
        ("[section]\nkey = 1", "", "", "text"),
        ("42", "application/problem+json", "", "json"),
        ('{"cells": [{"cell_type": "code"', "text/plain", "", "notebook"),
        ('<?xml version="1.0"?><rss version="2.0">', "text/html", "", "feed"),
        ('<feed xmlns="http://www.w3.org/2005/Atom">', "", "", "feed"),
        ('<?xml version="1.0"?><project><title>a</title>', "", "", "xml"),
        ("<svg><path/></svg>", "image/svg+xml", "", "svg"),
        ("a,b\n1,2", "application/vnd.ms-excel", "/a.CSV?v=2", "csv"),
        ("port,depth,open\nLeith,9.5,yes\nOban,7,no\n", "", "", "csv"),
        ("Dear pilot, hello,\nthe tide is high, so wait.\nYours, the office.\n", "", "", "text"),
        ("%PDF-1.7", "text/html", "", "pdf"),
        ("Files start with %PDF-1.7", "text/plain", "", "text"),
        (PNG, "text/html", "/a.html", "image"),
        (gzip.compress(b"text", mtime=0), "text/plain", "", "gzip"),
        (random.Random(1).randbytes(1000), "", "", "binary"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_the_format(body, content_type, path, expected):
    head = body.encode() if isinstance(body, str) else body
    assert sniff(head, content_type, path and f"https://docs.rs{path}") == expected


def test_a_host_name_is_no_file_name():
    assert sniff(b"<p>Hello</p>", "", "https://docs.rs") == "html"


def test_a_binary_is_refused_with_its_type_and_size():
    with pytest.raises(UnsupportedType, match=r"application/wasm, 54 bytes"):
        extract(b"\0asm" + bytes(50), content_type="text/plain")
    with pytest.raises(UnsupportedType, match=r"application/java-archive, size not stated"):
        refuse_binary(b"PK\x03\x04", "application/java-archive", "", None)


def test_choosing_a_format_or_a_site_rule_imports_no_parser():
    script = """
import sys, extractors, extractors._formats as formats, extractors.sites as sites
formats.refuse_binary(b"<html>", "text/html", "", 6)
for url in "https://example.org/t/a/1", "https://github.com/o/r/actions", "https://www.reddit.com/r/a/":
    sites.find_rule(url)
print({"selectolax", "turbohtml", "markdown_it", "pypdfium2"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "set()"
