"""The files that a reader asks for. A reader is run again from its start once they are there, so it asks first."""

import re
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extractors._errors import TooComplex
from extractors.text import decode

MAX_UNPACKED_BYTES = 30_000_000
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_HTML = re.compile(rb"\W*<(?:!doctype )?html", re.IGNORECASE)


class File(NamedTuple):
    url: str
    """After any redirects."""
    body: bytes
    content_type: str = ""


class FilesWanted(Exception):
    def __init__(self, urls: list[str]) -> None:
        super().__init__()
        self.urls = urls


class Files:
    """`fetched` has None for a file that could not be had."""

    def __init__(self, fetched: Mapping[str, File | None]) -> None:
        self._fetched = fetched

    def get(self, urls: Iterable[str]) -> list[File | None]:
        """Raises `FilesWanted`, with all that have not been tried."""
        urls = list(urls)
        if wanted := [url for url in dict.fromkeys(urls) if url and url not in self._fetched]:
            raise FilesWanted(wanted)
        return [self._fetched.get(url) for url in urls]

    def data(self, *urls: str) -> list[bytes]:
        """Empty for a file that is missing, or is HTML: many sites answer every address with their home page."""
        return [b"" if not file or _HTML.match(file.body[:200]) else file.body for file in self.get(urls)]

    def text(self, url: str) -> str:
        return as_text(self.data(url)[0])


def as_text(data: bytes) -> str:
    return decode(unpack(data) if data.startswith(b"\x1f\x8b") else data, "charset=utf-8")


def unpack(data: bytes) -> bytes:
    unpacked = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, MAX_UNPACKED_BYTES + 1)
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise TooComplex(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
    return unpacked
