"""Ollama's hosted search and fetch. For a local Ollama model, see `openai`."""

from extractors import Document
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, text

_MOST = 10


async def search(call: Call, query: SearchQuery) -> ResultPages:
    body = {"query": query.with_operators(), "max_results": min(query.wanted, _MOST)}
    reply = call.json(await call.send(call.endpoint("/api/web_search"), body=body, headers=call.bearer))
    yield Findings(hits(call.rows(reply, "results"), "content"), notes=query.limit_note(_MOST))


async def read(call: Call, href: str) -> Document:
    reply = call.json(await call.send(call.endpoint("/api/web_fetch"), body={"url": href}, headers=call.bearer))
    return await call.document(text(reply, "content"), text(reply, "title"))


PROVIDER = Provider(
    name="ollama",
    url="https://ollama.com",
    key_variables=("OLLAMA_API_KEY",),
    needs_key=("search", "read"),
    search=search,
    read=read,
    filters_by_date=False,
)
