"""A Google document or spreadsheet that anyone with its link may see, from its export."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from extractors._formats import read_as
from extractors._formats.disposition import offered_name
from extractors.sites._registry import SOURCES
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceRequest, Target

EXPORT = SOURCES["google_docs"]

_ADDRESS = re.compile(
    r"""
    (?P<kind> document|spreadsheets )
    (?: /u/\d+ )?                 # which of a visitor's accounts
    /d/ (?P<id> [\w-]{20,} )
    (?: /(?:edit|view|preview|htmlview|mobilebasic) )?
    """,
    re.VERBOSE | re.ASCII,
)
_NOT_SHARED = "the document is not shared with everyone, or its owner forbids downloads"


def read(target: Target) -> DocumentSteps | None:
    found = _ADDRESS.fullmatch("/".join(target.parts))
    return _read_export(target, found["kind"], found["id"]) if found else None


def _read_export(target: Target, kind: str, document_id: str) -> DocumentSteps:
    is_sheet = kind == "spreadsheets"
    chosen = {name: target.query[name] for name in ("gid", "tab", "resourcekey") if name in target.query}
    query = urlencode({"format": "csv" if is_sheet else "md", **chosen})
    try:
        reply = yield SourceRequest(EXPORT, f"{kind}/d/{document_id}/export?{query}", {"Accept": "*/*"})
    except SourceFailed as failure:
        if failure.status in (401, 403):
            raise SourceFailed(_NOT_SHARED) from None
        raise
    if reply.headers.get("content-type", "").startswith("text/html"):
        raise SourceFailed(_NOT_SHARED)
    document = read_as("csv" if is_sheet else "markdown", reply.body, target.url, "charset=utf-8", target.options)
    title = offered_name(reply.headers.get("content-disposition", "")).rpartition(".")[0]
    notes = document.notes
    if is_sheet and "gid" not in chosen:
        notes += ("This is the first sheet. The address of any other has a `gid`.",)
    return replace(
        document,
        title=title or (None if is_sheet else document.title),
        source="google_docs",
        site="Google Docs",
        notes=notes,
    )
