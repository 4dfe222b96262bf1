"""Code that only its font marks: the paragraphs or cells that word processors and mail editors make of it."""

from selectolax.lexbor import LexborNode

from extractors._html.elements.code_likeness import has_indented_code, has_no_sentence, looks_like_code
from extractors._html.elements.code_lines import listing_of_rows, read_listing
from extractors._html.elements.nodes import class_words, containers, neighbour
from extractors._html.elements.styling import effect_on, is_monospace
from extractors._html.parsing.tree import ancestors, detach

_MAY_BE_MONOSPACED = "[style*=font], [class*=mono], font[face], p[class*=ode]"
_LINES = frozenset({"p", "div", "td"})


def is_monospaced(node: LexborNode) -> bool:
    attributes = node.attributes
    if "mono" not in (attributes.get("class") or "") and not is_monospace(attributes.get("style") or ""):
        return is_monospace(attributes.get("face") or "")
    return effect_on(node).is_monospaced


def _is_code_style(node: LexborNode) -> bool:
    """A word processor names a paragraph's class after its style."""
    return node.tag == "p" and "code" in class_words(node)


def fence_monospaced_lines(root: LexborNode) -> None:
    """Put a `pre` in the place of each run of blocks that are wholly monospaced and read as code."""
    marked = {node.mem_id: node for node in root.css(_MAY_BE_MONOSPACED) if is_monospaced(node) or _is_code_style(node)}
    if not marked:
        return
    not_lines = containers(root.css("pre, table, img, math, h1, h2, h3, h4, h5, h6, p, ol > li, code"))
    # The elements that are settled, with all that is inside them.
    done: set[int] = set()
    for node in marked.values():
        line = None if node.mem_id in done else _line_around(node)
        if line is None or line.mem_id in done or line.mem_id in not_lines:
            continue
        if _is_a_whole_listing(line) or not _is_all_in(line, marked):
            not_lines.add(line.mem_id)
            continue
        lines = [line]
        while line.tag != "td" and (after := neighbour(lines[-1], after=True)) is not None and after.tag == line.tag:
            if after.mem_id in not_lines or _is_a_whole_listing(after) or not _is_all_in(after, marked):
                break
            lines.append(after)
        done.update(each.mem_id for line in lines for each in line.traverse())
        _fence(lines)


def _is_a_whole_listing(box: LexborNode) -> bool:
    return box.tag == "div" and effect_on(box).is_preformatted and any(child.tag == "div" for child in box.iter())


def _line_around(node: LexborNode) -> LexborNode | None:
    chain = [node, *ancestors(node, 6)]
    if any(each.tag in ("pre", "code") for each in chain):
        return None
    return next((each for each in chain if each.tag in _LINES), None)


def _is_all_in(line: LexborNode, marked: dict[int, LexborNode]) -> bool:
    pending = [line]
    while pending:
        node = pending.pop()
        if (node.text_content or "").strip():
            return False
        if node.is_element_node and node.mem_id not in marked:
            pending += list(node.iter(include_text=True))[::-1]
    return True


def _fence(lines: list[LexborNode]) -> None:
    first = lines[0]
    if len(lines) == 1 and first.tag == "div" and effect_on(first).is_preformatted:
        return  # It is a listing as it stands, and may name its language.
    texts = [_text_of(line) for line in lines]
    text = "\n".join(texts)
    is_one_box = len(lines) == 1 and first.tag == "div" and is_monospaced(first) and "\n" in text
    if not (looks_like_code(text) or has_indented_code(text) or (is_one_box and has_no_sentence(text))):
        return
    listing = first.parser.create_node("pre")
    text, is_diff = listing_of_rows(lines, texts)
    listing.insert_child(text)
    if is_diff:
        listing.attrs["class"] = "language-diff"
    for child in list(first.iter(include_text=True)):
        detach(child)
    for name in ("class", "style"):
        if name in first.attrs:
            del first.attrs[name]
    first.insert_child(listing, move=True)
    for line in lines[1:]:
        detach(line)


def _text_of(line: LexborNode) -> str:
    keeps_breaks = effect_on(line).keeps_breaks or (line.tag == "div" and line.css_first("br, span") is None)
    return read_listing(line, preformatted=keeps_breaks).text.removesuffix("\n")
