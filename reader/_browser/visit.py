"""One page in the browser: open it, wait until it has settled, and write it out."""

import asyncio
import json
import time
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from extractors.text import one_line
from reader._browser.relay import MOST_FAILURES_TOLD, Relay
from reader._errors import NoContent, TooLarge
from reader._net.client import Client
from reader._net.messages import Request, Response, Trail

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, CDPSession, Error

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 0.4
_THIN_QUIET_SECONDS = 2.5
"""A page with hardly any text, or one that says that it is loading, may be waiting for a timer."""
_PATIENCE_SECONDS = 4
"""How long requests may keep a page that has its text, such as one that polls, from counting as settled."""
_THIN_CHARS = 200
_SLIGHT_CHARS = 20
"""A clock or a counter changes less than this."""
_MESSAGE_CHARS = 120
_SHARE_OF_DEADLINE = 0.8
_LOSSES = {"too_large", "timeout", "http_status"}
"""Requests that cannot connect are left out: most are for trackers that a network blocks."""
_UNSETTLED = "The page was still loading when it was read, so parts may be missing."


@dataclass(frozen=True, slots=True)
class Rendered(Response):
    ran: bool = False
    """Whether this is the browser's work, not the server's own reply."""
    notes: tuple[str, ...] = ()
    settled: bool = True
    hurried: bool = False
    """The deadline came while the page was still changing."""
    lacks_data: bool = False
    """A limit or a failing server kept back a script or data that the page asked for."""
    script_failures: tuple[str, ...] = ()
    """A sentence for each of the first few scripts that threw an error, and requests that were answered with one."""


class Visit:
    _session: "CDPSession"
    _relay: Relay

    def __init__(self, request: Request, client: Client, max_bytes: int, trail: Trail) -> None:
        self._request, self._client, self._max_bytes, self._trail = request, client, max_bytes, trail
        self._frame = ""
        self._is_out_of_time = False
        self._errors: list[str] = []

    async def run(self, context: "BrowserContext") -> Rendered:
        page = await context.new_page()
        self._session = await context.new_cdp_session(page)
        self._frame = (await self._session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        self._relay = Relay(self._session, self._request, self._client, self._max_bytes, self._trail)
        await self._relay.start(self._frame)
        # A crashed page leaves its commands unanswered; closing it fails them.
        page.on("crash", lambda crashed: crashed.close())
        page.on("pageerror", self._note_error)
        await page.add_init_script(_script("uncover"))
        try:
            await self._session.send("Page.navigate", {"url": self._request.url})
            while True:
                settled = await self._settle()
                if isinstance(reply := self._relay.verdict, Response):
                    return Rendered(reply.url, reply.status, reply.headers, reply.body)
                if reply:
                    raise reply
                if self._relay.document is None:
                    raise NoContent("The browser would not open this address. Read it with render never.")
                if written := await self._call("snapshot", self._max_bytes):
                    return self._rendered(self._relay.document, written, settled)
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            self._relay.stop()

    def _note_error(self, error: "Error") -> None:
        if len(self._errors) < MOST_FAILURES_TOLD:
            # The page wrote this, so it is kept short and quoted.
            message = one_line(f"{error.name or 'Error'}: {error.message}"[:_MESSAGE_CHARS])
            self._errors.append(f"A script threw {json.dumps(message, ensure_ascii=False)}.")

    async def _settle(self) -> bool:
        """Wait for the text to stop changing. Returns whether nothing more was on its way."""
        relay, length, changed = self._relay, 0, time.monotonic()
        end = changed + self._request.deadline.remaining * _SHARE_OF_DEADLINE
        while relay.document and not relay.verdict and time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)
            state, now = await self._call("measure"), time.monotonic()
            if not state or abs(state["length"] - length) > _SLIGHT_CHARS:
                length, changed = state["length"] if state else 0, now
                continue
            thin = length < _THIN_CHARS or state["waiting"]
            quiet = _THIN_QUIET_SECONDS if thin else _QUIET_SECONDS
            if state["parsed"] and not relay.busy and now - max(changed, relay.last_reply) > quiet:
                return True
            if state["parsed"] and not thin and now - changed > _PATIENCE_SECONDS:
                return not relay.busy
        self._is_out_of_time = time.monotonic() >= end
        return False

    async def _call(self, script: str, *arguments: object) -> Any:
        """Run one of our scripts out of the page's reach. Gives None if the page navigated away meanwhile."""
        from playwright.async_api import Error

        try:
            world = await self._session.send(
                "Page.createIsolatedWorld", {"frameId": self._frame, "worldName": "reader"}
            )
            call = {
                "functionDeclaration": _script(script),
                "executionContextId": world["executionContextId"],
                "arguments": [{"value": value} for value in arguments],
                "returnByValue": True,
            }
            outcome = await self._session.send("Runtime.callFunctionOn", call)
        except Error as error:
            if "closed" in error.message.replace("navigated or closed", ""):
                raise
            return None
        if "exceptionDetails" in outcome:
            raise NoContent("The page could not be read out of the browser. Read it with render never.")
        return outcome["result"].get("value")

    def _rendered(self, document: Response, written: dict[str, Any], settled: bool) -> Rendered:
        if written["html"] is None:
            raise TooLarge(
                f"The rendered page is larger than {self._max_bytes:,} bytes. "
                "Read a smaller page, or have the operator raise max_bytes."
            )
        notes = [] if settled else [_UNSETTLED]
        if failures := self._relay.failures:
            kinds = ", ".join(sorted(failures))
            notes.append(f"{failures.total()} of the page's requests failed ({kinds}), so parts may be missing.")
        # A script may have changed the address, but only within its origin.
        url = written["url"].partition("#")[0] if written["url"].startswith("http") else document.url
        headers = document.headers | {"content-type": "text/html; charset=utf-8"}
        return Rendered(
            url,
            200,
            headers,
            written["html"].encode(errors="replace"),
            ran=True,
            script_failures=(*self._relay.error_replies, *dict.fromkeys(self._errors)),
            notes=tuple(notes),
            settled=settled,
            hurried=self._is_out_of_time,
            lacks_data=not _LOSSES.isdisjoint(failures),
        )


@cache
def _script(name: str) -> str:
    return (files(__package__) / f"{name}.js").read_text(encoding="utf-8")
