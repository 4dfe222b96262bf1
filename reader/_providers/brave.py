"""The Brave Search API."""

import asyncio
import re

from reader._net.messages import Response
from reader._providers.call import Call, CallError, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.replies import dig, hits, text, without_markup

_PAGE_SIZE, _PAGES = 20, 10


async def search(call: Call, query: SearchQuery) -> ResultPages:
    params = {
        "q": query.with_operators(),
        "count": min(query.wanted, _PAGE_SIZE),
        "freshness": query.recency and f"p{query.recency[0]}",
        "result_filter": "web,query",
        "text_decorations": "false",
    }
    for page in range(_PAGES):
        response = await call.send(
            call.endpoint("/res/v1/web/search"),
            params={**params, "offset": page or None},
            headers={"X-Subscription-Token": call.key},
        )
        if response.status != 200:
            raise _status_error(call, response)
        reply = call.json(response)
        found = hits(call.rows(reply, "web", "results", optional=True), "description")
        yield Findings(
            tuple(SearchHit(without_markup(title), url, without_markup(snippet)) for title, url, snippet in found)
        )
        if dig(reply, "query", "more_results_available") is not True:
            return
        # Some plans allow one request a second.
        await asyncio.sleep(min(_wait(response) or 0, 1))


def _status_error(call: Call, response: Response) -> CallError:
    code = text(call.parse(response.body), "error", "code")
    if code == "SUBSCRIPTION_TOKEN_INVALID" or response.status == 403:
        return call.status_error(response, "bad_key")
    error = call.status_error(response, "no_credit" if code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED") else None)
    error.retry_after = error.retry_after or _wait(response)
    return error


def _wait(response: Response) -> float | None:
    """Seconds until the shortest window that is used up begins anew."""
    left, resets = (
        re.findall(r"\d{1,9}", response.headers.get(f"x-ratelimit-{n}", "")) for n in ("remaining", "reset")
    )
    return next((float(reset) for count, reset in zip(left, resets, strict=False) if count == "0"), None)


PROVIDER = Provider(
    name="brave",
    url="https://api.search.brave.com",
    key_variables=("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"),
    needs_key=("search",),
    search=search,
)
