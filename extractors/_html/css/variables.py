"""Fills in `var()`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from extractors._html.css.declarations import lower_case
from extractors._html.css.values import UNKNOWN, closing_bracket
from extractors._html.limits import check_time
from extractors._patterns import lazy_pattern

_MAX_VALUE_CHARS = 2000
_MAX_STEPS = 1000
_VALUE_END = lazy_pattern(r"[;!}]")


class _Reference(NamedTuple):
    before: str
    name: str
    fallback: str | None
    after: str


def _first_reference(value: str) -> _Reference:
    before, _, rest = value.partition("var(")
    end = closing_bracket(rest, 0)
    name, has_fallback, fallback = rest[:end].partition(",")
    return _Reference(before, name.strip(), fallback.strip() if has_fallback else None, rest[end + 1 :])


def fill_variables(value: str, look_up: Callable[[str], str | None]) -> str | None:
    """`value` with each `var()` replaced. None if one has neither a value nor a fallback."""
    while "var(" in value:
        check_time()
        before, name, fallback, after = _first_reference(value)
        filling = look_up(name) or fallback
        if filling is None:
            return None
        value = before + filling + after
        if filling == UNKNOWN or len(value) > _MAX_VALUE_CHARS:
            return UNKNOWN
    return value.strip()


class Definitions:
    """Every value that a page gives to each custom property, on whatever element."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._text = ";".join(blocks).replace(" :", ":")
        self._known: dict[str, list[str]] = {}

    def _values(self, name: str) -> list[str]:
        if name not in self._known:
            rests = self._text.split(f"{name}:")[1:]
            values = (rest[:_MAX_VALUE_CHARS] for rest in rests)
            self._known[name] = list(dict.fromkeys(lower_case(_VALUE_END.split(each, 1)[0].strip()) for each in values))
        return self._known[name]

    def variants(self, value: str) -> list[str]:
        """What `value` may come to."""
        filled, pending = [], [value]
        seen: set[str] = set()
        while pending and len(seen) < _MAX_STEPS:
            check_time()
            value = pending.pop()
            if value in seen or len(value) > _MAX_VALUE_CHARS:
                continue
            seen.add(value)
            if "var(" not in value:
                filled.append(value.strip())
                continue
            before, name, fallback, after = _first_reference(value)
            pending += (before + filling + after for filling in (*self._values(name), fallback) if filling)
        return filled
