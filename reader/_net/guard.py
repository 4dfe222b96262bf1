"""The address policy: pure functions of a host, a port and what the host resolved to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from reader._errors import BlockedAddress, InvalidURL
from reader._urls import URL, parse_url

_FAKE_IP = "a benchmarking address"
# An explicit table, since `is_global` passes multicast, wrapped IPv4 and more, and differs between Pythons.
_DENIED = {
    "0.0.0.0/8": "an unspecified address",
    "10.0.0.0/8": "a private address",
    "100.64.0.0/10": "a carrier-grade NAT address",
    "127.0.0.0/8": "a loopback address",
    "168.63.129.16/32": "a cloud platform address",
    "169.254.0.0/16": "a link-local or cloud metadata address",
    "172.16.0.0/12": "a private address",
    "192.0.0.0/24": "a reserved address",
    "192.0.2.0/24": "a documentation address",
    "192.88.99.0/24": "a 6to4 relay address",
    "192.168.0.0/16": "a private address",
    "198.18.0.0/15": _FAKE_IP,
    "198.51.100.0/24": "a documentation address",
    "203.0.113.0/24": "a documentation address",
    "224.0.0.0/4": "a multicast address",
    "240.0.0.0/4": "a reserved address",
    "::1/128": "a loopback address",
    "2001::/23": "a reserved or tunnel address",
    "2001:db8::/32": "a documentation address",
    "2002::/16": "a 6to4 tunnel address",
    "3fff::/20": "a documentation address",
}
_DENIED_NETWORKS = [(ip_network(network), reason) for network, reason in _DENIED.items()]
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_PRIVATE_SUFFIXES = {"arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "svc"}
_REMEDY = "The operator can allow it with READER_ALLOW_HOSTS={0}, --allow-host or allow_hosts in the user's settings."


@lru_cache(maxsize=4096)
def why_private(address: str) -> str | None:
    """What kind of address this is, if it is not on the public internet."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed in _NAT64:
        parsed = IPv4Address(int(parsed) & 0xFFFFFFFF)
    for network, reason in _DENIED_NETWORKS:
        if parsed in network:
            return reason
    return "not a public IPv6 address" if parsed.version == 6 and parsed not in _GLOBAL_UNICAST else None


def is_private_name(host: str) -> bool:
    return "." not in host or host.rpartition(".")[2] in _PRIVATE_SUFFIXES


class _Rule(NamedTuple):
    target: str | IPv4Network | IPv6Network
    port: int | None

    def opens(self, host: str, port: int, address: str | None) -> bool:
        if self.port not in (None, port):
            return False
        if isinstance(self.target, str):
            return host.endswith(self.target[1:]) if self.target.startswith("*.") else host == self.target
        return address is not None and ip_address(address) in self.target


class Guard:
    def __init__(self, allow_hosts: Iterable[str] = ()) -> None:
        """Raises ValueError for an entry that is not a host, `*.domain`, host:port or CIDR range."""
        self._rules = [_parse_rule(entry) for entry in allow_hosts]

    def permits(self, host: str, port: int, address: str | None) -> bool:
        """`address` is None for a name that only a proxy can resolve."""
        private = why_private(address) if address else is_private_name(host)
        return not private or any(rule.opens(host, port, address) for rule in self._rules)

    def check_own(self, url: URL, address: str) -> None:
        """For a public address of this very machine, where a request passes no firewall. Raises BlockedAddress."""
        if not any(rule.opens(url.host, url.port, address) for rule in self._rules):
            raise BlockedAddress(f"Refused {url.authority}: it is this machine. {_REMEDY.format(url.authority)}")

    def check(self, url: URL, addresses: list[str]) -> list[str]:
        """The addresses that may be connected to. Raises BlockedAddress."""
        if not addresses and not self.permits(url.host, url.port, None):
            raise BlockedAddress(f"Refused {url.host}: it is a private name. {_REMEDY.format(url.authority)}")
        permitted = [address for address in addresses if self.permits(url.host, url.port, address)]
        refused = [address for address in addresses if address not in permitted]
        # `localhost` is 127.0.0.1 and ::1, and allowing one should be enough. A public name that also
        # points inward gets no such benefit.
        if not refused or (permitted and all(map(why_private, permitted))):
            return permitted
        reason = why_private(refused[0])
        finding = f"it is {reason}" if url.numeric else f"it resolves to {refused[0]}, which is {reason}"
        if reason == _FAKE_IP:
            finding += ". Fake-IP proxies such as Clash and Surge map every host into 198.18.0.0/15"
        entry = "198.18.0.0/15" if reason == _FAKE_IP else url.authority
        raise BlockedAddress(f"Refused {url.host}: {finding}. {_REMEDY.format(entry)}")


def _parse_rule(entry: str) -> _Rule:
    try:
        return _Rule(ip_network(entry, strict=False), None)
    except ValueError:
        pass
    wildcard = "*." if entry.startswith("*.") else ""
    # People paste their dev server's origin, so a scheme and a last slash are tolerated.
    shape = re.fullmatch(r"(?:https?://)?([^/?#]+?(:\d+)?)/?", entry.removeprefix(wildcard))
    try:
        url = parse_url(f"http://{shape[1] if shape else ''}")
    except InvalidURL:
        raise ValueError(f"has {entry!r}, which is not a host, a host:port or a CIDR range") from None
    return _Rule(ip_network(url.host) if url.numeric else wildcard + url.host, url.port if shape and shape[2] else None)
