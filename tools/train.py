"""Train the selection model, and report how it does on sites that it has not seen.

    python -m tools.train WCXB SNIPPETS MANUALS

docs/selection.md says where to get the three corpora. The same data gives the same model.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from extractors._html.selection.model import MODEL_FILE, Model
from tools.corpora import Page, count_snippets, plain, read, read_corpus, read_manuals, snippet_f1, word_f1
from tools.fitting import fit
from tools.labels import Example, label_all, site_number


def read_with(model: Model, page: Page) -> str:
    """The text of the Markdown that the whole engine writes with `model` in place of the shipped one."""
    with patch("extractors._html.selection.shipped_model", lambda: model):
        return plain(read(page).markdown)


def cross_validate(examples: list[Example], content: list[Page], snippets: list[Page], folds: int) -> None:
    """Score every page, usable for training or not, with a model of which no stage saw the page's site."""
    scores: dict[str, list[float]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for fold in range(folds):
        model = Model(fit([example for example in examples if site_number(example.page) % folds != fold]))
        for page in content:
            if site_number(page) % folds == fold:
                scores[page.kind].append(word_f1(read_with(model, page), page))
        for page in snippets:
            if site_number(page) % folds == fold:
                counts.update(count_snippets(read_with(model, page), page))
        print(f"fold {fold + 1} of {folds} done", flush=True)
    scores["all"] = [score for kind in scores.values() for score in kind]
    for kind, values in sorted(scores.items()):
        print(f"content  {kind:14} {len(values):5} pages  F1 {mean(values):.3f}")
    print(f"snippets {len(snippets):20} pages  F1 {snippet_f1(counts):.3f}  {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wcxb", type=Path, help="the development split of WCXB")
    parser.add_argument("snippets", type=Path, help="trafilatura's evaluation pages, in the same layout")
    parser.add_argument(
        "manuals", type=Path, help="the usr/share into which tools/manuals.json's packages are unpacked"
    )
    parser.add_argument("--folds", type=int, default=5, help="folds of cross-validation; 0 skips it")
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    args = parser.parse_args()
    content = [page for page in read_corpus(args.wcxb) if page.truth["main_content"]]
    snippets = read_corpus(args.snippets)
    pages = [*content, *snippets, *read_manuals(args.manuals, train=True)]
    examples = label_all(pages)
    # One row of numbers a line keeps the file's diffs readable.
    text = json.dumps(fit(examples), separators=(",", ":")).replace("],", "],\n")
    args.output.write_text(text + "\n", "ascii")
    print(f"wrote {args.output} from {sum(not example.bare for example in examples)} of {len(pages)} pages", flush=True)
    if args.folds:
        cross_validate(examples, content, snippets, args.folds)


if __name__ == "__main__":
    main()
