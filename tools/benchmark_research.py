"""Measures research on one site: `python -m tools.benchmark_research DOCS QUERIES.json...`.

DOCS is the usr/share/doc of Debian's unpacked manuals. Each query has the `page` that answers it, a `style`,
the `query` and its accepted `answers`. Research starts from the index of that page's manual, served on loopback.
With --kept, each manual is crawled first, and research uses the kept copy.
"""

import argparse
import asyncio
import json
import tempfile
import threading
import time
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median
from typing import Any

from reader import Reader
from tools.corpora import letters, plain

MANUALS = ("python3.11/html", "postgresql-doc-15/html", "git-doc", "nodejs/api")


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


async def measure(base: str, queries: list[dict[str, Any]], pages: int, chars: int, kept: bool) -> None:
    answered: defaultdict[str, list[bool]] = defaultdict(list)
    seconds, crawled = [], set[str]()
    with tempfile.TemporaryDirectory() as cache:
        async with Reader({"allow_hosts": "127.0.0.1", "cache_dir": cache}) as reader:
            for item in queries:
                manual = next(filter(item["page"].startswith, MANUALS))
                site = f"{base}/{manual}/index.html"
                if kept and site not in crawled:
                    crawled.add(site)
                    print((await reader.crawl(site)).render().partition("\n")[0])
                began = time.perf_counter()
                result = await reader.research(item["query"], site=site, max_pages=pages, max_chars=chars)
                seconds.append(time.perf_counter() - began)
                text = letters(plain(result.content))
                found = len(result.content) <= chars and any(letters(answer) in text for answer in item["answers"])
                for group in (manual, item["style"], "all"):
                    answered[group].append(found)
    for group, outcomes in sorted(answered.items()):
        print(f"{group}: {mean(outcomes):.3f} of {len(outcomes)}")
    print(f"seconds a question: median {median(seconds):.2f}, longest {max(seconds):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--only", action="append", help="The start of a manual's folder name. Repeatable.")
    parser.add_argument("--pages", type=int, default=25)
    parser.add_argument("--chars", type=int, default=6000)
    parser.add_argument("--kept", action="store_true")
    arguments = parser.parse_args()
    queries = [item for file in arguments.queries for item in json.loads(file.read_text("utf-8"))]
    queries = [item for item in queries if item["page"].startswith(tuple(arguments.only or MANUALS))]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=arguments.docs)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        asyncio.run(measure(base, queries, arguments.pages, arguments.chars, arguments.kept))
        server.shutdown()


if __name__ == "__main__":
    main()
