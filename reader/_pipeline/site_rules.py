"""Runs a site rule: fetches what it asks for, has a worker parse the replies, and words its failures."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from extractors import Document, ExtractOptions
from extractors.sites import Answer, SourceFailed, SourceReply, SourceRequest, Step, find_rule, next_step
from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._net.messages import Response
from reader._settings import Settings
from reader._workers.jobs import RunSiteRule
from reader._workers.pool import Workers

MAX_REQUESTS = 20
"""For one read. A rule that pages past it is told that its source failed, and says what it left out."""

Fetch = Callable[[str, Mapping[str, str]], Awaitable[Response]]


async def read_site(
    url: str,
    options: ExtractOptions,
    fetch: Fetch,
    settings: Settings,
    workers: Workers,
    deadline: Deadline,
    page: bytes | None = None,
) -> Document | str | None:
    """A rule's document; or None if no rule wants `url`; or, if its source failed, a note on what may be missing.

    Raises `extractors.NoContent` when the address stands for a file that is empty, binary, or a PDF (`Moved`).
    """
    # Whoever asks for the whole page or the other engine wants the page itself.
    if options.whole_page or options.engine != "default" or not (rule := find_rule(url, page)):
        return None
    answers: list[Answer] = []

    async def advance() -> Step:
        if page is None and not answers:
            # There is nothing to parse yet, so the first request need not wait for a worker to start.
            return await asyncio.to_thread(next_step, url, options, None, ())
        job, bodies = RunSiteRule.with_bodies(url, options, page, answers)
        return await workers.run(job, bodies, deadline)

    while isinstance(step := await advance(), SourceRequest):
        if len(answers) < MAX_REQUESTS:
            answers.append(await _ask(step, fetch, settings))
        else:
            answers.append(SourceFailed(f"a read makes at most {MAX_REQUESTS} requests"))
    if isinstance(step, SourceFailed):
        return f"This is the page itself, because {step}. {rule.missing} may be missing."
    return step


async def _ask(request: SourceRequest, fetch: Fetch, settings: Settings) -> Answer:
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
        return SourceReply(response.url, response.headers, response.body)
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
