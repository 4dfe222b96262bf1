"""Which types have a member of which name, from rustdoc's search index. Its format changes with many a release.

Only the names are taken from it. The addresses come from `all.html` and from the types' own pages.
"""

import base64
import json
import re
import struct
from collections import deque
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from extractors.indexes._files import Files, as_text
from extractors.indexes._scripts import string_at, value_after

_NUMBER = re.compile(r"(?P<repeat>[0-?])|(?P<digits>[@-O]{0,8}[`-o])")
_REPEATABLE = 16
_MOST_ROWS = 1_000_000
_BITMAP_WITH_RUNS, _BITMAP_WITHOUT_RUNS = 0x3B, 0x3A
_MOST_IN_ARRAY = 4096


def members_in_one_file(script: str, crate: str) -> Iterator[tuple[str, str]]:
    """Each type and member in `search-index.js`, as written until Rust 1.90."""
    index = dict(value_after(script, r"searchIndex\s*=\s*(?:new Map\()?"))[crate]
    parents = index["i"] if isinstance(index["i"], list) else _signed_numbers(index["i"])
    name = ""
    for written, parent in zip(index["n"], parents, strict=False):
        name = written or name
        if parent:
            yield index["p"][parent - 1][1], name


def members_in_columns(root: str, files: Files) -> Iterator[tuple[str, str]]:
    """Each type and member in the folder `search.index`, whose file `root` names the files of each column."""
    if not (script := files.text(root)):
        return
    columns = json.loads(string_at(script, script.index("(") + 1))
    urls = {name: _column_files(root.rpartition("/")[0], name, columns[name]) for name in ("name", "entry")}
    files.get([*urls["name"], *urls["entry"]])
    names, entries = (_column(files.data(*urls[name]), columns[name]) for name in urls)
    for row, entry in entries.items():
        # Rows are counted from 1 here, and 0 stands for none.
        if parent := json.loads(entry)[4]:
            yield names[parent - 1].decode(), names[row].decode()


def _column_files(folder: str, name: str, column: Any) -> list[str]:
    """`N` has a number for each file, and `H` their names, whose length differs between releases."""
    hashes = base64.b64decode(column["H"])
    length = len(hashes) // len(_NUMBER.findall(column["N"]))
    return [f"{folder}/{name}/{hashes[at : at + length].hex()}.js" for at in range(0, len(hashes), length)]


def _column(scripts: list[bytes], column: Any) -> dict[int, bytes]:
    """The cells that are not empty, by row."""
    empty = set(islice(_bitmap(base64.b64decode(column["E"])), _MOST_ROWS))
    rows = (row for row in count() if row not in empty)
    cells = (cell for script in scripts for cell in _cells(as_text(script)))
    return dict(zip(rows, islice(cells, _MOST_ROWS), strict=False))


def _cells(script: str) -> Iterator[bytes]:
    """Each is its length and its bytes, or one sign for a recent cell."""
    text = string_at(script, script.index("(") + 1)
    data = base64.b64decode(text).decode("latin-1") if script.startswith("rb_") else text
    recent: deque[str] = deque(maxlen=_REPEATABLE)
    at = 0
    while found := _NUMBER.match(data, at):
        at = found.end()
        if found["repeat"]:
            yield recent[ord(found["repeat"]) - ord("0")].encode("latin-1")
        else:
            end = at + _value(found["digits"])
            recent.appendleft(data[at:end])
            at = end
            yield recent[0].encode("latin-1")


def _signed_numbers(text: str) -> Iterator[int]:
    """The lowest bit of each is its sign. One sign alone repeats a recent number, of which zero is never one."""
    recent: deque[int] = deque(maxlen=_REPEATABLE)
    for found in _NUMBER.finditer(text):
        if found["repeat"]:
            yield recent[ord(found["repeat"]) - ord("0")]
        elif found[0] == "`":
            yield 0
        else:
            recent.appendleft(_value(found["digits"]) >> 1)
            yield recent[0]


def _value(digits: str) -> int:
    return int("".join(f"{ord(digit) & 15:x}" for digit in digits), 16)


def _bitmap(data: bytes) -> Iterator[int]:
    """The members of a set in the Roaring format (github.com/RoaringBitmap/RoaringFormatSpec)."""
    if not data:
        return
    if data[0] not in (_BITMAP_WITH_RUNS, _BITMAP_WITHOUT_RUNS):
        raise ValueError("one of rustdoc's own short forms")
    has_runs = data[0] == _BITMAP_WITH_RUNS
    size = struct.unpack_from("<H", data, 2)[0] + 1 if has_runs else struct.unpack_from("<I", data, 4)[0]
    at = 4 + (size + 7) // 8 if has_runs else 8
    run_flags = int.from_bytes(data[4:at], "little") if has_runs else 0
    heads = list(struct.iter_unpack("<HH", data[at : at + 4 * size]))
    at += 4 * size * (2 if size >= 4 or not has_runs else 1)
    for number, (high, last) in enumerate(heads):
        if run_flags >> number & 1:
            end = at + 2 + 4 * struct.unpack_from("<H", data, at)[0]
            runs = struct.iter_unpack("<HH", data[at + 2 : end])
            lows = (low for start, more in runs for low in range(start, start + more + 1))
        elif last < _MOST_IN_ARRAY:
            end = at + 2 * (last + 1)
            lows = (low for (low,) in struct.iter_unpack("<H", data[at:end]))
        else:
            end = at + 2**13
            lows = (low for low in range(2**16) if data[at + low // 8] >> low % 8 & 1)
        yield from (high << 16 | low for low in lows)
        at = end
