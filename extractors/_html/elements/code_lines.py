"""Recovers a listing's exact text from a highlighter's markup."""

import re
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode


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
_LINE = re.compile(
    r"""
      (?: code | token | ec | cm | view | crayon | highlight | giallo | react-file | ace | CodeMirror )? [-_]{0,2} line
    | codeLine (?: _\w+ )?  # Docusaurus
    | giallo-l              # Zola
    | cl                    # Chroma
    | ql-code-block         # Quill
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(
    r"""
      lines? [-_]? (?: no | nr | num )
    | gutter
    | -nums$
    | ^ (?: ln[rt]? | gl | lnum | select-none | blob-num | hljs-ln-n (?:umbers)? ) $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CHROME = re.compile(
    r"""
    # Buttons
      copy (?: -? (?: btn | button | code | icon ) )? | (?: code- | hljs- )? (?: copy-button | toolbar )
    | clipboard | md-clipboard | test-arrow | viewcode-back
    # Pop-ups and annotations
    | twoslash- (?: popup-container | popup-code | popup-docs | meta-line | error-line | completion-list | tag-line )
    | error-behind | ttc | tooltip | md-annotation | code-annotation-anchor
    # The language's name
    | language-id | code-lang (?:uage)? | lang (?:uage)? -label | shcb-language
    # Gutters, and the other furniture of editors and highlighters
    | line-numbers-rows | pre-numbering | CodeMirror- (?: gutter-wrapper | measure | cursors )
    | enlighter- (?: raw | toolbar ) | crayon- (?: toolbar | info | plain-wrap )
    | urvanov-syntax-highlighter- (?: info | plain-wrap )
    """,
    re.VERBOSE,
)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_OPENING = re.compile(r"""[^\W\d]|[{}$#@"']|</?[a-zA-Z]|//""")
# What follows the number of a listing's only line, and is no unit.
_COMMAND = re.compile(r"\$ |(?!(?:rem|deg|min|sec|[kmgt]ib)\b)[a-z]{3}", re.IGNORECASE)
_AS_BLOCK = re.compile(r"display:\s*(?:block|flex)")
_MEDIUM_ID = re.compile(r"[0-9a-f]{4}")
_DEEPEST_GUTTER = 12
_ONLY_CLASS = frozenset({"class"})
_ROWS = frozenset({"table", "tbody", "tr", "td", "li", "ol", "ul"})
_BLOCKS = frozenset({"div", "p", "pre"})


@lru_cache(maxsize=512)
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


def _role_of(node: LexborNode, tag: str, depth: int, names: list[str] | None) -> CodeRole:
    attributes = node.attributes
    role = _classify(tag, (attributes.get("class") or "")[:200])
    if role is CodeRole.TOKEN:
        if attributes.keys() <= _ONLY_CLASS:
            return role
        # An id that ends in a number names a line. Any other names a declaration, such as a Go constant.
        if names is not None and (name := attributes.get("id")) and not name[-1].isdigit():
            names.append(name)
        style = attributes.get("style") or ""
        if "aria-hidden" in attributes or "user-select" in style:
            return CodeRole.NUMBER if depth < _DEEPEST_GUTTER and is_numbering(node) and node.text().strip() else role
        if attributes.get("data-line", "no") in ("", None):
            return CodeRole.LINE
        # Medium makes each stanza a `span` with a short id.
        if _AS_BLOCK.search(style) or (not depth and _MEDIUM_ID.fullmatch(attributes.get("id") or "")):
            return CodeRole.BLOCK
    if role is CodeRole.NUMBER and not (depth < _DEEPEST_GUTTER and is_numbering(node)):
        return _TAGS.get(tag, CodeRole.TOKEN)
    return role


def is_numbering(node: LexborNode) -> bool:
    return all(_NUMBERS.fullmatch(each.text_content or "") for each in node.traverse(include_text=True))


def is_gutter(node: LexborNode) -> bool:
    """Whether the class and the text of a `pre` or a cell both say that it holds line numbers."""
    return _classify("", (node.attributes.get("class") or "")[:200]) is CodeRole.NUMBER and is_numbering(node)


def code_text(root: LexborNode, *, preformatted: bool = True, names: list[str] | None = None) -> str:
    """The text under `root`, one line break for each line.

    Unless `preformatted`, breaks in the HTML do not count. The ids of declarations are added to `names`.
    """
    parts: list[str] = []
    stack: list[tuple[LexborNode | None, CodeRole, int]] = []
    # Markup has just ended a line, so that a break which follows at once is the same one.
    broken = False
    node = root.first_child
    while node is not None or stack:
        if node is None:
            node, role, start = stack.pop()
            if role is not CodeRole.TOKEN:
                broken = _end_line(parts, role, start) or broken
            continue
        text = node.text_content
        if text is not None and "\n" in text:
            text = _lines(node, text, preformatted, parts)
        elif text is None and (tag := node.tag or "") == "br":
            text = "\n"
        if text is not None:
            if text := text.removeprefix("\n") if broken else text:
                parts.append(text)
            broken = False
        elif (role := _role_of(node, tag, len(stack), names)) is not CodeRole.CHROME and role is not CodeRole.NUMBER:
            if role is not CodeRole.TOKEN:
                broken = False
                if tag != "span" and parts and not parts[-1].endswith("\n"):
                    parts.append("\n")
            stack.append((node.next, role, len(parts)))
            node = node.first_child
            continue
        node = node.next
    return "".join(_without_unmarked_numbers(parts))


def _end_line(parts: list[str], role: CodeRole, start: int) -> bool:
    """End the line or block whose text began at `start`, and say whether that took a new break."""
    if role is CodeRole.LINE and len(parts) == start + 1 and parts[-1] in (" ", "\xa0"):
        parts.pop()  # It only gave an empty line its height.
    ends = role is CodeRole.LINE if len(parts) == start else not parts[-1].endswith("\n")
    if ends:
        parts.append("\n")
    return ends


def _without_unmarked_numbers(parts: list[str]) -> list[str]:
    """Drop line numbers that no class marks: each opens its line as an element of its own, and some touch the code."""
    if len(parts) < 2 or len(parts[0]) > 8 or not parts[0].strip().isdecimal():
        return parts
    starts = [0, *(at + 1 for at, text in enumerate(parts[:-1]) if text.endswith("\n"))]
    if len(starts) == 1:
        return parts[1:] if parts[0] == "1" and _COMMAND.match(parts[1]) else parts
    first = int(parts[0])
    for count, at in enumerate(starts):
        if parts[at].strip().lstrip("0") != str(first + count).lstrip("0"):
            return _without_column(parts, at, count)
    if not any(_OPENING.match(parts[at + 1]) for at in starts if at + 1 < len(parts)):
        return parts
    numbers = set(starts)
    return [_line_end(text) if at in numbers else text for at, text in enumerate(parts)]


def _line_end(text: str) -> str:
    return "\n" if text.endswith("\n") else ""


def _without_column(parts: list[str], start: int, count: int) -> list[str]:
    """Drop the numbers before `start` if they are a column that is drawn beside as many lines."""
    is_column = count > 1 and "".join(parts[:start]).split() == [str(number + 1) for number in range(count)]
    return parts[start:] if is_column and "".join(parts[start:]).rstrip("\n").count("\n") + 1 == count else parts


def _lines(node: LexborNode, text: str, preformatted: bool, parts: list[str]) -> str:
    if text.isspace():
        # Space between rows only formats the HTML, but blank lines between blocks are the listing's own.
        sides = {side.tag for side in (node.prev, node.next) if side is not None}
        if sides & _ROWS or (sides & _BLOCKS and not (preformatted and "\n\n" in text)):
            return ""
    if preformatted:
        return text
    text = " ".join(line.strip(" \t") for line in text.split("\n"))
    return text if parts and not parts[-1].endswith("\n") else text.lstrip(" ")
