"""Reads a page in the browser, and says what its scripts left undone."""

from dataclasses import replace

import extractors
from reader._cache import Snapshot
from reader._errors import UsageError
from reader._pipeline.attempt import Attempt

_THIN_RENDERING_WORDS = 30


async def render(attempt: Attempt) -> Snapshot:
    if missing := attempt.browser.missing(attempt.settings):
        raise UsageError(missing)
    request = replace(attempt.page_request(), url=attempt.url.href + attempt.url.route, inspect=None)
    response = await attempt.browser.render(request, attempt.client, attempt.settings, attempt.trail)
    await attempt.check_status(response)
    try:
        document = await attempt.extract(response)
    except extractors.NoContent as error:
        if not response.ran or type(error) not in (extractors.NoContent, extractors.EmptyShell):
            raise
        told = ["The page was rendered in a browser, and is still empty.", *response.script_failures]
        raise extractors.NoContent(" ".join([*told, *response.notes, "Try another source."])) from None
    if response.ran:
        attempt.notes += ["The page was rendered in a browser.", *response.notes]
        # Scripts fail on most pages without harm, so that is news only if little came of them.
        attempt.notes += response.script_failures if document.word_count < _THIN_RENDERING_WORDS else ()
        attempt.request_failed |= response.lacks_data
        is_partial = document.partial or response.lacks_data or not response.settled
        document = replace(document, partial=is_partial, hurried=response.hurried)
    snapshot = attempt.snapshot(document, response.url, [response])
    return replace(snapshot, status=response.status, rendered=response.ran)
