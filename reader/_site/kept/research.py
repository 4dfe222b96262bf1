"""Research on a kept site: its index names the sections, and the one ranker chooses among them."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from reader._cache.kept_sites import KeptSite, SiteSummary
from reader._deadline import in_background
from reader._errors import CacheError, ReaderError, Timeout
from reader._page import Page
from reader._pipeline.collector import PageCollector
from reader._pipeline.pipeline import Pipeline
from reader._result import one_line
from reader._site.crawl import crawl
from reader._site.kept.finding import FoundSite, describe_age, find_kept_site
from reader._site.kept.index import FILE_NAME, SectionIndex, is_current, update_index
from reader._urls import parse_url

_MOST_CHARS = 3_000_000
"""Of whole pages, each of which is opened and scanned for its sections."""

_rebuilding = Lock()


class _Selection(NamedTuple):
    pages: list[Page]
    searched: int
    notes: list[str]


async def read_site(collector: PageCollector, site: str, question: str, most_pages: int) -> None:
    """Fill `collector` from the site's kept copy, and from the site itself unless most of it is kept."""
    url = parse_url(site)
    if collector.refresh or not (found := await asyncio.to_thread(find_kept_site, collector.pipeline, url)):
        await crawl(collector, site, question, most_pages)
        return
    summary = await asyncio.to_thread(found.site.summary)
    await _read_kept(collector, found, summary, question)
    if not summary.is_most_of_the_site:
        try:
            await crawl(collector, site, question, most_pages)
        except ReaderError as error:
            collector.notes.append(f"The site itself could not be read ({error.kind}).")


async def _read_kept(collector: PageCollector, found: FoundSite, summary: SiteSummary, question: str) -> None:
    pipeline = collector.pipeline
    try:
        async with collector.deadline.enforce("the index"):
            selection = await asyncio.wrap_future(in_background(lambda: _select(pipeline, found, summary, question)))
    except Timeout:
        raise Timeout(
            "The kept site's index is being made anew, and that takes longer. Ask again later. "
            "The operator can make it with `reader crawl`, even while the site is down."
        ) from None
    collector.pages += selection.pages
    collector.count += selection.searched
    collector.notes += [*_describe(summary), *selection.notes]
    if (oldest := min((page.fetched_at for page in selection.pages), default=summary.began)) < summary.began:
        collector.notes.append(f"That crawl did not renew every page: some are from {describe_age(oldest)}.")


def _describe(summary: SiteSummary) -> list[str]:
    notes = [f"From the kept copy of the site, crawled {describe_age(summary.began)}. Use refresh for the live site."]
    if not summary.finished:
        notes.append("Its last crawl has not finished, so pages may be missing or older.")
    elif summary.left_out:
        notes.append(f"The copy leaves out: {'; '.join(f'{n:,} {why}' for why, n in summary.left_out.items())}.")
    return notes


def _select(pipeline: Pipeline, found: FoundSite, summary: SiteSummary, question: str) -> _Selection:
    site, is_damaged = found.site, False
    with suppress(sqlite3.Error), closing(SectionIndex(site)) as index:
        # While a crawl runs, or after one was killed, the last index still serves for most pages.
        if index.revision == summary.revision or (not summary.finished and index.pages * 2 > site.count()):
            with suppress(sqlite3.Error):
                return _select_from(index, pipeline, found, question)
            is_damaged = True
    with _rebuilding, closing(SectionIndex(site, _rebuild(site, summary.revision, anew=is_damaged))) as index:
        return _select_from(index, pipeline, found, question)


def _rebuild(site: KeptSite, revision: str, *, anew: bool) -> Path:
    """Where the new index is. A replica may have the site's folder only to read."""
    try:
        if anew or not is_current(site, revision):
            update_index(site, revision, anew=anew)
        return site.path / FILE_NAME
    except CacheError:
        path = Path(_spare_folder().name, f"{site.path.name}-{FILE_NAME}")
        if not is_current(site, revision, path):
            update_index(site, revision, path=path, anew=anew)
        return path


@cache
def _spare_folder() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as the process, so that such a replica makes each index once."""
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def _select_from(index: SectionIndex, pipeline: Pipeline, found: FoundSite, question: str) -> _Selection:
    from reader._site.kept.candidates import find_candidates  # Imported on use: it loads numpy.

    candidates = find_candidates(index, question, found.folder)
    pages, outdated, unavailable, room = list[Page](), [], 0, _MOST_CHARS
    for number, focus in candidates.items():
        key, digest = index.page(number)
        kept = found.site.page(key)
        if not kept or not pipeline.is_open_to_us(kept.snapshot):
            unavailable += 1
            continue
        snapshot = pipeline.cache.checked(kept.snapshot.final_url, kept.snapshot)
        outdated += [one_line(snapshot.final_url, 150)] if snapshot.outdated else []
        address = snapshot.final_url + (parse_url(key.partition(" ")[0]).route if snapshot.rendered else "")
        page = replace(snapshot.as_page(address), final_url=address)
        # The index's offsets are of no use in a page that a crawl has replaced since.
        pages.append(replace(page, focus=focus) if snapshot.digest == digest else page)
        if (room := room - len(snapshot.document.markdown)) < 0:
            break
    notes = [f"Changed or gone since the crawl, so fetch anew: {', '.join(outdated)}"] if outdated else []
    if unavailable:
        notes.append(f"{unavailable} of the matching pages are damaged, or closed to this process, and were left out.")
    return _Selection(pages, index.pages, notes)
