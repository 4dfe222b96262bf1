"""Code: listings with and without `pre`, and inline code."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.elements import marks
from extractors._html.elements.builder import Builder, Visit, block
from extractors._html.elements.code_lines import code_text, is_gutter
from extractors._html.elements.languages import fence_name, inner_code, language
from extractors._html.elements.links import open_link
from extractors._html.elements.nodes import classes, integer, neighbour
from extractors._html.elements.phrases import code_span, with_breaks

WIDGETS = (
    ".CodeMirror-code .cm-content .view-lines .ace_text-layer div.syntaxhighlighter .crayon-syntax "
    ".urvanov-syntax-highlighter-syntax div.enlighter .dp-highlighter table.js-file-line-container table.hljs-ln "
    ".react-code-lines .ql-code-block-container"
)
"""Editors and highlighters whose whole element is one listing."""
WITHOUT_PRE = (
    "div.fragment div.hljs div.w3-code div.codecolorer div.sourceCode div.code div.codeblock div.programlisting p.code"
)
"""Listings when they hold no `pre`, and otherwise only wrappers."""

MONOSPACE = re.compile(r"font(?:-family)?:[^;]*(?:mono|courier|consolas|menlo|monaco)", re.IGNORECASE)
PRESERVED = re.compile(r"white-space(?:-collapse)?:\s*(?:pre|break-spaces)")
_BLOCK_CLASS = re.compile(r"language-|hljs|block|whitespace-pre|highlight|prettyprint")
_TOP = re.compile(r"top:\s*(\d+)")


def preformatted(node: LexborNode, out: Builder) -> None:
    # Node's manual puts a listing's two flavours side by side in one `pre`.
    codes = [child for child in node.iter() if child.tag == "code"]
    if len(codes) > 1 and all("language-" in (code.attributes.get("class") or "") for code in codes):
        for code in codes:
            _write(code_text(code), language(node, code, out.languages), out)
        return
    if neighbour(node, after=True) is not None and is_gutter(node) and _counts_up(code_text(node)):
        return
    if not codes and (framed := _framed_code(node)) is not None:
        _write(code_text(framed), language(node, framed, out.languages), out)
        return
    inner = codes[0] if codes else inner_code(node)
    if codes and inner is not None and inner.id:
        out.pending_ids.append(inner.id)
    out.block_boundary()
    text = code_text(node, names=out.pending_ids)
    if not (out.html and out.html[-1].startswith("<pre>") and _repeats_in_another_theme(node, text)):
        _write(text, language(node, inner, out.languages), out)


def _counts_up(text: str) -> bool:
    """Tells a gutter from a listing of numbers whose class only asks for one."""
    lines = [(at, integer(line, 0)) for at, line in enumerate(text.split("\n", 20)[:20]) if line.strip()]
    return len({number - at for at, number in lines}) < 2


def _framed_code(node: LexborNode) -> LexborNode | None:
    """The one `code` in a `pre` that holds a whole frame, with a title bar and its buttons."""
    if (child := node.first_child) is None or child.tag != "div" or child.css_first("button") is None:
        return None
    codes = node.css("code")
    return codes[0] if len(codes) == 1 and len(node.text()) - len(codes[0].text()) < 40 else None


def _repeats_in_another_theme(node: LexborNode, text: str) -> bool:
    """Some highlighters write each listing twice, in light and in dark colours, for a style sheet to choose from."""
    before = neighbour(node, after=False)
    if before is None or before.tag != "pre" or before.attributes == node.attributes:
        return False
    themes = " ".join(each.attributes.get(name) or "" for each in (before, node) for name in ("class", "data-theme"))
    return "dark" in themes and code_text(before) == text


def _write(text: str, name: str, out: Builder) -> None:
    if out.separator:
        for line in text.strip().split("\n"):
            out.block_boundary()
            code_span(line, out)
        out.block_boundary()
        return
    out.block_boundary()
    text = marks.verbatim(text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").replace("\u200b", "")
    if not text or text.isspace():
        return
    indented = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    text = text[indented : end if end >= 0 else None]
    out.count_added(text.count("\n") * out.nesting * 4)
    out.html.append(f'<pre><code class="language-{name}{out.anchor()}">{text}\n</code></pre>')


def widget(node: LexborNode, out: Builder) -> None:
    names = classes(node)
    if node.tag == "span":
        code_span(node.text(), out)
        return
    if "view-lines" in names:
        # Monaco keeps its lines in any order and places them by style.
        lines = sorted((line for line in node.iter() if line.is_element_node), key=_top)
        text = "\n".join(line.text() for line in lines)
    else:
        text = code_text(node)
    label = node.css_first(".crayon-language") if names and names[0].endswith("-syntax") else None
    _write(text, fence_name(label.text()) if label is not None else language(node, None, out.languages), out)


def diagram(node: LexborNode, out: Builder) -> Visit | None:
    """Mermaid's source, which a script would have drawn."""
    child = node.first_child
    if child is None or child.next is not None or not child.is_text_node:
        return block(node, out)
    _write(node.text(), "mermaid", out)
    return None


def _top(line: LexborNode) -> int:
    found = _TOP.search(line.attributes.get("style") or "")
    return integer(found[1], 0) if found else 0


def without_pre(node: LexborNode, out: Builder) -> Visit | None:
    if node.mem_id in out.holds_code or node.mem_id in out.holds_heading:
        return block(node, out)
    if (
        node.tag != "code"
        and any(child.tag in ("p", "ul", "img", "a") for child in node.iter())
        and "code" in classes(node)
    ):
        return block(node, out)
    preserved = PRESERVED.search(node.attributes.get("style") or "") or node.css_first("br") is None
    text = code_text(node, preformatted=bool(preserved))
    if text.startswith("\xa0") and "fragment" in classes(node):
        # Doxygen sets each line off from its number with a no-break space.
        text = text[1:].replace("\n\xa0", "\n")
    _write(text, language(node, inner_code(node), out.languages), out)
    return None


def preserved(node: LexborNode, out: Builder) -> Visit | None:
    """Utility classes that keep line breaks make a listing in a fixed-width font, and otherwise prose."""
    if node.tag != "div" or "font-mono" not in classes(node) or node.mem_id in out.holds_code:
        return with_breaks(node, out)
    _write(code_text(node), language(node, inner_code(node), out.languages), out)
    return None


def lined(node: LexborNode, out: Builder) -> Visit | None:
    """A class that advertisements have too, so that only marked lines make it a listing."""
    first = next((child for child in node.iter() if child.is_element_node), None)
    is_listing = first is not None and not {"line", "code-line"}.isdisjoint(classes(first))
    return without_pre(node, out) if is_listing else block(node, out)


def text_area(node: LexborNode, out: Builder) -> None:
    """An editor that scripts would have dressed up still holds its example."""
    if "\n" in (text := node.text()).strip():
        _write(text, language(node, None, out.languages), out)


def inline(node: LexborNode, out: Builder) -> Visit | None:
    if node.mem_id in out.holds_code:
        return block(node, out)
    child = node.first_child
    if child is None:
        return None
    text = child.text_content if child.next is None else None
    if text is None or "\n" in text:
        text = code_text(node)
        if "\n" in text.strip() and _stands_alone(node, out):
            return without_pre(node, out)
        parts = [part for part in node.iter() if part.is_element_node]
        out.pending_ids.extend(filter(None, (part.id for part in parts)))
        links = [part for part in parts if part.tag == "a"]
        if len(links) == 1 and not out.link:
            _linked(links[0], text, out)
            return None
    code_span(text, out)
    return None


def _stands_alone(node: LexborNode, out: Builder) -> bool:
    """Whether a `code` of several lines is a listing, and not a phrase that the page's source happens to wrap."""
    attributes = node.attributes
    if node.css_first("br, div") is not None or PRESERVED.search(attributes.get("style") or ""):
        return True
    sides = (neighbour(node, after=False), neighbour(node, after=True))
    if out.separator or any(side is not None and side.is_text_node for side in sides):
        return False
    in_phrase = node.parent is not None and node.parent.tag not in ("div", "figure", "section", "article", "body")
    return not in_phrase or _BLOCK_CLASS.search(attributes.get("class") or "") is not None


def _linked(link: LexborNode, text: str, out: Builder) -> None:
    """`<code><a>` is turned inside out, since a code span cannot hold a link."""
    start = len(out.run)
    code_span(text, out)
    if span := open_link(link, out, start):
        out.wrap(span)
