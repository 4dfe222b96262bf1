"""Marks the exponents of an EPUB."""

import re
from html import unescape

from extractors._formats.office.package import Package
from extractors._markup import as_exponent, is_exponent

_RAISED_IN_BOOK = re.compile(rb"(?P<tag><sup(?:\s[^<>]*+)?>)(?P<text>[^<]{1,60})(?=</sup>(?P<next>.?))")


def repair_book(package: Package) -> None:
    for name in package.names_holding(r".+\.x?html?", b"<sup"):
        package.write(name, _RAISED_IN_BOOK.sub(_raised_in_book, package.read(name)))


def _raised_in_book(found: re.Match[bytes]) -> bytes:
    text = unescape(found["text"].decode(errors="replace"))
    if not is_exponent(text):
        return found[0]
    return found["tag"] + as_exponent(text, found["next"].decode(errors="replace")).encode()
