"""Lists a site's pages, or finds the best addresses in it for a name or a few words."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from extractors.indexes import split_anchor
from reader._cache.site_indexes import SiteIndex
from reader._deadline import Deadline
from reader._errors import InvalidURL, ReaderError, UsageError, translating
from reader._options import TOOL_RESULT_BYTES
from reader._pipeline.pipeline import Pipeline
from reader._ranking.name_search import ALL_WORDS, EXACT, NameMatch, NameQuery, best_matches
from reader._result import json_line, one_line, printable
from reader._site.mapping import Mapper
from reader._site.options import MapOptions
from reader._site.results import MappedPage, SiteMap
from reader._urls import parse_url, without_credentials

T = TypeVar("T")

_LIKELY_PAGES = 3
_MOST_TYPES = 5
_SMALL_SITE = 30
"""Up to this many pages, all are opened for a query that no title answers."""
_SLACK_BYTES = 400


async def site_map(
    pipeline: Pipeline,
    url: str,
    options: MapOptions,
    progress: Callable[[str], None] | None = None,
    *,
    by_operator: bool = False,
) -> SiteMap:
    if not isinstance(url, str):
        raise InvalidURL(f"An address must be text, not {type(url).__name__}.")
    query = " ".join(printable(options.query or "").split())
    if query and options.offset:
        raise UsageError("The offset is for the list of all pages. With a query, raise max_results instead.")
    with translating(without_credentials(url)):
        if progress:
            progress(f"Mapping {one_line(without_credentials(url), 200)}")
        deadline = Deadline(options.timeout)
        mapper = Mapper(pipeline, parse_url(url), deadline, refresh=options.refresh)
        index = await mapper.find()
        about = SiteMap(
            site=index.root,
            total=index.names.page_count,
            sources=tuple(index.listing.sources),
            notes=tuple(index.notes),
        )
        if not query:
            return await asyncio.to_thread(_listed, about, index, options)
        search = _Search(mapper, index, query, options.max_results, deadline)
        matches = await search.run()
        found = _distinct(MappedPage(match.entry.url, _title(match, index)) for match in matches)
        if matches and " " not in query and _best(matches) < ALL_WORDS:
            search.notes.append("No title in the map has this name. These only have some of its words.")
        about = replace(about, query=query, notes=(*about.notes, *dict.fromkeys(search.notes)))
        pages = _fitting(about, found, options.max_chars)
        cut = (f"{len(found) - len(pages)} more did not fit. Raise max_chars.",) if len(pages) < len(found) else ()
        return replace(about, pages=pages, notes=about.notes + cut)


class _Search:
    """Looks in the map, and then in as few of the site's other files as the query needs."""

    def __init__(self, mapper: Mapper, index: SiteIndex, query: str, count: int, deadline: Deadline) -> None:
        self._mapper, self._index, self._deadline = mapper, index, deadline
        self._text, self._query, self._count = query, NameQuery(query), count
        self._indexes = [index.names]
        self._opened: set[str] = set()
        self.notes: list[str] = []

    async def run(self) -> list[NameMatch]:
        listing, query = self._index.listing, self._query
        initials = [part[:1].lower() for part in (query.parts[-1], *query.text.split()[-1:])]
        await self._open([listing.files_by_initial[each] for each in initials if each in listing.files_by_initial])
        matches = await self._rank(self._text)
        # `HashMap::entry` is a member, though `hash_map::Entry` has a page.
        if listing.has_anchors or any(match.is_as_typed for match in matches):
            return matches
        # A member is in the page of its type.
        owner = ".".join(list(query.readings())[-1].parts[:-1])
        pages = await self._pages_named([owner] if owner else [])
        if not pages and listing.member_index and " " not in query.text:
            pages = await self._pages_named(await self._owners())
        likely = pages or list(dict.fromkeys(match.page.url for match in matches))[:_LIKELY_PAGES]
        matches = await self._rank_with(likely[:_MOST_TYPES]) or matches
        if pages[_MOST_TYPES:]:
            self.notes.append(f"Only {_MOST_TYPES} of the types that may have it were read. Name one, with its module.")
        if _best(matches) >= (ALL_WORDS if " " in query.text else EXACT):
            return matches
        is_small = self._index.names.page_count <= _SMALL_SITE
        every_page = [page.url for page in self._index.pages()] if is_small else []
        matches = await self._rank_with(listing.member_files or every_page) or matches
        if _best(matches) < EXACT and not (is_small or pages):
            self.notes.append("Not all that is inside the pages is known. For a member, name its type too.")
        return matches

    async def _pages_named(self, names: list[str]) -> list[str]:
        """Those that are spelt as given, if any are."""

        def find() -> list[str]:
            found = [match for name in names for match in best_matches([self._index.names], name, 2 * _MOST_TYPES)]
            named = [each for each in found if each.is_as_typed] or [each for each in found if each.score >= EXACT]
            return list(dict.fromkeys(match.page.url for match in named))

        return await asyncio.to_thread(find)

    async def _owners(self) -> list[str]:
        """The types that have a member of the name that is asked for."""
        members = await self._unless_failed(self._mapper.members(self._index))
        if not members:
            self.notes.append("The site's index of members could not be had. For a member, name its type too.")
            return []
        self.notes += members.notes
        found = await asyncio.to_thread(best_matches, [members.names], self._query.parts[-1], 3 * _MOST_TYPES)
        return [match.entry.title.rpartition("::")[0] for match in found if match.is_as_typed]

    async def _rank_with(self, urls: list[str]) -> list[NameMatch]:
        """Nothing, unless these files add to what is searched."""
        return await self._rank(self._text) if await self._open(urls) else []

    async def _unless_failed(self, work: Awaitable[T]) -> T | None:
        try:
            async with self._deadline.enforce("the site"):
                return await work
        except ReaderError as error:
            self.notes.append(f"Symbols and sections may be missing. {error.message}")
            return None

    async def _rank(self, text: str) -> list[NameMatch]:
        return await asyncio.to_thread(best_matches, self._indexes, text, self._count)

    async def _open(self, urls: list[str]) -> bool:
        """Whether anything was added to what is searched."""
        if not (urls := [url for url in dict.fromkeys(urls) if url not in self._opened]):
            return False
        self._opened.update(urls)
        found, notes = await self._unless_failed(self._mapper.details(self._index, urls)) or ([], [])
        self._indexes += found
        self.notes += notes
        return bool(found)


def _best(matches: list[NameMatch]) -> float:
    return matches[0].score if matches else 0


def _distinct(pages: Iterable[MappedPage]) -> list[MappedPage]:
    """A page that is about one symbol has its name, and so has the symbol."""
    first: dict[tuple[str, str], MappedPage] = {}
    for page in pages:
        first.setdefault((split_anchor(page.url)[0], page.title), page)
    return list(first.values())


def _title(match: NameMatch, index: SiteIndex) -> str:
    # A file of details knows the pages that it mentions only by their addresses.
    page = index.names.page_at(match.page.url) or match.page
    entry = page if match.entry.kind == "page" else match.entry
    is_unclear = entry.kind == "section" and entry.url != page.url and page.title not in entry.title
    return printable(f"{entry.title} (in {page.title[:80]})" if is_unclear else entry.title)


def _listed(about: SiteMap, index: SiteIndex, options: MapOptions) -> SiteMap:
    if options.offset and options.offset >= about.total:
        raise UsageError(f"The offset {options.offset:,} is past the site's {about.total:,} pages. Start from 0.")
    # The upper pages come first, so that the opening of a long list shows the whole site.
    ordered = sorted(index.pages(), key=lambda page: page.url.removesuffix("index.html").rstrip("/").count("/"))
    rest = [MappedPage(page.url, printable(page.title)) for page in ordered[options.offset :]]
    pages = _fitting(about, rest, options.max_chars)
    return replace(about, pages=pages, next_offset=options.offset + len(pages) if len(pages) < len(rest) else None)


def _fitting(about: SiteMap, pages: list[MappedPage], max_chars: int | None) -> tuple[MappedPage, ...]:
    """The first that fit `max_chars` or, without that, a tool result. There is always one."""
    if max_chars == 0:
        return tuple(pages)
    room = max_chars or TOOL_RESULT_BYTES - _SLACK_BYTES - len(about.to_json().encode())
    for count, page in enumerate(pages):
        room -= len(page.url) + len(page.title) + 2 if max_chars else len(json_line(page._asdict()).encode()) + 2
        if room < 0:
            return tuple(pages[: count or 1])
    return tuple(pages)
