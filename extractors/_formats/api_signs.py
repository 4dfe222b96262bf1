"""Tells an API description from other JSON and YAML, without parsing it."""

import re

from extractors._formats.notations import notation_of
from extractors._formats.sniffing import type_of_name
from extractors._formats.verbatim import decode_file, decode_json, file_name
from extractors.text import strip_invisible

_API_VERSION = re.compile(
    r"""
    (?: "(?:openapi|swagger)" \s*: \s* | (?:^|\r)['"]?(?:openapi|swagger)['"]? [ ]*: [ ]+ )
    ["']? [23]\.\d
    """,
    re.MULTILINE | re.VERBOSE,
)
_WORDS = [word.encode(encoding) for word in ("openapi", "swagger") for encoding in ("ascii", "utf-16-le")]


def api_description_in(body: bytes, format_name: str, url: str, content_type: str) -> str:
    """The text of `body` if it names a version of OpenAPI, which may be its last key. Source code only quotes one."""
    has_notation = format_name == "json" or notation_of(file_name(url) or "", content_type)
    if not has_notation and type_of_name(url) == "text/x-source":
        return ""
    if not any(word in body for word in _WORDS):
        return ""
    text = decode_json(body) if format_name == "json" else decode_file(body, content_type)
    return strip_invisible(text) if _API_VERSION.search(text) else ""
