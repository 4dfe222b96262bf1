"""From an address to a fresh snapshot: site rules, the page itself, and the fallbacks behind it."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import extractors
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
    validators_of,
)
from reader._codec import digest_of
from reader._deadline import Deadline
from reader._errors import BlockedAddress, HTTPStatusError, NetworkError, ReaderError, UsageError
from reader._net.client import Client, redirect
from reader._net.identity import PLAIN, choose_identity
from reader._net.messages import Request, Response, Trail
from reader._options import ReadOptions
from reader._pipeline.editions import EDITION_SECONDS, holds_page, with_edition
from reader._pipeline.extractor_version import extractor_version
from reader._pipeline.purpose import Purpose
from reader._pipeline.site_rules import read_site
from reader._pipeline.sources import Sources
from reader._pipeline.verdicts import (
    WALL_STATUSES,
    asks_for_reload,
    raise_for_status,
    stop_at_binary,
    stops_short,
    unless_forwarded,
)
from reader._settings import Settings
from reader._urls import URL, parse_url
from reader._workers.pool import Workers

if TYPE_CHECKING:
    from reader._providers.call import Provider

_ARCHIVED_SECONDS = 300
"""After this, a page that an archive stood in for is asked for again, since it may be back."""

_THIN_RENDERING_WORDS = 30


class Acquisition:
    """One attempt on one address, under one deadline."""

    def __init__(
        self,
        url: URL,
        options: ReadOptions,
        purpose: Purpose,
        deadline: Deadline,
        *,
        settings: Settings,
        client: Client,
        store: Store,
        workers: Workers,
        browser: Browser,
    ) -> None:
        self._settings = settings
        self._client = client
        self._store = store
        self._workers = workers
        self._browser = browser
        self._purpose = purpose
        self._url = url
        self._options = options
        self._deadline = deadline
        self._trail = Trail()
        self._notes: list[str] = []
        self._site_rule_failed = False
        self._request_failed = False
        self._sent_credentials = may_identify(options.headers)
        self._source_replies: list[Response] = []
        self._request = Request(
            url=url.href,
            deadline=deadline,
            headers=options.headers,
            identity=choose_identity(options.browser, options.os),
            inspect=stop_at_binary,
            on_redirect=purpose.on_redirect,
            with_host_headers=True,
        )

    async def run(self, stale: Snapshot | None) -> Snapshot:
        """A new snapshot, or `stale` renewed if the site confirms it."""
        needs_markup = self._options.extraction().needs_markup
        if self._options.provider and needs_markup:
            raise UsageError("A remote reader gives no markup, which raw and selectors need. Leave out provider.")
        if self._options.provider:
            return await self._read_by_name(self._options.provider)
        has_copy = stale is not None
        # A 304 would keep what earlier code, or a read that was cut short, made of the page.
        if stale and (stale.extractor_version != extractor_version() or stale.document.partial):
            stale = None
        if stale and stale.validators:
            self._request = replace(self._request, validators=(stale.final_url, stale.validators))
        else:
            self._workers.expect_a_page()
        try:
            return await self._by_site_rule(self._url.href) or await self._read_locally(stale)
        except (extractors.BotWall, extractors.EmptyShell) as failure:
            if not (readers := self._fallback_readers(archives=False)):
                raise
            try:
                return await self._read_remotely(readers)
            except ReaderError as remote_failure:
                raise type(failure)(f"{failure} The remote readers failed too. {remote_failure}") from None
        except (HTTPStatusError, NetworkError) as failure:
            # While a host is down, our own copy is the better one. A crawl wants the site as it is now.
            is_gone = failure.status in (404, 410) if isinstance(failure, HTTPStatusError) else not has_copy
            if not is_gone or self._purpose.on_redirect or not (archives := self._fallback_readers(archives=True)):
                raise
            return await self._read_archived(archives, failure)

    async def explain(self) -> str:
        response = await self._client.send(self._request, self._trail)
        await self._check_status(response)
        return await self._workers.explain(response, self._options.extraction(), self._deadline)

    async def _read_locally(self, stale: Snapshot | None) -> Snapshot:
        if self._options.render == "always":
            return await self._render()
        try:
            return await self._download(self._request, stale)
        except extractors.EmptyShell as shell:
            # The notes say why a site rule could not stand in for the scripts.
            told = " ".join([*self._notes, str(shell)])
            if self._options.render == "never":
                raise extractors.EmptyShell(told) from None
            if missing := self._browser.missing(self._settings):
                raise extractors.EmptyShell(f"{told} {missing}") from None
            return await self._render()
        except extractors.BotWall as wall:
            if self._request.identity == PLAIN:
                raise
            # Some sites challenge only clients that claim to be browsers.
            self._trail = self._trail.branch()
            try:
                return await self._download(replace(self._request, identity=PLAIN, retry=False), stale)
            except (ReaderError, extractors.NoContent):
                raise wall from None

    async def _download(self, request: Request, stale: Snapshot | None) -> Snapshot:
        fragment = ""
        while True:
            response = await self._client.send(request, self._trail)
            fragment = response.fragment or fragment
            if response.status == 304 and stale and stale.validators and response.url == stale.final_url:
                return self._renewed(stale, response)
            # A short link may have led to an address that a rule knows.
            if response.url != self._url.href and (ruled := await self._by_site_rule(response.url)):
                return replace(ruled, fragment=fragment)
            await self._check_status(response)
            if ruled := await self._by_site_rule(response.url, response):
                return replace(ruled, fragment=fragment)
            final = parse_url(response.url)
            if self._trail.left_origin:
                request = replace(request, headers={})
            try:
                document = await self._extract_unless_moved(response)
            except extractors.Moved as moved:
                target, request = redirect(replace(response, body=b""), moved.target, request, self._trail)
                fragment = target.fragment or fragment
                continue
            replies = [response]
            if edition := await self._markdown_edition(document, final, request):
                document, replies = edition[0], [response, edition[1]]
            validators = validators_of(response) if len(replies) == 1 else {}
            snapshot = self._snapshot(document, response.url, replies)
            return replace(snapshot, status=response.status, fragment=fragment, validators=validators)

    async def _extract_unless_moved(self, response: Response) -> Document:
        """A stub that sets a cookie and refreshes to itself has moved too, once."""
        may_reload = asks_for_reload(response) and all(hop.url != response.url for hop in self._trail.redirects)
        try:
            document = await unless_forwarded(response, self._extract(response))
        except extractors.NoContent as failure:
            if not may_reload or isinstance(failure, extractors.Moved):
                raise
            raise extractors.Moved(response.url) from None
        if may_reload and extractors.is_stub(document.word_count):
            raise extractors.Moved(response.url)
        if stops_short(response):
            self._request_failed = True
            cut = "The connection closed before the reply's end, so the rest of the page may be missing. Try again."
            return replace(document, partial=True, notes=(cut, *document.notes))
        return document

    async def _check_status(self, response: Response) -> None:
        if response.status in WALL_STATUSES and response.body:
            await self._workers.raise_for_wall(response, self._deadline)
        raise_for_status(response)

    async def _extract(self, response: Response) -> Document:
        return await self._workers.extract(
            response, self._options.extraction(), self._deadline, self._settings.max_bytes
        )

    async def _by_site_rule(self, href: str, page: Response | None = None) -> Snapshot | None:
        # With custom headers the caller wants the page as that login sees it, which no public API gives.
        if self._options.headers or self._options.render == "always" or self._site_rule_failed:
            return None
        if self._options.extraction().needs_markup:
            return None
        sources, body = Sources(self._fetch_for_rule, self._settings, self._store), page.body if page else None
        try:
            outcome = await read_site(href, self._options.extraction(), sources, self._workers, self._deadline, body)
        except extractors.Moved as moved:
            # The rule knows where the file itself is, and leaves reading it to us.
            return await self._download(
                redirect(Response(href, 200, {}, b""), moved.target, self._request, self._trail)[1], None
            )
        self._request_failed |= sources.was_resting
        if isinstance(outcome, Document) and page and not await self._may_replace(outcome, page):
            outcome = "This is the page itself, because the site's API says something else."
        if isinstance(outcome, Document):
            snapshot = self._snapshot(outcome, href, [*self._source_replies, *filter(None, [page])])
            return replace(snapshot, max_age=sources.lifetime(snapshot.max_age))
        if outcome:
            self._site_rule_failed = True
            self._notes.append(outcome)
        return None

    async def _may_replace(self, reading: Document, page: Response) -> bool:
        try:
            shown = await self._extract(page)
        except extractors.NoContent:
            return True
        return await asyncio.to_thread(holds_page, reading, shown)

    async def _fetch_for_rule(self, href: str, headers: Mapping[str, str], *, as_browser: bool) -> Response:
        request = replace(self._side_request(href, headers), identity=self._request.identity if as_browser else PLAIN)
        self._sent_credentials |= "Authorization" in headers
        try:
            response = await self._client.send(request, self._trail.branch())
        except ReaderError:
            self._request_failed = True
            raise
        self._request_failed |= response.status >= 400
        self._source_replies.append(response)
        return response

    async def _markdown_edition(self, page: Document, url: URL, request: Request) -> tuple[Document, Response] | None:
        options = self._options
        if not page.alternate or options.whole_page or options.include_replies or options.engine != "default":
            return None
        if options.extraction().needs_markup:
            return None
        with suppress(ReaderError, extractors.NoContent):
            target = url.join(page.alternate)
            if target.origin != url.origin or target.href == url.href:
                return None
            if request.on_redirect:
                request.on_redirect(target.href)
            side_request = replace(
                self._side_request(target.href, request.headers),
                deadline=Deadline(min(EDITION_SECONDS, self._deadline.remaining / 2)),
                identity=request.identity,
                on_redirect=request.on_redirect,
            )
            response = await self._client.send(side_request, self._trail)
            if response.status != 200:
                return None
            if merged := await asyncio.to_thread(with_edition, page, await self._extract(response), target.href):
                return merged, response
        return None

    def _side_request(self, href: str, headers: Mapping[str, str]) -> Request:
        """A request that the read can do without, so it may take only half of the time left."""
        deadline = Deadline(self._deadline.remaining / 2)
        return Request(
            url=href, deadline=deadline, headers=headers, retry=False, inspect=stop_at_binary, with_host_headers=True
        )

    async def _render(self) -> Snapshot:
        if missing := self._browser.missing(self._settings):
            raise UsageError(missing)
        request = replace(self._request, url=self._url.href + self._url.route, validators=None, inspect=None)
        response = await self._browser.render(request, self._client, self._settings, self._trail)
        await self._check_status(response)
        try:
            document = await self._extract(response)
        except extractors.NoContent as error:
            if not response.ran or type(error) not in (extractors.NoContent, extractors.EmptyShell):
                raise
            told = ["The page was rendered in a browser, and is still empty.", *response.script_failures]
            raise extractors.NoContent(" ".join([*told, *response.notes, "Try another source."])) from None
        if response.ran:
            self._notes += ["The page was rendered in a browser.", *response.notes]
            # Scripts fail on most pages without harm, so that is news only if little came of them.
            self._notes += response.script_failures if document.word_count < _THIN_RENDERING_WORDS else ()
            self._request_failed |= response.lacks_data
            is_partial = document.partial or response.lacks_data or not response.settled
            document = replace(document, partial=is_partial, hurried=response.hurried)
        snapshot = self._snapshot(document, response.url, [response])
        return replace(snapshot, status=response.status, rendered=response.ran)

    def _fallback_readers(self, *, archives: bool) -> "list[Provider]":
        """Those that the operator has enabled, if they may be told this address."""
        is_ours_alone = self._options.headers or self._is_confidential() or self._options.extraction().needs_markup
        if is_ours_alone or not self._settings.remote_readers:
            return []
        from reader._providers.remote import remote_readers

        return remote_readers(self._settings, archives=archives)

    def _is_confidential(self) -> bool:
        url, trail = self._url, self._trail
        if trail.private or trail.credentials or self._client.host_headers.covers(url):
            return True
        # A company's host may not resolve from outside its network.
        return not trail.reached and self._client.guard.is_known_as_private(url)

    async def _read_by_name(self, provider: str) -> Snapshot:
        from reader._providers.remote import remote_readers

        if self._options.headers:
            raise UsageError("Custom headers are never sent to a remote reader. Leave out the headers or provider.")
        readers = remote_readers(self._settings, provider)
        # An archive is most wanted for a host that no longer exists.
        with suppress(NetworkError) if readers[0].is_archive else nullcontext():
            await self._client.admit(self._url, self._trail)
        if self._is_confidential():
            raise BlockedAddress(f"{self._url.host} is private, so no remote reader may see it. Leave out provider.")
        return await self._read_remotely(readers)

    async def _read_archived(self, archives: "list[Provider]", failure: ReaderError) -> Snapshot:
        self._notes.append(f"The live page could not be read. {failure.message.partition('. ')[0].rstrip('.')}.")
        self._site_rule_failed = False
        try:
            copy = await self._read_remotely(archives)
        except ReaderError as archive_failure:
            failure.message += f" {archive_failure.message}"
            failure.args = (failure.message,)
            raise failure from None
        return replace(copy, max_age=_ARCHIVED_SECONDS)

    async def _read_remotely(self, readers: "list[Provider]") -> Snapshot:
        from reader._providers.call import CallContext
        from reader._providers.remote import read_remotely

        href = self._url.href + self._url.route
        context = CallContext(self._settings, self._client, self._store, self._workers)
        document = await read_remotely(
            context, href, readers, self._options, self._deadline, to_quote=self._purpose.to_quote
        )
        # Providers' terms forbid keeping what their models wrote.
        return replace(self._snapshot(document, self._url.href, []), storable=not document.source.endswith(":model"))

    def _snapshot(self, document: Document, final_url: str, replies: list[Response]) -> Snapshot:
        body_digest = digest_of("".join(digest_of(reply.body) for reply in replies) or document.markdown)
        replies = [*self._trail.redirects, *replies]
        if self._site_rule_failed:
            document = replace(document, partial=True)
        # The next read may get what a failed request left out of this one.
        is_worth_retrying = document.partial and (self._request_failed or self._site_rule_failed)
        return Snapshot(
            document=document,
            digest=digest_of(document.markdown + document.image),
            final_url=final_url,
            timeout=self._deadline.seconds,
            max_age=0 if is_worth_retrying else max_age_of(replies),
            storable=allows_storing(replies),
            private=tuple(self._trail.private),
            notes=tuple(self._notes),
            must_revalidate=demands_revalidation(replies),
            personal=self._sent_credentials or bool(self._trail.credentials) or is_marked_private(replies),
            opened_with=dict(self._trail.credentials),
            reached=tuple(self._trail.reached),
            body_digest=body_digest,
            extractor_version=extractor_version(),
        )

    def _renewed(self, stale: Snapshot, response: Response) -> Snapshot:
        replies = [*self._trail.redirects, response]
        restated = max_age_of(replies)
        return replace(
            stale,
            fetched_at=time.time(),
            max_age=stale.max_age if restated is None else restated,
            storable=stale.storable and allows_storing(replies),
            must_revalidate=stale.must_revalidate or demands_revalidation(replies),
            personal=stale.personal or bool(self._trail.credentials) or is_marked_private(replies),
            opened_with={**stale.opened_with, **self._trail.credentials},
            reached=tuple({*stale.reached, *self._trail.reached}),
            private=tuple({*stale.private, *self._trail.private}),
        )
