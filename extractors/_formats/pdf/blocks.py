"""Gathers a page's lines into headings, paragraphs, list items, code and tables, and writes them as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from extractors._formats.pdf.layout import Body
from extractors._formats.pdf.page import CellLines, Line, PdfPage, pitch_of
from extractors._formats.pdf.signs import BULLET, ITEM, LEADER
from extractors._formats.writing import escape_block, fence, pipe_table

_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SENTENCE_END = re.compile(r"[.!?:](?: |$)|。")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_TYPEWRITER = str.maketrans("’‘”“−ˆ∗", '\'`""-^*')  # The glyphs with which TeX and troff draw ASCII in code.
_CLOSERS = ".!?:。"


@dataclass(slots=True)
class PdfBlock:
    kind: str
    text: str
    lines: list[Line]


class Hyphens:
    """Tells a hyphen that only breaks a word from one that belongs to it, by the document's own spelling."""

    def __init__(self, pages: list[PdfPage]) -> None:
        whole: set[str] = set()
        broken = False
        for line in (line for page in pages for line in page.lines):
            words = line.text.lower().split()[broken:]
            broken = line.text.endswith("-")
            whole.update(words[: len(words) - broken])
        self.words = set(_WORDS.findall(" ".join(whole)))

    def join(self, before: str, after: str) -> str:
        return "".join((*self.glue(before, after), after))

    def glue(self, before: str, after: str) -> tuple[str, str]:
        """`before` as it should end, and what goes between it and the next line."""
        if _UNSPACED.match(before[-1]) and _UNSPACED.match(after):
            return before, ""
        if before[-1] not in "-‐" or not before[-2:-1].isalnum():
            return before, "" if before[-1] in "/_—" and before[-2:-1].strip() else " "
        last, first = before[:-1].rpartition(" ")[2].lstrip("(\"'“‘["), _WORDS.match(after)
        if not first or not last.isalpha():
            return before, ""
        head, tail = last.lower(), first[0].lower()
        if head + tail in self.words:
            return before[:-1], ""
        compound = f"{head}-{tail}" in self.words or "-" in tail or (after[0].isupper() and not last.isupper())
        both_words = min(len(head), len(tail)) > 3 and head in self.words and tail in self.words
        return (before, "") if compound or both_words else (before[:-1], "")


def gather(lines: list[Line], body: Body, hyphens: Hyphens) -> list[PdfBlock]:
    blocks: list[PdfBlock] = []
    for run in _runs(lines, body):
        first = run[0]
        if first.rows:
            rows = [[_cell_text(cell, hyphens) for cell in row] for row in first.rows]
            blocks.append(PdfBlock("table", pipe_table(rows), run))
        elif first.level:
            blocks.append(PdfBlock("heading", f"{'#' * min(first.level, 6)} {first.text}", run))
        elif first.code and not (body.monospaced and _is_prose(run)):
            blocks.append(PdfBlock("code", _code(run, min(line.left for line in run)), run))
        else:
            for block in _paragraphs(run, hyphens):
                if blocks and block.lines[0].y < blocks[-1].lines[-1].y and _runs_on(blocks[-1], block):
                    blocks[-1].text = hyphens.join(blocks[-1].text, block.text)
                    blocks[-1].lines += block.lines
                else:
                    blocks.append(block)
    return blocks


def finish_sentence(before: list[PdfBlock], after: list[PdfBlock], hyphens: Hyphens) -> None:
    """Move the end of a sentence that a page break cuts back to its start, so that it can be found whole."""
    if not after:
        return
    # Footnotes stand between the two halves.
    last = next((block for block in reversed(before) if block.lines[0].size > 0.95 * after[0].lines[0].size), None)
    if last and _runs_on(last, after[0]) and (end := _SENTENCE_END.search(after[0].text)):
        last.text = "".join((*hyphens.glue(last.text, after[0].text), after[0].text[: end.end()].rstrip()))
        after[0].text = after[0].text[end.end() :]
        if not after[0].text:
            del after[0]


def continue_listing(before: list[PdfBlock], after: list[PdfBlock]) -> None:
    """Indent the rest of a listing that a page break cuts as its start is indented."""
    if not (before and after and before[-1].kind == after[0].kind == "code"):
        return
    # Facing pages have different margins.
    margins = [
        min((block.lines[0].left for block in page if block.kind == "text"), default=None) for page in (before, after)
    ]
    shift = margins[1] - margins[0] if margins[0] is not None and margins[1] is not None else 0.0
    first, rest = before[-1].lines, after[0].lines
    margin = min(line.left for line in first) + shift
    depth = (min(line.left for line in rest) - margin) / pitch_of(rest[0].words)
    if first[-1].size == rest[0].size and 0.5 < depth < 32 and abs(depth - round(depth)) < 0.2:
        after[0].text = _code(rest, margin)


def write(blocks: list[PdfBlock]) -> str:
    written = []
    for index, block in enumerate(blocks):
        if index:
            written.append("\n" if block.kind == blocks[index - 1].kind == "item" else "\n\n")
        if block.kind == "item":
            bullet = BULLET.match(block.text)
            text = f"- {escape_block(block.text[bullet.end() :])}" if bullet else escape_block(block.text)
            written.append(text.replace("\n", "\n  "))
        else:
            written.append(escape_block(block.text) if block.kind == "text" else block.text)
    return "".join(written)


def _runs_on(before: PdfBlock, after: PdfBlock) -> bool:
    """Whether a paragraph goes on in the next column or on the next page."""
    return (
        before.kind in ("text", "item")
        and after.kind == "text"
        and len(before.lines[-1].text) > 25
        and before.text[-1] not in _CLOSERS
        and after.text[0].islower()
        and abs(before.lines[-1].size - after.lines[0].size) < 0.6
    )


def _runs(lines: list[Line], body: Body) -> Iterator[list[Line]]:
    """Lines of one kind that follow each other closely."""
    run: list[Line] = []
    margin = 0.0
    for line in lines:
        if run and not _follows(run, line, body, margin):
            yield run
            run = []
        margin = max(margin, line.right) if run else line.right
        run.append(line)
    if run:
        yield run


def _follows(run: list[Line], line: Line, body: Body, margin: float) -> bool:
    last, size = run[-1], max(run[-1].size, line.size)
    step = (line.y - last.y) / size
    if last.level or line.level or last.rows or line.rows or last.turn != line.turn or step < -0.7:
        return False
    if last.blanks_above is not None and line.blanks_above is not None:
        return step < 8 + 2 * line.blanks_above
    if run[0].code and line.code:
        if step > 1.17 * body.leading and line.left < run[0].left - 3 * size:
            return False  # The next term of a reference, after an example.
        return step < (1.25 if body.monospaced and _is_prose([last]) else 2.6) * body.leading
    if not (line.code or last.code) and step < 2.3 and _is_loosely_set(run, line):
        return True
    if step > 1.17 * body.leading:
        return False
    if run[0].code:
        return False
    if line.code:
        # An address or a command that fills the last line of a sentence is not a listing.
        wrapped = last.right + (line.stretches[0].right - line.left) > margin and len(last.text) > 40
        return wrapped and line.left < last.left + 0.5 * size and last.text[-1] != ":" and not last.code
    return abs(last.size - line.size) < 0.15 * size or min(len(last.text), len(line.text)) < 4


def _is_loosely_set(run: list[Line], line: Line) -> bool:
    """An abstract or a quotation may have a leading of its own, which a sentence that runs on reveals."""
    last = run[-1]
    if last.size != line.size or abs(last.left - line.left) > 1 or len(last.text) < 45 or len(last.stretches) > 1:
        return False
    if len(run) > 1:
        return abs(line.y - 2 * last.y + run[-2].y) < 0.5
    return last.text[-1] not in _CLOSERS and line.text[0].islower()


def _is_prose(run: list[Line]) -> bool:
    text = "".join(line.code for line in run)
    symbols = sum(map(text.count, "{}[]()=;<>|_$#/"))
    return len(text) > 40 and symbols * 50 < len(text) and "   " not in text


def _code(run: list[Line], margin: float) -> str:
    longest = max(run, key=lambda line: len(line.code))
    pitch = pitch_of(longest.words)
    steps = [below.y - above.y for above, below in pairwise(run)]
    leading = min([step for step in steps if step > 0.8 * longest.size] + [1.5 * longest.size])
    rows: list[str] = []
    for step, line in zip([0.0, *steps], run, strict=True):
        blanks = int(step > 1.45 * leading) if line.blanks_above is None else line.blanks_above
        rows += [""] * (blanks if rows else 0)
        rows.append(" " * min(round((line.left - margin) / pitch), 120) + line.code)
    return fence("\n".join(rows).translate(_TYPEWRITER))


def _cell_text(lines: CellLines, hyphens: Hyphens) -> str:
    text = lines[0] if lines else ""
    for line in lines[1:]:
        text = f"{text}\n{line}" if ITEM.match(line) and not text.endswith("-") else hyphens.join(text, line)
    return text


def _paragraphs(lines: list[Line], hyphens: Hyphens) -> Iterator[PdfBlock]:
    margin = max(line.right for line in lines)
    parts: list[str] = []
    own: list[Line] = []
    for line in lines:
        text = LEADER.sub(" … ", line.text).strip()
        joint = _joint(own, line, margin) if own else ""
        if joint == " ":
            parts[-1], joint = hyphens.glue(parts[-1], text)
        elif not joint and own:
            yield _paragraph(parts, own)
            parts, own = [], []
        parts += joint, text
        own.append(line)
    if own:
        yield _paragraph(parts, own)


def _paragraph(parts: list[str], lines: list[Line]) -> PdfBlock:
    text = "".join(parts)
    return PdfBlock("item" if ITEM.match(text) else "text", text, lines)


def _has_wide_gap(line: Line) -> bool:
    return any(cell.left - before.right > 1.5 * line.size for before, cell in pairwise(line.stretches))


def _joint(paragraph: list[Line], line: Line, margin: float) -> str:
    """What joins `line` to the paragraph: a space, a line break, or nothing if it starts another."""
    last, before, text = paragraph[-1], paragraph[-1].text, line.text
    if abs(line.y - last.y) < 0.7 * max(line.size, last.size):
        return " "  # A raised or lowered character has split the line.
    first_word = (line.right - line.left) * (len(text.partition(" ")[0]) + 2) / len(text)
    full = last.right + first_word + line.size > margin and len(before) > 25
    closed = before[-1] in _CLOSERS
    if ITEM.match(text) and (not full or closed or not text[0].isascii() or ITEM.match(paragraph[0].text)):
        return ""
    if LEADER.search(before) or (_has_wide_gap(line) and any(map(_has_wide_gap, paragraph[-3:]))):
        return "\n"
    indent = (line.left - last.left) / line.size
    if closed and not text[0].islower() and (not full or (indent > 0.7 and len(paragraph) > 1) or indent < -4):
        return ""
    if closed and indent < -0.7 and len(paragraph) > 1:
        return ""
    broken = before[-1] == "-" and before[-2:-1].isalpha()
    return " " if full or (text[0].islower() and (broken or len(before) > 40) and abs(indent) < 2.5) else "\n"
