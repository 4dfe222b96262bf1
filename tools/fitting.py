"""Fits the selection model. Each stage learns from what the stage before says of sites that it has not seen."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from extractors._html.selection.blocks import Features
from extractors._html.selection.context import second_features
from extractors._html.selection.features import PAGE_KINDS, as_matrix, first_features, score_lexicons
from extractors._html.selection.forest import LEAVES, Forest, Trees
from extractors._html.selection.layout import Array
from extractors._html.selection.words import STEM, Lexicon, Vocabulary, Words
from tools.corpora import Page
from tools.labels import Example, site_number

SEED = 1
FOLDS = 5
NAME_SITES, WORD_SITES = 6, 20
"""On how many sites a word must occur to get a weight."""
KIND_WORDS = 1200
BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "max_bin": 63,
    "min_data_in_leaf": 50,
    "min_sum_hessian_in_leaf": 100,
    "feature_fraction": 0.25,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "seed": SEED,
    "verbose": -1,
}
FIRST_PASS = {"num_iterations": 130, "learning_rate": 0.13, "lambda_l2": 150, "extra_trees": True}
SECOND_PASS = {"num_iterations": 170, "learning_rate": 0.06, "lambda_l2": 300}

Fitted = TypeVar("Fitted")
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
    feature_names: dict[str, list[str]] = {}

    def tabulate(stage: str, features: Features, count: int) -> Array:
        return as_matrix(features, feature_names.setdefault(stage, list(features)), count)

    def describe(lexicons: dict[str, Any], chosen: Array) -> list[Array]:
        names, words = Lexicon(**lexicons["names"]), Lexicon(**lexicons["words"])
        return [
            tabulate("first_features", first_features(blocks, score_lexicons(blocks, names, words)), blocks.count)
            for blocks in (examples[index].blocks for index in chosen)
        ]

    def extend(trees: Trees, chosen: Array) -> list[Array]:
        forest, extended = Forest(trees), []
        for index in chosen:
            blocks = examples[index].blocks
            added = tabulate("second_features", second_features(blocks, forest.chance(first[index])), blocks.count)
            extended.append(np.concatenate([first[index], added]))
        return extended

    def forest_of(features: list[Array], settings: dict[str, Any]) -> Callable[[Array], Trees]:
        return lambda chosen: fit_forest([examples[i] for i in chosen], [features[i] for i in chosen], settings)

    folds = np.array([fold_of(example.page) for example in examples])
    lexicons = _fit_each_way(folds, lambda chosen: fit_lexicons([examples[i] for i in chosen]))
    first = _apply_out_of_fold(folds, lexicons, describe)
    first_trees = _fit_each_way(folds, forest_of(first, FIRST_PASS))
    second_trees = _fit_each_way(folds, forest_of(_apply_out_of_fold(folds, first_trees, extend), SECOND_PASS))
    *held_out, final = (
        {**feature_names, **lexicon, "first": first_pass, "second": second_pass}
        for lexicon, first_pass, second_pass in zip(lexicons, first_trees, second_trees, strict=True)
    )
    return Models(final, held_out)


def _fit_each_way(folds: Array, learn: Callable[[Array], Fitted]) -> list[Fitted]:
    """A stage fitted without each fold in turn, and last to all examples."""
    without_each = [learn(np.flatnonzero(folds != fold)) for fold in range(FOLDS)]
    return [*without_each, learn(np.arange(len(folds)))]


def _apply_out_of_fold(
    folds: Array, fitted: list[Fitted], apply: Callable[[Fitted, Array], list[Array]]
) -> list[Array]:
    """Each example's output from the stage that was fitted without its fold."""
    outputs: dict[int, Array] = {}
    for fold in range(FOLDS):
        held_out = np.flatnonzero(folds == fold)
        outputs.update(zip(held_out, apply(fitted[fold], held_out), strict=True))
    return [outputs[index] for index in range(len(folds))]


def fit_lexicons(examples: Sequence[Example]) -> dict[str, Any]:
    examples = [example for example in examples if not example.is_copy]
    names = _vocabulary(examples, lambda example: example.blocks.names, NAME_SITES)
    words = _vocabulary(examples, lambda example: example.blocks.words, WORD_SITES)
    name_index, word_index = Vocabulary(names), Vocabulary(words)
    on_path, by_itself = zip(*(_name_rows(example, name_index) for example in examples), strict=True)
    wording, as_heading = zip(*(_word_rows(example, word_index) for example in examples), strict=True)
    of_names = [_fit_linear(on_path, penalty=0.4), _fit_linear(by_itself, penalty=0.3)]
    of_words = [_fit_linear(wording, penalty=0.1), _fit_linear(as_heading, penalty=0.2)]
    kinds_by_names, kinds_by_words = _fit_kinds(examples, name_index, word_index)
    return {
        "names": {"words": names, "of_strings": of_names, "of_page": kinds_by_names},
        "words": {"words": words, "of_strings": of_words, "of_page": kinds_by_words},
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


def _fit_kinds(examples: Sequence[Example], names: Vocabulary, words: Vocabulary) -> list[list[list[float]]]:
    """The weights of the commonest names, and of the commonest words, for each kind of page."""
    common = min(KIND_WORDS, names.size, words.size)
    rows = [
        np.append(names.presence(names.find(blocks.names), common), words.presence(words.find(blocks.words), common))
        for blocks in (example.blocks for example in examples)
    ]
    kinds = [
        PAGE_KINDS.index("documentation" if "main" in page.truth else page.kind)
        for page in (example.page for example in examples)
    ]
    fitted = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=200).fit(
        sparse.csr_array(np.array(rows)), kinds
    )
    return [half.round(1).tolist() for half in np.hsplit(fitted.coef_, 2)]


def _vocabulary(examples: Sequence[Example], words_of: Callable[[Example], Words], sites: int) -> list[str]:
    by_site: dict[int, list[Array]] = {}
    for example in examples:
        by_site.setdefault(site_number(example.page), []).append(words_of(example).stems)
    each_once = [np.unique(np.concatenate(stems)) for stems in by_site.values()]
    stems, counts = np.unique(np.concatenate(each_once), return_counts=True)
    commonest = stems[np.argsort(-counts, kind="stable")[: (counts >= sites).sum()]]
    return [stem.decode(errors="surrogateescape") for stem in commonest.view(f"S{STEM}")]


def _counts(index: Vocabulary, words: Words) -> Any:
    """The matrix whose product with a lexicon's weights is `Lexicon.score`."""
    shape = (len(words.counts), index.size + 1)
    return sparse.csr_array((words.scale[words.string], (words.string, index.find(words))), shape)[:, :-1]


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


def fit_forest(examples: Sequence[Example], features: Sequence[Array], settings: dict[str, Any]) -> Trees:
    label = np.concatenate([example.label for example in examples])
    weight = np.concatenate([example.weight for example in examples]) * 1000
    # Most blocks are menu items that weigh next to nothing: a sample of them stands for all.
    odds = np.minimum(weight / 3, 1)
    used = np.random.default_rng(SEED).random(len(weight)) < odds
    rows = np.concatenate(features, axis=1)[:, used].T
    booster = lightgbm.train(BOOSTING | settings, lightgbm.Dataset(rows, label[used], weight=weight[used] / odds[used]))
    flat = [_flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    tested, thresholds, left_leaves, values = map(list, zip(*flat, strict=True))
    return Trees(features=tested, thresholds=thresholds, left_leaves=left_leaves, values=values)


def _flatten(root: dict[str, Any]) -> tuple[list[Any], ...]:
    """One of LightGBM's trees as a row of each field of `Trees`."""
    tests: list[tuple[int, float, int]] = []
    values: list[float] = []

    def visit(node: dict[str, Any]) -> int:
        """Return a bit for each leaf under `node`."""
        if "leaf_value" in node:
            values.append(round(node["leaf_value"], 3))
            return 1 << (len(values) - 1)
        left = visit(node["left_child"])
        tests.append((node["split_feature"], float(f"{node['threshold']:.5g}"), left))
        return left | visit(node["right_child"])

    visit(root)
    tests += [(0, 0.0, 0)] * (LEAVES - len(values))
    values += [0.0] * (LEAVES - len(values))
    features, thresholds, left_leaves = map(list, zip(*tests, strict=True))
    return features, thresholds, left_leaves, values
