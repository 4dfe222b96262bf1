"""Superscripts, subscripts and stacked fractions, whose digits must not run into those beside them."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._html.css.values import pixels
from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Visit, as_usual, children
from extractors._html.elements.inline import without_tags
from extractors._html.elements.nodes import class_words, short_text
from extractors._html.elements.phrases import between, spaced
from extractors._html.elements.styling import is_block, lays_out_children, style_of
from extractors._html.parsing.tree import children as element_children
from extractors._html.parsing.tree import detach
from extractors._patterns import lazy_pattern

FRACTIONS = "span.frac span.sfrac span.fraction span.intbl span.fract span.mfrac span.mjx-mfrac span.mq-fraction"

_LONGEST_SCRIPT = 20
"""Anything longer is small print, not an exponent or an index."""

_NEEDS_NO_MARK = lazy_pattern(
    r"""
      st | nd | rd | th | er | re | ème | [ºª]  # an ordinal's ending
    | TM | SM | [\W_]+                          # a sign
    | [.,€] \d\d                                # cents
    | \[.*\] | \( [\w ,]* \)                     # a note's mark, already set apart
    """,
    re.DOTALL | re.VERBOSE,
)
_PART_OF_EXPONENT = lazy_pattern(r"[-−–+]?\d{0,3}\|\d{1,3}")
_TAKES_AN_ENDING = lazy_pattern(r"(?:\d\.?|\b[IVX]+|\b[Nn])\Z")
_NUMERATOR = frozenset({"num", "numerator", "top", "fup"})
_DENOMINATOR = frozenset({"den", "denominator", "bottom", "fdn"})


def raised(node: LexborNode, out: Builder) -> Visit | None:
    """`10<sup>3</sup>` must not read as 103, so it becomes `10^3`. A footnote's number becomes `[3]`."""
    _join_following(node)
    text = short_text(node)
    if text and (link := node.css_first("a[href]")) is not None:
        return _reference(node, link, text, out)
    if text is None or len(text) > _LONGEST_SCRIPT:
        return spaced(node, out)
    stroke = node.next
    if (
        stroke is not None
        and stroke.text_content in ("/", "⁄")
        and stroke.next is not None
        and stroke.next.tag == "sub"
    ):
        return between(" " if out.run and out.run[-1][-1:].isdigit() else "", "", node, out)
    if not text or _NEEDS_NO_MARK.fullmatch(text):
        return children(node, out)
    if text in ("e", "o", "a") and out.run and _TAKES_AN_ENDING.search(out.run[-1][-8:]):
        return children(node, out)
    if out.space_before(node, text) or (out.run and out.run[-1][-1:] in (".", ",") and _is_cents(text, out)):
        return children(node, out)
    if text[0] + text[-1] == "()" and text.count("(") == 1:
        return between("^", "", node, out)
    if text.lstrip("-−–+").isalnum() and not _next_character(node).isalnum():
        if not node.text()[0].isspace():
            return between("^", "", node, out)
        out.text(f"^{text}{' ' * node.text()[-1].isspace()}")
        return None
    return between("^(", ")", node, out)


def _join_following(node: LexborNode) -> None:
    """Word processors cut a superscript wherever its font changes, as after the sign of an exponent."""
    while (after := node.next) is not None and after.tag == node.tag == "sup":
        if not _PART_OF_EXPONENT.fullmatch(f"{short_text(node)}|{short_text(after)}") or after.css_first("a"):
            return
        node.insert_child(after.text())
        detach(after)


def raised_by_style(node: LexborNode, out: Builder) -> Visit | None:
    """Badges and icons are nudged upwards too, so a lesser rise counts only for a short text that touches another."""
    text = short_text(node) or ""
    touches = bool(out.run) and not out.run[-1][-1:].isspace()
    is_script = touches and not (text.isalpha() and len(text) > 2) and len(text) <= _LONGEST_SCRIPT
    return raised(node, out) if is_script or style_of(node).get("vertical-align") == "super" else children(node, out)


def _is_cents(text: str, out: Builder) -> bool:
    """The page wrote the decimal mark itself, as in `$49.<sup>99</sup>`."""
    return (
        len(text) == 2 and text.isdigit() and re.search(r"[$€£¥] ?[\d,.]+\Z", "".join(out.run[-4:])[-24:]) is not None
    )


def _next_character(node: LexborNode) -> str:
    for _ in range(3):
        if node.next is not None or node.parent is None or node.parent.tag not in ("span", "font", "b", "i"):
            break
        node = node.parent
    after = node.next
    while after is not None and after.first_child is not None and after.tag not in ("sub", "sup", "p", "div"):
        after = after.first_child
    return (after.text_content or "")[:1] if after is not None else ""


def lowered(node: LexborNode, out: Builder) -> Visit:
    """People write and search for CO2 and log2. Other subscripts keep their tag, since `x_i` could be a name."""
    text = short_text(node)
    before = without_tags(out.run[-1][-200:])[-1:] if out.run else " "
    if not text or len(text) > _LONGEST_SCRIPT or before.isspace():
        return children(node, out)
    if not before.isdigit() and (text.isdigit() or out.separator == " ") and not _next_character(node).isdigit():
        return children(node, out)
    return between(f"{marks.LESS_THAN}sub&gt;", f"{marks.LESS_THAN}/sub&gt;", node, out)


def _reference(node: LexborNode, link: LexborNode, label: str, out: Builder) -> Visit | None:
    href = link.attributes.get("href") or ""
    if "#" not in href or len(label) > 24 or not (href[0] == "#" or label.strip("[]").isdigit()):
        out.run.append(" ")
        return children(node, out)
    out.pending_ids.extend(filter(None, [link.id]))
    if label.strip("↩↑^\ufe0e"):
        out.text(label if label[0] in "[(" else f"[{label}]")
    return None


def fraction(node: LexborNode, out: Builder) -> Visit | None:
    """A numerator that a style stacks on its denominator. The stroke is a border, or is there for screen readers."""
    parts = node.css("span, sup, sub, em, strong") if short_text(node) else []
    above = next((part for part in parts if part.tag == "sup" or class_words(part) & _NUMERATOR), None)
    below = next((part for part in parts if part.tag == "sub" or class_words(part) & _DENOMINATOR), None)
    if (above is None or below is None) and parts and len(halves := _boxes(node)) == 2:
        above, below = halves
    if above is None or below is None:
        return as_usual(node, out)
    whole = node.text().rpartition(below.text() or " ")[0].rpartition(above.text() or " ")[0].strip("+\u2060 ")
    return _divided(whole, above, below, out)


def _boxes(node: LexborNode) -> list[LexborNode]:
    """The children that have text, below any wrappers. None if text stands between them."""
    boxes = [node]
    while len(boxes) == 1 and not boxes[0].text(deep=False).strip():
        boxes = [child for child in element_children(boxes[0]) if child.text().strip()]
    return boxes if len(boxes) > 1 else []


def placed_scripts(node: LexborNode, out: Builder) -> Visit:
    """MathJax 2 places a base and its scripts each at a height of its own."""
    base, *scripts = (_boxes(node) if short_text(node) else []) or [node]
    yield base
    for script in scripts:
        is_lowered = _top(script) > _top(base)
        opening, closing = ("", "") if script.text().strip().isalnum() else ("(", ")")
        yield from between(("_" if is_lowered else "^") + opening, closing, script, out)


def _top(node: LexborNode) -> float:
    return pixels(style_of(node).get("top", "")) or 0


def stacked(node: LexborNode, out: Builder) -> Visit | None:
    """An inline box is a fraction if a border lies between its two rows."""
    rows = [child for child in islice(node.iter(), 3) if child.is_element_node]
    if len(rows) == 2 and (lays_out_children(style_of(node)) or all(is_block(style_of(row)) for row in rows)):
        borders = (row.attributes.get("style") or "" for row in rows)
        if any(f"border-{side}" in css for side, css in zip(("bottom", "top"), borders, strict=True)):
            return fraction(node, out)
    return children(node, out)


def overlined(node: LexborNode, out: Builder) -> Visit | None:
    """A bar marks the digits that repeat, the reach of a root, or a mean."""
    text = short_text(node) or ""
    if out.run and out.run[-1].rstrip().endswith("√"):
        return between("(", ")", node, out)
    if not (0 < len(text) <= 6 and text.isalnum()):
        return children(node, out)
    out.text("".join(f"{character}\u0305" for character in text))
    return None


def _divided(whole: str, above: LexborNode, below: LexborNode, out: Builder) -> Visit:
    if whole or (out.run and out.run[-1][-1:].isdigit()):
        out.text(f"{whole} ")
    if (plain := f"{above.text().strip()}/{below.text().strip()}").replace("/", "", 1).isdigit():
        out.text(plain)
        return
    for part, stroke in ((above, "/"), (below, "")):
        opening, closing = ("", "") if part.text().strip().isalnum() else ("(", ")")
        yield from between(opening, closing + stroke, part, out)
