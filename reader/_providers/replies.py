"""Reading replies in which any field may be absent, null or of another type."""

import html
import re
from collections.abc import Iterable
from typing import Any

from reader._providers.contract import SearchHit

_HIGHLIGHT = re.compile(r"</?(?:b|strong|em)>")


def dig(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and len(value) > step else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def text(value: Any, *path: str | int) -> str:
    return found if isinstance(found := dig(value, *path), str) else ""


def items(value: Any, *path: str | int) -> list[Any]:
    return found if isinstance(found := dig(value, *path), list) else []


def number(value: Any, *path: str | int) -> int:
    return found if isinstance(found := dig(value, *path), int) else 0


def hits(rows: Iterable[Any], snippet: str, url: str = "url") -> tuple[SearchHit, ...]:
    return tuple(SearchHit(text(row, "title"), text(row, url), text(row, snippet)) for row in rows)


def without_markup(marked: str) -> str:
    """The text of a field that the provider sends as HTML."""
    return html.unescape(_HIGHLIGHT.sub("", marked))
