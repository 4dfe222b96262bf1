"""A query as weighted concepts."""

import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from reader._markdown.blocks import Part
from reader._markdown.titles import names_of
from reader._ranking import terms
from reader._ranking.languages import FUNCTION_WORDS, UNSPACED_QUESTION_WORDS, VAGUE_WORDS, language_of
from reader._ranking.related import related_words

MOST_CONCEPTS = 96
_MOST_IDENTIFIERS = 8
_LONGEST_NAME = 8
_VAGUE = 0.5
_QUESTION_WORD = re.compile("|".join(UNSPACED_QUESTION_WORDS))
_SCRIPT_RUN = re.compile(
    r"""
      [\u3041-\u309f]+      # hiragana
    | [\u30a0-\u30ff]+      # katakana
    | [^\u3041-\u30ff]+
    """,
    re.VERBOSE,
)
_CLUSTER = re.compile(
    r"""
    [\u0e40-\u0e44]?                    # a Thai vowel that is written before its consonant
    .
    [\u0e30-\u0e3a\u0e47-\u0e4e]*       # vowels and tone marks: Thai,
    [\u0eb0-\u0ebc\u0ec8-\u0ecd]*       # Lao,
    [\u102b-\u103e\u17b6-\u17d3]*       # Burmese and Khmer
    """,
    re.VERBOSE,
)
_SYMBOLIC = re.compile(
    r"""
      (?<![\w-]) --?[A-Za-z\d] (?![\w-])    # a short option: -n
    | (?<!\w) [%$@\\]\w{1,12}\b             # a format code or an escape: %H, \d
    | \b\w (?: \+\+ | \# )                  # C++, C#
    | (?<!\S) [^\w\s]{2,4} (?!\S)           # an operator: ->>
    """,
    re.VERBOSE,
)


class Concept(NamedTuple):
    text: str
    kind: Literal["word", "joined", "initials", "phrase", "letters"]
    """A word; words as one identifier or as an acronym; an idiom; or a substring (symbols, unspaced scripts)."""
    weight: float
    is_minor: bool = False
    """It can tell matches apart, but makes no match by itself."""

    @property
    def is_keyword(self) -> bool:
        return self.kind in ("word", "letters") and not self.is_minor


class ParsedQuery:
    def __init__(self, text: str, language: str) -> None:
        self.text = terms.normal(text[:2000])
        self.language = language
        typed = terms.words(self.text)
        self.pieces = [piece for word in typed for piece in terms.pieces(word)][: MOST_CONCEPTS * 2]
        meant = [piece for piece in self.pieces if not _is_function_word(piece, language)]
        letters = list(self._letters())
        self.keywords = meant if meant or letters else self.pieces
        self.is_question = len(self.pieces) - len(meant) >= 2
        concepts = [Concept(piece, "word", self._weight_of(piece)) for piece in self.keywords] + letters
        # `is_dir` is an identifier, and its `is` no function word.
        compounds = [pieces for pieces in map(terms.pieces, typed) if len(pieces) > 1]
        self.identifiers = [word for word in typed if self._is_identifier(word)][:_MOST_IDENTIFIERS]
        concepts += [Concept("".join(pieces), "joined", 1.5) for pieces in compounds]
        concepts += [Concept(piece, "word", 0.3, True) for piece in self.pieces if not self.is_question]
        concepts += self._phrases()
        for size in (3, 4):
            runs = (self.pieces[at : at + size] for at in range(len(self.pieces) - size + 1))
            ends_meant = (run for run in runs if run[0] in meant and run[-1] in meant)
            concepts += [Concept("".join(piece[0] for piece in run).upper(), "initials", 1.0) for run in ends_meant]
        for size in range(2, 6):
            runs = (self.pieces[at : at + size] for at in range(len(self.pieces) - size + 1))
            concepts += [Concept("".join(run), "joined", 1.0) for run in runs if set(run) & set(self.keywords)]
        distinct: dict[tuple[str, bool], Concept] = {}
        for concept in concepts:
            distinct.setdefault((concept.text, concept.kind == "phrase"), concept)
        self.concepts = list(distinct.values())[:MOST_CONCEPTS] or [Concept(self.text.strip() or "\0", "letters", 1.0)]

    @property
    def marks(self) -> list[str]:
        """What was looked for, as far as it can be seen in a text."""
        letters = [concept.text for concept in self.concepts if concept.kind == "letters" and not concept.is_minor]
        return [*letters, *(terms.stem(word, self.language) for word in self.keywords)]

    @property
    def may_be_a_name(self) -> bool:
        return len(self.pieces) <= _LONGEST_NAME

    def names(self, part: Part) -> float:
        """1 if the query is the part's title or a name in it, 0.6 if it is but for spelling, and otherwise 0."""
        typed, joined = self.text.strip(" `").removesuffix("()"), "".join(self.pieces)
        names = short_names(part)
        if typed in names:
            return 1.0
        return 0.6 if joined and any(joined == run_together(name) for name in names) else 0.0

    @property
    def is_english(self) -> bool:
        return self.language == "english" and not any(letter.isalpha() and letter >= "\u0370" for letter in self.text)

    def lacks_all(self, absent: Container[str]) -> bool:
        """Whether the query is only words, and all of them are among `absent`."""
        return all(concept.kind != "letters" for concept in self.concepts) and all(w in absent for w in self.keywords)

    def _weight_of(self, keyword: str) -> float:
        return _VAGUE if self.is_question and self.language == "english" and keyword in VAGUE_WORDS else 1.0

    def _is_identifier(self, word: str) -> bool:
        """`maxRetries`, `max_retries` or `--max-retries`, but not "read-only"."""
        return len(terms.pieces(word)) > 1 and ("-" not in word or f"--{word}" in self.text)

    def _phrases(self) -> Iterator[Concept]:
        stems = [terms.stem(piece, self.language) for piece in self.pieces]
        for size in (2, 3):
            for at in range(len(stems) - size + 1):
                if (phrase := " ".join(stems[at : at + size])) in related_words(self.language):
                    yield Concept(phrase, "phrase", 1.0)

    def _letters(self) -> Iterator[Concept]:
        for symbol in _SYMBOLIC.findall(self.text):
            yield Concept(symbol, "letters", 1.0)
        text = _QUESTION_WORD.sub(" ", self.text)
        for run in terms.UNSPACED_RUN.findall(text) or terms.UNSPACED_RUN.findall(self.text):
            for word in _SCRIPT_RUN.findall(run):
                yield from _grams(word, alone=word == run)


def short_names(part: Part) -> list[str]:
    """Its names, each also without what qualifies it."""
    return [ending for name in names_of(part) for ending in (name, name.rpartition(".")[2], name.rpartition(":")[2])]


def run_together(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _grams(word: str, alone: bool) -> Iterator[Concept]:
    """Overlapping pairs of letters stand in for the words of a script that does not mark them."""
    letters = _CLUSTER.findall(word)
    is_han, is_hiragana, is_katakana = (
        "\u3400" <= word < "\ua000",
        "\u3041" <= word < "\u30a0",
        "\u30a0" <= word < "\u3100",
    )
    if is_hiragana and not alone:
        weight = 0.15  # Between other scripts, hiragana is mostly grammar.
    elif is_han:
        weight = 0.8
    else:
        weight = min(0.6, 1.3 / max(len(letters) - 1, 1)) if is_katakana else 0.5
    if len(letters) == 1 and (alone or is_han):
        yield Concept(word, "letters", 0.6)
    for at in range(len(letters) - 1):
        yield Concept(letters[at] + letters[at + 1], "letters", weight, is_hiragana and not alone)
    if is_han:
        yield from (Concept(letter, "letters", 0.2, True) for letter in letters)
    if 2 < len(letters) <= 12 and not is_hiragana:
        yield Concept(word, "letters", 0.5)


def _is_function_word(word: str, latin: str) -> bool:
    return word in FUNCTION_WORDS["english"] or word in FUNCTION_WORDS.get(language_of(word, latin), ())
