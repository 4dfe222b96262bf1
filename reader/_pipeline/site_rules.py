"""Runs a site rule: fetches what it asks for, and words its failures."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol

from extractors import AccessWall, BotWall, Document, EmptyShell, ExtractOptions, TooComplex
from extractors.sites import start
from extractors.sites._rule import Reading, Reply, Request, SourceFailed
from reader._errors import ReaderError

MAX_REQUESTS = 20
"""For one read. A rule that pages past it is told that its source failed, and says what it left out."""


class Response(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def status(self) -> int: ...
    @property
    def headers(self) -> Mapping[str, str]: ...
    @property
    def body(self) -> bytes: ...


class Settings(Protocol):
    @property
    def github_token(self) -> str | None: ...
    def url_of(self, name: str, default: str, /) -> str: ...


Fetch = Callable[[str, Mapping[str, str]], Awaitable[Response]]


async def read_site(
    url: str, options: ExtractOptions, fetch: Fetch, settings: Settings, page: bytes | None = None
) -> Document | str | None:
    """A rule's document; or None if no rule wants `url`; or, if its source failed, a note on what may be missing.

    Raises `extractors.NoContent` when the address stands for a file that is empty, binary, or a PDF (`Moved`).
    """
    # Whoever asks for the whole page or the other engine wants the page itself.
    if options.whole_page or options.engine != "default" or not (started := start(url, options, page)):
        return None
    rule, reading = started
    try:
        step = await asyncio.to_thread(_advance, reading, None)
        requests = 0
        while isinstance(step, Request):
            requests += 1
            if requests > MAX_REQUESTS:
                answer: Reply | SourceFailed = SourceFailed(f"a read makes at most {MAX_REQUESTS} requests")
            else:
                answer = await _ask(step, fetch, settings)
            step = await asyncio.to_thread(_advance, reading, answer)
    except SourceFailed as failure:
        cause = str(failure)
    except (AccessWall, BotWall, EmptyShell, TooComplex):
        cause = "the site's other edition of it could not be read"
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        cause = "the site's data was not in the expected form"
    else:
        return step
    return f"This is the page itself, because {cause}. {rule.missing} may be missing."


def _advance(reading: Reading, answer: Reply | SourceFailed | None) -> Request | Document | None:
    try:
        if answer is None:
            return next(reading)
        return reading.throw(answer) if isinstance(answer, SourceFailed) else reading.send(answer)
    except StopIteration as end:
        document: Document | None = end.value
        return document


async def _ask(request: Request, fetch: Fetch, settings: Settings) -> Reply | SourceFailed:
    source, headers = request.source, dict(request.headers)
    token = settings.github_token if source.name == "github" else None
    if token:
        headers["Authorization"] = f"Bearer {token}"
    base = settings.url_of(source.name, source.base) if source.name else source.base
    try:
        response = await fetch(f"{base.rstrip('/')}/{request.path}", headers)
    except ReaderError as error:
        return SourceFailed(f"{source.label} could not be read ({error.kind})")
    if response.status == 200:
        return Reply(response.url, response.headers, response.body)
    if _is_rate_limit(response):
        advice = " (READER_GITHUB_TOKEN raises the limit)" if source.name == "github" and not token else ""
        return SourceFailed(f"{source.label} is rate-limited{advice}", response.status)
    if token and response.status == 401:
        return SourceFailed(f"{source.label} rejected the configured token", response.status)
    return SourceFailed(f"{source.label} answered with status {response.status}", response.status)


def _is_rate_limit(response: Response) -> bool:
    """GitHub reports its limits as 403, and Stack Exchange as 400."""
    spent = response.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in response.headers
    return (
        response.status == 429
        or (response.status == 403 and (spent or b"rate limit" in response.body[:1000]))
        or (response.status == 400 and b"throttle_violation" in response.body[:1000])
    )
