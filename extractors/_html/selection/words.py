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


class Words:
    """The words of some strings, without case.

    A change from lower to upper case starts a word, and each character of a script without spaces is one.
    """

    def __init__(self, strings: Sequence[str]) -> None:
        # The parser lets no NUL into text or attributes, so it can stand between the strings.
        self.data = "\0".join(["", *strings, " " * STEM]).encode(errors="replace")
        folded = self.data.translate(_FOLDED)
        raw = np.frombuffer(self.data, np.uint8)
        self.bounds: Array = np.flatnonzero(raw == 0)
        """Where the separator before each string stands in `data`, and the one after the last."""
        letter = np.frombuffer(folded, np.uint8) > 0
        joined = letter[:-1] & letter[1:] & ~((raw[:-1] > 96) & (raw[1:] < 91))
        if not self.data.isascii():
            is_wide = raw >= _FIRST_WIDE_BYTE
            joined &= ~is_wide[1:]
            joined[2:] &= ~is_wide[:-3]
        starts = np.flatnonzero(letter[1:] & ~joined) + 1
        ends = np.flatnonzero(letter[:-1] & ~joined) + 1
        windows = np.ndarray(len(folded) - STEM + 1, "<u8", folded, strides=(1,))
        self.stems: Array = windows[starts] & _MASKS[np.minimum(ends - starts, STEM)]
        firsts = starts.searchsorted(self.bounds)
        self.counts: Array = firsts[1:] - firsts[:-1]
        self.string: Array = np.arange(len(strings)).repeat(self.counts)
        """The string that each word is from."""
        self.scale: Array = 1 / np.sqrt(self.counts + 1)


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.size = len(words)
        stems = np.array([word.encode(errors="surrogateescape") for word in words], f"S{STEM}").view("<u8")
        # A last entry, above every stem, stands for unknown words.
        stems = np.append(stems, _MASKS[-1])
        self._order = stems.argsort()
        self._stems = stems[self._order]

    def find(self, words: Words) -> Array:
        """Each word's place in the vocabulary, or `size`."""
        places = self._stems.searchsorted(words.stems)
        found: Array = self._order[np.where(self._stems[places] == words.stems, places, -1)]
        return found

    def presence(self, places: Array, first: int) -> Array:
        """Which of the `first` words occur at all, scaled so that long and short pages weigh alike."""
        present = np.zeros(self.size + 1)
        present[places] = 1
        scaled: Array = present[:first] / np.sqrt(present[:first].sum() + 10)
        return scaled


class Lexicon:
    """Linear models over one vocabulary, whose commonest words come first."""

    def __init__(self, words: Sequence[str], of_strings: list[list[float]], of_page: list[list[float]]) -> None:
        self._vocabulary = Vocabulary(words)
        self._of_strings = np.array([[*weights, 0] for weights in of_strings])
        self._of_page = np.array(of_page)

    def score(self, words: Words) -> tuple[Array, Array]:
        """Each string model's score for each string, and each page model's score for all strings together."""
        places = self._vocabulary.find(words)
        sums = [np.bincount(words.string, weights[places], len(words.counts)) for weights in self._of_strings]
        presence = self._vocabulary.presence(places, self._of_page.shape[1])
        # Not a matrix product, which would wake BLAS's threads.
        return np.array(sums) * words.scale, np.einsum("kw,w->k", self._of_page, presence)
