"""Finds, starts and stops a Chromium that cannot open a connection of its own."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from reader._errors import NoContent, UsageError
from reader._settings import Settings

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, Playwright

PAGES_AT_ONCE = 4
_IDLE_SECONDS = 300
_CLOSING_SECONDS = 5
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    # On macOS and Windows a browser is seldom on PATH.
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# Whatever is not intercepted must fail. No name or literal address resolves, and every connection, even to
# loopback, goes to a proxy that therefore cannot be found. Either measure would stop TCP alone.
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    # Chrome and its headless shell spell this differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
)
_THRIFT = ("--js-flags=--max-old-space-size=512", "--disable-gpu", "--blink-settings=imagesEnabled=false")


def find_chromium(settings: Settings) -> str | None:
    return next(filter(None, map(shutil.which, [settings.chromium] if settings.chromium else _PROGRAMS)), None)


class Chromium:
    """Playwright's driver ends, and takes the browser with it, when its pipe to us closes: even if we are killed."""

    def __init__(self) -> None:
        self._pages = asyncio.Semaphore(PAGES_AT_ONCE)
        self._changing = asyncio.Lock()
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self._chores: set[asyncio.Task[Any]] = set()
        self._users = 0
        self._idle: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def context(self, settings: Settings) -> AsyncIterator["BrowserContext"]:
        from playwright.async_api import Error

        await self._pages.acquire()
        self._users += 1
        if self._idle:
            self._idle.cancel()
        # A deadline that interrupted the opening or the closing would leak a process, so both are tasks of their own.
        opening = self._chore(self._open(settings))
        try:
            yield await asyncio.shield(opening)
        except Error:
            raise NoContent("The browser crashed or ran out of memory on this page. Try another source.") from None
        finally:
            self._chore(self._close(opening))

    async def aclose(self) -> None:
        await asyncio.gather(*self._chores, return_exceptions=True)
        if self._idle:
            self._idle.cancel()
        await self._stop()

    def _chore(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task

    async def _open(self, settings: Settings) -> "BrowserContext":
        if self._browser and not self._browser.is_connected():
            await self._stop()
        async with self._changing:
            browser = self._browser = self._browser or await self._launch(settings)
        return await browser.new_context(service_workers="block", accept_downloads=False, reduced_motion="reduce")

    async def _close(self, opening: "asyncio.Task[BrowserContext]") -> None:
        try:
            await asyncio.wait_for((await opening).close(), _CLOSING_SECONDS)
        except Exception:
            # A browser that cannot open or close a context is of no more use.
            await self._stop()
        finally:
            self._pages.release()
            self._users -= 1
            if not self._users:
                self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, lambda: self._chore(self._stop()))

    async def _launch(self, settings: Settings) -> "Browser":
        from playwright.async_api import Error, async_playwright

        self._driver = self._driver or await async_playwright().start()
        program = find_chromium(settings)
        try:
            return await self._driver.chromium.launch(
                executable_path=program,
                args=[*NO_NETWORK, *_THRIFT],
                ignore_default_args=["--disable-popup-blocking", "--disable-ipc-flooding-protection"],
                # Chromium refuses to run as root with its sandbox.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
            )
        except Error as error:
            if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
                remedy = "Its sandbox is unavailable: allow user namespaces, or install chromium-sandbox."
            else:
                remedy = "Check that it runs, or name another Chromium in READER_CHROMIUM."
            raise UsageError(f"The browser {program} did not start. {remedy}") from None

    async def _stop(self) -> None:
        async with self._changing:
            driver, self._driver, self._browser = self._driver, None, None
            if driver:
                # It may be dead already, in which case Playwright raises a bare Exception.
                with suppress(Exception):
                    await driver.stop()
