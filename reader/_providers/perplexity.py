"""Perplexity's Search API, and its Agent API for answers and reading."""

import re
from typing import Any

from extractors import Document
from reader._errors import NoContent
from reader._providers.call import Call, Provider
from reader._providers.contract import Findings, ResultPages, SearchQuery, Task, Usage, reading_task
from reader._providers.replies import dig, hits, items, number, text
from reader._settings.providers import ModelSettings

_MOST = 20
_MODEL = "perplexity/sonar"
_CITE = "After each claim, cite the search results that support it, each as [web:ID] with the result's id."
_CITATION = re.compile(r" ?\[web:(?P<id>\d{1,6})\]")
_FETCH_FAILED = re.compile(r"\s*(?:\[fetch_url:|\W*no_result_returned)")


async def search(call: Call, query: SearchQuery) -> ResultPages:
    body = {
        "query": query.text,
        "max_results": min(query.wanted, _MOST),
        "max_tokens_per_page": 256,
        "search_recency_filter": query.recency,
        "search_domain_filter": _domains(query),
    }
    reply = call.json(await call.send(call.endpoint("/search"), body=body, headers=call.bearer))
    yield Findings(hits(call.rows(reply, "results"), "snippet"), notes=query.limit_note(_MOST))


async def answer(call: Call, task: Task) -> Findings:
    tool: dict[str, Any] | None = None
    if task.query:
        filters = {"search_recency_filter": task.query.recency, "search_domain_filter": _domains(task.query)}
        tool = {"type": "web_search", "filters": {name: value for name, value in filters.items() if value}}
        task = task._replace(instructions=f"{task.instructions} {_CITE}")
    return (await _respond(call, task, tool))[0]


async def read(call: Call, href: str) -> Document:
    found, reply = await _respond(call, reading_task(href), {"type": "fetch_url"})
    # Without the page, the model would write from memory.
    pages = [page for page in _outputs(reply, "fetch_url_results", "contents") if _was_fetched(page)]
    if not pages:
        raise NoContent("perplexity could not fetch the page. Use another source.")
    return await call.document(found.answer, text(pages, 0, "title"), *found.notes, usage=found.usage)


async def _respond(call: Call, task: Task, tool: dict[str, Any] | None) -> tuple[Findings, Any]:
    model = call.settings.table(call.name, ModelSettings).model or _MODEL
    body = {
        "model": model,
        "instructions": task.instructions,
        "input": task.message,
        "tools": tool and [tool],
        "tool_choice": tool and "required",
    }
    reply = call.json(await call.send(call.endpoint("/v1/responses"), body=body, headers=call.bearer))
    written = "".join(text(part, "text") for part in _outputs(reply, "message", "content"))
    status = text(reply, "status") or "completed"
    if status not in ("completed", "incomplete") or not written.strip():
        raise call.error("provider_failed", text(reply, "error", "message") or f"it wrote no answer; status {status}")
    cost = dig(reply, "usage", "cost", "total_cost")
    usage = Usage(
        text(reply, "model") or model,
        queries=tuple(filter(None, map(text, _outputs(reply, "search_results", "queries")))),
        input_tokens=number(reply, "usage", "input_tokens"),
        output_tokens=number(reply, "usage", "output_tokens"),
        cost_usd=cost if isinstance(cost, int | float) else None,
    )
    results = _outputs(reply, "search_results", "results")
    notes = ("The model stopped before the end of its answer.",) if status == "incomplete" else ()
    return Findings(hits(results, "snippet"), _cited_by_position(written, results), notes=notes, usage=usage), reply


def _was_fetched(page: Any) -> bool:
    """A fetch that failed has a marker in place of its text."""
    snippet = text(page, "snippet")
    return bool(snippet.strip()) and not _FETCH_FAILED.match(snippet)


def _cited_by_position(written: str, results: list[Any]) -> str:
    positions = {number(result, "id") or position: position for position, result in enumerate(results, 1)}

    def renumber(citation: re.Match[str]) -> str:
        position = positions.get(int(citation["id"]))
        return f" [{position}]" if position else citation[0]

    return _CITATION.sub(renumber, written)


def _outputs(reply: Any, kind: str, field: str) -> list[Any]:
    return [each for output in items(reply, "output") if text(output, "type") == kind for each in items(output, field)]


def _domains(query: SearchQuery) -> list[str] | None:
    """Its filter either allows or denies, never both."""
    return list(query.include) or [f"-{domain}" for domain in query.exclude] or None


PROVIDER = Provider(
    name="perplexity",
    url="https://api.perplexity.ai",
    key_variables=("PERPLEXITY_API_KEY",),
    needs_key=("search", "read", "answer"),
    search=search,
    read=read,
    answer=answer,
    reads_with_model=True,
)
