"""One request over curl, to addresses that the caller has already checked. Only this file knows curl."""

import hashlib
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Any, cast

from reader._errors import BlockedAddress, NetworkError, ReaderError
from reader._net.guard import is_private_name, why_private
from reader._net.identity import PLAIN, PLAIN_HEADERS, header_order, is_chromium
from reader._net.messages import ConnectionLost, Request, Response
from reader._net.receiver import Receiver
from reader._urls import URL


@contextmanager
def _without_markdownify() -> Iterator[None]:
    """curl_cffi imports markdownify for a feature that also needs `readability`, which doubles its start-up."""
    masked = "markdownify" not in sys.modules and find_spec("readability") is None
    if masked:
        sys.modules["markdownify"] = cast(Any, None)
    try:
        yield
    finally:
        if masked:
            del sys.modules["markdownify"]


with _without_markdownify():
    from curl_cffi import AsyncCurl, Curl, CurlECode, CurlError, CurlHttpVersion, CurlInfo, CurlMOpt, CurlOpt, ffi, lib
    from curl_cffi.curl import DEFAULT_CACERT_NO_ENV
    from curl_cffi.utils import CurlCffiWarning

_IDLE_CONNECTIONS = 256
_RESETS = {CurlECode.GOT_NOTHING, CurlECode.SEND_ERROR, CurlECode.RECV_ERROR, CurlECode.HTTP2, CurlECode.HTTP2_STREAM}
_UNREACHED = {CurlECode.COULDNT_CONNECT, CurlECode.COULDNT_RESOLVE_PROXY}
_CERTIFICATE_FAULTS = {CurlECode.PEER_FAILED_VERIFICATION, CurlECode.SSL_CACERT_BADFILE}


@dataclass(frozen=True, slots=True)
class Route:
    """How one hop reaches its server."""

    url: URL
    addresses: Sequence[str]
    """The only addresses that may be connected to. Empty when a proxy resolves the name."""
    proxy: str | None
    ca_bundle: str | None


class Transport:
    def __init__(self) -> None:
        # A connection carries the handshake of the identity that opened it, so each has its own pool.
        self._pools: dict[str, AsyncCurl] = {}

    async def exchange(
        self, route: Route, request: Request, headers: Mapping[str, str], cookies: list[bytes], max_bytes: int
    ) -> Response:
        """Send `request` to `route.url`, following nothing. `cookies` is the chain's jar, and is updated."""
        pool, curl, reply = self._pool(request.identity), Curl(), Receiver(request, route.url, max_bytes)
        try:
            # curl does not copy this list, so it must stay referenced until the transfer ends.
            pin = _pin(curl, route)
            _prepare(curl, route, request, headers, cookies)
            curl.setopt(CurlOpt.HEADERFUNCTION, reply.take_header)
            curl.setopt(CurlOpt.WRITEFUNCTION, reply.take_body)
            try:
                async with reply.patience:
                    await pool.add_handle(curl)
            except (CurlError, ReaderError, TimeoutError) as error:
                if not _is_usable_despite(error, curl, reply):
                    raise
            finally:
                pool.remove_handle(curl)
            del pin
            reached = cast(bytes, curl.getinfo(CurlInfo.PRIMARY_IP)).decode()
            if not route.proxy and reached and not _among(reached, route.addresses):
                raise BlockedAddress(f"{route.url.host} was reached at {reached}, which was not checked. Report this.")
            cookies[:] = cast(list[bytes], curl.getinfo(CurlInfo.COOKIELIST))
            return reply.finish()
        except CurlError as error:
            raise _translate(error, route, reply) from None
        except TimeoutError:
            raise NetworkError(f"The proxy refused {route.url.host} with status {reply.status}.") from None
        finally:
            curl.close()

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].close()  # type: ignore[no-untyped-call]

    def _pool(self, identity: str) -> AsyncCurl:
        if identity not in self._pools:
            # On Windows it warns that it needs a helper thread, which is fine.
            with warnings.catch_warnings(action="ignore", category=CurlCffiWarning):
                self._pools[identity] = AsyncCurl()
            self._pools[identity].setopt(CurlMOpt.MAXCONNECTS, _IDLE_CONNECTIONS)  # type: ignore[no-untyped-call]
        return self._pools[identity]


def _pin(curl: Curl, route: Route) -> object:
    """Send the connection to the checked addresses, whatever the name resolves to by now.

    RESOLVE alone will not do: its entries are shared by all transfers, and a pooled connection overrides them.
    """
    if not route.addresses:
        return None
    literals = [f"[{address}]" if ":" in address else address for address in route.addresses]
    target = literals[0]
    if len(literals) > 1:
        # A name for this very set of addresses lets curl fall back among them, and reuse connections.
        target = hashlib.sha256(",".join(sorted(literals)).encode()).hexdigest()[:32] + ".invalid"
        curl.setopt(CurlOpt.RESOLVE, [f"+{target}:{route.url.port}:{','.join(literals)}"])
    entries = ffi.gc(lib.curl_slist_append(ffi.NULL, f"::{target}:".encode()), lib.curl_slist_free_all)
    curl.setopt(CurlOpt.CONNECT_TO, entries)
    return entries


def _prepare(curl: Curl, route: Route, request: Request, headers: Mapping[str, str], cookies: list[bytes]) -> None:
    curl.setopt(CurlOpt.URL, route.url.href)
    curl.setopt(CurlOpt.PROTOCOLS_STR, "http,https")
    # Empty values stop curl from reading the proxy variables by itself.
    curl.setopt(CurlOpt.PROXY, route.proxy or "")
    curl.setopt(CurlOpt.NOPROXY, "")
    curl.setopt(CurlOpt.ACCEPT_ENCODING, "gzip, deflate, br, zstd")
    curl.setopt(CurlOpt.HTTP_CONTENT_DECODING, 0)
    # Without this, plain http carries an `Upgrade: h2c` that no browser sends.
    curl.setopt(CurlOpt.HTTP_VERSION, CurlHttpVersion.V2TLS)
    folder = route.ca_bundle if route.ca_bundle and Path(route.ca_bundle).is_dir() else None
    for file_option, folder_option in ((CurlOpt.CAINFO, CurlOpt.CAPATH), (CurlOpt.PROXY_CAINFO, CurlOpt.PROXY_CAPATH)):
        curl.setopt(file_option, DEFAULT_CACERT_NO_ENV if folder or not route.ca_bundle else route.ca_bundle)
        if folder:
            curl.setopt(folder_option, folder)
    curl.setopt(CurlOpt.COOKIEFILE, b"")
    for cookie in cookies:
        curl.setopt(CurlOpt.COOKIELIST, cookie)
    # Given this way, the caller's cookies and the chain's share the one header that servers expect.
    for name in [name for name in headers if name.lower() == "cookie"]:
        curl.setopt(CurlOpt.COOKIE, headers[name])
        headers = {other: value for other, value in headers.items() if other != name}
    if request.body is not None:
        curl.setopt(CurlOpt.POSTFIELDS, request.body)
        curl.setopt(CurlOpt.POSTFIELDSIZE, len(request.body))
    if request.method == "HEAD":
        curl.setopt(CurlOpt.NOBODY, 1)
    elif request.method != ("GET" if request.body is None else "POST"):
        curl.setopt(CurlOpt.CUSTOMREQUEST, request.method)
    if request.identity == PLAIN:
        given = {name.lower() for name in headers}
        headers = {name: value for name, value in PLAIN_HEADERS.items() if name.lower() not in given} | dict(headers)
    elif is_chromium(request.identity):
        # curl leaves this out over HTTP/2, as Chromium does.
        headers = {"Connection": "keep-alive", **headers}
    lines = [f"{name}: {value}" if value else f"{name};" for name, value in headers.items()]
    curl.setopt(CurlOpt.HTTPHEADER, [line.encode() for line in (*lines, "Expect:")])
    if request.identity != PLAIN:
        curl.impersonate(request.identity)
        if order := header_order(request.identity):
            curl.setopt(CurlOpt.HTTPHEADER_ORDER, ",".join(order))


def _is_usable_despite(error: Exception, curl: Curl, reply: Receiver) -> bool:
    """Whether a browser would take this reply, although its transfer failed."""
    # A proxy's answer to CONNECT has no response code, and is not the site's.
    if reply.has_verdict and curl.getinfo(CurlInfo.RESPONSE_CODE) == reply.status:
        return True
    # Many servers close a TLS connection without close_notify. A reset is worded differently.
    return isinstance(error, CurlError) and "closed abruptly" in str(error) and reply.ends_by_closing


def _among(reached: str, addresses: Sequence[str]) -> bool:
    return reached in addresses or ip_address(reached) in map(ip_address, addresses)


def _translate(error: CurlError, route: Route, reply: Receiver) -> ReaderError:
    host = route.url.host + (" through the proxy" if route.proxy else "")
    detail = str(error).partition(") ")[2].partition(". See https://")[0].rstrip(". ")
    if error.code == CurlECode.PARTIAL_FILE or (error.code in _RESETS and reply.status >= 200 and reply.headers):
        return ConnectionLost(f"The reply from {host} was cut off before its end ({detail}). Try again later.")
    if error.code in _RESETS or (error.code == CurlECode.SSL_CONNECT_ERROR and "reset" in detail):
        return ConnectionLost(f"The connection to {host} was lost ({detail}). Try again later.")
    if error.code in _CERTIFICATE_FAULTS:
        return NetworkError(f"The certificate of {host} could not be verified. {_certificate_fault(detail, route)}")
    if route.proxy and reply.status == 407:
        return NetworkError("The proxy wants a login. The operator can give one as http://user:password@host:port.")
    if route.proxy and error.code in _UNREACHED:
        outcome = f"refused {route.url.host} with status {reply.status}" if reply.status else "could not be reached"
        return NetworkError(f"The proxy {outcome}. Check the proxy, which `reader config` shows.")
    if error.code == CurlECode.COULDNT_CONNECT:
        return NetworkError(f"Could not connect to {host} on port {route.url.port}. Check that the server is up.")
    if route.proxy:
        # curl quotes a proxy address that it cannot parse, password and all.
        detail = detail.replace(route.proxy, "the proxy")
    return NetworkError(f"The request to {host} failed ({detail}). Check the address, or try again later.")


def _certificate_fault(detail: str, route: Route) -> str:
    if "unable to get local issuer" in detail:
        # TLS reports both causes alike, and curl shows no certificate that failed. Where the server is says most.
        is_private = any(map(why_private, route.addresses)) or is_private_name(route.url.host)
        if is_private and not route.ca_bundle:
            return (
                "Its issuer is not known here. On a private network that is usually a private authority, which the "
                "operator can trust with ca_bundle. Otherwise the server left out an intermediate certificate."
            )
        return (
            "Its chain is incomplete: the server left out an intermediate certificate, which browsers make up for, "
            "or the last issuer is not trusted here. The site's owner should send the full chain; "
            "until then, the operator can add the missing certificate to ca_bundle."
        )
    if "self signed" in detail.replace("-", " "):
        return "It is self-signed, or comes from a private authority. The operator can trust it with ca_bundle."
    if "expired" in detail or "not yet valid" in detail:
        return "It has expired or is not yet valid. Check this machine's clock, or use another source."
    if "subject name" in detail:
        return "It was issued for another name. Check the address, with and without www."
    return f"{detail}. Check ca_bundle, which `reader config` shows, or use another source."
