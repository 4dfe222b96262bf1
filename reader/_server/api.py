"""The JSON API. Its replies are the objects that the command line prints."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from reader._errors import ReaderError, UsageError
from reader._options import ReadOptions
from reader._pipeline.batch import in_order
from reader._redis.connection import link_to
from reader._result import Result, json_line
from reader._search.options import ResearchOptions, SearchOptions
from reader._search.researcher import research as run_research
from reader._search.web import search as run_search
from reader._server.errors import ServiceError, headers_of, status_of
from reader._server.messages import arguments_of, json_reply, service_of, take_text
from reader._server.reply_cache import age_of
from reader._server.service import Service
from reader._site.lookup import site_map as run_site_map
from reader._site.options import MapOptions
from reader._version import __version__

T = TypeVar("T")


async def fetch(request: Request) -> Response:
    service, arguments = service_of(request), await arguments_of(request)
    url = take_text(arguments, "url")
    options = _options(service, arguments, ReadOptions)
    page = await service.pipeline.load(url, options)
    opening = await service.reply_cache.body(page, options, _all_but_age)
    return Response(b'%b, "age": %d}\n' % (opening, age_of(page)), media_type="application/json")


async def batch(request: Request) -> Response:
    service, arguments = service_of(request), await arguments_of(request)
    urls, most = arguments.pop("urls", None), service.limits.max_batch
    if not isinstance(urls, list) or not all(isinstance(url, str) for url in urls):
        raise UsageError("The request needs urls, as a list of texts. See /openapi.json.")
    if len(urls) > most:
        raise ServiceError(
            "request_too_large", f"A batch holds at most {most} addresses, not {len(urls)}. Split the list."
        )
    return _Batch(service, urls, _options(service, arguments, ReadOptions))


async def search(request: Request) -> Response:
    service, arguments = service_of(request), await arguments_of(request)
    query = take_text(arguments, "query")
    return json_reply(
        (await run_search(service.pipeline, query, _options(service, arguments, SearchOptions))).to_dict()
    )


async def research(request: Request) -> Response:
    service, arguments = service_of(request), await arguments_of(request)
    query = take_text(arguments, "query")
    with service.concurrent_reads(service.settings.concurrency):
        return json_reply(
            (await run_research(service.pipeline, query, _options(service, arguments, ResearchOptions))).to_dict()
        )


async def site_map(request: Request) -> Response:
    service, arguments = service_of(request), await arguments_of(request)
    url = take_text(arguments, "url")
    with service.concurrent_reads(service.settings.per_host):
        return json_reply(
            (await run_site_map(service.pipeline, url, _options(service, arguments, MapOptions))).to_dict()
        )


async def health(request: Request) -> Response:
    # Reads work without Redis, so a load balancer must not take the replica away.
    redis_url = service_of(request).settings.redis_url
    return json_reply(
        {"status": "degraded" if redis_url and not link_to(redis_url).up else "ok", "version": __version__}
    )


def error_response(request: Request, error: ReaderError) -> Response:
    return json_reply(error.to_dict(), status_of(error), headers_of(error))


def _all_but_age(result: Result) -> str:
    """The JSON object, left open for the one field that changes while the page does not."""
    return json_line({name: value for name, value in result.to_dict().items() if name != "age"}).removesuffix("}")


def _options(service: Service, arguments: dict[str, Any], kind: type[T]) -> T:
    return service.options({"format": "json", **arguments}, kind)


class _Batch(Response):
    """Holds its share of the work in flight, and its reads, exactly as long as it is being sent."""

    def __init__(self, service: Service, urls: list[str], options: ReadOptions) -> None:
        super().__init__()
        self._service, self._urls, self._options = service, urls, options

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        service, settings = self._service, self._service.settings
        outcomes = in_order(
            self._urls, lambda url: service.pipeline.show(url, self._options), settings.concurrency, settings.per_host
        )

        async def lines() -> AsyncIterator[str]:
            async for outcome in outcomes:
                yield json_line(outcome.to_dict()) + "\n"

        with service.concurrent_reads(len(self._urls)):
            async with aclosing(outcomes):
                # nginx would otherwise hold the lines back.
                headers = {"x-accel-buffering": "no"}
                await StreamingResponse(lines(), 200, headers, "application/x-ndjson")(scope, receive, send)
