"""Lists of addresses as people save them."""

import csv
import re
from typing import BinaryIO

from extractors.text import LINK_END
from reader._errors import UsageError
from reader._settings import decode_saved

_MOST_BYTES = 100_000_000
_BULLET = re.compile(r"(?:[-*•]|\d{1,9}[.)])\s+")
_REMARK = re.compile(r"\s#|\t")
_MARKDOWN_LINK = re.compile(rf"\[[^\]]*{LINK_END}")
_COLUMN_NAMES = {"url", "urls", "link", "links", "address"}


def read_urls(file: BinaryIO) -> list[str]:
    """One address a line, each once. A line that is no address stays, so that it gets its own error."""
    data, name = file.read(_MOST_BYTES + 1), getattr(file, "name", "the list")
    if len(data) > _MOST_BYTES:
        raise UsageError(f"{name} is larger than {_MOST_BYTES:,} bytes. Split it.")
    try:
        lines = decode_saved(data).replace("\ufeff", "").splitlines()
    except UnicodeError:
        raise UsageError(f"{name} is not UTF-8 text. Save it as UTF-8, with one address a line.") from None
    return list(dict.fromkeys(filter(None, map(_address, _url_column(lines)))))


def _url_column(lines: list[str]) -> list[str]:
    """In a spreadsheet's export, the cells under the header that names the addresses. Otherwise the lines."""
    rows = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    for separator in ",;\t" if rows else "":
        names = [name.strip(' "').lower() for name in rows[0].split(separator)]
        for column in (index for index, name in enumerate(names) if name in _COLUMN_NAMES):
            if len(names) == 1:
                return rows[1:]
            try:
                return [row[column] for row in csv.reader(rows[1:], delimiter=separator) if column < len(row)]
            except csv.Error as error:
                raise UsageError(f"The list is not valid CSV: {error}. Give one address a line.") from None
    return rows


def _address(line: str) -> str:
    line = line.strip().strip("\x1a")
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if link := _MARKDOWN_LINK.match(line):
        return link["target"].strip("<>")
    # Spreadsheets leave separators and quotes behind.
    return _REMARK.split(line, maxsplit=1)[0].strip().rstrip(",;").removeprefix('"').removesuffix('"')
