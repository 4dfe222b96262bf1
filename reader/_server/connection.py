"""A connection that ends when it has no request in progress for too long."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

from reader._server.access import TRANSFER_SECONDS


class Connection(H11Protocol):
    """uvicorn itself waits for ever for a request's head, and for a caller to take the end of a reply.

    Its faster protocol, httptools, also keeps request headers of any size, before any token is checked.
    """

    idle_seconds: float = TRANSFER_SECONDS
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._allow(self.idle_seconds)

    def on_response_complete(self) -> None:
        self._allow(self.timeout_keep_alive + self.idle_seconds)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _allow(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(seconds, self._expire)

    def _expire(self) -> None:
        if self.cycle and not self.cycle.response_complete and not self.transport.is_closing():
            self._allow(self.idle_seconds)
        else:
            self.transport.abort()
