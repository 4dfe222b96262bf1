"""Exa's MCP server. Its terms let it keep and use queries, so it serves only when it is named."""

from datetime import UTC, datetime, timedelta

from reader._cache.rests import Pace
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, Recency, ResultPages, SearchQuery
from reader._providers.mcp_tools import call_tool, hits_of
from reader._providers.replies import dig, text

_TOOL = "web_search_advanced_exa"
_MOST = 100
_EXCERPT_CHARS = 2000
_DAYS: dict[Recency, int] = {"day": 1, "week": 7, "month": 31, "year": 365}


async def search(call: Call, query: SearchQuery) -> ResultPages:
    since = datetime.now(UTC).date() - timedelta(days=_DAYS[query.recency]) if query.recency else None
    arguments = {
        "query": query.text,
        "numResults": min(query.wanted, _MOST),
        "includeDomains": query.include or None,
        "excludeDomains": query.exclude or None,
        "startPublishedDate": since and since.isoformat(),
        "enableHighlights": True,
        "highlightsMaxCharacters": _EXCERPT_CHARS,
        # Without a bound it sends every page whole, and 0 counts as none.
        "textMaxCharacters": 1,
    }
    result = await call_tool(call, _TOOL, arguments, {"x-api-key": call.key} if call.key else {}, {"tools": _TOOL})
    if dig(result, "_meta", "ai.exa/rateLimited"):
        raise call.error("throttled")
    is_empty = text(result, "content", 0, "text").startswith("No search results found")
    yield Findings() if is_empty else Findings(hits_of(call, result, "highlights"))


PROVIDER = Provider(
    name="exa",
    url="https://mcp.exa.ai",
    key_variables=("EXA_API_KEY",),
    search=search,
    used="when_named",
    free_tier=True,
    keyless_pace=Pace(interval=0.5, most=50, window=86_400),
)
