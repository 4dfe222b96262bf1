"""One crawl from start to end: the site's map, its pages, the index, the files, and the report."""

import asyncio
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from reader._cache.kept_sites import KeptSite, PageLabel, SiteSummary, page_name
from reader._cache.site_indexes import SiteIndex
from reader._deadline import Deadline, collect_failure
from reader._errors import AccessWall, InvalidURL, NoContent, ReaderError, translating
from reader._options import ReadOptions
from reader._pipeline.folder import Folder
from reader._pipeline.pipeline import Pipeline
from reader._result import one_line
from reader._site.kept.crawler import Crawler
from reader._site.kept.finding import find_kept_site
from reader._site.kept.index import distinct_pages, is_current, update_index
from reader._site.kept.maps import keep_details, keep_map
from reader._site.kept.options import WAITING, CrawlOptions, CrawlProgress
from reader._site.kept.queue import OVER_THE_LIMIT
from reader._site.kept.report import CrawlReport
from reader._site.mapping import Mapper, find_map
from reader._site.site_files import MAX_FILES, SiteFiles
from reader._urls import URL, parse_url, without_credentials

T = TypeVar("T")

LONGEST_DELAY = 600
_MAP_SECONDS = 120
_RESUMES_FOR_SECONDS = 86_400
"""After a longer break, the pages that an unfinished crawl read are revalidated too."""
_ABANDONED_SECONDS = 3_600
_LOCK_PAUSE_SECONDS = 0.25
_NOT_REACHED = "not reached before the crawl stopped"
_GUESSABLE = re.compile(
    r"""
    (?! (?: .*? [a-z] ){14} )                               # few letters in all,
    [a-z]{0,13} (?: [-_] [a-z]{1,10} )?                     # in one or two words,
    -? (?: \d{1,2} (?: \. (?: \d{1,2} | x ) ){0,2} )?       # and a version
    """,
    re.VERBOSE,
)


async def keep_site(
    pipeline: Pipeline, url: str, options: CrawlOptions, output: str | Path | None, progress: CrawlProgress | None
) -> CrawlReport:
    """Only for the operator: no tool and no route may lead here."""
    if not isinstance(url, str):
        raise InvalidURL(f"An address must be text, not {type(url).__name__}.")
    with translating(without_credentials(url)):
        folder = Path(output) if output else None
        return await _Keeper(pipeline, parse_url(url), options, folder, progress or (lambda *_: None)).run()


class _Keeper:
    def __init__(
        self, pipeline: Pipeline, start: URL, options: CrawlOptions, output: Path | None, progress: CrawlProgress
    ) -> None:
        self._pipeline, self._start, self._most_pages, self._progress = pipeline, start, options.max_pages, progress
        self._options = pipeline.settings.options({"timeout": options.timeout, "max_chars": 0}, ReadOptions)
        self._folder = Folder(output, self._options) if output else None

    async def run(self) -> CrawlReport:
        """Two crawls at once would ask the site for twice what it allows, and each would miscount the changes."""
        while True:
            try:
                site_map, files = await self._survey()
            except ReaderError as error:
                await self._finish_without_the_site(error)
                raise
            site = self._pipeline.kept.site(site_map.root, self._start)
            if site.try_lock():
                break
            # The wait may take hours, after which the map and robots.txt must be read again.
            while not site.try_lock():
                self._progress(WAITING, 0, 0)
                await asyncio.sleep(_LOCK_PAUSE_SECONDS)
            site.unlock()
        try:
            return await self._crawl(site, site_map, files)
        finally:
            site.unlock()

    async def _crawl(self, site: KeptSite, site_map: SiteIndex, files: SiteFiles) -> CrawlReport:
        summary = await _uninterrupted(lambda: self._begin(site, site_map))
        labels = {label.key: label for label in await asyncio.to_thread(list, site.labels())}
        options = replace(self._options, list_links=True)
        crawler = Crawler(
            self._pipeline,
            site,
            site_map,
            files,
            options,
            labels=labels,
            began=summary.began,
            most_pages=self._most_pages,
        )
        start = self._start.href + self._start.route
        for url in (start, *(page.url for page in site_map.pages())):
            crawler.queue.add(url)
        if not crawler.queue:
            crawler.queue.add(site_map.root)
        await crawler.run(self._progress)
        crawler.queue.add_kept()
        await crawler.run(self._progress)
        if not crawler.gave_up:
            await self._keep_symbol_files(site, site_map, files.delay)
        forbidden = [
            label for label in labels.values() if not (site_map.contains(label.url) and crawler.allows(label.url))
        ]
        gone = [*crawler.withdrawn, *forbidden]
        return await _uninterrupted(lambda: self._finish(site, site_map, summary, crawler, gone))

    async def _survey(self) -> tuple[SiteIndex, SiteFiles]:
        self._progress("Mapping", 0, 0)
        deadline = Deadline(max(_MAP_SECONDS, self._options.timeout))
        site_map = await find_map(self._pipeline, self._start.href, deadline, refresh=True, may_crawl=False)
        files = SiteFiles(self._pipeline, parse_url(site_map.root), Deadline(_MAP_SECONDS))
        await files.read_robots()
        if files.delay > LONGEST_DELAY:
            raise AccessWall(
                f"The site's robots.txt asks for {files.delay:g} s between pages; the limit is {LONGEST_DELAY}. "
                "Fetch the pages that you need, or look for a download of them."
            )
        return site_map, files

    async def _keep_symbol_files(self, site: KeptSite, site_map: SiteIndex, delay: float) -> None:
        """Some generators list their symbols in further files, which a map otherwise opens only when it needs them."""
        listing = site_map.listing
        urls = list(dict.fromkeys([*listing.member_files, *listing.files_by_initial.values()]))[:MAX_FILES]
        seconds = _MAP_SECONDS + len(urls) * (delay + self._options.timeout)
        mapper = Mapper(self._pipeline, self._start, Deadline(seconds))
        with suppress(ReaderError):
            for url in urls:
                await asyncio.sleep(delay)
                for names in (await mapper.details(site_map, [url]))[0]:
                    await asyncio.to_thread(keep_details, site, url, names)
            if listing.member_index and (members := await mapper.members(site_map)) and len(members.names):
                await asyncio.to_thread(keep_details, site, listing.member_index, members.names)

    async def _finish_without_the_site(self, error: ReaderError) -> None:
        """The index and the files can be made from the kept pages alone, unless another crawl is at work on them."""
        if not (found := await asyncio.to_thread(find_kept_site, self._pipeline, self._start)):
            return
        site = found.site
        with suppress(ReaderError):
            if not site.try_lock():
                return
            try:
                await _uninterrupted(lambda: self._derive(site, site.summary().revision, []))
            finally:
                site.unlock()
            error.message += " The kept copy is unchanged" + (", and was written out." if self._folder else ".")
            error.args = (error.message,)

    def _begin(self, site: KeptSite, site_map: SiteIndex) -> SiteSummary:
        earlier, now = site.summary(), time.time()
        is_resumed = not earlier.finished and 0 <= now - earlier.began < _RESUMES_FOR_SECONDS
        summary = SiteSummary(
            site=masked(site_map.root),
            started_from=page_name(self._pipeline.kept.page_key(self._start)),
            pages=earlier.pages,
            is_most_of_the_site=earlier.is_most_of_the_site,
            began=earlier.began if is_resumed else now,
            revision=os.urandom(8).hex(),
        )
        site.create()
        site.discard_drafts(now - _ABANDONED_SECONDS)
        site.write_summary(summary)
        return summary

    def _finish(
        self, site: KeptSite, site_map: SiteIndex, summary: SiteSummary, crawler: Crawler, gone: list[PageLabel]
    ) -> CrawlReport:
        for label in gone:
            site.drop(label.key)
            self._pipeline.cache.outdate(parse_url(label.url).href, time.time())
        pages = sorted(distinct_pages(site.labels()), key=lambda label: label.url)
        left_out = crawler.queue.close(_NOT_REACHED if crawler.gave_up else OVER_THE_LIMIT)
        report = CrawlReport(
            site=site_map.root,
            pages=len(pages),
            added=tuple(page.url for page in pages if page.added_at >= summary.began),
            changed=tuple(page.url for page in pages if page.added_at < summary.began <= page.changed_at),
            removed=tuple(sorted({label.url for label in gone})),
            partial=tuple(page.url for page in pages if page.partial),
            failed=tuple(crawler.failed),
            left_out=left_out,
            finished=not crawler.gave_up,
            notes=tuple(self._notes(crawler, left_out)),
        )
        if not pages:
            site.remove()
            if not gone:
                reasons = one_line(report.render().partition("\n")[2], 1_500)
                raise NoContent(f"No page could be kept. {reasons}")
            return report
        kept = {page.url for page in pages}
        counts = {reason: len(set(urls) - kept) for reason, urls in left_out.items()} | {"failed": len(crawler.failed)}
        summary = replace(summary, pages=len(pages), finished=report.finished, revision=os.urandom(8).hex())
        if report.finished:
            summary = replace(summary, is_most_of_the_site=counts.get(OVER_THE_LIMIT, 0) <= len(pages))
        keep_map(site, site_map, pages)
        # The summary comes last, so that a crawl which is killed while it indexes is resumed, not repeated.
        self._derive(site, summary.revision, gone)
        site.write_summary(replace(summary, left_out={reason: count for reason, count in counts.items() if count}))
        return report

    def _notes(self, crawler: Crawler, left_out: dict[str, list[str]]) -> list[str]:
        notes = []
        if crawler.gave_up:
            notes.append("The site kept failing, so the crawl stopped. Run it again to go on from here.")
        if OVER_THE_LIMIT in left_out:
            notes.append(f"The limit of {self._most_pages:,} pages was reached. Raise --max-pages to keep more.")
        if crawler.queue.overflowed:
            notes.append("The site links to still more addresses, which were not counted.")
        if "?" in self._start.href:
            notes.append("A query may be a key, so research and map find this copy only by an address with the same.")
        return notes

    def _derive(self, site: KeptSite, revision: str, gone: list[PageLabel]) -> None:
        if not is_current(site, revision):
            update_index(site, revision, progress=lambda done, total: self._progress("Indexing", done, total))
        if not self._folder:
            return
        labels = list(site.labels())
        pages = distinct_pages(labels)
        # A page that has become the twin of another would leave its old text behind.
        for url in {label.url for label in (*gone, *labels)} - {page.url for page in pages}:
            self._folder.remove(url)
        for done, label in enumerate(pages, 1):
            file = self._folder.finished_file(label.url)
            is_written = file and not label.partial and file.stat().st_mtime > label.changed_at
            if not is_written and (kept := site.page(label.key)) and self._pipeline.is_open_to_us(kept.snapshot):
                result = self._pipeline.viewer.show(
                    replace(kept.snapshot.as_page(label.url), cached=False), self._options
                )
                self._folder.save(label.url, replace(result, shorten_links=None).render(), is_partial=result.partial)
            self._progress("Writing", done, len(pages))


async def _uninterrupted(work: Callable[[], T]) -> T:
    """Nothing stops a thread, so a cancelled crawl must hold its lock until the thread has written all."""
    thread = asyncio.ensure_future(asyncio.to_thread(work))
    thread.add_done_callback(collect_failure)
    try:
        return await asyncio.shield(thread)
    finally:
        while not thread.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([thread])


def masked(root: str) -> str:
    """`root`, fit to be stored in clear. Only folders whose names anyone could guess are shown."""
    scheme, _, host, *folders = root.split("/")
    return "/".join([scheme, "", host, *(name if _GUESSABLE.fullmatch(name) else "***" for name in folders)])
