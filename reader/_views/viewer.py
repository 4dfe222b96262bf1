"""Chooses the view that the options ask for, and fits it to the budget."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from reader._errors import ReaderError, UsageError
from reader._markdown.blocks import Structure
from reader._markdown.breaks import text_break
from reader._markdown.inline import without_tags
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result
from reader._views.budget import UNBOUNDED, Budget, Build
from reader._views.page_index import PageIndex, PageIndexCache
from reader._views.sections import choose_scope
from reader._views.slices import slice_end

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder
    from reader._views.changes import Comparison

_MOST_CHANGES = 40


class Evidence(NamedTuple):
    page: Page
    section: tuple[str, ...]
    offset: int
    text: str
    score: float


class _PageInView(NamedTuple):
    """A page, and the result that its view starts from, whose `offset` and `end` bound the stretch in view."""

    page: Page
    page_index: PageIndex
    base: Result


class Viewer:
    """Safe to share between threads."""

    def __init__(self, embedder: "Embedder | None" = None) -> None:
        self._embedder = embedder
        self._page_indexes = PageIndexCache()

    def show(self, page: Page, options: ReadOptions) -> Result:
        """Raises `SectionNotFound` or `UsageError`."""
        (outcome,) = self.show_together([page], options)
        if isinstance(outcome, ReaderError):
            raise outcome
        return outcome

    def show_together(
        self, pages: Sequence[Page], options: ReadOptions, reserved_bytes: int = 0
    ) -> list[Result | ReaderError]:
        """One outcome for each page, under one budget: `max_chars` of content, or the bytes of a tool result."""
        check_view(options)
        budget = Budget(options, reserved_bytes)
        outcomes: dict[int, Result | ReaderError] = {}
        in_view: dict[int, _PageInView] = {}
        for position, page in enumerate(pages):
            try:
                in_view[position] = self._page_in_view(page, options)
            except ReaderError as error:
                error.url = page.url
                if budget.in_bytes and budget.cost(error) > budget.total // len(pages):
                    error.message = error.message.partition(". ")[0] + ". Read this page alone to learn more."
                outcomes[position] = error
        # An error that is still longer than its share is cut short when it is written.
        allowed = budget.total - sum(min(budget.cost(error), budget.total // len(pages)) for error in outcomes.values())
        if in_view and _query(options):
            results = budget.fit_all(self._passages(list(in_view.values()), options), allowed)
        else:
            results = _share(budget, [_view(viewed, options) for viewed in in_view.values()], allowed)
        outcomes.update(zip(in_view, results, strict=True))
        return [outcomes[position] for position in range(len(pages))]

    def best_passages(self, pages: Sequence[Page], query: str, max_chars: int) -> list[Evidence]:
        """The best passages of all the pages, best first, without near-duplicates. 0 lifts the bound on their text."""
        from reader._views.query import QueryView

        if not pages:
            return []
        page_indexes = [self._page_indexes.of(page) for page in pages]
        search = QueryView([(page_index, 0, page_index.size) for page_index in page_indexes], query, self._embedder)
        passages = sorted(search.choose(max_chars or UNBOUNDED, 0).passages, key=lambda passage: -passage.score)
        return [Evidence(pages[p.page], p.path, p.offset, p.text, p.score) for p in passages]

    def _page_in_view(self, page: Page, options: ReadOptions) -> _PageInView:
        document, page_index = page.document, self._page_indexes.of(page)
        scope = choose_scope(page, lambda: page_index.structure, options)
        base = Result(
            url=page.url,
            final_url=page.final_url,
            status=page.status,
            title=document.title,
            offset=max(scope.start, options.offset),
            end=scope.end,
            total_chars=len(document.markdown),
            cached=page.cached,
            partial=page.partial,
            stale=page.stale,
            age=max(0, int(time.time() - page.fetched_at)) if page.cached else 0,
            author=document.author,
            published=document.published,
            site=document.site,
            language=document.language,
            word_count=document.word_count,
            source=document.source,
            cost_usd=None if page.cached else document.cost_usd,
            notes=(*page.notes, *scope.notes, *document.notes),
            section=scope.path,
            links=document.links if options.list_links else None,
        )
        if page.previous is not None and not options.diff:
            base = _with_changes(base, _comparison(page, page_index))
        return _PageInView(page, page_index, base)

    def _passages(self, in_view: list[_PageInView], options: ReadOptions) -> Callable[[int], list[Result]]:
        from reader._views.query import QueryView

        stretches = [(page_index, base.offset, base.end) for _, page_index, base in in_view]
        search = QueryView(stretches, _query(options), self._embedder)
        bases = [base.noting(*search.explain(at, page.document.dropped)) for at, (page, _, base) in enumerate(in_view)]
        return lambda room: [
            _formatted(result, options, viewed.page.document.verbatim)
            for result, viewed in zip(search.build(bases, room, options.max_matches * len(bases)), in_view, strict=True)
        ]


def check_view(options: ReadOptions) -> None:
    """Raises `UsageError` if the options ask for two views at once."""
    asked = {"query": _query(options), "find": _strings(options), "outline": options.outline, "diff": options.diff}
    if len(names := [name for name, value in asked.items() if value]) > 1:
        raise UsageError(f"The options {' and '.join(names)} are different views. Ask for one at a time.")


def _query(options: ReadOptions) -> str:
    return (options.query or "").strip()


def _strings(options: ReadOptions) -> list[str]:
    # Models fill unused arguments with blanks.
    return [string for string in dict.fromkeys(options.find) if string.strip()]


def _share(budget: Budget, builds: list[Build], allowed: int) -> list[Result]:
    """An equal share for each, smallest first, with what one leaves passed on to the others."""
    results = [budget.fit(build, allowed) for build in builds]
    costs = [budget.cost(result) for result in results] if len(builds) > 1 else []
    for served, position in enumerate(sorted(range(len(costs)), key=costs.__getitem__)):
        share = allowed // (len(builds) - served)
        if costs[position] > share:
            results[position] = budget.fit(builds[position], share)
        allowed -= budget.cost(results[position])
    return results


def _view(viewed: _PageInView, options: ReadOptions) -> Build:
    page, page_index, base = viewed
    verbatim = page.document.verbatim
    if options.diff:
        build, verbatim = _difference(viewed, options), True
    elif options.outline:
        # As plain text, an outline needs its marks to show its levels.
        verbatim = options.format == "text"
        build = _outline(page_index, base, verbatim)
    elif strings := _strings(options):
        from reader._views.matches import matches_view

        found = page_index.finder.find(strings, options.match, base.offset, base.end)
        build = matches_view(page_index, base, found, options, page.document.dropped)
        # Rendering would hide a match in a link's target.
        verbatim = verbatim or found.in_link_targets
    else:
        return _slice(viewed, options)
    return lambda room: _formatted(build(room), options, verbatim)


def _slice(viewed: _PageInView, options: ReadOptions) -> Build:
    page, page_index, base = viewed
    text, start, head = page.document.markdown, base.offset, ""
    block = page_index.structure.block_at(start) if start else None
    if block and block.kind in ("code", "table") and start > block.start:
        head = page_index.structure.head(block)
        if block.kind == "code":
            base = base.noting(f"This slice starts inside a code block, which opens at offset {block.start}.")
        else:
            header = head.partition("\n")[0].strip()[:300] or f"at offset {block.start}"
            base = base.noting(f"This slice starts inside a table, whose header is: {header}")
        head = head if block.start + len(head) <= start else ""

    def build(room: int) -> Result:
        end = base.end if base.end - start <= room else slice_end(page_index.structure, start, base.end, room)
        result = replace(base, content=text[start:end], end=end, next_offset=end if end < base.end else None)
        if end < base.end and not options.offset:
            result = replace(result, outline=page_index.outline(end, base.end, max(room // 8, min(room, 400))).headings)
        return _formatted(result, options, page.document.verbatim, head if len(head) <= room else "")

    return build


def _outline(page_index: PageIndex, base: Result, verbatim: bool) -> Build:
    base = replace(base, view="outline")
    if not page_index.structure.complete:
        last = page_index.structure.blocks[-1].start
        base = base.noting(f"The page has so many blocks that headings past offset {last} are not listed.")

    def build(room: int) -> Result:
        headings, hidden, next_offset = page_index.outline(base.offset, base.end, room, anchored=True)
        lines = "\n".join(heading.line() for heading in headings)
        content = lines if verbatim else without_tags(lines)
        result = replace(base, content=content, outline=headings, hidden=hidden, next_offset=next_offset)
        if hidden:
            return result.noting(f"{hidden} more headings do not fit. Outline one section, or raise max_chars.")
        return result if headings else result.noting("There are no headings here. Use query, find or offset.")

    return build


def _comparison(page: Page, page_index: PageIndex) -> "Comparison | None":
    """What a refresh changed, if anything."""
    if page.previous is None or page.previous.markdown == page.document.markdown:
        return None
    from reader._views.changes import Comparison

    return Comparison(Structure(page.previous.markdown, page.previous.verbatim), page_index.structure)


def _with_changes(base: Result, comparison: "Comparison | None") -> Result:
    if comparison is None:
        return replace(base, changed=False).noting("The page has not changed since the cached copy.")
    return replace(base, changed=True, changes=comparison.changes[:_MOST_CHANGES]).noting(comparison.summary())


def _difference(viewed: _PageInView, options: ReadOptions) -> Build:
    page, page_index, base = viewed
    if page.previous is None:
        base = base.noting("There was no cached copy to compare with, so this is the page itself.")
        return _slice(_PageInView(page, page_index, base), replace(options, format="markdown"))
    comparison = _comparison(page, page_index)
    base = _with_changes(replace(base, view="diff", offset=0, end=base.total_chars, section=()), comparison)
    difference = comparison.difference() if comparison else ""

    def build(room: int) -> Result:
        if len(difference) <= room:
            return replace(base, content=difference)
        end = text_break(difference, room // 2, room)
        note = (
            f"Only {end} of the difference's {len(difference)} characters fit. Read the changed sections for the rest."
        )
        return replace(base, content=difference[:end]).noting(note)

    return build


def _formatted(result: Result, options: ReadOptions, verbatim: bool, head: str = "") -> Result:
    if options.format not in ("text", "html") or not result.content:
        return result

    from reader._markdown import conversion

    return replace(result, content=conversion.convert(head, result.content, options.format, verbatim))
