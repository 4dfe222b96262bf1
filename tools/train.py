"""Train the selection model, and report how it does on sites that it has not seen.

    python -m tools.train --manuals MANUALS WCXB NEWS FORUMS MAGIC SNIPPETS

tools/corpora.py says where to get the corpora. The same data gives the same model.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

from extractors._html.selection.model import MODEL_FILE, Model
from tools.corpora import Page, count_snippets, plain, read, read_corpus, read_manuals, snippet_f1, word_f1
from tools.fitting import fit, fold_of
from tools.labels import label_all


def read_with(model: Model, page: Page) -> str:
    """The text of the Markdown that the whole engine writes with `model` in place of the shipped one."""
    with patch("extractors._html.selection.shipped_model", lambda: model):
        return plain(read(page).markdown)


def cross_validate(name: str, pages: list[Page], held_out: list[Model]) -> None:
    """Score every page, usable for training or not, with the model that was fitted without the page's site."""
    scores: dict[str, list[float]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for page in pages:
        text = read_with(held_out[fold_of(page)], page)
        if "main_content" in page.truth:
            score = word_f1(text, page)
            scores["all"].append(score)
            scores[page.kind].append(score)
        else:
            counts.update(count_snippets(text, page))
    for kind, values in sorted(scores.items()):
        print(f"{name:10} {kind:14} {len(values):5} pages  F1 {mean(values):.4f}", flush=True)
    if counts:
        print(f"{name:10} {len(pages):20} pages  F1 {snippet_f1(counts):.4f}  {dict(counts)}", flush=True)


def save(model: dict[str, Any], file: Path) -> None:
    # One row of numbers a line keeps the file's diffs readable.
    file.write_text(json.dumps(model, separators=(",", ":")).replace("],", "],\n") + "\n", "ascii")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders in the layout of WCXB")
    parser.add_argument("--manuals", type=Path, required=True, help="the usr/share with tools/manuals.json's packages")
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    args = parser.parse_args()
    corpora = {folder.name: list(filter(Page.is_labelled, read_corpus(folder))) for folder in args.corpora}
    pages = [page for corpus in corpora.values() for page in corpus] + read_manuals(args.manuals, train=True)
    examples = label_all(pages)
    models = fit(examples)
    save(models.final, args.output)
    print(f"wrote {args.output} from {sum(not each.is_copy for each in examples)} of {len(pages)} pages", flush=True)
    held_out = [Model(data) for data in models.held_out]
    for name, corpus in corpora.items():
        cross_validate(name, corpus, held_out)


if __name__ == "__main__":
    main()
