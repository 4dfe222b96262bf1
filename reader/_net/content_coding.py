"""Decompresses a reply as it arrives.

curl could, but it accepts a compressed stream that stops short, which would pass off half a page as whole.
"""

import sys
import zlib
from typing import Any


class Decoder:
    """One of the codings that we accept. `decode` raises ValueError for damaged data."""

    def __init__(self, coding: str) -> None:
        self._coding = coding
        self._stream: Any = None
        self._undecided = b""
        self._damage: type[Exception] = zlib.error

    @property
    def cut_short(self) -> bool:
        return self._stream is not None and not self._ended

    def decode(self, data: bytes, room: int) -> bytes:
        """What `data` decodes to. It stops soon after `room` bytes, whatever is left."""
        pieces, data, self._undecided = list[bytes](), self._undecided + data, b""
        while data and room >= 0:
            if self._stream is None or self._ended:
                # gzip and zstd may go on with another member. Anything else after the end is padding.
                if self._stream is not None and not data.startswith((b"\x1f\x8b", b"\x28\xb5")):
                    self._undecided = data[:2]
                    break
                self._start(data)
            try:
                if self._coding == "br":
                    return bytes(self._stream.process(data, output_buffer_limit=room + 1))
                pieces.append(self._stream.decompress(data, room + 1))
            except self._damage as error:
                raise ValueError(error) from None
            data, room = self._stream.unused_data, room - len(pieces[-1])
        return b"".join(pieces)

    @property
    def _ended(self) -> bool:
        return bool(self._stream.is_finished() if self._coding == "br" else self._stream.eof)

    def _start(self, data: bytes) -> None:
        if self._coding == "br":
            import brotli

            self._stream, self._damage = brotli.Decompressor(), brotli.error
        elif self._coding == "zstd":
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd

            self._stream, self._damage = zstd.ZstdDecompressor(), zstd.ZstdError
        else:
            # Servers send `deflate` both with its wrapper and without.
            bare = self._coding == "deflate" and data[0] & 0x0F != 8 and data[0] != 0x1F
            self._stream = zlib.decompressobj(-zlib.MAX_WBITS if bare else 32 + zlib.MAX_WBITS)


def decoders_for(content_encoding: str) -> list[Decoder]:
    """In the order in which to apply them. Like browsers, this ignores names that are no coding."""
    codings = [name.strip().removeprefix("x-") for name in content_encoding.lower().split(",")]
    return [Decoder(name) for name in reversed(codings) if name in ("gzip", "deflate", "br", "zstd")][:3]
