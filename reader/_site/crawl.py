"""Reads the pages of one site, the most promising first, within a limit of pages and of time."""

import asyncio
import re
from functools import lru_cache
from urllib.parse import urlsplit

from reader._errors import AccessWall, InvalidURL, TooManyRedirects
from reader._page import Page
from reader._pipeline.collector import PageCollector
from reader._site.frontier import Frontier
from reader._site.relevance import Relevance
from reader._site.site_files import RedirectRefused, SiteFiles
from reader._urls import URL, parse_url

_AT_ONCE = 4
_MOST_SITES = 5
_MOST_CHARS = 5_000_000
"""Of quotable text, all of which must be ranked."""
_SPARE_SECONDS = 2.0
"""Kept for ranking what was read."""
_NO_PAGE = re.compile(
    r"""
    /_(?P<sphinx_folder> sources | static | images | downloads )/
    | \.(?P<image> png | jpe?g | gif | svg | webp | ico )$
    | \.(?P<asset> css | js | json | xml | rss | atom | woff2? | mp[34] | webm )$
    | \.(?P<download> zip | gz | tgz | bz2 | xz | zst | tar | whl | jar | exe | msi | dmg | pkg | deb | rpm )$
    | \.(?P<book> epub | pdf )$
    """,
    re.IGNORECASE | re.VERBOSE,
)


async def crawl(collector: PageCollector, site: str, question: str, most_pages: int) -> None:
    """Fill `collector` from the site whose start page is `site`."""
    asked = parse_url(site)
    site_files, final, start = await _load_start(collector, asked)
    links = list(start.document.links) if start else []
    scope = _Scope(asked, final, links)
    frontier = Frontier(Relevance(question, start.document.language if start else None), scope.locate)
    frontier.discard(scope.locate(final.href, final.href) or "")
    if start:
        await _add_page(collector, frontier, start, first=True)
    await site_files.add_to_frontier(frontier, scope.folder, final.href, links)
    await _follow(collector, frontier, site_files, scope, most_pages - 1)
    if frontier.disallowed:
        collector.notes.append(f"The site's robots.txt kept {frontier.disallowed} of its pages from being read.")
    if frontier:
        collector.notes.append(
            "The site has more pages than were read, so an answer that is missing here may be there."
        )


async def _load_start(collector: PageCollector, url: URL) -> tuple[SiteFiles, URL, Page | None]:
    """The start page and its final address. Each site on the way there is asked for its robots.txt first."""
    for _ in range(_MOST_SITES):
        site_files = await _site_files_allowing(collector, url)
        if start := await _load(collector, site_files, url.href):
            final = parse_url(start.final_url)
            # A cached page may have come by a redirect that no crawl checked.
            if not site_files.allows(final.href):
                site_files = await _site_files_allowing(collector, final)
            return site_files, final, start
        if not isinstance(error := collector.errors[-1][1], RedirectRefused):
            return site_files, url, None
        collector.errors.pop()
        url = parse_url(error.target)
    raise TooManyRedirects("The start page keeps redirecting from site to site. Give its final address.")


async def _load(collector: PageCollector, site_files: SiteFiles, url: str) -> Page | None:
    return await collector.load(url, list_links=True, remove_links=False, on_redirect=site_files.check_redirect)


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
    """The folder of the site that the crawl stays in."""

    def __init__(self, asked: URL, final: URL, links: list[str]) -> None:
        path = final.href.partition("?")[0]
        below = asked.href.partition("?")[0].rstrip("/") + "/"
        # `/docs` is a folder if anything lies under it, and `/docs/intro` is otherwise a page in one.
        is_folder = any(link.startswith(below) for link in (path, *links))
        self.folder = below if is_folder and asked.origin == final.origin else path.rpartition("/")[0] + "/"
        self.spellings: dict[str, str] = {}
        """How the site first spelt each page's address."""
        self._place = lru_cache(maxsize=None)(self._find)

    def locate(self, base: str, link: str) -> str | None:
        link = link.partition("#")[0]
        return self._place("" if link.startswith(("http://", "https://")) else base, link)

    def _find(self, base: str, link: str) -> str | None:
        try:
            href = (parse_url(base).join(link) if base else parse_url(link)).href
        except InvalidURL:
            return None
        if not f"{href}/".startswith(self.folder) or _NO_PAGE.search(urlsplit(href).path):
            return None
        # A Markdown edition is the same page, but `api.html` and `api/` need not be.
        place = re.sub(r"/index(?:\.html?)?$|/$", "", href.removesuffix(".md"))
        self.spellings.setdefault(place, href)
        return place


async def _add_page(collector: PageCollector, frontier: Frontier, page: Page, *, first: bool = False) -> None:
    document = page.document
    await asyncio.to_thread(frontier.add_page, page.final_url, document.markdown, document.links, first=first)
    collector.keep(page, quotable=not _is_list_of_links(document.markdown))


def _is_list_of_links(markdown: str) -> bool:
    """An index matches every question, and answers none."""
    lines = [line for line in markdown[:100_000].splitlines() if line.strip()]
    entries = [line for line in lines if "](" in line[:120] and len(line) < 400]
    return len(entries) > 20 and sum(map(len, entries)) > 0.85 * sum(map(len, lines))


async def _site_files_allowing(collector: PageCollector, url: URL) -> SiteFiles:
    site_files = SiteFiles(collector, url)
    await site_files.read_robots()
    if not site_files.allows(url.href):
        raise AccessWall(f"The robots.txt of {url.host} forbids crawling this address. Read one page with a query.")
    return site_files
