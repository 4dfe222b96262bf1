"""What has been worked out about a document, kept for the next view of it."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from cachetools import LRUCache

from extractors import Document
from reader._markdown.blocks import Structure
from reader._page import Page
from reader._views.outline import Outline, outline
from reader._views.sections import anchors_of

if TYPE_CHECKING:
    from reader._ranking.index import Index
    from reader._views.find import Finder

T = TypeVar("T")

_MOST_CHARS = 8_000_000
_LEAST_CHARS = 4_000
"""What the smallest study counts for, since each has a fixed cost."""


class Study:
    """Each part is built on first use, and imported then, so that a plain slice pays for no index."""

    def __init__(self, document: Document) -> None:
        self._text, self._verbatim = document.markdown, document.verbatim
        self._anchors, self._language = document.anchors, document.language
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
        mine = self._verbatim, self._language, self._anchors
        return mine == (document.verbatim, document.language, document.anchors) and self._text == document.markdown

    @property
    def size(self) -> int:
        return len(self._text)

    @property
    def structure(self) -> Structure:
        return self.once("structure", lambda: Structure(self._text, self._verbatim))

    @property
    def index(self) -> "Index":
        from reader._ranking.index import Index

        return self.once("index", lambda: Index(self.structure, self._language))

    @property
    def finder(self) -> "Finder":
        from reader._views.find import Finder

        return self.once("finder", lambda: Finder(self.structure))

    def outline(self, start: int, end: int, room: int, anchored: bool = False) -> Outline:
        anchors = self.once("anchors", lambda: anchors_of(self.structure, self._anchors)) if anchored else {}
        return outline(self.structure, start, end, room if anchored else min(room, 1500), anchors)

    def describe(self, start: int, end: int) -> str:
        whole = end - start == self.size
        return f"the page's {self.size} characters" if whole else f"characters {start}-{end} of {self.size}"


class Studies:
    """The most recently used studies, within a total size. The latest is kept whatever its size."""

    def __init__(self) -> None:
        self._studies: LRUCache[str, Study] = LRUCache(_MOST_CHARS, getsizeof=_weight)
        self._lock = threading.Lock()

    def of(self, page: Page) -> Study:
        with self._lock:
            study = self._studies.get(page.digest)
            # Two pages can have the same Markdown and other anchors.
            if study is None or not study.is_of(page.document):
                study = self._studies[page.digest] = Study(page.document)
            study.store_key = page.digest if page.storable else ""
            return study


def _weight(study: Study) -> int:
    return min(max(study.size, _LEAST_CHARS), _MOST_CHARS)
