"""Tries each provider until one serves. It waits for a provider's pace only when no other can."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from reader._cache.rests import Rest
from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._providers.call import TRY_LATER, Call, CallContext, CallError, Provider, Resting
from reader._providers.choice import missing
from reader._providers.contract import Progress, Role

T = TypeVar("T")

_THROTTLED_REST = 60.0
_SEARCH_SECONDS = 10.0
"""For a search engine, while another waits behind it."""
REQUEST_SECONDS = 5.0
"""A wait must leave this much time for the request that follows it."""
_BRIEF_REST = 5.0
"""A rest that is no longer is waited out, like a provider's pace."""
_OWN_ENGINE = (
    "For more searches, the operator can run `reader config set searxng.url URL`, "
    "or set brave.key, tavily.key or serpapi.key."
)


class Failure(NamedTuple):
    """A provider, by name, or a page, by address, that gave nothing."""

    source: str
    kind: str
    message: str


class Failover:
    def __init__(self, context: CallContext, deadline: Deadline, progress: Progress | None = None, fresh: bool = False):
        self.context = context
        self.fresh = fresh
        self.failures: list[Failure] = []
        self._deadline = deadline
        self._progress = progress

    async def first(
        self,
        providers: Sequence[Provider],
        role: Role,
        work: Callable[[Call], Awaitable[T]],
        is_empty: Callable[[T], bool] = lambda _: False,
    ) -> tuple[Provider, T]:
        """The first outcome that is not empty or, failing that, the first that is. Raises if all failed."""
        errors: dict[Provider, ReaderError] = {}
        empty: list[tuple[Provider, T]] = []
        untried = list(providers)
        while untried:
            deferred: dict[Provider, Rest] = {}
            for provider in untried:
                last = provider is untried[-1] and not deferred
                try:
                    outcome = await self._attempt(self._call(provider, role, last), work)
                except ReaderError as error:
                    errors[provider] = error
                    if isinstance(error, Resting) and self._can_wait_for(error.rest):
                        deferred[provider] = error.rest
                    continue
                errors.pop(provider, None)
                if not is_empty(outcome):
                    self._record({other: error for other, error in errors.items() if not _is_pace(error)})
                    self.failures += [Failure(each.name, "empty", f"{each.name} found nothing.") for each, _ in empty]
                    return provider, outcome
                empty.append((provider, outcome))
            untried = [] if empty else await self._wait_for_one(deferred)
        self._record(errors)
        if empty:
            return empty[0]
        raise _summary_of(errors, role)

    def _can_wait_for(self, rest: Rest) -> bool:
        worth_waiting = rest.kind == "pace" or rest.remaining <= _BRIEF_REST
        reserve = min(REQUEST_SECONDS, self._deadline.seconds / 2)
        return worth_waiting and rest.remaining < self._deadline.remaining - reserve

    async def _wait_for_one(self, deferred: dict[Provider, Rest]) -> list[Provider]:
        """Wait until the first of these is free, and give those that are worth another try."""
        rests = {provider: rest for provider, rest in deferred.items() if self._can_wait_for(rest)}
        if rests:
            soonest = min(rests, key=lambda provider: rests[provider].until)
            if self._progress and rests[soonest].remaining > 0:
                self._progress(f"Waiting {math.ceil(rests[soonest].remaining)} s for {soonest.name}")
            await rests[soonest].wait()
        return list(rests)

    def _record(self, errors: dict[Provider, ReaderError]) -> None:
        self.failures += [Failure(provider.name, error.kind, error.message) for provider, error in errors.items()]

    def _call(self, provider: Provider, role: Role, last: bool) -> Call:
        deadline = self._deadline
        if not last:
            # One that stalls must leave time for the next.
            limit = _SEARCH_SECONDS if role == "search" and not provider.grounded else math.inf
            deadline = Deadline(round(min(max(deadline.remaining, 0) * 2 / 3, limit), 2))
        return Call(provider, role, self.context, deadline, self._progress, self.fresh)

    async def _attempt(self, call: Call, work: Callable[[Call], Awaitable[T]]) -> T:
        if step := missing(call.provider, call.settings, call.role):
            raise call.error("not_configured", next_step=step)
        try:
            outcome = await work(call)
        except ReaderError as error:
            if not error.message.startswith(call.name):
                _reword(error, f"{call.name}: {call.redact(error.message)}")
            if rest := await _rest_after(call, error):
                _reword(error, f"{error.message.removesuffix(TRY_LATER).rstrip()} It is resting {rest.describe()}.")
            raise
        if call.partial_failure:
            await _rest_after(call, call.partial_failure)
        else:
            await asyncio.to_thread(call.rests.note_success, call.quota)
        return outcome


async def _rest_after(call: Call, error: ReaderError) -> Rest | None:
    if not isinstance(error, CallError) or error.kind not in ("throttled", "challenged"):
        return None
    rest = None
    if error.kind == "challenged" or error.retry_after is None:
        seconds = call.provider.challenge_rest if error.kind == "challenged" else _THROTTLED_REST
        rest = await asyncio.to_thread(call.rests.back_off, call.quota, error.kind, seconds)
    if error.retry_after:
        rest = await asyncio.to_thread(call.rests.rest, call.quota, error.kind, error.retry_after)
    return rest


def _is_pace(error: ReaderError) -> bool:
    return isinstance(error, Resting) and error.rest.kind == "pace"


def _summary_of(errors: dict[Provider, ReaderError], role: Role) -> ReaderError:
    """The first provider's error, made to tell of all."""
    sentences = ["Every provider failed."] if len(errors) > 1 else []
    sentences += [error.message for error in errors.values()]
    limited = [provider for provider, error in errors.items() if error.kind in ("throttled", "challenged")]
    if role == "search" and any(provider.used == "by_default" for provider in limited):
        sentences.append(_OWN_ENGINE)
    first = next(iter(errors.values()))
    _reword(first, " ".join(sentences))
    return first


def _reword(error: ReaderError, message: str) -> None:
    error.message = message
    error.args = (message,)
