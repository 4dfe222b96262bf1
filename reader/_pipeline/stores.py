"""Where the cache and the per-host limits live: on this machine, or in Redis."""

from pathlib import Path

import platformdirs

from reader._cache import Store
from reader._net.gate import Gate, LocalGate
from reader._settings import APP, Settings


def open_store(settings: Settings) -> Store:
    if settings.redis_url:
        from reader._redis.store import RedisStore

        return RedisStore(settings.redis_url)
    from reader._cache.disk import DiskStore

    folder = settings.cache_dir or platformdirs.user_cache_path(APP, appauthor=False)
    return DiskStore(Path(folder).absolute(), settings.cache_size)


def open_gate(settings: Settings) -> Gate:
    if settings.redis_url:
        from reader._redis.gate import RedisGate

        return RedisGate(settings.redis_url)
    return LocalGate()
