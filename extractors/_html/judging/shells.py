"""Recognises a page that scripts would have built."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.judging.prose import Prose
from extractors._html.parsing.tree import attribute, text_length
from extractors._html.prepare import Prepared
from extractors.text import count_words

# Where frameworks mount an application.
_MOUNTS = (
    ":is(#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #react-app, #app-root, #q-app, #main,"
    " #content, #application, #mount, #swagger-ui, #redoc, #__docusaurus, app-root, redoc, main,"
    " [ng-view], [ui-view], [data-page])"
)
_PLACEHOLDERS = ":is([class*=spinner], [class*=skeleton], [class*=loading], [class*=loader], [aria-busy=true])"
# A dot between two words stands for a space.
_NOTICE = re.compile(
    r"""
      (?:enable|turn.on|activate|allow|requires?|needs?|without|aktivier\w+|activ\w+|habilit\w+|启用|включите)
      .{0,40} javascript
    | javascript .{0,50} (?:enabled|disabled|required|turned|not.available|aktivier|activ|有効|отключ)
    | browser.is.(?:not|no.longer).supported
    | ^\{\{[^{}]{1,80}\}\}$                 # an unfilled template
    | ^\W* (?:loading|please.wait|lädt|wird.geladen|chargement|cargando|carregando|загрузка|加载中|正在加载|読み込み中)
      [\w ]{0,25} \W*$
    | ^\W* (?:loading|fetching|initiali[sz]ing|preparing|starting) [\w ]{0,30} (?:\.\.\.|…|\W{1,5}please.wait) \W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_shell(page: Prepared, prose: Prose) -> bool:
    """Whether the page runs scripts, shows next to nothing, and has a place that waits for them."""
    if prose.is_document or prose.words > 80:
        return False
    mounts = page.body.css(_MOUNTS)[:20]
    if not any(map(_runs, page.declared.scripts)):
        # A saved copy may have lost its scripts.
        return all(map(_NOTICE.search, prose.lines)) and not prose.links and any(map(_is_waiting, mounts))
    # A heading alone is a promise of content, and a notice about scripts is none.
    lines = [line for line in prose.lines if not _NOTICE.search(line)]
    said = [line for line in lines if line != page.title]
    words = count_words(" ".join(said))
    if any(mount.tag == "main" and mount.css_first("p") is not None for mount in mounts) and words >= 4:
        return False
    if any(_is_waiting(mount) for mount in mounts) and prose.links < 30:
        return words < 25 and not (words >= 6 and _has_article(page))
    if len(lines) < len(prose.lines) or page.body.css_first(_PLACEHOLDERS) is not None:
        return words < 6 and prose.links < 30
    return not lines and prose.links < 3 and page.body.css_first("img[alt]:not([alt=''], a *, nav *, footer *)") is None


def is_notice(line: str) -> bool:
    """Whether a line only asks for scripts or for patience."""
    return _NOTICE.search(line) is not None


def _runs(script: LexborNode) -> bool:
    kind = attribute(script, "type")
    return not kind or "javascript" in kind or kind in ("module", "application/json")


def _is_waiting(mount: LexborNode) -> bool:
    if text_length(mount) > 60 or mount.tag in ("a", "span") or mount.css_first("img[alt], video, iframe") is not None:
        return False
    text = " ".join(mount.text().split())
    return not text or _NOTICE.search(text) is not None


def _has_article(page: Prepared) -> bool:
    return page.body.css_first("h1") is not None and page.body.css_first("p") is not None
