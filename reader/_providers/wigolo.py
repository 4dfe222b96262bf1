"""A wigolo server. It is AGPL-licensed, so it is reached over HTTP and never imported."""

from dataclasses import replace

from extractors import Document
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, number, text

_MOST = 20
_MOST_TOKENS = 2_000_000
"""Unless told otherwise, it cuts a page at 16,000."""
_CUT_MARK = "[... content truncated]"


async def search(call: Call, query: SearchQuery) -> ResultPages:
    body = {**query.as_fields(_MOST), "search_depth": "fast"}
    reply = call.json(await call.send(call.endpoint("/v1/search"), body=body, headers=call.bearer))
    found = hits(call.rows(reply, "results"), "snippet")
    yield Findings(found, notes=(*filter(None, [text(reply, "warning")]), *query.limit_note(_MOST)))


async def read(call: Call, href: str) -> Document:
    body = {"url": href, "max_tokens_out": _MOST_TOKENS, "force_refresh": call.fresh or None}
    response = await call.send(call.endpoint("/v1/fetch"), body=body, headers=call.bearer)
    if response.status != 200:
        # Its versions differ in which of the two fields has the code.
        failure = call.parse(response.body)
        call.check_target(
            200, challenged="blocked_by_challenge" in (text(failure, "error"), text(failure, "error_reason"))
        )
    reply = call.json(response)
    call.check_destination(text(reply, "url"))
    call.check_target(number(reply, "http_status"), challenged=bool(reply.get("challenge_class")))
    if reply.get("fetch_failed") or reply.get("error"):
        raise call.error("provider_failed", text(reply, "error") or text(reply, "fetch_failed") or "the fetch failed")
    markdown, title = text(reply, "markdown"), text(reply, "title")
    if markdown.rstrip().endswith(_CUT_MARK):
        return replace(await call.document(markdown, title, "wigolo left out the end of the page."), partial=True)
    return await call.document(markdown, title)


PROVIDER = Provider(name="wigolo", key_variables=("WIGOLO_API_TOKEN",), search=search, read=read, stands_alone=True)
