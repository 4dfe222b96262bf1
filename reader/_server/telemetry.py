"""Metrics and logs. Neither holds a path, a query, a header or an exception's text, since any may be a secret."""

import json
import logging
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client import generate_latest as exposition
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Scope

from reader._errors import InternalError, InvalidURL, ReaderError
from reader._redis.connection import link_to
from reader._server.service import Service
from reader._urls import parse_url

log = logging.getLogger("reader.server")

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Telemetry:
    def __init__(self, service: Service) -> None:
        self._access_log = service.limits.access_log
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter("reader_requests", "Requests answered.", ["route", "status"], registry=registry)
        seconds = Histogram("reader_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_BUCKETS)
        pages = Counter(
            "reader_pages", "Pages asked for: cached, fetched or an error kind.", ["outcome"], registry=registry
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        service.on_page = lambda outcome: pages.labels(outcome).inc()
        Gauge("reader_in_flight", "Reads in progress.", registry=registry).set_function(lambda: service.in_flight)
        if url := service.settings.redis_url:
            Gauge("reader_redis_up", "Whether Redis answers.", registry=registry).set_function(lambda: link_to(url).up)

    async def metrics(self, request: Request) -> Response:
        return Response(exposition(self._registry), media_type=CONTENT_TYPE_LATEST)

    def record(self, scope: Scope, status: int, failure: ReaderError | None, seconds: float) -> None:
        route = getattr(scope.get("route"), "name", "none")
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)
        defect = isinstance(failure, InternalError)
        if defect or (self._access_log and route not in ("health", "metrics")):
            facts = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
            facts["client"] = scope["client"] and scope["client"][0]
            if failure:
                facts["error"] = failure.kind
                with suppress(InvalidURL):
                    facts["host"] = parse_url(failure.url or "").host
            cause = failure.__cause__ if failure and defect else None
            log.log(logging.ERROR if defect else logging.INFO, "request", extra={"facts": facts}, exc_info=cause)


class _JSONLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries put what callers sent among a message's arguments.
        message = record.getMessage() if record.name.startswith("reader") else str(record.msg).partition("%")[0]
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.name if record.name.startswith("mcp") else message,
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[0]:
            frames = traceback.extract_tb(record.exc_info[2])
            line |= {"exception": record.exc_info[0].__name__, "at": [f"{at.filename}:{at.lineno}" for at in frames]}
        return json.dumps(line)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JSONLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("reader").setLevel(logging.INFO)
