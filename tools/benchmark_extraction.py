"""Measure extraction beside trafilatura, rs-trafilatura and pagesift.

    python -m tools.benchmark_extraction --wcxb WCXB --snippets SNIPPETS --manuals MANUALS

Each corpus is optional; tools/corpora.py says where to get them. The shipped model was trained on the
first two, so its content and snippet scores here flatter it: tools/train.py prints the fair ones.
"""

import argparse
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from extractors.text import decode
from tools.corpora import (
    COMMONMARK,
    Page,
    count_snippets,
    letters,
    plain,
    read,
    read_corpus,
    read_manuals,
    snippet_f1,
    word_f1,
    words,
)


class Extracted(NamedTuple):
    markdown: str
    title: str | None = None
    author: str | None = None
    publish_date: str | None = None
    text: str | None = None
    """The engine's own plain text, where it writes one."""

    def plain(self) -> str:
        return plain(self.markdown) if self.text is None else self.text


Engine = Callable[[Page], Extracted]
Table = dict[str, dict[str, float]]


def run_reader(page: Page) -> Extracted:
    document = read(page)
    return Extracted(document.markdown, document.title, document.author, document.published)


def run_trafilatura(page: Page) -> Extracted:
    import trafilatura

    found = trafilatura.bare_extraction(
        page.body, url=page.url, with_metadata=True, include_links=True, include_formatting=True
    )
    if found is None:
        return Extracted("")
    markdown = trafilatura.xml.xmltotxt(found.body, include_formatting=True)
    return Extracted(markdown, found.title, found.author, found.date)


def run_rs_trafilatura(page: Page) -> Extracted:
    import rs_trafilatura

    found = rs_trafilatura.extract_bytes(page.body, url=page.url, output_markdown=True, include_links=True)
    return Extracted(found.content_markdown or "", found.title, found.author, found.date, found.main_content or "")


def run_pagesift(page: Page) -> Extracted:
    import pagesift

    # It takes only text, so it is lent our decoder.
    found = pagesift.convert(decode(page.body, page.content_type or ""), url=page.url)
    about = found.metadata or {}
    return Extracted(found.markdown or "", about.get("title"), about.get("author"), about.get("published_time"))


ENGINES: dict[str, Engine] = {
    "reader": run_reader,
    "pagesift": run_pagesift,
    "rs-trafilatura": run_rs_trafilatura,
    "trafilatura": run_trafilatura,
}


def measure_content(pages: list[Page], engines: dict[str, Engine]) -> Table:
    """Word F1 by kind of page, metadata and speed. The engines take turns, so that load falls on all alike."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for engine in engines.values():
        engine(pages[0])
    for page in pages:
        for name, engine in engines.items():
            start = time.process_time()
            found = engine(page)
            values["speed: CPU ms a page"][name].append(1000 * (time.process_time() - start))
            if page.truth["main_content"]:
                score = word_f1(found.plain(), page)
                values["content F1: all"][name].append(score)
                values[f"content F1: {page.kind}"][name].append(score)
            for field in ("title", "author", "publish_date"):
                if wanted := page.truth.get(field):
                    values[f"metadata right: {field}"][name].append(_agrees(field, getattr(found, field), wanted))
    return _means(values)


def _agrees(field: str, got: str | None, wanted: Any) -> bool:
    if field == "publish_date":
        return (got or "")[:10] == str(wanted)[:10]
    return letters(got or "") == letters(str(wanted))


def measure_snippets(pages: list[Page], engines: dict[str, Engine]) -> Table:
    scores = {}
    for name, engine in engines.items():
        scores[name] = snippet_f1(sum((count_snippets(engine(page).plain(), page) for page in pages), Counter()))
    return {f"snippets F1 ({len(pages)})": scores}


def measure_structure(pages: list[Page], engines: dict[str, Engine]) -> Table:
    """How much of the code, headings and paragraphs in a manual's own main container comes through."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        main = LexborHTMLParser(page.body, encoding=True).css_first(page.truth["main"])
        if main is None:
            continue
        for control in reversed(main.css(f":is({page.truth['ignore']})")):
            control.decompose()
        listings = [_lines(pre.text()) for pre in main.css("pre") if pre.text().strip()]
        headings = [letters(heading.text()) for heading in main.css("h2, h3, h4")]
        paragraphs = [letters(text) for p in main.css("p") if len(words(text := p.text())) >= 5]
        for name, engine in engines.items():
            markdown = engine(page).markdown
            fences = "\0".join(_lines(token.content) for token in COMMONMARK.parse(markdown) if token.type == "fence")
            rendered = LexborHTMLParser(COMMONMARK.render(markdown))
            titles = "\0".join(letters(heading.text()) for heading in rendered.css("h1, h2, h3, h4, h5, h6"))
            text = letters(rendered.text())
            values["structure: code exact"][name] += [listing in fences for listing in listings]
            values["structure: headings kept"][name] += [heading in titles for heading in headings]
            values["structure: paragraphs kept"][name] += [paragraph in text for paragraph in paragraphs]
    return _means(values)


def _lines(code: str) -> str:
    return "\n" + "\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n")).strip("\n") + "\n"


def _means(values: dict[str, dict[str, list[float]]]) -> Table:
    return {
        f"{row} ({len(next(iter(cells.values())))})": {name: mean(cell) for name, cell in cells.items()}
        for row, cells in sorted(values.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wcxb", type=Path, help="WCXB's pages: content, metadata and speed")
    parser.add_argument("--snippets", type=Path, help="trafilatura's evaluation pages, in the same layout")
    parser.add_argument("--manuals", type=Path, help="the usr/share that holds the packages of tools/manuals.json")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    args = parser.parse_args()
    if not (args.wcxb or args.snippets or args.manuals):
        parser.error("name at least one corpus")
    logging.disable(logging.CRITICAL)
    engines = {name: ENGINES[name] for name in args.engines}
    print(f"{'measure (items)':40}", *(f"{name:>15}" for name in engines))
    for folder, load, measure in (
        (args.wcxb, read_corpus, measure_content),
        (args.snippets, read_corpus, measure_snippets),
        (args.manuals, lambda share: read_manuals(share, train=False), measure_structure),
    ):
        if folder:
            for row, cells in measure(load(folder)[:: args.every], engines).items():
                print(f"{row:40}", *(f"{cells[name]:15.3f}" for name in engines), flush=True)


if __name__ == "__main__":
    main()
