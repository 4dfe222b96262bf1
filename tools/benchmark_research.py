"""Measures research on one site: `python -m tools.benchmark_research DOCS QUERIES.json...`.

DOCS is the usr/share/doc of Debian's unpacked manuals. Each query has the `page` that answers it, a `style`,
the `query` and its accepted `answers`. Research starts from the index of that page's manual, served on loopback.
With --kept, each manual is crawled first, and research uses the kept copy.

`site_tuning.json` also needs python-scrapy-doc, python-pytest-doc and postfix-doc. `other_sites.json` needs
python-django-doc, sqlite3-doc, apache2-doc and cmake-doc: do not tune on it.
"""

import argparse
import asyncio
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, median
from typing import Any

from reader import Reader
from tools.corpora import letters, plain
from tools.loopback import serving_files

MANUALS = (
    *("python3.11/html", "postgresql-doc-15/html", "git-doc", "nodejs/api"),
    *("python-scrapy-doc/html", "python-pytest-doc/html", "postfix/html"),
    *("python-django-doc/html", "sqlite3", "apache2-doc/manual/en", "cmake-data/html"),
)


def read_queries(files: Iterable[Path], only: Iterable[str] = MANUALS) -> list[dict[str, Any]]:
    """Each also gets the folder of its `manual`, and the file that is its `set`."""
    items = [item | {"set": str(file)} for file in files for item in json.loads(file.read_text("utf-8"))]
    wanted = [item for item in items if item["page"].startswith(tuple(only))]
    return [item | {"manual": next(filter(item["page"].startswith, MANUALS))} for item in wanted]


async def measure(base: str, queries: list[dict[str, Any]], pages: int, chars: int, kept: bool) -> None:
    answered: defaultdict[str, list[bool]] = defaultdict(list)
    seconds, crawled = [], set[str]()
    with tempfile.TemporaryDirectory() as cache:
        async with Reader({"allow_hosts": "127.0.0.1", "cache_dir": cache}) as reader:
            for item in queries:
                manual = item["manual"]
                site = f"{base}/{manual}/index.html"
                if kept and site not in crawled:
                    crawled.add(site)
                    print((await reader.crawl(site)).render().partition("\n")[0])
                began = time.perf_counter()
                result = await reader.research(item["query"], site=site, max_pages=pages, max_chars=chars)
                seconds.append(time.perf_counter() - began)
                text = letters(plain(result.content))
                found = len(result.content) <= chars and any(letters(answer) in text for answer in item["answers"])
                for group in (manual, item["style"], item["set"], "all"):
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
    queries = read_queries(arguments.queries, arguments.only or MANUALS)
    with serving_files(arguments.docs) as base:
        asyncio.run(measure(base, queries, arguments.pages, arguments.chars, arguments.kept))


if __name__ == "__main__":
    main()
