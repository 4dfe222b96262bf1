"""A call of each feature, on a small and on a large input, for tools/benchmark_interfaces.py."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tools.sample_files import SAMPLES

PAGES = (
    "postgresql-doc-15/html/sql-vacuum.html",
    "python3.11/html/library/shutil.html",
    "python3.11/html/library/stdtypes.html",
    "nodejs/api/all.html",
)
QUERY = "what happens to the file when an error is raised"

# A page, one of its sections, and a page to compare it with.
_VIEWED = (
    (PAGES[1], "copytree()", "python3.11/html/library/tempfile.html"),
    (PAGES[2], "str.split()", "python3.11/html/library/functions.html"),
    (PAGES[3], "fs.watch()", "nodejs/api/fs.html"),
)
_FORMATS: list[tuple[str, str, dict[str, Any]]] = [
    ("markdown", "a.md", {}),
    ("csv as text", "a.csv", {"format": "text"}),
    ("key path, JSON", "a.json", {"section": "7 > place"}),
    ("key path, YAML", "a.yaml", {"section": "part7 > place"}),
    ("openapi", "openapi.json", {"section": "GET /berths7/{id}"}),
    ("pdf", "a.pdf", {}),
    ("pdf page image", "a.pdf", {"page_image": 2}),
    ("office, DOCX", "a.docx", {}),
    ("office, XLSX", "a.xlsx", {}),
    ("image", "a.jpg", {}),
]


class Call(NamedTuple):
    kind: str
    """The command, and the last word of the tool's name and of the HTTP route."""
    subject: str
    options: dict[str, Any]

    def arguments(self) -> dict[str, Any]:
        return {"url" if self.kind in ("fetch", "map") else "query": self.subject, **self.options}


def prepare_calls(folder: Path, base: str) -> Iterator[tuple[str, Call]]:
    """Each call with its name. `base` serves `folder`, which has the manuals as `docs`, and gets the other inputs."""
    for page, section, other in _VIEWED:
        url, size = f"{base}/docs/{page}", _size(folder / "docs" / page)
        views: dict[str, dict[str, Any]] = {
            "page": {},
            "slice": {"offset": 5000},
            "whole": {"max_chars": 0},
            "text": {"format": "text"},
            "outline": {"outline": True},
            "section": {"section": section},
            "find": {"find": ["default"]},
            "query": {"query": QUERY},
            "query list": {"query": ["default encoding", "remove a directory", "maximum length"]},
            "compare": {"compare": f"{base}/docs/{other}"},
            "selector": {"selector": "pre"},
            "raw": {"raw": True},
        }
        for name, options in views.items():
            yield f"{name}, {size}", Call("fetch", url, options)
    for name, kind, options in _FORMATS:
        for count in (100, 5000):
            content, file = SAMPLES[kind](count), folder / f"{count}-{kind}"
            file.write_bytes(content.encode() if isinstance(content, str) else content)
            yield f"{name}, {_size(file)}", Call("fetch", f"{base}/{file.name}", options)
    for name, start, symbol, question in (
        ("Git", "git-doc/git.html", "git-rebase", "undo the last commit"),
        ("Python", "python3.11/html/index.html", "Path.glob", "read a gzip file line by line"),
    ):
        yield f"map, {name}", Call("map", f"{base}/docs/{start}", {"query": symbol})
        yield f"research, {name}", Call("research", question, {"site": f"{base}/docs/{start}"})
    found = [f"{base}/docs/python3.11/html/library/{name}.html" for name in ("io", "csv", "json", "errno", "zipfile")]
    results = [{"url": url, "title": "A module", "content": "Files and errors."} for url in found]
    (folder / "search").write_text(json.dumps({"results": results}))
    yield "search", Call("search", QUERY, {})
    yield "research, by search", Call("research", f"{QUERY} in Python", {})


def _size(file: Path) -> str:
    return f"{file.stat().st_size / 1000:,.0f} kB"
