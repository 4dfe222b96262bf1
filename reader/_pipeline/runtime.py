"""The connections and processes that are costly to start, and outlive a change of settings."""

import gc
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from reader._cache import Store
from reader._net.client import Network
from reader._pipeline.stores import open_store
from reader._settings import Settings

if TYPE_CHECKING:
    from reader._browser import Browser
    from reader._workers.pool import Workers

LOADED_AFTER_EXTRACTION = ("cryptography.hazmat.primitives.ciphers.aead", "reader._views.viewer")


class Runtime:
    """Each is imported on first use, so that a cache hit loads neither curl nor a parser."""

    def __init__(self, *, isolated: bool) -> None:
        self.network = Network()
        self._isolated = isolated
        self._store: Store | None = None
        self._store_settings: object = None
        self._workers: Workers | None = None
        self._browser: Browser | None = None

    def store_for(self, settings: Settings) -> Store:
        """The same one, for as long as the settings that place it stay the same."""
        wanted = settings.redis_url, settings.cache_dir, settings.cache_size
        if self._store and wanted == self._store_settings:
            return self._store
        earlier, self._store, self._store_settings = self._store, open_store(settings), wanted
        if earlier:
            earlier.settle()
            # Only the collector can close other threads' SQLite connections, and a server runs it seldom.
            if self._isolated:
                gc.collect()
        return self._store

    @property
    def workers(self) -> "Workers":
        if self._workers is None:
            from reader._workers.pool import Workers

            self._workers = Workers(isolated=self._isolated, meanwhile=_prepare_for_documents)
        return self._workers

    @property
    def browser(self) -> "Browser":
        if self._browser is None:
            from reader._browser import Browser

            self._browser = Browser()
        return self._browser

    async def aclose(self) -> None:
        if self._browser:
            await self._browser.aclose()
        if self._workers:
            await self._workers.aclose()
        await self.network.aclose()
        if self._store:
            self._store.settle()


@cache
def _prepare_for_documents() -> None:
    """What it takes to store and show a process's first page, done while a worker extracts it."""
    from reader._pipeline.extractor_version import extractor_version

    extractor_version()
    for module in LOADED_AFTER_EXTRACTION:
        import_module(module)
