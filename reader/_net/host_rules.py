"""The entries of the operator's lists of hosts: a name, `*.domain`, an address or a CIDR range, with a port or not."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from reader._errors import InvalidURL
from reader._urls import parse_url

# People paste their dev server's origin, so a scheme and a last slash are tolerated.
_ENTRY = re.compile(r"(?:https?://)? (?P<authority> [^/?\#]+? (?P<port>:\d+)? ) /?", re.VERBOSE)


class HostRule(NamedTuple):
    target: str | IPv4Network | IPv6Network
    port: int | None

    @property
    def is_range(self) -> bool:
        return not isinstance(self.target, str)

    @property
    def is_one_host(self) -> bool:
        return not self.target.startswith("*.") if isinstance(self.target, str) else self.target.num_addresses == 1

    def matches(self, host: str, port: int, address: str | None) -> bool:
        if self.port not in (None, port):
            return False
        if isinstance(self.target, str):
            return host.endswith(self.target[1:]) if self.target.startswith("*.") else host == self.target
        return address is not None and ip_address(address) in self.target


def parse_rule(entry: str) -> HostRule:
    """Raises ValueError, with a clause that says what is wrong."""
    try:
        return HostRule(ip_network(entry, strict=False), None)
    except ValueError:
        pass
    wildcard = "*." if entry.startswith("*.") else ""
    shape = _ENTRY.fullmatch(entry.removeprefix(wildcard))
    try:
        url = parse_url(f"http://{shape['authority'] if shape else ''}")
    except InvalidURL:
        raise ValueError(f"has {entry!r}, which is not a host, a host:port or a CIDR range") from None
    port = url.port if shape and shape["port"] else None
    return HostRule(ip_network(url.host) if url.numeric else wildcard + url.host, port)
