"""The one rule for the `Refresh` header and the `meta` refresh: a stub that forwards soon has moved."""

import re

from extractors._errors import Moved
from extractors._urls import resolve_page

_MAX_SECONDS = 10
_MAX_STUB_WORDS = 80

# The HTML Standard's "shared declarative refresh steps".
_REFRESH = re.compile(
    r"""
    \s*+ (?=[0-9.]) 0*+ (?P<seconds>[0-9]{0,9}+) (?:\.[0-9.]*+)?
    (?=[;,\s]) \s*+ [;,]?+ \s*+
    (?: url \s*+ = \s*+ )?+
    (?: "(?P<double_quoted>[^"]*+) | '(?P<single_quoted>[^']*+) | (?P<bare>.*) )
    """,
    re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def is_stub(words: int) -> bool:
    return words <= _MAX_STUB_WORDS


def raise_for_refresh(refresh: str, url: str, words: int, base_url: str = "") -> None:
    """Raise `Moved` if the page at `url`, which says `words` words, is only a stub that `refresh` leads away from."""
    found = _REFRESH.match(refresh)
    if not found or int(found["seconds"] or 0) > _MAX_SECONDS or not is_stub(words):
        return
    reference = (found["double_quoted"] or found["single_quoted"] or found["bare"] or "").strip()
    target = resolve_page(base_url or url, reference) if reference else ""
    if target.partition("#")[0] not in ("", url.partition("#")[0]):
        raise Moved(target)
