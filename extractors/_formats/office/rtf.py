"""Takes the hidden text out of an RTF file, and marks its exponents."""

import re
from typing import NamedTuple

from extractors._errors import Unreadable
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.package import DAMAGED
from extractors._markup import as_exponent

_NEEDS_REPAIR = re.compile(rb"\\(?:v|super)(?![a-z])")
_TOKEN = re.compile(
    rb"""
      (?P<text> [^\\{}]++ | \\'.. | \\u-?\d++[ ]? | \\[\\{}] )
    | \\ (?P<word>[a-z]++) (?P<number>-?\d++)? [ ]?
    | \\?.
    """,
    re.VERBOSE | re.DOTALL,
)
# Raised text may be written in escapes, so it passes through anydoc between two private characters.
_RAISED_START, _RAISED_END = rb"{\uc0\u-8191 }", rb"{\uc0\u-8190 }"
_MARKED_RAISED = re.compile("\ue001(?P<raised>[^\ue001\ue002]*+)\ue002(?=(?P<following>.?))|[\ue001\ue002]")


class _Look(NamedTuple):
    is_hidden: bool = False
    is_raised: bool = False


def repair_rtf(body: bytes, omissions: Omissions) -> bytes:
    if not body.rstrip(b"\0 \t\r\n").endswith(b"}") and body.count(b"{") > body.count(b"}"):
        raise Unreadable(DAMAGED)
    if not _NEEDS_REPAIR.search(body):
        return body
    kept, looks, in_raised_text = bytearray(), [_Look()], False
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
            elif looks[-1].is_raised and not in_raised_text:
                token, in_raised_text = _RAISED_START + token, True
        if in_raised_text and not looks[-1].is_raised:
            token, in_raised_text = _RAISED_END + token, False
        kept += token
    return bytes(kept)


def _after_control_word(look: _Look, word: bytes, number: bytes | None) -> _Look:
    if word == b"v":
        return look._replace(is_hidden=number != b"0")
    if word in (b"super", b"sub", b"nosupersub"):
        return look._replace(is_raised=word == b"super" and number != b"0")
    return _Look() if word == b"plain" else look


def write_exponents(markdown: str) -> str:
    """Turns the marks that `repair_rtf` left into `10^3`."""
    joined = markdown.replace("\ue002\ue001", "")
    return _MARKED_RAISED.sub(lambda found: as_exponent(found["raised"] or "", found["following"] or ""), joined)
