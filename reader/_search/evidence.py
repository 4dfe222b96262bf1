"""The best passages of the pages that research has read, with their sources."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from extractors import Document
from extractors.text import strip_invisible
from reader._codec import digest_of
from reader._errors import BlockedAddress
from reader._page import Page
from reader._pipeline.collector import PageCollector
from reader._providers import wayback
from reader._providers.contract import SearchHit
from reader._providers.failover import Failure
from reader._result import one_line, printable
from reader._search.results import CitedSource, Research, fit
from reader._urls import parse_url
from reader._views.evidence import Quote

USUAL_CHARS = 10_000
_UNBOUNDED_CHARS = 1_000_000
_MOST_UNREAD = 10
_TITLE_CHARS = 48
_EXCERPT = "excerpt"


async def gather_evidence(
    collector: PageCollector,
    excerpts: Sequence[SearchHit],
    question: str,
    max_chars: int | None,
    about: Research,
    exhaustive: bool,
) -> Research:
    """`about`, filled with the best passages of the pages, and of the `excerpts` of those that could not be read."""
    unread = tuple(
        Failure(one_line(url, 300), error.kind, one_line(error.message, 300)) for url, error in collector.errors
    )
    if len(unread) > _MOST_UNREAD:
        about = replace(about, notes=(*about.notes, f"{len(unread)} pages could not be read; the first are named."))
    # An archived copy's first note gives its date.
    archived = [page.document.notes[0] for page in collector.pages if page.document.source == wayback.PROVIDER.name]
    notes = (*about.notes, *collector.notes, *flaws_of(collector.pages), *archived)
    about = replace(about, unread=unread[:_MOST_UNREAD], pages_read=collector.count, notes=notes)
    # What the operator's policy refuses is not quoted at second hand either.
    failed = {url for url, error in collector.errors if not isinstance(error, BlockedAddress)}
    pages = [*collector.pages, *(_as_page(hit) for hit in excerpts if hit.url in failed)]

    evidence = await asyncio.to_thread(collector.pipeline.viewer.evidence, pages, question, exhaustive)
    about = replace(about, notes=(*about.notes, *evidence.notes))

    def build(room: int) -> Research:
        return _quote(evidence.quotes(room), about, room)

    room = USUAL_CHARS if max_chars is None else max_chars or _UNBOUNDED_CHARS
    return await asyncio.to_thread(fit, build, room, max_chars, lambda result: len(result.content))


def flaws_of(pages: Sequence[Page]) -> tuple[str, ...]:
    """Notes that name the pages which were not read whole, or not read now."""
    partial = [one_line(page.final_url, 150) for page in pages if page.partial]
    stale = [one_line(page.final_url, 150) for page in pages if page.stale]
    notes = []
    if partial:
        notes.append(f"Only a part could be read of: {', '.join(partial)}")
    if stale:
        notes.append(f"The site failed, so an older copy was used of: {', '.join(stale)}")
    return tuple(notes)


def _as_page(hit: SearchHit) -> Page:
    document = Document(markdown=strip_invisible(hit.snippet), title=hit.title, source=_EXCERPT)
    digest = digest_of(document.markdown)
    return Page(url=hit.url, final_url=hit.url, status=0, document=document, digest=digest, fetched_at=time.time())


def _quote(passages: Sequence[Quote], about: Research, room: int) -> Research:
    numbers: dict[CitedSource, int] = {}
    excerpted: dict[str, None] = {}
    quotes = []
    for passage in passages:
        page, source = passage.pages[0], _source(passage.pages[0])
        credited = [page, *(other for other in passage.pages[1:] if other.document.source != _EXCERPT)]
        marks = "".join(f"[{numbers.setdefault(_source(each), len(numbers) + 1)}]" for each in credited)
        place, title = passage.place or f"@{passage.offset}", one_line(source.title, _TITLE_CHARS)
        if page.document.source == _EXCERPT:
            place = f"{title} (excerpt from {about.provider}; the page could not be read)"
            excerpted[source.url] = None
        elif place.startswith("@"):
            place = f"{title} {place}"
        quotes.append(f"{marks} {place}\n{printable(passage.text).strip()}")
    if not quotes or room == 1:
        return replace(about, notes=(*about.notes, "No passage matches, or none fits. Reword the question."))
    return replace(about, content="\n\n".join(quotes), sources=tuple(numbers), excerpted=tuple(excerpted))


def _source(page: Page) -> CitedSource:
    return CitedSource(one_line(page.document.title or parse_url(page.final_url).host, 200), page.final_url)
