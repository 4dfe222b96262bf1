"""Quotations, callouts and rules."""

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Visit, as_usual, block

CALLOUTS = (
    ".admonition .admonitionblock .theme-admonition .callout .markdown-alert .notecard .custom-block .starlight-aside "
    ".confluence-information-macro .gdoc-hint .book-hint div.note div.tip div.warning div.caution div.important "
    "aside.note aside.tip aside.warning aside.caution .nextra-callout"
)
ICONS = "i.icon-note i.icon-tip i.icon-warning i.icon-caution i.icon-important"
TITLES = ".admonition-title .markdown-alert-title .custom-block-title .callout-title .starlight-aside__title p.rubric"


def quote(node: LexborNode, out: Builder) -> Visit:
    opened = out.open("<blockquote>", 1)
    outer, out.open_list = out.open_list, None
    yield node
    out.open_list = outer
    if opened:
        out.close("</blockquote>", 1)
    else:
        out.block_boundary()


def callout(node: LexborNode, out: Builder) -> Visit:
    if node.tag not in ("div", "aside", "section", "details"):
        return as_usual(node, out)
    return block(node, out) if out.html and out.html[-1] == "<blockquote>" and not out.run else quote(node, out)


def citation(node: LexborNode, out: Builder) -> Visit:
    """Forums open a quote with "Ann wrote:", which their style sheets put on a line of its own."""
    opens = not out.run and out.html and out.html[-1] == "<blockquote>"
    yield node
    if opens and out.run and out.run[-1].rstrip().endswith(":"):
        out.block_boundary()
    elif opens and node.next is not None and (node.next.text_content or "")[:1].isalnum():
        out.run.append(" ")


def icon(node: LexborNode, out: Builder) -> Visit:
    """Asciidoctor names a callout's kind only in the title of its icon."""
    if node.first_child is None and (kind := node.attributes.get("title")):
        out.run.append(f"<b>{marks.escape(kind)}:</b>" if not out.emphasis else marks.escape(kind))
    yield node


def rule(node: LexborNode, out: Builder) -> None:
    out.block_boundary()
    if not out.separator and not out.nesting and out.html and out.html[-1] != "<hr>":
        out.html.append("<hr>")
