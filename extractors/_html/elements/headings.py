"""Headings. Their permalinks go in `links`, and their edit controls in `controls`."""

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, Visit, block
from extractors._html.elements.inline import without_emphasis
from extractors._html.elements.marks import END
from extractors._html.elements.nodes import HEADINGS, integer
from extractors._html.elements.phrases import as_code


def heading(node: LexborNode, out: Builder) -> Visit:
    # A heading that was never closed swallows the blocks after it.
    if out.separator or (key := node.mem_id) in out.holds_code or key in out.holds_table:
        yield from block(node, out)
        return
    out.start_line(" ")
    yield node
    html, tag = without_emphasis(out.take_line(heading=True)), node.tag or ""
    if "code-header" in (node.attributes.get("class") or ""):
        html = as_code(html)
    # A title is often written twice, once for each size of screen.
    if tag == "h1" and out.html and out.html[-1].endswith(f"{END} {html}</h1>"):
        out.anchors[-1] += out.pending_ids
        out.pending_ids = []
    elif html:
        if tag not in HEADINGS:
            tag = f"h{min(max(integer(node.attributes.get('aria-level'), 2), 1), 6)}"
        # Every heading gets a mark, since its id may yet follow it.
        out.pending_ids.append("")
        out.html.append(f"<{tag}>{out.anchor()} {html}</{tag}>")
    if out.after_heading:
        out.text(out.after_heading)
        out.after_heading = ""
        out.block_boundary()
