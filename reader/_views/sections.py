"""Which stretch of a document a section's name or a URL's fragment stands for."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from extractors import lazy_pattern
from reader._errors import SectionNotFound, UsageError
from reader._markdown.blocks import NOTATIONS_WITH_KEYS, Part, Structure
from reader._markdown.inline import Span, plain, without_tags
from reader._markdown.titles import (
    LABEL_CHARS,
    callable_name,
    is_entry,
    names_of,
    slugs_of,
    without_numbering,
    without_parameters,
)
from reader._result import one_line
from reader._views.page_index import PageIndex

_LINES = lazy_pattern(
    r"""
    L(?P<first>\d{1,9}) (?:C\d+)?                # L10, or L10C4 with a column
    (?: -L?(?P<last>\d{1,9}) (?:C\d+)? )?        # -L20 or -20
    """,
    re.VERBOSE,
)
_TYPE_NAME = lazy_pattern(r"\w++(?:(?:\.|::)\w++)*+")
_LONGEST_SIGNATURE = 2_000
_MOST_TYPES = 8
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
    overloads: tuple[Span, ...] = ()
    """The entries of one name, if there are several. Others may stand between them."""


def choose_scope(page_index: PageIndex, section: str | None, fragment: str, offset: int) -> Scope:
    """The section that is named, else the one that the fragment names, else the page."""
    total = page_index.size
    if offset > total:
        raise UsageError(f"The offset {offset} is past the end of the page, which has {total} characters.")
    if section and section.strip():
        # A key path is followed through the text itself, which is quicker than outlining a large file.
        scope = _by_key_path(page_index.text, page_index.notation, section.strip())
        scope = scope or _by_name(page_index.structure, page_index.anchors, section.strip(), offset)
        if offset and not scope.start <= offset <= scope.end:
            raise UsageError(
                f"The offset {offset} is outside that section, which runs from {scope.start} to {scope.end}. "
                "Offsets count from the start of the page; leave out either the offset or the section."
            )
        return scope
    fragment = fragment.partition(":~:")[0]
    if not fragment:
        return Scope(0, total)
    found = _by_anchor(page_index.structure, page_index.anchors, fragment)
    if found and (not offset or found.start <= offset < found.end):
        return found
    named = f"#{one_line(fragment, 80)}"
    if found:
        return Scope(0, total, (), (f"The offset is outside {named}. Take the fragment off the URL to read on.",))
    if fragment.lower() == "top":
        return Scope(0, total)
    return Scope(0, total, (), (f"Nothing in the content has the anchor {named}, so the whole page was used.",))


def signature_notes(page_index: PageIndex, scope: Scope, links: Mapping[str, str]) -> tuple[str, ...]:
    """Where the types are described that the signatures of a chosen entry name."""
    if not (scope.path and links):
        return ()
    structure, names = page_index.structure, dict[str, None]()
    for start, _ in scope.overloads or [(scope.start, scope.end)]:
        # A signature is an entry's title, or else the code below it.
        position = max(structure.position(start), 0)
        for block in structure.blocks[position : position + 2]:
            text = structure.text[block.start : block.end][:_LONGEST_SIGNATURE]
            if block.kind == "code" or (text.lstrip("#-* ").startswith("`") and "](" not in text):
                names |= dict.fromkeys(name for name in _TYPE_NAME.findall(text) if name in links)
    listed = [f"[{name}]({links[name]})" for name in islice(names, _MOST_TYPES)]
    return (f"Types in the signature: {', '.join(listed)}",) if listed else ()


def label(structure: Structure, offset: int, brief: bool = False) -> str:
    """A passage's place: the innermost titles, without the page's own. A brief one cuts a long signature short."""
    part = structure.part_at(offset)
    if not part.parent:
        return f"[line {structure.line_number(offset)} @{offset}]" if structure.verbatim else f"[@{offset}]"
    if structure.has_keys:
        return f"[{without_tags(' > '.join(one_line(key, 48) for key in part.path()))} @{offset}]"
    *outer, own = part.lineage()
    above = [one_line(without_parameters(part.title), 32) for part in outer[-1 if brief else -2 :] if part.level > 1]
    return f"[{without_tags(' > '.join([*above, one_line(own.title, 48 if brief else LABEL_CHARS)]))} @{offset}]"


def _by_anchor(structure: Structure, anchors: Mapping[str, int], anchor: str) -> Scope | None:
    if structure.verbatim and (lines := _LINES.fullmatch(anchor)):
        return _by_lines(structure.text, *sorted((int(lines["first"]), int(lines["last"] or lines["first"]))))
    if structure.has_keys:
        return _by_key_path(structure.text, structure.notation, anchor)
    bare = anchor.removeprefix("user-content-")
    offset = next((anchors[name] for name in (anchor, bare, f"user-content-{bare}") if name in anchors), None)
    if offset is None:
        offset = next((at for name, at in anchors.items() if name.lower() == bare.lower()), None)
    if offset is None:
        offset = next((part.start for part, slug in slugs_of(structure) if slug.lower() == bare.lower()), None)
    if offset is None or not 0 <= offset < len(structure.text):
        return None
    part = structure.part_at(offset)
    return Scope(part.start if offset < part.body else offset, part.end, part.path())


def _by_key_path(text: str, notation: str, name: str) -> Scope | None:
    if notation not in NOTATIONS_WITH_KEYS:
        return None
    from reader._markdown.keys import title_of
    from reader._views.key_paths import find_key_path

    if not (path := find_key_path(text, notation, name)):
        return None
    titles = (one_line(title_of(member, text, notation), 200) for member in path)
    return Scope(path[-1].start, path[-1].end, tuple(titles))


def _by_lines(text: str, first: int, last: int) -> Scope | None:
    lines = text.split("\n", last)
    line_count = len(lines) if lines[-1] else len(lines) - 1
    first, last = max(first, 1), min(last, line_count)
    if first > last:
        return None
    start, end = (sum(map(len, lines[:count])) + count for count in (first - 1, last))
    return Scope(start, min(end, len(text)), (f"Lines {first}-{last}",))


def _by_name(structure: Structure, anchors: Mapping[str, int], name: str, offset: int) -> Scope:
    anchor = name.removeprefix("#")
    if name != anchor and (scope := _by_anchor(structure, anchors, anchor)):
        return scope
    steps = re.split(r" [>›»] ", name)
    spellings = [[name], [plain(name.lstrip("# "))], steps, list(map(plain, steps)), name.split(">")]
    paths = list(dict.fromkeys(tuple(map(_step_key, spelling)) for spelling in spellings))
    # `entry()` asks for a function, and a heading that merely has the word is the last resort.
    callables = [part for part in structure.parts if callable_name(part)] if name.endswith("()") else []
    searches = [(callables, _Looseness.TITLE), (callables, _Looseness.NAME)]
    for parts, looseness in [*searches, *((structure.parts, looseness) for looseness in _Looseness)]:
        for path in paths:
            if found := [part for part in parts if _is_at(part, path, looseness)]:
                return _best_of(found, name, offset)
        is_title = parts is structure.parts and looseness is _Looseness.TITLE
        if is_title and (scope := _by_anchor(structure, anchors, anchor)):
            return _with_overloads(scope, structure, anchor)
    # `Map::range` or `Map.range`, where only a title above the entry names its type.
    member = tuple(map(_step_key, re.split(r"::|[.#]", name)[-2:]))
    if found := [part for part in structure.parts if _is_at(part, member, _Looseness.NAME)]:
        return _best_of(found, name, offset)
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


def _best_of(parts: list[Part], name: str, offset: int) -> Scope:
    """The match at `offset`, if any, with its overloads.

    Otherwise a heading goes before a definition, and `-S` before `-s` if that is what was typed.
    """
    typed = name.removesuffix("()")

    def rank(part: Part) -> tuple[bool, ...]:
        return (
            not (offset and part.start <= offset < part.end),
            part.is_definition,
            is_entry(part) and typed not in part.title,
        )

    best = min(parts, key=rank)
    overloads = [part for part in parts if _are_overloads(part, best)]
    others = [part for part in parts if not _are_overloads(part, best)]
    notes = []
    if others and not offset:
        notes.append(f"{len(parts)} sections match, and the first is shown. Choose another by its path or offset:")
        notes += [f"Also: {_address(part)}" for part in others[:_MOST_NAMED]]
        if len(others) > _MOST_NAMED:
            notes.append(f"The outline has the other {len(others) - _MOST_NAMED}.")
    spans = tuple((part.start, part.end) for part in overloads) if len(overloads) > 1 else ()
    return Scope(overloads[0].start, overloads[-1].end, best.path(), tuple(notes), spans)


def _with_overloads(scope: Scope, structure: Structure, name: str) -> Scope:
    """A page gives the plain name of a function, as an anchor, to only the first of its overloads."""
    first = structure.part_at(scope.start)
    if first.start != scope.start or not _is_named(first, _key(name), _Looseness.NAME):
        return scope
    return _best_of([part for part in structure.parts if _are_overloads(part, first)], name, offset=0)


def _are_overloads(one: Part, other: Part) -> bool:
    if one.parent is not other.parent:
        return False
    return one.title == other.title or callable_name(one) == callable_name(other) != ""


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
    kind = "keys" if structure.has_keys else "headings"
    return f"{miss}. The nearest {kind} are {listed}. Ask for the outline to see them all, or use query."
