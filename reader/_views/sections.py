"""Which stretch of a document a section's name or a URL's fragment stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from reader._errors import SectionNotFound, UsageError
from reader._markdown.blocks import Part, Structure
from reader._markdown.inline import plain, without_tags
from reader._markdown.titles import LABEL_CHARS, names_of, without_numbering, without_parameters
from reader._options import ReadOptions
from reader._page import Page
from reader._result import one_line

_LINES = re.compile(
    r"""
    L(?P<first>\d{1,9}) (?:C\d+)?                # L10, or L10C4 with a column
    (?: -L?(?P<last>\d{1,9}) (?:C\d+)? )?        # -L20 or -20
    """,
    re.VERBOSE,
)
_MOST_NAMED = 12
ELSEWHERE = "There is a match elsewhere on the page: search it without a section, fragment or offset."


class _Looseness(Enum):
    """How much of a title a name must be, from strict to loose."""

    TITLE = auto()
    NAME = auto()
    """Also a name in a signature, such as `run` or `--jobs`."""
    WORDS = auto()
    """Also any of its whole words."""


class Scope(NamedTuple):
    """The stretch that a view works on."""

    start: int
    end: int
    path: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def choose_scope(page: Page, structure: Callable[[], Structure], options: ReadOptions) -> Scope:
    """The section that the options name, else the one that the fragment names, else the page."""
    total, offset, anchors = len(page.document.markdown), options.offset, page.document.anchors
    if offset > total:
        raise UsageError(f"The offset {offset} is past the end of the page, which has {total} characters.")
    if options.section and options.section.strip():
        scope = _by_name(structure(), anchors, options.section.strip())
        if offset and not scope.start <= offset <= scope.end:
            raise UsageError(
                f"The offset {offset} is outside that section, which runs from {scope.start} to {scope.end}. "
                "Offsets count from the start of the page; leave out either the offset or the section."
            )
        return scope
    fragment = page.fragment.partition(":~:")[0]
    if not fragment:
        return Scope(0, total)
    found = _by_anchor(structure(), anchors, fragment)
    if found and (not offset or found.start <= offset < found.end):
        return found
    named = f"#{one_line(fragment, 80)}"
    if found:
        return Scope(0, total, (), (f"The offset is outside {named}. Take the fragment off the URL to read on.",))
    if fragment.lower() == "top":
        return Scope(0, total)
    return Scope(0, total, (), (f"Nothing in the content has the anchor {named}, so the whole page was used.",))


def anchors_of(structure: Structure, anchors: Mapping[str, int]) -> dict[Part, str]:
    """An anchor for each heading: the page's own, or else the slug that GitHub would give it."""
    own: dict[int, list[str]] = {}
    for anchor, offset in anchors.items():
        own.setdefault(offset, []).append(anchor)
    named = {}
    for part, slug in _slugs(structure):
        candidates = own.get(part.start, [slug])
        named[part] = slug if slug in candidates else candidates[0]
    return named | {part: own[part.start][0] for part in structure.parts if part.is_definition and part.start in own}


def label(structure: Structure, offset: int, brief: bool = False) -> str:
    """A passage's place: the innermost titles, without the page's own. A brief one cuts a long signature short."""
    part = structure.part_at(offset)
    if not part.parent:
        return f"[line {structure.line_number(offset)} @{offset}]" if structure.verbatim else f"[@{offset}]"
    *outer, own = part.lineage()
    above = [one_line(without_parameters(part.title), 32) for part in outer[-1 if brief else -2 :] if part.level > 1]
    return f"[{without_tags(' > '.join([*above, one_line(own.title, 48 if brief else LABEL_CHARS)]))} @{offset}]"


def _slugs(structure: Structure) -> Iterable[tuple[Part, str]]:
    seen: Counter[str] = Counter()
    for part in structure.parts:
        if not part.is_definition:
            slug = part.custom_id or _slug(part.title)
            yield part, f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def _slug(title: str) -> str:
    letters = (c for c in title.lower() if c.isalnum() or c in " -_" or unicodedata.category(c)[0] == "M")
    return "".join(letters).replace(" ", "-")


def _by_anchor(structure: Structure, anchors: Mapping[str, int], anchor: str) -> Scope | None:
    if structure.verbatim and (lines := _LINES.fullmatch(anchor)):
        return _by_lines(structure.text, *sorted((int(lines["first"]), int(lines["last"] or lines["first"]))))
    bare = anchor.removeprefix("user-content-")
    offset = next((anchors[name] for name in (anchor, bare, f"user-content-{bare}") if name in anchors), None)
    if offset is None:
        offset = next((at for name, at in anchors.items() if name.lower() == bare.lower()), None)
    if offset is None:
        offset = next((part.start for part, slug in _slugs(structure) if slug.lower() == bare.lower()), None)
    if offset is None or not 0 <= offset < len(structure.text):
        return None
    part = structure.part_at(offset)
    return Scope(part.start if offset < part.body else offset, part.end, part.path())


def _by_lines(text: str, first: int, last: int) -> Scope | None:
    lines = text.split("\n", last)
    line_count = len(lines) if lines[-1] else len(lines) - 1
    first, last = max(first, 1), min(last, line_count)
    if first > last:
        return None
    start, end = (sum(map(len, lines[:count])) + count for count in (first - 1, last))
    return Scope(start, min(end, len(text)), (f"Lines {first}-{last}",))


def _by_name(structure: Structure, anchors: Mapping[str, int], name: str) -> Scope:
    anchor = name.removeprefix("#")
    if name != anchor and (scope := _by_anchor(structure, anchors, anchor)):
        return scope
    steps = re.split(r" [>›»] ", name)
    spellings = [[name], [plain(name.lstrip("# "))], steps, list(map(plain, steps)), name.split(">")]
    paths = list(dict.fromkeys(tuple(map(_step_key, spelling)) for spelling in spellings))
    for looseness in _Looseness:
        for path in paths:
            if found := [part for part in structure.parts if _is_at(part, path, looseness)]:
                return _first_of(found, name)
        if looseness is _Looseness.TITLE and (scope := _by_anchor(structure, anchors, anchor)):
            return scope
    raise SectionNotFound(_explain_miss(structure, name))


def _key(title: str) -> str:
    folded = unicodedata.normalize("NFKC", title).casefold().replace("’", "'").replace("`", "")
    return " ".join(folded.split()).strip("\"'“”").rstrip(" :.?¶#")


def _step_key(step: str) -> str:
    """Labels and outlines cut long titles short, and come back to us as names."""
    key = _key(step)
    return f"{key}…" if key and step.rstrip().endswith("…") else key


def _is_at(part: Part, steps: Sequence[str], looseness: _Looseness) -> bool:
    """Whether `part` has the last of `steps` as its name, and the others, in order, among those of its ancestors."""
    if not _is_named(part, steps[-1], looseness):
        return False
    ancestors = iter(part.lineage()[:-1])
    return all(any(_is_named(ancestor, step, _Looseness.WORDS) for ancestor in ancestors) for step in steps[:-1])


def _is_named(part: Part, name: str, looseness: _Looseness) -> bool:
    is_loose = looseness is not _Looseness.TITLE
    title, name = _key(part.title), name.removesuffix("()") if is_loose else name
    if name.endswith("…"):
        return title.startswith(name[:-1]) and (is_loose or title == name[:-1])
    if is_loose and title and part.title.endswith("…") and name.startswith(title):
        return True
    if not name or name not in title:
        return False
    if name in (title, without_numbering(title)):
        return True
    if looseness is _Looseness.NAME:
        return any(f".{_key(own)}".endswith((f".{name}", f":{name}")) for own in names_of(part))
    before, _, after = title.partition(name)
    # Scripts without spaces have no word boundaries to respect.
    return looseness is _Looseness.WORDS and (name[0] >= "\u0e00" or not (before[-1:].isalnum() or after[:1].isalnum()))


def _first_of(parts: list[Part], name: str) -> Scope:
    """A heading goes before a definition, and `-S` before `-s` if that is what was typed."""
    first, *others = sorted(parts, key=lambda part: (part.is_definition, part.is_definition and name not in part.title))
    notes = []
    if others:
        notes.append(f"{len(parts)} sections match, and the first is shown. Choose another by its path or offset:")
        notes += [f"Also: {_address(part)}" for part in others[:_MOST_NAMED]]
    if len(others) > _MOST_NAMED:
        notes.append(f"The outline has the other {len(others) - _MOST_NAMED}.")
    return Scope(first.start, first.end, first.path(), tuple(notes))


def _address(part: Part) -> str:
    return f"{' > '.join(one_line(title, 60) for title in part.path()[-3:])} (offset {part.start})"


def _explain_miss(structure: Structure, name: str) -> str:
    from rapidfuzz import fuzz, process

    miss = f"There is no section {one_line(name, 80)!r}"
    if not structure.parts:
        lines = ", or name lines such as L10-L20" if structure.verbatim else ""
        return f"{miss}: the page has no headings. Use query, find or offset instead{lines}."
    titles = list(dict.fromkeys(part.title for part in islice(structure.parts, 20_000)))
    nearest = process.extract(name.rpartition(">")[2][:200], titles, scorer=fuzz.WRatio, processor=_key, limit=5)
    listed = ", ".join(repr(one_line(title, 60)) for title, _, _ in nearest)
    return f"{miss}. The nearest headings are {listed}. Ask for the outline to see them all, or use query."
