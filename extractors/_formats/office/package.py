"""The zip file in which an office document or a book keeps its parts."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from extractors._errors import TooComplex, Unreadable
from extractors._formats.packed import too_large

MAX_TAGS = 2_000_000

ENCRYPTED = "This file is encrypted and needs a password. Look for an unprotected copy."
DAMAGED = "This office file is damaged or incomplete. Fetch it again, or look for another copy."

Element = Any

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, etree.XMLSyntaxError)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _FAULTS:
        raise Unreadable(DAMAGED) from None


class Package:
    def __init__(self, body: bytes, max_bytes: int) -> None:
        self._body = body
        self._changed: dict[str, bytes] = {}
        self.is_damaged = False
        """The parser has stepped over a fault in some part, or stopped at it."""
        with _reporting_damage():
            self._archive = zipfile.ZipFile(io.BytesIO(body))
        entries = self._archive.infolist()
        # No entry is read past the size that it states.
        if sum(entry.file_size for entry in entries) > max_bytes:
            raise too_large(max_bytes)
        if any(entry.flag_bits & 1 for entry in entries) or b"encryption-data" in self.read("META-INF/manifest.xml"):
            raise Unreadable(ENCRYPTED)

    def names(self, pattern: str) -> list[str]:
        return [name for name in self._archive.namelist() if re.fullmatch(pattern, name)]

    def names_holding(self, pattern: str, *signs: bytes) -> list[str]:
        """Most parts show no sign that they need a repair, and are not parsed."""
        contents = ((name, self.read(name)) for name in self.names(pattern))
        return [name for name, content in contents if any(sign in content for sign in signs)]

    def read(self, name: str) -> bytes:
        """Empty if there is no such part."""
        if name in self._changed or name not in self._archive.NameToInfo:
            return self._changed.get(name, b"")
        with _reporting_damage():
            return self._archive.read(name)

    def write(self, name: str, content: bytes) -> None:
        self._changed[name] = content

    def parse(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
        if (content := self.read(name)).count(b"<") > MAX_TAGS:
            raise TooComplex(f"A part of this file has more than {MAX_TAGS:,} tags. Look for another edition.")
        with _reporting_damage():
            root = etree.fromstring(content, parser)
            if root is None:
                raise ValueError(name)
        self.is_damaged |= bool(parser.error_log.filter_from_fatals())
        return root

    @contextmanager
    def editing(self, name: str) -> Iterator[Element]:
        root = self.parse(name)
        yield root
        self.write(name, etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True))

    def packed(self) -> bytes:
        if not self._changed:
            return self._body
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name in self._archive.NameToInfo:
                archive.writestr(name, self.read(name))
        return packed.getvalue()
