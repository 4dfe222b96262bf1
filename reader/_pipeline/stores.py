"""Where the cache and the per-host limits live: on this machine, or in Redis."""

from contextlib import suppress
from pathlib import Path

import platformdirs

from reader._cache import Store
from reader._cache.encryption import EncryptedStore
from reader._net.gate import Gate, LocalGate
from reader._settings import APP, Settings


def open_store(settings: Settings) -> Store:
    return EncryptedStore(_open_backend(settings))


def _open_backend(settings: Settings) -> Store:
    if settings.redis_url:
        from reader._redis.store import RedisStore

        return RedisStore(settings.redis_url)
    from reader._cache.disk import DiskStore

    folder = Path(settings.cache_dir or platformdirs.user_cache_path(APP, appauthor=False))
    # The working folder may have been deleted.
    with suppress(OSError):
        folder = folder.absolute()
    return DiskStore(folder, settings.cache_size)


def open_gate(settings: Settings) -> Gate:
    if settings.redis_url:
        from reader._redis.gate import RedisGate

        return RedisGate(settings.redis_url)
    return LocalGate()
