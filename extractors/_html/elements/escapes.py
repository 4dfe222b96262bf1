"""Takes back the escapes that no CommonMark parser needs: they cost tokens and break a search for `snake_case`."""

import re

from extractors._html.elements.marks import BACKSLASH, ESCAPED_BACKSLASH, LESS_THAN
from extractors._patterns import lazy_pattern

# Underscores before a letter cannot close emphasis, and every run that could stays escaped.
_UNDERSCORE = lazy_pattern(r"\\_(?=(?:\\_){0,8}+[^\W_])")
# `__init__` would be bold, and with its escapes no search finds it. As code it needs none.
_DUNDER = lazy_pattern(r"__(?<![\w`\\]__)([a-z][a-z_]{0,40})\\_\\_(?![\w`\\])")
# Brackets are a link only before a parenthesis, or as a definition before a colon.
_BRACKETS = lazy_pattern(r"\\\[([^\[\]\n]*)\\\](?![(:])")
_STAR = lazy_pattern(r"\\\*(?<=[\w)] \\\*)(?= )")
# At the start of a line, these are markers only before a space.
_LINE_START = lazy_pattern(r"\\(?=(?:[-+#=]{1,8}|\.)[^\W_])")
_TILDE = lazy_pattern(r"\\~(?<!~\\~)(?=[\w/$€£ ])")
# A comparison is no tag, nor a mail address in angle brackets.
_COMPARISON = lazy_pattern(r"\\(?=<[\d.=$-][^\s@]{0,40}+(?:\s|$))")
_LONE_BACKSLASH = lazy_pattern(ESCAPED_BACKSLASH + r"(?=[^\W_])")
# The library falls back on tags beside any letter outside ASCII. `inline.tidy` kept only what delimiters can express.
_EMPHASIS_TAG = lazy_pattern(r"<(?<!\\<)/?(strong|em|del|s)>")
_DELIMITERS = {"strong": "**", "em": "*", "del": "~~", "s": "~~"}
# It does so for code beside a backtick too, and there the stand-ins are Markdown text again.
_CODE_TAG = lazy_pattern(r"<code>(?<!\\<code>).*?(?<!\\)</code>")


def _with_entities(code: re.Match[str]) -> str:
    return code[0].replace(BACKSLASH, "&#92;").replace(LESS_THAN, "&lt;")


def remove_needless_escapes(markdown: str) -> str:
    if "\\" in markdown:
        markdown = markdown.replace("\\\\", ESCAPED_BACKSLASH)
    if "<" in markdown:
        markdown = _EMPHASIS_TAG.sub(lambda found: _DELIMITERS[found[1]], markdown)
        markdown = _CODE_TAG.sub(_with_entities, markdown)
    if "\\" in markdown:
        markdown = _DUNDER.sub(r"`__\1__`", _UNDERSCORE.sub("_", markdown))
        markdown = _BRACKETS.sub(r"[\1]", markdown)
        markdown = _TILDE.sub("~", _STAR.sub("*", markdown))
        markdown = _COMPARISON.sub("", _LINE_START.sub("", markdown))
    if ESCAPED_BACKSLASH in markdown:
        markdown = _LONE_BACKSLASH.sub(BACKSLASH, markdown).replace(ESCAPED_BACKSLASH, "\\\\")
    return markdown.replace(BACKSLASH, "\\").replace(LESS_THAN, "<")
