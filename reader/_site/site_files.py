"""What a site says about itself: robots.txt, llms.txt, sitemaps and its own search index."""

import asyncio
import html
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from extractors.text import decode
from reader._cache.snapshot import allows_storing, is_marked_private
from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import AccessWall, ReaderError
from reader._net.messages import Request, Response
from reader._pipeline.collector import PageCollector
from reader._settings import APP
from reader._site import search_index
from reader._site.frontier import Frontier
from reader._urls import URL, parse_url

_SECONDS = 8.0
_ROBOTS_BYTES = 512_000
"""The least that RFC 9309 asks a crawler to read."""
_FILE_BYTES = 20_000_000
_MOST_SITEMAPS = 6
_MOST_MAPPED = 100_000
_MOST_UNFILTERED = 3_000
"""Past this many of a sitemap's pages, only those whose address has to do with the question are considered."""
_LOCATION = re.compile(r"<loc>\s*+(?:<!\[CDATA\[)?([^<>\s\]]++)")


class RedirectRefused(AccessWall):
    """A redirect that the crawl did not follow."""

    target = ""


class SiteFiles:
    def __init__(self, collector: PageCollector, origin: URL) -> None:
        from protego import Protego

        self._collector = collector
        self._origin = origin
        self._robots = Protego.parse("")

    async def read_robots(self) -> None:
        """As RFC 9309 has it: a missing file allows everything, and one that cannot be had allows nothing."""
        response = await self._fetch(self._origin.join("/robots.txt").href)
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

    async def add_to_frontier(self, frontier: Frontier, folder: str, start: str, links: list[str]) -> None:
        """Tell `frontier` of the pages that these files list. `links` are those of the page `start`."""
        roots = list(dict.fromkeys([folder, self._origin.join("/").href]))
        listing = self._first([f"{root}llms.txt" for root in roots])
        index = self._first(search_index.locations(folder, start, links))
        (listing_url, listed), (index_url, indexed), mapped = await asyncio.gather(listing, index, self._mapped(roots))

        def add_all() -> None:
            frontier.add_page(listing_url, listed, {})
            inside = [link for link in mapped if link.startswith(folder)][:_MOST_MAPPED]
            relevant = (
                link for link in inside[_MOST_UNFILTERED:] if frontier.relevance.in_text(link[len(folder) :])[0]
            )
            for link in (*inside[:_MOST_UNFILTERED], *islice(relevant, _MOST_UNFILTERED)):
                frontier.mention(folder, link, "")
            search_index.add_to_frontier(frontier, index_url, indexed, links)

        await asyncio.to_thread(add_all)

    async def _mapped(self, roots: list[str]) -> list[str]:
        queue = [*(f"{root}sitemap.xml" for root in roots[:-1]), *self._robots.sitemaps, f"{roots[-1]}sitemap.xml"]
        asked: set[str] = set()
        pages: list[str] = []
        while (fresh := [url for url in queue if url not in asked]) and len(asked) < _MOST_SITEMAPS:
            asked.add(fresh[0])
            _, sitemap = await self._first(fresh[:1])
            listed = [html.unescape(location) for location in _LOCATION.findall(sitemap)]
            if "<sitemapindex" in sitemap[:2000]:
                queue[:0] = sorted(listed, key=lambda url: not url.startswith(roots[0]))
            else:
                pages += listed
        return pages

    async def _first(self, urls: list[str]) -> tuple[str, str]:
        """The address and text of the first of these files that exists. The crawl can do without any."""
        for url in urls:
            with suppress(ReaderError, zlib.error):
                if self.allows(url) and (body := await self._file(url)):
                    return url, decode(body, "charset=utf-8")
        return self._origin.href, ""

    async def _file(self, url: str) -> bytes:
        pipeline, key = self._collector.pipeline, f"guide:1:{digest_of(url)}"
        ttl = pipeline.settings.cache_ttl
        if ttl and not self._collector.refresh and (held := await asyncio.to_thread(pipeline.store.get, key)):
            return held
        response = await self._fetch(url, self.check_redirect)
        body = response.body[:_FILE_BYTES]
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(31).decompress(body, _FILE_BYTES)
        # Many sites answer every address with their home page.
        if response.status != 200 or re.match(rb"\s*<(?:!doctype )?html", body[:200], re.IGNORECASE):
            return b""
        is_private = pipeline.store.shared and is_marked_private([response])
        if ttl and response.url == url and allows_storing([response]) and not is_private:
            await asyncio.to_thread(pipeline.store.set, key, body, ttl)
        return body

    async def _fetch(self, url: str, on_redirect: Callable[[str], None] | None = None) -> Response:
        deadline = Deadline(round(min(_SECONDS, self._collector.deadline.remaining / 2), 2))
        request = Request(url=url, deadline=deadline, retry=False, on_redirect=on_redirect)
        return await self._collector.pipeline.client.send(request)
