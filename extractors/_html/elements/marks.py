"""Control characters that carry our own information through the Markdown library. None of them reaches a reader."""

ANCHOR = "\x01"
FORMULA = "\x02"
END = "\x03"
"""Ends the index that follows `ANCHOR` or `FORMULA`."""

BACKSLASH = "\x04"
LESS_THAN = "\x05"
"""These two stand in inside code, so that every backslash and tag in the library's output is its own."""

ESCAPED_BACKSLASH = "\x06"

ALL = ANCHOR + FORMULA + END + BACKSLASH + LESS_THAN + ESCAPED_BACKSLASH


def clean(text: str) -> str:
    """`text` without marks, so that a page cannot forge one."""
    if len(text) < 100 and text.isprintable():
        return text
    for mark in ALL:
        if mark in text:
            text = text.replace(mark, "")
    return text


def escape(text: str) -> str:
    """Page text as HTML, fit for an attribute too."""
    return clean(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def verbatim(code: str) -> str:
    return clean(code).replace("&", "&amp;").replace("<", LESS_THAN).replace("\\", BACKSLASH)
