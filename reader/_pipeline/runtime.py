"""The connections and processes that are costly to start, and outlive a change of settings."""

from typing import TYPE_CHECKING

from reader._net.client import Network

if TYPE_CHECKING:
    from reader._browser import Browser
    from reader._workers.pool import Workers


class Runtime:
    """Each is imported on first use, so that a cache hit loads neither curl nor a parser."""

    def __init__(self, *, isolated: bool) -> None:
        self.network = Network()
        self._isolated = isolated
        self._workers: Workers | None = None
        self._browser: Browser | None = None

    @property
    def workers(self) -> "Workers":
        if self._workers is None:
            from reader._workers.pool import Workers

            self._workers = Workers(isolated=self._isolated)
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
