"""Links: absolute targets, and no permalinks or links back from a footnote."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, OpenSpan, Visit, children
from extractors._html.elements.nodes import HEADINGS, classes, neighbour, opens_with_heading, short_text
from extractors._patterns import lazy_pattern
from extractors._urls import resolve

_PERMALINK_SIGNS = "¶§#🔗⚓∞↩↑^⤴\u200b\ufe0e\ufe0f \t\n\xa0"
_PERMALINK_WORDS = lazy_pattern(
    r"""
      (?:perma)? link | anchor | copy[ ]link | section[ ]titled .*
    | (?: perma | direct[ ] )? link[ ] (?: to | for ) [ ] (?: this[ ] )? (?: head | section ) .*
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_CONTROLS = frozenset({"source", "[source]", "[src]", "edit", "[edit]", "view source"})
_NOTE_TARGET = lazy_pattern(r"fn|ftn|foot|note|cite|^#(?:bib|ref)", re.IGNORECASE)
_ENDS_A_PHRASE = lazy_pattern(r"(?:\w|[^\W\d]{2}[.,])\Z")
_FILE = lazy_pattern(r"(?P<name>[^/?#=]+\.(?:pdf|zip|gz|xz|csv|docx?|xlsx?|epub|exe|msi|dmg|deb|rpm|apk|iso))(?:\?|\Z)")
_NOTE_LABEL = lazy_pattern(r"\[?(\d{1,4}|[*†‡]+)\]?")


def link(node: LexborNode, out: Builder) -> Visit | None:
    attributes = node.attributes
    href = attributes.get("href")
    if name := attributes.get("name"):
        out.pending_ids.append(name)
    if not href:
        if node.first_child is None and out.run and out.pending_ids and not out.separator and _precedes_heading(node):
            names, out.pending_ids = out.pending_ids[-1:], out.pending_ids[:-1]
            out.block_boundary()
            out.pending_ids += names
        return children(node, out)
    if out.link or (href[0] == "#" and node.mem_id in out.holds_heading):
        return children(node, out)
    if href[0] == "#" or out.separator == " ":
        text = short_text(node)
        if text is not None and _is_control(node, href, text, out):
            _give_id_to_heading(node, out)
            return None
        label = _NOTE_LABEL.fullmatch(text) if text and href[0] == "#" else None
        # A number that touches the word or the figure before it is a note's mark, whatever its target is called.
        if label and (_NOTE_TARGET.search(href) or _touches_text(node)):
            out.text(f"[{label[1]}]")
            return None
    span = open_link(node, href, out, len(out.run))
    return _linked(node, out, span) if span else children(node, out)


def open_link(node: LexborNode, href: str | None, out: Builder, start: int) -> OpenSpan | None:
    """The span of a link that starts at `start` in the run, unless only its text is to be kept."""
    if not href or href == "#" or out.options.remove_links or (out.separator == " " and _names_itself(href, out)):
        return None
    if (opening := out.link_tags.get(href)) is None:
        target = resolve(out.base_url, href).replace("&", "&amp;")
        opening = out.link_tags[href] = target and f'<a href="{target}">'
    out.count_added(len(opening))
    return OpenSpan(opening, "</a>", start, node) if opening else None


def _touches_text(node: LexborNode) -> bool:
    before = node.prev
    return before is not None and _ENDS_A_PHRASE.search((before.text_content or "")[-3:]) is not None


def _linked(node: LexborNode, out: Builder, span: OpenSpan) -> Visit:
    out.link = span
    yield node
    if len(out.run) - span.start < 2 and not span.written and not "".join(out.run[span.start :]).strip():
        _name_download(node, out)
    out.wrap(span)
    out.link = None


def _name_download(node: LexborNode, out: Builder) -> None:
    """A link that shows only an icon still offers its file."""
    attributes = node.attributes
    if (file := _FILE.search((attributes.get("href") or "")[-200:])) and not node.text().strip():
        out.text(f" {file['name']} ")


def _is_control(node: LexborNode, href: str, text: str, out: Builder) -> bool:
    """A permalink, a way back from a footnote, or the link to edit a heading's section or see its source."""
    if not text.strip(_PERMALINK_SIGNS):
        shows = node.first_child is not None and node.first_child.tag in ("code", "img", "picture")
        return "#" in href and (not shows or bool(out.separator and out.run))
    if text.lower() in _CONTROLS:
        is_marked = neighbour(node, after=False) is not None and bool(classes(node))
        return bool(out.run) and out.separator == " " and (is_marked or (text == "edit" and "edit" in href))
    if "#" not in href or not _PERMALINK_WORDS.fullmatch(text):
        return False
    # A heading may itself be the one word "Link".
    beside_text = neighbour(node, after=False) is not None or neighbour(node, after=True) is not None
    is_named = any("anchor" in name or "link" in name for name in classes(node))
    return beside_text and (is_named or text.lower().startswith("permalink to"))


def _names_itself(href: str, out: Builder) -> bool:
    """Whether a link in a heading or a term leads to that very place, or back to a table of contents."""
    page, _, fragment = href.partition("#")
    return bool(fragment) and (not page or fragment in out.pending_ids[-8:])


def _give_id_to_heading(node: LexborNode, out: Builder) -> None:
    """GitHub keeps a heading's id on a permalink that follows it."""
    before = neighbour(node, after=False) if node.id and out.pending_ids and out.anchors else None
    if before is not None and before.tag in HEADINGS and out.html and out.html[-1].startswith("<h"):
        out.anchors[-1].append(out.pending_ids.pop())


def _precedes_heading(node: LexborNode) -> bool:
    after = neighbour(node, after=True)
    if after is None and node.parent is not None:
        after = neighbour(node.parent, after=True)
    return after is not None and opens_with_heading(after)
