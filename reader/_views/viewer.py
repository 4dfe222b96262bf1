"""Chooses the view that the options ask for, and fits it to the budget."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from reader._errors import ReaderError
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result
from reader._views.asked import check_view, filled, questions_of
from reader._views.budget import Budget, Build
from reader._views.formats import formatted
from reader._views.outline_view import outline_view
from reader._views.page_index import PageIndex, PageIndexCache
from reader._views.sections import Scope, choose_scope, signature_notes
from reader._views.slices import slice_view

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder
    from reader._views.evidence import Evidence


class _PageInView(NamedTuple):
    """A page, and the result that its view starts from, whose `offset` and `end` bound the stretch in view."""

    page: Page
    page_index: PageIndex
    base: Result
    scope: Scope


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
        builds, questions = list[Build](), questions_of(options)
        for position, page in enumerate(pages):
            try:
                viewed = self._page_in_view(page, options)
                if not questions:
                    builds.append(self._view(viewed, options))
                in_view[position] = viewed
            except ReaderError as error:
                error.url = page.url
                if budget.in_bytes and budget.cost(error) > budget.total // len(pages):
                    error.message = error.message.partition(". ")[0] + ". Read this page alone to learn more."
                outcomes[position] = error
        # An error that is still longer than its share is cut short when it is written.
        allowed = budget.total - sum(min(budget.cost(error), budget.total // len(pages)) for error in outcomes.values())
        if in_view and questions:
            results = budget.fit_all(self._passages(list(in_view.values()), options), allowed)
        else:
            results = _share(budget, builds, allowed)
        outcomes.update(zip(in_view, results, strict=True))
        return [outcomes[position] for position in range(len(pages))]

    def evidence(self, pages: Sequence[Page], query: str, exhaustive: bool = False) -> "Evidence":
        """What `pages` have to say to `query`. `exhaustive` keeps weak matches too, for a model that will sift them."""
        from reader._views.evidence import Evidence

        page_indexes = [self._page_indexes.of(page).focused_on(page.focus) for page in pages]
        return Evidence(pages, page_indexes, query, self._embedder, exhaustive)

    def _page_in_view(self, page: Page, options: ReadOptions) -> _PageInView:
        document, page_index = page.document, self._page_indexes.of(page)
        # A difference has offsets of its own, and its section may be in only one of the two pages.
        is_difference = page.compared or (options.diff and page.previous)
        scope = Scope(0, page_index.size)
        if not is_difference:
            scope = choose_scope(page_index, options.section, page.fragment, 0 if options.diff else options.offset)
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
            notes=(
                *page.notes,
                *scope.notes,
                *signature_notes(page_index, scope, document.signature_links),
                *document.notes,
            ),
            section=scope.path,
            image=document.image,
            links=document.links if options.list_links else None,
        )
        if page.previous and not is_difference:
            from reader._views.difference import with_changes

            base = with_changes(base, page, page_index)
        return _PageInView(page, page_index, base, scope)

    def _view(self, viewed: _PageInView, options: ReadOptions) -> Build:
        page, page_index, base, scope = viewed
        verbatim, stretches = page.document.verbatim, scope.overloads or [(scope.start, scope.end)]
        if page.compared:
            from reader._views.difference import compare_view

            page_indexes = page_index, self._page_indexes.of(page.compared)
            build, verbatim = compare_view(base, page, page_indexes, options), True
        elif options.diff and page.previous:
            from reader._views.difference import diff_view

            build, verbatim = diff_view(base, page, page_index, options), True
        elif options.diff:
            base = base.noting("There was no cached copy to compare with, so this is the page itself.")
            return slice_view(page_index, base, stretches, replace(options, format="markdown"))
        elif options.outline:
            # As plain text, an outline needs its marks to show its levels.
            verbatim = options.format == "text"
            build = outline_view(page_index, base, verbatim)
        elif strings := filled(options.find):
            from reader._views.matches import matches_view

            found = page_index.finder.find(strings, options.match, base.offset, base.end)
            build = matches_view(page_index, base, found, options, page.document.dropped)
            # Rendering would hide a match in a link's target.
            verbatim = verbatim or found.in_link_targets
        else:
            return slice_view(page_index, base, stretches, options)
        return lambda room: formatted(build(room), options, verbatim)

    def _passages(self, in_view: list[_PageInView], options: ReadOptions) -> Callable[[int], list[Result]]:
        from reader._views.query import QueryView

        stretches = [(page_index, base.offset, base.end) for _, page_index, base, _ in in_view]
        view = QueryView(stretches, questions_of(options), self._embedder)
        bases = [each.base.noting(*view.explain(at, each.page.document.dropped)) for at, each in enumerate(in_view)]
        return lambda room: [
            formatted(result, options, viewed.page.document.verbatim)
            for result, viewed in zip(view.build(bases, room, options.max_matches), in_view, strict=True)
        ]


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
