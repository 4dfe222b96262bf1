"""What a site rule is: a generator that yields requests, is sent their replies, and returns a document."""

import json
from collections.abc import Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeVar

from extractors._document import Document, ExtractOptions

T = TypeVar("T")


class Source(NamedTuple):
    """A service that rules read from. The operator can move it with `READER_<NAME>_URL`."""

    name: str
    base: str
    label: str


class Request(NamedTuple):
    source: Source
    path: str
    """Follows the source's base, and so cannot name another host."""
    headers: Mapping[str, str] = {}


class Reply(NamedTuple):
    """A successful answer. Any other is raised, where the request was yielded, as `SourceFailed`."""

    url: str
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class SourceFailed(Exception):
    """The message is a clause, such as "GitHub's API is rate-limited"."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Target(NamedTuple):
    """The address to read, taken apart."""

    url: str
    origin: str
    host: str
    parts: tuple[str, ...]
    """The path's segments, still percent-encoded."""
    query: Mapping[str, str]
    options: ExtractOptions
    page: bytes | None
    """The page's own HTML, for a rule that was chosen by its markup."""


Steps = Generator[Request, Reply, T]
Reading = Steps[Document | None]
Read = Callable[[Target], Reading | None]
"""Returns None at once for a kind of page that the rule does not know."""
