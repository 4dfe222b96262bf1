"""A SearXNG instance, through its JSON API."""

import re
from itertools import count

from reader._errors import ProviderFault
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, items, text

_SHORTEST_FULL_PAGE = 5
"""The reply does not say whether more follow, and instances ration requests."""
# At the start of a word these choose an engine, a language or a timeout, or redirect to another site.
_COMMAND = re.compile(r'(?<!\S)[!:<][^\s"]+')


async def search(call: Call, query: SearchQuery) -> ResultPages:
    asked = _COMMAND.sub(r'"\g<0>"', query.with_operators())
    for page in count(1):
        params = {"q": asked, "format": "json", "pageno": page, "time_range": query.recency}
        response = await call.send(call.endpoint("/search"), params=params)
        if response.status == 403:
            raise call.error("not_configured", "status 403", "Add json to search.formats in its settings.yml.")
        if response.status == 401:
            raise call.error("bad_key", "it asks for a login", "Set searxng.url to an address that needs none.")
        reply = call.json(response)
        found = hits(call.rows(reply, "results"), "content")
        silent = ", ".join(f"{text(pair, 0)}: {text(pair, 1)}" for pair in items(reply, "unresponsive_engines"))
        # Older versions give an answer as text, newer ones as an object.
        answer = (
            text(reply, "answers", 0) or text(reply, "answers", 0, "answer") or text(reply, "infoboxes", 0, "content")
        )
        if silent and not found and page == 1:
            kind: ProviderFault = "challenged" if "captcha" in silent.lower() else "provider_failed"
            raise call.error(
                "throttled" if "too many requests" in silent.lower() else kind, f"its engines said: {silent}"
            )
        yield Findings(
            found, answer, notes=(f"Some of searxng's engines did not answer ({silent}).",) if silent else ()
        )
        if len(found) < _SHORTEST_FULL_PAGE:
            return


PROVIDER = Provider(name="searxng", search=search)
