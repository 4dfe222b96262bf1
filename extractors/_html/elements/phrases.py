"""Emphasis, inline code, quotations, raised and lowered text, ruby and line breaks."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Normaliser, OpenSpan, Visit, as_usual, children
from extractors._html.elements.inline import with_outer_spaces, without_tags
from extractors._html.elements.nodes import short_text

_LONGEST_SCRIPT = 20
"""Anything longer is small print, not an exponent or an index."""

_NOT_BOLD = re.compile(r"font-weight:\s*(?:normal|400)")
_NEEDS_NO_MARK = re.compile(
    r"""
      st | nd | rd | th | er? | re | ème | [oaºª]  # an ordinal's ending
    | TM | SM | [\W_]+                             # a sign
    | \[.*\] | \(.*\)                              # already set apart
    """,
    re.DOTALL | re.VERBOSE,
)


def _emphasis(tag: str) -> Normaliser:
    opening, closing = f"<{tag}>", f"</{tag}>"

    def emphasise(node: LexborNode, out: Builder) -> Visit:
        # Only the outermost emphasis is kept: nested runs of asterisks are ambiguous and say little.
        if out.emphasis:
            yield node
            return
        span = out.emphasis = OpenSpan(opening, closing, len(out.run))
        yield node
        out.wrap(span)
        out.emphasis = None

    return emphasise


strong, italic, struck = _emphasis("b"), _emphasis("i"), _emphasis("s")


def bold(node: LexborNode, out: Builder) -> Visit | None:
    # Google Docs wraps a whole document in a `b` that is styled back to normal.
    style = node.attributes.get("style")
    return children(node, out) if style and _NOT_BOLD.search(style) else strong(node, out)


def title(node: LexborNode, out: Builder) -> Visit:
    """The label of a callout, a fold or a group of fields: a bold paragraph."""
    out.block_boundary()
    if node.mem_id in out.holds_heading:
        yield node
    else:
        yield from strong(node, out) or ()
    out.block_boundary()


def code_span(text: str, out: Builder) -> None:
    words = marks.verbatim(text).split()
    if words:
        out.run.append(with_outer_spaces(f"<code>{' '.join(words)}</code>", like=text))
    elif text:
        out.run.append(" ")


def as_code(html: str) -> str:
    """A line of plain HTML as one code span."""
    text = " ".join(without_tags(html.replace("<br>", " ")).split())
    text = text.replace("&lt;", marks.LESS_THAN).replace("\\", marks.BACKSLASH)
    return f"<code>{text}</code>" if text else ""


def quotation(node: LexborNode, out: Builder) -> Visit:
    marked = node.first_child is not None and (node.first_child.text_content or "").startswith(tuple('"“„«‘'))
    return children(node, out) if marked else _between("“", "”", node, out)


def raised(node: LexborNode, out: Builder) -> Visit | None:
    """`10<sup>3</sup>` must not read as 103, so it becomes `10^3`. A footnote's number becomes `[3]`."""
    text = short_text(node)
    if text and (link := node.css_first("a[href]")) is not None:
        return _reference(node, link, text, out)
    if not text or len(text) > _LONGEST_SCRIPT or _NEEDS_NO_MARK.fullmatch(text):
        return children(node, out)
    following = (node.next.text_content or "") if node.next is not None else ""
    if text.lstrip("-−+").isalnum() and not following[:1].isalnum():
        return _between("^", "", node, out)
    return _between("^(", ")", node, out)


def lowered(node: LexborNode, out: Builder) -> Visit:
    """People write and search for CO2 and log2. Other subscripts keep their tag, since `x_i` could be a name."""
    text = short_text(node)
    before = out.run[-1][-1:] if out.run else " "
    if not text or len(text) > _LONGEST_SCRIPT or before.isspace() or out.separator == " ":
        return children(node, out)
    if text.isdigit() and not before.isdigit():
        return children(node, out)
    return _between(f"{marks.LESS_THAN}sub&gt;", f"{marks.LESS_THAN}/sub&gt;", node, out)


def _between(opening: str, closing: str, node: LexborNode, out: Builder) -> Visit:
    out.run.append(opening)
    yield node
    if closing:
        out.run.append(closing)


def _reference(node: LexborNode, link: LexborNode, label: str, out: Builder) -> Visit | None:
    href = link.attributes.get("href") or ""
    if "#" not in href or len(label) > 24 or not (href[0] == "#" or label.strip("[]").isdigit()):
        out.run.append(" ")
        return children(node, out)
    out.pending_ids.extend(filter(None, [link.id]))
    if label.strip("↩↑^\ufe0e"):
        out.text(label if label[0] in "[(" else f"[{label}]")
    return None


def ruby_text(node: LexborNode, out: Builder) -> Visit:
    return _between("(", ")", node, out)


def with_breaks(node: LexborNode, out: Builder) -> Visit:
    """Prose whose style makes the line breaks in its source count, as in comments and chat."""
    outer, out.keeps_breaks = out.keeps_breaks, True
    yield from as_usual(node, out)
    out.keeps_breaks = outer


def line_break(node: LexborNode, out: Builder) -> None:
    if out.run:
        out.run.append(out.separator or "<br>")


def spaced(node: LexborNode, out: Builder) -> Visit:
    """An element drawn as a box of its own within a line."""
    return _between(" ", " ", node, out)
