"""A gzipped file, as what it holds."""

import io
import re
import zlib

from extractors._errors import TooComplex, Unreadable

_ENDING = re.compile(r"\A([^?#]*?)(?:\.gz|(?<=\.svg)z)(?=[?#]|\Z)", re.IGNORECASE)


def too_large(max_bytes: int) -> TooComplex:
    return TooComplex(f"Unpacked, this file is larger than {max_bytes:,} bytes, the limit that max_bytes sets.")


def unpack(body: bytes, max_bytes: int) -> bytes:
    import gzip

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
            pieces = iter(lambda: file.read(2**20), b"")
            unpacked = bytearray()
            for piece in pieces:
                unpacked += piece
                if len(unpacked) > max_bytes:
                    raise too_large(max_bytes)
    except (OSError, EOFError, zlib.error):
        raise Unreadable("This gzip file is damaged or incomplete. Fetch it again, or look for another copy.") from None
    return bytes(unpacked)


def unpack_start(head: bytes, size: int) -> bytes:
    """What the first bytes of a gzip file hold, or nothing if they are damaged."""
    try:
        return zlib.decompressobj(wbits=31).decompress(head, size)
    except zlib.error:
        return b""


def unpacked_address(url: str) -> str:
    return _ENDING.sub(r"\1", url)
