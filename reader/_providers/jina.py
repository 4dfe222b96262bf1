"""Jina's search and reader. One `jina.url` stands in for both of their hosts."""

import re
from itertools import count

from extractors import Document
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery
from reader._providers.replies import hits, number, text

_SEARCH_URL = "https://s.jina.ai"
_PAGE_SIZE = 20
_NO_RESULTS = 42206
_CHALLENGE_STATUSES = (401, 403, 429, 503)


async def search(call: Call, query: SearchQuery) -> ResultPages:
    base, size = _SEARCH_URL if call.base == PROVIDER.url else call.base, min(query.wanted, _PAGE_SIZE)
    for page in count(1):
        response = await call.send(
            f"{base}/",
            params={"q": query.with_operators(), "count": size, "page": page if page > 1 else None},
            headers={**call.bearer, "X-Respond-With": "no-content"},
        )
        empty = response.status == 422 and number(call.parse(response.body), "status") == _NO_RESULTS
        found = () if empty else hits(call.rows(call.json(response), "data"), "description")
        yield Findings(found)
        if len(found) < size:
            return


async def read(call: Call, href: str) -> Document:
    headers = {**call.bearer, **({"X-No-Cache": "true"} if call.fresh else {})}
    # What follows a `#` would not leave this machine as part of an address.
    path, form = ("", {"url": href}) if "#" in href else (href, None)
    reply = call.json(await call.send(f"{call.base}/{path}", form=form, headers=headers))
    call.check_destination(text(reply, "data", "url"))
    warning = text(reply, "data", "warning")
    failed = re.search(r"Target URL returned error (\d{3})", warning)
    content, status = text(reply, "data", "content"), int(failed[1]) if failed else 200
    # It warns of any short page whose source has the word, so the warning alone proves no wall.
    suspected = "captcha" in warning.lower()
    call.check_target(status, challenged=suspected and (status in _CHALLENGE_STATUSES or not content.strip()))
    return await call.document(content, text(reply, "data", "title"), warning)


PROVIDER = Provider(
    name="jina",
    url="https://r.jina.ai",
    key_variables=("JINA_API_KEY",),
    needs_key=("search",),
    search=search,
    read=read,
    filters_by_date=False,
)
