"""Fetches what a site says about itself, as its robots.txt allows and within the limits of one map."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from extractors.indexes import File
from extractors.text import decode
from reader._cache.snapshot import allows_storing, is_marked_private
from reader._deadline import Deadline
from reader._errors import AccessWall, BlockedAddress, InvalidURL, ReaderError
from reader._net.identity import choose_identity
from reader._net.messages import Request, Response, Trail
from reader._options import ReadOptions
from reader._pipeline.pipeline import Pipeline
from reader._pipeline.verdicts import stop_at_binary
from reader._settings import APP
from reader._urls import URL, parse_url

MAX_FILES = 60
MAX_BYTES = 80_000_000
_ROBOTS_SECONDS = 8.0
_FILE_SECONDS = 20.0
_ROBOTS_BYTES = 512_000
"""The least that RFC 9309 asks a crawler to read."""


class RedirectRefused(AccessWall):
    """A redirect that the crawl did not follow."""

    target = ""


class SiteFiles:
    def __init__(self, pipeline: Pipeline, origin: URL, deadline: Deadline) -> None:
        from protego import Protego

        self._pipeline = pipeline
        self._origin = origin
        self._deadline = deadline
        self._robots = Protego.parse("")
        self._files_left, self._bytes_left = MAX_FILES, MAX_BYTES
        self.trail = Trail()
        self.may_store = True
        """Whether the site lets us keep all that it has sent."""
        self.left_out: dict[str, str] = {}
        """Why each file that may exist was not read."""
        self.failed = False
        """Some file was left out that another try might get."""

    async def read_robots(self) -> None:
        """As RFC 9309 has it: a missing file allows everything, and one that cannot be had allows nothing."""
        response = await self._send(self._origin.join("/robots.txt").href, _ROBOTS_SECONDS)
        if response.status >= 500 or response.status == 429:
            raise AccessWall(
                f"{self._origin.host} answered {response.status} for its robots.txt, so it may not be crawled now. "
                "Try again later, or read one page with a query."
            )
        if response.status == 200:
            self._robots = self._robots.parse(decode(response.body[:_ROBOTS_BYTES], "charset=utf-8"))

    def allows(self, url: str) -> bool:
        """A site's robots.txt says nothing for any other site."""
        return parse_url(url).origin == self._origin.origin and bool(self._robots.can_fetch(url, APP))

    def check_redirect(self, target: str) -> None:
        if not self.allows(target):
            refused = RedirectRefused(
                f"It redirects to {target[:200]}, which this crawl may not enter. Fetch it by itself."
            )
            refused.target = target
            raise refused

    @property
    def delay(self) -> float:
        return self._robots.crawl_delay(APP) or 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._robots.sitemaps)

    async def page(self, url: str) -> Response:
        """Whatever its status."""
        response = await self._send(url, self._deadline.remaining, self.check_redirect, is_needed=True)
        self.note_reply(response)
        return response

    async def files(self, urls: list[str]) -> dict[str, File | None]:
        """None for each that cannot be had. A map can do without any."""
        # The crawl delay is kept between many pages, but would make the few files of an index take minutes.
        if self.delay and len(urls) > 4:
            return {url: await self._file(url, self.delay) for url in urls}
        return dict(zip(urls, await asyncio.gather(*map(self._file, urls)), strict=True))

    def note_reply(self, response: Response) -> None:
        is_private = self._pipeline.store.shared and is_marked_private([response])
        self.may_store &= allows_storing([response]) and not is_private

    async def _file(self, url: str, delay: float = 0) -> File | None:
        try:
            if reason := self._refusal(url, delay):
                self.left_out[url] = reason
                return None
            self._files_left -= 1
            await asyncio.sleep(delay)
            response = await self._send(url, _FILE_SECONDS, self.check_redirect)
        except (InvalidURL, RedirectRefused):
            return None
        except ReaderError as error:
            self.left_out[url] = error.kind.replace("_", " ")
            self.failed |= not isinstance(error, BlockedAddress) and error.kind not in ("too_large", "unsupported_type")
            return None
        if response.status >= 500 or response.status == 429:
            self.left_out[url], self.failed = f"status {response.status}", True
        if response.status != 200:
            return None
        self._bytes_left -= len(response.body)
        if self._bytes_left < 0:
            self.left_out[url] = f"a map reads {MAX_BYTES // 10**6} MB at most"
            return None
        self.note_reply(response)
        return File(response.url, response.body, response.content_type)

    def _refusal(self, url: str, delay: float) -> str | None:
        if parse_url(url).origin != self._origin.origin:
            return "it is on another site"
        if not self.allows(url):
            return "robots.txt forbids it"
        if self._files_left <= 0 or self._bytes_left <= 0:
            return f"a map reads {MAX_FILES} files or {MAX_BYTES // 10**6} MB at most"
        if self._deadline.remaining - delay < self._deadline.seconds / 3:
            self.failed = True
            return "time ran out"
        return None

    async def _send(
        self, url: str, seconds: float, on_redirect: Callable[[str], None] | None = None, *, is_needed: bool = False
    ) -> Response:
        seconds = seconds if is_needed else min(seconds, self._deadline.remaining / 2)
        deadline = Deadline(round(seconds, 2))
        request = Request(url=url, deadline=deadline, retry=is_needed, on_redirect=on_redirect, with_host_headers=True)
        if is_needed:
            options = self._pipeline.settings.options({}, ReadOptions)
            request = replace(request, identity=choose_identity(options.browser, options.os), inspect=stop_at_binary)
        return await self._pipeline.client.send(request, self.trail.branch())


async def site_files_allowing(pipeline: Pipeline, url: URL, deadline: Deadline) -> SiteFiles:
    site_files = SiteFiles(pipeline, url, deadline)
    await site_files.read_robots()
    if not site_files.allows(url.href):
        raise AccessWall(f"The robots.txt of {url.host} forbids crawling this address. Read one page with a query.")
    return site_files
