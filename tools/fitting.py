"""Fits the selection model. The network learns from what the lexicons say of sites that they have not seen."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import (
    PAGE_KINDS,
    Lexicons,
    block_features,
    feature_matrix,
    page_features,
    score_lexicons,
)
from extractors._html.selection.layout import Array
from extractors._html.selection.network import Neighbourhoods
from extractors._html.selection.words import STEM, Vocabulary, Words
from tools.corpora import Page
from tools.descent import Lesson, fit_network
from tools.labels import Example, site_number

FOLDS = 5
NAME_SITES, WORD_SITES, TRAIT_SITES = 6, 20, 5
"""On how many sites a word must occur to get a weight."""
KIND_WORDS = 1200
COPY_WEIGHT = 0.4
KIND_WEIGHTS = {"collection": 2, "listing": 2, "product": 2}
"""These pages are few, and their cards look like the teasers that every article teaches to drop."""

Rows = tuple[Any, Array, Array]
"""A sparse matrix, with a label and a weight for each row."""


class Models(NamedTuple):
    """As the plain data that `Model` reads."""

    final: dict[str, Any]
    held_out: list[dict[str, Any]]
    """For each fold, a model of which no stage was fitted to that fold's sites."""


def fold_of(page: Page) -> int:
    return site_number(page) % FOLDS


def fit(examples: Sequence[Example]) -> Models:
    folds = [fold_of(example.page) for example in examples]
    # Each stage is fitted without each fold in turn, and last to all examples.
    subsets = [[index for index, fold in enumerate(folds) if fold != left_out] for left_out in (*range(FOLDS), None)]
    lexicons = [fit_lexicons([examples[index] for index in subset]) for subset in subsets]
    loaded = [Lexicons.from_data(data) for data in lexicons]
    lessons = [lesson_from(example, loaded[fold]) for example, fold in zip(examples, folds, strict=True)]
    networks = [fit_network([lessons[index] for index in subset]) for subset in subsets]
    blocks = examples[0].blocks
    scores = score_lexicons(blocks, loaded[-1])
    names = [*block_features(blocks, scores), *page_features(blocks, scores)]
    *held_out, final = (
        {"features": names, "lexicons": lexicon, "network": network}
        for lexicon, network in zip(lexicons, networks, strict=True)
    )
    return Models(final, held_out)


def lesson_from(example: Example, lexicons: Lexicons) -> Lesson:
    blocks = example.blocks
    # A page with snippets has too few labels for an F1.
    size = blocks.size**0.9 * (example.weight > 0) * ("with" not in example.page.truth)
    features = feature_matrix(blocks, score_lexicons(blocks, lexicons))
    emphasis = COPY_WEIGHT if example.is_copy else KIND_WEIGHTS.get(example.page.kind, 1)
    return Lesson(features, Neighbourhoods(blocks), example.label, example.weight * emphasis, size)


def fit_lexicons(examples: Sequence[Example]) -> dict[str, Any]:
    examples = [example for example in examples if not example.is_copy]
    names = _vocabulary(examples, lambda blocks: blocks.names.stems, NAME_SITES)
    words = _vocabulary(examples, lambda blocks: blocks.words.stems, WORD_SITES)
    traits = _vocabulary(examples, lambda blocks: blocks.traits, TRAIT_SITES)
    name_index, word_index = Vocabulary(names), Vocabulary(words)
    on_path, by_itself = zip(*(_name_rows(example, name_index) for example in examples), strict=True)
    wording, as_heading = zip(*(_word_rows(example, word_index) for example in examples), strict=True)
    of_names = [_fit_linear(on_path, penalty=0.4), _fit_linear(by_itself, penalty=0.3)]
    of_words = [_fit_linear(wording, penalty=0.1), _fit_linear(as_heading, penalty=0.2)]
    by_names, by_words, by_traits = _fit_kinds(examples, name_index, word_index, Vocabulary(traits))
    return {
        "names": {"words": names, "of_strings": of_names, "of_page": by_names},
        "words": {"words": words, "of_strings": of_words, "of_page": by_words},
        "traits": {"words": traits, "of_strings": [], "of_page": by_traits},
    }


def _name_rows(example: Example, index: Vocabulary) -> tuple[Rows, Rows]:
    """Blocks by all the names on their path, and elements by their own name."""
    layout, label, weight = example.blocks.layout, example.label, example.weight
    by_name = _counts(index, example.blocks.names)
    # Blocks under the same names are one row, which makes the fit several times faster.
    path_hash = layout.inherit(np.add, layout.name**3 * 7919 % 1_000_003)[layout.leaf]
    _, paths, path = np.unique(path_hash, return_index=True, return_inverse=True)
    on_path = _merged(_ancestry(layout.parent, layout.leaf[paths]) @ by_name[layout.name], path, label, weight)
    wanted, total, size = layout.total(np.array([label * weight, weight, example.blocks.size])).clip(0)
    inner = (size < 0.8 * size[0]) * np.minimum(total, np.sqrt(total) * 0.2)
    return on_path, _merged(by_name, layout.name, wanted / (total + 1e-9), inner)


def _word_rows(example: Example, index: Vocabulary) -> tuple[Rows, Rows]:
    """Blocks by their words, and sections by the words of their heading."""
    blocks, label, weight = example.blocks, example.label, example.weight
    by_block = _counts(index, blocks.words)
    headings = np.array([blocks.is_heading, blocks.is_main_heading])
    heading_of = np.concatenate([blocks.last(level) for level in headings])
    rows, shares, totals = _merged(
        by_block, heading_of, np.tile(label, 2), (weight * (headings.cumsum(axis=1) > 0)).ravel()
    )
    return _merged(by_block, blocks.index, label, weight), (rows, shares, np.sqrt(totals) * 0.2)


def _fit_kinds(examples: Sequence[Example], *vocabularies: Vocabulary) -> list[list[list[float]]]:
    """The weights of the commonest names, words and traits, for each kind of page."""
    common = [min(KIND_WORDS, vocabulary.size) for vocabulary in vocabularies]
    rows = []
    for blocks in (example.blocks for example in examples):
        parts = zip(vocabularies, (blocks.names.stems, blocks.words.stems, blocks.traits), common, strict=True)
        rows.append(np.concatenate([index.presence(index.find(stems), first) for index, stems, first in parts]))
    kinds = [
        PAGE_KINDS.index("documentation" if "main" in page.truth else page.kind)
        for page in (example.page for example in examples)
    ]
    fitted = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=200).fit(
        sparse.csr_array(np.array(rows)), kinds
    )
    return [part.round(1).tolist() for part in np.hsplit(fitted.coef_.astype(float), np.cumsum(common)[:-1])]


def _vocabulary(examples: Sequence[Example], stems_of: Callable[[Blocks], Array], sites: int) -> list[str]:
    by_site: dict[int, list[Array]] = {}
    for example in examples:
        by_site.setdefault(site_number(example.page), []).append(stems_of(example.blocks))
    each_once = [np.unique(np.concatenate(stems)) for stems in by_site.values()]
    stems, counts = np.unique(np.concatenate(each_once), return_counts=True)
    commonest = stems[np.argsort(-counts, kind="stable")[: (counts >= sites).sum()]]
    return [stem.decode(errors="surrogateescape") for stem in commonest.view(f"S{STEM}")]


def _counts(index: Vocabulary, words: Words) -> Any:
    """The matrix whose product with a lexicon's weights is `Lexicon.score`."""
    shape = (len(words.counts), index.size + 1)
    return sparse.csr_array((words.scale[words.string], (words.string, index.find(words.stems))), shape)[:, :-1]


def _ancestry(parent: Array, elements: Array) -> Any:
    """A row for each of `elements`, with a one for itself and for each ancestor below the body."""
    rows, columns = [np.arange(len(elements))], [elements]
    while (below_body := parent[columns[-1]] > 0).any():
        rows.append(rows[-1][below_body])
        columns.append(parent[columns[-1]][below_body])
    cells = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(cells[0])), cells), (len(elements), len(parent)))


def _merged(rows: Any, row_of: Array, label: Array, weight: Array) -> Rows:
    total = np.bincount(row_of, weight, rows.shape[0])
    used = total > 1e-9
    return rows[used], np.bincount(row_of, weight * label, len(total))[used] / total[used], total[used]


def _fit_linear(parts: Sequence[Rows], penalty: float) -> list[float]:
    rows = sparse.vstack([part[0] for part in parts], format="csr")
    label, weight = (np.concatenate([part[column] for part in parts]) for column in (1, 2))
    # A fractional label is a row on each side.
    weights = np.concatenate([weight * label, weight * (1 - label)])
    used = np.flatnonzero(weights > 1e-6)
    fitted = LogisticRegression(alpha=penalty, max_iter=300, tol=3e-4).fit(
        rows[used % len(label)], used < len(label), weights[used]
    )
    return [round(float(weight), 2) for weight in fitted.coef_[0]]
