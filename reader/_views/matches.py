"""The view for `find`: each match in its context."""

import re
from dataclasses import replace

from reader._markdown.blocks import Structure
from reader._markdown.inline import Span
from reader._options import ReadOptions
from reader._result import Excerpt, Result, one_line
from reader._views.budget import Build
from reader._views.find import Found, fold, spellings
from reader._views.page_index import PageIndex
from reader._views.sections import ELSEWHERE, label

_SPACE = re.compile(r"\s")
_WORD_REACH = 24
_MOST_NAMED = 8


def matches_view(page_index: PageIndex, base: Result, found: Found, options: ReadOptions, dropped: str) -> Build:
    base = replace(base, view="matches")
    if found.in_link_targets:
        base = base.noting("Text that stands only in the targets of links was matched there.")
    if not found.complete:
        base = base.noting("The search stopped early, so there may be more matches. Use a longer text or a section.")
    if found.missing:
        base = base.noting(*_explain_misses(page_index, base, found, options.match, dropped))
    if not found.spans:
        return lambda room: replace(base, outline=page_index.outline(base.offset, base.end, room).headings)
    capped = found.spans[: options.max_matches or None]

    def build(room: int) -> Result:
        content, count = _write(
            page_index, capped, (base.offset, base.end), options.context_chars, room, found.in_link_targets
        )
        shown = tuple(Excerpt(page_index.structure.part_at(start).path(), start, end) for start, end in capped[:count])
        result = replace(base, content=content, matches=shown, hidden=len(found.spans) - count)
        if not result.hidden:
            return result
        note = f"Not shown: {result.hidden} more. Repeat the call at the next offset."
        return replace(result, next_offset=found.spans[count][0]).noting(note)

    return build


def _write(
    page_index: PageIndex, spans: list[Span], scope: Span, context: int, room: int, targets: bool
) -> tuple[str, int]:
    """The text of as many matches as fit, which is at least one, and their number. Contexts that overlap merge."""
    structure, pieces = page_index.structure, list[str]()
    context = min(context, max(room // 2 - 60, 0))
    count, used, reached, closing = 0, 0, -1, ""

    def text(start: int, end: int) -> str:
        return structure.text[start:end] if targets else page_index.finder.unlinked(start, end)

    for span in spans:
        # Text from before the match's heading would stand under a label that is not its own.
        earliest = max(scope[0], structure.part_at(span[0]).start)
        start, end = _window(structure.text, span, (earliest, scope[1]), context)
        end = max(end, reached)
        if start <= reached:
            piece = text(reached, end)
        else:
            lead = f"{closing}\n\n" if pieces else ""
            lines = label(structure, span[0]), _fence(structure, start), text(start, end).lstrip("\n")
            piece = lead + "\n".join(filter(None, lines))
        next_closing = f"\n{fence}" if (fence := _fence(structure, end)) else ""
        if used + len(piece) + len(next_closing) > room:
            break
        pieces.append(piece)
        count, used, reached, closing = count + 1, used + len(piece), end, next_closing
    return ("".join(pieces).rstrip() + closing, count) if count else (text(*spans[0])[:room], 1)


def _fence(structure: Structure, offset: int) -> str:
    """The fence that a cut at `offset` would leave unpaired."""
    block = structure.block_at(offset)
    if not block or not (fence := block.fence):
        return ""
    first, last = structure.text.find(fence, block.start), structure.text.rfind(fence, block.start, block.end)
    return " " * block.indent + fence if first < offset <= (last if last > first else block.end) else ""


def _window(text: str, span: Span, scope: Span, context: int) -> Span:
    """The match with its context, which starts and ends between words."""
    start, end = max(scope[0], span[0] - context), max(span[1], min(scope[1], span[1] + context))
    if start > scope[0] and (space := _SPACE.search(text, start - 1, min(span[0], start + _WORD_REACH))):
        start = space.end()
    if end < scope[1] and (last := text.rfind(" ", max(span[1], end - _WORD_REACH), end + 1)) >= 0:
        end = last
    return start, end


def _explain_misses(page_index: PageIndex, base: Result, found: Found, mode: str, dropped: str) -> list[str]:
    missing = found.missing
    named = ", ".join(repr(one_line(string, 60)) for string in missing[:_MOST_NAMED])
    if len(missing) > _MOST_NAMED:
        named += ", …"
    manner = {"exact": "with this case", "ignore_case": "in any case", "fuzzy": "even approximately"}[mode]
    notes = [f"No match for {named}, {manner}, in {page_index.describe(base.offset, base.end)}."]
    exact = mode == "exact"
    left_out = fold(" ".join(dropped.split()), exact)
    if base.end - base.offset < base.total_chars and page_index.finder.find(missing, mode, 0, base.total_chars).spans:
        notes.append(ELSEWHERE)
    elif any(spelling in left_out for string in missing for spelling in spellings(" ".join(string.split()), exact)):
        notes.append("It does stand in a part that extraction left out, such as a menu: read with whole_page.")
    elif mode != "fuzzy" and not found.spans:
        notes.append("Try match=fuzzy, or a query.")
    return notes
