"""One attempt on one address: what it works with, and what it learns on the way that the snapshot must record."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from zlib import crc32

from extractors import Document
from reader._browser import Browser
from reader._cache import Store
from reader._cache.snapshot import (
    Snapshot,
    allows_storing,
    demands_revalidation,
    is_marked_private,
    max_age_of,
    may_identify,
)
from reader._codec import digest_of
from reader._deadline import Deadline
from reader._net.client import Client
from reader._net.identity import choose_identity
from reader._net.messages import Request, Response, Trail
from reader._options import ReadOptions
from reader._pipeline.extractor_version import extractor_version
from reader._pipeline.purpose import Purpose
from reader._pipeline.verdicts import WALL_STATUSES, raise_for_status, stop_at_binary
from reader._settings import Settings
from reader._urls import URL
from reader._workers.pool import Workers


@dataclass(kw_only=True, eq=False, repr=False)
class Attempt:
    url: URL
    options: ReadOptions
    purpose: Purpose
    deadline: Deadline

    settings: Settings
    client: Client
    store: Store
    workers: Workers
    browser: Browser

    trail: Trail = field(default_factory=Trail)
    notes: list[str] = field(default_factory=list)
    site_rule_failed: bool = False
    request_failed: bool = False
    sent_token: bool = False
    """A site rule's source was sent the operator's key."""
    opened_by_token: bool = False

    def page_request(self) -> Request:
        return Request(
            url=self.url.href,
            deadline=self.deadline,
            headers=self.options.headers,
            identity=choose_identity(self.options.browser, self.options.os),
            inspect=stop_at_binary,
            on_redirect=self.purpose.on_redirect,
            with_host_headers=True,
        )

    def side_request(self, href: str, headers: Mapping[str, str]) -> Request:
        """A request that the read can do without, so it may take only half of the time left."""
        deadline = Deadline(self.deadline.remaining / 2)
        return Request(
            url=href, deadline=deadline, headers=headers, retry=False, inspect=stop_at_binary, with_host_headers=True
        )

    async def check_status(self, response: Response) -> None:
        if response.status in WALL_STATUSES and response.body:
            await self.workers.raise_for_wall(response, self.deadline)
        raise_for_status(response)

    async def extract(self, response: Response) -> Document:
        return await self.workers.extract(response, self.options.extraction(), self.deadline, self.settings.max_bytes)

    def snapshot(self, document: Document, final_url: str, replies: list[Response]) -> Snapshot:
        # It only has to show that a site's own reply changed, and a checksum takes a quarter of a hash's time.
        body_digest = digest_of(" ".join(str(crc32(reply.body)) for reply in replies) or document.markdown)
        replies = [*self.trail.redirects, *replies]
        if self.site_rule_failed:
            document = replace(document, partial=True)
        # The next read may get what a failed request left out of this one.
        is_worth_retrying = document.partial and (self.request_failed or self.site_rule_failed)
        sent_credentials = self.sent_token or may_identify(self.options.headers) or bool(self.trail.credentials)
        return Snapshot(
            document=document,
            digest=digest_of(document.markdown + document.image),
            final_url=final_url,
            timeout=self.deadline.seconds,
            max_age=0 if is_worth_retrying else max_age_of(replies),
            storable=allows_storing(replies),
            private=tuple(self.trail.private),
            notes=tuple(self.notes),
            must_revalidate=demands_revalidation(replies),
            personal=sent_credentials or is_marked_private(replies),
            opened_with=dict(self.trail.credentials),
            opened_by_token=self.opened_by_token,
            reached=tuple(self.trail.reached),
            body_digest=body_digest,
            extractor_version=extractor_version(),
        )

    def renewed(self, stale: Snapshot, response: Response) -> Snapshot:
        replies = [*self.trail.redirects, response]
        restated = max_age_of(replies)
        return replace(
            stale,
            fetched_at=time.time(),
            max_age=stale.max_age if restated is None else restated,
            storable=stale.storable and allows_storing(replies),
            must_revalidate=stale.must_revalidate or demands_revalidation(replies),
            personal=stale.personal or bool(self.trail.credentials) or is_marked_private(replies),
            opened_with={**stale.opened_with, **self.trail.credentials},
            reached=tuple({*stale.reached, *self.trail.reached}),
            private=tuple({*stale.private, *self.trail.private}),
        )
