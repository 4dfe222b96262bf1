"""A small neural network that judges all the blocks of a page together.

Each block's features become a short vector. Then, twice over, each block sends a message, and hears the mean of the
messages from each of its neighbourhoods: its containers, its section, the blocks that look like it, and so on.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.layout import Array

ROUNDS = 2
_FURTHEST = 5
"""In standard deviations. A page far larger than any in training counts only as a very large one."""
_WINDOWS = np.array([[-1, 1, -8, 1], [0, 2, 0, 9]])[:, :, None]
"""The starts and the ends of the runs of blocks on either side of one, counted from it."""
_SINGLE_THREAD_PRODUCT = 1 << 18
"""For more multiplications than this, OpenBLAS wakes its threads, which then spin for longer than a page takes."""


class Neighbourhoods:
    """Each is a run of `order`, which lists the blocks twice: as they stand on the page, and grouped as peers."""

    def __init__(self, blocks: Blocks) -> None:
        layout, count = blocks.layout, blocks.count
        self.order: Array = np.concatenate([blocks.index, blocks.peers.argsort(kind="stable")])
        peers = np.bincount(blocks.peers)
        peer_ends = peers.cumsum() + count
        section_ends = blocks.next(np.append(blocks.is_heading[1:], True)) + 1
        window_starts, window_ends = np.minimum(np.maximum(blocks.index + _WINDOWS, 0), count)
        page = np.zeros(count, np.intp)
        starts = [*layout.first_block[blocks.ancestors], blocks.heading, (peer_ends - peers)[blocks.peers], page]
        ends = [*layout.end_block[blocks.ancestors], section_ends, peer_ends[blocks.peers], page + count]
        self.starts: Array = np.array([*starts, *window_starts]).T.ravel()
        self.ends: Array = np.array([*ends, *window_ends]).T.ravel()
        self.weights: Array = (blocks.size.astype(np.float32) ** 0.75)[self.order, None]
        self.totals: Array = self._sums(self.weights) + 1

    def means(self, messages: Array) -> Array:
        """For each block, a row with the weighted mean of `messages` in each of its neighbourhoods."""
        means: Array = self._sums(messages.take(self.order, axis=0) * self.weights) / self.totals
        return means.reshape(len(messages), -1)

    def _sums(self, rows: Array) -> Array:
        so_far = np.zeros((len(rows) + 1, rows.shape[1]), np.float32)
        rows.cumsum(axis=0, out=so_far[1:])
        return so_far.take(self.ends, axis=0) - so_far.take(self.starts, axis=0)


class Round(NamedTuple):
    """What one round computed, with a row for each block. Training works backwards from it."""

    state: Array
    messages: Array
    heard: Array
    change: Array


class NeuralNetwork:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def standardised(self, features: Array) -> Array:
        """From a row for each feature to the network's inputs, which have a row for each block."""
        inputs = compressed(features)
        inputs -= self.weights["centre"]
        inputs /= self.weights["spread"]
        return inputs.clip(-_FURTHEST, _FURTHEST, out=inputs).T

    def run(self, inputs: Array, means: Callable[[Array], Array]) -> tuple[Array, Array, list[Round]]:
        """Each block's chance of being content, its last state, and the rounds that led there."""
        weights, rounds = self.weights, []
        state = np.maximum(_product(inputs, weights["input"]) + weights["input bias"], 0)
        for number in range(ROUNDS):
            messages = np.tanh(_product(state, weights[f"message {number}"]))
            heard = means(messages)
            change = _product(state, weights[f"own {number}"]) + _product(heard, weights[f"heard {number}"])
            change = np.maximum(change + weights[f"change {number} bias"], 0)
            rounds.append(Round(state, messages, heard, change))
            state = state + change
        odds = np.einsum("bh,h->b", state, weights["output"]) + weights["output bias"]
        return 1 / (1 + np.exp(-odds.astype(float))), state, rounds


def compressed(features: Array) -> Array:
    """Sizes and distances on a logarithmic scale. Shares and scores, which are small, change little."""
    logarithms: Array = np.log(np.abs(features) + 1)
    return np.copysign(logarithms, features, out=logarithms)


def _product(rows: Array, weights: Array) -> Array:
    step = _SINGLE_THREAD_PRODUCT // weights.size
    if len(rows) <= step:
        return np.asarray(rows @ weights)
    return np.concatenate([rows[start : start + step] @ weights for start in range(0, len(rows), step)])
