"""Whether the Markdown that a page declares as its alternate really is that page."""

import re
from dataclasses import replace

from extractors import Document
from extractors.text import without_targets
from reader._urls import URL

_WORD = re.compile(r"\w{4,}")
_ENDING = re.compile(r"(?:/index)?(?:\.html?)?(?:\.mdx?|\.markdown)?/?$")


def with_edition(page: Document, url: URL, edition: Document, edition_url: URL) -> Document | None:
    """`page` in the words of `edition`. Some sites declare one file, such as their llms.txt, for every page."""
    is_named_after = _ENDING.sub("", url.href, count=1) == _ENDING.sub("", edition_url.href, count=1)
    is_its_own = is_named_after and edition.word_count >= page.word_count / 3
    if edition.source != "markdown" or not (is_its_own or _says_the_same(edition, page)):
        return None
    taken = ("markdown", "anchors", "word_count", "source", "notes")
    return replace(page, **{name: getattr(edition, name) for name in taken})


def _says_the_same(edition: Document, page: Document) -> bool:
    offered, shown = (set(_WORD.findall(without_targets(each.markdown).lower())) for each in (edition, page))
    shared = len(offered & shown)
    return shared >= 0.8 * len(shown) and shared >= 0.3 * len(offered)
