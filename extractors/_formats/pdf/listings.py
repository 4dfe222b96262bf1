"""Finds the listings whose lines are numbered, and takes the numbers out of the code."""

import re

from extractors._formats.pdf.page import Line, PdfPage, with_fixed_pitch

_LONGEST_WRAP = 12
"""The most unnumbered lines that can continue a numbered one."""
_BREAKS_WITHOUT_SPACE = re.compile(r"(?: \S[/.\-_=] | [(\[] ) \n | \n [)\],.]", re.VERBOSE)


def read_numbered_listings(page: PdfPage) -> None:
    dropped: set[Line] = set()
    for start, end in _sequences(page.lines):
        dropped |= _unnumber(page.lines[start:end])
    if dropped:
        page.lines = [line for line in page.lines if line not in dropped]


def _number(line: Line) -> int | None:
    first = line.words[0].text
    return int(first) if first.isdecimal() and len(first) < 6 else None


def _sequences(lines: list[Line]) -> list[tuple[int, int]]:
    """The start and end of each run of lines that count upwards in one margin, with the lines that they wrap to."""
    found, start = [], 0
    while start < len(lines):
        end = start + 1
        if (number := _number(lines[start])) is not None:
            last = start
            for index in range(start + 1, len(lines)):
                line = lines[index]
                if index - last > _LONGEST_WRAP or not 0 < line.y - lines[index - 1].y < 2.2 * line.size + 4:
                    break
                if _number(line) == number + 1 and _is_in_margin(line, lines[start]):
                    number, last = number + 1, index
                elif not (line.code and line.left > lines[start].words[0].right):
                    break
                end = index + 1
            if _is_listing(lines[start:end]):
                found.append((start, end))
        start = end
    return found


def _is_in_margin(line: Line, first: Line) -> bool:
    number, first_number = line.words[0], first.words[0]
    return min(abs(number.right - first_number.right), abs(number.left - first_number.left)) < 2


def _is_listing(lines: list[Line]) -> bool:
    """A numbered table, list or footnote may start with code too, but its numbers look like its text."""
    numbered = [line for line in lines if len(line.words) > 1 and _is_in_margin(line, lines[0])]
    faint = sum(line.numbered for line in numbered)
    code = sum(line.code_after_number for line in numbered)
    if len(numbered) == 1 and lines[0].words[0].right + 0.5 * lines[0].size > numbered[0].words[1].left:
        return False
    return faint > 0 and 2 * faint >= len(numbered) and 2 * code >= len(numbered)


def _unnumber(lines: list[Line]) -> set[Line]:
    """Returns the lines that are no longer needed: blank ones, and those that were joined to the line above."""
    margin = [_is_in_margin(line, lines[0]) for line in lines]
    dropped: set[Line] = set()
    above, blanks = None, 0
    for index, line in enumerate(lines):
        if not margin[index] and above:
            joint = "" if _BREAKS_WITHOUT_SPACE.search(f"{above.code[-2:]}\n{line.code[:1]}") else " "
            above.code += joint + line.code
            dropped.add(line)
        elif margin[index] and len(line.words) == 1:
            blanks += 1
            dropped.add(line)
        else:
            words = line.words[1:] if margin[index] else line.words
            line.keep(words)
            line.code, line.blanks_above = with_fixed_pitch(words), blanks
            above, blanks = line, 0
    return dropped
