"""Fits the weights of selection's network by gradient descent (AdamW), a few pages at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from extractors._html.selection.layout import Array
from extractors._html.selection.network import ROUNDS, Neighbourhoods, NeuralNetwork, compressed

SEED = 1
STATE, MESSAGE = 32, 8
"""How many numbers each has."""
EPOCHS = 9
PAGES_IN_A_BATCH = 12
LEARNING_RATE, WARM_UP_STEPS = 0.006, 30
WEIGHT_DECAY = 0.6
DROPOUT = 0.2
"""The share of features that is withheld for a whole page, since the blocks of one page would give them away."""
F1_WEIGHT = 0.7
"""The loss is the cross-entropy of the blocks, less so many times the page's expected F1."""
LONGEST_GRADIENT = 5
LONG_PAGE = 400
"""In blocks. A longer page is shown less often and weighs more, which saves time."""


class Lesson(NamedTuple):
    """One page. Each array has an entry for each block in its last axis."""

    features: Array
    neighbourhoods: Neighbourhoods
    label: Array
    weight: Array
    """In the cross-entropy."""
    size: Array
    """In the F1."""

    @property
    def rarity(self) -> float:
        return float(max(1, len(self.label) / LONG_PAGE) ** 0.7)


class Batch:
    """Pages end to end. Their neighbourhoods are sparse matrices here, which can be transposed for the gradient."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.counts = np.array([len(lesson.label) for lesson in lessons])
        self.firsts = self.counts.cumsum() - self.counts
        self.rarity = np.array([lesson.rarity for lesson in lessons]).repeat(self.counts)
        self.label = np.concatenate([lesson.label for lesson in lessons])
        self.weight = np.concatenate([lesson.weight for lesson in lessons])
        self.size = np.concatenate([lesson.size for lesson in lessons])
        placed = [(lesson.neighbourhoods, first) for lesson, first in zip(lessons, self.firsts, strict=True)]
        order = np.concatenate([each.order + first for each, first in placed])
        weights = np.concatenate([each.weights[:, 0] for each, _ in placed])
        # Its first row is empty, so that the running sums start at zero.
        self._listing = sparse.csr_array((weights, order, np.append(0, np.arange(len(order) + 1))))
        ends = np.concatenate([each.ends + 2 * first for each, first in placed])
        starts = np.concatenate([each.starts + 2 * first for each, first in placed])
        shares = 1 / np.concatenate([each.totals for each, _ in placed])
        cells = (np.hstack([shares, -shares]).ravel(), np.column_stack([ends, starts]).ravel())
        self._differences = sparse.csr_array((*cells, np.arange(0, 2 * len(ends) + 1, 2)), (len(ends), len(order) + 1))

    def means(self, messages: Array) -> Array:
        means: Array = self._differences @ (self._listing @ messages).cumsum(axis=0)
        return means.reshape(len(messages), -1)

    def back_through_means(self, gradient: Array) -> Array:
        by_running_sum = self._differences.T @ gradient.reshape(-1, MESSAGE)
        return np.asarray(self._listing.T @ by_running_sum[::-1].cumsum(axis=0)[::-1])

    def page_sums(self, values: Array) -> Array:
        """For each block, the sum over its page."""
        return np.add.reduceat(values, self.firsts).repeat(self.counts)


def fit_network(lessons: Sequence[Lesson]) -> dict[str, Any]:
    """The weights, as the plain data that `Model` reads."""
    rng = np.random.default_rng(SEED)
    weights = first_weights(lessons, rng)
    network = NeuralNetwork(weights)
    inputs = [np.ascontiguousarray(network.standardised(lesson.features)) for lesson in lessons]
    rarities = np.array([lesson.rarity for lesson in lessons])
    epochs = [rng.permutation(np.flatnonzero(rng.random(len(lessons)) * rarities < 1)) for _ in range(EPOCHS)]
    order = np.concatenate(epochs)
    steps = len(order) // PAGES_IN_A_BATCH
    optimiser = _AdamW(weights)
    for step, chosen in enumerate(order[: steps * PAGES_IN_A_BATCH].reshape(steps, -1), 1):
        shown = (rng.random((len(chosen), len(weights["input"]))) > DROPOUT) / np.float32(1 - DROPOUT)
        rows = np.concatenate([inputs[index] * mask for index, mask in zip(chosen, shown, strict=True)])
        batch = Batch([lessons[index] for index in chosen])
        found = gradients(network, rows, batch, F1_WEIGHT * min(1, 2 * step / steps))
        optimiser.step(found, LEARNING_RATE * min(step / WARM_UP_STEPS, 1.01 - step / steps))
    return {name: values.astype(float).round(4).tolist() for name, values in weights.items()}


def first_weights(lessons: Sequence[Lesson], rng: np.random.Generator) -> dict[str, Array]:
    def random(rows: int, columns: int, scale: float) -> Array:
        return rng.normal(size=(rows, columns)) * scale / rows**0.5

    sample = compressed(np.hstack([lesson.features for lesson in lessons[::3]]))
    importance = np.concatenate([lesson.weight for lesson in lessons[::3]]) + 1e-5
    centre = np.average(sample, 1, importance, keepdims=True)
    weights = {
        "centre": centre,
        "spread": np.average((sample - centre) ** 2, 1, importance, keepdims=True) ** 0.5 + 1e-3,
        "input": random(len(sample), STATE, 0.7),
        "input bias": np.zeros(STATE),
        "output": random(STATE, 1, 0.3).ravel(),
        "output bias": np.zeros(1),
    }
    neighbourhoods = len(lessons[0].neighbourhoods.starts) // len(lessons[0].label)
    for number in range(ROUNDS):
        weights[f"message {number}"] = random(STATE, MESSAGE, 1)
        weights[f"own {number}"] = random(STATE, STATE, 0.5)
        weights[f"heard {number}"] = random(neighbourhoods * MESSAGE, STATE, 0.5)
        weights[f"change {number} bias"] = np.zeros(STATE)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def gradients(network: NeuralNetwork, inputs: Array, batch: Batch, f1_weight: float) -> dict[str, Array]:
    """The gradient of the loss by each array of weights that is learned."""
    weights, label, size = network.weights, batch.label, batch.size
    chance, state, rounds = network.run(inputs, batch.means)
    both = batch.page_sums((chance + label) * size) + 1
    f1_by_chance = 2 * size * (label - batch.page_sums(chance * label * size) / both) / both
    by_odds = (chance - label) * batch.weight - f1_weight * f1_by_chance * chance * (1 - chance)
    by_odds = (by_odds * batch.rarity).astype(np.float32)
    ones = np.ones_like(by_odds)
    found = {"output": by_odds @ state, "output bias": by_odds.sum(keepdims=True)}
    by_state = by_odds[:, None] * weights["output"]
    for number, (state, messages, heard, change) in reversed(list(enumerate(rounds))):
        by_change = by_state * (change > 0)
        by_message = batch.back_through_means(by_change @ weights[f"heard {number}"].T) * (1 - messages**2)
        found[f"own {number}"] = state.T @ by_change
        found[f"heard {number}"] = heard.T @ by_change
        found[f"change {number} bias"] = ones @ by_change
        found[f"message {number}"] = state.T @ by_message
        by_state += by_change @ weights[f"own {number}"].T + by_message @ weights[f"message {number}"].T
    by_state *= rounds[0].state > 0
    return found | {"input": inputs.T @ by_state, "input bias": ones @ by_state}


class _AdamW:
    """Changes the weights in place."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self._weights, self._steps = weights, 0
        self._means = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}

    def step(self, found: dict[str, Array], rate: float) -> None:
        self._steps += 1
        length = sum(float((gradient**2).sum()) for gradient in found.values()) ** 0.5
        # The running means start at zero, and are too small at first.
        corrected_rate = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, gradient in found.items():
            gradient *= min(1, LONGEST_GRADIENT / (length + 1e-9))
            self._means[name] += 0.1 * (gradient - self._means[name])
            self._squares[name] += 0.01 * (gradient**2 - self._squares[name])
            if not name.endswith("bias"):
                self._weights[name] *= 1 - rate * WEIGHT_DECAY
            self._weights[name] -= corrected_rate * self._means[name] / (np.sqrt(self._squares[name]) + 1e-8)
