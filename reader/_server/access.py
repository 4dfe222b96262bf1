"""What every request passes first: who may ask, how much, and the headers that keep a reply safe in a browser."""

import asyncio
import hmac
import re
import time
from collections.abc import Callable
from contextlib import nullcontext

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reader._errors import ReaderError, translating
from reader._server.errors import ServiceError
from reader._server.service import Service
from reader._server.telemetry import Telemetry

TRANSFER_SECONDS = 30
"""How long a caller may take to send its head or its body, or leave a reply unread."""
_LOOPBACK = re.compile(r"localhost|127(?:\.[0-9]{1,3}){3}|\[::1\]")
_PORT = re.compile(r":[0-9]*$")
_UNCOUNTED_PATHS = ("/health", "/metrics", "/openapi.json")
_SAFE_HEADERS = [
    (b"content-security-policy", b"default-src 'none'; sandbox"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    # A shared cache in front of us cannot know which headers a page was fetched with.
    (b"cache-control", b"no-store"),
]


class AccessMiddleware:
    def __init__(
        self,
        app: ASGIApp,
        service: Service,
        telemetry: Telemetry,
        error_response: Callable[[Request, ReaderError], Response],
        loopback: bool,
    ) -> None:
        self._app, self._service, self._telemetry, self._error_response = app, service, telemetry, error_response
        self._limits = service.limits
        self._names = {_host_of(name.rpartition("//")[2].rstrip("/")) for name in service.limits.names}
        # Elsewhere the token stops a page that rebinds its name to us, and we cannot know our own names.
        self._checks_host = loopback or bool(self._names)
        self._loopback = loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status, failure = time.perf_counter(), 0, None
        request = Request(scope, receive)

        async def send_with_safe_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message.get("headers", ()), *_SAFE_HEADERS]
            async with asyncio.timeout(TRANSFER_SECONDS):
                await send(message)

        try:
            with translating():
                await self._serve(request, send_with_safe_headers)
        except ReaderError as error:
            failure = error
            if not status:
                await self._error_response(request, error)(scope, receive, send_with_safe_headers)
        finally:
            self._telemetry.record(scope, status, failure, time.perf_counter() - began)

    async def _serve(self, request: Request, send: Send) -> None:
        path = request.scope["path"]
        # A load balancer's probe has neither our name nor the token.
        if path != "/health" or self._loopback:
            self._check_source(request.headers)
        if path != "/health":
            self._check_token(request.headers)
        with nullcontext() if path in _UNCOUNTED_PATHS else self._service.working(1):
            try:
                await self._run_while_wanted(request, await self._body(request), send)
            except (TimeoutError, ClientDisconnect):
                raise ServiceError("request_timeout", "The caller stalled or left. Send the request again.") from None

    def _check_source(self, headers: Headers) -> None:
        authority = headers.get("host", "").lower()
        host = _host_of(authority)
        if self._checks_host and host not in self._names and not _LOOPBACK.fullmatch(host):
            raise ServiceError(
                "foreign_host", "The service does not go by this Host. The operator can add it to server.names."
            )
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != authority
        if foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise ServiceError("foreign_request", "Requests from other sites' pages are refused. Call from a program.")

    def _check_token(self, headers: Headers) -> None:
        if token := self._limits.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode("latin-1"), token.encode()):
                raise ServiceError(
                    "unauthorized", "The token is missing or wrong. Send it as Authorization: Bearer TOKEN."
                )

    async def _body(self, request: Request) -> bytes:
        most, body = self._limits.max_request_bytes, bytearray()
        async with asyncio.timeout(TRANSFER_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise ServiceError(
                        "request_too_large", f"The request is larger than {most:,} bytes. Send less at once."
                    )
        return bytes(body)

    async def _run_while_wanted(self, request: Request, body: bytes, send: Send) -> None:
        """Raises `TimeoutError` if the caller leaves before the reply begins. A stream notices that by itself."""
        unread: list[Message] = [{"type": "http.request", "body": body}]
        until_disconnect = asyncio.timeout(None)

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            until_disconnect.reschedule(0)

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        async def send_unwatched(message: Message) -> None:
            watching.cancel()
            await send(message)

        async with until_disconnect:
            watching = asyncio.create_task(watch())
            try:
                await self._app(request.scope, receive, send_unwatched)
            finally:
                watching.cancel()


def _host_of(authority: str) -> str:
    return _PORT.sub("", authority.lower()).rstrip(".")
