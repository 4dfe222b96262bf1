"""Cuts a long query down to what a provider takes."""

import sys

from reader._providers.contract import SearchQuery


def fitted(query: SearchQuery, chars: int, words: int = sys.maxsize) -> SearchQuery:
    """`query`, so that it keeps to the limits with its `site:` operators.

    Operators that would take over half of the room are left out. The results are filtered by domain in any case.
    """
    if _fits(query.with_operators(), chars, words):
        return query
    filters = query._replace(text="")
    if not _fits(filters.with_operators(), chars // 2, words // 2):
        filters = filters._replace(exclude=())
    if not _fits(filters.with_operators(), chars // 2, words // 2):
        filters = filters._replace(include=())
    operators = filters.with_operators()
    return filters._replace(text=shortened(query.text, chars - len(operators), words - len(operators.split())))


def shortened(text: str, chars: int, words: int = sys.maxsize) -> str:
    """The start and the end of `text`: a long question has its subject first, and its question or error last."""
    if _fits(text, chars, words):
        return text
    end = _start_of(text[::-1], chars // 3, words // 3)[::-1]
    start = _start_of(text[: len(text) - len(end)], chars - len(end) - 1, words - len(end.split()))
    # The cut may have taken one mark of a pair, which would turn the wrong words into a phrase.
    return " ".join(part.replace('"', "") if part.count('"') % 2 else part for part in (start, end)).strip()


def shortening_note(name: str, query: SearchQuery, sent: str) -> tuple[str, ...]:
    return () if sent == query.text else (f"The query is too long for {name}, and was shortened to: {sent}",)


def _fits(text: str, chars: int, words: int) -> bool:
    return len(text) <= chars and len(text.split()) <= words


def _start_of(text: str, chars: int, words: int) -> str:
    """Whole words, unless that would waste most of the room, as it does in scripts without spaces."""
    start = text[:chars]
    whole_words = text[: chars + 1].rpartition(" ")[0]
    if len(text) > chars and len(whole_words) > chars // 2:
        start = whole_words
    return " ".join(start.split()[:words])
