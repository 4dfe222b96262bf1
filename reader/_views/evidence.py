"""The best passages of several pages as one body of text, for research and summaries to quote."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from reader._page import Page
from reader._ranking.bm25 import SearchRange
from reader._ranking.strength import relevant
from reader._views.page_index import PageIndex
from reader._views.passages import choose
from reader._views.question import Question

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder


class Quote(NamedTuple):
    pages: tuple[Page, ...]
    """The page that is quoted, then the others that say the same."""
    place: str
    """Its innermost titles and its @offset, with "…" for the titles of the quote before it."""
    offset: int
    text: str


class Evidence:
    def __init__(
        self,
        pages: Sequence[Page],
        page_indexes: Sequence[PageIndex],
        query: str,
        embedder: "Embedder | None",
        exhaustive: bool,
    ) -> None:
        self._pages = pages
        self._ranges = [SearchRange(page_index.term_index, 0, page_index.size) for page_index in page_indexes]
        self._question = Question(query, page_indexes, self._ranges, embedder, pages) if pages else None
        self._exhaustive = exhaustive
        self.notes = tuple(self._question.explain_together()) if self._question else ()
        """On words that no page has, and on a weak match."""

    def quotes(self, room: int) -> list[Quote]:
        """The best section first, in about `room` characters, or fewer if the evidence ends sooner."""
        if not (question := self._question):
            return []
        hits = relevant(question.ranked) if self._exhaustive else question.hits
        choice = choose(self._ranges, [hits], question.query.marks, room, most=0, from_each_page=False, brief=True)
        return [
            Quote(tuple(self._pages[at] for at in (each.page, *each.also_in)), each.label[1:-1], each.offset, each.text)
            for each in choice.passages
        ]
