"""Name resolution, off the event loop."""

import asyncio
import socket
import time
from concurrent.futures import Future

from reader._deadline import in_background

_REMEMBER_SECONDS = 30
_MOST_NAMES = 1024


class Resolver:
    """Answers may be remembered safely, since a connection is pinned to the answer that was checked."""

    def __init__(self) -> None:
        self._lookups: dict[str, tuple[float, Future[list[str]]]] = {}

    async def resolve(self, host: str) -> list[str]:
        """Every address of `host`; none if it has none."""
        started, lookup = self._lookups.get(host, (0.0, None))
        if lookup is None or time.monotonic() - started > _REMEMBER_SECONDS or (lookup.done() and not lookup.result()):
            if len(self._lookups) >= _MOST_NAMES:
                self._lookups.clear()
            lookup = in_background(lambda: _look_up(host))
            self._lookups[host] = time.monotonic(), lookup
        return lookup.result() if lookup.done() else await asyncio.wrap_future(lookup)


def _look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        found = []
    addresses = list(dict.fromkeys(str(entry[4][0]).partition("%")[0] for entry in found))
    # Browsers send every name under .localhost to loopback; system resolvers often do not know them.
    return addresses or (["127.0.0.1", "::1"] if host.endswith(".localhost") else [])


def is_own_address(address: str) -> bool:
    """Whether `address` belongs to this machine. Binding sends nothing."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((address, 0))
    except OSError:
        return False
    return True
