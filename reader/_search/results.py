"""What search, research and summaries return, and how each is written out and held to its budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

from reader._options import TOOL_RESULT_BYTES
from reader._providers.contract import SearchHit, Usage
from reader._providers.failover import Failure
from reader._result import as_json, frame, json_line, one_line, printable
from reader._views.budget import Size, shrink_to_fit

_SLACK_BYTES = 200


class CitedSource(NamedTuple):
    title: str
    url: str


@dataclass(frozen=True, slots=True, kw_only=True)
class _Outcome:
    ALWAYS_IN_JSON: ClassVar[tuple[str, ...]]

    provider: str | None = None
    failed: tuple[Failure, ...] = ()
    """The providers that were tried first."""
    notes: tuple[str, ...] = ()
    usage: Usage | None = None
    """Set when a model wrote the text."""

    @property
    def cost_usd(self) -> float | None:
        return self.usage.cost_usd if self.usage else None

    def to_dict(self) -> dict[str, Any]:
        """The JSON object. Beyond the contract's keys, those with nothing to say are left out."""
        contract = {name: as_json(getattr(self, name)) for name in self.ALWAYS_IN_JSON}
        extra = self._extra_keys()
        extra |= {"provider": self.provider, "failed": _failures(self.failed, "provider"), "notes": list(self.notes)}
        if self.usage:
            extra |= {"model_written": True, **self.usage._asdict(), "queries": list(self.usage.queries)}
        return contract | {name: value for name, value in extra.items() if value not in (None, "", [])}

    def to_json(self) -> str:
        return json_line(self.to_dict())

    def render(self, framed: bool = False) -> str:
        """A few lines about the result, then its text. `framed` marks all that others wrote as untrusted."""
        heading, body = self._text()
        theirs = [_describe(self.usage)] if self.usage else []
        theirs += [f"Failed ({failure.kind}): {one_line(failure.message, 400)}" for failure in self.failed]
        theirs += [f"Note: {one_line(note, 500)}" for note in self.notes]
        rest = "\n".join([*theirs, "", body]).rstrip()
        return f"{heading}\n{frame(rest)}" if framed and rest else printable(f"{heading}\n{rest}").rstrip()

    def _extra_keys(self) -> dict[str, Any]:
        return {}

    def _text(self) -> tuple[str, str]:
        raise NotImplementedError


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchResult(_Outcome):
    ALWAYS_IN_JSON = ("query", "provider", "results")

    query: str
    results: tuple[SearchHit, ...] = ()
    answer: str = ""
    """An engine's instant answer or, with `usage`, a model's grounded one."""
    cached: bool = False
    left_out: int = 0
    """Results that were found but do not fit."""

    def _extra_keys(self) -> dict[str, Any]:
        return {"cached": self.cached, "answer": self.answer}

    def _text(self) -> tuple[str, str]:
        count = len(self.results) + self.left_out
        found = _counted(count, "result") if count else "No results"
        heading = f"{found} for {one_line(self.query, 200)!r} from {self.provider}{', cached' if self.cached else ''}."
        parts = [f"Answer: {self.answer}"] if self.answer else []
        parts += [f"[{n}] {hit.title}\n{hit.url}\n{hit.snippet}".rstrip() for n, hit in enumerate(self.results, 1)]
        return heading + ("" if count else " Try other words, or fewer filters."), "\n\n".join(parts)


@dataclass(frozen=True, slots=True, kw_only=True)
class Research(_Outcome):
    ALWAYS_IN_JSON = ("query", "content", "sources")

    query: str
    content: str = ""
    """Passages in the pages' own words or, with `usage`, a model's answer. `[n]` cites the nth source."""
    sources: tuple[CitedSource, ...] = ()
    unread: tuple[Failure, ...] = ()
    pages_read: int = 0
    excerpted: tuple[str, ...] = ()
    """The addresses of the sources that could not be read, and are quoted from the search engine's excerpts."""

    def to_dict(self) -> dict[str, Any]:
        keys = _Outcome.to_dict(self)
        for source in keys["sources"]:
            if source["url"] in self.excerpted:
                source["excerpt"] = True
        return keys

    def _extra_keys(self) -> dict[str, Any]:
        return {"pages_read": self.pages_read, "unread": _failures(self.unread, "url")}

    def _text(self) -> tuple[str, str]:
        heading = f"Quoted from {len(self.sources) - len(self.excerpted)} of {_counted(self.pages_read, 'page')} read"
        if self.excerpted:
            heading += f" and {_counted(len(self.excerpted), 'excerpt')}"
        heading += f", found by {self.provider}." if self.provider else "."
        parts = [self.content] if self.content else []
        if self.sources:
            lines = [
                f"[{number}] {title}: {url}{' (excerpt only)' if url in self.excerpted else ''}"
                for number, (title, url) in enumerate(self.sources, 1)
            ]
            parts.append("\n".join(["Sources:", *lines]))
        if self.unread:
            lines = [f"- {url} ({kind}): {message}" for url, kind, message in self.unread]
            parts.append("\n".join(["Could not be read:", *lines]))
        return f"A model's answer, through {self.provider}." if self.usage else heading, "\n\n".join(parts)


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary(_Outcome):
    ALWAYS_IN_JSON = ("url", "title", "content")

    url: str
    title: str | None = None
    content: str = ""

    def _text(self) -> tuple[str, str]:
        return f"A model's summary of {one_line(self.url, 500)}, through {self.provider}.", self.content


R = TypeVar("R", bound=_Outcome)


def fit(build: Callable[[int], R], room: int, max_chars: int | None, size: Callable[[R], int]) -> R:
    """What `build` makes of the most characters, up to `room`, that keep it within `max_chars` or a tool result."""
    if max_chars == 0:
        return build(room)

    def measure(result: R) -> Size:
        if max_chars is None:
            cost = max(len(result.to_json().encode()), len(result.render(framed=True).encode()))
        else:
            cost = size(result)
        return Size(cost, fixed=0, characters=room)

    return shrink_to_fit(build, measure, room, allowed=max_chars or TOOL_RESULT_BYTES - _SLACK_BYTES)[0]


def clipped(text: str, room: int) -> tuple[str, tuple[str, ...]]:
    """`text` within `room`, and a note if that cut it."""
    if len(text) <= room:
        return text, ()
    return text[:room], (f"Only {room} of the answer's {len(text)} characters fit.",)


def _describe(usage: Usage) -> str:
    line = one_line(usage.describe(), 200)
    return f"{line} It searched for: {one_line('; '.join(usage.queries), 500)}" if usage.queries else line


def _failures(failures: Sequence[Failure], name: str) -> list[dict[str, str]]:
    return [{name: source, "kind": kind, "message": message} for source, kind, message in failures]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
