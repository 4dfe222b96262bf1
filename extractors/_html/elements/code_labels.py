"""Removes what is drawn around a listing: its language label, its commands and a gutter of line numbers."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder
from extractors._html.elements.code_lines import code_text
from extractors._html.elements.languages import KNOWN, UNNAMED, are_same, inner_code, language
from extractors._html.elements.nodes import class_words, classes, neighbour, short_text
from extractors._html.elements.styling import style_of
from extractors._html.parsing.tree import detach
from extractors._patterns import lazy_pattern

_COMMAND_WORDS = frozenset(
    re.findall(
        r"\w+",
        "copy copied code to the clipboard snippet content_copy run edit try it expand collapse download raw view "
        "select all enter exit fullscreen mode terminal window language toggle wrap ask ai "
        "复制 复制代码 代码解读 コピー 복사 kopieren copier copiar копировать скопировать",
    )
)
_SURELY_A_COMMAND = lazy_pattern(
    r"copy|copied|select all|fullscreen|terminal window|复制|コピー|복사|[ck]opi[ea]r|копировать"
)
_TWO_WORDS = lazy_pattern(r"\A\s*(plain|objective|shell)[ -](text|c|session|script)\b")
_DECORATIONS = frozenset(
    {"div", "span", "button", "header", "figcaption", "small", "a", "clipboard-copy", "ul", "p", "em"}
)
_HEADER_WORDS = frozenset({"header", "titlebar", "topbar", "filename"})
_LABEL_WORDS = frozenset({"label", "lang", "language", "title", "badge", "caption", "absolute"})
_CODE_WORDS = frozenset({"token", "hljs", "line", "diff", "hunk", "cm", "variable"})
_WRAPPERS = 3
_MOST_SIBLINGS = 5


def remove_labels(listing: LexborNode, out: Builder) -> None:
    node = listing
    for _ in range(_WRAPPERS):
        parent = node.parent
        siblings = _decorations(node, out) if parent is not None and parent.tag in ("div", "figure", "span") else None
        if parent is None or siblings is None:
            _remove_bar_above(node, listing, out)
            return
        for sibling in siblings:
            _remove_if_label(sibling, listing, out)
        node = parent
        node = parent


def _remove_if_label(node: LexborNode, listing: LexborNode, out: Builder) -> None:
    if _is_only_a_label(node, listing, out):
        detach(node)
    elif short_text(node) and not node.text(deep=False).strip() and node.css_first("[role=tab], label") is None:
        # A bar may name both the file and its language.
        parts = [part for part in node.iter() if part.tag == "span"]
        if len(parts) == 2 and any("." in part.text() for part in parts):
            for part in [part for part in parts if _is_only_a_label(part, listing, out)]:
                detach(part)


def _remove_bar_above(node: LexborNode, listing: LexborNode, out: Builder) -> None:
    """A title bar may stand among the paragraphs, with no wrapper that ties it to its listing."""
    bar = neighbour(node, after=False)
    if bar is None or bar.tag != "div" or bar.mem_id in out.holds_code or short_text(bar) is None:
        return
    is_bar = not class_words(bar).isdisjoint(_HEADER_WORDS | _LABEL_WORDS) or bar.css_first("button") is not None
    if is_bar and _is_only_a_label(bar, listing, out):
        detach(bar)


def _decorations(node: LexborNode, out: Builder) -> list[LexborNode] | None:
    """The siblings of `node`, if they are few enough and plain enough for its parent to be a mere wrapper."""
    siblings: list[LexborNode] = []
    for after in (False, True):
        other = neighbour(node, after=after)
        while other is not None:
            if len(siblings) == _MOST_SIBLINGS or other.tag not in _DECORATIONS:
                return None
            if other.mem_id in out.holds_code or other.mem_id in out.holds_heading:
                return None
            siblings.append(other)
            other = neighbour(other, after=after)
    return siblings


def _is_only_a_label(node: LexborNode, listing: LexborNode, out: Builder, *, any_language: bool = False) -> bool:
    """A file name, a tab's name and a caption say something. A language is moved to the fence."""
    text = _TWO_WORDS.sub(r"\1\2", node.text(separator=" ").lower())
    words = re.findall(r"[\w#+]+", text) if len(text) < 100_000 else []
    if not words:
        return False
    if words[0].isdecimal() and len(words[0]) < 7 and len(words) > 1:
        counts = words == [str(int(words[0]) + step) for step in range(len(words))]
        return counts and node.tag != "p" and len(words) == code_text(listing).strip("\n").count("\n") + 1
    if _COMMAND_WORDS.issuperset(words):
        return _SURELY_A_COMMAND.search(text) is not None
    if not _COMMAND_WORDS.issuperset(words[1:]):
        return False
    name, declared = words[0], language(listing, inner_code(listing), out.languages)
    if name not in KNOWN and name not in UNNAMED and name != declared:
        return False
    if node.css_first("p, strong, b, code, img") is not None or text.rstrip().endswith(":"):
        return False
    if declared:
        return any_language or are_same(declared, name)
    out.languages[listing.mem_id, True] = "" if name in UNNAMED else name
    return True


def take_header(listing: LexborNode, out: Builder) -> str:
    """Remove a title bar that stands inside the listing's own element. Return its text, if that names a file."""
    if (title := _take_labels_beside_code(listing, out)) is not None:
        return title
    node = listing
    for _ in range(_WRAPPERS + 1):
        child = node.first_child
        if child is not None and not child.is_element_node and not (child.text_content or "").strip():
            child = neighbour(child, after=True)
        if child is None or not child.is_element_node:
            break
        if (after := neighbour(child, after=True)) is not None:
            return _take_if_header(child, after, listing, out)
        node = child
    return ""


def _take_labels_beside_code(listing: LexborNode, out: Builder) -> str | None:
    """Where one `code` element holds the listing, a word beside it is a label. None if the listing is not so built."""
    parts = list(islice(listing.iter(), _MOST_SIBLINGS))
    if not 1 < len(parts) < _MOST_SIBLINGS or sum(part.tag == "code" for part in parts) != 1:
        return None
    if listing.text(deep=False).strip():
        return None
    titles, is_found = [], False
    for part in parts:
        if part.tag not in _DECORATIONS or not (text := short_text(part, " ")) or "\n" in text:
            continue
        is_named = part.tag in ("header", "figcaption") or bool(class_words(part) & (_HEADER_WORDS | _LABEL_WORDS))
        is_named = is_named or (part.tag == "div" and part == parts[0] and len(text) > 3)
        if not _is_only_a_label(part, listing, out, any_language=True):
            if not is_named or len(text) > 100:
                continue
            titles.append(" ".join(code_text(part).split()))
        detach(part)
        is_found = True
    for space in [child for child in listing.iter(include_text=True) if child.is_text_node] if is_found else ():
        detach(space)
    return " ".join(titles) if is_found else None


def _take_if_header(node: LexborNode, after: LexborNode, listing: LexborNode, out: Builder) -> str:
    names, is_box = class_words(node), node.tag in ("div", "header", "figcaption", "p")
    style = style_of(node)
    is_in_a_corner = style.get("position") == "absolute" or "float" in style or "absolute" in names
    if is_in_a_corner and _is_only_a_label(node, listing, out, any_language=True):
        detach(node)
        return ""
    if not (is_box or names) or not _CODE_WORDS.isdisjoint(names) or (text := short_text(node, " ")) is None:
        return ""
    is_named_bar = node.tag in ("header", "figcaption") or not _HEADER_WORDS.isdisjoint(names)
    is_bar = is_named_bar or not names.isdisjoint(("lang", "language")) or (is_box and "title" in names)
    # A highlighter may put `lang-` before the class of every token.
    is_bar = is_bar and (is_box or after.tag != "span") and not (after.text_content or "").startswith(" ")
    is_bar = is_bar or (is_box and node.css_first("button") is not None and node.css_first("code, br") is None)
    # A listing's first line may be the word `python`, but then it is marked up as the next line is.
    is_unlike_a_line = is_box and (after.tag != node.tag or classes(after) != classes(node))
    if (is_bar or is_unlike_a_line or "badge" in names) and _is_only_a_label(node, listing, out, any_language=is_bar):
        detach(node)
    elif is_bar and text and len(text) < 100:
        title = " ".join(code_text(node).split())
        if len(listing.text()) > len(node.text()) + 2 and (is_named_bar or (is_box and " " not in title)):
            detach(node)
            return title
    return ""
