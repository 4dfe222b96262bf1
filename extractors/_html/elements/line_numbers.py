"""Finds a listing's line numbers where no class marks them, and tells them from numbers that are its content."""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode

from extractors._html.elements.code_likeness import looks_like_code
from extractors._html.elements.nodes import neighbour
from extractors._html.elements.styling import has_gap, is_block, lays_out_children, style_of
from extractors._patterns import lazy_pattern

NUMBER = lazy_pattern(r"\s{0,8}(?P<digits>\d{1,6})(?P<padding>[.:|\s]{0,8})")

_OPENING = lazy_pattern(r"""[^\W\d]|[{}$#@"']|</?[a-zA-Z]|//""")
# What follows the number of a listing's only line, and is no unit.
_COMMAND = lazy_pattern(r"\$ |(?!(?:rem|deg|min|sec|[kmgt]ib)\b)[a-z]{3}", re.IGNORECASE)
_BOXES = frozenset({"div", "td", "th", "p", "pre", "code"})
_GUTTER_STYLES = ("width", "min-width", "text-align", "float")
_GUTTER_CLASS = lazy_pattern(r"\b(?:(?:min-)?w-\d|text-(?:right|end)\b)")


def form_a_gutter(numbers: list[LexborNode], code: str) -> bool:
    """Whether these elements, each a number that opens a line, count the lines of the `code` that remains."""
    lines = sum(bool(line.strip()) for line in code.split("\n"))
    found = [match for node in numbers if (match := NUMBER.fullmatch(node.text()))]
    values = [int(match["digits"]) for match in found]
    if not lines or len(values) < lines or any(after <= before for before, after in pairwise(values)):
        return False
    steps = sum(after == before + 1 for before, after in pairwise(values))
    if (values != [1] or found[0]["padding"]) and (not steps or 2 * steps < len(values) - 1):
        return False
    is_padded = len(values) > 1 and all(match["padding"] for match in found) and "." not in found[0]["padding"]
    is_padded = is_padded or (len(values) > 1 and found[0]["digits"].startswith("00"))
    if _is_own_column(numbers[0]) or (is_padded and bool(numbers[0].attributes)):
        return True
    # A highlighter colours the numbers in a program's output too, but what follows those is no code.
    is_counted = steps == len(values) - 1 and (values[0] == 1 or found[0][0].startswith(" "))
    return is_counted and looks_like_code(without_margin(code))


def without_margin(code: str) -> str:
    """The code, less the one space that set each line off from its number."""
    lines = code.split("\n")
    is_set_off = all(line[:1] in ("", " ", "\xa0") for line in lines) and lines[0][1:2].strip()
    return "\n".join(line[1:] for line in lines) if is_set_off else code


def _is_own_column(number: LexborNode) -> bool:
    style, code, row = style_of(number), neighbour(number, after=True), number.parent
    if code is None or row is None:
        return False
    if number.tag in _BOXES or code.tag in _BOXES or is_block(style) or lays_out_children(style_of(row)):
        return True
    if has_gap(style, "right") or any(name in style for name in _GUTTER_STYLES):
        return True
    return _GUTTER_CLASS.search(number.attributes.get("class") or "") is not None


def without_touching_numbers(parts: list[str]) -> list[str]:
    """Drop line numbers that no class marks: each opens its line as an element of its own, and some touch the code."""
    if len(parts) < 2 or len(parts[0]) > 8 or not parts[0].strip().isdecimal():
        return parts
    starts = [0, *(at + 1 for at, text in enumerate(parts[:-1]) if text.endswith("\n"))]
    if len(starts) == 1:
        return parts[1:] if parts[0] == "1" and _COMMAND.match(parts[1]) else parts
    first = int(parts[0])
    for count, at in enumerate(starts):
        if parts[at].strip().lstrip("0") != str(first + count).lstrip("0"):
            return _without_column(parts, at, count)
    if not any(_OPENING.match(parts[at + 1]) for at in starts if at + 1 < len(parts)):
        return parts
    numbers = set(starts)
    return [_line_end(text) if at in numbers else text for at, text in enumerate(parts)]


def _line_end(text: str) -> str:
    return "\n" if text.endswith("\n") else ""


def _without_column(parts: list[str], start: int, count: int) -> list[str]:
    """Drop the numbers before `start` if they are a column that is drawn beside as many lines."""
    is_column = count > 1 and "".join(parts[:start]).split() == [str(number + 1) for number in range(count)]
    return parts[start:] if is_column and "".join(parts[start:]).rstrip("\n").count("\n") + 1 == count else parts
