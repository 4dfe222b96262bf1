"""Emphasis, inline code, quotations, raised and lowered text, ruby and line breaks."""

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Normaliser, OpenSpan, Visit, as_usual, children
from extractors._html.elements.inline import with_outer_spaces, without_tags
from extractors._patterns import lazy_pattern

_NOT_BOLD = lazy_pattern(r"font-weight:\s*(?:normal|400)")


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


strong, italic = _emphasis("b"), _emphasis("i")


def struck(node: LexborNode, out: Builder, rule: Normaliser = children) -> Visit:
    """Write `node` as `rule` does, with a line through it. Unlike emphasis, this changes what the text says."""
    if out.struck:
        yield from rule(node, out) or ()
        return
    span = out.struck = OpenSpan("<s>", "</s>", len(out.run))
    yield from rule(node, out) or ()
    out.wrap(span)
    out.struck = None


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
    if text:
        # A manual names the same things again and again.
        if (html := out.code_spans.get(text)) is None:
            words = " ".join(marks.verbatim(text).split())
            html = out.code_spans[text] = with_outer_spaces(f"<code>{words}</code>", like=text) if words else " "
        out.run.append(html)


def as_code(html: str) -> str:
    """A line of plain HTML as one code span."""
    text = " ".join(without_tags(html.replace("<br>", " ")).split())
    text = text.replace("&lt;", marks.LESS_THAN).replace("\\", marks.BACKSLASH)
    code = f"<code>{text}</code>" if text else ""
    return f"<s>{code}</s>" if code and html.startswith("<s>") and html.find("</s>") == len(html) - 4 else code


def quotation(node: LexborNode, out: Builder) -> Visit:
    marked = node.first_child is not None and (node.first_child.text_content or "").startswith(tuple('"“„«‘'))
    return children(node, out) if marked else between("“", "”", node, out)


def between(opening: str, closing: str, node: LexborNode, out: Builder) -> Visit:
    if opening:
        out.run.append(opening)
    yield node
    if closing:
        out.run.append(closing)


def ruby_text(node: LexborNode, out: Builder) -> Visit:
    return between("(", ")", node, out)


def with_breaks(node: LexborNode, out: Builder, rule: Normaliser = as_usual) -> Visit:
    """Prose whose style makes the line breaks in its source count, as in comments and chat."""
    outer, out.keeps_breaks = out.keeps_breaks, True
    yield from rule(node, out) or ()
    out.keeps_breaks = outer


def line_break(node: LexborNode, out: Builder) -> None:
    if out.run:
        out.run.append(out.separator or "<br>")


def aside(node: LexborNode, out: Builder) -> Visit:
    """A note that is drawn in the margin or in a pop-up, and stands in mid-sentence in the source."""
    ends_phrase = node.next is not None and (node.next.text_content or "").startswith((".", ",", ";", "。", "，"))
    return between(" (", ")" if ends_phrase else ") ", node, out) if out.run else spaced(node, out)


def classifier(node: LexborNode, out: Builder) -> Visit:
    """Sphinx's sheet draws the colon between a parameter and its type."""
    return between(" " if "".join(out.run[-3:]).rstrip().endswith(":") or not out.run else " : ", "", node, out)


def spaced(node: LexborNode, out: Builder) -> Visit:
    """An element drawn as a box of its own within a line."""
    return between(" ", " ", node, out)
