"""What is there to be operated, not read: buttons, fields, edit and source links, icons."""

import re

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, Visit, as_usual, children
from extractors._html.elements.links import link
from extractors._html.elements.nodes import class_words, classes, neighbour, short_text
from extractors._html.elements.phrases import spaced
from extractors._html.parsing.tree import ancestors
from extractors._patterns import lazy_pattern

TAGS = "script style template head title datalist canvas map rp noframes noembed"
CLASSES = (
    ".mw-editsection .editsection .mw-cite-backlink .viewcode-link a.viewcode-back summary.hideme span.backrefs "
    "a.sl-anchor-link .line-numbers-wrapper .gist-meta div.ttc .MathJax_Preview "
    ".enlighter-raw .enlighter-toolbar .CodeMirror-measure .ace_gutter .cm-gutters .margin-view-overlays "
    "span.speechify-ignore .notable-traits"
)
LIKELY = (
    "a.headerlink a.src a.srclink a.footnote-backref a.footnote-back a.reversefootnote span.permalink .md-clipboard "
    ".copybtn .copybutton .code-copy .copy-button .highlight-copy-btn a.test-arrow "
    "span.anchor-icon span.heading-anchor span.hash-link"
)
"""Controls only if their text says so."""
ICON_FONTS = ".material-icons .material-icons-outlined .material-symbols-outlined .material-symbols-rounded"

_ICON_SIGNS = {"check": "✓", "done": "✓", "check_circle": "✓", "close": "✗", "clear": "✗", "cancel": "✗"}
_ANSWERS = {"yes": "✓", "supported": "✓", "no": "✗", "unsupported": "✗"}
_ICON_NAMES = ("class", "data-icon", "href", "xlink:href")
_TICK = lazy_pattern(
    r"""
    (?<![a-z])
    (?: (?P<tick> check (?:mark)? | tick )
      | times | xmark | cross | close | (?<=[a-z]-) x (?: -lg | -circle )? (?![\w-]) )
    (?![a-z])
    """,
    re.VERBOSE,
)
_ACTION = lazy_pattern(
    r"""
    (?: copy | copied | share | close | dismiss | toggle | expand | collapse | show | hide | edit | run | play
      | next | prev (?:ious)? | menu | submit | search | content_copy | wrap )
    (?: \W+ \w+ ){0,3} \W*  # its object
    | \W*                   # or no word at all
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COPIES = frozenset({"clipboard", "copy"})
_VARIANTS = lazy_pattern(r"size|colou?r|varia|version|attribute|option", re.IGNORECASE)
_ARRANGES = lazy_pattern(r"sort|order|page|limit|archive|quantity|qty|month|year|time|country|rating", re.IGNORECASE)
_MOST_OPTIONS = 40


def choices(node: LexborNode, out: Builder) -> None:
    """A drop-down list states facts when it offers sizes, versions or prices, but not when it only counts or sorts."""
    names = " ".join(filter(None, map(node.attributes.get, ("name", "id", "aria-label"))))[:300]
    options = node.css("option:not([disabled], [hidden], [value=''])")
    if _ARRANGES.search(names) or not 1 < len(options) <= _MOST_OPTIONS:
        return
    labels = [" ".join(option.text().split()) for option in options]
    figures = sum(any(map(str.isdigit, label)) and not label.isdigit() for label in labels)
    if 2 * figures > len(labels) or _VARIANTS.search(names):
        out.text(f" ({'; '.join(filter(None, labels))}) ")


def button(node: LexborNode, out: Builder) -> Visit | None:
    """A button's label stays when it is more than a command: accordions keep their questions in buttons."""
    label = short_text(node, " ")
    if label is None or node.mem_id in out.holds_heading:
        return children(node, out)
    if not _COPIES.isdisjoint(class_words(node)) and len(label) < 20 and node.css_first("code") is None:
        return spaced(node, out) if any(map(str.isdigit, label)) else None
    names_heading = out.separator == " " and not "".join(out.run[-3:]).strip()
    if len(label) < 60 and _ACTION.fullmatch(label) and not label.endswith("?") and not (names_heading and label):
        return spaced(node, out) if label and _is_read(node) else None
    return spaced(node, out)


def _is_read(button: LexborNode) -> bool:
    """A button that sorts a column names it, one in mid-sentence is a word of it, and one that copies code shows it."""
    sides = (neighbour(button, after=False), neighbour(button, after=True))
    if all(side is not None and side.is_text_node for side in sides):
        return True
    heads_column = any(up.tag == "th" for up in ancestors(button, 2)) and all(side is None for side in sides)
    return heads_column or button.css_first("code") is not None


def likely_control(node: LexborNode, out: Builder) -> Visit | None:
    label = short_text(node, " ")
    if label is not None and (label.lower() in ("source", "[src]", "permalink") or _ACTION.fullmatch(label)):
        out.pending_ids.extend(filter(None, (each.id for each in node.traverse())))
        return None
    return link(node, out) if node.tag == "a" else as_usual(node, out)


def gauge(node: LexborNode, out: Builder) -> None:
    """A bar that fills a table's cell is that cell's figure. Elsewhere it mostly shows how far one has read."""
    attributes = node.attributes
    if out.separator == "<br>" and not "".join(out.run[-3:]).strip() and (value := attributes.get("value")):
        out.text(f"{short_text(node) or value + '/' + (attributes.get('max') or '1')} ")


def icon_text(cell: LexborNode) -> str:
    """What the icon says that is all of a table's cell: its short label, or a tick or a cross by its class."""
    icons = cell.css("svg, i, span, use")[:5] if cell.first_child is not None else []
    for attributes in (each.attributes for each in icons):
        label = attributes.get("aria-label") or attributes.get("title") or ""
        is_short = len(label.split()) <= (6 if any(map(str.isdigit, label)) else 2)
        if 0 < len(label) <= 30 and is_short and not _ACTION.fullmatch(label):
            return label
        if found := _TICK.search(" ".join(filter(None, map(attributes.get, _ICON_NAMES)))[:300]):
            return "✓" if found["tick"] else "✗"
    names = {name for each in (cell, *icons) for name in classes(each)}
    return next((sign for name, sign in _ANSWERS.items() if name in names), "")


def icon(node: LexborNode, out: Builder) -> Visit | None:
    """An icon font draws a name such as `expand_more` as a picture. A tick or a cross may be a cell's whole answer."""
    name = short_text(node)
    if name is None or " " in name:
        return as_usual(node, out)
    out.run.append(_ICON_SIGNS.get(name, "") if out.separator == "<br>" else " ")
    return None
