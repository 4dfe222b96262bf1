"""A wigolo server. It is AGPL-licensed, so it is reached over HTTP and never imported."""

from extractors import Document
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, number, text

_MOST = 20


async def search(call: Call, query: SearchQuery) -> ResultPages:
    body = {**query.as_fields(_MOST), "search_depth": "fast"}
    reply = call.json(await call.send(call.endpoint("/v1/search"), body=body, headers=call.bearer))
    found = hits(call.rows(reply, "results"), "snippet")
    yield Findings(found, notes=(*filter(None, [text(reply, "warning")]), *query.limit_note(_MOST)))


async def read(call: Call, href: str) -> Document:
    reply = call.json(await call.send(call.endpoint("/v1/fetch"), body={"url": href}, headers=call.bearer))
    call.check_target(number(reply, "http_status"), challenged=bool(reply.get("challenge_class")))
    if reply.get("fetch_failed") or reply.get("error"):
        raise call.error("provider_failed", text(reply, "error") or text(reply, "fetch_failed") or "the fetch failed")
    return await call.document(text(reply, "markdown"), text(reply, "title"))


PROVIDER = Provider(name="wigolo", key_variables=("WIGOLO_API_TOKEN",), search=search, read=read)
