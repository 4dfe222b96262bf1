"""Answers the browser's requests through the guarded client.

It speaks the DevTools protocol, since Playwright's own routing skips redirects and switches CORS off.
"""

import asyncio
import base64
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from extractors import sniff
from reader._errors import BlockedAddress, ReaderError, TooLarge
from reader._net.client import Client, redirect
from reader._net.messages import Request, Response, Trail
from reader._urls import URL, parse_url

if TYPE_CHECKING:
    from playwright.async_api import CDPSession

MOST_REQUESTS = 1000
MOST_FAILURES_TOLD = 2
_REQUESTS_AT_ONCE = 12
_NEEDED = {"Document", "Script", "Stylesheet", "XHR", "Fetch", "Preflight", "Other"}
# The client sets these, so that they agree with its handshake and its framing.
_CLIENT_HEADERS = re.compile(
    r"user-agent|sec-ch-.*|accept-encoding|connection|content-length|host|proxy-.*|transfer-encoding|upgrade"
)
# The body is already decoded and whole, and is never saved as a file.
_SPENT_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "content-disposition", "set-cookie"}
_CLOSED_SHADOW_ROOT = re.compile(rb"""(<template\s[^<>]{0,200}?shadowrootmode=["']?)closed""")
_NEXT_COOKIE = re.compile(r", (?=[^\s;,=]++=)")


class Relay:
    def __init__(self, session: "CDPSession", request: Request, client: Client, max_bytes: int, trail: Trail) -> None:
        self.document: Response | None = None
        """The last page that the browser was given."""
        self.verdict: Response | Exception | None = None
        """What ended the visit early: a reply that is not to be run, or the failure to get one."""
        self.failures: Counter[str] = Counter()
        """The error kinds of the scripts and data that could not be fetched."""
        self.error_replies: list[str] = []
        """A sentence for each of the first few that were answered with an error status."""
        self.last_reply = time.monotonic()
        self._session, self._client, self._trail = session, client, trail
        self._request = replace(request, follow=False)
        self._url: URL | None = None
        self._previous: Response | None = None
        self._private = False
        self._top_frame = ""
        self._bytes_left, self._requests_left = max_bytes, MOST_REQUESTS
        self._lanes = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    async def start(self, top_frame: str) -> None:
        self._top_frame = top_frame
        self._session.on("Fetch.requestPaused", self._begin)
        await self._session.send("Fetch.enable")

    def stop(self) -> None:
        self._session.remove_listener("Fetch.requestPaused", self._begin)
        for task in self._tasks:
            task.cancel()

    def _begin(self, paused: dict[str, Any]) -> None:
        # Left unanswered, a page that retries without end stops costing us anything.
        if self._requests_left < -MOST_REQUESTS:
            return
        task = asyncio.create_task(self._answer(paused))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, paused: dict[str, Any]) -> None:
        asked, kind, response = paused["request"], paused["resourceType"], None
        navigates = kind == "Document" and paused["frameId"] == self._top_frame
        try:
            if navigates:
                response = await self._navigate(asked)
            elif self._is_needed(kind, asked["url"]):
                response = await self._fetch_part(asked)
        except Exception as error:
            if navigates or not isinstance(error, ReaderError):
                self.verdict = error
            elif kind != "Other":
                self.failures[error.kind] += 1
        command, details = ("fulfill", _reply(response)) if response else ("fail", {"errorReason": "Aborted"})
        # The page may have dropped the request, or closed, in the meantime.
        with suppress(Exception):
            await self._session.send(f"Fetch.{command}Request", {"requestId": paused["requestId"], **details})
        if response:
            self.last_reply = time.monotonic()

    def _is_needed(self, kind: str, href: str) -> bool:
        """Pictures, fonts, beacons and other sites' frames add no text."""
        if kind == "Document":
            return self._url is not None and parse_url(href).origin == self._url.origin
        return kind in _NEEDED and not href.endswith("/favicon.ico")

    async def _navigate(self, asked: dict[str, Any]) -> Response | None:
        if self._previous:
            _, self._request = redirect(self._previous, asked["url"], self._request, self._trail)
        url = parse_url(asked["url"])
        # Another site's page may lead to the operator's host, as a link can, but not act there in the operator's name.
        may_log_in = asked["method"] == "GET" or (self._url is not None and url.origin == self._url.origin)
        self._url = url
        self._previous = Response(url.href, 0, {}, b"")
        if self.document and asked["method"] != "GET":
            await self._refuse_inward(url)
        response = await self._send(url, asked, replace(self._request, with_host_headers=may_log_in))
        self._previous = replace(response, body=b"")
        if 300 <= response.status < 400 and "location" in response.headers:
            return response
        # Only a plain success is run, so a bot challenge is never solved.
        if response.status != 200 or sniff(response.body, response.content_type, response.url) != "html":
            self.verdict = response
            return None
        self.document, self._private = response, await self._is_private(url)
        charset = response.content_type.partition(";")[2]
        # The snapshot cannot see into a closed shadow tree.
        body = _CLOSED_SHADOW_ROOT.sub(rb"\1open", response.body)
        return replace(response, body=body, headers=response.headers | {"content-type": f"text/html;{charset}"})

    async def _fetch_part(self, asked: dict[str, Any]) -> Response:
        url = parse_url(asked["url"])
        self._requests_left -= 1
        async with self._lanes:
            self._spend(b"")
            await self._refuse_inward(url)
            is_own = self.document is not None and url.origin == parse_url(self.document.url).origin
            request = replace(self._request, retry=False, on_chunk=self._spend, with_host_headers=is_own)
            response = await self._send(url, asked, request)
        if response.status >= 300:
            self._spend(response.body)
        if response.status >= 400 and len(self.error_replies) < MOST_FAILURES_TOLD:
            # The query may hold a token.
            file = url.href.partition("?")[0].rpartition("/")[2][:80]
            self.error_replies.append(f"Its request for /{file} got HTTP {response.status}.")
        if response.status >= 500 or response.status == 429:
            self.failures["http_status"] += 1
        return response

    def _spend(self, chunk: bytes) -> None:
        self._bytes_left -= len(chunk)
        if self._bytes_left < 0 or self._requests_left < 0:
            raise TooLarge("The page asks for too much.")

    async def _refuse_inward(self, url: URL) -> None:
        """The allow list is for reading: it does not let a stranger's script act on a private host."""
        if not self._private and await self._is_private(url):
            raise BlockedAddress(f"Refused {url.host}: a public page may not send requests to a private host.")

    async def _is_private(self, url: URL) -> bool:
        probe = Trail()
        await self._client.admit(url, probe)
        return bool(probe.private)

    async def _send(self, url: URL, asked: dict[str, Any], request: Request) -> Response:
        custom = request.headers if self._url and url.origin == self._url.origin else {}
        given = {name.lower() for name in custom}
        headers = {
            name: value
            for name, value in asked["headers"].items()
            if name.lower() not in given and not _CLIENT_HEADERS.fullmatch(name.lower())
        }
        parts = [base64.b64decode(entry.get("bytes", "")) for entry in asked.get("postDataEntries", ())]
        request = replace(
            request,
            url=url.href,
            method=asked["method"],
            body=b"".join(parts) if parts or asked["method"] == "POST" else None,
            headers={**headers, **custom},
        )
        # The browser keeps the cookies, so each request starts with an empty jar.
        return await self._client.send(request, self._trail.branch())


def _reply(response: Response) -> dict[str, Any]:
    lines = [f"{name}: {value}" for name, value in response.headers.items() if name not in _SPENT_HEADERS]
    lines += [f"set-cookie: {each}" for each in _NEXT_COOKIE.split(response.headers.get("set-cookie", "")) if each]
    return {
        "responseCode": response.status,
        # Without a phrase, Chromium refuses a status that it does not know.
        "responsePhrase": "OK" if response.status == 200 else "Status",
        "binaryResponseHeaders": base64.b64encode("\0".join(lines).encode("latin-1")).decode(),
        "body": base64.b64encode(response.body).decode(),
    }
