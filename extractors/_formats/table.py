"""CSV and its kin, as a Markdown table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, islice

from extractors._document import Document, ExtractOptions
from extractors._formats.sniffing import with_named_type
from extractors._formats.verbatim import INVISIBLE_NOTE, as_verbatim, decode_file, file_name
from extractors._formats.writing import BORDER, Draft, table_of_joined
from extractors._markup import escape
from extractors.text import strip_invisible

_DELIMITERS = "\t;|,"
_TSV = "text/tab-separated-values"
_SAMPLE_CHARACTERS = 65_536
_SAMPLE_ROWS = 50
_LINE_BREAK = re.compile(r"\r\n?|\n")
_DOUBLED_QUOTE = re.compile(r'[^\t\r\n]""|""[^\t\r\n]')
_CELL_MARKUP = re.compile(
    r"""
    (?=[`*\]\\<_~&])
    (?: [`*] | \](?=\() | ~(?=~)
      | \\(?=[^\w\s\0\1]|_|[\r\n])      # a backslash that would escape what follows
      | <(?=[a-zA-Z/!?])                # the start of a tag
      | (?<![^\W_])_(?=\S)              # an underscore that opens a word
      | &(?=\#?\w{1,31};)               # an entity
    )
    """,
    re.VERBOSE,
)
_EXCEL_HINT = re.compile(r"sep=([^\w\s\"]|\t)\r?\n")


def read_csv(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    decoded = decode_file(body, content_type)
    text = strip_invisible(decoded)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    try:
        cells: Iterable[list[str]]
        if hint:
            cells = _rows(text, hint[1])
        elif _is_declared_tsv(content_type, url):
            cells = _tab_separated(text)
        else:
            cells = _rows(text, _delimiter(text[:_SAMPLE_CHARACTERS]))
        # As one string, a row takes a tenth of the memory that its cells would.
        rows = [row for raw in cells if (row := BORDER.join(map(str.strip, raw))).strip(BORDER)]
    except csv.Error as error:
        document = as_verbatim(decoded, url, "text")
        return replace(document, notes=(*document.notes, f"This is not valid CSV ({error}), and is shown as it came."))
    # Some exports end every line with the delimiter.
    if all(row.endswith(BORDER) for row in rows):
        rows = [row[:-1] for row in rows]
    draft = Draft(options)
    # Spreadsheets often have a title or a remark above the header.
    header = next((index for index, row in enumerate(rows[:20]) if BORDER in row.rstrip(BORDER)), 0)
    for row in rows[:header]:
        draft.add(escape(row.rstrip(BORDER)).replace("#", "\\#", 1))
    if rows:
        draft.add(table_of_joined(rows[header:], escape=_as_text))
    if len(text) + (hint.end() if hint else 0) != len(decoded):
        draft.notes.append(INVISIBLE_NOTE)
    return draft.finish("csv", title=file_name(url))


def _is_declared_tsv(content_type: str, url: str) -> bool:
    return _TSV in with_named_type(content_type, file_name(url) or "").lower()


def _tab_separated(text: str) -> Iterable[list[str]]:
    """The format has no quoting, but spreadsheets quote a cell that holds a tab, a line break or a quote."""
    split = (line.split("\t") for line in _LINE_BREAK.split(text) if line)
    if '"' not in text:
        return split
    lines = list(split)
    try:
        unquoted = [row for row in _rows(text, "\t") if row]
    except csv.Error:
        return lines
    keeps_rows = list(map(len, unquoted)) == list(map(len, lines))
    if keeps_rows:
        # Quotes around a lone cell, such as a song's title, are part of it.
        is_quoting = _DOUBLED_QUOTE.search(text) or all(cell.startswith('"') for cell in lines[0] if cell)
        return unquoted if is_quoting else lines
    return unquoted if _ragged(unquoted) < _ragged(lines) else lines


def _ragged(rows: list[list[str]]) -> int:
    """How many rows are not of the usual width."""
    return len(rows) - max(Counter(map(len, rows)).values(), default=0)


def _rows(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)


def _delimiter(sample: str) -> str:
    fits = {delimiter: _fit(sample, delimiter) for delimiter in _DELIMITERS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _fit(sample: str, delimiter: str) -> int:
    """How many rows agree on a width above one. `csv.Sniffer` backtracks, and a title row misleads it."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, _SAMPLE_ROWS) if row]
    # Rows without the delimiter may be titles above a table. Many below its start show a list of one column.
    table = list(dropwhile(lambda width: width == 1, widths))
    if len(table) <= 2 * table.count(1) or (len(table) == 1 < len(widths)):
        return 0
    return max(Counter(width for width in table if width > 1).values())


def _as_text(cells: str) -> str:
    """Keep `2*3*4` or `<b>` in a cell from being read as markup."""
    return _CELL_MARKUP.sub(r"\\\g<0>", cells)
