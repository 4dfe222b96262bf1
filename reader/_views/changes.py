"""How two documents differ: in which sections, and line by line."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from reader._markdown.blocks import Part, Structure
from reader._markdown.inline import with_only_images
from reader._markdown.titles import without_numbering, without_parameters
from reader._result import Change, one_line
from reader._views.versions import Edition

_MOST_NAMED = 8
_MOST_COMPARISONS = 2_000_000_000
"""Lines times edits. Past this, a section is shown as replaced whole."""
_MOST_LINES = 400_000
"""In one section. The rest is compared as a whole."""
_CONTEXT_LINES, _CONTEXT_CHARS = 2, 200


class Side(NamedTuple):
    """A stretch of one of the two documents."""

    structure: Structure
    start: int
    end: int
    edition: Edition | None = None
    """Set if the two have different addresses, so that links and headings differ for no other reason."""


class _Section:
    """A heading's own text, up to the next heading of any level."""

    def __init__(self, side: Side, part: Part, start: int, end: int) -> None:
        self.part, self._side, self._start = part, side, start
        self.text = side.structure.text[start:end].rstrip()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n", _MOST_LINES)

    @cached_property
    def compared_lines(self) -> list[str]:
        if not (edition := self._side.edition):
            return self.lines
        lines = [edition.neutral(line) if self._has_links(at) else line for at, line in enumerate(self.lines)]
        if self.part.parent and self._start == self.part.start:
            lines[0] = without_numbering(lines[0].lstrip("# ").replace("\xa0", " "))
        return lines

    def brief_line(self, number: int) -> str:
        line = self.lines[number]
        return with_only_images(line) if self._side.edition and self._has_links(number) else line

    def place(self, number: int) -> str:
        """The section or API entry in which a line stands."""
        offset = self._line_starts[min(number, len(self.lines) - 1)]
        path = self._side.structure.part_at(offset).path()
        return _name(path) if path else f"line {self._side.structure.line_number(offset)}"

    def _has_links(self, number: int) -> bool:
        block = "](" in self.lines[number] and self._side.structure.block_at(self._line_starts[number])
        return bool(block and block.kind not in ("code", "verbatim"))

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=self._start))


class Comparison:
    def __init__(self, old: Side, new: Side) -> None:
        old_sections, new_sections = _sections(old), _sections(new)
        self._is_one_section = len(new_sections) == 1
        pairs = _paired(old_sections, new_sections, loosely=bool(new.edition))
        self._pairs = [(before, after) for before, after in pairs if _differ(before, after)]
        self.changes = tuple(_change(before, after) for before, after in self._pairs)

    def named_changes(self) -> str:
        """The changed sections, for a sentence. Empty if there is none to name."""
        if self.changes == (Change((), "changed"),) and self._is_one_section:
            return ""
        named = [f"{_name(change.section)} ({change.change})" for change in self.changes[:_MOST_NAMED]]
        if len(self.changes) > len(named):
            named.append(f"and {len(self.changes) - len(named)} more")
        return "; ".join(named)

    def difference(self) -> str:
        """Hunks as in a unified diff, each headed by its section."""
        line_count = sum(len(section.lines) for pair in self._pairs for section in pair if section)
        most_edits = _MOST_COMPARISONS // (line_count or 1)
        lines: list[str] = []
        for old, new in self._pairs:
            if old and new:
                lines += _hunks(old, new, most_edits)
            elif section := old or new:
                lines.append(f"@@ {section.place(0)} @@")
                lines += [("+" if new else "-") + section.brief_line(at) for at in range(len(section.lines))]
        return "\n".join(lines)


_Pair = tuple[_Section | None, _Section | None]


def _sections(side: Side) -> list[_Section]:
    structure, start, end, _ = side
    if start == end:
        return []
    headings = [part for part in structure.parts if not part.is_definition and start < part.start < end]
    starts = [start, *(part.start for part in headings), end]
    parts = [structure.part_at(start), *headings]
    sections = (_Section(side, part, starts[at], starts[at + 1]) for at, part in enumerate(parts))
    return [section for section in sections if section.text]


def _paired(old: Sequence[_Section], new: Sequence[_Section], loosely: bool) -> list[_Pair]:
    """Each new section with its old one, if any. A removed section stands after the one that it followed."""
    old_at = {key: at for at, key in enumerate(_keys(old, loosely))}
    partners = {at: old_at[key] for at, key in enumerate(_keys(new, loosely)) if key in old_at}
    if loosely:
        taken = set(partners.values())
        moved = {title: at for title, at in _unique_titles(old).items() if at not in taken}
        partners = {at: moved[title] for title, at in _unique_titles(new).items() if title in moved} | partners
        if old and new and 0 not in partners and 0 not in partners.values():
            partners[0] = 0
    places = sorted((old_place, new_place) for new_place, old_place in partners.items())
    ordered: list[tuple[int, _Pair]] = [
        (at, (old[partners[at]] if at in partners else None, section)) for at, section in enumerate(new)
    ]
    for at in sorted(set(range(len(old))) - set(partners.values())):
        earlier = bisect_left(places, (at,))
        ordered.append((places[earlier - 1][1] if earlier else -1, (old[at], None)))
    return [pair for _, pair in sorted(ordered, key=lambda entry: entry[0])]


def _keys(sections: Sequence[_Section], loosely: bool) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each section's path, and how many had it before. A loose path is without the page's title."""
    seen = Counter[tuple[str, ...]]()
    has_title = sum(section.part.level == 1 for section in sections) <= 1
    for section in sections:
        path = section.part.path()
        if loosely:
            path = tuple(_loose_title(part) for part in section.part.lineage() if part.level > 1 or not has_title)
        yield path, seen[path]
        seen[path] += 1


def _unique_titles(sections: Sequence[_Section]) -> dict[str, int]:
    titles = [_loose_title(section.part) for section in sections]
    counts = Counter(titles)
    return {title: at for at, title in enumerate(titles) if counts[title] == 1}


def _loose_title(part: Part) -> str:
    """A section is the same one when only its number or its parameters differ."""
    return without_parameters(without_numbering(part.title)).casefold()


def _differ(old: _Section | None, new: _Section | None) -> bool:
    return not old or not new or (old.text != new.text and old.compared_lines != new.compared_lines)


def _change(old: _Section | None, new: _Section | None) -> Change:
    if new:
        return Change(new.part.path(), "changed" if old else "added")
    assert old
    return Change(old.part.path(), "removed")


def _name(path: tuple[str, ...]) -> str:
    return " > ".join(one_line(title, 50) for title in path[-2:]) or "the start of the page"


def _steps(old: list[str], new: list[str], most_edits: int) -> list[tuple[str, int, int, int, int]]:
    # difflib is cubic at worst. Here time grows with lines times edits, and the edits are capped.
    from rapidfuzz.distance import Levenshtein

    before, after = list(map(hash, old)), list(map(hash, new))
    edits = Levenshtein.distance(before, after, score_cutoff=most_edits, score_hint=1)
    if edits > most_edits:
        return [("replace", 0, len(old), 0, len(new))]
    steps: list[tuple[str, int, int, int, int]] = []
    for step, old_start, old_end, new_start, new_end in Levenshtein.opcodes(before, after, score_hint=edits).as_list():
        # Edits in a row are one, so that all its removed lines come before the added ones.
        if steps and "equal" not in (step, steps[-1][0]):
            _, old_start, _, new_start, _ = steps.pop()
        steps.append((step, old_start, old_end, new_start, new_end))
    return steps


def _hunks(old: _Section, new: _Section, most_edits: int) -> Iterator[str]:
    steps = _steps(old.compared_lines, new.compared_lines, most_edits)
    if steps[0][0] != "equal":
        yield f"@@ {new.place(0)} @@"
    for position, (step, old_start, old_end, new_start, new_end) in enumerate(steps):
        if step != "equal":
            yield from _replaced(old, range(old_start, old_end), new, range(new_start, new_end))
            continue
        same = range(new_start, new_end)
        trailing = same[: _CONTEXT_LINES if position else 0]
        leading = same[len(trailing) :][-_CONTEXT_LINES:] if position < len(steps) - 1 else range(0)
        yield from (f" {new.brief_line(at)[:_CONTEXT_CHARS]}" for at in trailing)
        if leading and (not position or len(trailing) + len(leading) < len(same)):
            yield f"@@ {new.place(new_end) if new.part.parent else new.place(leading[0])} @@"
        yield from (f" {new.brief_line(at)[:_CONTEXT_CHARS]}" for at in leading)


def _replaced(old: _Section, removed: range, new: _Section, added: range) -> Iterator[str]:
    """A line keeps its links' targets if it would otherwise look unchanged."""
    alike = set(map(old.brief_line, removed)) & set(map(new.brief_line, added))
    for sign, section, numbers in (("-", old, removed), ("+", new, added)):
        for at in numbers:
            brief = section.brief_line(at)
            yield sign + (section.lines[at] if brief in alike else brief)
