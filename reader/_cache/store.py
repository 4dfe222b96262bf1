"""The small interface behind which the cache's bytes live."""

from collections.abc import Callable
from typing import Protocol


class Store(Protocol):
    """Safe across threads and processes. `get`, `set` and `delete` never raise: a broken store is an empty one."""

    @property
    def location(self) -> str:
        """Where it is, fit to be shown."""

    @property
    def shared(self) -> bool:
        """Whether it is on the network and serves other users too."""

    def get(self, key: str) -> bytes | None: ...

    def set(self, key: str, value: bytes, ttl: float) -> bool:
        """Whether the value was stored."""

    def update(self, key: str, change: Callable[[bytes | None], bytes | None], ttl: float) -> None:
        """Atomically store what `change` makes of the value, unless that is None. Raises CacheError."""

    def delete(self, key: str) -> None: ...

    def keys(self, prefix: str) -> list[str]:
        """Raises CacheError."""

    def size(self) -> int:
        """The bytes in use. Raises CacheError."""

    def clear(self) -> None:
        """Raises CacheError."""

    def settle(self) -> None:
        """Tidy up after use, and close what is open. It never raises, and the store stays usable."""
