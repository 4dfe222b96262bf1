"""A SearXNG instance, through its JSON API."""

import re
from itertools import count

from reader._net.client import retry_after
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, items, text

_SHORTEST_FULL_PAGE = 5
"""The reply does not say whether more follow, and instances ration requests."""
# Its limiter refuses every client that does not accept HTML. `format` chooses JSON all the same.
_HEADERS = {"Accept": "application/json, text/html;q=0.1"}
_LIMITER_STEP = (
    "Its limiter allows four JSON requests an hour. Add this machine to pass_ip in its limiter.toml, "
    "or turn server.limiter off."
)
# At the start of a word these choose an engine, a language or a timeout, or redirect to another site.
_COMMAND = re.compile(r'(?<!\S)[!:<][^\s"]+')


async def search(call: Call, query: SearchQuery) -> ResultPages:
    asked = _COMMAND.sub(r'"\g<0>"', query.with_operators())
    for page in count(1):
        params = {"q": asked, "format": "json", "pageno": page, "time_range": query.recency}
        response = await call.send(call.endpoint("/search"), params=params, headers=_HEADERS)
        if response.status == 403:
            raise call.error("not_configured", "status 403", "Add json to search.formats in its settings.yml.")
        if response.status == 401:
            raise call.error("bad_key", "it asks for a login", "Set searxng.url to an address that needs none.")
        if response.status == 429:
            error = call.error("throttled", "status 429", _LIMITER_STEP)
            error.retry_after = retry_after(response)
            raise error
        reply = call.json(response)
        found = hits(call.rows(reply, "results"), "content")
        silent = ", ".join(f"{text(pair, 0)}: {text(pair, 1)}" for pair in items(reply, "unresponsive_engines"))
        # Older versions give an answer as text, newer ones as an object.
        answer = (
            text(reply, "answers", 0) or text(reply, "answers", 0, "answer") or text(reply, "infoboxes", 0, "content")
        )
        # Only the engines that failed are named, and for minutes after, so the list cannot tell that all did.
        yield Findings(
            found, answer, notes=(f"Some of searxng's engines did not answer ({silent}).",) if silent else ()
        )
        if len(found) < _SHORTEST_FULL_PAGE:
            return


PROVIDER = Provider(name="searxng", search=search, stands_alone=True)
