"""Takes the hidden text out of an RTF file, and marks its exponents and subscripts."""

import re
from typing import NamedTuple

from extractors._errors import Unreadable
from extractors._formats.office import subscripts
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.package import DAMAGED
from extractors._markup import as_exponent

_NEEDS_REPAIR = re.compile(rb"\\(?:v|super|sub)(?![a-z])")
_TOKEN = re.compile(
    rb"""
      (?P<text> [^\\{}]++ | \\'.. | \\u-?\d++[ ]? | \\[\\{}] )
    | \\ (?P<word>[a-z]++) (?P<number>-?\d++)? [ ]?
    | \\?.
    """,
    re.VERBOSE | re.DOTALL,
)
# Raised text may be written in escapes, so it passes through anydoc between two private characters.
_RAISED_START, _RAISED_END = "\ue001", "\ue002"
_MARKS = {b"super": (_RAISED_START, _RAISED_END), b"sub": (subscripts.START, subscripts.END)}
_MARKED_RAISED = re.compile("\ue001(?P<raised>[^\ue001\ue002]*+)\ue002(?=(?P<following>.?))|[\ue001\ue002]")


class _Look(NamedTuple):
    is_hidden: bool = False
    position: bytes = b""
    """A key of `_MARKS`, for text that is off the line."""


def repair_rtf(body: bytes, omissions: Omissions) -> bytes:
    if not body.rstrip(b"\0 \t\r\n").endswith(b"}") and body.count(b"{") > body.count(b"}"):
        raise Unreadable(DAMAGED)
    if not _NEEDS_REPAIR.search(body):
        return body
    kept, looks, marked_position = bytearray(), [_Look()], b""
    for found in _TOKEN.finditer(body):
        token = found[0]
        if token == b"{":
            looks.append(looks[-1])
        elif token == b"}" and len(looks) > 1:
            looks.pop()
        elif found["word"]:
            looks[-1] = _after_control_word(looks[-1], found["word"], found["number"])
        elif found["text"] and token.strip(b"\r\n"):
            if looks[-1].is_hidden:
                omissions.had_hidden_text = True
                token = b"{}"
            elif looks[-1].position and not marked_position:
                marked_position = looks[-1].position
                kept += _in_rtf(_MARKS[marked_position][0])
        if marked_position and marked_position != looks[-1].position:
            kept += _in_rtf(_MARKS[marked_position][1])
            marked_position = b""
        kept += token
    return bytes(kept)


def _in_rtf(character: str) -> bytes:
    return rb"{\uc0\u%d }" % (ord(character) - 2**16)


def _after_control_word(look: _Look, word: bytes, number: bytes | None) -> _Look:
    if word == b"v":
        return look._replace(is_hidden=number != b"0")
    if word in (b"super", b"sub", b"nosupersub"):
        return look._replace(position=word if word in _MARKS and number != b"0" else b"")
    return _Look() if word == b"plain" else look


def write_exponents(markdown: str) -> str:
    """Turns the marks that `repair_rtf` left into `10^3`."""
    joined = markdown.replace("\ue002\ue001", "")
    return _MARKED_RAISED.sub(lambda found: as_exponent(found["raised"] or "", found["following"] or ""), joined)
