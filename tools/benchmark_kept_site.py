"""Times research on a large kept site: `python -m tools.benchmark_kept_site URL QUERIES.json... --pages 10000`.

URL is a site that is already kept. Its pages are copied into a new kept site of that size, each copy with a word
of its own in every paragraph, so that none counts as a repeat. The questions are asked in a new process.
"""

import argparse
import asyncio
import json
import multiprocessing
import re
import resource
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

from reader import Reader
from reader._cache.kept_sites import SiteSummary
from reader._codec import digest_of
from reader._site.kept.finding import find_kept_site
from reader._site.kept.index import distinct_pages, update_index
from reader._urls import parse_url

_PARAGRAPH_END = re.compile(r"(?<=\.)$", re.MULTILINE)


def enlarge(url: str, pages: int, folder: str) -> None:
    found = find_kept_site(Reader().pipeline, parse_url(url))
    if not found:
        raise SystemExit(f"{url} is not kept. Crawl it first.")
    lookup = Reader({"cache_dir": folder}).pipeline.kept
    site = lookup.site(found.root, parse_url(found.root))
    site.create()
    labels = sorted(distinct_pages(found.site.labels()))
    for number, label in zip(range(pages), cycle(labels)):
        page = found.site.page(label.key)
        assert page
        address = f"{found.root}{number}.html"
        markdown = _PARAGRAPH_END.sub(f" Edition{number // len(labels)}.", page.snapshot.document.markdown)
        document, digest = replace(page.snapshot.document, markdown=markdown), digest_of(address)
        copy = page._replace(snapshot=replace(page.snapshot, document=document, digest=digest, final_url=address))
        site.put(label._replace(key=lookup.page_key(parse_url(address)), url=address, digest=digest), copy)
    site.write_summary(SiteSummary(pages=pages, began=time.time(), finished=True, is_most_of_the_site=True))
    began = time.process_time()
    update_index(site, revision="")
    print(f"{pages:,} pages, {site.size() / 1e6:.0f} MB, indexed in {time.process_time() - began:.0f} s of CPU")
    print(f"peak memory while indexing: {_peak_megabytes()} MB", flush=True)


def ask(url: str, questions: list[str], folder: str) -> None:
    async def each() -> list[float]:
        seconds = []
        async with Reader({"cache_dir": folder}) as reader:
            for question in questions:
                began = time.process_time()
                await reader.research(question, site=url, max_chars=6000)
                seconds.append(time.process_time() - began)
        return seconds

    first, *rest = asyncio.run(each())
    print(f"CPU seconds a question: first {first:.2f}, then median {median(rest):.2f}, longest {max(rest):.2f}")
    print(f"peak memory while answering: {_peak_megabytes()} MB")


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="The root of a kept site.")
    parser.add_argument("queries", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--only", default="", help="Ask only the queries whose page starts like this.")
    arguments = parser.parse_args()
    items = [item for file in arguments.queries for item in json.loads(file.read_text("utf-8"))]
    questions = [item["query"] for item in items if item["page"].startswith(arguments.only)]
    with tempfile.TemporaryDirectory() as folder:
        for work, subject in ((enlarge, arguments.pages), (ask, questions)):
            process = multiprocessing.get_context("spawn").Process(target=work, args=(arguments.url, subject, folder))
            process.start()
            process.join()


if __name__ == "__main__":
    main()
