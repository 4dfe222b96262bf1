"""Has a third party read the page, if the operator has enabled one and the address is not confidential."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from reader._cache import Snapshot
from reader._errors import BlockedAddress, HTTPStatusError, NetworkError, ReaderError, UsageError
from reader._pipeline.attempt import Attempt

if TYPE_CHECKING:
    from reader._providers.call import Provider

_GONE = (404, 410)
_DEAD_BEHIND_CLOUDFLARE = (521, 522, 523, 530)
_ARCHIVED_SECONDS = 300
"""After this, a page that an archive stood in for is asked for again, since it may be back."""


def fallback_readers(attempt: Attempt, *, archives: bool) -> "list[Provider]":
    """Those that the operator has enabled, if they may be told this address."""
    is_ours_alone = attempt.options.headers or _is_confidential(attempt) or attempt.options.extraction().needs_markup
    if is_ours_alone or not attempt.settings.remote_readers:
        return []
    from reader._providers.remote import remote_readers

    return remote_readers(attempt.settings, archives=archives)


def archives_for(attempt: Attempt, failure: ReaderError, *, has_copy: bool) -> "list[Provider]":
    """Those that may stand in for a page that failed like this."""
    # A crawl and a diff want the site as it is now.
    if attempt.purpose.on_redirect or attempt.options.diff:
        return []
    status = failure.status if isinstance(failure, HTTPStatusError) else None
    is_dead = status is None or status in _DEAD_BEHIND_CLOUDFLARE
    # While a host is down, our own copy is the better one.
    return fallback_readers(attempt, archives=True) if status in _GONE or (is_dead and not has_copy) else []


async def read_by_name(attempt: Attempt, provider: str) -> Snapshot:
    from reader._providers.remote import remote_readers

    if attempt.options.headers:
        raise UsageError("Custom headers are never sent to a remote reader. Leave out the headers or provider.")
    readers = remote_readers(attempt.settings, provider)
    # An archive is most wanted for a host that no longer exists.
    with suppress(NetworkError) if readers[0].is_archive else nullcontext():
        await attempt.client.admit(attempt.url, attempt.trail)
    if _is_confidential(attempt):
        raise BlockedAddress(f"{attempt.url.host} is private, so no remote reader may see it. Leave out provider.")
    return await read_with(attempt, readers)


async def read_archived(attempt: Attempt, archives: "list[Provider]", failure: ReaderError) -> Snapshot:
    attempt.notes.append(f"The live page could not be read. {failure.message.partition('. ')[0].rstrip('.')}.")
    attempt.site_rule_failed = False
    try:
        copy = await read_with(attempt, archives)
    except ReaderError as archive_failure:
        failure.message += f" {archive_failure.message}"
        failure.args = (failure.message,)
        raise failure from None
    return replace(copy, max_age=_ARCHIVED_SECONDS)


async def read_with(attempt: Attempt, readers: "list[Provider]") -> Snapshot:
    from reader._providers.call import CallContext
    from reader._providers.remote import read_remotely

    if not attempt.trail.reached:
        # The host has no address that a range in only_hosts could hold.
        attempt.client.guard.check_lists(attempt.url, [])
    href = attempt.url.href + attempt.url.route
    context = CallContext(attempt.settings, attempt.client, attempt.store, attempt.workers)
    document = await read_remotely(
        context, href, readers, attempt.options, attempt.deadline, to_quote=attempt.purpose.to_quote
    )
    # Providers' terms forbid keeping what their models wrote.
    return replace(attempt.snapshot(document, attempt.url.href, []), storable=not document.source.endswith(":model"))


def _is_confidential(attempt: Attempt) -> bool:
    url, trail = attempt.url, attempt.trail
    if trail.private or trail.credentials or attempt.opened_by_token or attempt.client.host_headers.names_host(url):
        return True
    # A company's host may not resolve from outside its network.
    return not trail.reached and attempt.client.guard.is_known_as_private(url)
