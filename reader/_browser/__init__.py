"""Renders script-built pages in Chromium, which reaches the network only through the guarded client."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from reader._browser.chromium import Chromium, find_chromium
from reader._errors import UsageError, missing_extra
from reader._net.client import Client
from reader._net.messages import Request, Trail
from reader._settings import Settings
from reader._urls import parse_url

if TYPE_CHECKING:
    from reader._browser.visit import Rendered

__all__ = ["Browser", "find_chromium"]


class Browser:
    """One Chromium, started on first use, with a fresh context for each read."""

    def __init__(self) -> None:
        self._chromium = Chromium()

    def missing(self, settings: Settings) -> str | None:
        """What the operator must install before pages can be rendered, or None."""
        if not find_spec("playwright"):
            return f"Running its scripts needs Chromium and an extra. {missing_extra('browser')}"
        if find_chromium(settings):
            return None
        if settings.chromium:
            return f"The setting chromium names {settings.chromium}, which is not a program. Correct it."
        return "To run its scripts, put Chromium or Chrome on PATH, or name it in READER_CHROMIUM."

    async def render(self, request: Request, client: Client, settings: Settings, trail: Trail) -> "Rendered":
        """The page as its scripts leave it. Anything but a successful HTML reply is returned as it came."""
        # Imported on use, since most pages need no browser.
        from reader._browser.visit import Visit

        if missing := self.missing(settings):
            raise UsageError(missing)
        async with request.deadline.enforce(parse_url(request.url).host), self._chromium.context(settings) as context:
            return await Visit(request, client, settings.max_bytes, trail).run(context)

    async def aclose(self) -> None:
        await self._chromium.aclose()
