"""Web search: the providers in order, their pages of results, and a brief cache."""

import asyncio
import json
from contextlib import aclosing
from dataclasses import replace

from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import ReaderError, translating
from reader._pipeline.pipeline import Pipeline
from reader._providers.call import Call, CallContext
from reader._providers.choice import choose
from reader._providers.contract import Findings, Progress, SearchHit, SearchQuery
from reader._providers.failover import Failover
from reader._result import one_line, printable
from reader._search.citations import cited
from reader._search.hits import HitFilter, domains
from reader._search.options import ResearchOptions, SearchOptions, checked_query
from reader._search.results import SearchResult, clipped, fit

_CACHE_SECONDS = 600
_MOST_PAGES = 5
_MOST_RELATED = 5


async def search(
    pipeline: Pipeline,
    query: str,
    options: SearchOptions,
    progress: Progress | None = None,
    *,
    by_operator: bool = False,
) -> SearchResult:
    """`by_operator` marks the operator's own call, which may name a provider that is not enabled."""
    with translating():
        asked = query_of(checked_query(query, "query"), options.max_results, options)
        providers = choose(pipeline.settings, "search", options.provider, by_operator=by_operator)
        failover = Failover(call_context(pipeline), Deadline(options.timeout), progress, options.refresh)
        provider, (found, cached) = await failover.first(
            providers, "search", lambda call: find(call, asked), lambda outcome: is_empty(outcome[0])
        )
        whole = SearchResult(
            query=asked.text,
            provider=provider.name,
            results=found.hits,
            answer=found.answer,
            related=found.related,
            cached=cached,
            failed=tuple(failover.failures),
            notes=found.notes,
            usage=found.usage,
        )
        return fit(lambda room: _within(whole, room), _size(whole), options.max_chars, _size)


def call_context(pipeline: Pipeline) -> CallContext:
    return CallContext(pipeline.settings, pipeline.client, pipeline.store, pipeline.workers)


def query_of(text: str, count: int, options: SearchOptions | ResearchOptions) -> SearchQuery:
    return SearchQuery(text, count, options.recency, domains(options.include_domains), domains(options.exclude_domains))


def is_empty(found: Findings) -> bool:
    return not found.hits and not found.usage


async def find(call: Call, query: SearchQuery) -> tuple[Findings, bool]:
    """One provider's results, and whether they came from the cache."""
    call.check_filters(query)
    ttl = 0 if call.provider.grounded else min(_CACHE_SECONDS, call.settings.cache_ttl)
    store, key = call.store, f"search:1:{call.name}:{digest_of(json.dumps([call.base, query]))}"
    if ttl and not call.fresh and (held := await asyncio.to_thread(store.get, key)):
        hits, answer, related, notes, _ = json.loads(held)
        return Findings(
            tuple(map(SearchHit._make, hits)), answer, tuple(map(SearchHit._make, related)), tuple(notes)
        ), True
    call.report(f"Searching with {call.name}")
    found = await _collect(call, query)
    if ttl and found.hits and not call.partial_failure:
        await asyncio.to_thread(store.set, key, json.dumps(found).encode(), ttl)
    return found, False


async def _collect(call: Call, query: SearchQuery) -> Findings:
    """As many pages as it takes to have enough results."""
    assert call.provider.search
    hit_filter = HitFilter(query)
    async with aclosing(call.provider.search(call, query)) as pages:
        first = await anext(pages)
        if first.usage:
            return cited(first, query)
        hits, notes, before = hit_filter.keep(first.hits), list(first.notes), 0
        for _ in range(_MOST_PAGES - 1):
            if len(hits) >= query.wanted or hit_filter.distinct == before:
                break
            before = hit_filter.distinct
            try:
                page = await anext(pages, None)
                hits += hit_filter.keep(page.hits if page else ())
            except ReaderError as error:
                notes.append(f"There may be more results, but the next page failed: {call.redact(error.message)}")
                call.partial_failure = error
    related = tuple(hit_filter.keep(first.related)[:_MOST_RELATED])
    answer = printable(first.answer).strip()[:2000]
    return Findings(tuple(hits[: query.wanted]), answer, related, tuple(one_line(n, 500) for n in notes))


def _size(result: SearchResult) -> int:
    return len(result.answer) + sum(len("".join(hit)) for hit in (*result.results, *result.related))


def _within(whole: SearchResult, room: int) -> SearchResult:
    """Shorter snippets first, then fewer results."""
    if _size(whole) <= room:
        return whole
    # A model's answer is what was asked for, but an engine's is an extra.
    answer_share = 0.75 if whole.usage else 0.25
    answer, notes = clipped(whole.answer, int(room * answer_share) if whole.results else room)
    room -= len(answer)
    kept = []
    for hit in whole.results:
        room -= len(hit.title) + len(hit.url)
        if room >= 0:
            kept.append(hit)
    share = max(room, 0) // max(len(kept), 1)
    if left_out := len(whole.results) - len(kept):
        notes += (f"Only {len(kept)} of {len(whole.results)} results fit. Raise max_chars for the rest.",)
    results = tuple(hit._replace(snippet=one_line(hit.snippet, share) if share > 1 else "") for hit in kept)
    return replace(whole, results=results, answer=answer, related=(), left_out=left_out, notes=whole.notes + notes)
