"""Lines and words that a listing shows as removed or added by colour alone get the signs of a unified diff."""

from functools import lru_cache

from selectolax.lexbor import LexborNode

from extractors._html.css.declarations import inline_values
from extractors._html.css.values import colour
from extractors._html.elements.nodes import words_in
from extractors._patterns import lazy_pattern

# Private-use characters that bracket a change while a listing's text is gathered.
REMOVED, ADDED, END = "\U0010fff0", "\U0010fff1", "\U0010fff2"
RED, GREEN = "red", "green"
"""Backgrounds, which mean a change only where `settled` finds that they do."""

_BY_TAG = {"del": REMOVED, "s": REMOVED, "strike": REMOVED, "ins": ADDED}
_PLAIN_WORDS = {
    **dict.fromkeys(["deleted", "deletion", "removed", "removal"], REMOVED),
    **dict.fromkeys(["added", "addition", "inserted", "insertion"], ADDED),
}
# Highlighters name tokens with some of these, so they count only beside a word such as "diff" or "line".
_AMBIGUOUS_WORDS = {
    **dict.fromkeys(["del", "delete", "rem", "remove", "minus"], REMOVED),
    **dict.fromkeys(["add", "ins", "insert", "plus"], ADDED),
}
# On their own they count only as a background would.
_HINTS = {word: RED if change == REMOVED else GREEN for word, change in _AMBIGUOUS_WORDS.items()}
_HINTS |= {"old": RED, "rm": RED, "new": GREEN}
_CONTEXT_WORDS = frozenset({"diff", "line", "row", "code", "highlight"})
_BLOCK_TAGS = frozenset({"div", "tr", "td", "li", "p"})
_ATTRIBUTES = (
    *("data-diff", "data-diff-type", "data-line-type", "data-change"),
    *("data-type", "data-state", "data-status", "aria-label"),
)
_PYGMENTS = {"gd": REMOVED, "gi": ADDED}
_SIGNS = {"-": REMOVED, "+": ADDED}
# Those of the normal and context formats too.
_OLD_SIGNS, _NEW_SIGNS = ("-", "−", "< ", "! ", "*** "), ("+", "> ", "! ")
_SIGN_BY_STYLE = lazy_pattern(r"""before:content-\[['"](?P<sign>[-+])""")
_TINT_CLASS = lazy_pattern(r"(?<![\w:-])bg-(?:(?P<red>red|rose|danger)|green|emerald|success)\b")
_MARK = lazy_pattern(f"([{REMOVED}{ADDED}{END}])")


@lru_cache(maxsize=512)
def change_by_class(tag: str, classes: str) -> str:
    """`REMOVED`, `ADDED`, a background, or nothing."""
    if tag in _BY_TAG:
        return _BY_TAG[tag]
    if classes in _PYGMENTS:
        return _PYGMENTS[classes]
    words = words_in(classes.replace("d2h-", "diff-"))
    if signed := _SIGN_BY_STYLE.search(classes):
        return _SIGNS[signed["sign"]]
    if "diff" in words and len(age := words & {"old", "new"}) == 1:
        return REMOVED if "old" in age else ADDED
    known = _PLAIN_WORDS
    if (tag in _BLOCK_TAGS and len(words) == 1) or not _CONTEXT_WORDS.isdisjoint(words):
        known = _PLAIN_WORDS | _AMBIGUOUS_WORDS
    changes = {known[word] for word in words if word in known}
    if not changes and (named := _TINT_CLASS.search(classes)):
        return RED if named["red"] else GREEN
    if not changes and len(words) < 3:
        changes = {_HINTS[word] for word in words if word in _HINTS}
    return changes.pop() if len(changes) == 1 else ""


def change_by_attribute(attributes: dict[str, str | None]) -> str:
    for value in filter(None, map(attributes.get, _ATTRIBUTES)):
        if change := _SIGNS.get(value) or change_by_class("div", value):
            return change
    if "data-line" in attributes and (change := change_by_class("div", (attributes.get("class") or "")[:200])):
        return change
    style = attributes.get("style") or ""
    if "line-through" in style:
        return REMOVED
    return tint(style[:300]) if "background" in style else ""


@lru_cache(maxsize=256)
def tint(style: str) -> str:
    """`RED`, `GREEN` or nothing."""
    shade = colour(inline_values(style).get("background-color", ""))
    if shade is None or not shade.alpha:
        return ""
    # Yellow and orange, which highlight a line, have much more green than blue.
    if shade.red - shade.green > max(8, abs(shade.green - shade.blue)):
        return RED
    return GREEN if shade.green - max(shade.red, shade.blue) > 8 else ""


def settled(changes: list[tuple[int, int, str]], parts: list[str]) -> list[tuple[int, int, str]]:
    """The stretches of `parts` that are changes. Backgrounds count where whole lines are red and others green."""
    stated = [change for change in changes if change[2] not in (RED, GREEN)]
    if stated:
        return stated
    lines = [
        (start, end, REMOVED if shade == RED else ADDED)
        for start, end, shade in changes
        if start < end <= len(parts)
        and (not start or parts[start - 1].endswith("\n"))
        and (end == len(parts) or parts[end - 1].endswith("\n") or parts[end].startswith("\n"))
    ]
    return lines if len({change for _, _, change in lines}) == 2 else []


def change_of(node: LexborNode) -> str:
    attributes = node.attributes
    return surest(change_by_class(node.tag or "", attributes.get("class") or ""), change_by_attribute(attributes))


def surest(by_class: str, by_attribute: str) -> str:
    return by_class if by_class in (REMOVED, ADDED) else by_attribute or by_class


def with_signs(marked: str) -> str:
    """The text as a diff. A line with changed words becomes two: as it was, and as it is."""
    lines = _versions(marked)
    if _has_signs(lines):
        return _MARK.sub("", marked)
    signed = []
    for old, new in lines:
        if old == new:
            signed.append(f" {old}" if old else "")
            continue
        signed += [sign + line for sign, line in (("-", old), ("+", new)) if line is not None]
    return "\n".join(signed)


def _versions(marked: str) -> list[tuple[str | None, str | None]]:
    """Each line before and after the change, with None where it did not exist."""
    versions: list[tuple[str | None, str | None]] = []
    open_changes: list[str] = []
    for line in marked.split("\n"):
        pieces: list[tuple[str, str]] = []
        for piece in _MARK.split(line):
            if piece in (REMOVED, ADDED):
                open_changes.append(piece)
            elif piece == END:
                del open_changes[-1:]
            elif piece:
                pieces.append((open_changes[0] if open_changes else "", piece))
        changes = {change for change, text in pieces if not text.isspace()} or set(open_changes[:1])
        old = "".join(text for change, text in pieces if change != ADDED)
        new = "".join(text for change, text in pieces if change != REMOVED)
        versions.append((None if changes == {ADDED} else old, None if changes == {REMOVED} else new))
    return versions


def _has_signs(lines: list[tuple[str | None, str | None]]) -> bool:
    """Whether the page wrote the signs itself. The dash of a list's item is none, if other lines have one too."""
    changed = [(old or "", new or "") for old, new in lines if old != new and (old or new)]
    if any(old == new and (old or "").lstrip().startswith("- ") for old, new in lines):
        return all(old.startswith("-") or new.startswith("+") for old, new in changed) and any(
            new for _, new in changed
        )
    return all(old.lstrip().startswith(_OLD_SIGNS) or new.lstrip().startswith(_NEW_SIGNS) for old, new in changed)
