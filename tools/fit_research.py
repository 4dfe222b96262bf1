"""Fits the weights by which research orders its hits: `python -m tools.fit_research DOCS QUERIES.json...`.

DOCS and the queries are those of tools.benchmark_research. Each manual is kept, and the weights are those that make
each question's answer likeliest among its hits. It prints them for reader/_ranking/across_pages.py, after the ranks
that each manual's answers get from weights that were fitted on the other manuals.
"""

import argparse
import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader import Reader
from reader._deadline import Deadline
from reader._pipeline.collector import PageCollector
from reader._ranking.across_pages import Signs, signs_of_hits
from reader._ranking.bm25 import Ranking, SearchRange
from reader._site.kept.research import read_site
from reader._views.page_index import PageIndex
from tools.benchmark_research import read_queries
from tools.corpora import letters
from tools.loopback import serving_files

_STEPS, _RATE, _PENALTY = 300, 0.2, 4.0
_SHOWN = 20
"""About how many hits fit in 6,000 characters."""


class LabelledHits(NamedTuple):
    manual: str
    signs: NDArray[np.float64]
    is_answer: NDArray[np.bool_]


async def label_hits(reader: Reader, site: str, item: dict[str, Any]) -> LabelledHits:
    collector = PageCollector(reader.pipeline, Deadline(600), False, None)
    await read_site(collector, site, item["query"], 25)
    page_indexes = [PageIndex(page.document).focused_on(page.focus) for page in collector.pages]
    indexes = [each.term_index for each in page_indexes]
    ranking = Ranking([SearchRange(each.term_index, 0, each.size) for each in page_indexes], item["query"])
    signs = signs_of_hits(ranking, indexes, collector.pages)
    texts = (letters(indexes[page].texts[unit]) for _, page, unit in ranking.hits[: len(signs)])
    is_answer = [any(letters(answer) in text for answer in item["answers"]) for text in texts]
    return LabelledHits(item["manual"], np.array(signs, float), np.array(is_answer, bool))


async def label_all(base: str, queries: list[dict[str, Any]]) -> list[LabelledHits]:
    sites = {item["manual"]: f"{base}/{item['manual']}/index.html" for item in queries}
    with tempfile.TemporaryDirectory() as cache:
        async with Reader({"allow_hosts": "127.0.0.1", "cache_dir": cache}) as reader:
            for site in sites.values():
                await reader.crawl(site)
            return [await label_hits(reader, sites[item["manual"]], item) for item in queries]


def fit(questions: Sequence[LabelledHits]) -> NDArray[np.float64]:
    spread = np.concatenate([each.signs for each in questions]).std(axis=0) + 1e-9
    scaled = [(each.signs / spread, each.is_answer) for each in questions]
    weights = np.zeros(len(Signs._fields))
    for _ in range(_STEPS):
        gradient = _PENALTY * weights
        for signs, is_answer in scaled:
            logs = signs @ weights
            odds = np.exp(logs - logs.max())
            gradient += (odds / odds.sum() - odds * is_answer / odds[is_answer].sum()) @ signs
        weights -= _RATE * gradient / len(scaled)
    return np.asarray(weights / spread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("queries", type=Path, nargs="+")
    arguments = parser.parse_args()
    with serving_files(arguments.docs) as base:
        labelled = asyncio.run(label_all(base, read_queries(arguments.queries)))
    questions = [each for each in labelled if each.is_answer.any()]
    print(f"{len(questions)} of {len(labelled)} answers are among the hits")
    manuals = sorted({each.manual for each in questions})
    for manual in manuals if len(manuals) > 1 else ():
        weights = fit([each for each in questions if each.manual != manual])
        ranks = [
            each.is_answer[np.argsort(-each.signs @ weights)].argmax() for each in questions if each.manual == manual
        ]
        print(f"{manual}: {sum(rank < _SHOWN for rank in ranks)} of {len(ranks)} in the first {_SHOWN}")
    print(Signs(*(round(float(weight), 2) for weight in fit(questions))))


if __name__ == "__main__":
    main()
