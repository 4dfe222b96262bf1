"""Reads scanned pages with Tesseract, where it is installed."""

import math
import os
import shutil
import subprocess
from contextlib import closing
from functools import cache
from itertools import groupby
from statistics import fmean, median
from typing import Any, NamedTuple

from extractors._formats.pdf.page import Line, Word, stretches_of

MAX_RECOGNISED_PAGES = 200
SECONDS_FOR_A_PAGE = 60.0
HOW_TO_INSTALL = "Install Tesseract (`apt install tesseract-ocr` or `brew install tesseract`) to have scans read."

_DOTS_PER_POINT = 200 / 72
_MOST_PIXELS = 12_000_000
_MOST_LANGUAGES = 3
_LEAST_CONFIDENCE = 60
"""Of 100. Below it, a page is a photograph, or in a script that the installed languages do not have."""


class Scan(NamedTuple):
    picture: bytes
    """As a PGM file."""
    scale: float


class _RecognisedWord(NamedTuple):
    line: tuple[str, ...]
    word: Word
    bottom: float
    confidence: float


def has_tesseract() -> bool:
    return shutil.which("tesseract") is not None


def draw_scan(page: Any) -> Scan:
    scale = min(_DOTS_PER_POINT, math.sqrt(_MOST_PIXELS / max(math.prod(page.get_size()), 1)))
    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
        pixels, width, stride = bytes(bitmap.buffer), bitmap.width, bitmap.stride
        rows = [pixels[start : start + width] for start in range(0, len(pixels), stride)]
    return Scan(b"".join([f"P5 {width} {len(rows)} 255\n".encode(), *rows]), scale)


def recognise(scan: Scan, seconds: float) -> list[Line]:
    """The page's lines; none if they are not legible. Raises TimeoutError."""
    options = ["--dpi", str(round(scan.scale * 72)), "-l", _languages(), "-c", "tessedit_create_tsv=1"]
    table = _tesseract(["stdin", "stdout", *options], scan.picture, min(seconds, SECONDS_FOR_A_PAGE))
    words, heights = [], {}
    for row in table.splitlines()[1:]:
        fields = row.split("\t")
        if len(fields) != 12:
            continue
        line, text = tuple(fields[2:5]), fields[11].strip()
        left, upper, width, height = (int(field) / scan.scale for field in fields[6:10])
        if text:
            words.append(_RecognisedWord(line, Word(left, left + width, text), upper + height, float(fields[10])))
        elif fields[0] == "4":
            heights[line] = height
    if not words or fmean(word.confidence for word in words) < _LEAST_CONFIDENCE:
        return []
    usual = median(heights[word.line] for word in words)
    return [_line(list(group), heights[line], usual) for line, group in groupby(words, lambda word: word.line)]


def _line(recognised: list[_RecognisedWord], height: float, usual_height: float) -> Line:
    # A line's box follows its tallest letters, so only a marked difference tells of another size of type.
    size = max(round(height if height > 1.3 * usual_height else usual_height), 2)
    words = [each.word for each in recognised]
    return Line(words, stretches_of(words, size), median(each.bottom for each in recognised), size)


@cache
def _languages() -> str:
    """Each further language slows it down, so English is joined only by a few that were installed on purpose."""
    installed = [name for name in _tesseract(["--list-langs"], b"", 10).splitlines()[1:] if name != "osd"]
    return "+".join(installed) if 0 < len(installed) <= _MOST_LANGUAGES else "eng"


def _tesseract(arguments: list[str], picture: bytes, seconds: float) -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            timeout=seconds,
            # Its threads gain little, and would take the cores of other pages.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.stdout.decode(errors="replace")
