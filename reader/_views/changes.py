"""What a refresh changed: in which sections, and line by line."""

from collections import Counter
from collections.abc import Iterator

from reader._markdown.blocks import Structure
from reader._result import Change, one_line

_MOST_NAMED = 8
_MOST_COMPARISONS = 2_000_000_000
"""Lines times edits. Past this, a section is shown as replaced whole."""
_MOST_LINES = 400_000
"""In one section. The rest is compared as a whole."""
_CONTEXT_LINES, _CONTEXT_CHARS = 2, 200

_Key = tuple[tuple[str, ...], int]


class Comparison:
    def __init__(self, old: Structure, new: Structure) -> None:
        self._old, self._new = _sections(old), _sections(new)
        self._keys = [key for key in self._new | self._old if self._old.get(key) != self._new.get(key)]
        self.changes = tuple(
            Change(key[0], "added" if key not in self._old else "changed" if key in self._new else "removed")
            for key in self._keys
        )

    def summary(self) -> str:
        if not self.changes:
            return "The page has changed since the cached copy, but only in the order or spacing of its sections."
        if self.changes == (Change((), "changed"),) and len(self._new) == 1:
            return "The page has changed since the cached copy."
        named = [f"{_name(change.section)} ({change.change})" for change in self.changes[:_MOST_NAMED]]
        more = f"; and {len(self.changes) - len(named)} more" if len(self.changes) > len(named) else ""
        return f"The page has changed since the cached copy, in: {'; '.join(named)}{more}."

    def difference(self) -> str:
        """Hunks as in a unified diff, each headed by its section."""
        pairs = [(_lines(self._old.get(key)), _lines(self._new.get(key))) for key in self._keys]
        most_edits = _MOST_COMPARISONS // (sum(len(old) + len(new) for old, new in pairs) or 1)
        lines: list[str] = []
        for key, (old, new) in zip(self._keys, pairs, strict=True):
            lines += _hunks(key[0], old, new, most_edits)
        return "\n".join(lines)


def _sections(structure: Structure) -> dict[_Key, str]:
    """Each heading's own text, up to the next heading of any level."""
    parts = [structure.root, *(part for part in structure.parts if not part.is_definition)]
    sections, seen = {}, Counter[tuple[str, ...]]()
    for part, end in zip(parts, [*(part.start for part in parts[1:]), len(structure.text)], strict=True):
        path = part.path()
        if text := structure.text[part.start : end].rstrip():
            sections[path, seen[path]] = text
            seen[path] += 1
    return sections


def _lines(text: str | None) -> list[str]:
    return text.split("\n", _MOST_LINES) if text else []


def _name(path: tuple[str, ...]) -> str:
    return " > ".join(one_line(title, 50) for title in path[-2:]) or "the start of the page"


def _hunks(path: tuple[str, ...], old: list[str], new: list[str], most_edits: int) -> Iterator[str]:
    # difflib is cubic at worst. Here time grows with lines times edits, and the edits are capped.
    from rapidfuzz.distance import Levenshtein

    before, after = list(map(hash, old)), list(map(hash, new))
    edits = Levenshtein.distance(before, after, score_cutoff=most_edits, score_hint=1)
    steps = [("replace", 0, len(old), 0, len(new))]
    if edits <= most_edits:
        steps = Levenshtein.opcodes(before, after, score_hint=edits).as_list()

    def header(line: int) -> str:
        return f"@@ {_name(path) if path else f'line {line + 1}'} @@"

    yield header(max(steps[0][4] - _CONTEXT_LINES, 0) if steps[0][0] == "equal" else 0)
    for position, (step, old_start, old_end, new_start, new_end) in enumerate(steps):
        if step != "equal":
            yield from (f"-{line}" for line in old[old_start:old_end])
            yield from (f"+{line}" for line in new[new_start:new_end])
            continue
        same = old[old_start:old_end]
        trailing = same[:_CONTEXT_LINES] if position else []
        leading = same[len(trailing) :][-_CONTEXT_LINES:] if position < len(steps) - 1 else []
        yield from (f" {line[:_CONTEXT_CHARS]}" for line in trailing)
        if trailing and leading and len(trailing) + len(leading) < len(same):
            yield header(new_end - len(leading))
        yield from (f" {line[:_CONTEXT_CHARS]}" for line in leading)
