"""The store that replicas share. Its size is bounded by the server's own `maxmemory`."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from reader._errors import CacheError
from reader._redis.connection import link_to

if TYPE_CHECKING:
    from redis import Redis
    from redis.client import Pipeline

_PREFIX = "reader:cache:"
_KEYS_AT_ONCE = 1000


class RedisStore:
    shared = True

    def __init__(self, url: str) -> None:
        self._link = link_to(url)
        self.location = self._link.location

    def get(self, key: str) -> bytes | None:
        with suppress(CacheError):
            return cast(bytes | None, self._link.run(lambda redis: redis.get(_PREFIX + key)))
        return None

    def set(self, key: str, value: bytes, ttl: float) -> bool:
        with suppress(CacheError):
            return bool(self._link.run(lambda redis: redis.set(_PREFIX + key, value, px=_milliseconds(ttl))))
        return False

    def update(self, key: str, change: Callable[[bytes | None], bytes | None], ttl: float) -> None:
        def attempt(transaction: "Pipeline") -> None:
            changed = change(cast(bytes | None, transaction.get(_PREFIX + key)))
            transaction.multi()
            if changed is not None:
                transaction.set(_PREFIX + key, changed, px=_milliseconds(ttl))

        # The client makes another attempt if someone else wrote the key in the meantime.
        self._link.run(lambda redis: redis.transaction(attempt, _PREFIX + key))

    def delete(self, key: str) -> None:
        with suppress(CacheError):
            self._link.run(lambda redis: redis.unlink(_PREFIX + key))

    def keys(self, prefix: str) -> list[str]:
        pattern = _PREFIX + re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix) + "*"
        found = self._link.run(lambda redis: set(redis.scan_iter(pattern, count=_KEYS_AT_ONCE)))
        return [key.decode(errors="replace").removeprefix(_PREFIX) for key in found]

    def size(self) -> int:
        return sum(self._for_every_key(lambda pipeline, key: pipeline.strlen(key)))

    def clear(self) -> None:
        """Other programs' keys in the same database stay."""
        self._for_every_key(lambda pipeline, key: pipeline.unlink(key))

    def settle(self) -> None:
        """The server looks after itself."""

    def _for_every_key(self, command: "Callable[[Redis, str], object]") -> list[int]:
        keys = self.keys("")

        def run_all(redis: "Redis") -> list[int]:
            pipeline = redis.pipeline(transaction=False)
            for key in keys:
                command(pipeline, _PREFIX + key)
            return pipeline.execute()

        return self._link.run(run_all)


def _milliseconds(seconds: float) -> int:
    return max(1, math.ceil(seconds * 1000))
