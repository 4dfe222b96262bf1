"""How much each block's words resemble the page's description. Needs no word list."""

import numpy as np

from extractors._html.selection.layout import Array
from extractors._html.selection.words import Words, hashed

_BUCKET_BITS = 16


def shared_pairs(words: Words, stems: Array) -> Array:
    """For each string of `words`, how many of its pairs of neighbouring words stand in `stems` too."""
    is_present = np.zeros(1 << _BUCKET_BITS, bool)
    is_present[_pair_buckets(stems)] = True
    return np.bincount(words.string[is_present.take(_pair_buckets(words.stems))], minlength=len(words.counts))


def _pair_buckets(stems: Array) -> Array:
    """A bucket for each word together with the word before it."""
    pairs = stems.copy()
    pairs[1:] += stems[:-1] * np.uint64(31)
    return hashed(pairs, _BUCKET_BITS)
