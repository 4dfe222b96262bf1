"""Runs a site rule: fetches what it asks for, has a worker parse the replies, and words its failures."""

import asyncio

from extractors import Document, ExtractOptions
from extractors.sites import Answer, SourceFailed, SourceRequest, Step, find_rule, next_step, wants_rules
from reader._deadline import Deadline
from reader._pipeline.sources import Sources
from reader._workers.jobs import RunSiteRule
from reader._workers.pool import Workers

MAX_REQUESTS = 20
"""For one read. A rule that pages past it is told that its source failed, and says what it left out."""


async def read_site(
    url: str,
    options: ExtractOptions,
    sources: Sources,
    workers: Workers,
    deadline: Deadline,
    page: bytes | None = None,
) -> Document | str | None:
    """A rule's document; or None if no rule wants `url`; or, if its source failed, a note on what may be missing.

    Raises `extractors.NoContent` when the address stands for a file that is empty, binary, or a PDF (`Moved`).
    """
    if not wants_rules(options) or not (rule := find_rule(url, page)):
        return None
    answers: list[Answer] = []
    has_key = sources.has_login or any(map(sources.key_for, rule.sources))

    async def advance() -> Step:
        if page is None and not answers:
            # There is nothing to parse yet, so the first request need not wait for a worker to start.
            return await asyncio.to_thread(next_step, url, options, None, (), has_key=has_key)
        job, bodies = RunSiteRule.with_bodies(url, options, page, answers, has_key)
        return await workers.run(job, bodies, deadline)

    while isinstance(step := await advance(), SourceRequest):
        if len(answers) < MAX_REQUESTS:
            answers.append(await sources.ask(step))
        else:
            answers.append(SourceFailed(f"a read makes at most {MAX_REQUESTS} requests"))
    if isinstance(step, SourceFailed):
        return f"This is the page itself, because {step}. {rule.missing} may be missing."
    return step
