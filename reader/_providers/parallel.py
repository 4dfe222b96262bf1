"""Parallel's Search MCP server. It is free for light use, and publishes no limit."""

import uuid

from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.mcp_tools import call_tool, hits_of
from reader._providers.shortening import fitted, shortened

_LONGEST_OBJECTIVE, _LONGEST_QUERY = 5000, 200
_USUAL_RESULTS = 10
# It wants one identifier for a conversation. This one says nothing about the machine or its user.
_SESSION = uuid.uuid4().hex


async def search(call: Call, query: SearchQuery) -> ResultPages:
    arguments = {
        "objective": shortened(query.text, _LONGEST_OBJECTIVE),
        "search_queries": [fitted(query, _LONGEST_QUERY).with_operators()],
        "session_id": _SESSION,
    }
    found = hits_of(call, await call_tool(call, "web_search", arguments, call.bearer), "excerpts")
    wants_more = query.wanted > max(len(found), _USUAL_RESULTS)
    yield Findings(found, notes=("This provider has no further pages of results.",) if wants_more else ())


PROVIDER = Provider(
    name="parallel",
    url="https://search.parallel.ai",
    key_variables=("PARALLEL_API_KEY",),
    search=search,
    used="by_default",
    free_tier=True,
    filters_by_date=False,
)
