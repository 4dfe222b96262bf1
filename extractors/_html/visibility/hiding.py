"""Removes the text that no person could see, and keeps what a click or a script would show."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.css.cascade import Element
from extractors._html.elements.stand_ins import show_pop_up
from extractors._html.limits import check_time, paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import ancestors, attribute, detach, text_length
from extractors._html.visibility.candidates import Technique
from extractors._html.visibility.folds import OVERLAY, Folds, names_of, unfold
from extractors._html.visibility.surroundings import Surroundings
from extractors._html.visibility.verdicts import TEXT_ONLY, Unpainted
from extractors._patterns import lazy_pattern
from extractors.text import has_invisible, smuggles_text, strip_invisible

# Tailwind's utilities that undo each technique.
_UNDOING_UTILITIES = {
    Technique.DISPLAY: r"block|flex(?!-)|grid(?!-)|inline|table|contents|list-item|flow-root|line-clamp|\[display",
    Technique.CLIP: r"not-sr-only|left-",
    Technique.VISIBILITY: r"visible",
    Technique.OPACITY: r"opacity-(?!0)|animate-",
    Technique.SCALE: r"scale-(?!0)|animate-",
    Technique.FONT_SIZE: r"text-",
}
_VARIANT = r"""(?: (?<!print)(?<!before)(?<!after)(?<!focus) :!?   # Tailwind's, as in `md:block`.
                 | \b(?:sm|md|lg|xl|xxl)[-_] )                     # Bootstrap's, as in `d-md-block`.
"""
_PROPERTIES = {Technique.DISPLAY: "display", Technique.VISIBILITY: "visibility", Technique.OPACITY: "opacity"}
_ANIMATED = lazy_pattern(
    r"""transform | transition | animat | translate | fade | reveal | scroll | motion | appear
      | aos | data-w-id | framer | \bwow\b | elementor-invisible   # The marks of animation libraries.
    """,
    re.VERBOSE,
)
_FADING = (Technique.OPACITY, Technique.VISIBILITY, Technique.SCALE)
_CHROME = frozenset({"nav", "header", "footer", "form", "button", "a", "svg", "label", "select"})
_LETTERS = lazy_pattern(r"[^\W\d_]{2}")
_ANSWER = lazy_pattern(r"(?i)\s*(?:not )?(?:included|available|supported) (?:in|on|with) \w+(?: plan)?\s*")
_RESTYLES = lazy_pattern(r"opacity|visib|[cC]lass|style")


class Hider:
    """Decides for each element that is not painted whether it is folded, fading in, or hidden."""

    def __init__(self, body: LexborNode, index: ElementIndex, folds: Folds, surroundings: Surroundings) -> None:
        self._body, self._index, self._folds, self._surroundings = body, index, folds, surroundings

    def remove(self, verdicts: list[Unpainted]) -> None:
        for verdict in paced(verdicts):
            node = verdict.element.node
            if node.parent is None or self.stays(verdict):
                continue
            if verdict.technique in _PROPERTIES and show_pop_up(node):
                continue
            if verdict.spared or verdict.technique in TEXT_ONLY:
                self._remove_text(verdict)
                continue
            if _is_notable(node, verdict.technique, node.text() or attribute(node, "alt")):
                self._surroundings.mark(node)
            # Emptied as well as detached, so that hidden elements inside it cost nothing more.
            node.decompose()

    def _remove_text(self, verdict: Unpainted) -> None:
        """Leave the elements in place, for the sake of those that can be seen."""
        spared = {element.node.mem_id for element in verdict.spared}
        pending = [verdict.element.node]
        while pending:
            check_time()
            for child in list(pending.pop().iter(include_text=True)):
                if child.is_text_node and not child.is_empty_text_node:
                    if _is_notable(verdict.element.node, verdict.technique, child.text_content or ""):
                        self._surroundings.mark(child)
                    detach(child)
                elif child.is_element_node and child.mem_id not in spared:
                    if child.tag == "img" and verdict.technique not in TEXT_ONLY:
                        detach(child)
                    else:
                        pending.append(child)

    def stays(self, verdict: Unpainted) -> bool:
        element, technique, _ = verdict
        node = element.node
        if self._has_variant(element, technique):
            return True
        if technique in TEXT_ONLY:
            return False
        text = node.text()
        if not text or text.isspace():
            # Lazy pictures fade in, and an empty box costs nothing; but a picture's alt text is text too.
            if technique is Technique.OPACITY:
                return node.tag != "img" or not {"src", "alt", "style"}.issuperset(node.attrs)
            return node.tag != "img" and node.first_child is None
        # Clipped text shows at most while it has the focus.
        if technique is Technique.CLIP:
            return _is_stand_in(node, technique, text)
        if self._folds.can_open(node, text):
            unfold(node)
            return True
        return self._is_animated(element, technique) or self._is_page(node, text) or _is_stand_in(node, technique, text)

    def _has_variant(self, element: Element, technique: Technique) -> bool:
        """Whether a utility class, whose rule may be in a linked sheet, shows it on some screen or in some state."""
        utilities, names = _UNDOING_UTILITIES.get(technique), attribute(element.node, "class")
        if not utilities or " " not in names or not re.search(f"{_VARIANT}(?:{utilities})", names, re.VERBOSE):
            return False
        # No class outranks these.
        return (
            not (technique in _PROPERTIES and element.inline(_PROPERTIES[technique]))
            and "hidden" not in element.node.attrs
        )

    def _is_animated(self, element: Element, technique: Technique) -> bool:
        if technique in (Technique.DISPLAY, Technique.CONTENT_VISIBILITY):
            return False
        if _is_set(element, "animation-name"):
            return True
        if technique not in _FADING:
            return False
        node = element.node
        # A custom element waits for its definition, and a styled section for the reader to scroll to it.
        if "-" in element.tag or "slot" in node.attrs or ("class" in node.attrs and node.css_first("h1, h2, h3")):
            return True
        if _ANIMATED.search(f"{' '.join(node.attrs)} {names_of(node)}"):
            return True
        moves = technique is not Technique.SCALE and (_is_set(element, "transform") or _is_set(element, "translate"))
        # A rule's transition is a fade only if something could set it off.
        may_start = bool(element.inline("transition-property")) or self._has_restyling_script
        return moves or _is_set(element, "will-change") or (may_start and _is_set(element, "transition-property"))

    @cached_property
    def _has_restyling_script(self) -> bool:
        return any("src" in each.attrs or _RESTYLES.search(each.text()) for each in self._index.with_tag("script"))

    @cached_property
    def _page_length(self) -> int:
        return text_length(self._body)

    def _is_page(self, node: LexborNode, text: str) -> bool:
        """A wrapper around the whole page is hidden only until scripts have run."""
        # Menus are most of what gets here, and the page need not be measured for them.
        if len(text) < 200 or node.css_first("main, h1, h2") is None or (links := len(node.css("a[href]"))) < 5:
            return False
        share = text_length(node) / (self._page_length or 1)
        if links >= 20 and share > 0.6:
            return True
        return share >= 0.1 and any(len(node.css(tag)) == len(self._body.css(tag)) > 0 for tag in ("main", "h1"))


def _is_set(element: Element, name: str) -> bool:
    return element.value(name) not in ("", "none", "auto")


def _is_stand_in(node: LexborNode, technique: Technique, text: str) -> bool:
    """Hidden text that says what a picture shows: a formula's source, or the "Yes" behind a table's tick."""
    if (formula := node.css_first("math")) is not None:
        return len(formula.text().strip()) == len(text.strip())
    if node.tag in ("annotation", "script"):
        return True
    if technique is not Technique.CLIP or len(text) > 40 or (len(text.split()) > 2 and not _ANSWER.fullmatch(text)):
        return False
    cell = next((up for up in ancestors(node, 3) if up.tag == "td"), None)
    return cell is not None and cell.text().strip() == text.strip()


def _is_notable(node: LexborNode, technique: Technique, text: str) -> bool:
    """Nearly every page hides a menu or a label for screen readers, and a note on every page says nothing."""
    if technique is Technique.CLIP and len(text) < 40:
        return False
    if not _LETTERS.search(text) or OVERLAY.search(names_of(node)):
        return False
    return all(up.tag not in _CHROME for up in (node, *ancestors(node, 12)))


def remove_invisible_characters(body: LexborNode, text: str, surroundings: Surroundings) -> None:
    """Clean every text node, given all their `text`."""
    if not has_invisible(text):
        return
    could_spell = smuggles_text(text)
    nodes = [node for node in body.traverse(include_text=True, skip_empty=True) if node.is_text_node]
    for node in nodes:
        own = node.text_content or ""
        if not (own.isascii() and own.isprintable()) and has_invisible(own):
            check_time()
            if could_spell:
                surroundings.mark(node)
            node.replace_with(strip_invisible(own))
