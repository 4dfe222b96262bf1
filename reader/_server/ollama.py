"""The form of Ollama's web API. Like the original, it ignores arguments that it does not know."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from reader._errors import ReaderError
from reader._options import ReadOptions
from reader._result import Result, json_line
from reader._server.errors import headers_of, status_of
from reader._server.messages import arguments_of, json_reply, service_of, take_text
from reader._server.reply_cache import noting_cut

MOST_LINKS = 100
"""Clients print the links before the content, and then cut what is too long."""
_DEFAULT_RESULTS, _MOST_RESULTS = 5, 10


async def web_fetch(request: Request) -> Response:
    service, url = service_of(request), take_text(await arguments_of(request), "url")
    options = service.options({"max_chars": 0, "list_links": True}, ReadOptions)
    body = await service.reply_cache.body(await service.pipeline.load(url, options), options, _write_page)
    return Response(body, media_type="application/json")


async def web_search(request: Request) -> Response:
    arguments = await arguments_of(request)
    count: Any = arguments.get("max_results") or _DEFAULT_RESULTS
    if isinstance(count, int | float):
        count = min(count, _MOST_RESULTS)
    found = await service_of(request).search(take_text(arguments, "query"), max_results=count, max_chars=0)
    return json_reply(
        {"results": [{"title": hit.title, "url": hit.url, "content": hit.snippet} for hit in found.results]}
    )


def error_response(request: Request, error: ReaderError) -> Response:
    return json_reply({"error": error.message, "kind": error.kind}, status_of(error), headers_of(error))


def _write_page(result: Result) -> str:
    result, links = noting_cut(result), list(result.links or ())
    if len(links) > MOST_LINKS:
        result = result.noting(f"Only the first {MOST_LINKS} of the page's {len(links)} links are listed.")
    # The form has no other place for notes.
    content = "\n\n".join([result.content.rstrip("\n"), *(f"[Note: {note}]" for note in result.notes)])
    return json_line({"title": result.title or "", "content": content, "links": links[:MOST_LINKS]}) + "\n"
