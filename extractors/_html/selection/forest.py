"""Boosted trees, evaluated for all blocks at once.

A tree has at most 16 leaves, numbered from the left. Each test that sends a block to the right rules out
the leaves to its left, and the block ends in the first leaf that is not ruled out. So no tree is ever
descended, and all tests run as one array operation (the QuickScorer method of Lucchese and others, 2015).
"""

from typing import TypedDict

import numpy as np

from extractors._html.selection.layout import Array

LEAVES = 16
_CHUNK = 512
"""Blocks at a time, which keeps the work in the processor's cache."""


class Trees(TypedDict):
    """A row for each tree, padded to `LEAVES - 1` tests and `LEAVES` values."""

    features: list[list[int]]
    thresholds: list[list[float]]
    left_leaves: list[list[int]]
    """For each test, a bit for each leaf on its left."""
    values: list[list[float]]


def _lowest_clear_bits() -> Array:
    table = np.zeros(1 << LEAVES, np.uint8)
    for bit in range(1, LEAVES):
        table[(1 << bit) - 1 :: 1 << bit] = bit
    return table


_FIRST_LEAF_LEFT = _lowest_clear_bits()


class Forest:
    def __init__(self, trees: Trees) -> None:
        features, thresholds = np.array(trees["features"]).T, np.array(trees["thresholds"]).T
        # Many trees make the same test, which is run once.
        numbers: dict[tuple[int, float], int] = {}
        tests = zip(features.ravel().tolist(), thresholds.ravel().tolist(), strict=True)
        self._tests = np.array([numbers.setdefault(test, len(numbers)) for test in tests]).reshape(features.shape)
        self._features = np.array([feature for feature, _ in numbers])
        self._thresholds = np.array([threshold for _, threshold in numbers], np.float32)[:, None]
        self._left_leaves = np.array(trees["left_leaves"], np.uint16).T[:, :, None].copy()
        self._values = np.array(trees["values"], np.float32).ravel()
        self._offsets = np.arange(0, len(self._values), LEAVES)[:, None]

    def chance(self, features: Array) -> Array:
        """The probability for each column of `features`."""
        odds = np.empty(features.shape[1])
        for start in range(0, len(odds), _CHUNK):
            goes_right = features[:, start : start + _CHUNK].take(self._features, axis=0) > self._thresholds
            ruled_out = np.bitwise_or.reduce(goes_right.take(self._tests, axis=0) * self._left_leaves)
            leaves = _FIRST_LEAF_LEFT.take(ruled_out) + self._offsets
            odds[start : start + _CHUNK] = self._values.take(leaves).sum(axis=0)
        return np.asarray(1 / (1 + np.exp(-odds)))
