"""The reader as callers may use it: under the operator's ceilings, and only so much at once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from reader._errors import ReaderError, UsageError
from reader._options import ReadOptions
from reader._page import Page
from reader._reader import Reader
from reader._server.errors import ServiceError
from reader._server.reply_cache import ReplyCache
from reader._settings import Settings
from reader._settings.server import ServerSettings

T = TypeVar("T")


class Service(Reader):
    def __init__(self, settings: Mapping[str, object]) -> None:
        super().__init__(settings, isolated=True)
        self.limits = self.settings.table("server", ServerSettings)
        self.reply_cache = ReplyCache(self.pipeline.viewer)
        self.pipeline.on_load = self._count_load
        self.in_flight = 0
        self.on_page: Callable[[str], None] = lambda outcome: None
        """Hears how each page was come by: `cached`, `fetched` or an error's kind."""

    def follow_settings(self) -> None:
        """Settings are read once, so that a half-saved file cannot fail requests or make replicas disagree."""

    def options(self, given: Mapping[str, Any], kind: type[T], *, trusted: bool = False) -> T:
        options = super().options(given, kind, trusted=False)
        sent = options.headers.values() if isinstance(options, ReadOptions) else ()
        # With the token, a read could enter this service again by way of a load balancer or another replica.
        if self.limits.token and any(self.limits.token in value for value in sent):
            raise UsageError("The headers hold this service's own token, which is never sent on. Leave it out.")
        return options

    def _load_settings(self) -> Settings:
        """A caller is not the operator, and is not lent the operator's logins unless the operator says so."""
        settings = super()._load_settings()
        if settings.table("server", ServerSettings).share_credentials:
            return settings
        return replace(settings, host_headers={}, github_token=None)

    def _count_load(self, outcome: Page | ReaderError) -> None:
        if isinstance(outcome, ReaderError):
            self.on_page(outcome.kind)
        else:
            self.on_page("cached" if outcome.cached else "fetched")

    @contextmanager
    def working(self, reads: int) -> Iterator[None]:
        """Count `reads` as in flight, or refuse them."""
        if self.in_flight + reads > self.limits.max_in_flight:
            raise ServiceError("overloaded", "The service has too many reads in flight. Try again in a moment.")
        self.in_flight += reads
        try:
            yield
        finally:
            self.in_flight -= reads

    def concurrent_reads(self, pages: int) -> AbstractContextManager[None]:
        """Count the further reads of a request that is already counted once."""
        return self.working(max(0, min(pages, self.settings.concurrency, self.limits.max_in_flight) - 1))
