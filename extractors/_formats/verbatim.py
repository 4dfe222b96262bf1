"""Plain text, source code, JSON and XML: the file's own text, given line breaks only if it has next to none."""

import json
import re
from dataclasses import replace
from urllib.parse import unquote

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent
from extractors._formats.notations import notation_of
from extractors._patterns import lazy_pattern
from extractors.text import count_words, decode, one_line, strip_invisible

INVISIBLE_NOTE = "Invisible characters or terminal escapes were removed."

_LONG_LINE = 1_000
_DEEPEST_INDENT = 24
# Up to and including the next comma or bracket. A short object or array with none inside it counts as a value.
_JSON_PIECE = lazy_pattern(
    r"""
    (?>(?:
        [^"\[\]{},]++
      | "[^"]*+"
      | (?=.[^\[\]{}]{0,100}+[\]}]) [\[{] (?>(?:[^"\[\]{}]++|"[^"\[\]{}]*+")*) [\]}]    # short and flat
    )*)
    (?P<mark> [\[\]{},]? )
    """,
    re.VERBOSE,
)
_XML_BREAK = lazy_pattern(
    r"""
      <!\[CDATA\[ .*? (?:\]\]>|\Z)
    | <!-- .*? (?:-->|\Z)
    | (?P<end_of_element> (?:</[^<>]++|/)> ) (?=<[^/])
    """,
    re.DOTALL | re.VERBOSE,
)


def decode_file(body: bytes, content_type: str) -> str:
    return decode(body, content_type, html=False)


def decode_json(body: bytes) -> str:
    """JSON is UTF-8 whatever its label says (RFC 8259)."""
    return decode(body, "charset=utf-8")


def file_name(url: str) -> str | None:
    path = url.partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2]
    return one_line(unquote(path.rpartition("/")[2])) or None


def read_text(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    return as_verbatim(decode_file(body, content_type), url, "text", content_type)


def read_json(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    document = as_verbatim(decode_json(body), url, "json")
    text = document.markdown
    if "\ufffd" in text and "\ufffd".encode() not in body:
        document = replace(document, notes=(*document.notes, "Each \ufffd stands for bytes that were not UTF-8."))
    try:
        # Only to check it. Numbers are never converted, so none loses a digit.
        json.loads(text, parse_int=len, parse_float=len, object_pairs_hook=len, strict=False)
    except RecursionError:
        return document
    except json.JSONDecodeError as error:
        if "json" not in f"{content_type} {file_name(url)}".lower():
            return read_text(body, url, content_type, options)
        if error.msg == "Extra data":
            return replace(document, source="text", notation="")
        note = f"This is not valid JSON (line {error.lineno}, column {error.colno}), and is shown as it came."
        return replace(document, notes=(*document.notes, note))
    return _rewritten(document, _indent_json(text)) if _is_minified(text) else document


def read_xml(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    """The XML is never parsed, so no entity is ever expanded."""
    document = as_verbatim(decode_file(body, content_type), url, "xml")
    if not _is_minified(document.markdown):
        return document
    broken = _XML_BREAK.sub(lambda found: f"{found[0]}\n" if found["end_of_element"] else found[0], document.markdown)
    return _rewritten(document, broken)


def as_verbatim(text: str, url: str, source: str, content_type: str = "") -> Document:
    visible = strip_invisible(text)
    if not visible or visible.isspace():
        raise NoContent("The file is empty. Check the address.")
    notes = (INVISIBLE_NOTE,) if len(visible) != len(text) else ()
    return Document(
        markdown=visible,
        title=file_name(url),
        word_count=count_words(visible),
        source=source,
        verbatim=True,
        notation="json" if source == "json" else notation_of(file_name(url) or "", content_type),
        notes=notes,
    )


def _is_minified(text: str) -> bool:
    return len(text) > _LONG_LINE * (text.count("\n") + 1)


def _rewritten(document: Document, text: str) -> Document:
    if text.rstrip() == document.markdown.rstrip():
        return document
    notes = (*document.notes, "The file is minified; line breaks were added.")
    return replace(document, markdown=text, notes=notes, word_count=count_words(text))


def _indent_json(text: str) -> str:
    """Add only white space, so that numbers, escapes and repeated keys stay as they were written."""
    breaks = ["\n" + " " * depth for depth in range(_DEEPEST_INDENT + 1)]
    written, depth = [], 0
    # Two control characters, which the text no longer holds, stand in for the escapes that could end a string.
    for found in _JSON_PIECE.finditer(text.replace("\\\\", "\0").replace('\\"', "\1")):
        written.append(found[0].strip())
        if (mark := found["mark"]) in ("]", "}"):
            depth -= 1
        elif mark:
            depth += 0 if mark == "," else 1
            written.append(breaks[min(depth, _DEEPEST_INDENT)])
    return "".join(written).replace("\1", '\\"').replace("\0", "\\\\")
