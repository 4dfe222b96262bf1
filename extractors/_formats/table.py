"""CSV and its kin, as a Markdown table."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from extractors._document import Document, ExtractOptions
from extractors._formats.verbatim import INVISIBLE_NOTE, as_verbatim, decode_file, file_name
from extractors._formats.writing import Draft, pipe_table
from extractors._markup import escape
from extractors.text import strip_invisible

_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r"sep=([^\w\s\"]|\t)\r?\n")


def read_csv(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    decoded = decode_file(body, content_type)
    text = strip_invisible(decoded)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    try:
        delimiter = hint[1] if hint else _delimiter(text[:65_536])
        rows = [row for raw in _rows(text, delimiter, strict=True) if any(row := list(map(str.strip, raw)))]
    except csv.Error as error:
        document = as_verbatim(decoded, url, "text")
        return replace(document, notes=(*document.notes, f"This is not valid CSV ({error}), and is shown as it came."))
    # Some exports end every line with the delimiter.
    if all(len(row) > 1 and not row[-1] for row in rows):
        rows = [row[:-1] for row in rows]
    draft = Draft(options)
    # Spreadsheets often have a title or a remark above the header.
    filled = [sum(map(bool, row)) for row in rows[:20]]
    header = next((index for index, count in enumerate(filled) if count > 1 or not rows[index][0]), 0)
    for row in rows[:header]:
        draft.add(escape(" ".join(row)).replace("#", "\\#", 1))
    if rows:
        draft.add(pipe_table(rows[header:]))
    if len(text) + (hint.end() if hint else 0) != len(decoded):
        draft.notes.append(INVISIBLE_NOTE)
    return draft.finish("csv", title=file_name(url))


def _rows(text: str, delimiter: str, *, strict: bool) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    return list(reader if strict else islice(reader, 50))


def _delimiter(sample: str) -> str:
    fits = {delimiter: _fit(sample, delimiter) for delimiter in _DELIMITERS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _fit(sample: str, delimiter: str) -> int:
    """How many rows agree on a width above one. `csv.Sniffer` backtracks, and a title row misleads it."""
    widths = Counter(len(row) for row in _rows(sample, delimiter, strict=False) if len(row) > 1)
    return max(widths.values(), default=0)
