"""The copy of a page that a refresh replaced, kept so that the difference can be asked for later, and paged."""

from dataclasses import replace

from reader._cache.pages import EARLIER, Entry, PageCache
from reader._cache.snapshot import Snapshot


class EarlierCopies:
    """A copy is kept under the digest of its successor, so it is never compared with any other."""

    def __init__(self, cache: PageCache) -> None:
        self._cache = cache

    def keep(self, entry: Entry, earlier: Snapshot, successor: Snapshot, *, shown: bool) -> None:
        """`shown` says whether the whole difference has been asked for."""
        for digest in (earlier.digest, successor.digest):
            for state in (True, False):
                self._cache.drop(_key(entry, digest, shown=state))
        kept = replace(earlier, storable=earlier.storable and successor.storable)
        self._cache.put(_key(entry, successor.digest, shown=shown), kept)

    def before(self, entry: Entry, current: Snapshot, *, even_if_shown: bool) -> Snapshot | None:
        earlier = self._cache.get(_key(entry, current.digest, shown=False))
        return earlier or (self._cache.get(_key(entry, current.digest, shown=True)) if even_if_shown else None)


def _key(entry: Entry, digest: str, *, shown: bool) -> str:
    return f"{entry.key}{EARLIER}{digest}:{'shown' if shown else 'new'}"
