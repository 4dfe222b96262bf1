"""Google's results, through SerpApi."""

import re
from itertools import count

from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, items, text

_PAGE_SIZE = 10
# A 429 means the hourly limit or an exhausted plan, and only its words tell which.
_EXHAUSTED = re.compile(rb"run out of searches|exhausted", re.IGNORECASE)


async def search(call: Call, query: SearchQuery) -> ResultPages:
    params = {
        "engine": "google",
        "q": query.with_operators(),
        "tbs": query.recency and f"qdr:{query.recency[0]}",
        "no_cache": "true" if call.fresh else None,
        "api_key": call.key,
    }
    for start in count(0, _PAGE_SIZE):
        response = await call.send(call.endpoint("/search"), params={**params, "start": start or None})
        reply = call.json(
            response, {403: "bad_key", 429: "no_credit" if _EXHAUSTED.search(response.body) else "throttled"}
        )
        # An empty search has an `error` too, beside a status of Success.
        status = text(reply, "search_metadata", "status")
        if status not in ("Success", ""):
            raise call.error("provider_failed", text(reply, "error") or f"the search is {status}")
        rows = items(reply, "organic_results") if status else call.rows(reply, "organic_results")
        answer = text(reply, "answer_box", "answer") or text(reply, "answer_box", "snippet")
        yield Findings(hits(rows, "snippet", url="link"), answer)
        if not text(reply, "serpapi_pagination", "next"):
            return


PROVIDER = Provider(
    name="serpapi",
    url="https://serpapi.com",
    key_variables=("SERPAPI_API_KEY", "SERPAPI_KEY"),
    needs_key=("search",),
    search=search,
)
