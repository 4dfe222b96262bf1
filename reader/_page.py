"""One snapshot of one address: what the cache holds and every view reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from extractors import Document


class Focus(NamedTuple):
    """What a kept site's index found in one page, for one question."""

    offsets: tuple[int, ...]
    """In the only sections that are worth ranking."""
    rarities: Mapping[str, float]
    """Of the question's terms and their stand-ins, in the whole site."""
    standing: float
    """The logarithm of one more than the number of the site's pages that link to this one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A document, with how this read came by it."""

    url: str
    """The address as it was asked for, with its `#fragment`."""
    final_url: str
    status: int
    document: Document
    digest: str
    """Equal for equal Markdown: a key for whatever is derived from it."""
    fetched_at: float
    """When the site last confirmed this content, in seconds since the epoch."""
    fragment: str = ""
    """The decoded fragment of `url`, or of a redirect's target."""
    cached: bool = False
    storable: bool = False
    """Whether what is derived from the page may be written to the cache."""
    private: bool = False
    """It took the allow list or the operator's credentials to read it, so no third party may see the page."""
    notes: tuple[str, ...] = ()
    """Sentences about this read, beside the document's own."""
    previous: Document | None = None
    """After a refresh: the cached copy that this one replaced."""
    compared: "Page | None" = None
    """With `compare`: the other page."""
    stale: bool = False
    """The site is down, so this is a copy that it could not confirm. A note says so."""
    focus: Focus | None = None

    @property
    def partial(self) -> bool:
        return self.document.partial
