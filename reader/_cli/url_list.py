"""Lists of addresses as people save them: one a line, or a column of a spreadsheet's export."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

from extractors.text import decode
from reader._errors import UsageError

_MOST_BYTES = 100_000_000
_SAMPLE_ROWS = 200
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>.)"?[,;]*', re.IGNORECASE)
_COMMENT = re.compile(r"\s*(?:#(?:\s|$)|```)")
_BULLET = re.compile(r"(?:[-*•]|\d{1,9}[.)])\s+")
_REMARK = re.compile(r"\s#|\t")
_MARKDOWN_LINK = re.compile(r"\[[^\]]*\]\((\S+)\)")
_ONLY_PUNCTUATION = re.compile(r"""[\s,;|:"'-]*""")
_FULL_ADDRESS = re.compile(r"<?https?://\S+", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/?#]\S*)?")
_COLUMN_NAMES = {"url", "urls", "link", "links", "address", "addresses", "href", "uri", "website"}


class _Column(NamedTuple):
    separator: str
    number: int
    width: int
    first_row: int
    """The rows above it are titles and the header."""


def read_urls(file: BinaryIO) -> list[str]:
    """Each address once. An entry that is no address stays, so that it gets its own error."""
    data, name = file.read(_MOST_BYTES + 1), getattr(file, "name", "the list")
    if len(data) > _MOST_BYTES:
        raise UsageError(f"{name} is larger than {_MOST_BYTES:,} bytes. Split it.")
    text = decode(data, "charset=utf-8")
    not_utf8 = f"{name} is not UTF-8 text. Save it as UTF-8, with one address a line."
    if "\0" in text:
        raise UsageError(not_utf8)
    lines = text.replace("\ufeff", "").splitlines()
    try:
        entries = _entries([line for line in lines if line.strip() and not _COMMENT.match(line)])
    except csv.Error as error:
        raise UsageError(f"{name} is not valid CSV: {error}. Give one address a line.") from None
    addresses = (_address(entry) for entry in entries if not _ONLY_PUNCTUATION.fullmatch(entry))
    urls = list(dict.fromkeys(address for address in addresses if address and not address.startswith("#")))
    # Excel saves CSV in the system's code page. That does no harm in other columns, but an address is never guessed.
    if any("\ufffd" in url for url in urls):
        raise UsageError(not_utf8)
    return urls


def _entries(lines: list[str]) -> list[str]:
    separators = _SEPARATORS
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0].strip(" "))):
        separators, lines = declared["separator"], lines[1:]
    samples = {separator: list(islice(_rows(lines, separator), _SAMPLE_ROWS)) for separator in separators}
    for find in (_named_column, _column_of_addresses):
        for separator, rows in samples.items():
            if column := find(separator, rows):
                return [_cell(row, column) for row in islice(_rows(lines, separator), column.first_row, None)]
    # A single column is not split, since an address may hold a comma.
    return lines[_rows_above_a_single_column(lines) :]


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    for row in csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def _named_column(separator: str, rows: list[list[str]]) -> _Column | None:
    """The column under a header such as `URL`. Of several, the first that holds the most addresses."""
    counts: dict[_Column, int] = {}
    for index, row in enumerate(rows):
        if len(row) < 2 or any(map(_is_address, row)):
            continue
        for number, name in enumerate(row):
            if _is_column_name(name) and not _count_addresses(rows[:index], number):
                found = _count_addresses(rows[index + 1 :], number, bare=True)
                counts[_Column(separator, number, len(row), index + 1)] = found
    best = max(counts, key=lambda column: (counts[column], column.first_row), default=None)
    # A header may have nothing under it.
    return (
        best
        if best and (counts[best] or not any(_is_address(cell, bare=True) for row in rows for cell in row))
        else None
    )


def _column_of_addresses(separator: str, rows: list[list[str]]) -> _Column | None:
    """Under a header that we do not know, or none, the one column in which most cells are addresses."""
    first_row = next((index for index, row in enumerate(rows) if any(map(_is_address, row))), len(rows))
    body = [row for row in rows[first_row:] if any(row)]
    width = len(body[0]) if body else 0
    numbers = [number for number in range(width) if 2 * _count_addresses(body, number) > len(body)]
    if width < 2 or not numbers:
        return None
    # Lines that start with an address may be plain ones that hold this separator, so a table needs more evidence.
    has_header = first_row > 0 and len(rows[first_row - 1]) == width
    has_prose = all(len(row) == width for row in body) and any(" " in cell for row in body for cell in row[1:])
    if numbers[0] == 0 and not (has_header or has_prose):
        return None
    if len(numbers) > 1:
        listed = " and ".join(str(number + 1) for number in numbers)
        raise UsageError(f"Columns {listed} of the list hold addresses. Put the header URL above the one to read.")
    return _Column(separator, numbers[0], width, first_row)


def _rows_above_a_single_column(lines: list[str]) -> int:
    for index, line in enumerate(lines[:_SAMPLE_ROWS]):
        if _is_address(line, bare=True):
            break
        following = lines[index + 1 : index + 2]
        if _is_column_name(line) and not any(map(_is_column_name, following)):
            return index + 1
    return 0


def _cell(row: list[str], column: _Column) -> str:
    """In a row that a stray or a missing separator has shifted, the address is elsewhere."""
    cell = row[column.number] if column.number < len(row) else ""
    if _is_address(cell, bare=True) or len(row) == column.width:
        # Files that were joined repeat their header.
        return "" if _is_column_name(cell) else cell
    return next(filter(_is_address, row), cell)


def _count_addresses(rows: list[list[str]], number: int, *, bare: bool = False) -> int:
    return sum(number < len(row) and _is_address(row[number], bare=bare) for row in rows)


def _is_column_name(cell: str) -> bool:
    words = re.split(r"[\s_-]+", cell.strip(" \t\"'*:,;").lower())
    return len(words) <= 3 and all(map(str.isalpha, words)) and not _COLUMN_NAMES.isdisjoint(words)


def _is_address(entry: str, *, bare: bool = False) -> bool:
    """With `bare`, also one without its scheme, which a file's name or a number could pass for."""
    address = _address(entry)
    return bool(_FULL_ADDRESS.fullmatch(address) or (bare and _BARE_ADDRESS.fullmatch(address)))


def _address(entry: str) -> str:
    entry = entry.strip().strip("\x1a")
    if bullet := _BULLET.match(entry):
        entry = entry[bullet.end() :]
    if link := _MARKDOWN_LINK.match(entry):
        return link[1]
    # Spreadsheets leave separators and quotes behind.
    return _REMARK.split(entry, maxsplit=1)[0].strip().rstrip(",;").removeprefix('"').removesuffix('"')
