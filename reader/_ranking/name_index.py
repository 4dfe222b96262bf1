"""The titles and names of a whole site, packed so that a look-up unpacks only what it touches."""

import json
import re
import struct
import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import Literal, cast
from urllib.parse import unquote

from extractors.indexes import Kind, MapEntry, page_identity, split_anchor
from reader._ranking import terms

Field = Literal["N", "T", "P", "B"]
"""The last part of a Name, a word of a Title, of a page's Path, or of its Body."""

_SIZES = struct.Struct("<6Q")
_SEPARATOR = re.compile(r"::|->|[.#/\\]")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*+>")
_LABEL = re.compile(r"^\w+(?: \w+)?: (?=\S+$)")
"""As in "Class: http.Server"."""
_NOT_IN_KEY = re.compile(r"[\s_-]+")
_LONGEST_WORD = 80


def name_parts(name: str) -> list[str]:
    """`Map`, `Entry` and `getKey`, for `Map.Entry<K, V>.getKey()`."""
    name = _LABEL.sub("", name.strip(" `").partition("(")[0] or name)
    for _ in range(3 if "<" in name else 0):
        name = _TYPE_ARGUMENTS.sub("", name)
    return [part.strip() for part in _SEPARATOR.split(name.removesuffix("!")) if part.strip()]


def name_key(part: str) -> str:
    """The same for `least_squares`, `LeastSquares` and "least squares"."""
    return _NOT_IN_KEY.sub("", terms.normal(part)).lower()[:_LONGEST_WORD]


def words_of(text: str) -> set[str]:
    """Identifiers both whole and in pieces, and pairs of letters where a script has no spaces."""
    text = terms.normal(text)
    words = set(chain.from_iterable(map(_forms, set(terms.words(text)))))
    for run in () if text.isascii() else terms.UNSPACED_RUN.findall(text):
        words.update(run[at : at + 2] for at in range(max(len(run) - 1, 1)))
    return words


@lru_cache(maxsize=20_000)
def _forms(word: str) -> tuple[str, ...]:
    pieces = terms.pieces(word)
    return (*pieces, "".join(pieces)) if len(pieces) > 1 else tuple(pieces)


def pack(entries: Sequence[MapEntry]) -> bytes:
    """`entries` must list the page of each of them. Pages are numbered first, and then the shortest titles."""
    pages = [entry for entry in entries if entry.kind == "page"]
    inner = sorted((entry for entry in entries if entry.kind != "page"), key=lambda entry: len(entry.title))
    page_numbers = {page.url: number for number, page in enumerate(pages)}
    postings: defaultdict[str, list[int]] = defaultdict(list)
    records, owners = [], []
    title_keys = cache(lambda part: [f"T{word}" for word in words_of(part)])
    for number, entry in enumerate(chain(pages, inner)):
        page, anchor = split_anchor(entry.url)
        owners.append(page_numbers[page])
        records.append(
            f"{entry.kind}\t{anchor if number >= len(pages) else page}\t{entry.title}".encode(errors="replace")
        )
        parts = name_parts(entry.title)
        keys = {f"N{name_key(part)}" for part in parts[-1:]}
        # The types of a method's parameters are no part of what it is called.
        keys.update(*map(title_keys, parts if entry.kind == "symbol" else [entry.title]))
        if entry.kind == "page":
            path = unquote(page_identity(page)).removesuffix(".html").split("/")[3:][-2:]
            keys.update(f"P{word}" for word in words_of(" ".join(path)))
            keys.update(f"B{word}" for word in words_of(entry.text))
        for key in keys:
            postings[key].append(number)
    vocabulary = sorted(postings)
    sections = [
        json.dumps([len(pages), [len(page.text) for page in pages]]).encode(),
        "\n".join(vocabulary).encode(errors="replace"),
        _as_bytes([0, *accumulate(len(postings[key]) for key in vocabulary)]),
        _as_bytes(list(chain.from_iterable(map(postings.__getitem__, vocabulary)))),
        _as_bytes([0, *accumulate(map(len, records))]),
        _as_bytes(owners),
    ]
    return b"".join([_SIZES.pack(*map(len, sections)), *sections, *records])


class NameIndex:
    """Reads what `pack` wrote."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        ends = list(accumulate(_SIZES.unpack_from(data), initial=_SIZES.size))
        head, self._keys, *numbers = (memoryview(data)[start:end] for start, end in pairwise(ends))
        self._posting_starts, self._postings, self._record_starts, self.page_of = map(_as_numbers, numbers)
        self._records_at = ends[-1]
        self.page_count: int
        self.text_sizes: list[int]
        """For each page, the characters of it that the site's index gave."""
        self.page_count, self.text_sizes = json.loads(bytes(head))

    def __len__(self) -> int:
        return len(self.page_of)

    def entry(self, number: int) -> MapEntry:
        start, end = (self._records_at + self._record_starts[at] for at in (number, number + 1))
        kind, url, title = self.data[start:end].decode().split("\t", 2)
        if number >= self.page_count:
            url = self.entry(self.page_of[number]).url + url
        return MapEntry(url, title, cast(Kind, kind))

    def page_at(self, url: str) -> MapEntry | None:
        end = self._records_at + self._record_starts[self.page_count]
        at = self.data.find(f"page\t{url}\t".encode(), self._records_at, end)
        return self.entry(bisect_left(self._record_starts, at - self._records_at)) if at >= 0 else None

    def having(self, field: Field, word: str) -> Sequence[int]:
        """The numbers of the entries, in rising order."""
        at = bisect_left(self._vocabulary, field + word)
        if self._vocabulary[at : at + 1] != [field + word]:
            return ()
        return self._postings[self._posting_starts[at] : self._posting_starts[at + 1]]

    def words_from(self, field: Field, prefix: str) -> Iterator[str]:
        start, end = (bisect_left(self._vocabulary, field + prefix + last) for last in ("", "\U0010ffff"))
        return (key[1:] for key in self._vocabulary[start:end])

    @cached_property
    def _vocabulary(self) -> list[str]:
        return str(self._keys, "utf-8").split("\n")


def _as_bytes(numbers: list[int]) -> bytes:
    packed = array("I", numbers)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def _as_numbers(data: memoryview) -> "array[int]":
    numbers = array("I")
    numbers.frombytes(data)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
