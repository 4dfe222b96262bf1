"""Google's results, through SerpApi."""

import re
from itertools import count

from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.replies import hits, items, text

_PAGE_SIZE = 10
_GOOGLE = "https://www.google.com"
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
        found = tuple(map(_with_absolute_url, hits(rows, "snippet", url="link")))
        yield Findings(found, answer, notes=_redirect_note(found))
        if not text(reply, "serpapi_pagination", "next"):
            return


def _with_absolute_url(hit: SearchHit) -> SearchHit:
    """Google hides some addresses behind a redirect that only it can resolve, and SerpApi passes that on."""
    return hit._replace(url=_GOOGLE + hit.url) if hit.url.startswith(("/goto?", "/url?")) else hit


def _redirect_note(found: tuple[SearchHit, ...]) -> tuple[str, ...]:
    count = sum(hit.url.startswith(f"{_GOOGLE}/goto?") for hit in found)
    note = (
        f"Google gave {count} of the results only as a redirect. Such a link can be read, "
        "but no filter of domains can check it, and include_domains drops it."
    )
    return (note,) if count else ()


PROVIDER = Provider(
    name="serpapi",
    url="https://serpapi.com",
    key_variables=("SERPAPI_API_KEY", "SERPAPI_KEY"),
    needs_key=("search",),
    search=search,
    stands_alone=True,
)
