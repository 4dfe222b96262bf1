"""Reads the pages of one site, the most promising first, within a limit of pages and of time."""

import asyncio
import re
from functools import lru_cache
from urllib.parse import urlsplit

from reader._errors import AccessWall, InvalidURL, TooManyRedirects
from reader._page import Page
from reader._search.reading import Reading
from reader._site.frontier import Frontier
from reader._site.guides import Detour, Guides
from reader._site.interest import Interest
from reader._urls import URL, parse_url

_AT_ONCE = 4
_MOST_SITES = 5
_MOST_CHARS = 5_000_000
"""Of quotable text, all of which must be ranked."""
_SPARE_SECONDS = 2.0
"""Kept for ranking what was read."""
_NO_PAGE = re.compile(
    r"/_(?:sources|static|images|downloads)/|\.(?:png|jpe?g|gif|svg|webp|ico|css|js|json|xml|rss|atom|woff2?|mp[34]"
    r"|webm|zip|gz|tgz|bz2|xz|zst|tar|whl|jar|exe|msi|dmg|pkg|deb|rpm|epub|pdf)$",
    re.IGNORECASE,
)


async def crawl(reading: Reading, site: str, question: str, most_pages: int) -> None:
    """Fill `reading` from the site whose start page is `site`."""
    asked = parse_url(site)
    guides, final, start = await _enter(reading, asked)
    links = list(start.document.links) if start else []
    bounds = _Bounds(asked, final, links)
    frontier = Frontier(Interest(question, start.document.language if start else None), bounds.locate)
    frontier.forget(bounds.locate(final.href, final.href) or "")
    if start:
        await _take_in(reading, frontier, start, first=True)
    await guides.consult(frontier, bounds.folder, final.href, links)
    await _follow(reading, frontier, guides, bounds, most_pages - 1)
    if frontier.barred:
        reading.notes.append(f"The site's robots.txt kept {frontier.barred} of its pages from being read.")
    if frontier:
        reading.notes.append("The site has more pages than were read, so an answer that is missing here may be there.")


async def _enter(reading: Reading, url: URL) -> tuple[Guides, URL, Page | None]:
    """The start page and its final address. Each site on the way there is asked for its robots.txt first."""
    for _ in range(_MOST_SITES):
        guides = await _guides_allowing(reading, url)
        if start := await _load(reading, guides, url.href):
            final = parse_url(start.final_url)
            # A cached page may have come by a redirect that no crawl checked.
            return guides if guides.allows(final.href) else await _guides_allowing(reading, final), final, start
        if not isinstance(error := reading.errors[-1][1], Detour):
            return guides, url, None
        reading.errors.pop()
        url = parse_url(error.target)
    raise TooManyRedirects("The start page keeps redirecting from site to site. Give its final address.")


async def _load(reading: Reading, guides: Guides, url: str) -> Page | None:
    return await reading.load(url, list_links=True, remove_links=False, on_redirect=guides.check_redirect)


async def _follow(reading: Reading, frontier: Frontier, guides: Guides, bounds: "_Bounds", pages: int) -> None:
    spare = min(_SPARE_SECONDS, reading.deadline.seconds / 5)
    while frontier and pages and sum(len(page.document.markdown) for page in reading.pages) < _MOST_CHARS:
        if reading.deadline.remaining < guides.delay + spare:
            reading.notes.append("Time ran out. A longer timeout would read more pages.")
            return
        count = min(1 if guides.delay else _AT_ONCE, pages)
        places = await asyncio.to_thread(frontier.take, count, lambda place: guides.allows(bounds.spellings[place]))
        pages -= len(places)
        await asyncio.sleep(guides.delay if places else 0)
        for page in await asyncio.gather(*(_load(reading, guides, bounds.spellings[each]) for each in places)):
            # A redirect may have led out of bounds.
            if page and (place := bounds.locate(page.final_url, page.final_url)) and guides.allows(page.final_url):
                frontier.forget(place)
                await _take_in(reading, frontier, page)


class _Bounds:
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


async def _take_in(reading: Reading, frontier: Frontier, page: Page, *, first: bool = False) -> None:
    document = page.document
    await asyncio.to_thread(frontier.learn, page.final_url, document.markdown, document.links, first=first)
    reading.keep(page, quotable=not _is_list_of_links(document.markdown))


def _is_list_of_links(markdown: str) -> bool:
    """An index matches every question, and answers none."""
    lines = [line for line in markdown[:100_000].splitlines() if line.strip()]
    entries = [line for line in lines if "](" in line[:120] and len(line) < 400]
    return len(entries) > 20 and sum(map(len, entries)) > 0.85 * sum(map(len, lines))


async def _guides_allowing(reading: Reading, url: URL) -> Guides:
    guides = Guides(reading, url)
    await guides.read_robots()
    if not guides.allows(url.href):
        raise AccessWall(f"The robots.txt of {url.host} forbids crawling this address. Read one page with a query.")
    return guides
