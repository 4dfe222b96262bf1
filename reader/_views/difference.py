"""The views for `diff` and `compare`, and what a refresh says of its changes."""

from dataclasses import replace

from reader._errors import SectionNotFound, UsageError
from reader._markdown.breaks import text_break
from reader._options import ReadOptions
from reader._page import Page
from reader._result import Result, one_line
from reader._views.budget import Build
from reader._views.changes import Comparison, Side
from reader._views.page_index import PageIndex
from reader._views.sections import Scope, choose_scope
from reader._views.versions import editions_of

_MOST_CHANGES = 40
_UNCHANGED = "The page has not changed since the cached copy."


def with_changes(base: Result, page: Page, page_index: PageIndex) -> Result:
    """`base`, saying what the refresh changed."""
    assert page.previous
    if page.previous.markdown == page.document.markdown:
        return replace(base, changed=False).noting(_UNCHANGED)
    old, new = PageIndex(page.previous), page_index
    comparison = Comparison(Side(old.structure, 0, old.size), Side(new.structure, 0, new.size))
    return _listing(base, comparison, changed=True).noting(_since_the_cached_copy(comparison))


def diff_view(base: Result, page: Page, page_index: PageIndex, options: ReadOptions) -> Build:
    assert page.previous
    if page.previous.markdown == page.document.markdown:
        return _paged(replace(base, changed=False).noting(_UNCHANGED), "", options.offset)
    base, old, new = _sides(base, (PageIndex(page.previous), page_index), page.fragment, options)
    comparison = Comparison(old, new)
    if base.section and not comparison.changes:
        note = "The page has changed since the cached copy, but not in this section."
    else:
        note = _since_the_cached_copy(comparison)
    base = _listing(base, comparison, changed=True)
    return _paged(base if options.offset else base.noting(note), comparison.difference(), options.offset)


def compare_view(base: Result, page: Page, page_indexes: tuple[PageIndex, PageIndex], options: ReadOptions) -> Build:
    other = page.compared
    assert other
    theirs = (note for note in (*other.notes, *other.document.notes) if note not in base.notes)
    base = replace(
        base.noting(*(f"Of the other page: {note}" for note in theirs)),
        compared_url=other.final_url,
        partial=page.partial or other.partial,
        stale=page.stale or other.stale,
    )
    base, old, new = _sides(base, page_indexes, page.fragment or other.fragment, options)
    old_edition, new_edition = editions_of(page.final_url, other.final_url)
    comparison = Comparison(old._replace(edition=old_edition), new._replace(edition=new_edition))
    base = _listing(base, comparison, changed=bool(comparison.changes))
    if page.final_url == other.final_url:
        base = base.noting("Both addresses lead to the same page.")
    elif not comparison.changes:
        base = base.noting("The two say the same, but for the versions in links, and sections' numbers and order.")
    elif len(comparison.changes) > 1 and not options.offset:
        base = base.noting(f"They differ in: {comparison.named_changes()}.")
    return _paged(base, comparison.difference(), options.offset)


def _sides(
    base: Result, page_indexes: tuple[PageIndex, PageIndex], fragment: str, options: ReadOptions
) -> tuple[Result, Side, Side]:
    """The stretches to compare. A section that only one of the two has is compared with nothing."""
    scopes: list[Scope | SectionNotFound] = []
    for page_index in page_indexes:
        try:
            scopes.append(choose_scope(page_index, options.section, fragment, offset=0))
        except SectionNotFound as miss:
            scopes.append(miss)
    found = [scope for scope in scopes if isinstance(scope, Scope)]
    if not found:
        assert isinstance(scopes[0], SectionNotFound)
        raise scopes[0]
    named = max(found, key=lambda scope: bool(scope.path))
    sides = []
    for page_index, scope, which in zip(page_indexes, scopes, ("earlier", "later"), strict=True):
        if isinstance(scope, Scope) and bool(scope.path) == bool(named.path):
            sides.append(Side(page_index.structure, scope.start, scope.end))
        else:
            sides.append(Side(page_index.structure, 0, 0))
            base = base.noting(f"The {which} page has no section {one_line(named.path[-1], 80)!r}.")
    return replace(base, section=named.path).noting(*named.notes), sides[0], sides[1]


def _listing(base: Result, comparison: Comparison, changed: bool) -> Result:
    return replace(base, changed=changed, changes=comparison.changes[:_MOST_CHANGES])


def _since_the_cached_copy(comparison: Comparison) -> str:
    if not comparison.changes:
        return "The page has changed since the cached copy, but only in the order or spacing of its sections."
    named = comparison.named_changes()
    return f"The page has changed since the cached copy{f', in: {named}' if named else ''}."


def _paged(base: Result, difference: str, start: int) -> Build:
    """Offsets count characters of the difference."""
    if start > len(difference):
        raise UsageError(f"The offset {start} is past the end of the difference, of {len(difference)} characters.")

    def build(room: int) -> Result:
        end = len(difference)
        if end - start > room:
            end = text_break(difference, start + max(room // 2, 1), start + room)
        rest = len(difference) - end
        shown = replace(base, view="diff", content=difference[start:end], offset=start, end=end)
        return replace(shown, hidden=rest, next_offset=end if rest else None)

    return build
