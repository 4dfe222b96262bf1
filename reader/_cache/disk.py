"""The default store: diskcache in a private folder, with its pickle paths closed."""

import math
import re
import shutil
import sqlite3
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import diskcache

from reader._errors import CacheError

FOLDER_NAME = "smart-fetch-reader.store"
_LOCK_SECONDS = 0.5
_LOCKED_OUT_SECONDS = 3
_INLINE_BYTES = 2**17
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_VALUE_FILE = re.compile(r"[0-9a-f]{2}[/\\][0-9a-f]{2}[/\\][0-9a-f]{28}\.val")


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles any row that asks for it, and opens or removes any path that a row names."""

    def get(self, key: Any, raw: bool) -> Any:
        return key if raw else ""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_RAW or (
            mode == diskcache.core.MODE_BINARY and _VALUE_FILE.fullmatch(filename or "")
        ):
            return super().fetch(mode, filename, value, read)
        raise OSError("not a row of ours")

    def remove(self, file_path: str) -> None:
        if _VALUE_FILE.fullmatch(file_path):
            super().remove(file_path)


class DiskStore:
    shared = False

    def __init__(self, folder: Path, size_limit: int) -> None:
        self.location = str(folder)
        # A folder with a name that is surely ours, so that clearing or a repair deletes nothing of the user's.
        self._folder = folder / FOLDER_NAME
        self._database: Path = self._folder / diskcache.core.DBNAME
        self._size_limit = size_limit
        self._cache: diskcache.Cache | None = None
        self._opened_file: int | None = None
        self._opening = threading.Lock()
        self._writing = threading.Lock()
        self._locked_out_at = -math.inf

    def get(self, key: str) -> bytes | None:
        with suppress(CacheError), self._using() as cache:
            value = cache.get(key)
            return value if isinstance(value, bytes) else None
        return None

    def set(self, key: str, value: bytes, ttl: float) -> bool:
        # SQLite makes a second writer sleep and poll, so our own threads queue here instead.
        with suppress(CacheError), self._writing, self._using() as cache:
            if len(value) <= self._size_limit // 2:
                with self._unless_locked_out():
                    cache.set(key, value, expire=ttl)
                # diskcache evicts ten rows a write at most, which one large page can outweigh.
                if len(value) > self._size_limit // 1000 and cache.volume() > self._size_limit:
                    cache.cull()
                return True
        return False

    def update(self, key: str, change: Callable[[bytes | None], bytes | None], ttl: float) -> None:
        with self._writing, self._using() as cache, cache.transact():
            value = cache.get(key)
            changed = change(value if isinstance(value, bytes) else None)
            if changed is not None:
                cache.set(key, changed, expire=ttl)

    def delete(self, key: str) -> None:
        with suppress(CacheError), self._using() as cache:
            if key in cache:
                cache.delete(key)

    def keys(self, prefix: str) -> list[str]:
        with self._using() as cache:
            return [key for key in cache if isinstance(key, str) and key.startswith(prefix)]

    def size(self) -> int:
        with self._using() as cache:
            return int(cache.volume())

    def clear(self) -> None:
        with self._using() as cache:
            cache.clear()
            # This also compacts the file, and removes values that a killed writer left behind.
            with warnings.catch_warnings(action="ignore"):
                cache.check(fix=True)
        self.settle()

    def settle(self) -> None:
        # SQLite's log holds old pages, and the next process would have to replay it.
        with self._opening:
            cache, self._cache = self._cache, None
        if cache is not None:
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._database, timeout=0)) as database:
                database.executescript("PRAGMA synchronous = OFF; PRAGMA wal_checkpoint(TRUNCATE)")
            # This closes one thread's connection. The collector closes those of the others.
            cache.close()

    @contextmanager
    def _using(self) -> Iterator[diskcache.Cache]:
        try:
            yield self._open()
        # A damaged row can make diskcache raise nearly anything, and none of it may fail a read.
        except Exception as error:
            if _is_damage(error):
                self._discard()
            cause = "another process has locked it" if _is_locked(error) else error
            raise CacheError(
                f"The cache in {self.location} cannot be used: {cause}. "
                "Reads still work. Check the folder, or set READER_CACHE_DIR."
            ) from None

    @contextmanager
    def _unless_locked_out(self) -> Iterator[None]:
        """Wait for another process's lock once in a while, not once for each page."""
        if time.monotonic() - self._locked_out_at < _LOCKED_OUT_SECONDS:
            raise diskcache.Timeout
        try:
            yield
        except (diskcache.Timeout, sqlite3.Error) as error:
            if _is_locked(error):
                self._locked_out_at = time.monotonic()
            raise

    def _open(self) -> diskcache.Cache:
        with self._opening:
            # Someone may have deleted or repaired the folder under a long-lived process.
            if self._cache is None or self._database_file() != self._opened_file:
                try:
                    self._cache = self._connect()
                except sqlite3.DatabaseError as error:
                    if not _is_damage(error):
                        raise
                    self._discard()
                    self._cache = self._connect()
                self._opened_file = self._database_file()
            return self._cache

    def _connect(self) -> diskcache.Cache:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        if self._folder.stat().st_mode & 0o077:
            self._folder.chmod(0o700)
        # diskcache's constructor waits a minute for a lock, whatever its timeout. Find out first.
        with self._unless_locked_out(), closing(sqlite3.connect(self._database, timeout=_LOCK_SECONDS)) as probe:
            probe.execute("BEGIN IMMEDIATE")
        # A power cut may cost a cache its last writes, or even the file: neither is worth a flush for each page.
        return diskcache.Cache(
            self._folder,
            timeout=_LOCK_SECONDS,
            disk=_BytesOnly,
            size_limit=self._size_limit,
            disk_min_file_size=_INLINE_BYTES,
            sqlite_synchronous=0,
            sqlite_cache_size=256,
            sqlite_mmap_size=0,
        )

    def _database_file(self) -> int | None:
        try:
            return self._database.stat().st_ino
        except OSError:
            return None

    def _discard(self) -> None:
        self._cache = None
        shutil.rmtree(self._folder, ignore_errors=True)


def _is_damage(error: Exception) -> bool:
    return str(getattr(error, "sqlite_errorname", "")).startswith(_DAMAGE)


def _is_locked(error: Exception) -> bool:
    return isinstance(error, diskcache.Timeout) or str(getattr(error, "sqlite_errorname", "")).startswith("SQLITE_BUSY")
