"""What has been worked out about a document, kept for the next view of it."""

import copy
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from cachetools import LRUCache

from extractors import Document
from reader._markdown.blocks import Structure
from reader._markdown.titles import anchors_of
from reader._page import Focus, Page
from reader._views.outline import Outline, outline

if TYPE_CHECKING:
    from reader._ranking.term_index import TermIndex
    from reader._views.find import Finder

T = TypeVar("T")

_MOST_CHARS = 8_000_000
_VOCABULARY_CHARS = 60_000
"""Counted for each index beside its text. Its tables of words take most of the memory, even for a short page."""


class PageIndex:
    """Each part is built on first use, and imported then, so that a plain slice pays for no index."""

    def __init__(self, document: Document) -> None:
        self.text, self.verbatim = document.markdown, document.verbatim
        self.anchors, self._language = document.anchors, document.language
        self.notation = document.notation
        self._built: dict[str, Any] = {}
        self._lock = threading.RLock()
        self.store_key = ""
        """Its name in the store on disk, if it may be kept there."""

    def once(self, name: str, build: Callable[[], T]) -> T:
        # `cached_property` would hold one lock for all documents on Python 3.11.
        if name not in self._built:
            with self._lock:
                if name not in self._built:
                    self._built[name] = build()
        return cast(T, self._built[name])

    def is_of(self, document: Document) -> bool:
        mine = self.verbatim, self.notation, self._language, self.anchors, self.text
        return mine == (document.verbatim, document.notation, document.language, document.anchors, document.markdown)

    @property
    def size(self) -> int:
        return len(self.text)

    @property
    def structure(self) -> Structure:
        return self.once("structure", lambda: Structure(self.text, self.verbatim, self.notation))

    @property
    def term_index(self) -> "TermIndex":
        from reader._ranking.term_index import TermIndex

        return self.once("term_index", lambda: TermIndex(self.structure, self._language))

    @property
    def finder(self) -> "Finder":
        from reader._views.find import Finder

        return self.once("finder", lambda: Finder(self.structure))

    def focused_on(self, focus: Focus | None) -> "PageIndex":
        """One that knows only the sections in `focus`, if there is one."""
        if not focus:
            return self
        from reader._views.focus import narrowed

        focused = copy.copy(self)
        focused._built, focused.store_key = {"structure": narrowed(self.structure, focus.offsets)}, ""
        return focused

    def outline(self, start: int, end: int, room: int, anchored: bool = False) -> Outline:
        anchors = self.once("anchors", lambda: anchors_of(self.structure, self.anchors)) if anchored else {}
        return outline(self.structure, start, end, room if anchored else min(room, 1500), anchors)

    def describe(self, start: int, end: int) -> str:
        whole = end - start == self.size
        return f"the page's {self.size} characters" if whole else f"characters {start}-{end} of {self.size}"


class PageIndexCache:
    """The most recently used indexes, within a total size. The latest is kept whatever its size."""

    def __init__(self) -> None:
        self._page_indexes: LRUCache[str, PageIndex] = LRUCache(_MOST_CHARS, getsizeof=_weight)
        self._lock = threading.Lock()

    def of(self, page: Page) -> PageIndex:
        with self._lock:
            page_index = self._page_indexes.get(page.digest)
            # Two pages can have the same Markdown and other anchors.
            if page_index is None or not page_index.is_of(page.document):
                page_index = self._page_indexes[page.digest] = PageIndex(page.document)
            page_index.store_key = page.digest if page.storable else ""
            return page_index


def _weight(page_index: PageIndex) -> int:
    return min(page_index.size + _VOCABULARY_CHARS, _MOST_CHARS)
