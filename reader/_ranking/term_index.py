"""Where each term of a document stands: in which units, and in which headings and definitions."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

from reader._markdown.blocks import Part, Structure
from reader._markdown.inline import searchable
from reader._ranking import terms
from reader._ranking.languages import latin_language
from reader._ranking.units import cut_units

_LANGUAGE_SAMPLE = 120
_MOST_SPELLINGS = 100_000
"""Logs and data files can have millions. Entries past this many are searched by substring instead."""


def _is_sentence(text: str) -> bool:
    return len(text) > 100 or text.rstrip().endswith((".", ":", "。", "।"))


class TermIndex:
    """Entries are numbered: first the units, then the titles of the parts."""

    def __init__(self, structure: Structure, declared_language: str | None = None) -> None:
        self.structure = structure
        self.units = cut_units(structure)
        self.starts = [unit.start for unit in self.units]
        sources = chain(
            (structure.text[unit.start : unit.end] for unit in self.units), (part.source for part in structure.parts)
        )
        self.texts = [terms.normal(searchable(source)) for source in sources]
        self.mean_length = sum(map(len, self.texts[: len(self.units)])) / max(len(self.units), 1) or 1.0
        sample = self.texts[:: len(self.texts) // _LANGUAGE_SAMPLE + 1]
        self.language = latin_language(terms.words(" ".join(sample).lower()), declared_language)

        # Words are listed as they are spelt, so that each spelling is taken apart and stemmed only once.
        self._entries: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._unlisted: dict[int, str] = {}
        for entry in chain(range(len(self.units), len(self.texts)), range(len(self.units))):
            if len(self._entries) > _MOST_SPELLINGS:
                self._unlisted[entry] = self.texts[entry].lower()
                continue
            for word in terms.words(self.texts[entry]):
                self._entries[word].append(entry)
        self.stems: dict[str, str] = {}
        """Each lower-case word, or piece of an identifier, with its stem."""
        self._spellings: defaultdict[str, list[str]] = defaultdict(list)
        self._stems_of: dict[str, list[str]] = {}
        for word in self._entries:
            forms = terms.forms(word, self.language)
            for form, stem in forms:
                self.stems[form] = stem
                self._spellings[stem].append(word)
            self._stems_of[word] = [stem for _, stem in forms[:-1] or forms]

    def stem(self, word: str) -> str:
        return terms.stem(word, self.language)

    def has(self, stem: str) -> bool:
        return stem in self._spellings

    def spellings(self, stem: str) -> Sequence[str]:
        return self._spellings.get(stem, ())

    def count(self, spellings: Iterable[str]) -> Counter[int]:
        """How often each entry has one of these words."""
        return Counter(chain.from_iterable(self._entries.get(word, ()) for word in spellings))

    def count_unlisted(self, word: str) -> dict[int, int]:
        return {entry: 1 for entry, text in self._unlisted.items() if word in text}

    def count_substring(self, letters: str) -> dict[int, int]:
        return {entry: text.count(letters) for entry, text in enumerate(self.texts) if letters in text}

    def stem_sequence(self, entry: int) -> list[str]:
        if entry in self._unlisted:
            return []
        return list(chain.from_iterable(map(self._stems_of.__getitem__, terms.words(self.texts[entry]))))

    def units_in(self, start: int, end: int) -> range:
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def part_of(self, entry: int) -> Part:
        return self.structure.parts[entry - len(self.units)]

    @cached_property
    def title_entries(self) -> dict[Part, int]:
        return {part: entry for entry, part in enumerate(self.structure.parts, len(self.units))}

    @cached_property
    def leads(self) -> dict[Part, int]:
        """The unit that says what each part is for: its first sentence, past signatures and version notes."""
        first, sentences = dict[Part, int](), dict[Part, int]()
        for at, (_, _, block) in enumerate(self.units):
            first.setdefault(block.part, at)
            if block.kind == "text" and block.part not in sentences and _is_sentence(self.texts[at]):
                sentences[block.part] = at
        return first | sentences

    @cached_property
    def part_lengths(self) -> Counter[Part]:
        """In characters, without the parts under each."""
        lengths = Counter[Part]()
        for unit, text in zip(self.units, self.texts, strict=False):
            lengths[unit.block.part] += len(text)
        return lengths

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each unit, those beside it under the same title."""
        neighbours: list[list[int]] = [[] for _ in self.units]
        for at, (unit, following) in enumerate(pairwise(self.units)):
            if unit.block.part is following.block.part:
                neighbours[at].append(at + 1)
                neighbours[at + 1].append(at)
        return neighbours

    @cached_property
    def all_stems(self) -> list[str]:
        return list(self._spellings)

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(self.stems)
