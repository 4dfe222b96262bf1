"""Chooses the view that the options ask for, and fits it to the budget."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from reader._errors import ReaderError, UsageError
from reader._markdown.blocks import Structure
from reader._markdown.inline import without_tags
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result
from reader._views.budget import UNBOUNDED, Budget, Draw
from reader._views.page_index import Studies, Study
from reader._views.sections import choose_scope
from reader._views.slices import slice_end, text_break

if TYPE_CHECKING:
    from reader._ranking.semantic import Embedder

_MOST_CHANGES = 40


class Evidence(NamedTuple):
    page: Page
    section: tuple[str, ...]
    offset: int
    text: str
    score: float


class _Subject(NamedTuple):
    """A page, and the result that its view starts from, whose `offset` and `end` bound the stretch in view."""

    page: Page
    study: Study
    base: Result


class Viewer:
    """Safe to share between threads."""

    def __init__(self, embedder: "Embedder | None" = None) -> None:
        self._embedder = embedder
        self._studies = Studies()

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
        subjects: dict[int, _Subject] = {}
        for position, page in enumerate(pages):
            try:
                subjects[position] = self._subject(page, options)
            except ReaderError as error:
                error.url = page.url
                if budget.in_bytes and budget.cost(error) > budget.total // len(pages):
                    error.message = error.message.partition(". ")[0] + ". Read this page alone to learn more."
                outcomes[position] = error
        # An error that is still longer than its share is cut short when it is written.
        allowed = budget.total - sum(min(budget.cost(error), budget.total // len(pages)) for error in outcomes.values())
        if subjects and _query(options):
            results = budget.fit_all(self._passages(list(subjects.values()), options), allowed)
        else:
            results = _share(budget, [_view(subject, options) for subject in subjects.values()], allowed)
        outcomes.update(zip(subjects, results, strict=True))
        return [outcomes[position] for position in range(len(pages))]

    def best_passages(self, pages: Sequence[Page], query: str, max_chars: int) -> list[Evidence]:
        """The best passages of all the pages, best first, without near-duplicates. 0 lifts the bound on their text."""
        from reader._views.search import Search

        if not pages:
            return []
        studies = [self._studies.of(page) for page in pages]
        search = Search([(study, 0, study.size) for study in studies], query, self._embedder)
        passages = sorted(search.choose(max_chars or UNBOUNDED, 0).passages, key=lambda passage: -passage.score)
        return [Evidence(pages[p.page], p.path, p.offset, p.text, p.score) for p in passages]

    def _subject(self, page: Page, options: ReadOptions) -> _Subject:
        document, study = page.document, self._studies.of(page)
        scope = choose_scope(page, lambda: study.structure, options)
        base = Result(
            url=page.url,
            final_url=page.final_url,
            status=page.status,
            title=document.title,
            offset=max(scope.start, options.offset),
            end=scope.end,
            total_chars=len(document.markdown),
            cached=page.cached,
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
        return _Subject(page, study, base if options.diff else _with_changes(base, page, study)[0])

    def _passages(self, subjects: list[_Subject], options: ReadOptions) -> Callable[[int], list[Result]]:
        from reader._views.search import Search

        stretches = [(study, base.offset, base.end) for _, study, base in subjects]
        search = Search(stretches, _query(options), self._embedder)
        bases = [base.noting(*search.explain(at, page.document.dropped)) for at, (page, _, base) in enumerate(subjects)]
        return lambda room: [
            _formatted(result, options, subject.page.document.verbatim)
            for result, subject in zip(
                search.draw(bases, room, options.max_matches * len(bases)), subjects, strict=True
            )
        ]


def check_view(options: ReadOptions) -> None:
    """Raises `UsageError` if the options ask for two views at once."""
    asked = {"query": _query(options), "find": _needles(options), "outline": options.outline, "diff": options.diff}
    if len(names := [name for name, value in asked.items() if value]) > 1:
        raise UsageError(f"The options {' and '.join(names)} are different views. Ask for one at a time.")


def _query(options: ReadOptions) -> str:
    return (options.query or "").strip()


def _needles(options: ReadOptions) -> list[str]:
    # Models fill unused arguments with blanks.
    return [needle for needle in dict.fromkeys(options.find) if needle.strip()]


def _share(budget: Budget, draws: list[Draw], allowed: int) -> list[Result]:
    """An equal share for each, smallest first, with what one leaves passed on to the others."""
    results = [budget.fit(draw, allowed) for draw in draws]
    costs = [budget.cost(result) for result in results] if len(draws) > 1 else []
    for served, position in enumerate(sorted(range(len(costs)), key=costs.__getitem__)):
        share = allowed // (len(draws) - served)
        if costs[position] > share:
            results[position] = budget.fit(draws[position], share)
        allowed -= budget.cost(results[position])
    return results


def _view(subject: _Subject, options: ReadOptions) -> Draw:
    page, study, base = subject
    verbatim = page.document.verbatim
    if options.diff:
        draw, verbatim = _difference(subject, options), True
    elif options.outline:
        # As plain text, an outline needs its marks to show its levels.
        verbatim = options.format == "text"
        draw = _outline(study, base, verbatim)
    elif needles := _needles(options):
        from reader._views.matches import matches_view

        found = study.finder.find(needles, options.match, base.offset, base.end)
        draw = matches_view(study, base, found, options, page.document.dropped)
        # Rendering would hide a match in a link's target.
        verbatim = verbatim or found.in_link_targets
    else:
        return _slice(subject, options)
    return lambda room: _formatted(draw(room), options, verbatim)


def _slice(subject: _Subject, options: ReadOptions) -> Draw:
    page, study, base = subject
    text, start, head = page.document.markdown, base.offset, ""
    block = study.structure.block_at(start) if start else None
    if block and block.kind in ("code", "table") and start > block.start:
        head = study.structure.head(block)
        if block.kind == "code":
            base = base.noting(f"This slice starts inside a code block, which opens at offset {block.start}.")
        else:
            header = head.partition("\n")[0].strip()[:300] or f"at offset {block.start}"
            base = base.noting(f"This slice starts inside a table, whose header is: {header}")
        head = head if block.start + len(head) <= start else ""

    def draw(room: int) -> Result:
        end = base.end if base.end - start <= room else slice_end(study.structure, start, base.end, room)
        result = replace(base, content=text[start:end], end=end, next_offset=end if end < base.end else None)
        if end < base.end and not options.offset:
            result = replace(result, outline=study.outline(end, base.end, max(room // 8, min(room, 400))).headings)
        return _formatted(result, options, page.document.verbatim, head if len(head) <= room else "")

    return draw


def _outline(study: Study, base: Result, verbatim: bool) -> Draw:
    base = replace(base, view="outline")
    if not study.structure.complete:
        base = base.noting(
            f"The page has so many blocks that headings past offset {study.structure.blocks[-1].start} are not listed."
        )

    def draw(room: int) -> Result:
        headings, hidden, next_offset = study.outline(base.offset, base.end, room, anchored=True)
        lines = "\n".join(heading.line() for heading in headings)
        content = lines if verbatim else without_tags(lines)
        result = replace(base, content=content, outline=headings, hidden=hidden, next_offset=next_offset)
        if hidden:
            return result.noting(f"{hidden} more headings do not fit. Outline one section, or raise max_chars.")
        return result if headings else result.noting("There are no headings here. Use query, find or offset.")

    return draw


def _with_changes(base: Result, page: Page, study: Study) -> tuple[Result, Callable[[], str]]:
    """`base`, saying what a refresh changed, and a way to get the difference."""
    if page.previous is None:
        return base, str
    if page.previous.markdown == page.document.markdown:
        return replace(base, changed=False).noting("The page has not changed since the cached copy."), str
    from reader._views.changes import Comparison

    comparison = Comparison(Structure(page.previous.markdown, page.previous.verbatim), study.structure)
    base = replace(base, changed=True, changes=comparison.changes[:_MOST_CHANGES])
    return base.noting(comparison.summary()), comparison.difference


def _difference(subject: _Subject, options: ReadOptions) -> Draw:
    page, study, base = subject
    if page.previous is None:
        base = base.noting("There was no cached copy to compare with, so this is the page itself.")
        return _slice(_Subject(page, study, base), replace(options, format="markdown"))
    base, compute = _with_changes(replace(base, view="diff", offset=0, end=base.total_chars, section=()), page, study)
    difference = compute()

    def draw(room: int) -> Result:
        if len(difference) <= room:
            return replace(base, content=difference)
        end = text_break(difference, room // 2, room)
        note = (
            f"Only {end} of the difference's {len(difference)} characters fit. Read the changed sections for the rest."
        )
        return replace(base, content=difference[:end]).noting(note)

    return draw


def _formatted(result: Result, options: ReadOptions, verbatim: bool, head: str = "") -> Result:
    if options.format not in ("text", "html") or not result.content:
        return result

    from reader._markdown import conversion

    return replace(result, content=conversion.convert(head, result.content, options.format, verbatim))
