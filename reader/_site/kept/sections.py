"""A page as the index sees it: sections, each with its terms, and fingerprints that tell repeated text."""

import re
import zlib
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from extractors import Document
from reader._markdown.blocks import Block, Part, Structure
from reader._markdown.inline import searchable
from reader._ranking import terms
from reader._ranking.languages import latin_language

_SECTION_CHARS = 1_200
_TITLE_CHARS = 300
_LANGUAGE_SAMPLE_CHARS = 20_000
_NOT_A_WORD = re.compile(r"\W+")
_ONLY_A_LINK = re.compile(r"\W*(?:\d+\.\s+)?\[[^\n]*\]\W*")
_NUMBERING = re.compile(r"\W*(?:\w+\s)?[\dA-Z]{1,3}(?:\.\d+)*\.\s")


class Section(NamedTuple):
    start: int
    title: str
    above: str
    """The titles that it stands under."""
    body: str


class SectionedPage:
    def __init__(self, document: Document) -> None:
        self._structure = Structure(document.markdown, document.verbatim, document.notation)
        self._title = document.title or ""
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
        for part in (self._structure.root, *self._structure.parts):
            title = part.title[:_TITLE_CHARS] if part.parent else self._title
            above = " ".join(each.title[:_TITLE_CHARS] for each in part.lineage()[:-1][-3:]) or self._title
            if part.parent and part not in with_text and not repeated:
                yield Section(part.start, title, above, "")
            yield from (Section(start, title, above, body) for start, body in _in_stretches(by_part.get(part, [])))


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
    found = [stem for word in terms.words(text) for stem in _stems(word, language)]
    for run in () if text.isascii() else terms.UNSPACED_RUN.findall(text):
        found += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return found


@lru_cache(maxsize=50_000)
def _stems(word: str, language: str) -> tuple[str, ...]:
    pieces = terms.pieces(word)
    return tuple(terms.stem(piece, language) for piece in ([*pieces, "".join(pieces)] if len(pieces) > 1 else pieces))


def _fingerprint(text: str) -> int:
    return zlib.crc32(_NOT_A_WORD.sub("", text).encode(errors="replace"))


def _heading_fingerprint(title: str) -> int:
    """A book numbers its chapters, and their own pages may not."""
    numbering = _NUMBERING.match(title)
    return _fingerprint(title[numbering.end() if numbering else 0 :].lower())
