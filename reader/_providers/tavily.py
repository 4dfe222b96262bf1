"""The Tavily search API, with a key or on its keyless tier."""

from reader._net.client import retry_after
from reader._net.messages import Response
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import dig, hits, text
from reader._providers.shortening import shortened, shortening_note

_MOST = 20
_LONGEST_QUERY = 400
_CAPS = {"hourly_cap_reached": "hourly", "daily_cap_reached": "daily"}


async def search(call: Call, query: SearchQuery) -> ResultPages:
    asked = shortened(query.text, _LONGEST_QUERY)
    body = {**query.as_fields(_MOST), "query": asked, "search_depth": "basic"}
    headers = call.bearer or {"X-Tavily-Access-Mode": "keyless"}
    response = await call.send(call.endpoint("/search"), body=body, headers=headers)
    if response.status != 200:
        _raise_for_keyless_cap(call, response)
    reply = call.json(response, {403: "bad_key", 432: "no_credit", 433: "no_credit"})
    notes = shortening_note(call.name, query, asked) + query.limit_note(_MOST)
    yield Findings(hits(call.rows(reply, "results"), "content"), notes=notes)


def _raise_for_keyless_cap(call: Call, response: Response) -> None:
    refusal = dig(call.parse(response.body), "error")
    if cap := _CAPS.get(text(refusal, "code")):
        # Its own message urges the agent that reads it to pay.
        error = call.error("throttled", f"the {cap} allowance of its keyless tier is spent")
        seconds = dig(refusal, "retry_after_seconds")
        error.retry_after = seconds if isinstance(seconds, int | float) and seconds > 0 else retry_after(response)
        raise error


PROVIDER = Provider(
    name="tavily",
    url="https://api.tavily.com",
    key_variables=("TAVILY_API_KEY",),
    search=search,
    used="by_default",
    stands_alone=True,
    free_tier=True,
)
