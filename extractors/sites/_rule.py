"""What a site rule is: a generator that yields requests, is sent their replies, and returns a document.

Its module has a function `read(target)`, which gives that generator, or None for a kind of page that it does not know.
A rule is run again from its start for each reply, so it asks first and writes last.
A rule that needs nothing but the page has `read_page(target, html)`, which gives the document or None.
A rule imports its parsers inside the generator, so that declining an address stays cheap.
"""

import json
from collections.abc import Generator, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from extractors._document import Document, ExtractOptions
from extractors.sites._registry import SiteSource

T = TypeVar("T")


class SourceRequest(NamedTuple):
    source: SiteSource
    path: str
    """Follows the source's base, and so cannot name another host."""
    headers: Mapping[str, str] = {}
    is_page: bool = False
    """It asks for the very page that is being read, and so a saved copy of that page answers it."""


class SourceReply(NamedTuple):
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
    has_key: bool
    """The operator gave a key for the site's API, or credentials for its host."""


Steps = Generator[SourceRequest, SourceReply, T]
DocumentSteps = Steps[Document | None]


def fetch_address(url: str, label: str) -> Steps[SourceReply]:
    """The page may name any address, as a link can, and the guard decides. `label` is what a note calls it."""
    address = urlsplit(url)
    if not address.netloc:
        raise SourceFailed(f"the address of {label} is not a web address")
    source = SiteSource("", f"{address.scheme}://{address.netloc}", label)
    return (yield SourceRequest(source, address.path[1:] + (f"?{address.query}" if address.query else "")))


def reply_to(request: SourceRequest) -> Steps[SourceReply]:
    """One request, where steps are wanted."""
    return (yield request)
