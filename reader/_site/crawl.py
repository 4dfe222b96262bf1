"""Reads the pages of one site, the most promising first, within a limit of pages and of time."""

import asyncio
from contextlib import suppress
from functools import lru_cache

import extractors
from extractors.indexes import Site, page_identity, split_anchor
from reader._cache.site_indexes import SiteIndex
from reader._deadline import Deadline
from reader._errors import InvalidURL, ReaderError, TooManyRedirects
from reader._net.messages import Response
from reader._page import Page
from reader._pipeline.collector import PageCollector
from reader._site.frontier import Frontier
from reader._site.leads import add_leads
from reader._site.mapping import Mapper
from reader._site.relevance import Relevance
from reader._site.site_files import RedirectRefused, SiteFiles, site_files_allowing
from reader._urls import URL, parse_url

_AT_ONCE = 4
_MOST_SITES = 5
_MOST_CHARS = 5_000_000
"""Of quotable text, all of which must be ranked."""
_SPARE_SECONDS = 2.0
"""Kept for ranking what was read."""


async def crawl(collector: PageCollector, site: str, question: str, most_pages: int) -> None:
    """Fill `collector` from the site whose start page is `site`."""
    asked = parse_url(site)
    replies: list[Response] = []
    site_files, final, start = await _load_start(collector, asked, replies)
    index = await _find_map(collector, site_files, final, start, replies)
    scope = _Scope(asked, final, list(start.document.links) if start else [], index)
    frontier = Frontier(Relevance(question, start.document.language if start else None), scope.locate)
    frontier.discard(scope.locate(final.href, final.href + final.route) or "")
    if start:
        await _add_page(collector, frontier, start, first=True)
    # A map of nothing but the start page's links has nothing to add.
    if index and index.listing.sources != ["navigation"]:
        await asyncio.to_thread(add_leads, frontier, index.root, index.names)
    await _follow(collector, frontier, site_files, scope, most_pages - 1)
    if frontier.disallowed:
        collector.notes.append(f"The site's robots.txt kept {frontier.disallowed} of its pages from being read.")
    if frontier:
        collector.notes.append(
            "The site has more pages than were read, so an answer that is missing here may be there."
        )


async def _load_start(
    collector: PageCollector, url: URL, replies: list[Response]
) -> tuple[SiteFiles, URL, Page | None]:
    """The start page and its final address. Each site on the way there is asked for its robots.txt first."""
    for _ in range(_MOST_SITES):
        site_files = await site_files_allowing(collector.pipeline, url, collector.deadline)
        if start := await _load(collector, site_files, url.href + url.route, replies):
            final = parse_url(start.final_url)
            # A cached page may have come by a redirect that no crawl checked.
            if not site_files.allows(final.href):
                site_files = await site_files_allowing(collector.pipeline, final, collector.deadline)
            return site_files, final, start
        if not isinstance(error := collector.errors[-1][1], RedirectRefused):
            return site_files, url, None
        collector.errors.pop()
        url = parse_url(error.target)
    raise TooManyRedirects("The start page keeps redirecting from site to site. Give its final address.")


async def _find_map(
    collector: PageCollector, site_files: SiteFiles, url: URL, start: Page | None, replies: list[Response]
) -> SiteIndex | None:
    """Research can do without a map. It makes no crawl for one, since that would read more pages than were allowed."""
    reply = next((each for each in replies if each.url == url.href), None)
    if not (start or reply):
        # A folder that has no page of its own may still have a sitemap.
        reply, site_files.may_store = Response(url.href, 200, {}, b""), False
    deadline = Deadline(collector.deadline.remaining / 2)
    with suppress(ReaderError, extractors.NoContent):
        mapper = Mapper(collector.pipeline, url, deadline, refresh=collector.refresh, may_crawl=False)
        return await mapper.find(site_files, reply)
    return None


async def _load(
    collector: PageCollector, site_files: SiteFiles, url: str, replies: list[Response] | None = None
) -> Page | None:
    on_reply = None if replies is None else replies.append
    return await collector.load(url, site_files.check_redirect, on_reply, list_links=True, remove_links=False)


async def _follow(
    collector: PageCollector, frontier: Frontier, site_files: SiteFiles, scope: "_Scope", pages: int
) -> None:
    spare = min(_SPARE_SECONDS, collector.deadline.seconds / 5)
    while frontier and pages and sum(len(page.document.markdown) for page in collector.pages) < _MOST_CHARS:
        if collector.deadline.remaining < site_files.delay + spare:
            collector.notes.append("Time ran out. Ask again to read more pages: those read so far are cached.")
            return
        count = min(1 if site_files.delay else _AT_ONCE, pages)
        places = await asyncio.to_thread(frontier.take, count, lambda place: site_files.allows(scope.spellings[place]))
        pages -= len(places)
        await asyncio.sleep(site_files.delay if places else 0)
        for page in await asyncio.gather(*(_load(collector, site_files, scope.spellings[each]) for each in places)):
            # A redirect may have led out of bounds.
            if page and (place := scope.locate(page.final_url, page.final_url)) and site_files.allows(page.final_url):
                frontier.discard(place)
                await _add_page(collector, frontier, page)


class _Scope:
    """The folder that the crawl stays in: the one that was asked for or, from a single page, its manual's root."""

    def __init__(self, asked: URL, final: URL, links: list[str], index: SiteIndex | None) -> None:
        path = final.href.partition("?")[0]
        below = asked.href.partition("?")[0].rstrip("/") + "/"
        # `/docs` is a folder if anything lies under it, and `/docs/intro` is otherwise a page in one.
        is_folder = any(link.startswith(below) for link in (path, *links))
        folder = below if is_folder and asked.origin == final.origin else path.rpartition("/")[0] + "/"
        self._site = Site(folder)
        if index and (folder == index.root or (index.site.generator and not _heads_a_part(path, index))):
            self._site = index.site
        self.spellings: dict[str, str] = {}
        """How the site first spelt each page's address."""
        self._has_routes = bool(index and index.listing.page_sources)
        self._place = lru_cache(maxsize=None)(self._find)

    def locate(self, base: str, link: str) -> str | None:
        link = split_anchor(link)[0] if self._has_routes else link.partition("#")[0]
        return self._place("" if link.startswith(("http://", "https://")) else base, link)

    def _find(self, base: str, link: str) -> str | None:
        try:
            url = parse_url(base).join(link) if base else parse_url(link)
        except InvalidURL:
            return None
        href = url.href + url.route
        if not self._site.contains(href):
            return None
        self.spellings.setdefault(place := page_identity(href), href)
        return place


def _heads_a_part(url: str, index: SiteIndex) -> bool:
    folder = f"{page_identity(url)}/"
    return any(page.url.startswith(folder) and f"{page_identity(page.url)}/" != folder for page in index.pages())


async def _add_page(collector: PageCollector, frontier: Frontier, page: Page, *, first: bool = False) -> None:
    document = page.document
    await asyncio.to_thread(frontier.add_page, page.final_url, document.markdown, document.links, first=first)
    collector.keep(page, quotable=not is_list_of_links(document.markdown))


def is_list_of_links(markdown: str) -> bool:
    """An index matches every question, and answers none."""
    lines = [line for line in markdown[:100_000].splitlines() if line.strip()]
    entries = [line for line in lines if "](" in line[:120] and len(line) < 400]
    return len(entries) > 20 and sum(map(len, entries)) > 0.85 * sum(map(len, lines))
