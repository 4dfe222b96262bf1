"""The address policy: pure functions of a host, a port and what the host resolved to."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from reader._errors import BlockedAddress
from reader._net.host_rules import parse_rule
from reader._urls import URL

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
_UNKNOWN: Sequence[str | None] = (None,)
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


def is_on_private_network(address: str) -> bool:
    """A fake-IP proxy's address stands for any host on the internet."""
    return why_private(address) not in (None, _FAKE_IP)


def is_private_name(host: str) -> bool:
    return "." not in host or host.rpartition(".")[2] in _PRIVATE_SUFFIXES


class Guard:
    def __init__(
        self, allow_hosts: Iterable[str] = (), block_hosts: Iterable[str] = (), only_hosts: Iterable[str] = ()
    ) -> None:
        """Raises ValueError for an entry that is not a host, `*.domain`, host:port or CIDR range."""
        self._rules = [parse_rule(entry) for entry in allow_hosts]
        self._blocked = [parse_rule(entry) for entry in block_hosts]
        only = [parse_rule(entry) for entry in only_hosts]
        self._only = [*only, *self._rules] if only else []

    def bars(self, host: str, port: int, address: str | None) -> bool:
        """Whether block_hosts or only_hosts keeps this host out. Without `address`, its name must tell."""
        return self._is_blocked(host, port, address) or self._is_unlisted(host, port, address)

    def may_offer(self, url: URL) -> bool:
        """Whether a search may show `url`. No name is looked up for that, so only_hosts must name it."""
        return not self.bars(url.host, url.port, url.host if url.numeric else None)

    def check_lists(self, url: URL, addresses: Sequence[str] | None = None, *, trusted: bool = False) -> None:
        """Raises BlockedAddress. `addresses` is None before the name is looked up, and empty if that gave none.

        The operator's own providers are `trusted`, and need not be in only_hosts.
        """
        known = [url.host] if url.numeric else addresses
        hops = [(url.host, url.port, address) for address in known or _UNKNOWN]
        if any(self._is_blocked(*hop) for hop in hops):
            raise BlockedAddress(f"Refused {url.host}: the operator's block_hosts lists it. Use another source.")
        may_resolve_into_range = known is None and any(rule.is_range for rule in self._only)
        if not (trusted or may_resolve_into_range) and any(self._is_unlisted(*hop) for hop in hops):
            raise BlockedAddress(f"Refused {url.host}: it is not in the operator's only_hosts. Use another source.")

    def _is_blocked(self, host: str, port: int, address: str | None) -> bool:
        return any(rule.matches(host, port, address) for rule in self._blocked)

    def _is_unlisted(self, host: str, port: int, address: str | None) -> bool:
        return bool(self._only) and not any(rule.matches(host, port, address) for rule in self._only)

    def is_known_as_private(self, url: URL) -> bool:
        """By its name alone, for a host that no longer resolves."""
        return is_private_name(url.host) or any(rule.matches(url.host, url.port, None) for rule in self._rules)

    def permits(self, host: str, port: int, address: str | None) -> bool:
        """`address` is None for a name that only a proxy can resolve."""
        private = why_private(address) if address else is_private_name(host)
        return not private or any(rule.matches(host, port, address) for rule in self._rules)

    def check_own(self, url: URL, address: str) -> None:
        """For a public address of this very machine, where a request passes no firewall. Raises BlockedAddress."""
        if not any(rule.matches(url.host, url.port, address) for rule in self._rules):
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
