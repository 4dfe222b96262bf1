"""Marks the exponents and subscripts of an EPUB."""

import re
from html import unescape

from extractors._formats.office import subscripts
from extractors._formats.office.package import Package
from extractors._markup import as_exponent, is_exponent

_SHORT_ELEMENT = re.compile(
    rb"""
    (?P<opening> < (?P<tag> sup | sub | span ) (?:\s[^<>]*+)? > )
    (?P<text> [^<]{1,60} )
    (?= </(?P=tag)> (?P<next> .? ) )
    """,
    re.VERBOSE,
)
_CLASSES = re.compile(rb"""\sclass=["']([^"']*+)""")
_CLASS_RULE = re.compile(rb"\.(?P<name>[\w-]++)\s*+\{(?P<declarations>[^{}]*+)\}")
_POSITIONS = {
    b"sup": re.compile(rb"vertical-align:\s*+super | (?<![\w-])top:\s*+-0?\.[2-9]\d*+em", re.VERBOSE),
    b"sub": re.compile(rb"vertical-align:\s*+sub | (?<![\w-])top:\s*+0?\.[2-9]\d*+em", re.VERBOSE),
}


def repair_book(package: Package) -> None:
    by_class = _positions_by_class(package)

    def marked(element: re.Match[bytes]) -> bytes:
        classes = found[1].split() if by_class and (found := _CLASSES.search(element["opening"])) else []
        position = next((by_class[name] for name in classes if name in by_class), element["tag"])
        text = element["text"].decode(errors="replace")
        if position == b"sub":
            return element["opening"] + subscripts.marked(text).encode()
        if position == b"sup" and is_exponent(raised := unescape(text)):
            return element["opening"] + as_exponent(raised, element["next"].decode(errors="replace")).encode()
        return element[0]

    for name in package.names_holding(r".+\.x?html?", b"<sup", b"<sub", *([b"<span"] if by_class else [])):
        package.write(name, _SHORT_ELEMENT.sub(marked, package.read(name)))


def _positions_by_class(package: Package) -> dict[bytes, bytes]:
    """Programs that export a book raise text with a class, not with a tag."""
    return {
        rule["name"]: position
        for name in package.names(r".+\.css")
        for rule in _CLASS_RULE.finditer(package.read(name))
        for position, pattern in _POSITIONS.items()
        if pattern.search(rule["declarations"])
    }
