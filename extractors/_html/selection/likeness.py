"""How much each block's words resemble the title, the description and the rest of the page. Needs no word list."""

import numpy as np

from extractors._html.selection.hints import Hints
from extractors._html.selection.layout import Array
from extractors._html.selection.words import Words

_BUCKET_BITS = 14
_PAIR_BITS = 17
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""Of Fibonacci hashing, which spreads any integers evenly over the top bits of the product."""


class Likeness:
    """Each measure is a share from 0 to 1 for each block. Words are compared by the hash of their stem."""

    def __init__(self, words: Words, hints: Hints) -> None:
        self._block_of, self._blocks = words.string, len(words.counts)
        self._buckets = _buckets(words.stems)
        frequency = np.bincount(self._buckets)
        # A word that the page uses often says little about any one block.
        self._rarity: Array = 1 / np.sqrt(frequency[self._buckets])
        self._block_rarity = self._by_block(self._rarity) + 0.5

        declared = Words([hints.title.replace("\0", " "), hints.description, hints.article_body])
        title_end, description_end, _ = declared.counts.cumsum().tolist()
        title, description = declared.stems[:title_end], declared.stems[title_end:description_end]
        article_body = declared.stems[description_end:]
        in_title = _table(_buckets(title), _BUCKET_BITS)[self._buckets]
        self.to_title: Array = self._by_block(in_title * self._rarity) / self._block_rarity

        pairs, pair_count = _pair_buckets(words.stems), np.maximum(words.counts, 1)
        in_description = self._by_block(_table(_pair_buckets(description), _PAIR_BITS)[pairs])
        self.in_description: Array = in_description / pair_count
        """The share of the block's pairs of words that the description has too."""
        self.of_description: Array = np.minimum(in_description / (len(description) + 1), 1)
        """The share of the description that the block repeats."""
        self.in_article_body: Array = np.full(self._blocks, -1.0)
        """As `in_description`, or -1 on a page that does not declare its text."""
        if len(article_body):
            self.in_article_body = self._by_block(_table(_pair_buckets(article_body), _PAIR_BITS)[pairs]) / pair_count

    def to_blocks(self, chosen: Array) -> Array:
        """How much of each block's vocabulary stands in the other blocks, as far as those are `chosen` (0 to 1)."""
        own = chosen[self._block_of]
        elsewhere = np.bincount(self._buckets, own)[self._buckets] - own
        return np.asarray(self._by_block(np.minimum(elsewhere, 1) * self._rarity) / self._block_rarity)

    def _by_block(self, values: Array) -> Array:
        return np.bincount(self._block_of, values, self._blocks)


def _buckets(stems: Array, bits: int = _BUCKET_BITS) -> Array:
    return (stems * _MULTIPLIER >> np.uint64(64 - bits)).astype(np.intp)


def _pair_buckets(stems: Array) -> Array:
    """A bucket for each word together with the word before it."""
    pairs = stems.copy()
    pairs[1:] += stems[:-1] * _MULTIPLIER
    return _buckets(pairs, _PAIR_BITS)


def _table(buckets: Array, bits: int) -> Array:
    present = np.zeros(1 << bits, bool)
    present[buckets] = True
    return present
