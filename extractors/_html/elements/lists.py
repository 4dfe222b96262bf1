"""Lists, and definitions: list items whose first paragraph is the term."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, OpenList, Visit, block
from extractors._html.elements.inline import without_emphasis
from extractors._html.elements.nodes import classes, integer, neighbour, opens_with_heading
from extractors._html.elements.phrases import as_code
from extractors._html.elements.signatures import is_signature
from extractors._patterns import lazy_pattern

_LIST_COST = 2
_ONLY_CODE = lazy_pattern(r"<code>[^<]*</code>")
_ONLY_LINK = lazy_pattern(r"<a [^>]*>(?:(?!</a>).)*</a>", re.DOTALL)
_STYLE = lazy_pattern(r"list-style(?:-type)?:\s*(lower|upper)-(alpha|latin|roman)")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def whole_list(node: LexborNode, out: Builder) -> Visit:
    """The list opens with its first item, and an item lasts until the next, so stray content joins the one before."""
    out.block_boundary()
    outer, current = out.open_list, OpenList()
    if node.tag == "ol":
        attributes = node.attributes
        current.step = -1 if "reversed" in attributes else 1
        first = sum(child.tag == "li" for child in node.iter()) if current.step < 0 else 1
        current.number = integer(attributes.get("start"), first)
        current.style = counting_style(attributes)
    out.open_list = current
    yield node
    end(current, out)
    out.open_list = outer


def counting_style(attributes: dict[str, str | None]) -> str:
    if found := _STYLE.search(attributes.get("style") or ""):
        style = "i" if found[2] == "roman" else "a"
        return style.upper() if found[1] == "upper" else style
    style = attributes.get("type") or ""
    return style if style in ("a", "A", "i", "I") else ""


def _marker(number: int, style: str) -> str:
    """The text refers to "(b)" or "(iv)", so an item keeps the name that the page shows."""
    if style in ("a", "A") and 0 < number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 0 < number < 40:
        numeral = "x" * (number // 10) + _UNITS[number % 10]
        return numeral.upper() if style == "I" else numeral
    return str(number)


def end(current: OpenList, out: Builder) -> None:
    out.block_boundary()
    if current.closing:
        out.close("</li>")
        out.close(current.closing, _LIST_COST)
        current.closing, out.next_number = "", current.number


def start_item(current: OpenList, out: Builder) -> None:
    if out.run:
        out.block_boundary()
    number = current.number
    if out.separator:
        out.label("" if out.separator == " " else "- " if number is None else f"{_marker(number, current.style)}. ")
    elif current.closing:
        if out.html[-1] == "<li>":
            out.html.pop()
    elif number is None or number < 0 or current.step < 0 or current.style:
        current.closing = "</ul>" if out.open("<ul>", _LIST_COST, "</ul>") else ""
    elif out.open(f'<ol start="{number}">', _LIST_COST, "</ol>" if number == out.next_number else None):
        current.closing = "</ol>"
    if current.closing and not out.separator:
        out.html.append("<li>")
    if number is not None:
        if current.closing != "</ol>" and not out.separator:
            out.label(f"({_marker(number, current.style)}) ")
        current.number = number + current.step


def contents(node: LexborNode, out: Builder) -> Visit:
    current, out.open_list = out.open_list, None
    yield node
    out.block_boundary()
    out.open_list = current


def item(node: LexborNode, out: Builder) -> Visit:
    outer = out.open_list
    current = outer or OpenList()
    if current.number is not None and not _is_a_spacer_item(node):
        if (value := integer(node.attributes.get("value"), current.number)) != current.number:
            if not out.separator:
                end(current, out)
            current.number = value
        start_item(current, out)
    elif not out.separator and node.mem_id in out.holds_heading and _is_section(node):
        end(current, out)
    elif not _only_nests(node):
        start_item(current, out)
        if box := task_box(node):
            out.label(box)
    out.open_list = None
    yield node
    out.block_boundary()
    out.open_list = outer
    if outer is None:
        end(current, out)


def _is_a_spacer_item(node: LexborNode) -> bool:
    """Lexical nests a list in an item of its own, and gives the next item the same number."""
    value = node.attributes.get("value")
    if not (value and _only_nests(node)):
        return False
    after = neighbour(node, after=True)
    return after is None or (after.tag == "li" and after.attributes.get("value") == value)


def task_box(item: LexborNode) -> str:
    """The box of an item whose state only an attribute tells, where a style draws the tick."""
    attributes = item.attributes
    state = (attributes.get("aria-checked") or attributes.get("data-checked")) if attributes else None
    if state not in ("true", "false") or item.css_first("input") is not None:
        return ""
    return "[x] " if state == "true" else "[ ] "


def drawn_checkbox(node: LexborNode, out: Builder) -> Visit | None:
    """Notion's exports draw the box as an empty `div`."""
    if node.first_child is not None or out.run or out.html[-1:] != ["<li>"]:
        return block(node, out)
    out.label("[x] " if "checkbox-on" in classes(node) else "[ ] ")
    return None


def _only_nests(node: LexborNode) -> bool:
    """An item that holds nothing but a list is how editors indent that list under the item before."""
    child = node.first_child
    if child is not None and (text := child.text_content):
        child = child.next if text.isspace() else None
    return child is not None and child.tag in ("ul", "ol") and neighbour(child, after=True) is None


def _is_section(node: LexborNode) -> bool:
    """Cards and Javadoc's members are items in name only, and their headings belong in the page's outline."""
    return opens_with_heading(node) or "blockList" in classes(node)


def term(node: LexborNode, out: Builder) -> Visit:
    current = out.open_list
    if current is None or out.separator or node.mem_id in out.holds_heading or node.mem_id in out.holds_code:
        if current is not None and not out.separator:
            end(current, out)
        yield from block(node, out)
        return
    out.start_line(" ")
    yield node
    html = out.take_line()
    if not html:
        return
    # A term that is only a link is an entry in a table of contents, not another name for the next.
    entry = _ONLY_LINK.fullmatch(html) is not None and "<code>" not in html
    html = _style(without_emphasis(html), node)
    if current.awaits_description and out.html[-1].endswith("</p>"):
        out.html[-1] = out.html[-1].removesuffix("</p>")
        out.html.append(f"<br>{out.anchor()} {html}</p>")
    else:
        start_item(current, out)
        out.html.append(f"<p>{out.anchor()} {html}</p>")
    current.awaits_description = not entry


def _style(html: str, node: LexborNode) -> str:
    if _ONLY_CODE.fullmatch(html):
        return html
    if is_signature(node):
        return as_code(html) or html
    return f"<b>{html}</b>"


def description(node: LexborNode, out: Builder) -> Visit:
    out.block_boundary()
    if out.open_list:
        out.open_list.awaits_description = False
    return contents(node, out)


def checkbox(node: LexborNode, out: Builder) -> None:
    """Only the box that opens a list item or fills a cell says anything; other inputs are controls."""
    attributes = node.attributes
    if attributes.get("type") != "checkbox" or neighbour(node, after=False) is not None:
        return
    if len(out.run) > 3 or "".join(out.run).strip():
        return
    if out.separator == "<br>" or (out.html and out.html[-1] == "<li>"):
        out.label("[x] " if "checked" in attributes else "[ ] ")
