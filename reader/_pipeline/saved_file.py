"""Bytes that enter the pipeline in place of a fetch."""

import time
from dataclasses import dataclass

from extractors import Document
from reader._codec import digest_of
from reader._deadline import Deadline
from reader._net.messages import Response
from reader._page import Page
from reader._urls import parse_url, without_credentials

_SECONDS_PER_MEGABYTE = 20


@dataclass(frozen=True, slots=True, repr=False)
class SavedFile:
    name: str
    body: bytes
    content_type: str
    url: str | None
    """Where it came from, as the user gave it."""

    @property
    def label(self) -> str:
        return without_credentials(self.url) if self.url else self.name

    def deadline(self, timeout: float) -> Deadline:
        """Nobody waits for a site here, so a large file gets the time that it needs."""
        return Deadline(timeout + _SECONDS_PER_MEGABYTE * len(self.body) // 1_000_000)

    def as_response(self) -> Response:
        href = parse_url(self.url).href if self.url else ""
        return Response(href, 200, {"content-type": self.content_type}, self.body)

    def page(self, document: Document) -> Page:
        address = parse_url(self.url) if self.url else None
        return Page(
            url=self.url or self.name,
            final_url=address.href if address else self.name,
            status=200,
            document=document,
            digest=digest_of(document.markdown + document.image),
            fetched_at=time.time(),
            fragment=address.fragment if address else "",
        )
