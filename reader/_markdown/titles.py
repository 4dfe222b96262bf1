"""The names and anchors by which a heading or an API entry goes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from extractors import lazy_pattern
from reader._markdown.blocks import Part, Structure

LABEL_CHARS = 100
"""How much of a title a passage's label shows."""

_NUMBERING = lazy_pattern(
    r"""
    ^(?: (?:chapter|section|appendix|step) [ ] )?
    (?: \d++ | [a-z](?=\.\d) )      # 3, or the A of A.1
    (?: \.\d++ ){0,12}              # .2.1
    [.):]? [ ]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PARAMETERS = lazy_pattern(r"(?<=\w)\(.*")
_PLACEHOLDER = lazy_pattern(
    r"""
      <[^<>]*+>         # <file>
    | \[[^\[\]]*+\]     # [options]
    | =\S*+             # =value
    """,
    re.VERBOSE,
)
_CALLABLE = lazy_pattern(
    r"""
    (?<![\w.:$]) (?!pub\() (?P<name> [\w.:$]++ )     # not Rust's pub(crate)
    (?: <[^()]{0,100}> | \[[^()]{0,100}\] )?        # type parameters
    \(
    """,
    re.VERBOSE,
)
_NAME = lazy_pattern(r"[\w.:$@%\\-]++")


def without_numbering(title: str) -> str:
    return _NUMBERING.sub("", title)


def without_parameters(title: str) -> str:
    return _PARAMETERS.sub("", title)


def callable_name(part: Part) -> str:
    """`get`, for `pub fn get<K>(&self)` or `get(key)`. Empty if the title is no signature."""
    found = "(" in part.title and _CALLABLE.search(part.title)
    return found["name"] if found else ""


def is_entry(part: Part) -> bool:
    """Whether it describes one function, option or term."""
    return part.is_definition or callable_name(part) != ""


def names_of(part: Part) -> list[str]:
    """Its title without a number and, for an API entry, the names in its signature."""
    title = without_numbering(part.title)
    if part.is_definition or "`" in part.source or "(" in title:
        return [title, *_NAME.findall(_PLACEHOLDER.sub(" ", without_parameters(title)))]
    return [title]


def anchors_of(structure: Structure, anchors: Mapping[str, int]) -> dict[Part, str]:
    """An anchor for each heading: the page's own, or else the slug that GitHub would give it."""
    if structure.has_keys:
        return {}
    own: dict[int, list[str]] = {}
    for anchor, offset in anchors.items():
        own.setdefault(offset, []).append(anchor)
    named = {}
    for part, slug in slugs_of(structure):
        candidates = own.get(part.start, [slug])
        named[part] = slug if slug in candidates else candidates[0]
    return named | {part: own[part.start][0] for part in structure.parts if part.is_definition and part.start in own}


def slugs_of(structure: Structure) -> Iterable[tuple[Part, str]]:
    seen: Counter[str] = Counter()
    for part in structure.parts:
        if not part.is_definition:
            slug = part.custom_id or _slug(part.title)
            yield part, f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def _slug(title: str) -> str:
    letters = (c for c in title.lower() if c.isalnum() or c in " -_" or unicodedata.category(c)[0] == "M")
    return "".join(letters).replace(" ", "-")
