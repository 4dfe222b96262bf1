"""Measures look-ups in the map of a site: `python -m tools.benchmark_map DOCS START...`.

DOCS is served on loopback, and each START is a page of a manual under it. The symbols are drawn at random from the
markup of the manual's own pages, not from its index, and asked for as a programmer would: `Type.member`.
"""

import argparse
import asyncio
import html
import random
import re
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import unquote

from reader import Reader

_PAGES_DRAWN_FROM = 1_500
_SPHINX_OBJECT = re.compile(r'<dt[^>]* id="(?!c\.|cmdoption|term-|envvar|_CPP)(\w+(?:\.\w+)+)"')
_JAVA_MEMBER = re.compile(r'<section class="detail" id="(\w+)|<a (?:name|id)="(\w+)(?:-[^"]*-|\([^"]*\))">')
_RUST_MEMBER = re.compile(r'id="(?:ty)?method\.(\w+)"')
_RUST_OTHERS_METHODS = re.compile(r'id="(?:trait-implementations|deref-methods|synthetic|blanket|implementors|foreign)')
_DOXYGEN_MEMBER = re.compile(r'<td class="memname">[^\n]*?(\w+(?:::\w+)?) *</td>')
_TYPEDOC_MEMBER = re.compile(r'class="tsd-anchor-link"[^>]*>(?:<code[^>]*>\w+</code> ?)*<span[^>]*>([\w<>/]+?)</span>')


class _Files(SimpleHTTPRequestHandler):
    requests = 0

    def log_request(self, *arguments: Any) -> None:
        _Files.requests += 1

    def log_message(self, format: str, *args: Any) -> None:
        pass


def symbols_in(file: Path) -> Iterator[str]:
    page = file.read_text("utf-8", "replace")
    if 'content="rustdoc"' in page[:2000]:
        if item := re.fullmatch(r"(?:struct|enum|trait|fn|macro|primitive)\.(\w+)", file.stem):
            own = _RUST_OTHERS_METHODS.split(page)[0]
            yield from [f"{item[1]}::{name}" for name in _RUST_MEMBER.findall(own)] or [
                f"{file.parent.name}::{item[1]}"
            ]
    elif "javadoc" in page[:2000]:
        if "-" not in file.stem and "class-use" not in file.parts:
            yield file.stem
            yield from (f"{file.stem}.{new or old}" for new, old in _JAVA_MEMBER.findall(page))
    elif 'content="Doxygen' in page[:2000]:
        yield from _DOXYGEN_MEMBER.findall(re.sub(r"&lt;[^\n]*?&gt;(?=::)|</?a\b[^>]*>", "", page))
    elif "tsd-page-toolbar" in page:
        if file.parent.name in ("classes", "interfaces", "functions"):
            name = file.stem.rpartition(".")[2]
            members = [each.replace("<wbr/>", "") for each in _TYPEDOC_MEMBER.findall(page)]
            yield from [name, *(f"{name}.{member}" for member in members)]
    else:
        yield from (".".join(html.unescape(name).split(".")[-2:]) for name in _SPHINX_OBJECT.findall(page))


def draw_symbols(folder: Path, count: int, seed: int) -> dict[str, set[Path]]:
    """One symbol from each of some pages, with every page seen to define a symbol of that name."""
    chance = random.Random(seed)
    other_manuals = {sheet.parent for sheet in folder.glob("*/**/doxygen.css")}
    files = sorted(file for file in folder.rglob("*.html") if other_manuals.isdisjoint(file.parents))
    homes: defaultdict[str, set[Path]] = defaultdict(set)
    by_file = []
    for file in chance.sample(files, min(len(files), _PAGES_DRAWN_FROM)):
        if names := sorted(set(symbols_in(file))):
            by_file.append(names)
        for name in names:
            homes[name].add(file)
    drawn = [chance.choice(chance.choice(by_file)) for _ in range(count if by_file else 0)]
    return {name: homes[name] for name in drawn}


async def measure(reader: Reader, base: str, docs: Path, start: str, count: int, seed: int) -> tuple[int, int]:
    before, began = _Files.requests, time.perf_counter()
    listed = await reader.site_map(base + start)
    first = f"{_Files.requests - before} requests and {time.perf_counter() - began:.1f} s for the map"
    symbols = draw_symbols(docs / listed.site.removeprefix(base), count, seed)
    missed, seconds, before = [], [], _Files.requests
    for name, homes in symbols.items():
        found = await reader.site_map(base + start, name)
        if not homes & {docs / unquote(page.url.removeprefix(base).partition("#")[0]) for page in found.pages[:3]}:
            missed.append(name)
        began = time.process_time()
        await reader.site_map(base + start, name)
        seconds.append(time.process_time() - began)
    print(f"{start}: {listed.total} pages; {first}; {len(symbols) - len(missed)} of {len(symbols)} in the first three")
    if len(seconds) > 1:
        usual, slow = median(seconds) * 1000, quantiles(seconds, n=20)[-1] * 1000
        print(f"  {(_Files.requests - before) / len(symbols):.1f} more requests a symbol; missed: {missed[:8]}")
        print(f"  asked again: {usual:.1f} ms of CPU, and {slow:.1f} at the 95th percentile")
    return len(symbols) - len(missed), len(symbols)


async def measure_all(base: str, arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as cache:
        async with Reader({"allow_hosts": "127.0.0.1", "cache_dir": cache}) as reader:
            scores = [
                await measure(reader, base, arguments.docs, start, arguments.symbols, arguments.seed)
                for start in arguments.starts
            ]
    found, asked = map(sum, zip(*scores, strict=True))
    print(f"all: {found / max(asked, 1):.3f} of {asked}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("starts", nargs="+")
    parser.add_argument("--symbols", type=int, default=100, help="How many to draw for each manual.")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=arguments.docs)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        asyncio.run(measure_all(f"http://127.0.0.1:{server.server_port}/", arguments))
        server.shutdown()


if __name__ == "__main__":
    main()
