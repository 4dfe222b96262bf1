"""The HTML engine: prepare the page, make sure that it is one, select its content, write Markdown."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import accumulate, pairwise

from extractors._document import Document, ExtractOptions
from extractors._errors import NoContent, TooComplex
from extractors._html.classic import classic_markdown
from extractors._html.elements import inline_effects
from extractors._html.judging.prose import read_prose
from extractors._html.metadata.fields import list_links
from extractors._html.metadata.signature_links import signature_links
from extractors._html.prepare import Prepared, prepare_fragment, prepare_html
from extractors._html.selection import read_hints, select
from extractors._html.selectors import keep_marked, remove_marked, with_marks
from extractors._html.thread_writer import PostMarkup, append_posts
from extractors._html.writer import Written, write
from extractors.text import count_words, has_invisible, html_as_utf8, strip_invisible

CLASSIC_NOTE = "The default engine found no main content, so the classic engine chose this."
WHOLE_PAGE_NOTE = "No main content stood out, so this is the whole page."
PAYWALL_NOTE = "The page says that it is for subscribers, so this may be only its start."

# Walls and shells have little text. A page with more is judged only if little of it turns out to be content.
_SHORT_PAGE = 3000
_THIN_WORDS = 60
_CREDIBLE_WORDS = 15
_TEASER_WORDS = 400
# A second reading doubles the work, which only a page of ordinary size can afford.
_MAX_SECONDS_TO_READ_AGAIN = 0.7
_MAX_TAGS_TO_READ_AGAIN = 20_000


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A page makes thousands of node objects and no garbage, and the collector would search them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def extract_html(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document:
    start = time.thread_time()
    html = html_as_utf8(body, content_type)
    if options.selector or options.remove_selector:
        html = with_marks(html, options)
    page = prepare_html(html, url)
    size = len(page.text)
    is_short = size < 20 * _SHORT_PAGE and size - sum(map(page.text.count, " \t\n")) < _SHORT_PAGE
    if options.selector:
        return _read_matches(page, html, url, options, is_short)
    document = _read(_judge(page, html, url) if is_short else page, url, options)
    is_thin = document.word_count < (_CREDIBLE_WORDS if is_short else _THIN_WORDS)
    if (
        is_thin
        and time.thread_time() - start < _MAX_SECONDS_TO_READ_AGAIN
        and html.count(b"<") < _MAX_TAGS_TO_READ_AGAIN
    ):
        document = _read_again(document, html, url, options)
    if not document.markdown:
        raise NoContent("The page has no text. Check the address, or try another source.")
    return document


def fragment_to_markdown(html: str, base_url: str, options: ExtractOptions) -> str:
    """Write all that is visible in a piece of HTML, such as a feed's entry or a comment, with no selection."""
    body = prepare_fragment(html)
    return strip_invisible(write(body, base_url, options).markdown) if body is not None else ""


def _judge(page: Prepared, html: bytes, url: str) -> Prepared:
    # Imported on use: its many patterns are slow to compile, and a page with plenty of content needs none.
    from extractors._html.judging.judge import judge

    return judge(page, html, url)


def _read(page: Prepared, url: str, options: ExtractOptions) -> Document:
    links = list_links(page.body, page.base_url) if options.list_links else {}
    dropped, types = "", dict[str, str]()
    if options.remove_selector:
        remove_marked(page.body)
    if options.selector:
        keep_marked(page.body, options.selector)
    if options.engine == "classic":
        written = Written(classic_markdown(page.body, page.base_url, options), {})
    else:
        posts: list[PostMarkup] = []
        inline_effects(page.cascade)
        if not (options.whole_page or page.is_all_content):
            dropped, posts = select(page.body, read_hints(page, url), options)
        written = write(page.body, page.base_url, options, page.cascade)
        if "`" in written.markdown and not options.remove_links:
            types = signature_links(page.body, page.base_url)
        if posts:
            written = append_posts(written, posts, page.base_url, options)
    markdown, anchors = _without_invisible(written)
    words = count_words(markdown)
    notes = page.notes_on(markdown)
    may_be_cut = words < _TEASER_WORDS and page.declared.is_paywalled
    return Document(
        markdown=markdown,
        **page.metadata._asdict(),
        word_count=words,
        source="embedded" if page.is_all_content else "html",
        anchors=anchors,
        notes=(*notes, PAYWALL_NOTE) if may_be_cut else notes,
        dropped=dropped,
        links=links,
        signature_links=types,
        alternate=page.declared.alternate,
    )


def _read_matches(page: Prepared, html: bytes, url: str, options: ExtractOptions, is_short: bool) -> Document:
    """A wall is still a wall, and a shell may get its matches from a browser."""
    if is_short:
        _judge(prepare_html(html, url), html, url)
    document = _read(page, url, replace(options, whole_page=True, engine="default"))
    if not document.markdown:
        raise NoContent(f"What matches the selector {options.selector!r} shows no text. Add raw to get its markup.")
    return document


def _read_again(thin: Document, html: bytes, url: str, options: ExtractOptions) -> Document:
    """Look for a better result than `thin`. Each try starts from a cleaned page, so none sees hidden text."""
    page = _judge(prepare_html(html, url), html, url)
    if page.is_all_content:
        return _read(page, url, options)
    if thin.word_count >= _CREDIBLE_WORDS or options.whole_page or options.engine == "classic":
        return thin
    if read_prose(page.body).words >= _THIN_WORDS + 4 * thin.word_count:
        with suppress(TooComplex):
            second = _read(page, url, replace(options, engine="classic"))
            if second.word_count >= _THIN_WORDS:
                return replace(second, notes=(*second.notes, CLASSIC_NOTE))
    if thin.markdown:
        return thin
    whole = _read(prepare_html(html, url), url, replace(options, whole_page=True))
    return replace(whole, notes=(*whole.notes, WHOLE_PAGE_NOTE))


def _without_invisible(written: Written) -> Written:
    """Text nodes are clean already, but alt texts, addresses and formulas come from attributes."""
    markdown, anchors = written
    if not has_invisible(markdown):
        return written
    cuts = sorted({0, len(markdown), *anchors.values()})
    pieces = [strip_invisible(markdown[start:end]) for start, end in pairwise(cuts)]
    moved = dict(zip(cuts, accumulate(map(len, pieces), initial=0), strict=True))
    return Written("".join(pieces), {name: moved[offset] for name, offset in anchors.items()})
