"""The Tavily search API."""

from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits

_MOST = 20


async def search(call: Call, query: SearchQuery) -> ResultPages:
    body = {**query.as_fields(_MOST), "search_depth": "basic"}
    response = await call.send(call.endpoint("/search"), body=body, headers=call.bearer)
    reply = call.json(response, {403: "bad_key", 432: "no_credit", 433: "no_credit"})
    yield Findings(hits(call.rows(reply, "results"), "content"), notes=query.limit_note(_MOST))


PROVIDER = Provider(
    name="tavily", url="https://api.tavily.com", key_variables=("TAVILY_API_KEY",), needs_key=("search",), search=search
)
