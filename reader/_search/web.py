"""Web search: the providers in order, their pages of results, and a brief cache."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace

from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import ReaderError, translating
from reader._pipeline.pipeline import Pipeline
from reader._providers.call import Call, CallContext, Provider, Resting
from reader._providers.choice import choose
from reader._providers.contract import Findings, Progress, SearchHit, SearchQuery
from reader._providers.failover import REQUEST_SECONDS, Failover
from reader._result import one_line, printable
from reader._search.citations import cited
from reader._search.hits import HitFilter, domains
from reader._search.options import ResearchOptions, SearchOptions, checked_query, usable_part
from reader._search.results import SearchResult, clipped, fit
from reader._settings import Settings

_CACHE_SECONDS = 600
_MOST_PAGES = 5
_USUAL_PAGE_SIZE = 10
_BRIEF_WAIT = 1.5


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
        words, notes = usable_part(checked_query(query, "query"))
        asked = query_of(words, options.max_results, options)
        providers = choose(pipeline.settings, "search", options.provider, by_operator=by_operator)
        failover = Failover(call_context(pipeline), Deadline(options.timeout), progress, options.refresh)
        provider, found, cached = await find(failover, providers, asked)
        whole = SearchResult(
            query=asked.text,
            provider=provider.name,
            results=found.hits,
            answer=found.answer,
            cached=cached,
            failed=tuple(failover.failures),
            notes=(*notes, *found.notes),
            usage=found.usage,
        )
        return fit(lambda room: _within(whole, room), _size(whole), options.max_chars, _size)


def call_context(pipeline: Pipeline) -> CallContext:
    return CallContext(pipeline.settings, pipeline.client, pipeline.store, pipeline.workers)


def query_of(text: str, count: int, options: SearchOptions | ResearchOptions) -> SearchQuery:
    return SearchQuery(text, count, options.recency, domains(options.include_domains), domains(options.exclude_domains))


async def find(
    failover: Failover,
    providers: Sequence[Provider],
    query: SearchQuery,
    ask_model: Callable[[Call], Awaitable[Findings]] | None = None,
) -> tuple[Provider, Findings, bool]:
    """Who answered, with what, and whether from the cache. `ask_model` takes the place of a grounded search."""
    # Whoever answered a moment ago is not asked again, and neither is one before it whose turn has come since.
    if not failover.fresh and (held := await asyncio.to_thread(_from_cache, failover.context, providers, query)):
        return *held, True

    async def work(call: Call) -> Findings:
        if call.provider.grounded and ask_model:
            return await ask_model(call)
        call.check_filters(query)
        call.report(f"Searching with {call.name}")
        found = await _collect(call, query)
        # An empty search and a failure are both left out of the cache, so neither can come back as the other.
        if found.hits and not call.partial_failure:
            await asyncio.to_thread(_store, call, query, found)
        return found

    provider, found = await failover.first(providers, "search", work, lambda each: not each.hits and not each.usage)
    return provider, found, False


def _cache_seconds(settings: Settings, provider: Provider) -> float:
    return 0 if provider.grounded else min(_CACHE_SECONDS, settings.cache_ttl)


def _cache_key(settings: Settings, provider: Provider, query: SearchQuery) -> str:
    lists = [settings.block_hosts, settings.only_hosts] if settings.block_hosts or settings.only_hosts else []
    asked = [settings.url_of(provider.name, provider.url), query, *lists]
    return f"search:1:{provider.name}:{digest_of(json.dumps(asked))}"


def _from_cache(
    context: CallContext, providers: Sequence[Provider], query: SearchQuery
) -> tuple[Provider, Findings] | None:
    for provider in providers:
        key = _cache_key(context.settings, provider, query)
        if _cache_seconds(context.settings, provider) and (held := context.store.get(key)):
            hits, answer, excerpts, notes, _ = json.loads(held)
            found = Findings(tuple(map(SearchHit._make, hits)), answer, tuple(notes))
            return provider, found._replace(excerpts=tuple(map(SearchHit._make, excerpts)))
    return None


def _store(call: Call, query: SearchQuery, found: Findings) -> None:
    if seconds := _cache_seconds(call.settings, call.provider):
        entry = json.dumps([found.hits, found.answer, found.excerpts, found.notes, None])
        call.store.set(_cache_key(call.settings, call.provider, query), entry.encode(), seconds)


async def _collect(call: Call, query: SearchQuery) -> Findings:
    """As many pages as it takes to have enough results."""
    assert call.provider.search
    hit_filter = HitFilter(query, call.client.guard)
    async with aclosing(call.provider.search(call, query)) as pages:
        first = await anext(pages)
        if first.usage:
            return cited(first, query, call.client.guard)
        hits, notes, before = hit_filter.keep(first.hits), list(first.notes), 0
        for _ in range(_MOST_PAGES - 1):
            if len(hits) >= query.wanted or hit_filter.distinct == before:
                break
            before = hit_filter.distinct
            # A first page that came out a little short is not worth a long wait for the provider's pace.
            spare = call.deadline.remaining - REQUEST_SECONDS
            call.longest_wait = spare if query.wanted > _USUAL_PAGE_SIZE else min(spare, _BRIEF_WAIT)
            try:
                page = await anext(pages, None)
            except Resting:
                notes.append(f"There may be more results, but {call.name} may not be asked again so soon.")
                break
            except ReaderError as error:
                notes.append(f"There may be more results, but the next page failed: {call.redact(error.message)}")
                call.partial_failure = error
                break
            if page is None:
                break
            hits += hit_filter.keep(page.hits)
            notes += page.notes
    return Findings(
        hits=tuple(hits[: query.wanted]),
        answer=printable(first.answer).strip()[:2000],
        notes=tuple(one_line(note, 500) for note in dict.fromkeys(notes)),
        excerpts=tuple(hit for hit in hit_filter.excerpts[: query.wanted] if hit.snippet),
    )


def _size(result: SearchResult) -> int:
    return len(result.answer) + sum(len("".join(hit)) for hit in result.results)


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
        notes += (f"Only {len(kept)} of {len(whole.results)} results fit.",)
    results = tuple(hit._replace(snippet=one_line(hit.snippet, share) if share > 1 else "") for hit in kept)
    return replace(whole, results=results, answer=answer, left_out=left_out, notes=whole.notes + notes)
