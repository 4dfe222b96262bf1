"""The guarded client. Every request of the product goes through `Client.send`."""

import asyncio
import re
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from extractors import lazy_pattern
from reader._errors import BlockedAddress, NetworkError, Timeout, TooManyRedirects, UsageError
from reader._net.config import NetworkConfig
from reader._net.dns import Resolver, is_own_address
from reader._net.gate import Gate, LocalGate
from reader._net.guard import Guard, is_on_private_network, is_private_name, why_private
from reader._net.host_headers import HostHeaders, without_secrets
from reader._net.messages import ConnectionLost, Request, Response, Trail
from reader._net.proxy import proxy_for
from reader._urls import URL, parse_url

if TYPE_CHECKING:
    from reader._net.transport import Transport

__all__ = ["Client", "Network", "Request", "Response"]

MAX_REDIRECTS = 20
_REDIRECTS = {301, 302, 303, 307, 308}
_WEB_PORTS = {80, 443}
"""What this machine serves here, at a public address, is meant for everyone."""
_BUSY = {429, 503}
_QUEUEING_SHARE = 0.95
_RETRY_PAUSES = (0.25, 0.75)
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
_HEADER_NAME = lazy_pattern(r"[!#$%&'*+.^_`|~0-9A-Za-z-]{1,256}")
_HEADER_VALUE = lazy_pattern(r"[^\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]{0,16384}")
# These would steer the request elsewhere than the guard checked, or break its framing.
_RESERVED_HEADERS = {"connection", "content-length", "host", "proxy-authorization", "transfer-encoding", "upgrade"}


class Network:
    """The connections and look-ups that outlive a change of settings."""

    def __init__(self) -> None:
        self.resolver = Resolver()
        self.own_ports: set[int] = set()
        """Ports on which this process serves: no allow list opens them."""
        self._transport: Transport | None = None

    @property
    def transport(self) -> "Transport":
        if self._transport is None:
            # A cache hit should not pay for loading curl.
            from reader._net.transport import Transport

            self._transport = Transport()
        return self._transport

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()


class Client:
    def __init__(self, config: NetworkConfig, network: Network, gate: Gate | None = None) -> None:
        self.guard = Guard(config.allow_hosts, config.block_hosts, config.only_hosts)
        self.host_headers = HostHeaders(config.host_headers)
        self._config = config
        self._network = network
        self._gate = gate or LocalGate()

    async def send(self, request: Request, trail: Trail | None = None) -> Response:
        """The last reply of the chain, whatever its status. Raises ReaderError when there is none."""
        check_headers(request.headers)
        trail = trail or Trail()
        url = parse_url(request.url)
        async with request.deadline.enforce(url.host):
            while True:
                response = await self._with_retries(url, request, trail)
                if not (request.follow and response.status in _REDIRECTS and response.headers.get("location")):
                    return response
                # Header bytes were read as Latin-1; quoting them as such keeps a raw UTF-8 target intact.
                location = quote(response.headers["location"], safe=_PRINTABLE, encoding="latin-1")
                url, request = redirect(replace(response, body=b""), location, request, trail)
                if response.status < 307 and request.method != "HEAD":
                    request = replace(request, method="GET", body=None)

    async def admit(self, url: URL, trail: Trail) -> list[str]:
        """Resolve and check `url`, and return the addresses that may serve it."""
        addresses = self.guard.check(url, await self._resolve(url))
        trail.reached.update([(url.host, url.port, address) for address in addresses] or [(url.host, url.port, None)])
        if url.port in self._network.own_ports and any(map(is_own_address, addresses)):
            raise BlockedAddress(f"Refused {url.authority}: it is this service itself. Read another address.")
        for address in addresses if url.port not in _WEB_PORTS else ():
            if not why_private(address) and is_own_address(address):
                self.guard.check_own(url, address)
                trail.private.add((url.host, url.port, address))
        trail.private.update((url.host, url.port, address) for address in addresses if why_private(address))
        if not addresses and is_private_name(url.host):
            trail.private.add((url.host, url.port, None))
        return addresses

    def could_follow(self, trail: Trail) -> bool:
        """Whether this client's credentials and lists of hosts would have let it go where `trail` went."""
        return (
            all(self.host_headers.digest(parse_url(origin)) == digest for origin, digest in trail.credentials.items())
            and not any(self.guard.bars(*hop) for hop in trail.reached)
            and all(self.guard.permits(*hop) for hop in trail.private)
        )

    async def _resolve(self, url: URL, *, trusted: bool = False) -> list[str]:
        # Even looking a name up would tell its owner what the name spells out.
        self.guard.check_lists(url, trusted=trusted)
        addresses = [url.host] if url.numeric else await self._network.resolver.resolve(url.host)
        if not addresses and not proxy_for(url, self._config):
            raise NetworkError(f"The host {url.host} could not be found. Check its spelling, and the network.")
        self.guard.check_lists(url, addresses, trusted=trusted)
        return addresses

    def _credentials_for(self, url: URL, addresses: list[str], trail: Trail) -> dict[str, str]:
        """They travel in clear only to a private host, which the guard has admitted by the allow list."""
        if not self.host_headers.covers(url):
            return {}
        is_private = all(map(is_on_private_network, addresses)) if addresses else is_private_name(url.host)
        if url.scheme != "https" and not is_private:
            return {}
        credentials = self.host_headers.for_host(url)
        check_headers(credentials)
        trail.credentials[f"{url.scheme}://{url.authority}/"] = self.host_headers.digest(url)
        return credentials

    async def _with_retries(self, url: URL, request: Request, trail: Trail) -> Response:
        for pause in _RETRY_PAUSES if request.retry else ():
            try:
                response = await self._exchange(url, request, trail)
            except ConnectionLost:
                if pause >= request.deadline.remaining:
                    raise
            else:
                pause = retry_after(response) or pause
                if response.status not in _BUSY or pause >= request.deadline.remaining:
                    return response
            await asyncio.sleep(pause)
        return await self._exchange(url, request, trail)

    async def _exchange(self, url: URL, request: Request, trail: Trail) -> Response:
        addresses = await (self._resolve(url, trusted=True) if request.trusted else self.admit(url, trail))
        credentials = self._credentials_for(url, addresses, trail) if request.with_host_headers else {}
        from reader._net.transport import Route

        proxy = proxy_for(url, self._config)
        if proxy:
            # Only these kinds take an address from us; the others resolve the name themselves.
            addresses = addresses[:1] if proxy.lower().startswith(("socks4:", "socks5:")) else []
        headers = {name: value for name, value in request.headers.items() if name.lower() not in credentials}
        headers |= credentials
        if request.validators and request.validators[0] == url.href:
            headers = {**headers, **request.validators[1]}
        route = Route(url, addresses, proxy, self._config.ca_bundle)
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(request.deadline.remaining * _QUEUEING_SHARE):
                    await held.enter_async_context(self._gate.hold(f"host:{url.authority}", self._config.per_host))
            except TimeoutError:
                raise Timeout(
                    f"Other reads kept every connection to {url.host} busy, so this one was never sent. "
                    "Try again, or have the operator raise per_host."
                ) from None
            response = await self._network.transport.exchange(
                route, request, headers, trail.cookies, self._config.max_bytes
            )
        return without_secrets(response, self.host_headers.secrets(url)) if credentials else response


def redirect(reply: Response, location: str, request: Request, trail: Trail) -> tuple[URL, Request]:
    """Count one hop from `reply`, and give the request that may follow it."""
    url = parse_url(reply.url)._replace(fragment=reply.fragment)
    trail.redirects.append(reply)
    if len(trail.redirects) > MAX_REDIRECTS:
        raise TooManyRedirects(
            f"Stopped at {url.host} after {MAX_REDIRECTS} redirects. The site may loop; try its final address."
        )
    target = url.join(location)
    if request.on_redirect:
        request.on_redirect(target.href)
    upgraded = url.origin == ("http", url.host, 80) and target.origin == ("https", url.host, 443)
    trail.left_origin |= target.origin != url.origin and not upgraded
    onward = replace(request, url=target.href)
    return target, replace(onward, headers={}, trusted=False) if trail.left_origin else onward


def retry_after(response: Response) -> float | None:
    """The seconds that the server asked us to wait."""
    value = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    moment = parse_http_date(value)
    return None if moment is None else max(0.0, moment - time.time())


def parse_http_date(value: str) -> float | None:
    if not value:
        return None
    from email.utils import mktime_tz, parsedate_tz

    try:
        return float(mktime_tz(parsed)) if (parsed := parsedate_tz(value)) else None
    except (ValueError, OverflowError):
        return None


def check_headers(headers: Mapping[str, str]) -> None:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise UsageError("A header's name may hold only letters, digits and dashes. Correct it.")
        if name.lower() in _RESERVED_HEADERS:
            raise UsageError(f"The header {name} is set by the reader itself. Leave it out.")
        if not _HEADER_VALUE.fullmatch(value):
            raise UsageError(f"The value of the header {name} is too long or holds a control character. Correct it.")
