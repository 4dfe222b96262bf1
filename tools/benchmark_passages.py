"""Measure how often a query's answer is within a small budget, and what a query costs.

    python -m tools.benchmark_passages tools/passage_queries/independent.json --docs ROOT [ROOT ...] [--semantic MODEL]

The queries are model-labelled. Their pages come from Debian's python3.11-doc, postgresql-doc-15, git-doc, nodejs-doc,
debian-handbook and debian-reference-{de,es,fr,ja,zh-cn}: unpack those with `dpkg -x`, and give both `usr/share/doc`
and `usr/share` as roots. Tune on `tuning.json`, and report on the other two. `independent.json` was written on other
pages, without sight of the ranking or its related words.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import extractors
from reader._markdown.conversion import convert
from reader._options import ReadOptions
from reader._page import Page
from reader._ranking.semantic import Embedder
from reader._views.viewer import Viewer
from tools.corpora import letters


class NoStore:
    def get(self, key: str) -> None:
        return None

    def set(self, key: str, value: bytes, ttl: float) -> None:
        pass


def load_page(name: str, roots: list[Path]) -> Page:
    files = [root / name for root in roots if (root / name).is_file()]
    if not files:
        raise SystemExit(f"{name} is under none of the --docs folders.")
    url = f"https://docs.example/{name}"
    document = extractors.extract(files[0].read_bytes(), url=url, content_type="text/html; charset=utf-8")
    return Page(url=url, final_url=url, status=200, document=document, digest=name, fetched_at=0)


def is_answered(content: str, answers: list[str]) -> bool:
    shown = letters(convert("", content, "text", verbatim=False))
    return any(letters(answer) in shown for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--docs", type=Path, nargs="+", required=True)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--semantic", metavar="MODEL")
    args = parser.parse_args()

    viewer = Viewer(Embedder(args.semantic, NoStore()) if args.semantic else None)
    pages: dict[str, Page] = {}
    hits, costs = defaultdict(list), defaultdict(list)
    for item in json.loads(args.queries.read_text("utf-8")):
        name, language = item["page"], item.get("language", "en")
        occasion = "later query" if name in pages else "first query"
        if name not in pages:
            pages[name] = load_page(name, args.docs)
        started = time.process_time()
        content = viewer.show(pages[name], ReadOptions(query=item["query"], max_chars=args.budget)).content
        costs[occasion].append(1000 * (time.process_time() - started))
        groups = [f"en, {item['style']}"] if language == "en" else ["not en"]
        for group in ("all", language, *groups):
            hits[group].append(is_answered(content, item["answers"]))

    for group, results in sorted(hits.items()):
        print(f"{group}: {mean(results):.3f} of {len(results)}")
    sizes = [len(page.document.markdown) for page in pages.values()]
    print(f"{len(pages)} pages: median {median(sizes):,.0f} characters, most {max(sizes):,}")
    for occasion, times in costs.items():
        print(f"{occasion}: median {median(times):.1f} ms of CPU, most {max(times):.1f}")


if __name__ == "__main__":
    main()
