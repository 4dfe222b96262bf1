"""Compares what the extractor removes as hidden with what Chromium paints.

    python -m tools.check_visibility --seeds 0 100
    python -m tools.check_visibility --corpus PATH --every 10

Pages are opened with scripts off and no network. Fails if any painted text was removed.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from extractors.text import html_as_utf8
from tools.corpora import read_corpus
from tools.visibility.comparison import fates
from tools.visibility.generated import generate_page
from tools.visibility.oracle import Oracle, Paint, open_oracle

_FAULTS = {("painted", "removed"), ("unpainted", "kept")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", nargs=2, type=int, default=(0, 0), metavar=("FIRST", "END"))
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="in the layout of WCXB; may repeat")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page of a corpus")
    parser.add_argument("--first", type=int, default=0, help="the page of a corpus to start from")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep Chromium's answers for the next run")
    arguments = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    pages = 0
    with open_oracle() as oracle:
        for name, html in _pages(arguments):
            paints, faults = _look(oracle, html, arguments.keep), []
            for number, (fate, text) in enumerate(fates(html)):
                outcome = paints.get(number, "undecided"), fate
                counts[outcome] += 1
                if outcome in _FAULTS:
                    faults.append(f"{outcome[0]} #{number} {text[:30]!r}")
            pages += 1
            if faults:
                print(f"{name}: {len(faults)}: {', '.join(sorted(faults)[:4])}", flush=True)
    _report(pages, counts)
    raise SystemExit(1 if counts["painted", "removed"] else 0)


def _pages(arguments: argparse.Namespace) -> Iterator[tuple[str, bytes]]:
    for seed in range(*arguments.seeds):
        yield f"seed {seed}", generate_page(seed)
    for folder in arguments.corpus:
        for page in read_corpus(folder)[arguments.first :: arguments.every]:
            yield f"{folder.name}/{page.name}", html_as_utf8(page.body, page.content_type)


def _look(oracle: Oracle, html: bytes, folder: Path | None) -> dict[int, Paint]:
    if folder is None:
        return oracle.look(html)
    file = folder / f"{hashlib.sha256(html).hexdigest()}.json"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(oracle.look(html)))
    return {int(number): paint for number, paint in json.loads(file.read_text()).items()}


def _report(pages: int, counts: Counter[tuple[str, str]]) -> None:
    print(f"\n{pages} pages")
    for (paint, fate), count in sorted(counts.items()):
        print(f"{count:8} {paint}, {fate}")
    removed = counts["unpainted", "removed"] + counts["unpainted", "removed by class"]
    unpainted = sum(count for (paint, _), count in counts.items() if paint == "unpainted")
    print(f"painted texts removed: {counts['painted', 'removed']}")
    print(f"unpainted texts removed: {removed / max(unpainted, 1):.1%}")
    print(f"  of those that nothing opens: {removed / max(removed + counts['unpainted', 'kept'], 1):.1%}")


if __name__ == "__main__":
    main()
