"""One normaliser for each kind of element, and the walk that reduces a tree to plain HTML with them."""

from selectolax.lexbor import LexborNode

from extractors._document import ExtractOptions
from extractors._html.css.cascade import Cascade
from extractors._html.elements import marks, maths
from extractors._html.elements.builder import Builder, Normaliser, Visit, block
from extractors._html.elements.code_labels import remove_labels
from extractors._html.elements.code_rows import fence_numbered_lines, join_rows
from extractors._html.elements.monospace import fence_monospaced_lines
from extractors._html.elements.nodes import containers
from extractors._html.elements.rules import BLOCKS, BY_TAG, TELLING_ATTRIBUTES, by_attributes, by_other_attributes
from extractors._html.elements.sheets import OwnSheets, inline_effects
from extractors._html.elements.spacing import NEVER_APART, Spacing

__all__ = ["Builder", "inline_effects", "normalise"]


def normalise(root: LexborNode, base_url: str, options: ExtractOptions, cascade: Cascade | None) -> Builder:
    sheets = OwnSheets(cascade)
    out = Builder(base_url, options, sheets, Spacing(root, sheets))
    texts = "\0" + root.text(separator="\0")
    fence_numbered_lines(root, texts)
    fence_monospaced_lines(root)
    _find_containers(root, out)
    _walk(root, out, has_marks=marks.clean(texts) != texts)
    out.block_boundary()
    return out


def _find_containers(root: LexborNode, out: Builder) -> None:
    found: dict[str | None, list[LexborNode]] = {"pre": [], "table": [], "math": [], "heading": []}
    for node in root.css("pre, table, math, h1, h2, h3, h4, h5, h6"):
        found.get(node.tag, found["heading"]).append(node)
    found["pre"] += join_rows(found["pre"])
    out.holds_code, out.holds_table = containers(found["pre"]), containers(found["table"])
    out.holds_math, out.holds_heading = containers(found["math"]), containers(found["heading"])
    for listing in found["pre"]:
        remove_labels(listing, out)


def _unknown(node: LexborNode, out: Builder) -> None:
    """Stands for the normaliser of a kind of element that the page has not shown before."""


def _walk(root: LexborNode, out: Builder, *, has_marks: bool) -> None:  # noqa: C901
    """The hot loop, in one piece for speed. Text, plain blocks and plain spans, most of a page, call nothing."""
    run = out.run
    known: dict[tuple[int, str | None, str | None], Normaliser | None] = {}
    # For each open element: the node after it, and its normaliser at work or whether it is a block.
    stack: list[tuple[LexborNode | None, Visit | bool]] = []
    node = root.first_child
    while True:
        if node is None:
            if not stack:
                return
            node, visit = stack.pop()
            if visit is True:
                if run:
                    out.block_boundary()
            elif visit is not False:
                for parent in visit:
                    stack.append((node, visit))
                    node = parent.first_child
                    break
            continue
        if (content := node.text_content) is not None:
            if content.isspace():
                if not run:
                    node = node.next
                    continue
            elif run and content[:1] not in NEVER_APART and not run[-1][-1:].isspace():
                out.space_before(node, content)
            if "\\" in content or "$" in content:
                maths.prose(content, out)
            elif "&" in content or "<" in content or ">" in content or has_marks or out.keeps_breaks:
                out.text(content)
            else:
                run.append(content)
            node = node.next
            continue
        if attributes := node.attributes:
            key = (node.tag_id, attributes.get("class"), attributes.get("style"))
            if (rule := known.get(key, _unknown)) is _unknown:
                rule = known[key] = by_attributes(node.tag, key[1] or "", key[2] or "")
            if len(attributes) > 1 or key[1] is None:
                if (rule is None or rule is block) and not TELLING_ATTRIBUTES.isdisjoint(attributes):
                    rule = by_other_attributes(node.tag, attributes) or rule
                if name := attributes.get("id"):
                    if run and node.tag in BLOCKS:
                        out.start_block()
                    out.pending_ids.append(name)
        else:
            rule = BY_TAG.get(node.tag)
        if rule is block:
            if run:
                out.start_block()
            # A wrapper's last child ends where the wrapper does.
            if (after := node.next) is not None or not stack or stack[-1][1] is not True:
                stack.append((after, True))
            node = node.first_child
        elif rule is None:
            if (after := node.next) is not None:
                stack.append((after, False))
            node = node.first_child
        elif (work := rule(node, out)) is not None and (inner := next(work, None)) is not None:
            stack.append((node.next, work))
            node = inner.first_child
        else:
            node = node.next
