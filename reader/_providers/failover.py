"""Tries each provider until one serves, and lets a throttled one rest."""

import asyncio
import json
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import ProviderFault, ReaderError
from reader._providers.call import Call, CallContext, CallError, Provider
from reader._providers.choice import missing
from reader._providers.contract import Progress, Role

T = TypeVar("T")

_USUAL_REST = 60.0
_LONGEST_REST = 3600.0
_SEARCH_SECONDS = 10.0
"""Seconds for a search engine, while another waits behind it."""


class Failure(NamedTuple):
    """A provider, by name, or a page, by address, that gave nothing."""

    source: str
    kind: str
    message: str


class Failover:
    def __init__(self, context: CallContext, deadline: Deadline, progress: Progress | None = None, fresh: bool = False):
        self.failures: list[Failure] = []
        self._context = context
        self._deadline = deadline
        self._progress = progress
        self._fresh = fresh

    async def first(
        self,
        providers: Sequence[Provider],
        role: Role,
        work: Callable[[Call], Awaitable[T]],
        is_empty: Callable[[T], bool] = lambda _: False,
    ) -> tuple[Provider, T]:
        """The first outcome that is not empty or, failing that, the first that is. Raises if all failed."""
        errors: list[ReaderError] = []
        empty: list[tuple[Provider, T]] = []
        for provider in providers:
            last = provider is providers[-1]
            call = self._call(provider, role, last)
            try:
                outcome = await self._attempt(call, role, work, last)
            except ReaderError as error:
                errors.append(error)
                self.failures.append(Failure(provider.name, error.kind, error.message))
                continue
            if not is_empty(outcome):
                self.failures += [Failure(each.name, "empty", f"{each.name} found nothing.") for each, _ in empty]
                return provider, outcome
            empty.append((provider, outcome))
        if empty:
            return empty[0]
        if len(errors) > 1:
            errors[0].message = "Every provider failed. " + " ".join(error.message for error in errors)
            errors[0].args = (errors[0].message,)
        raise errors[0]

    def _call(self, provider: Provider, role: Role, last: bool) -> Call:
        deadline = self._deadline
        if not last:
            # One that stalls must leave time for the next.
            limit = _SEARCH_SECONDS if role == "search" and not provider.grounded else math.inf
            deadline = Deadline(round(min(max(deadline.remaining, 0) * 2 / 3, limit), 2))
        return Call(provider, self._context, deadline, self._progress, self._fresh)

    async def _attempt(self, call: Call, role: Role, work: Callable[[Call], Awaitable[T]], last: bool) -> T:
        if step := missing(call.provider, call.settings, role):
            raise call.error("not_configured", next_step=step)
        key = f"rest:1:{call.name}:{digest_of(f'{role} {call.base} {call.key}')}"
        if held := await asyncio.to_thread(call.store.get, key):
            kind, until = json.loads(held)
            call.resting = _resting(call, kind, until - time.time(), last)
        try:
            return await work(call)
        except ReaderError as error:
            call.partial_failure = error
            if not error.message.startswith(call.name):
                error.message = f"{call.name}: {call.redact(error.message)}"
                error.args = (error.message,)
            raise
        finally:
            await _rest_after_setback(call, key)


async def _rest_after_setback(call: Call, key: str) -> None:
    error = call.partial_failure
    if isinstance(error, CallError) and error.kind in ("throttled", "challenged") and error is not call.resting:
        seconds = min(_USUAL_REST if error.retry_after is None else error.retry_after, _LONGEST_REST)
        await asyncio.to_thread(call.store.set, key, json.dumps([error.kind, time.time() + seconds]).encode(), seconds)


def _resting(call: Call, kind: ProviderFault, seconds: float, last: bool) -> CallError | None:
    # A challenge may be for one query only, so it is no reason to give up without trying.
    if seconds <= 0 or (last and kind == "challenged"):
        return None
    return call.error(kind, f"it is resting for {math.ceil(seconds)} s more")
