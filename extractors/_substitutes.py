"""The one test for whatever would replace a page: a Markdown edition, the data for its scripts, or a site's API."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from unicodedata import normalize

from extractors.markdown import scan_blocks
from extractors.text import LINK_END, without_targets

_RUN_WORDS = 8
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"""
      [^\W_{_UNSPACED}]++
    | [{_UNSPACED}]                         # in a script without spaces, each character
    | [<>!]=                                # a comparison
    | (?<=\w[ ]) [<>] (?=\s)
    | (?<![\w-]) - (?=[0-9])                # a minus sign
    """,
    re.VERBOSE,
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}+>")
_NOT_WORDING = re.compile(
    rf"""
      !\[[^\[\]]*+{LINK_END}                # an image
    | \[\^[^\[\]]*+\]:?                     # a footnote's mark
    | (?<=\])\[[^\[\]]*+\]                  # the label of a reference link
    | <br[ ]?/?>
    | ^[ \t>]*+(?:```|~~~).*                # a fence, with its language
    | ^[ \t>]*+[0-9]++[.)](?=[ ])           # an item's number
    """,
    re.MULTILINE | re.VERBOSE,
)
_ONLY_A_LINK = re.compile(rf"[\s>*-]*+\[[^\[\]]*+{LINK_END}\s*+")
_CONTROL = re.compile(
    r"""
    \W*+ (?: copy(?:.page|.code)? | edit.(?:this.page|on.\w++) | was.this.(?:page.)?helpful(?:\W++yes\W*+no)?
           | on.this.page | last.updated\b.{0,40} | \d++.min(?:ute)?s?.read | previous | next | read.more ) \W*+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CUT_WORD = re.compile(r"\w*+\s?\[?(?:…|\.\.\.)\]?$")


def missing_from(substitute: str, page: str, *, min_words: int = 1) -> list[str]:
    """The lines of the Markdown `page`, of `min_words` or more, whose wording the Markdown `substitute` lacks.

    Each run of a line's words must recur, so a moved number or an added "not" counts, and markup does not.
    """
    statements = list(_statements(page, min_words))
    lacking = {run for _, words in statements for run in _runs(words, min(len(words), _RUN_WORDS))}
    offered = _wording(substitute)
    # MDX keeps some of its text in attributes, while other tags only interrupt a sentence.
    for text in {offered, _TAG.sub(" ", offered)}:
        offered_words = _words(text)
        for length in set(map(len, lacking)):
            lacking.difference_update(_runs(offered_words, length))
    if not lacking:
        return []
    return [line for line, words in statements if not lacking.isdisjoint(_runs(words, min(len(words), _RUN_WORDS)))]


def _statements(page: str, min_words: int) -> Iterator[tuple[str, list[str]]]:
    """Each line that says something, with its words. A table's row is one line, so its cells must stay together."""
    for block in scan_blocks(page):
        for line in page[block.start : block.end].splitlines():
            if block.kind == "paragraph" and (_CONTROL.fullmatch(line) or _ONLY_A_LINK.fullmatch(line)):
                continue
            text = _wording(line)
            # A teaser may break off inside a word.
            if text.endswith(("…", "...", "…]", "...]")):
                text = text[:-60] + _CUT_WORD.sub("", text[-60:])
            if len(words := _words(text)) >= min_words:
                yield line, words


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    """Every `length` words in a row."""
    return zip(*(islice(words, start, None) for start in range(length)), strict=False)


def _wording(markdown: str) -> str:
    return html.unescape(without_targets(_NOT_WORDING.sub(" ", markdown)).replace("\\", ""))


def _words(text: str) -> list[str]:
    return _WORD.findall(normalize("NFKC", text).casefold())
