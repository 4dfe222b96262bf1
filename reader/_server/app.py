"""The routes, and what lives as long as they do."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NoReturn

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from sse_starlette.sse import AppStatus
from starlette.applications import Starlette
from starlette.convertors import register_url_convertor
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from reader._errors import ReaderError
from reader._mcp.server import build_server
from reader._server import api, jina, ollama
from reader._server.access import AccessMiddleware
from reader._server.errors import ServiceError
from reader._server.heap import compact_heap
from reader._server.openapi import openapi
from reader._server.service import Service
from reader._server.telemetry import Telemetry


def build_app(service: Service, *, loopback: bool) -> Starlette:
    telemetry = Telemetry(service)
    # Without sessions, any replica can take any call.
    mcp = StreamableHTTPSessionManager(build_server(service), stateless=True)
    # Left on, this cuts the calls in flight as soon as a shutdown begins.
    AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with compact_heap():
            async with service, mcp.run():
                yield

    register_url_convertor("address", jina.Address())
    routes = [
        Route("/v1/fetch", api.fetch, methods=["GET", "POST"]),
        Route("/{address:address}", jina.read_path, methods=["GET", "POST"], name="jina"),
        Route("/", jina.read_root, methods=["GET", "POST"], name="jina"),
        Route("/v1/batch", api.batch, methods=["POST"]),
        Route("/v1/search", api.search, methods=["POST"]),
        Route("/v1/research", api.research, methods=["POST"]),
        Route("/v1/map", api.site_map, methods=["GET", "POST"]),
        Route("/api/web_fetch", ollama.web_fetch, methods=["POST"]),
        Route("/api/web_search", ollama.web_search, methods=["POST"]),
        Route("/mcp", StreamableHTTPASGIApp(mcp), methods=["POST"], name="mcp"),
        Route("/health", api.health),
        Route("/metrics", telemetry.metrics),
        Route("/openapi.json", openapi),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(AccessMiddleware, service, telemetry, _error_response, loopback)],
        exception_handlers={HTTPException: _no_route},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    app.state.service = service
    return app


def _error_response(request: Request, error: ReaderError) -> Response:
    """In the form that the caller used, even when it was refused before any route was chosen."""
    path = request.scope["path"]
    form = ollama if path.startswith("/api/") else jina if jina.is_jina_request(request) else api
    response: Response = form.error_response(request, error)
    return response


async def _no_route(request: Request, error: Exception) -> NoReturn:
    advice = "Read a page with GET /https://example.com/, or see /openapi.json."
    if isinstance(error, HTTPException) and error.status_code == 405:
        raise ServiceError("method_not_allowed", f"This path takes another method. {advice}", dict(error.headers or {}))
    raise ServiceError("not_found", f"There is nothing at this path. {advice}")
