"""Visits the pages of one site politely, and brings the kept copy of each up to date."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import replace

from reader._cache.kept_sites import KeptPage, KeptSite, PageLabel
from reader._cache.site_indexes import SiteIndex
from reader._cache.snapshot import Snapshot
from reader._errors import BotWall, EmptyShell, HTTPStatusError, NoContent, ReaderError, TooLarge
from reader._options import ReadOptions
from reader._pipeline.kept import extraction_of
from reader._pipeline.loader import is_outage
from reader._pipeline.pipeline import Pipeline
from reader._site.kept.options import CrawlProgress
from reader._site.kept.queue import CrawlQueue, QueuedPage
from reader._site.kept.report import Omission
from reader._site.site_files import RedirectRefused, SiteFiles
from reader._urls import parse_url

NO_STORE = "marked no-store by the site"
MISSING = "linked but not found"
ELSEWHERE = "redirected out of the site"
NO_TEXT = "no readable page"
TOO_LARGE = "too large"

_MOST_FAILURES_IN_A_ROW = 12
_TRIES_FOR_EACH_PAGE = 3
"""Addresses that give no page do not count towards the limit of pages, but there is an end to them too."""
_LONGEST_PAUSE = 30.0


class Crawler:
    """A page that the site has confirmed since `began` is not asked for again, which is how a crawl resumes."""

    def __init__(
        self,
        pipeline: Pipeline,
        site: KeptSite,
        site_map: SiteIndex,
        files: SiteFiles,
        options: ReadOptions,
        *,
        labels: Mapping[str, PageLabel],
        began: float,
        most_pages: int,
    ) -> None:
        self._pipeline, self._site, self._map, self._files = pipeline, site, site_map, files
        self._options, self._extraction = options, extraction_of(options)
        self._labels, self._began, self._most_pages = labels, began, most_pages
        self._digests: set[str] = set()
        self._visited = self._tried = self._failures_in_a_row = 0
        self._delay = files.delay
        self._first_read = ""
        self._throttled: set[str] = set()
        # Where a redirect and its target are spellings of one page, the redirect renews both.
        kept = [label.url for label in sorted(labels.values(), key=lambda label: label.url != label.final_url)]
        self.queue = CrawlQueue(site_map.root, site_map.contains, self.allows, most_pages, kept)
        self.failed: list[Omission] = []
        self.withdrawn: list[PageLabel] = []
        """Kept pages that the site no longer gives, or no longer lets us keep."""

    @property
    def gave_up(self) -> bool:
        return self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW

    def allows(self, url: str) -> bool:
        """A page that a script draws is read from another file, which robots.txt must allow too."""
        needed = {url, self._map.listing.page_sources.get(url, url)}
        return all(self._files.allows(each.partition("#")[0]) for each in needed)

    async def run(self, progress: CrawlProgress) -> None:
        """Raises CacheError."""
        settings, running = self._pipeline.settings, dict[asyncio.Task[None], QueuedPage]()
        try:
            while True:
                at_once = 1 if self._delay else min(settings.concurrency, settings.per_host)
                while self.queue.has_next(running.values()) and len(running) < at_once and self._has_room(len(running)):
                    self._tried += 1
                    visit = self.queue.take()
                    running[asyncio.create_task(self._visit(visit))] = visit
                if not running:
                    if self.gave_up and await self._still_answers():
                        continue
                    return
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*done)
                running = {task: visit for task, visit in running.items() if task not in done}
                known = self._visited + len(running) + len(self.queue)
                progress("Reading", self._visited, min(known, self._most_pages))
        finally:
            for task in running:
                task.cancel()

    async def _still_answers(self) -> bool:
        """Whether a page that was read is still there, so that the failures were only those pages' own."""
        if not self._first_read:
            return False
        try:
            await self._load(self._first_read, None)
        except ReaderError:
            return False
        return True

    async def _load(self, url: str, kept: Snapshot | None) -> Snapshot:
        await asyncio.sleep(self._delay)
        earlier_failures = self._failures_in_a_row
        fetched = await self._pipeline.load_to_keep(parse_url(url), self._options, self._files.check_redirect, kept)
        # A slow page says nothing of the failures that came after it was asked for.
        self._failures_in_a_row = max(self._failures_in_a_row - earlier_failures, 0)
        return fetched

    def _has_room(self, running: int) -> bool:
        is_within_limits = self._visited + running < self._most_pages
        return is_within_limits and self._tried < _TRIES_FOR_EACH_PAGE * self._most_pages and not self.gave_up

    async def _visit(self, visit: QueuedPage) -> None:
        key = self._pipeline.kept.page_key(parse_url(visit.url))
        kept = await asyncio.to_thread(self._site.page, key) if key in self._labels else None
        is_usable = kept and kept.extraction == self._extraction and self._pipeline.is_open_to_us(kept.snapshot)
        earlier = kept.snapshot if kept else None
        snapshot = earlier if is_usable else None
        if not snapshot or snapshot.fetched_at < self._began or snapshot.document.partial:
            try:
                fetched = await self._load(visit.url, snapshot)
            except ReaderError as error:
                if not self._record_failure(visit, key, error):
                    return
            else:
                snapshot = await self._keep(visit, key, fetched, earlier)
        if snapshot:
            self._follow(visit, snapshot)

    async def _keep(self, visit: QueuedPage, key: str, fetched: Snapshot, earlier: Snapshot | None) -> Snapshot | None:
        """The copy whose links are to be followed."""
        if not self._map.contains(fetched.final_url):
            self._leave_out(visit, key, ELSEWHERE)
            return None
        if not fetched.storable:
            self._leave_out(visit, key, NO_STORE)
            return fetched
        if fetched.document.partial and earlier and not earlier.document.partial:
            notes = " ".join(fetched.document.notes)
            self.failed.append(Omission(visit.url, "partial", f"The earlier, whole copy stays. {notes}"))
            return earlier
        await asyncio.to_thread(self._put, visit.url, fetched)
        final = fetched.final_url + (parse_url(visit.url).route if fetched.rendered else "")
        if final != visit.url:
            self.queue.mark_known(final)
            await asyncio.to_thread(self._put, final, replace(fetched, fragment=""))
        return fetched

    def _put(self, url: str, snapshot: Snapshot) -> None:
        key, document, now = self._pipeline.kept.page_key(parse_url(url)), snapshot.document, time.time()
        before = self._labels.get(key)
        is_same = before is not None and before.digest == snapshot.digest
        label = PageLabel(
            key=key,
            url=url,
            final_url=snapshot.final_url,
            title=document.title or "",
            digest=snapshot.digest,
            chars=len(document.markdown),
            partial=document.partial,
            added_at=before.added_at if before else now,
            changed_at=before.changed_at if before and is_same else now,
        )
        self._site.put(label, KeptPage(snapshot, self._extraction))
        if before and not is_same:
            self._pipeline.cache.outdate(parse_url(url).href, snapshot.fetched_at)

    def _follow(self, visit: QueuedPage, snapshot: Snapshot) -> None:
        self._visited += 1
        self._first_read = self._first_read or visit.url
        is_duplicate = snapshot.digest in self._digests
        self._digests.add(snapshot.digest)
        for link in snapshot.document.links:
            self.queue.add(link, visit, from_duplicate=is_duplicate)

    def _record_failure(self, visit: QueuedPage, key: str, error: ReaderError) -> bool:
        """Whether an earlier copy still stands for the page."""
        status = error.status if isinstance(error, HTTPStatusError) else 0
        is_refusal = is_outage(error) or isinstance(error, BotWall) or status == 429
        self._failures_in_a_row = self._failures_in_a_row + 1 if is_refusal else 0
        if status in (429, 503) and visit.url not in self._throttled:
            self._delay = max(self._delay, min(2 * self._delay or 1, _LONGEST_PAUSE))
            self._throttled.add(visit.url)
            self.queue.put_back(visit)
        elif status in (404, 410):
            self._leave_out(visit, key, MISSING)
        elif isinstance(error, RedirectRefused):
            # It may lead to a login, and a session that has run out is no reason to delete a site.
            self._leave_out(visit, "", ELSEWHERE)
        elif key not in self._labels and (reason := _lasting_reason(error)):
            self._leave_out(visit, key, reason)
        else:
            self.failed.append(Omission(visit.url, error.kind, error.message))
            return True
        return False

    def _leave_out(self, visit: QueuedPage, key: str, reason: str) -> None:
        if key in self._labels:
            self.withdrawn.append(self._labels[key])
        if key not in self._labels or reason != MISSING:
            self.queue.left_out[reason].append(visit.url)


def _lasting_reason(error: ReaderError) -> str:
    if isinstance(error, TooLarge):
        return TOO_LARGE
    is_no_page = isinstance(error, NoContent) and error.kind in ("no_content", "unsupported_type")
    return NO_TEXT if is_no_page and not isinstance(error, EmptyShell) else ""
