"""How much a short text, such as a link and its sentence, has to do with the question."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from reader._ranking import terms
from reader._ranking.across_pages import is_about_history
from reader._ranking.languages import latin_language
from reader._ranking.query import ParsedQuery
from reader._ranking.related import related_words

ConceptMatches = Mapping[int, float]
"""The question's concepts that a text has, by position, each with how surely."""

_RELATED = 0.5
_PREFIX_LENGTH = 3


class Relevance:
    def __init__(self, question: str, declared_language: str | None) -> None:
        self._language = latin_language(terms.words(terms.normal(question).lower()), declared_language)
        query = ParsedQuery(question, self._language)
        self.concepts = [concept for concept in query.concepts if concept.weight >= 0.5]
        self.is_about_history = is_about_history(query)
        self._by_stem: defaultdict[str, dict[int, float]] = defaultdict(dict)
        self._letters = [(at, c.text) for at, c in enumerate(self.concepts) if c.kind == "letters"]
        for at, concept in enumerate(self.concepts):
            stem = concept.text if concept.kind == "phrase" else terms.stem(concept.text, self._language)
            for related in related_words(self._language).get(stem, ()):
                self._by_stem[related][at] = _RELATED
            self._by_stem[stem][at] = 1.0
        self._prefixes = {stem[:_PREFIX_LENGTH] for stem in self._by_stem}
        self._by_word: dict[str, ConceptMatches] = {}
        self._texts = 0
        self._frequencies: Counter[int] = Counter()

    def in_word(self, word: str) -> ConceptMatches:
        if word not in self._by_word:
            pieces = terms.pieces(word)
            forms = {form for form in (*pieces, "".join(pieces)) if self._may_match(form)}
            stems = {terms.stem(form, self._language) for form in forms} | forms
            self._by_word[word] = strongest(*(self._by_stem.get(stem, {}) for stem in stems)) if forms else {}
        return self._by_word[word]

    def in_vocabulary(self, words_from: Callable[[str], Iterable[str]]) -> Iterator[tuple[str, ConceptMatches]]:
        """The words that have any concept, given a way to list those with a certain opening."""
        for word in {word for prefix in self._prefixes for word in words_from(prefix)}:
            if found := self.in_word(word):
                yield word, found
        yield from ((letters, {at: 1.0}) for at, letters in self._letters)

    def _may_match(self, form: str) -> bool:
        """Stemming is slow, and leaves the opening of a word alone."""
        return (
            not form.isascii()
            or form[:_PREFIX_LENGTH] in self._prefixes
            or form[: _PREFIX_LENGTH - 1] in self._prefixes
        )

    def in_text(self, text: str) -> tuple[ConceptMatches, int]:
        """What `text` has, and its length in words. Each text counts towards the rarity of the concepts."""
        text = terms.normal(text)
        words = terms.words(text)
        letters = {at: 1.0 for at, letters in self._letters if letters in text}
        found = strongest(letters, *filter(None, map(self.in_word, words)))
        self._texts += 1
        self._frequencies.update(at for at, confidence in found.items() if confidence == 1)
        return found, len(words)

    def weights(self, frequencies: Mapping[int, int] | None = None, total: int = 0) -> list[float]:
        """Each concept's worth, by its rarity among `total` texts. Those of the question's words add up to one."""
        frequencies, total = frequencies or self._frequencies, total or self._texts
        weights = [
            concept.weight * math.log(1 + (total + 1) / (frequencies.get(at, 0) + 1 + total / 2000))
            for at, concept in enumerate(self.concepts)
        ]
        whole = sum(w for w, concept in zip(weights, self.concepts, strict=True) if concept.kind in ("word", "letters"))
        return [weight / (whole or 1) for weight in weights]


def strongest(*findings: ConceptMatches) -> dict[int, float]:
    merged: dict[int, float] = {}
    for found in findings:
        for at, confidence in found.items():
            merged[at] = max(confidence, merged.get(at, 0))
    return merged
