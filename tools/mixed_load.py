"""The requests of a long day for the HTTP service: new and known pages in every view, other formats, maps, errors."""

import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from tools.sample_files import SAMPLES

Call = tuple[str, dict[str, Any]]

_WORDS = ("price", "install", "error", "recipe", "account", "shipping", "history", "python", "policy", "review")
_VIEWS: list[dict[str, Any]] = [
    {},
    {"offset": 3000},
    {"outline": True},
    {"max_chars": 0},
    {"format": "text"},
    {"format": "html"},
    {"section": "no such heading"},
]
_EXTRACTIONS: list[dict[str, Any]] = [{"selector": "p"}, {"raw": True}, {"whole_page": True}, {"list_links": True}]
_SITES = 40


def write_files(folder: Path, pages: list[str]) -> None:
    """A file of each format, a search engine's answer that names some of `pages`, and small sites to map."""
    for name, make in SAMPLES.items():
        content = make(250)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    results = [{"url": url, "title": "A page", "content": "About prices."} for url in pages[:4]]
    (folder / "search").write_text(json.dumps({"results": results}))
    for site in range(_SITES):
        links = "".join(f'<li><a href="{word}-{n}.html">{word} {site} {n}</a>' for word in _WORDS for n in range(50))
        (folder / f"site{site}").mkdir()
        (folder / f"site{site}/index.html").write_text(f"<title>Site</title><h1>Site {site}</h1><ul>{links}</ul>")


def calls(pages: list[str], files: str) -> Iterator[Call]:
    """`files` is the address of the folder that `write_files` filled. A third of the calls are for a new address."""
    chance, known = random.Random(0), [pages[0]]
    for number in count():
        words = f"{' '.join(chance.sample(_WORDS, 2))} word{number}"
        view = chance.choice([*_VIEWS, *[{"query": words}] * 4, {"query": words.split()}, {"find": words.split()}])
        new, old, kind = f"{chance.choice(pages)}?{number}", chance.choice(known[-500:]), chance.randrange(100)
        if kind < 22:
            known.append(new)
            yield "/v1/fetch", {"url": new, **view}
        elif kind < 25:
            yield "/v1/fetch", {"url": new, **chance.choice(_EXTRACTIONS)}
        elif kind < 32:
            yield "/v1/fetch", {"url": f"{files}/{chance.choice([*SAMPLES])}?{number}", **view}
        elif kind < 35:
            yield "/v1/fetch", {"url": chance.choice([f"{files}/absent{number}", f"file:///{number}"])}
        elif kind < 38:
            yield "/v1/map", {"url": f"{files}/site{chance.randrange(_SITES)}/", "query": words}
        elif kind < 40:
            yield chance.choice(["/v1/search", "/v1/research"]), {"query": words}
        elif kind < 42:
            yield "/v1/fetch", {"url": old, "compare": chance.choice(known[-500:])}
        elif kind < 44:
            yield "/v1/batch", {"urls": chance.choices(known[-500:], k=4)}
        elif kind < 52:
            tool = {"name": "web_fetch", "arguments": {"url": old, **view}}
            yield "/mcp", {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": tool}
        else:
            yield "/v1/fetch", {"url": old, **view}
