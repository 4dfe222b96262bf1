"""Recovers a listing's exact text from a highlighter's markup."""

import re
from collections.abc import Set
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.elements import diffs, line_numbers
from extractors._html.elements.nodes import neighbour, short_text
from extractors._html.elements.styling import lays_out_children, style_of
from extractors._patterns import lazy_pattern


class Listing(NamedTuple):
    text: str
    is_diff: bool = False


class CodeRole(Enum):
    """What an element is to the listing that holds it."""

    TOKEN = auto()
    BLOCK = auto()
    LINE = auto()
    """A line of its own even when empty."""
    NUMBER = auto()
    """A line number, if that is what its text turns out to be."""
    CHROME = auto()
    """A control or a pop-up, which is no part of the code."""


_TAGS = {
    **dict.fromkeys(
        ["div", "p", "pre", "table", "ol", "ul", "section", "h1", "h2", "h3", "h4", "h5", "h6"], CodeRole.BLOCK
    ),
    **dict.fromkeys(["tr", "li"], CodeRole.LINE),
    **dict.fromkeys(["button", "svg", "input", "select", "textarea", "script", "style", "template"], CodeRole.CHROME),
    **dict.fromkeys(["clipboard-copy", "-comment"], CodeRole.CHROME),
}
_LINE = lazy_pattern(
    r"""
      (?: code | token | ec | cm | view | crayon | highlight | giallo | react-file | ace | CodeMirror )? [-_]{0,2} line
    | codeLine (?: _\w+ )?  # Docusaurus
    | giallo-l              # Zola
    | cl                    # Chroma
    | ql-code-block         # Quill
    """,
    re.VERBOSE,
)
_NUMBER = lazy_pattern(
    r"""
      lines? [-_]? (?: no | nr | num )
    | gutter
    | -nums$
    | ^ (?: ln[rt]? | gl | lnum | select-none | blob-num | hljs-ln-n (?:umbers)? ) $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CHROME = lazy_pattern(
    r"""
    # Buttons
      copy (?: -? (?: btn | button | code | icon ) )? | (?: code- | hljs- )? (?: copy-button | toolbar )
    | copy-code- (?: btn | button ) | clipboard | md-clipboard | test-arrow | viewcode-back
    # Pop-ups and annotations
    | twoslash- (?: popup-container | popup-code | popup-docs | meta-line | error-line | completion-list | tag-line )
    | error-behind | ttc | tooltip | hover-container | md-annotation | code-annotation-anchor
    # The language's name
    | language-id | code-lang (?:uage)? | lang (?:uage)? -label | shcb-language
    # Gutters, and the other furniture of editors and highlighters
    | line-numbers-rows | pre-numbering | CodeMirror- (?: gutter-wrapper | measure | cursors )
    | enlighter- (?: raw | toolbar ) | crayon- (?: toolbar | info | plain-wrap )
    | urvanov-syntax-highlighter- (?: info | plain-wrap )
    """,
    re.VERBOSE,
)
_NUMBERS = lazy_pattern(r"[\d\s.:|]*")
_AS_BLOCK = lazy_pattern(r"display:\s*(?:block|flex|grid|table-row)")
_MEDIUM_ID = lazy_pattern(r"[0-9a-f]{4}")
_SCRIPT_SIGNS = {"sup": "^", "sub": "_"}
_DEEPEST_GUTTER = 12
_ONLY_CLASS = frozenset({"class"})
_ROWS = frozenset({"table", "tbody", "tr", "td", "li", "ol", "ul"})
_BLOCKS = frozenset({"div", "p", "pre"})


def _classify(tag: str, classes: str) -> CodeRole:
    role = _TAGS.get(tag, CodeRole.TOKEN)
    names = classes.split()
    if role is CodeRole.CHROME or "token" in names:
        return role
    if any(map(_CHROME.fullmatch, names)):
        return CodeRole.CHROME
    if any(map(_LINE.fullmatch, names)):
        return CodeRole.LINE
    if role is CodeRole.TOKEN and names and names[0] in ("block", "flex", "table-row"):
        return CodeRole.BLOCK
    # Elsewhere than on a cell, this class marks a number in the code.
    if tag in ("td", "") and "num" in names:
        return CodeRole.NUMBER
    # Rouge and Prism give such classes to what has the numbers, too.
    return CodeRole.NUMBER if tag not in ("tr", "code") and any(map(_NUMBER.search, names)) else role


def _role_of(node: LexborNode, tag: str, depth: int, names: list[str] | None) -> tuple[CodeRole, str]:
    """The element's role, and the change that it shows in a diff, if any."""
    attributes = node.attributes
    role, change = _classify_with_change(tag, (attributes.get("class") or "")[:200])
    if not attributes.keys() <= _ONLY_CLASS:
        change = diffs.surest(change, diffs.change_by_attribute(attributes))
        if role is CodeRole.TOKEN:
            # An id that ends in a number names a line. Any other names a declaration, such as a Go constant.
            if names is not None and (name := attributes.get("id")) and not name[-1].isdigit():
                names.append(name)
            role = _role_by_attributes(node, attributes, depth)
    if role is CodeRole.BLOCK and _is_a_sign_beside_code(node):
        role = CodeRole.TOKEN
    if role is CodeRole.NUMBER and not (depth < _DEEPEST_GUTTER and is_numbering(node)):
        role = _TAGS.get(tag, CodeRole.TOKEN)
    return role, change


def _is_a_sign_beside_code(block: LexborNode) -> bool:
    cell = block.parent
    if cell is None or cell.tag != "td" or neighbour(cell, after=True) is None:
        return False
    return short_text(block) in ("+", "-", "−")


@lru_cache(maxsize=512)
def _classify_with_change(tag: str, classes: str) -> tuple[CodeRole, str]:
    return _classify(tag, classes), diffs.change_by_class(tag, classes)


def _role_by_attributes(node: LexborNode, attributes: dict[str, str | None], depth: int) -> CodeRole:
    style = attributes.get("style") or ""
    if "aria-hidden" in attributes or "user-select" in style:
        return CodeRole.NUMBER if depth < _DEEPEST_GUTTER and node.text().strip() else CodeRole.TOKEN
    if attributes.get("role") == "tooltip" or "copy" in (attributes.get("onclick") or ""):
        return CodeRole.CHROME
    if attributes.get("data-line", "no") in ("", None) or "data-ty" in attributes:
        return CodeRole.LINE
    # Medium makes each stanza a `span` with a short id.
    if _AS_BLOCK.search(style) or (not depth and _MEDIUM_ID.fullmatch(attributes.get("id") or "")):
        return CodeRole.BLOCK
    return CodeRole.TOKEN


def is_numbering(node: LexborNode) -> bool:
    return all(_NUMBERS.fullmatch(each.text_content or "") for each in node.traverse(include_text=True))


def is_gutter(node: LexborNode) -> bool:
    """Whether the class and the text of a `pre` or a cell both say that it holds line numbers."""
    return _classify_with_change("", (node.attributes.get("class") or "")[:200])[0] is CodeRole.NUMBER and is_numbering(
        node
    )


def code_text(root: LexborNode) -> str:
    return read_listing(root).text


def read_listing(
    root: LexborNode, *, preformatted: bool = True, names: list[str] | None = None, gutter: Set[int] = frozenset()
) -> Listing:
    """The text under `root`, one line break for each line, less the elements whose `mem_id` is in `gutter`.

    Unless `preformatted`, breaks in the HTML do not count. The ids of declarations are added to `names`.
    """
    gathered = _gather(root, preformatted, names, gutter)
    if gathered.numbers and not gutter:
        without = _gather(root, preformatted, None, {node.mem_id for node in gathered.numbers})
        code = "".join(without.parts)
        if line_numbers.form_a_gutter(gathered.numbers, code):
            if not without.changes and (bare := line_numbers.without_margin(code)) != code:
                return Listing(bare)
            gathered = without
    diff = _as_diff(gathered.parts, gathered.changes)
    return diff or Listing("".join(line_numbers.without_touching_numbers(gathered.parts)))


def listing_of_rows(rows: list[LexborNode], lines: list[str]) -> Listing:
    """One listing from blocks that are each a line, given their texts."""
    changes = [(at, at + 1, change) for at, change in enumerate(map(diffs.change_of, rows)) if change]
    diff = _as_diff([f"{line}\n" for line in lines], changes)
    return diff or Listing("\n".join(lines))


def _as_diff(parts: list[str], changes: list[tuple[int, int, str]]) -> Listing | None:
    if not (changes := changes and diffs.settled(changes, parts)):
        return None
    for start, end, change in changes:
        if start < min(end, len(parts)):
            parts[start] = change + parts[start]
            parts[min(end, len(parts)) - 1] += diffs.END
    return Listing(diffs.with_signs("".join(parts)), is_diff=True)


class _Gathered(NamedTuple):
    parts: list[str]
    numbers: list[LexborNode]
    """The elements that open a line and hold only a number."""
    changes: list[tuple[int, int, str]]
    """The stretches of `parts` that are shown as removed or added."""


def _gather(root: LexborNode, preformatted: bool, names: list[str] | None, gutter: Set[int]) -> _Gathered:
    """The hot loop for code, in one piece for speed."""
    gathered = parts, numbers, changes = _Gathered([], [], [])
    stack: list[tuple[LexborNode | None, CodeRole, int, str]] = []
    # Markup has just ended a line, so that a break which follows at once is the same one.
    broken = False
    token = CodeRole.TOKEN
    node = root.first_child
    while node is not None or stack:
        if node is None:
            node, role, start, change = stack.pop()
            if role is not token:
                broken = _end_line(parts, role, start) or broken
            if change:
                changes.append((start, len(parts), change))
            continue
        text = node.text_content
        if text is not None and "\n" in text:
            text = _lines(node, text, preformatted, parts)
        elif text is None and (tag := node.tag or "") == "br":
            text = "\n"
            broken = broken and not (node.prev is not None and node.prev.tag == "div")
        if text is not None:
            if text := text.removeprefix("\n") if broken else text:
                parts.append(text)
            broken = False
        elif not (gutter and node.mem_id in gutter):
            role, change = _role_of(node, tag, len(stack), names)
            if role is token or role is CodeRole.LINE or role is CodeRole.BLOCK:
                at_line_start = not parts or parts[-1][-1] == "\n"
                if role is not token:
                    broken = False
                    if tag != "span" and not at_line_start and not _shares_a_row(node):
                        parts.append("\n")
                        at_line_start = True
                if at_line_start and role is not CodeRole.LINE and _is_a_number(node):
                    numbers.append(node)
                if tag in _SCRIPT_SIGNS and parts and _runs_into(parts[-1][-1], node):
                    parts.append(_SCRIPT_SIGNS[tag])
                stack.append((node.next, role, len(parts), change))
                node = node.first_child
                continue
        node = node.next
    return gathered


def _runs_into(before: str, script: LexborNode) -> bool:
    """Whether a raised or lowered figure would read as part of what it follows, as in 2³¹."""
    text = (short_text(script) or "").lstrip("-−")
    if script.tag == "sub":
        return before.isdigit() and text.isdigit()
    return (before.isalnum() or before == ")") and (text.isdigit() or (before.isdigit() and len(text) == 1))


def _is_a_number(node: LexborNode) -> bool:
    child = node.first_child
    return child is not None and bool(line_numbers.NUMBER.fullmatch(child.text_content or "")) and child.next is None


def _shares_a_row(block: LexborNode) -> bool:
    """Whether a block stands beside a prompt or a sign, in a cell or a flex row, and so starts no line."""
    before, row = neighbour(block, after=False), block.parent
    if row is None or row.tag in ("pre", "code"):
        return False
    if before is None:
        return row.tag == "td"
    return before.tag == "span" and len(before.text().strip()) < 4 and lays_out_children(style_of(row))


def _end_line(parts: list[str], role: CodeRole, start: int) -> bool:
    """End the line or block whose text began at `start`, and say whether that took a new break."""
    if role is CodeRole.LINE and len(parts) == start + 1 and parts[-1] in (" ", "\xa0"):
        parts.pop()  # It only gave an empty line its height.
    ends = role is CodeRole.LINE if len(parts) == start else not parts[-1].endswith("\n")
    if ends:
        parts.append("\n")
    return ends


def _lines(node: LexborNode, text: str, preformatted: bool, parts: list[str]) -> str:
    if text.isspace():
        # Space between rows only formats the HTML, but blank lines between blocks are the listing's own.
        sides = {side.tag for side in (node.prev, node.next) if side is not None}
        if (row := node.parent) is not None and row.tag == "div" and lays_out_children(style_of(row)):
            return ""
        if sides & _ROWS or (sides & _BLOCKS and not (preformatted and "\n\n" in text)):
            return ""
    if preformatted:
        return text
    text = " ".join(line.strip(" \t") for line in text.split("\n"))
    return text if parts and not parts[-1].endswith("\n") else text.lstrip(" ")
