"""Splits many strings into words at once, and scores them with a linear model."""

from collections.abc import Sequence

import numpy as np

from extractors._html.selection.layout import Array

STEM = 8
"""A word is known by its first eight bytes, which fit one integer."""

_FOLDED = bytes(
    ord(chr(byte).lower()) if byte < 128 and (chr(byte).isalpha() or chr(byte) == "<") else byte * (byte >= 128)
    for byte in range(256)
)
_FIRST_WIDE_BYTE = 0xE2
"""In UTF-8, what starts with this or a higher byte is punctuation, a symbol, or Chinese, Japanese or Korean."""
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(STEM + 1)], np.uint64)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""Of Fibonacci hashing, which spreads any integers evenly over the top bits of the product."""
_SLOTS_FOR_A_WORD = 16


class Words:
    """The words of some strings, without case.

    A change from lower to upper case starts a word, and each character of a script without spaces is one.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        # The parser lets no NUL into text or attributes, so it can stand between the strings.
        self.data = "\0".join(["", *strings, " " * STEM]).encode(errors="replace")
        folded = self.data.translate(_FOLDED)
        raw = np.frombuffer(self.data, np.uint8)
        self.bounds: Array = (raw == 0).nonzero()[0]
        """Where the separator before each string stands in `data`, and the one after the last."""
        letter = np.frombuffer(folded, np.uint8) > 0
        joined = letter[:-1] & letter[1:] & ~((raw[:-1] > 96) & (raw[1:] < 91))
        if not self.data.isascii():
            is_wide = raw >= _FIRST_WIDE_BYTE
            joined &= ~is_wide[1:]
            joined[2:] &= ~is_wide[:-3]
        # The byte before each word, and its last.
        (before,), (last,) = (letter[1:] > joined).nonzero(), (letter[:-1] > joined).nonzero()
        following = np.ndarray(len(folded) - STEM, "<u8", folded, offset=1, strides=(1,))
        self.stems: Array = following[before] & _MASKS.take(last - before, mode="clip")
        firsts = before.searchsorted(self.bounds)
        self.counts: Array = firsts[1:] - firsts[:-1]
        self.string: Array = np.arange(len(strings)).repeat(self.counts)
        """The string that each word is from."""
        self.scale: Array = 1 / np.sqrt(self.counts + 1)


def hashed(stems: Array, bits: int) -> Array:
    return (stems * _MULTIPLIER >> np.uint64(64 - bits)).view(np.int64)


class Vocabulary:
    """A hash table with one word to a slot. Of two words that share one, only the earlier is found."""

    def __init__(self, words: Sequence[str]) -> None:
        self.size = len(words)
        encoded = [word.encode(errors="surrogateescape") for word in words]
        # A last entry, which is no word's stem, stands for unknown words.
        self._stems = np.array([*encoded, b""], f"S{STEM}").view("<u8")
        self._bits = (_SLOTS_FOR_A_WORD * self.size).bit_length()
        self._places = np.full(1 << self._bits, self.size, np.uint16)
        np.minimum.at(self._places, hashed(self._stems, self._bits), np.arange(self.size + 1, dtype=np.uint16))

    def find(self, stems: Array) -> Array:
        """Each word's place in the vocabulary, or `size`."""
        places = self._places.take(hashed(stems, self._bits)).astype(np.intp)
        return np.where(self._stems.take(places) == stems, places, self.size)

    def presence(self, places: Array, first: int) -> Array:
        """Which of the `first` words occur at all, scaled so that long and short pages weigh alike."""
        present = np.zeros(self.size + 1, bool)
        present[places] = True
        return present[:first] * np.float32((np.count_nonzero(present[:first]) + 10) ** -0.5)


class Lexicon:
    """Linear models over one vocabulary, whose commonest words come first."""

    def __init__(self, words: Sequence[str], of_strings: list[list[float]], of_page: list[list[float]]) -> None:
        self._vocabulary = Vocabulary(words)
        self._of_strings = [np.array([*weights, 0], float) for weights in of_strings]
        self._of_page = np.array(of_page, np.float32)

    def score(self, words: Words) -> tuple[list[Array], Array]:
        """Each string model's score for each string, and each page model's score for all strings together."""
        places = self._vocabulary.find(words.stems)
        sums = [np.bincount(words.string, weights.take(places), len(words.counts)) for weights in self._of_strings]
        return [each * words.scale for each in sums], self._score_presence(places)

    def score_page(self, stems: Array) -> Array:
        return self._score_presence(self._vocabulary.find(stems))

    def _score_presence(self, places: Array) -> Array:
        presence = self._vocabulary.presence(places, self._of_page.shape[1])
        # Not a matrix product, which would wake BLAS's threads.
        return np.asarray(np.einsum("kw,w->k", self._of_page, presence))
