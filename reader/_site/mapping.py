"""Finds the map of the site that a page belongs to: in the cache, or from what the site publishes."""

import asyncio
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

import extractors
from extractors.indexes import File, Site, SiteListing, page_identity
from reader._cache.site_indexes import SiteIndex
from reader._deadline import Deadline
from reader._errors import AccessWall, HTTPStatusError, NetworkError, Timeout, TooManyRedirects
from reader._net.messages import Response
from reader._pipeline.pipeline import Pipeline
from reader._pipeline.verdicts import WALL_STATUSES, raise_for_status
from reader._ranking.name_index import NameIndex
from reader._result import duration
from reader._site.kept.maps import KeptMap, find_kept_map
from reader._site.site_files import RedirectRefused, SiteFiles, site_files_allowing
from reader._urls import URL, parse_url

if TYPE_CHECKING:
    from reader._workers.jobs import ListSite

_MOST_HOPS = 6
_START = "start"


async def find_map(
    pipeline: Pipeline, url: str, deadline: Deadline, *, refresh: bool = False, may_crawl: bool = True
) -> SiteIndex:
    return await Mapper(pipeline, parse_url(url), deadline, refresh=refresh, may_crawl=may_crawl).find()


class Mapper:
    """Without `may_crawl`, a site that publishes no list of its pages is known by one page's links alone."""

    def __init__(
        self, pipeline: Pipeline, url: URL, deadline: Deadline, *, refresh: bool = False, may_crawl: bool = True
    ) -> None:
        self._pipeline = pipeline
        self._cache = pipeline.site_indexes
        self._url = url
        self._deadline = deadline
        self._refresh = refresh
        self._may_crawl = may_crawl
        self._files: SiteFiles | None = None
        self._kept: KeptMap | None = None

    async def find(self, files: SiteFiles | None = None, start: Response | None = None) -> SiteIndex:
        """A caller that has read the site's robots.txt, or the page, may hand them over."""
        self._files = files
        self._pipeline.client.guard.check_lists(self._url)
        held = None if self._refresh else await asyncio.to_thread(self._held)
        if held and self._serves(held):
            return held
        try:
            async with self._deadline.enforce(self._url.host):
                return await self._make(start)
        except (NetworkError, Timeout, HTTPStatusError) as error:
            if not held or (isinstance(error, HTTPStatusError) and error.status < 500):
                raise
            says_its_age = self._kept and held is self._kept.index
            age = "" if says_its_age else f" This map is {duration(int(held.age))} old."
            return held.noting(f"The site did not answer ({error.kind}).{age}")
        except AccessWall as error:
            # A failing site fails for its robots.txt first.
            if not (held and self._kept):
                raise
            return self._kept.index.noting(error.message)

    async def details(self, index: SiteIndex, urls: list[str]) -> tuple[list[NameIndex], list[str]]:
        """What these pages or files of the site hold, and notes on any that could not be read."""
        label = _detail_label(index)
        held = await asyncio.to_thread(lambda: {url: self._held_details(index, url, label) for url in urls})
        found = [names for names in held.values() if names is not None]
        if not (missing := [url for url, names in held.items() if names is None]):
            return found, []
        from reader._workers.jobs import ListDetails

        try:
            files = await self._files_of(index)
        except (NetworkError, Timeout, AccessWall) as error:
            if not found:
                raise
            return found, _notes_on(dict.fromkeys(missing, f"the site did not answer ({error.kind})"))
        sources = {url: index.listing.page_sources.get(url, url) for url in missing}
        fetched = await files.files(list(sources.values()))
        for url, source in sources.items():
            if source in files.left_out:
                continue
            file = fetched[source] or File(url, b"")
            job = ListDetails(index.site, file.url if source == url else url, file.content_type)
            packed = await self._pipeline.workers.run(job, [file.body], self._deadline)
            detail = SiteIndex(site=index.site, listing=SiteListing(), names=NameIndex(packed), trail=files.trail)
            await self._keep(detail, files, (url, label))
            found.append(detail.names)
        return found, _notes_on({url: files.left_out[url] for url in sources.values() if url in files.left_out})

    async def members(self, index: SiteIndex) -> SiteIndex | None:
        """The qualified names in the site's index of members, or None if that cannot be had."""
        url, label = index.listing.member_index, _detail_label(index)
        if held := await asyncio.to_thread(self._cache.get, url, label):
            return held
        if kept := await asyncio.to_thread(self._kept_details, index, url):
            return SiteIndex(site=index.site, listing=SiteListing(), names=kept)
        from reader._workers.jobs import ListMembers

        files = await self._files_of(index)
        if not (first := (await files.files([url]))[url]):
            return None
        members = await self._list(ListMembers, files, first._replace(url=url), index.site)
        if members.is_complete:
            await self._keep(members, files, (url, label))
        return members

    async def _files_of(self, index: SiteIndex) -> SiteFiles:
        if not self._files:
            files = SiteFiles(self._pipeline, parse_url(index.root), self._deadline)
            await files.read_robots()
            self._files = files
        return self._files

    def _held(self) -> SiteIndex | None:
        cached, self._kept = self._cached(), find_kept_map(self._pipeline, self._url)
        is_better = cached and self._kept and cached.fetched_at > self._kept.index.fetched_at
        return self._kept.index if self._kept and not is_better else cached

    def _held_details(self, index: SiteIndex, url: str, label: str) -> NameIndex | None:
        if cached := self._cache.get(url, label):
            return cached.names
        return self._kept_details(index, url)

    def _kept_details(self, index: SiteIndex, url: str) -> NameIndex | None:
        # A map that is not fresh is in use only because its site is down.
        if self._kept and (index is self._kept.index or not self._cache.is_fresh(index)):
            return self._kept.details(url)
        return None

    def _cached(self) -> SiteIndex | None:
        """A map that was made from this page or lists it. Another page under its root may be of another site."""
        href = self._url.href
        if held := self._cache.get(href, _START):
            return held
        for index in self._cache.around(href):
            is_listed = index.site.generator and index.names.page_at(href)
            if is_listed or page_identity(href) == page_identity(index.root):
                return index
        return None

    def _serves(self, index: SiteIndex) -> bool:
        return self._cache.is_fresh(index) and not (index.listing.needs_crawl and self._may_crawl)

    async def _make(self, start: Response | None) -> SiteIndex:
        files, page, site = await self._find_site(start)
        index = None if self._refresh else await asyncio.to_thread(self._cache.get, site.root)
        if not (index and index.site == site and self._serves(index)):
            from reader._workers.jobs import ListSite

            index = await self._list(ListSite, files, File(page.url, page.body, page.content_type), site)
        await self._keep(index, files, (site.root, ""), (self._url.href, _START))
        return index

    async def _find_site(self, response: Response | None) -> tuple[SiteFiles, Response, Site]:
        """Each site on the way to the page is asked for its robots.txt first."""
        from reader._workers.jobs import FindSite

        url, workers = self._url, self._pipeline.workers
        for _ in range(_MOST_HOPS):
            if not (self._files and self._files.allows(url.href)):
                self._files = await site_files_allowing(self._pipeline, url, self._deadline)
            try:
                response = response or await self._files.page(url.href)
                self._files.note_reply(response)
                if response.status in WALL_STATUSES and response.body:
                    await workers.raise_for_wall(response, self._deadline)
                raise_for_status(response)
                job = FindSite(response.url, response.content_type)
                return self._files, response, await workers.run(job, [response.body], self._deadline)
            except (RedirectRefused, extractors.Moved) as moved:
                url, response = parse_url(moved.target), None
        raise TooManyRedirects("The page keeps redirecting. Give its final address.")

    async def _list(self, kind: type["ListSite"], files: SiteFiles, start: File, site: Site) -> SiteIndex:
        fetched: dict[str, File | None] = {}
        while True:
            job, bodies = kind.with_bodies(site, start, fetched, files.sitemaps, self._may_crawl)
            step = await self._pipeline.workers.run(job, bodies, self._deadline)
            if isinstance(step, tuple):
                listing, packed = step
                return SiteIndex(
                    site=site,
                    listing=replace(listing, notes=listing.notes + _notes_on(files.left_out)),
                    names=NameIndex(packed),
                    trail=files.trail,
                    is_complete=not files.failed,
                )
            fetched |= await files.files(step)

    async def _keep(self, index: SiteIndex, files: SiteFiles, *names: tuple[str, str]) -> None:
        if files.may_store:
            await asyncio.to_thread(self._cache.put, index, *names)


def _detail_label(index: SiteIndex) -> str:
    return f"detail of {index.root} at {index.fetched_at}"


def _notes_on(left_out: dict[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for url, reason in left_out.items():
        by_reason[reason].append(url)
    return [
        f"Left out {urls[0][:200]}{f' and {len(urls) - 1:,} more' if urls[1:] else ''}: {reason}."
        for reason, urls in by_reason.items()
    ]
