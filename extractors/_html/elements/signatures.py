"""Signatures that API references draw with tables, links and spans."""

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, Visit, as_usual, block
from extractors._html.elements.nodes import classes, neighbour, short_text
from extractors._html.elements.phrases import as_code

CLASSES = "div.memproto p.src div.member-signature div.type-signature div.tsd-signature div.methodsynopsis"
"""Doxygen, Haddock, Javadoc, TypeDoc and the PHP manual."""

_CONTROLS = frozenset({"source", "[src]", "·", "[", "−", "]"})
_TERMS = frozenset({"sig", "sig-object", "def-line", "deftypefn", "deffn", "defvr", "deftp", "src"})


def signature(node: LexborNode, out: Builder) -> Visit:
    if out.separator or node.mem_id in out.holds_code:
        yield from block(node, out)
        return
    out.start_line(" ")
    yield node
    out.paragraph(as_code(out.take_line()))


def is_signature(term: LexborNode) -> bool:
    if not _TERMS.isdisjoint(classes(term)):
        return True
    # Older versions of Sphinx mark only the parts.
    return bool(term.id) and any("descname" in classes(child) for child in term.iter() if child.is_element_node)


def aside(node: LexborNode, out: Builder) -> Visit | None:
    """Rustdoc puts an item's version before its heading, where it would read as part of the item above."""
    heading = node
    for _ in range(2):
        heading = neighbour(heading, after=True) or heading
        if heading.is_element_node and "code-header" in classes(heading):
            out.after_heading = _version(node)
            return None
    return as_usual(node, out)


def version(node: LexborNode, out: Builder) -> Visit | None:
    """Rustdoc puts a page's version in one line with its controls."""
    if node.css_first("a.src, a.srclink, #toggle-all-docs") is None or short_text(node) is None:
        return as_usual(node, out)
    out.text(f" {_version(node)} ")
    return None


def _version(node: LexborNode) -> str:
    words = (short_text(node, " ") or "").split()
    return " ".join(word for word in words if word.lower() not in _CONTROLS)
