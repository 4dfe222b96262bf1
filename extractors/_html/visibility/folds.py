"""Tells folded content, which a click would open, from hidden content. Both use the same styles."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.parsing.index import ElementIndex, still_in_page
from extractors._html.parsing.tree import ancestors, attribute, next_element, previous_element
from extractors._html.visibility.tabs import Pair, pair_listings
from extractors._patterns import lazy_pattern

_FOLDED = lazy_pattern(
    r"""(?<![a-z])
    (?: tabs? | tabbed | tabpanel? | tabcontent | pane
      | accordi[ao]ns? | collapse | collapsed | collapsible | faqs? | answer | disclosure | toggle | spoiler
      | (?:read|show|see)?more | expand(?:able|ed|er)? | truncated? | full | transcript
      | slide[rs]? | gallery | carousel
    )(?![a-z])""",
    re.VERBOSE,
)
OVERLAY = lazy_pattern(r"modal|dialog|popup|pop-up|overlay|lightbox|tooltip|drawer|menu|cookie|consent")
_NOTES = lazy_pattern(r"(?:foot|end|side)-?note")
_NOTE_MARK = lazy_pattern(r"\s*[\[(]?(?:\d{1,3}|[*†‡])[\])]?\s*")
_TITLE_BAR = lazy_pattern(r"title|head|summary|trigger|label|button")
_FOLDS = lazy_pattern(r"collaps|(?<![a-z])(?:fold|closed|expandable|callout|admonition)")
_PANEL = lazy_pattern(r"panel|card|accordion")
_NOT_CONTROLS = ("ul", "section", "nav", "main", "footer", "article", "table")
_BOXES = ("div", "section", "ul", "li", "dd")
_CONTROLS = ("popovertarget", "aria-controls", "data-target", "data-bs-target", "onclick")
_CONTROL_ATTRIBUTES = (*_CONTROLS, "href")
_CLICKABLE = "button, summary, label, h2, h3, h4, h5, dt, a[href^='#'], [role=button], [aria-expanded], [onclick]"
_MORE = lazy_pattern(
    r"""\W*
    (?: (?:read|show|see|view)[ ](?:more|all|less|full[ ]\w+|answer|solution) | more | expand
      | mehr(?:[ ]\w+)? | weiterlesen         # German
      | (?:voir|lire)[ ](?:plus|la[ ]suite)   # French
      | (?:ver|leer|ler)[ ]m(?:á|ai)s         # Spanish and Portuguese
      | 展开\w* | もっと見る | 続きを読む
    )\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD_START = lazy_pattern(r"[A-Z](?<=[a-z].)")


class Folds:
    def __init__(self, index: ElementIndex, toggles: list[LexborNode], panels: list[LexborNode]) -> None:
        self._index, self._toggles = index, toggles
        self._panels = {panel.mem_id for panel in panels}
        self.titles = list(filter(_heads_a_panel, toggles))
        """The controls whose label is the title of the text that they open."""
        self.found_tabs: list[Pair] = []
        """Tabs that came to light only because a panel of theirs is hidden."""

    def can_open(self, node: LexborNode, text: str) -> bool:
        get = node.attrs.get
        if node.mem_id in self._panels or get("hidden") == "until-found":
            return True
        if get("role") == "region" and get("aria-labelledby"):
            return True
        names = names_of(node)
        if _NOTES.search(names) and not self._marked.isdisjoint(each.id for each in node.css("[id]")):
            return True
        if OVERLAY.search(names):
            return False
        if pairs := [pair for pair in pair_listings(node) if pair[1].mem_id not in self._panels]:
            self.found_tabs += pairs
            self._panels.update(panel.mem_id for _, panel in pairs)
            return True
        parent, before = node.parent, previous_element(node)
        if before is not None and _is_title_of_a_fold(before):
            controls = [] if _says_more(before) else before.css("button, a[href^='#'], [role=button]")
            self.titles += controls if len(controls) == 1 else []
            return True
        if (node.id and node.id in self._controlled) or (before is not None and _opens_next(before)):
            return True
        if len(text) > 40 and any(
            _says_more(at) for at in (before, next_element(node), parent and next_element(parent))
        ):
            return True
        is_part = (
            parent is not None and node.tag in _BOXES and "class" in node.attrs and _FOLDED.search(names_of(parent))
        )
        if not (is_part or _FOLDED.search(names) or get("x-show")):
            return False
        # A name alone proves nothing: there must be something to click, or a sibling that is already open.
        if before is not None and before.tag == node.tag and _first_class(before) == _first_class(node) != "":
            return True
        return _has_control(node)

    @cached_property
    def _marked(self) -> set[str]:
        """The ids that footnote marks lead to. A script shows such notes in a pop-up, and hides their list."""
        links = still_in_page(self._index.with_tag("a", "button"))
        marks = (link.attributes for link in links if _NOTE_MARK.fullmatch(link.text()))
        return {value.removeprefix("#") for mark in marks for value in mark.values() if value}

    @cached_property
    def _controlled(self) -> set[str]:
        """Every word by which a control might name the element that it opens."""
        marked = still_in_page(self._index.with_attribute(*_CONTROLS))
        controls = (node.attributes for node in (*marked, *self._toggles))
        values = (value for each in controls for value in map(each.get, _CONTROL_ATTRIBUTES) if value)
        return set(re.findall(r"[^\s#'\"(),;]+", " ".join(values)))


def names_of(node: LexborNode) -> str:
    """The class, id and role, with camel case taken apart."""
    names = f"{attribute(node, 'class')} {node.id or ''} {attribute(node, 'role')}"[:400]
    return names if names.islower() else _WORD_START.sub(r"-\g<0>", names).lower()


def _first_class(node: LexborNode) -> str:
    return attribute(node, "class").strip().partition(" ")[0]


def _has_control(node: LexborNode) -> bool:
    for at in (node, *ancestors(node, 2)):
        for sibling in filter(None, (previous_element(at), next_element(at))):
            if _FOLDED.search(names_of(sibling)) or sibling.css_first(_CLICKABLE) is not None:
                return True
    return False


def _opens_next(node: LexborNode) -> bool:
    """Whether `node` is the head of an accordion's item."""
    if node.tag in _NOT_CONTROLS or not (text := node.text().strip()) or len(text) > 250:
        return False
    if node.css_first("[aria-expanded]:not([aria-haspopup])") is not None:
        return True
    asks = text.rstrip("+-–\n\t ").endswith(("?", "？", "؟"))
    clickable = "dt, button, svg, img, i, [role=button], [onclick], .cursor-pointer"
    return asks and node.css_first(clickable) is not None


def _heads_a_panel(toggle: LexborNode) -> bool:
    """Bootstrap's panels have a link for a title, and only a linked sheet folds them."""
    if toggle.tag != "a" or "collapse" not in map(toggle.attrs.get, ("data-toggle", "data-bs-toggle")):
        return False
    return any(_PANEL.search(names := names_of(up)) and _TITLE_BAR.search(names) for up in ancestors(toggle, 2))


def _is_title_of_a_fold(node: LexborNode) -> bool:
    """Whether `node` is the title bar of a box that says that it folds, such as a collapsed callout."""
    box = node.parent
    if box is None or previous_element(node) is not None or not _TITLE_BAR.search(f"{node.tag} {names_of(node)}"):
        return False
    states = f"{names_of(box)} {names_of(node)} {' '.join(box.attrs)} {attribute(box, 'data-state')}"
    return _FOLDS.search(states) is not None and not OVERLAY.search(states) and 0 < len(node.text().strip()) <= 250


def _says_more(node: LexborNode | None) -> bool:
    if node is None or node.tag in _NOT_CONTROLS:
        return False
    return len(text := node.text().strip()) < 30 and _MORE.fullmatch(text) is not None


def unfold(node: LexborNode) -> None:
    for name in ("hidden", "aria-hidden", "style"):
        if name in node.attrs:
            del node.attrs[name]
