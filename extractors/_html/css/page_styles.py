"""Gathers the styles of a page: its `style` elements, and what well-known classes mean in any framework."""

import re
from itertools import groupby

from selectolax.lexbor import LexborNode

from extractors._html.css.cascade import Cascade
from extractors._html.css.conditions import NO, media_applies
from extractors._html.css.declarations import check_size
from extractors._html.css.matching import DOCUMENT
from extractors._html.css.rule_index import AttachedSheet
from extractors._html.css.stylesheet import parse_sheet
from extractors._html.limits import paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import attribute
from extractors._patterns import lazy_pattern

COMPUTED_MARK = "data-computed-styles"
"""On the root of a rendered page, where inline styles hold all that the browser computed."""

_FOR_SCREEN_READERS = (
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr"),
    *("element-invisible", "is-sr-only", "u-visually-hidden", "-left-[9999px]", "left-[-9999px]"),
)
HIDING_CLASSES = {
    **dict.fromkeys(("hidden", "d-none", "is-hidden", "u-hidden", "display-none"), "display:none"),
    **dict.fromkeys(_FOR_SCREEN_READERS, "position:absolute;clip:rect(0,0,0,0)"),
    **dict.fromkeys(("text-[0]", "text-[0px]"), "font-size:0"),
    "invisible": "visibility:hidden",
    "opacity-0": "opacity:0",
    "scale-0": "scale:0",
}
# These hide nothing, but undo or qualify what does.
_LAYOUT_CLASSES = {
    **dict.fromkeys(("flex-1", "flex-auto", "flex-fill", "flex-grow", "flex-grow-1", "grow"), "flex-grow:1"),
    "visible": "visibility:visible",
}
_KNOWN_CLASSES = HIDING_CLASSES | _LAYOUT_CLASSES
_SMALL_SHEET = 5000
_FONTS_ONLY = lazy_pattern(r"//(?:fonts\.googleapis\.com|fonts\.bunny\.net|use\.typekit\.net)/")


def read_styles(index: ElementIndex, shadows: ShadowTrees, *, is_fragment: bool = False) -> tuple[Cascade, str]:
    """The page's cascade, and the text of the sheets that apply to the whole document."""
    written = []
    for node in paced(index.with_tag("style")):
        applies = media_applies(attribute(node, "media"))
        if applies is not NO and attribute(node, "type").lower() in ("", "text/css"):
            written.append((node.text(), applies, shadows.host_of.get(node.mem_id, DOCUMENT)))
    check_size("".join([css for css, _, _ in written]))
    # Pages may have hundreds of small sheets. Neighbours are read as one, unless one leaves something open.
    sheets = [
        AttachedSheet(parse_sheet(css), applies, scope)
        for (applies, scope), neighbours in groupby(written, key=lambda each: each[1:])
        for css in paced(_joined([css for css, _, _ in neighbours]))
    ]
    own_css = "\n".join([css for css, _, scope in written if scope == DOCUMENT])
    if COMPUTED_MARK in index.root.attrs:
        return Cascade(sheets, index, shadows, is_whole=True), own_css
    is_whole = not any(map(_links_sheet, index.with_tag("link"))) and not any(each.sheet.has_imports for each in sheets)
    # A fragment's classes belong to a page that is not here.
    is_whole = is_whole and not (is_fragment and index.classes)
    # Where the page says itself what such a class means, and no other sheet could add to that, nothing is assumed.
    assumed = [
        name for name in sorted(index.classes & _KNOWN_CLASSES.keys()) if not (is_whole and _defines(own_css, name))
    ]
    if assumed:
        css = "".join(f"{_selector(name)}{{{_KNOWN_CLASSES[name]}}}" for name in assumed)
        sheets.insert(0, AttachedSheet(parse_sheet(css)))
    return Cascade(sheets, index, shadows, is_whole=is_whole), own_css


def _joined(sheets: list[str]) -> list[str]:
    joined: list[list[str]] = []
    may_join = False
    for css in map(str.strip, sheets):
        is_small = (
            len(css) < _SMALL_SHEET and css.endswith("}") and css.count("{") == css.count("}") and "/*" not in css
        )
        if not (is_small and may_join):
            joined.append([])
        joined[-1].append(css)
        may_join = is_small
    return ["\n".join(parts) for parts in joined]


def _links_sheet(link: LexborNode) -> bool:
    is_sheet = "stylesheet" in attribute(link, "rel").lower() or attribute(link, "as") == "style"
    return is_sheet and not _FONTS_ONLY.search(attribute(link, "href"))


def _selector(name: str) -> str:
    return "." + re.sub(r"[\[\]]", r"\\\g<0>", name)


def _defines(css: str, name: str) -> bool:
    return re.search(re.escape(_selector(name)) + r"\s*[,{]", css) is not None
