"""The limits of the HTML engine, each set above what real pages bring."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn, TypeVar

from extractors._errors import TooComplex

MAX_BYTES = 50_000_000
MAX_TAGS = 1_000_000
MAX_ELEMENTS = 400_000
MAX_HEADINGS_LISTINGS_AND_IMAGES = 100_000
MAX_DEPTH = 10_000
MAX_DEPTH_TIMES_TAGS = 400_000_000
MAX_ATTRIBUTES = 5_000
MAX_ALL_ATTRIBUTES = 2_000_000
MAX_NAMES = 20_000
MAX_REOPENED_BYTES = 200_000_000
MAX_TEXT = 16_000_000
MAX_DECLARATIONS = 500_000
MAX_STYLE_NESTING = 100
MAX_SELECTOR_CHARS = 200_000
MAX_ELEMENTS_TO_COUNT_SIBLINGS = 20_000
MAX_RULES_TO_COMBINE = 300
MAX_CLASSIC_ELEMENTS = 30_000
MAX_SECONDS = 2.0

_Item = TypeVar("_Item")
_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(float("inf"), float("inf")))


def refuse(excess: str) -> NoReturn:
    raise TooComplex(f"The page has {excess}, which is past what can be read safely. Try a smaller edition of it.")


@contextmanager
def time_limit() -> Iterator[None]:
    """Bound the processor time of the `paced` loops inside, whose cost no count can foretell."""
    token = _deadline.set(min(_deadline.get(), (time.monotonic() + MAX_SECONDS, time.thread_time() + MAX_SECONDS)))
    try:
        yield
    except RecursionError:
        refuse("selectors or variables nested hundreds deep")
    finally:
        _deadline.reset(token)


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    wall = _deadline.get()[0]
    for item in items:
        if time.monotonic() > wall:
            check_time()
        yield item


def check_time() -> None:
    wall, processor = _deadline.get()
    # Processor time cannot run out before the wall clock does, which is far cheaper to read.
    if time.monotonic() > wall and time.thread_time() > processor:
        refuse(f"markup or styles that take more than {MAX_SECONDS:g} seconds to untangle")
