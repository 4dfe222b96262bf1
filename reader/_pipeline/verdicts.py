"""What a reply's status, headers and first bytes say, before anything is extracted from it."""

import re
from collections.abc import Awaitable

import extractors
from reader._errors import HTTPStatusError
from reader._net.client import retry_after
from reader._net.messages import Response
from reader._urls import parse_url

WALL_STATUSES = {401, 403, 405, 406, 418, 429, 503}
_EDGE_BYTES = 16_384
_META_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_ROOT_ELEMENT = re.compile(rb"<(html|body|rss|feed|urlset)[\s>]")
_NEXT_STEPS = {
    401: "It needs a login; use another source, or have the user send credentials in a header.",
    403: "The site refuses this reader; use another source, or have the user try another browser profile.",
    404: "Check the address, or search for the page.",
    410: "The page was removed; search for its successor.",
    429: "The site is limiting requests; try again later.",
}


def stop_at_binary(start: Response) -> None:
    length = "" if "content-encoding" in start.headers else start.headers.get("content-length", "")
    extractors.refuse_binary(start.body, start.content_type, start.url, int(length) if length.isdecimal() else None)


def raise_for_status(response: Response) -> None:
    status = response.status
    if response.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in response.headers:
        raise extractors.BotWall("The site answered with a bot challenge, which is never solved. Use another source.")
    # A part of a body is only a success for a caller that asked for a range, and reads never do.
    if 200 <= status < 300 and not (status == 206 and _is_partial(response)):
        return
    next_step = _NEXT_STEPS.get(status, "Try again later." if status >= 500 else "Check the address.")
    if wait := retry_after(response):
        next_step = f"It asks to be tried again in {wait:.0f} s."
    raise HTTPStatusError(f"{parse_url(response.url).host} answered {_status_name(status)}. {next_step}", status)


async def unless_forwarded(response: Response, extraction: Awaitable[extractors.Document]) -> extractors.Document:
    """The extracted document. Raises `Moved` if it is a stub, or empty, and a `Refresh` header leads elsewhere."""
    if not (refresh := response.headers.get("refresh")):
        return await extraction
    try:
        document = await extraction
    except (extractors.BotWall, extractors.TooComplex):
        raise
    except extractors.NoContent:
        extractors.raise_for_refresh(refresh, response.url, words=0)
        raise
    extractors.raise_for_refresh(refresh, response.url, document.word_count)
    return document


def asks_for_reload(response: Response) -> bool:
    """Whether a reply sets a cookie and a refresh, as a site does to see that cookies work."""
    return "set-cookie" in response.headers and bool(
        "refresh" in response.headers or _META_REFRESH.search(response.body, 0, _EDGE_BYTES)
    )


def stops_short(response: Response) -> bool:
    """Whether a reply that may have been cut lacks the end that its start promises."""
    if not response.may_be_cut:
        return False
    start, end = response.body[:_EDGE_BYTES].lstrip().lower(), response.body[-_EDGE_BYTES:].rstrip().lower()
    if "json" in response.content_type and start.startswith((b"{", b"[")):
        return not end.endswith((b"}", b"]"))
    if start.startswith(b"<") and (root := _ROOT_ELEMENT.search(start)):
        return b"</" + root[1] not in end and b"</body" not in end
    return False


def _is_partial(response: Response) -> bool:
    return not response.headers.get("content-range", "").endswith(f"/{len(response.body)}")


def _status_name(status: int) -> str:
    from http import HTTPStatus

    return next((f"{status} {known.phrase}" for known in HTTPStatus if known == status), f"with status {status}")
