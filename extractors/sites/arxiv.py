"""An arXiv paper's HTML edition, which keeps the formulas, tables and headings that its PDF loses."""

import re
from dataclasses import replace

from extractors._formats import read_as
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target

SITE = SOURCES["arxiv"]

_PAPER = re.compile(
    r"""
    (?:abs|pdf)/
    (?P<paper>
        (?: \d{4}\.\d{4,5}                    # 2403.01234
          | [a-z-]+ (?:\.[A-Z]{2})? /\d{7}    # math.GT/0309136, until 2007
        )
        (?:v\d+)?
    )
    (?:\.pdf)?
    """,
    re.VERBOSE,
)
_FEWEST_WORDS = 600  # A conversion that fails often stops after the abstract.


def read(target: Target) -> DocumentSteps | None:
    found = _PAPER.fullmatch("/".join(target.parts))
    return _read_paper(target, found["paper"]) if found else None


def _read_paper(target: Target, paper: str) -> DocumentSteps:
    try:
        reply = yield SourceRequest(SITE, f"html/{paper}")
    except SourceFailed as failure:
        if failure.status == 404:
            return None  # Many papers have no such edition.
        raise
    if b"ltx_document" not in reply.body:
        return None
    document = read_as("html", reply.body, reply.url, "text/html; charset=utf-8", target.options)
    if document.word_count < _FEWEST_WORDS:
        return None
    note = "This is the paper's HTML edition. Ask for the whole page to read the address itself."
    return replace(document, source="arxiv", site="arXiv", notes=(*document.notes, note))
