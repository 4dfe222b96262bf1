"""Gathers a page's characters into words and lines, with their places and styles."""

import ctypes
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from extractors._formats.pdf.objects import address_of
from extractors._formats.pdf.page import UNTAGGED, Line, Word, stretches_of, with_fixed_pitch
from extractors._markup import as_exponent, is_exponent

REPAIRS = {
    **dict.fromkeys([*range(32), *range(127, 160), 0xFFFF]),
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
    0xFFFE: "-",
    0xAD: "-",
    0x2011: "-",  # XeTeX's fonts name every hyphen as the non-breaking one.
    0x2DC: "~",
}

Spellings = dict[tuple[str, int], str]
"""How each word of a file is written, by its characters and width, so that each is examined once."""

_Span = tuple[int, int]

_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")  # U+FFFE stands for a hyphen and the line break after it.
_WORD = re.compile(r"\S+")
_MONOSPACED = re.compile(
    rb"""mono(?!type) | courier | consol | typewriter | menlo | monaco | code | nimbusmon
       | (?:cm|sf|ec|tx|t1x) [a-z]{0,2} tt  # TeX's typewriter fonts""",
    re.VERBOSE,
)
_BOLD = re.compile(
    rb"""bold | black | heavy | demi | medi\b | medi(?=ital)
       | (?:cm|sf|ec) (?:ss)? bx | cmb\d  # TeX's bold fonts""",
    re.VERBOSE,
)
_OPTION_DASH = re.compile(r"−(?=−|[a-zA-Z])|(?<=−)−")  # Manuals set `--flag` with minus signs.
_CLOSING_MARKS = frozenset([",", ".", ";", ":", ")", "),", ")."])
_FIXED_PITCH = 1
_LEFT, _TOP, _RIGHT, _BOTTOM = range(4)  # The fields of FS_RECTF.
_ENDS = ((_LEFT, _RIGHT), (_BOTTOM, _TOP), (_RIGHT, _LEFT), (_TOP, _BOTTOM))  # Of a word, by its quarter turns.
_NARROWEST_SPACE = 0.13


class _Font(NamedTuple):
    bold: bool
    monospaced: bool


@lru_cache(maxsize=512)
def _font_named(name: bytes, flags: int) -> _Font:
    name = name.rpartition(b"+")[2].lower().replace(b"unicode", b"")
    return _Font(bool(_BOLD.search(name)), bool(flags & _FIXED_PITCH or _MONOSPACED.search(name)))


class Characters:
    """One page's text. A call into PDFium costs microseconds, so only the ends of words are measured."""

    def __init__(self, handle: Any, spellings: Spellings, marks: dict[int, int]) -> None:
        self.handle, self.spellings, self.marks = handle, spellings, marks
        box, self.matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self.box, self.edges = ctypes.byref(box), memoryview(box).cast("B").cast("f")
        self.x, self.y, self.flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
        self.font_name = ctypes.create_string_buffer(256)
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(handle, 0, count, units) - 1
        self.text = bytes(units)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
        if len(self.text) != count:
            # The bulk call skips some characters and joins others, so its offsets are not PDFium's indices.
            self.text = "".join(self._character(index) for index in range(count))

    def lines(self) -> Iterator[Line]:
        spans: list[_Span] = []
        for match in _LINE.finditer(self.text):
            following = [word.span() for word in _WORD.finditer(self.text, *match.span())]
            if spans and following and not self._adjoins(spans[-1][1] - 1, following[0][0]):
                yield from self._line(spans)
                spans = []
            spans += following
        if spans:
            yield from self._line(spans)

    def _adjoins(self, last: int, first: int) -> bool:
        """PDFium also ends a line where a character is raised or lowered."""
        pdfium.FPDFText_GetLooseCharBox(self.handle, last, self.box)
        right, top, bottom = self.edges[_RIGHT], self.edges[_TOP], self.edges[_BOTTOM]
        pdfium.FPDFText_GetLooseCharBox(self.handle, first, self.box)
        shared_height = min(top, self.edges[_TOP]) - max(bottom, self.edges[_BOTTOM])
        least_height = min(top - bottom, self.edges[_TOP] - self.edges[_BOTTOM])
        return bool(shared_height > 0.4 * least_height and -1 < self.edges[_LEFT] - right < 0.6 * least_height)

    def _character(self, index: int) -> str:
        point = pdfium.FPDFText_GetUnicode(self.handle, index)
        return "\ufffe" if point == 2 else chr(point) if point <= 0x10FFFF else "\ufffd"

    def _line(self, spans: list[_Span], *, whole: bool = True) -> Iterator[Line]:
        sample = sum(max(spans, key=lambda span: span[1] - span[0])) // 2
        size, matrix = self._size(sample), self.matrix
        pdfium.FPDFText_GetCharOrigin(self.handle, sample, self.x, self.y)
        # Nobody can read microscopic text.
        if size < 1.5 or not math.isfinite(size + self.x.value + self.y.value + matrix.a + matrix.b):
            return
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        y = (-self.y.value, self.x.value, self.y.value, -self.x.value)[turn]
        spans, words = self._place(spans, turn, size)
        if not words:
            return
        if whole and (breaks := self._missed_breaks(spans, words, turn, size)):
            for start, end in pairwise([0, *breaks, len(spans)]):
                yield from self._line(spans[start:end], whole=False)
            return
        line = Line(words, stretches_of(words, size), y, round(size, 1), turn=turn)
        line.bold, monospaced = self._shared_font(sample, spans)
        if monospaced or _has_fixed_pitch(words):
            line.code = with_fixed_pitch(words)
        if len(words) > 1 and words[0].text.isdecimal() and self._font(spans[1][0]).monospaced:
            number, code = spans[0][0], spans[1][0]
            is_fainter = self._size(number) < 0.92 * self._size(code) or self._colour(number) != self._colour(code)
            line.numbered = is_fainter and (not monospaced or words[1].left - words[0].right > 0.7 * size)
            line.code_after_number = self._shared_font(code, spans[1:]).monospaced
        yield line

    def _place(self, spans: list[_Span], turn: int, size: float) -> tuple[list[_Span], list[Word]]:
        """The words that have a place and some text, and the span of each."""
        handle, box, edges, measure = self.handle, self.box, self.edges, pdfium.FPDFText_GetLooseCharBox
        (near, far), sign = _ENDS[turn], -1 if turn > 1 else 1
        # Most lines are one piece of marked content, so their words need not be asked one by one.
        mark = self._mark(spans[0][0]) if self.marks else UNTAGGED
        marks_vary = bool(self.marks) and mark != self._mark(spans[-1][0])
        placed: list[_Span] = []
        words: list[Word] = []
        for start, end in spans:
            measure(handle, start, box)
            left = edges[near]
            measure(handle, end - 1, box)
            right = edges[far]
            if not -1e6 < right - left < 1e6:
                continue
            key = self.text[start:end], int(right - left)
            if (text := self.spellings.get(key)) is None:
                text = self.spellings[key] = repaired(key[0] if turn else self._spell(start, end, size))
            touches = words and -1 < left - words[-1].right < 0.15 * size and not turn
            if touches and self._is_exponent(text, start, placed[-1][0]):
                words[-1] = words[-1]._replace(right=right, text=f"{words[-1].text}^{text}")
            elif touches and text in _CLOSING_MARKS:
                words[-1] = words[-1]._replace(right=right, text=words[-1].text + text)
            elif text:
                placed.append((start, end))
                words.append(Word(sign * left, sign * right, text, self._mark(start) if marks_vary else mark))
        return placed, words

    def _missed_breaks(self, spans: list[_Span], words: list[Word], turn: int, size: float) -> list[int]:
        """PDFium runs lines together when they are less than a line apart, as those of two columns may be."""
        jumps = [at for at in range(1, len(words)) if not -size < words[at].left - words[at - 1].right < 0.8 * size]
        return [
            at for at in jumps if abs(self._baseline(spans[at][0], turn) - self._baseline(spans[at - 1][0], turn)) > 4
        ]

    def _spell(self, start: int, end: int, size: float) -> str:
        """PDFium misses the spaces that letter spacing makes, and joins an exponent to its base."""
        text = self.text[start:end]
        if not 1 < len(text) <= 200 or max(text) > "\u2fff":
            return text
        edges, gaps, bottoms, right = self.edges, [], [], math.inf
        handle, box, measure = self.handle, self.box, pdfium.FPDFText_GetLooseCharBox
        for index in range(start, end):
            measure(handle, index, box)
            gaps.append(edges[_LEFT] - right > _NARROWEST_SPACE * size)
            bottoms.append(edges[_BOTTOM])
            right = edges[_RIGHT]
        letters = list(text)
        if max(bottoms) - min(bottoms) > 0.2 * size:
            self._mark_raised(letters, start, size)
        if any(gaps) and not (all(gaps[1:]) and len(text) > 2 and text.isalpha()):
            letters = [f" {letter}" if gap else letter for letter, gap in zip(letters, gaps, strict=True)]
        return "".join(letters)

    def _mark_raised(self, letters: list[str], start: int, size: float) -> None:
        indices, base = range(len(letters)), self._baseline(start, 0)
        for is_raised, group in groupby(indices, lambda at: self._baseline(start + at, 0) - base > 0.2 * size):
            run = list(group)
            first, last = run[0], run[-1]
            if is_raised and self._is_exponent("".join(letters[first : last + 1]), start + first, start):
                marked = as_exponent("".join(letters[first : last + 1]), "".join(letters[last + 1 : last + 2]))
                letters[first : last + 1] = [marked, *[""] * (last - first)]

    def _is_exponent(self, text: str, index: int, base: int) -> bool:
        """Whether `text`, which starts at `index`, is raised and small beside the character at `base`."""
        if not is_exponent(text):
            return False
        size = self._size(base)
        return self._size(index) < 0.9 * size and self._baseline(index, 0) - self._baseline(base, 0) > 0.2 * size

    def _shared_font(self, sample: int, spans: list[_Span]) -> _Font:
        """The traits that every word has."""
        bold, monospaced = self._font(sample)
        for start, _ in spans:
            if not (bold or monospaced):
                break
            font = self._font(start)
            bold, monospaced = bold and font.bold, monospaced and font.monospaced
        return _Font(bold, monospaced)

    def _font(self, index: int) -> _Font:
        self.font_name.value = b""
        pdfium.FPDFText_GetFontInfo(self.handle, index, self.font_name, len(self.font_name), self.flags)
        return _font_named(self.font_name.value, self.flags.value)

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self.handle, index, self.matrix)
        return float(abs(pdfium.FPDFText_GetFontSize(self.handle, index)) * math.hypot(self.matrix.c, self.matrix.d))

    def _colour(self, index: int) -> list[int]:
        channels = [ctypes.c_uint() for _ in "rgba"]
        pdfium.FPDFText_GetFillColor(self.handle, index, *channels)
        return [channel.value for channel in channels]

    def _baseline(self, index: int, turn: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return self.x.value if turn % 2 else self.y.value

    def _mark(self, index: int) -> int:
        return self.marks.get(address_of(pdfium.FPDFText_GetTextObject(self.handle, index)), UNTAGGED)


def repaired(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(REPAIRS)
    return _OPTION_DASH.sub("-", word)


def _has_fixed_pitch(words: list[Word]) -> bool:
    """For fonts whose names say nothing: different words of letters take the same room for each letter."""
    pitch = (words[0].right - words[0].left) / len(words[0].text)
    return (
        all(abs(right - left - pitch * len(text)) < 0.01 * pitch * len(text) for left, right, text, _ in words)
        and len({word.text for word in words if word.text.isascii() and word.text.islower()}) >= 3
    )
