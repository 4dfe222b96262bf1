"""The one test for whatever would replace a page: a Markdown edition, the data for its scripts, or a site's API."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import normalize

from extractors.markdown import scan_blocks
from extractors.text import LINK_END, without_targets

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]++")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}+>")
_NOT_WORDING = re.compile(
    rf"""
      !\[[^\[\]]*+{LINK_END}                # an image
    | \[\^[^\[\]]*+\]:?                     # a footnote's mark
    | (?<=\])\[[^\[\]]*+\]                  # the label of a reference link
    | ^[ \t>]*+(?:```|~~~).*                # a fence, with its language
    | ^[ \t>]*+[0-9]++[.)](?=[ ])           # an item's number
    """,
    re.MULTILINE | re.VERBOSE,
)
_ONLY_A_LINK = re.compile(rf"[\s>*-]*+\[[^\[\]]*+{LINK_END}\s*+")
_CELL_BORDER = re.compile(r"\||<br>")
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

    Each pair of neighbouring words must recur, so a changed number or a lost "not" counts, and markup does not.
    """
    offered = _wording(substitute)
    known: set[tuple[str, ...]] = set()
    # MDX keeps some of its text in attributes, while other tags only interrupt a sentence.
    for text in {offered, _TAG.sub(" ", offered)}:
        words = _words(text)
        known.update(pairwise(words), zip(words))
    return [line for line, pieces in _statements(page, min_words) if not all(_is_known(each, known) for each in pieces)]


def _statements(page: str, min_words: int) -> Iterator[tuple[str, list[list[str]]]]:
    """Each line that says something, with the words of each of its cells."""
    for block in scan_blocks(page):
        for line in page[block.start : block.end].splitlines():
            if block.kind == "paragraph" and (_CONTROL.fullmatch(line) or _ONLY_A_LINK.fullmatch(line)):
                continue
            text = _wording(line)
            # A teaser may break off inside a word.
            if text.endswith(("…", "...", "…]", "...]")):
                text = text[:-60] + _CUT_WORD.sub("", text[-60:])
            pieces = [_words(cell) for cell in (_CELL_BORDER.split(text) if block.kind == "table" else [text])]
            if sum(map(len, pieces)) >= min_words:
                yield line, pieces


def _is_known(words: list[str], known: set[tuple[str, ...]]) -> bool:
    return tuple(words) in known if len(words) == 1 else known.issuperset(pairwise(words))


def _wording(markdown: str) -> str:
    return html.unescape(without_targets(_NOT_WORDING.sub(" ", markdown)))


def _words(text: str) -> list[str]:
    return _WORD.findall(normalize("NFKC", text).casefold())
