"""The cache of extracted pages."""

from pathlib import Path

import platformdirs

from reader._cache.pages import PageCache, page_key
from reader._cache.snapshot import Snapshot
from reader._cache.store import Store
from reader._settings import APP, Settings

__all__ = ["PageCache", "Snapshot", "Store", "open_store", "page_key"]


def open_store(settings: Settings) -> Store:
    if settings.redis_url:
        from reader._redis.store import RedisStore

        return RedisStore(settings.redis_url)
    from reader._cache.disk import DiskStore

    folder = settings.cache_dir or platformdirs.user_cache_path(APP, appauthor=False)
    return DiskStore(Path(folder).absolute(), settings.cache_size)
