"""Decides what a page with little text is: a wall, a stub, a shell around data, or just a short page."""

from dataclasses import replace
from html import escape

from extractors._errors import EmptyShell
from extractors._html.judging.access_walls import raise_for_access_wall
from extractors._html.judging.challenges import raise_for_challenge
from extractors._html.judging.embedded import find_embedded
from extractors._html.judging.prose import Prose, read_main_prose, read_prose
from extractors._html.judging.shells import is_notice, is_shell
from extractors._html.limits import time_limit
from extractors._html.prepare import Prepared, prepare_html
from extractors._refresh import raise_for_refresh

EMBEDDED_NOTE = "Scripts build this page. The text was read from the data that came with it, and may be incomplete."

_TEASER_WORDS = 100


def judge(page: Prepared, html: bytes, url: str) -> Prepared:
    """Return the page to read, which is `page` or the one in its data, or raise why there is none."""
    prose = read_prose(page.body)
    raise_for_challenge(page, prose, html)
    raise_for_refresh(page.declared.refresh, url, prose.words, page.base_url)
    shell = is_shell(page, prose)
    raise_for_access_wall(page, prose, is_shell=shell)
    if prose.words < _TEASER_WORDS and not page.declared.is_paywalled:
        embedded = _embedded_page(page, prose, shell=shell)
        if embedded is not None:
            return embedded
    if shell:
        raise EmptyShell(
            "The page is an empty shell that scripts would fill. Render it in a browser, or try another source."
        )
    return page


def _embedded_page(page: Prepared, shown: Prose, *, shell: bool) -> Prepared | None:
    with time_limit():
        content = find_embedded(page)
    if not content:
        return None
    inner = _prepare_data(page, content)
    if not _is_fuller(read_prose(inner.body), shown, shell=shell):
        return None
    from extractors._substitutes import missing_from  # Imported on use: its patterns are slow to compile.

    said = (line for line in read_main_prose(page.body).lines if not is_notice(line))
    if missing := missing_from(inner.body.text(separator=" "), "\n\n".join(said)):
        if shown.is_document:
            return None
        # The data may not replace what it does not hold, so that stays beside it.
        inner = _prepare_data(page, content, "".join(f"<p>{escape(line)}</p>" for line in missing))
    notes = (EMBEDDED_NOTE, *inner.notes)
    styled = replace(page, cascade=inner.cascade, beside_hidden=inner.beside_hidden)
    return replace(styled, body=inner.body, text=inner.text, notes=notes, is_all_content=True)


def _prepare_data(page: Prepared, content: str, shown: str = "") -> Prepared:
    heading = f"<h1>{escape(page.title)}</h1>" if page.title and "<h1" not in content else ""
    # The page's own styles come along, since they may hide parts of this content too.
    return prepare_html(f"<style>{page.css}</style><body>{heading}{shown}{content}", page.base_url)


def _is_fuller(embedded: Prose, shown: Prose, *, shell: bool) -> bool:
    """Data replaces visible text only by continuing it, or it would be a way to plant text in any short page."""
    if shell:
        return embedded.words >= 20 + shown.words // 2
    teaser = max(shown.lines, key=len, default="")
    return embedded.words >= 2 * shown.words + 30 and len(teaser) >= 20 and teaser[:40].rstrip(". …") in embedded.text
