"""A field's text: on one line, and of bounded length."""

import html
import re
from functools import lru_cache

from extractors.text import one_line

MAX_FIELD = 300

_NOT_WORD = re.compile(r"[\W_]+")


def shown(text: str) -> str:
    return one_line(text.strip()[: 8 * MAX_FIELD])[:MAX_FIELD]


def unescaped(text: str) -> str:
    """Generators often escape a declared value twice, and the parser never unescapes JSON-LD."""
    return shown(html.unescape(text.strip()[: 8 * MAX_FIELD]))


@lru_cache(maxsize=64)
def letters(text: str) -> str:
    """What two spellings of a name have in common."""
    return _NOT_WORD.sub("", text).lower()


def words(text: str) -> set[str]:
    return set(_NOT_WORD.split(text.lower())) - {""}
