"""A working day of searches from three processes, on a fake clock, against mocks that enforce the services' limits.

DuckDuckGo's limits are as others measured them. Parallel and Tavily publish none, so theirs are assumed, and low
enough that all three are needed.
"""

import asyncio
import multiprocessing
import random
from collections import Counter
from contextlib import ExitStack
from itertools import cycle

import pytest

import reader
from tests.clock import MORNING, Clock
from tests.reader.providers.keyless import DAY, HOUR, DuckDuckGo, Parallel, Tavily
from tests.support import Reply

SEARCHES, BURST, PROCESSES = 200, 6, 3


def agent(shared_time, pipe):
    """Runs each list of queries at once, and reports who answered."""
    Clock(pytest.MonkeyPatch(), shared_time)

    async def ask(instance, query):
        try:
            result = await instance.search(query)
        except reader.ProviderError:
            return "unanswered"
        return result.provider if result.results else "unanswered"

    async def main():
        async with reader.Reader() as instance:
            while (queries := pipe.recv()) is not None:
                pipe.send(await asyncio.gather(*(ask(instance, query) for query in queries)))

    asyncio.run(main())


class WorkingDay:
    def __init__(self, monkeypatch, api):
        self._context = multiprocessing.get_context("spawn")
        self._shared_time = self._context.Value("d", MORNING)
        self.clock = Clock(monkeypatch, self._shared_time)
        self.duckduckgo = DuckDuckGo(monkeypatch, api, self.clock)
        self.parallel = Parallel(monkeypatch, api, self.clock, limits=((5, 60), (150, DAY)))
        self.tavily = Tavily(monkeypatch, api, self.clock, limits=((10, HOUR), (50, DAY)))

    def run(self, seed, at_once=True):
        queries = [f"question {n}" for n in range(SEARCHES)]
        bursts = [queries[at : at + BURST] for at in range(0, SEARCHES, BURST)]
        rng = random.Random(seed)
        starts = sorted(MORNING + rng.uniform(0, 8 * HOUR) for _ in bursts)
        answered_by = Counter()
        with ExitStack() as stack:
            pipes = [self._start_agent(stack) for _ in range(PROCESSES)]
            for start, burst in zip(starts, bursts, strict=True):
                self.clock.now = max(self.clock.now, start)
                if at_once:
                    for number, pipe in enumerate(pipes):
                        pipe.send(burst[number::PROCESSES])
                    for pipe in pipes:
                        answered_by.update(pipe.recv())
                else:
                    for query, pipe in zip(burst, cycle(pipes)):
                        pipe.send([query])
                        answered_by.update(pipe.recv())
        print(dict(answered_by))
        return answered_by

    def _start_agent(self, stack):
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=agent, args=(self._shared_time, theirs), daemon=True)
        process.start()
        theirs.close()
        stack.callback(process.join)
        stack.enter_context(ours)
        stack.callback(ours.send, None)
        return ours


@pytest.mark.parametrize("limits", ["recorded", "assumed"])
def test_nearly_every_search_is_answered_and_duckduckgo_never_blocks(limits, monkeypatch, api):
    day = WorkingDay(monkeypatch, api)
    if limits == "recorded":
        day.parallel.limits = ()
    answered_by = day.run(seed=1)
    assert answered_by.total() == SEARCHES
    assert answered_by["unanswered"] <= SEARCHES // 100
    assert day.duckduckgo.challenges == 0


def test_with_the_others_down_a_block_from_elsewhere_is_met_once_and_never_renewed(monkeypatch, api):
    day = WorkingDay(monkeypatch, api)
    day.parallel.reply = day.tavily.reply = Reply(status=503)
    day.duckduckgo.blocked_until = MORNING + HOUR
    # A wait takes no time on the fake clock, so one search could wait out another's request while it is in flight.
    answered_by = day.run(seed=1, at_once=False)
    assert day.duckduckgo.challenges == 1
    assert answered_by["duckduckgo"] > SEARCHES // 2
