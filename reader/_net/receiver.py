"""Collects one reply from curl's callbacks, and stops it as soon as it proves too large or unwanted."""

import asyncio
from dataclasses import replace
from io import BytesIO

from reader._errors import NetworkError, TooLarge
from reader._net.content_coding import Decoder, decoders_for
from reader._net.messages import ConnectionLost, Request, Response
from reader._urls import URL

_SNIFFED_BYTES = 2048
_REDIRECT_BODY_SECONDS = 0.2
"""It is never read, but letting it arrive keeps the connection open for the next hop."""
_ERROR_BODY_SECONDS = 3
_SINGLE_HEADERS = ("location", "content-type", "content-length")


class Receiver:
    def __init__(self, request: Request, url: URL, max_bytes: int) -> None:
        self.status = 0
        self.headers: dict[str, str] = {}
        self.has_verdict = False
        """The status and headers of a redirect or an error have come, and stand whatever becomes of the body."""
        self.patience = asyncio.timeout(None)
        """To be entered around the transfer. It runs out when such a body is slow."""
        self._request = request
        self._url = url
        self._max_bytes = max_bytes
        self._body = BytesIO()
        self._received = 0
        self._is_http_1 = False
        self._decoders: list[Decoder] = []
        self._inspected = False
        self._oversized = False

    def take_header(self, line: bytes) -> int:
        if line.startswith(b"HTTP/"):
            # Interim replies and a proxy's answer to CONNECT come first; only the last block counts.
            code = b"".join(line.split()[1:2])
            self.status, self.headers = int(code) if code.isdigit() else 0, {}
            self._is_http_1 = line.startswith(b"HTTP/1")
        elif b":" in line:
            name, _, value = line.decode("latin-1").partition(":")
            name, value = name.strip().lower(), value.strip(" \t\r\n")
            repeated = name in self.headers and name not in _SINGLE_HEADERS
            self.headers[name] = f"{self.headers[name]}, {value}" if repeated else value
        elif not line.strip() and not self._received:
            self._judge_head()
            self._decoders = decoders_for(self.headers.get("content-encoding", ""))
            announced = self.headers.get("content-length", "")[:19]
            self._oversized = announced.isdecimal() and int(announced) > self._max_bytes
            # Other types wait for their first bytes, since "a zip file" says more than "too large".
            if self._oversized and self.headers.get("content-type", "").startswith("text/"):
                raise self._too_large()
        return len(line)

    def take_body(self, chunk: bytes) -> int:
        self._received += len(chunk)
        data, room = chunk, self._max_bytes - self._body.tell()
        for decoder in self._decoders:
            try:
                data = decoder.decode(data, room)
            except ValueError:
                if self.has_verdict and self._received == len(chunk):
                    # Error pages often keep the label that was meant for the page.
                    self._decoders, data = [], chunk
                    break
                raise NetworkError(f"The compressed reply from {self._url.host} is damaged. Try again later.") from None
            if len(data) > room:
                break
        if len(data) > room or self._received > self._max_bytes:
            raise self._too_large()
        self._body.write(data)
        if self._request.on_chunk and data and 200 <= self.status < 300:
            self._request.on_chunk(data)
        if self._oversized or self._body.tell() >= _SNIFFED_BYTES:
            self._inspect()
        if self._oversized:
            raise self._too_large()
        return len(chunk)

    def finish(self) -> Response:
        if not self.has_verdict and any(decoder.cut_short for decoder in self._decoders):
            raise ConnectionLost(f"The compressed reply from {self._url.host} stops short. Try again later.")
        # A compressed stream marks its own end.
        return replace(self._so_far(), may_be_cut=self.ends_by_closing and not self._decoders)

    @property
    def ends_by_closing(self) -> bool:
        """Whether nothing but the end of the connection says where the body ends."""
        is_framed = "content-length" in self.headers or "chunked" in self.headers.get("transfer-encoding", "").lower()
        return self._is_http_1 and self._received > 0 and not is_framed

    def _judge_head(self) -> None:
        self.has_verdict = self.status >= 300
        seconds = _REDIRECT_BODY_SECONDS if self.status < 400 else _ERROR_BODY_SECONDS
        end = asyncio.get_running_loop().time() + min(seconds, self._request.deadline.remaining / 2)
        if not self.patience.expired():
            self.patience.reschedule(end if self.has_verdict else None)

    def _so_far(self) -> Response:
        return Response(self._url.href, self.status, self.headers, self._body.getvalue(), self._url.fragment)

    def _inspect(self) -> None:
        if self._request.inspect and not self._inspected and 200 <= self.status < 300:
            self._inspected = True
            self._request.inspect(self._so_far())

    def _too_large(self) -> TooLarge:
        kind = self.headers.get("content-type", "").partition(";")[0][:80] or "no stated type"
        return TooLarge(
            f"The reply from {self._url.host} ({kind}) is larger than {self._max_bytes:,} bytes. "
            "Read a smaller page, or have the operator raise max_bytes."
        )
