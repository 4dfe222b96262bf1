"""Takes the hidden text out of an RTF file, and marks its exponents, before anydoc reads it."""

import re
from typing import NamedTuple

from extractors._formats.office.repairs import Omissions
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


class _Look(NamedTuple):
    is_hidden: bool = False
    starts_exponent: bool = False


def repair_rtf(body: bytes, omissions: Omissions) -> bytes:
    if not _NEEDS_REPAIR.search(body):
        return body
    kept, looks = bytearray(), [_Look()]
    for found in _TOKEN.finditer(body):
        token, look = found[0], looks[-1]
        if token == b"{":
            looks.append(look)
        elif token == b"}" and len(looks) > 1:
            looks.pop()
        elif found["word"] == b"v":
            looks[-1] = look._replace(is_hidden=found["number"] != b"0")
        elif found["word"] in (b"super", b"nosupersub"):
            looks[-1] = look._replace(starts_exponent=found["word"] == b"super")
        elif found["word"] == b"plain":
            looks[-1] = _Look()
        elif found["text"] and token.strip(b"\r\n"):
            if look.is_hidden:
                omissions.had_hidden_text = True
                token = b"{}"
            elif look.starts_exponent:
                token = as_exponent(token.decode("latin-1").lstrip("\r\n")).encode("latin-1")
                looks[-1] = _Look()
        kept += token
    return bytes(kept)
