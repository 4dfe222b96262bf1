"""Converts the rows of a long table without tokens. The parser makes four for each cell, and a CSV has millions."""

import re
from collections.abc import Callable, Iterator

from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

ROWS = "table_rows"
"""The type of a token that stands for all of a table's rows but the first."""

_FEWEST_ROWS = 100
_BORDER = re.compile(r"(?<!\\)\|")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = re.compile(
    r"""
    [`*~<\]_&]                      # One class in front lets the engine skip to the next candidate.
    (?: (?<=[`*])
      | (?<=~) ~
      | (?<=\]) \(
      | (?<=_) (?<![^\W_]_)         # an underscore that opens a word
      | (?<=&) \#?\w++;             # an entity
      | (?<=<) [^\s<>]*[:@]         # an autolink
    )
    """,
    re.VERBOSE,
)


def long_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block rule that takes a long, plain table, and leaves any other to the parser's own rule."""
    if state.level or not table(state, start, end, True) or ":" in state.getLines(start + 1, start + 2, 0, False):
        return False
    last = start + 2
    while last < end and state.src.startswith("|", state.bMarks[last]):
        last += 1
    if last - start < _FEWEST_ROWS or (last < end and not state.isEmpty(last)):
        return False
    first_token = len(state.tokens)
    table(state, start, start + 3, False)
    columns = sum(token.type == "th_open" for token in state.tokens[first_token:])
    rows = Token(ROWS, "", 0, content=state.getLines(start + 3, last, 0, False), meta={"columns": columns})
    state.tokens.insert(-2, rows)  # Before the ends of the body and of the table.
    state.line = last
    return True


def cells_of(
    rows: Token, plain: Callable[[str], str], marked_up: Callable[[str], str], *, has_references: bool
) -> Iterator[list[str]]:
    """The cells of each row, converted by `plain` if they are only text, and otherwise by `marked_up`."""

    def has_markup(text: str) -> bool:
        return _MARKUP.search(text) is not None or (has_references and "]" in text)

    def convert(cell: str) -> str:
        if "\\" not in cell:
            return marked_up(cell) if has_markup(cell) else plain(cell)
        cell = cell.replace("\\|", "|")
        return marked_up(cell) if has_markup(_ESCAPE.sub("%", cell)) else plain("".join(_ESCAPE.split(cell)))

    columns = rows.meta["columns"]
    for line in rows.content.split("\n"):
        is_text = "\\" not in line and not has_markup(line)
        written = (line.split("|") if is_text else _BORDER.split(line))[1 : columns + 1]
        cells = list(map(plain if is_text else convert, map(str.strip, written)))
        yield cells + [""] * (columns - len(cells))
