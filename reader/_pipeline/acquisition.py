"""From an address to a fresh snapshot: site rules, the page itself, and the fallbacks behind it."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

import extractors
from extractors import Document
from extractors.sites import find_rule
from reader._cache.snapshot import Snapshot, validators_of
from reader._errors import HTTPStatusError, NetworkError, ReaderError, UsageError
from reader._net.client import redirect
from reader._net.identity import PLAIN
from reader._net.messages import Request, Response
from reader._pipeline.attempt import Attempt
from reader._pipeline.editions import fetch_edition, holds_page
from reader._pipeline.extractor_version import extractor_version
from reader._pipeline.remote_readers import archives_for, fallback_readers, read_archived, read_by_name, read_with
from reader._pipeline.rendering import render
from reader._pipeline.verdicts import asks_for_reload, stops_short, unless_forwarded
from reader._urls import parse_url


class Acquisition:
    """The order in which the ways of reading a page are tried."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._request = attempt.page_request()
        self._source_replies: list[Response] = []

    async def run(self, stale: Snapshot | None) -> Snapshot:
        """A new snapshot, or `stale` renewed if the site confirms it."""
        attempt = self._attempt
        needs_markup = attempt.options.extraction().needs_markup
        if attempt.options.provider and needs_markup:
            raise UsageError("A remote reader gives no markup, which raw and selectors need. Leave out provider.")
        if attempt.options.provider:
            return await read_by_name(attempt, attempt.options.provider)
        has_copy = stale is not None
        # A 304 would keep what earlier code, or a read that was cut short, made of the page.
        if stale and (stale.extractor_version != extractor_version() or stale.document.partial):
            stale = None
        if stale and stale.validators:
            self._request = replace(self._request, validators=(stale.final_url, stale.validators))
        try:
            return await self._by_site_rule(attempt.url.href) or await self._read_locally(stale)
        except (extractors.BotWall, extractors.EmptyShell) as failure:
            if not (readers := fallback_readers(attempt, archives=False)):
                raise
            try:
                return await read_with(attempt, readers)
            except ReaderError as remote_failure:
                raise type(failure)(f"{failure} The remote readers failed too. {remote_failure}") from None
        except (HTTPStatusError, NetworkError) as failure:
            if not (archives := archives_for(attempt, failure, has_copy=has_copy)):
                raise
            return await read_archived(attempt, archives, failure)

    async def explain(self) -> str:
        attempt = self._attempt
        response = await attempt.client.send(self._request, attempt.trail)
        await attempt.check_status(response)
        return await attempt.workers.explain(response, attempt.options.extraction(), attempt.deadline)

    async def _read_locally(self, stale: Snapshot | None) -> Snapshot:
        attempt = self._attempt
        if attempt.options.render == "always":
            return await render(attempt)
        try:
            return await self._download(self._request, stale)
        except extractors.EmptyShell as shell:
            # The notes say why a site rule could not stand in for the scripts.
            told = " ".join([*attempt.notes, str(shell)])
            if attempt.options.render == "never":
                raise extractors.EmptyShell(told) from None
            if missing := attempt.browser.missing(attempt.settings):
                raise extractors.EmptyShell(f"{told} {missing}") from None
            return await render(attempt)
        except extractors.BotWall as wall:
            if self._request.identity == PLAIN:
                raise
            # Some sites challenge only clients that claim to be browsers.
            attempt.trail = attempt.trail.branch()
            try:
                return await self._download(replace(self._request, identity=PLAIN, retry=False), stale)
            except (ReaderError, extractors.NoContent):
                raise wall from None

    async def _download(self, request: Request, stale: Snapshot | None) -> Snapshot:
        attempt = self._attempt
        fragment = ""
        while True:
            response = await attempt.client.send(request, attempt.trail)
            fragment = response.fragment or fragment
            if response.status == 304 and stale and stale.validators and response.url == stale.final_url:
                return attempt.renewed(stale, response)
            if (wanted := _behind_sign_in(response, attempt)) and (ruled := await self._by_site_rule(wanted, response)):
                return replace(ruled, fragment=fragment)
            # A short link may have led to an address that a rule knows.
            if response.url != attempt.url.href and (ruled := await self._by_site_rule(response.url)):
                return replace(ruled, fragment=fragment)
            await attempt.check_status(response)
            if attempt.purpose.on_reply:
                attempt.purpose.on_reply(response)
            if ruled := await self._by_site_rule(response.url, response):
                return replace(ruled, fragment=fragment)
            final = parse_url(response.url)
            if attempt.trail.left_origin:
                request = replace(request, headers={})
            try:
                document = await self._extract_unless_moved(response)
            except extractors.Moved as moved:
                target, request = redirect(replace(response, body=b""), moved.target, request, attempt.trail)
                fragment = target.fragment or fragment
                continue
            replies = [response]
            if edition := await fetch_edition(attempt, document, final, request):
                document, replies = edition[0], [response, edition[1]]
            validators = validators_of(response) if len(replies) == 1 else {}
            snapshot = attempt.snapshot(document, response.url, replies)
            return replace(snapshot, status=response.status, fragment=fragment, validators=validators)

    async def _extract_unless_moved(self, response: Response) -> Document:
        """A stub that sets a cookie and refreshes to itself has moved too, once."""
        attempt = self._attempt
        may_reload = asks_for_reload(response) and all(hop.url != response.url for hop in attempt.trail.redirects)
        try:
            document = await unless_forwarded(response, attempt.extract(response))
        except extractors.NoContent as failure:
            if not may_reload or isinstance(failure, extractors.Moved):
                raise
            raise extractors.Moved(response.url) from None
        if asks_for_reload(response) and extractors.is_stub(document.word_count):
            if may_reload:
                raise extractors.Moved(response.url)
            endless = "This short page keeps reloading itself. If it only stands before the real one, try render."
            document = replace(document, notes=(endless, *document.notes))
        if stops_short(response):
            attempt.request_failed = True
            cut = "The connection closed before the reply's end, so the rest of the page may be missing. Try again."
            return replace(document, partial=True, notes=(cut, *document.notes))
        return document

    async def _by_site_rule(self, href: str, page: Response | None = None) -> Snapshot | None:
        attempt = self._attempt
        # With custom headers the caller wants the page as that login sees it, which no public API gives.
        if attempt.options.headers or attempt.options.render == "always" or attempt.site_rule_failed:
            return None
        body = page.body if page else None
        if attempt.options.extraction().needs_markup or not (rule := find_rule(href, body)):
            return None
        # Imported on use, since most pages have no rule.
        from reader._pipeline.site_rules import read_site
        from reader._pipeline.sources import Sources

        has_login = attempt.client.host_headers.covers(parse_url(href))
        sources = Sources(self._fetch_for_rule, attempt.settings, attempt.store, has_login=has_login)
        # A sign-in page tells which software runs here, but nothing of what the rule should find.
        own_page = page if page and page.url == href else None
        if body and rule.has_routes:
            href += attempt.url.route.partition("?")[0]
        try:
            outcome = await read_site(
                href, attempt.options.extraction(), sources, attempt.workers, attempt.deadline, body
            )
        except extractors.Moved as moved:
            # The rule knows where the file itself is, and leaves reading it to us.
            return await self._download(
                redirect(Response(href, 200, {}, b""), moved.target, self._request, attempt.trail)[1], None
            )
        attempt.request_failed |= sources.was_resting
        attempt.opened_by_token |= sources.opened_by_token
        if isinstance(outcome, Document) and own_page and not await self._may_replace(outcome, own_page):
            outcome = "This is the page itself, because the site's API says something else."
        if isinstance(outcome, Document):
            snapshot = attempt.snapshot(outcome, href, [*self._source_replies, *filter(None, [page])])
            return replace(snapshot, max_age=sources.lifetime(snapshot.max_age))
        if outcome:
            attempt.site_rule_failed = True
            attempt.notes.append(outcome)
        return None

    async def _may_replace(self, reading: Document, page: Response) -> bool:
        attempt = self._attempt
        try:
            shown = await attempt.extract(page)
        except extractors.NoContent:
            return True
        return await asyncio.to_thread(holds_page, reading, shown)

    async def _fetch_for_rule(self, href: str, headers: Mapping[str, str], *, as_browser: bool) -> Response:
        attempt = self._attempt
        request = replace(attempt.side_request(href, headers), identity=self._request.identity if as_browser else PLAIN)
        attempt.sent_token |= "Authorization" in headers
        try:
            response = await attempt.client.send(request, attempt.trail.branch())
        except ReaderError:
            attempt.request_failed = True
            raise
        attempt.request_failed |= response.status >= 400
        self._source_replies.append(response)
        return response


def _behind_sign_in(response: Response, attempt: Attempt) -> str | None:
    """The address that led to GitLab's sign-in page. Its pages take no token, but its API takes the operator's."""
    is_sign_in = response.url.partition("?")[0].endswith("/users/sign_in")
    if not (is_sign_in and attempt.trail.redirects):
        return None
    wanted = parse_url(attempt.trail.redirects[-1].url)
    is_ours = wanted.origin == parse_url(response.url).origin and attempt.client.host_headers.covers(wanted)
    return wanted.href if is_ours else None
