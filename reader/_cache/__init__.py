"""The cache of extracted pages."""

from reader._cache.pages import Entry, PageCache, page_key
from reader._cache.snapshot import Snapshot
from reader._cache.store import Store

__all__ = ["Entry", "PageCache", "Snapshot", "Store", "page_key"]
