"""The Brave Search API."""

import re
from typing import NamedTuple

from reader._cache.rests import Pace
from reader._net.messages import Response
from reader._providers.call import Call, CallError, Provider
from reader._providers.contract import Findings, ResultPages, SearchHit, SearchQuery
from reader._providers.replies import dig, hits, text, without_markup
from reader._providers.shortening import fitted, shortening_note

_PAGE_SIZE, _PAGES = 20, 10
_LONGEST_QUERY, _MOST_WORDS = 400, 50


class _Allowance(NamedTuple):
    limit: int
    remaining: int
    reset_seconds: int

    @property
    def is_spent(self) -> bool:
        """Prepaid plans show a monthly limit of 0, which restricts nothing."""
        return self.limit > 0 and self.remaining == 0


async def search(call: Call, query: SearchQuery) -> ResultPages:
    asked = fitted(query, _LONGEST_QUERY, _MOST_WORDS)
    params = {
        "q": asked.with_operators(),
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
        marked_up = hits(call.rows(reply, "web", "results", optional=True), "description")
        found = tuple(SearchHit(without_markup(hit.title), hit.url, without_markup(hit.snippet)) for hit in marked_up)
        yield Findings(found, notes=shortening_note(call.name, query, asked.text))
        if dig(reply, "query", "more_results_available") is not True:
            return


def _status_error(call: Call, response: Response) -> CallError:
    code = text(call.parse(response.body), "error", "code")
    if code == "SUBSCRIPTION_TOKEN_INVALID" or response.status == 403:
        return call.status_error(response, "bad_key")
    allowances = _allowances(response)
    month_is_spent = response.status == 429 and any(each.is_spent for each in allowances[1:])
    if month_is_spent or code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED"):
        return call.status_error(response, "no_credit")
    error = call.status_error(response)
    if error.retry_after is None and allowances:
        error.retry_after = allowances[0].reset_seconds
    return error


def _allowances(response: Response) -> list[_Allowance]:
    """That of each second, then that of the month."""
    headers = (response.headers.get(f"x-ratelimit-{name}", "") for name in ("limit", "remaining", "reset"))
    columns = [map(int, re.findall(r"\d{1,9}", header)) for header in headers]
    return [_Allowance(*row) for row in zip(*columns, strict=False)]


def _stated_interval(response: Response) -> float | None:
    """Some plans allow one request a second. On the others, requests are spaced only once they fill a second."""
    allowances = _allowances(response)
    if not allowances:
        return None
    return 1 if allowances[0].limit == 1 or allowances[0].is_spent else 0


PROVIDER = Provider(
    name="brave",
    url="https://api.search.brave.com",
    key_variables=("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"),
    needs_key=("search",),
    search=search,
    stands_alone=True,
    keyed_pace=Pace(interval=1),
    stated_interval=_stated_interval,
)
