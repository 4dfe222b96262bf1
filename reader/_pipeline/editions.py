"""Whether a page's Markdown edition, or a site rule's reading of it, may stand in its place."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import extractors
from extractors import Document
from extractors.text import count_words
from reader._deadline import Deadline
from reader._errors import ReaderError
from reader._net.messages import Request, Response
from reader._pipeline.attempt import Attempt
from reader._urls import URL

EDITION_SECONDS = 0.75
"""The page is already at hand, so its edition is not worth a wait."""

_SENTENCE_WORDS = 8
_MOST_MISSING = 0.2
_GITLAB_FRAME_WORDS = 100


async def fetch_edition(
    attempt: Attempt, page: Document, url: URL, request: Request
) -> tuple[Document, Response] | None:
    options = attempt.options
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
            attempt.side_request(target.href, request.headers),
            deadline=Deadline(min(EDITION_SECONDS, attempt.deadline.remaining / 2)),
            identity=request.identity,
            on_redirect=request.on_redirect,
        )
        response = await attempt.client.send(side_request, attempt.trail)
        if response.status != 200:
            return None
        if merged := await asyncio.to_thread(with_edition, page, await attempt.extract(response), target.href):
            return merged, response
    return None


def with_edition(page: Document, edition: Document, edition_url: str) -> Document | None:
    """`page` in the words of `edition`, if that says all that the page says, and is not the whole site's llms.txt."""
    if edition.source != "markdown" or edition.word_count > 3 * page.word_count + 100:
        return None
    missing = extractors.missing_from(f"{edition.title}\n\n{edition.markdown}", page.markdown)
    headline = page.markdown.partition("\n")[0]
    # A site's template may add to the headline, for instance a version.
    if (
        missing == [headline]
        and headline.startswith("# ")
        and not extractors.missing_from(headline, edition.title or "")
    ):
        edition = _under_headline(edition, headline)
    elif missing:
        return None
    return replace(
        page,
        markdown=edition.markdown,
        anchors=edition.anchors,
        word_count=edition.word_count,
        source=edition.source,
        partial=edition.partial,
        dropped=f"{edition.dropped}\n{page.dropped}".strip(),
        notes=(f"This is the page's own Markdown edition, {edition_url}", *edition.notes),
    )


def _under_headline(edition: Document, headline: str) -> Document:
    own_headline = edition.markdown.partition("\n")[0] if edition.markdown.startswith("# ") else ""
    opening = headline if own_headline else f"{headline}\n\n"
    shift = len(opening) - len(own_headline)
    return replace(
        edition,
        markdown=opening + edition.markdown.removeprefix(own_headline),
        anchors={name: at + shift if at >= len(own_headline) else at for name, at in edition.anchors.items()},
        word_count=edition.word_count + count_words(headline) - count_words(own_headline),
    )


def holds_page(reading: Document, page: Document) -> bool:
    """Whether a site rule found what the page says. Only sentences count: it writes names and dates its own way."""
    # GitLab's pages are a frame, which scripts fill with the file that the rule has read.
    if reading.source == "gitlab" and page.word_count < _GITLAB_FRAME_WORDS:
        return True
    missing = extractors.missing_from(reading.markdown, page.markdown, min_words=_SENTENCE_WORDS)
    return count_words("\n".join(missing)) <= _MOST_MISSING * page.word_count
