"""A page as the index sees it: sections, each with its terms, and fingerprints that tell repeated text."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Set
from typing import NamedTuple

from extractors import Document
from reader._markdown.blocks import Block, Part, Structure
from reader._markdown.inline import searchable
from reader._markdown.titles import is_entry
from reader._ranking import terms
from reader._ranking.across_pages import (
    IN_PAGE_NAME,
    IN_TITLE_ABOVE,
    WEIGHTS,
    brevity_of,
    is_history,
    page_name_pieces,
    share_of_symbols,
)
from reader._ranking.languages import latin_language
from reader._ranking.query import run_together, short_names

HISTORY = "a list of changes"
"""The mark of the sections of release notes."""
STEPS_OF_PRESENCE = 25
"""A term's presence in a section is stored in a byte, with this many steps to one."""

_SECTION_CHARS = 1_200
_USUAL_CHARS, _LENGTH_BIAS = 300, 0.5
_IN_TITLE = 2.0
_FIRST_OF_PART = 0.5
_SYMBOLS_SHARE = 0.5
"""A section's best sentence has fewer than the whole of it."""
_LANGUAGE_SAMPLE_CHARS = 20_000
_NOT_A_WORD = re.compile(r"\W+")
_ONLY_A_LINK = re.compile(r"\W*(?:\d+\.\s+)?\[[^\n]*\]\W*")
_NUMBERING = re.compile(r"\W*(?:\w+\s)?[\dA-Z]{1,3}(?:\.\d+)*\.\s")


class Section(NamedTuple):
    start: int
    own_terms: Set[str]
    """Those in its text or its title."""
    presences: Mapping[str, float]
    """How far it is about each term: by its own, by the titles above it and by its page's name."""
    prior: float
    """What the ranker will make of its kind of text."""


class SectionedPage:
    def __init__(self, document: Document, url: str) -> None:
        self._structure = Structure(document.markdown, document.verbatim, document.notation)
        self._title, self._url = document.title or "", url
        text = document.markdown
        self._texts = [
            (block, terms.normal(searchable(text[block.start : block.end])))
            for block in self._structure.blocks
            if block.kind not in ("heading", "term")
        ]
        sample = terms.words(terms.normal(searchable(text[:_LANGUAGE_SAMPLE_CHARS])).lower())
        self.language = latin_language(sample, document.language)
        self.fingerprints = [_fingerprint(text) for _, text in self._texts]
        """One for each block that is no title."""
        self.headings = [_heading_fingerprint(part.title) for part in self._structure.parts if not part.is_definition]
        self.headings = self.headings or [_heading_fingerprint(self._title)]

    def sections(self, repeated: Container[int]) -> Iterator[Section]:
        """Without the blocks whose fingerprints are `repeated`, nor the entries of tables of contents."""
        by_part: defaultdict[Part, list[tuple[Block, str]]] = defaultdict(list)
        with_text = {block.part for block, _ in self._texts}
        for (block, text), fingerprint in zip(self._texts, self.fingerprints, strict=True):
            if fingerprint not in repeated and not (block.kind == "item" and _ONLY_A_LINK.fullmatch(text)):
                by_part[block.part].append((block, text))
        name = self._terms(" ".join(page_name_pieces(self._title, self._url)))
        of_page = dict.fromkeys(name, IN_PAGE_NAME) | dict.fromkeys(_marks_of(self._url), 1.0)
        for part in (self._structure.root, *self._structure.parts):
            stretches = list(_in_stretches(by_part.get(part, [])))
            if part.parent and part not in with_text and not repeated:
                stretches = [(part.start, "")]
            yield from self._sections_of(part, stretches, of_page) if stretches else ()

    def _sections_of(
        self, part: Part, stretches: list[tuple[int, str]], of_page: Mapping[str, float]
    ) -> Iterator[Section]:
        title, around = set(self._terms(part.title)), defaultdict(float, of_page)
        for term in set(self._terms(" ".join(each.title for each in part.lineage()[-4:-1]))):
            around[term] += IN_TITLE_ABOVE
        for term in title:
            around[term] += _IN_TITLE * brevity_of(part.title)
        names = {name_term(run_together(name)): 1.0 for name in short_names(part)} if part.parent else {}
        for at, (start, body) in enumerate(stretches):
            counts, presences = Counter(self._terms(body)), {**around, **({} if at else names)}
            length = 1 - _LENGTH_BIAS + _LENGTH_BIAS * max(len(body) / _USUAL_CHARS, 0.4)
            for term, count in counts.items():
                presences[term] = presences.get(term, 0) + count / length
            prior = WEIGHTS.in_entry * is_entry(part) + WEIGHTS.symbols * _SYMBOLS_SHARE * share_of_symbols(body)
            yield Section(start, title | counts.keys(), presences, prior + (0 if at else _FIRST_OF_PART))

    def _terms(self, text: str) -> list[str]:
        return index_terms(terms.normal(text), self.language)


def name_term(name: str) -> str:
    """The mark of an entry that has this name. No word has a space, so no mark can be taken for one."""
    return f"named {name}"


def _marks_of(url: str) -> Iterator[str]:
    """The address of each folder that the page is in, and what kind of page it is."""
    steps = url.partition("?")[0].split("/")
    yield from ("/".join(steps[:depth]) + "/" for depth in range(4, len(steps)))
    if is_history(url):
        yield HISTORY


def _in_stretches(blocks: list[tuple[Block, str]]) -> Iterator[tuple[int, str]]:
    """Runs of short blocks, and pieces of long ones, so that a match is not lost in a long section."""
    start, lines, size = 0, list[str](), 0
    for block, text in blocks:
        for line in text.splitlines() if len(text) > _SECTION_CHARS else [text]:
            if size and size + len(line) > _SECTION_CHARS:
                yield start, "\n".join(lines)
                lines, size = [], 0
            start = start if lines else block.start
            lines.append(line)
            size += len(line)
    if lines:
        yield start, "\n".join(lines)


def index_terms(text: str, language: str) -> list[str]:
    """What the ranker can match in `text`: stems of words and of identifiers' pieces, and unspaced letters."""
    found = [stem for word in terms.words(text) for _, stem in terms.forms(word, language)]
    for run in () if text.isascii() else terms.UNSPACED_RUN.findall(text):
        found += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return found


def _fingerprint(text: str) -> int:
    return zlib.crc32(_NOT_A_WORD.sub("", text).encode(errors="replace"))


def _heading_fingerprint(title: str) -> int:
    """A book numbers its chapters, and their own pages may not."""
    numbering = _NUMBERING.match(title)
    return _fingerprint(title[numbering.end() if numbering else 0 :].lower())
