"""Firecrawl's scrape API. Without a key it serves a small allowance for each address."""

from extractors import Document
from reader._providers.call import Call, Provider
from reader._providers.replies import number, text


async def read(call: Call, href: str) -> Document:
    body = {
        "url": href,
        "formats": ["markdown"],
        "onlyMainContent": True,
        "timeout": max(int(call.deadline.remaining * 1000), 1000),
        # Its own copy may be days old, unless told otherwise.
        "maxAge": 0 if call.fresh else int(call.settings.cache_ttl * 1000),
    }
    reply = call.json(await call.send(call.endpoint("/v2/scrape"), body=body, headers=call.bearer))
    if reply.get("success") is False:
        raise call.error("provider_failed", text(reply, "error"))
    call.check_destination(text(reply, "data", "metadata", "url"))
    call.check_target(number(reply, "data", "metadata", "statusCode"))
    title, warning = text(reply, "data", "metadata", "title"), text(reply, "data", "warning")
    return await call.document(text(reply, "data", "markdown"), title, warning)


PROVIDER = Provider(
    name="firecrawl", url="https://api.firecrawl.dev", key_variables=("FIRECRAWL_API_KEY",), read=read, free_tier=True
)
