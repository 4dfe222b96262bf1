"""Bytes in, `Document` out. Nothing here touches the network or reads settings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Unpack

from extractors._document import MAX_UNPACKED_BYTES, Document, ExtractKeywords, ExtractOptions
from extractors._errors import (
    AccessWall,
    BadOption,
    BotWall,
    EmptyShell,
    Moved,
    NoContent,
    TooComplex,
    Unreadable,
    UnsupportedType,
)
from extractors._patterns import lazy_pattern

if TYPE_CHECKING:
    from extractors._formats import BINARY_FORMATS, refuse_binary, sniff, type_of_name
    from extractors._html.judging.challenges import raise_for_wall
    from extractors._html.selection import explain
    from extractors._refresh import is_stub, raise_for_refresh
    from extractors._substitutes import missing_from
    from extractors._urls import resolve

__all__ = [
    "BINARY_FORMATS",
    "AccessWall",
    "BadOption",
    "BotWall",
    "Document",
    "EmptyShell",
    "ExtractOptions",
    "Moved",
    "NoContent",
    "TooComplex",
    "Unreadable",
    "UnsupportedType",
    "explain",
    "extract",
    "is_stub",
    "lazy_pattern",
    "load_parsers",
    "missing_from",
    "raise_for_refresh",
    "raise_for_wall",
    "refuse_binary",
    "resolve",
    "sniff",
    "type_of_name",
]

# These are imported on first use: a cache hit needs `Document` and nothing else.
_HOMES = {
    "BINARY_FORMATS": "extractors._formats",
    "explain": "extractors._html.selection",
    "is_stub": "extractors._refresh",
    "missing_from": "extractors._substitutes",
    "raise_for_refresh": "extractors._refresh",
    "raise_for_wall": "extractors._html.judging.challenges",
    "refuse_binary": "extractors._formats",
    "resolve": "extractors._urls",
    "sniff": "extractors._formats",
    "type_of_name": "extractors._formats",
}


def extract(
    body: bytes,
    *,
    url: str | None = None,
    content_type: str | None = None,
    content_disposition: str | None = None,
    seconds: float | None = None,
    max_bytes: int = MAX_UNPACKED_BYTES,
    **options: Unpack[ExtractKeywords],
) -> Document:
    """Read `body` in whichever format it turns out to be. `options` are the fields of `ExtractOptions`.

    A file name in `content_disposition` gives the title, and the format where `content_type` is vague.
    A PDF that cannot be read in about `seconds` gives its first pages, and is marked `hurried`.
    A packed file may hold `max_bytes` once it is unpacked.
    Raises `NoContent`, or a subclass, for a wall, an empty shell or an unreadable type.
    """
    from extractors._formats import Allowance, read_reply
    from extractors.sites import read_saved_page

    url, content_type, chosen = url or "", content_type or "", ExtractOptions(**options)
    if document := read_saved_page(body, url, content_type, chosen):
        return document
    return read_reply(body, url, content_type, content_disposition or "", chosen, Allowance(seconds, max_bytes))


def load_parsers() -> None:
    """Load now what the first page of HTML would otherwise wait for."""
    from extractors._html.selection.model import shipped_model

    for module in ("extractors._formats", "w3lib.encoding"):
        import_module(module)
    shipped_model()


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'extractors' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
