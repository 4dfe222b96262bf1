"""The best passages of the pages that research has read, with their sources."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from reader._pipeline.collector import PageCollector
from reader._providers.failover import Failure
from reader._result import one_line, printable
from reader._search.results import CitedSource, Research, fit
from reader._urls import parse_url
from reader._views import Evidence

USUAL_CHARS = 10_000
_UNBOUNDED_CHARS = 1_000_000
_MOST_UNREAD = 10


async def gather_evidence(collector: PageCollector, question: str, max_chars: int | None, about: Research) -> Research:
    """`about`, filled with the best passages of the pages."""
    unread = tuple(
        Failure(one_line(url, 300), error.kind, one_line(error.message, 300)) for url, error in collector.errors
    )
    if len(unread) > _MOST_UNREAD:
        about = replace(about, notes=(*about.notes, f"{len(unread)} pages could not be read; the first are named."))
    about = replace(
        about, unread=unread[:_MOST_UNREAD], pages_read=collector.count, notes=(*about.notes, *collector.notes)
    )

    def draw(room: int) -> Research:
        return _quote(collector.pipeline.viewer.best_passages(collector.pages, question, room), about, room)

    room = USUAL_CHARS if max_chars is None else max_chars or _UNBOUNDED_CHARS
    return await asyncio.to_thread(fit, draw, room, max_chars, lambda result: len(result.content))


def _quote(passages: Sequence[Evidence], about: Research, room: int) -> Research:
    numbers: dict[CitedSource, int] = {}
    quotes = []
    for page, section, offset, text, _ in passages:
        source = CitedSource(one_line(page.document.title or parse_url(page.final_url).host, 200), page.final_url)
        number = numbers.setdefault(source, len(numbers) + 1)
        quotes.append(
            f"[{number}] {one_line(' > '.join(section[-2:]) or source.title, 100)} @{offset}\n{printable(text).strip()}"
        )
    if not quotes or room == 1:
        return replace(about, notes=(*about.notes, "No passage matches, or none fits. Reword the question."))
    return replace(about, content="\n\n".join(quotes), sources=tuple(numbers))
