"""The Internet Archive's Wayback Machine: the last good copy of a page that is gone."""

import re
import time
from dataclasses import replace
from typing import NamedTuple

from extractors import Document
from reader._errors import HTTPStatusError, InvalidURL, translating
from reader._net.messages import Response
from reader._providers.call import Call, Provider
from reader._urls import parse_url

_MOST_REDIRECTS = 5
_CAPTURE_PATH = re.compile(r"/web/(?P<time>\d{14})(?:[a-z]{2}_)?/(?P<original>https?://.+)")


class _Capture(NamedTuple):
    time: str
    """As YYYYMMDDhhmmss."""
    original: str


async def read(call: Call, href: str) -> Document:
    # The archive redirects to the capture that is nearest in time, which is far quicker than asking its index.
    capture, response = await _replay(call, _Capture(time.strftime("%Y%m%d%H%M%S", time.gmtime()), href))
    # It also captures a page's errors and redirects, and marks each capture with this header.
    if response.status != 200 and "memento-datetime" in response.headers and (good := await _last_good(call, href)):
        capture, response = await _replay(call, good)
    if response.status == 404 or (response.status != 200 and "memento-datetime" in response.headers):
        raise HTTPStatusError("The Wayback Machine has no copy of it.", 404)
    if response.status != 200:
        raise call.status_error(response)
    with translating():
        page = replace(response, url=capture.original)
        document = await call.workers.extract(page, call.extraction, call.deadline, call.settings.max_bytes)
    day = f"{capture.time[:4]}-{capture.time[4:6]}-{capture.time[6:8]}"
    note = f"The text is the Wayback Machine's copy of {day}, not the live page: {call.base}/web/{capture.time}/{href}"
    return replace(document, source=call.name, notes=(note, *document.notes))


async def _replay(call: Call, capture: _Capture) -> tuple[_Capture, Response]:
    """Follows redirects to other captures of the same page. `id_` asks for it without the archive's own markup."""
    for _ in range(_MOST_REDIRECTS):
        response = await call.send(f"{call.base}/web/{capture.time}id_/{capture.original}", headers={"Accept": "*/*"})
        onward = _CAPTURE_PATH.search(response.headers.get("location", "")) if 300 <= response.status < 400 else None
        if not (onward and _page_of(onward["original"]) == _page_of(capture.original)):
            break
        capture = _Capture(onward["time"], onward["original"])
    return capture, response


async def _last_good(call: Call, href: str) -> _Capture | None:
    asked = {"url": href, "filter": "statuscode:200", "fl": "timestamp,original", "limit": -1, "output": "json"}
    response = await call.send(f"{call.base}/cdx/search/cdx", params=asked)
    if response.status != 200:
        raise call.status_error(response)
    match call.parse(response.body):
        case [_, *_, [str(moment), str(original)]] if _CAPTURE_PATH.fullmatch(f"/web/{moment}/{original}"):
            return _Capture(moment, original)
    return None


def _page_of(href: str) -> str:
    """The archive takes the schemes, and a host with and without `www.`, for one site."""
    try:
        return parse_url(href).href.partition("://")[2].removeprefix("www.").rstrip("/").lower()
    except InvalidURL:
        return ""


PROVIDER = Provider(name="wayback", url="https://web.archive.org", read=read, is_archive=True)
