"""Removes the text that no person could see, and keeps what a click or a script would show."""

import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.limits import check_time, paced
from extractors._html.parsing.tree import (
    ElementIndex,
    Tags,
    ancestors,
    attribute,
    children,
    detach,
    next_element,
    previous_element,
    text_length,
)
from extractors._html.visibility.folds import OVERLAY, Folds, names_of, unfold
from extractors._html.visibility.styles import (
    WHITE,
    Colour,
    background,
    colour,
    declarations,
    hidden_by,
    same_colour,
)
from extractors._html.visibility.stylesheet import Hiding, StyleSheet
from extractors.text import has_invisible, smuggles_text, strip_invisible

# These classes mean the same in every framework, so they count even when their sheet is a linked one.
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden", "u-hidden", "invisible", "display-none"})
_SPOKEN_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "show-for-sr"}
    | {"element-invisible", "is-sr-only", "u-visually-hidden", "-left-[9999px]", "left-[-9999px]"}
)
_SHOWN_SOMETIMES = re.compile(
    r"""(?<!print)(?<!before)(?<!after) :!?   # A variant of Tailwind, such as `md:` or `hover:`.
        (?:block|flex|grid|inline|table|contents|visible|not-sr-only|opacity-[1-9])
      | \bd-(?:sm|md|lg|xl|xxl)-(?!none)      # A breakpoint of Bootstrap.
    """,
    re.VERBOSE,
)
_ANIMATED = re.compile(
    r"""transform | transition | animat | will-change | translate
      | fade | reveal | scroll | motion | appear
      | aos | data-w-id | framer | \bwow\b | elementor-invisible   # The marks of animation libraries.
    """,
    re.VERBOSE,
)
_CHROME = frozenset({"nav", "header", "footer", "form", "button", "a", "svg", "label", "select"})
_LETTERS = re.compile(r"[^\W\d_]{2}")
_RESTYLES = re.compile(r"opacity|visib|[cC]lass|style")
_MAX_BACKDROPS = 32
_GONE = Hiding("display", {"display": "none"})


class Hider:
    """Decides for each element that is styled out of sight whether it is folded, fading in, or hidden."""

    def __init__(self, body: LexborNode, tags: Tags, index: ElementIndex, sheet: StyleSheet, folds: Folds) -> None:
        self._body, self._tags, self._index, self._sheet, self._folds = body, tags, index, sheet, folds
        # A rule that hides the whole page is one that a script lifts.
        self._lifted: set[int] = set()
        self._shown: dict[str, set[int]] = {}
        self._found: list[tuple[LexborNode, Hiding]] = []

    def remove_hidden(self) -> bool:
        """Return whether any of the removed text could have been taken for content."""
        noticed = False
        seen: set[tuple[int, str]] = set()
        self._found = list(paced(self._candidates(self._tags)))
        for node, hiding in paced(self._found):
            if node.parent is None or node.tag in ("html", "head", "body") or (node.mem_id, hiding.property) in seen:
                continue
            seen.add((node.mem_id, hiding.property))
            if hiding.property in ("font-size", "color", "line-height"):
                noticed |= self._remove_unreadable(node, hiding)
                continue
            text = node.text()
            if self._stays(node, hiding, text):
                continue
            if hiding.property == "visibility" and self._lift_visible(node, hiding):
                text = node.text()
            noticed = noticed or _is_notable(node, hiding, text)
            # Emptied as well as detached, so that hidden elements inside it cost nothing more.
            node.decompose()
        return noticed

    def _lift_visible(self, node: LexborNode, hiding: Hiding) -> bool:
        """Unlike `display`, `visibility` lets an inner element show itself. Move any out, and say so."""
        if hiding.selector not in self._shown:
            self._shown[hiding.selector] = {each.mem_id for each in self._sheet.shown_inside(hiding)}
        shown, lifted = self._shown[hiding.selector], False
        if (not shown and node.css_first("[style*=visible]") is None) or node.mem_id in self._suspects:
            return False
        pending = children(node)[::-1]
        while pending:
            inner = pending.pop()
            if inner.mem_id in shown or declarations(attribute(inner, "style")).get("visibility") == "visible":
                node.insert_before(inner, move=True)
                lifted = True
            elif inner.mem_id not in self._suspects:
                pending += reversed(children(inner))
        return lifted

    def _candidates(self, tags: Tags) -> Iterator[tuple[LexborNode, Hiding]]:
        verdicts: dict[str, Hiding | None] = {}
        # Coloured text is common, in code above all, and matters only near a colour that is behind some text.
        backdrops = {WHITE}
        yield from ((node, _GONE) for node in tags["dialog"] if "open" not in node.attrs)
        yield from ((node, _GONE) for node in self._body.css("[hidden], [popover]"))
        for node, css in self._inline_styles(tags):
            if css not in verdicts:
                backdrop = (
                    background(declarations(css)) if "background" in css and len(backdrops) < _MAX_BACKDROPS else None
                )
                if backdrop and backdrop not in backdrops:
                    backdrops.add(backdrop)
                    verdicts = {key: verdict for key, verdict in verdicts.items() if "color" not in key}
                verdicts[css] = _inline_verdict(css, backdrops, self._sheet)
            if hiding := verdicts[css]:
                yield node, hiding
        for names, name in ((_HIDING_CLASSES, "display"), (_SPOKEN_CLASSES, "clip")):
            hiding = Hiding(name, {"display": "none", "!display": ""}, ".hidden")
            yield from ((node, hiding) for node in self._index.with_class(names))
        yield from self._sheet.hidden()

    def _inline_styles(self, tags: Tags) -> list[tuple[LexborNode, str]]:
        styles = [(node, node.attrs["style"] or "") for node in self._body.css("[style]")]
        if not tags["font"]:
            return styles
        backdrops = [(node, f"background:{attribute(node, 'bgcolor')}") for node in self._body.css("[bgcolor]")]
        return styles + backdrops + [(node, f"color:{attribute(node, 'color')}") for node in tags["font"]]

    def _stays(self, node: LexborNode, hiding: Hiding, text: str) -> bool:
        if not text or text.isspace():
            # Lazy pictures fade in, and an empty box costs nothing; but a picture's alt text is text too.
            if hiding.property == "opacity":
                return node.tag != "img" or not {"src", "alt", "style"}.issuperset(node.attrs)
            return node.tag != "img" and node.first_child is None
        if hiding.selector and _SHOWN_SOMETIMES.search(attribute(node, "class")):
            return True
        # Clipped text shows at most while it has the focus.
        if hiding.property == "clip":
            return _is_stand_in(node, hiding, text)
        if self._folds.can_open(node, text):
            unfold(node)
            return True
        if hiding.property != "display" and _fades_in(node, hiding) and not self._never_starts(node, hiding):
            return True
        if hiding.position in self._lifted:
            return True
        if self._is_page(node, text):
            if hiding.position:
                self._lifted.add(hiding.position)
            return True
        return _is_stand_in(node, hiding, text) or self._is_overridden(node, hiding)

    def _is_overridden(self, node: LexborNode, hiding: Hiding) -> bool:
        name = hiding.property
        if (variable := hiding.style.get("var")) and variable not in hiding.style and _sets(node, variable):
            return True
        if hiding.position and name in (css := attribute(node, "style")) and "!" + name not in hiding.style:
            return hidden_by({**hiding.style, **declarations(css)}) != name
        # Among utility classes, one that shows the element again says so in its name, which was read already.
        is_utility = not hiding.position and attribute(node, "class").count(" ") > 3
        return not is_utility and self._sheet.may_show(node, hiding)

    @cached_property
    def _suspects(self) -> set[int]:
        """The elements whose hiding no inner element can undo."""
        return {node.mem_id for node, hiding in self._found if hiding.property != "visibility"}

    @cached_property
    def _has_restyling_script(self) -> bool:
        return any("src" in each.attrs or _RESTYLES.search(each.text()) for each in self._tags["script"])

    def _never_starts(self, node: LexborNode, hiding: Hiding) -> bool:
        """A rule's transition is a fade only if something could set it off."""
        if not hiding.position or self._has_restyling_script:
            return False
        style = {name: value for name, value in hiding.style.items() if "transition" not in name}
        return not _fades_in(node, hiding._replace(style=style))

    @cached_property
    def _page_length(self) -> int:
        return text_length(self._body)

    def _is_page(self, node: LexborNode, text: str) -> bool:
        """A wrapper around the whole page is hidden only until scripts have run."""
        if len(text) < 200 or (links := len(node.css("a[href]"))) < 5:
            return False
        # Menus are most of what gets here, and the page need not be measured for them.
        if node.css_first("main, h1, h2") is None:
            return False
        share = text_length(node) / (self._page_length or 1)
        if links >= 20 and share > 0.6:
            return True
        return share >= 0.1 and any(len(node.css(tag)) == len(self._body.css(tag)) > 0 for tag in ("main", "h1"))

    def _blends_in(self, node: LexborNode, hiding: Hiding) -> bool:
        """Whether coloured text matches what is known, or most likely, to be behind it."""
        if hidden_by(hiding.style):
            return "clip" not in attribute(node, "class") and "gradient" not in attribute(node, "class")
        foreground = colour(hiding.style["color"][:64])
        if foreground is None or any(name.startswith("background") for name in hiding.style):
            return False
        if hiding.selector and not _stands_among_prose(node):
            return False
        chain = (node, *ancestors(node, 16))
        for up in chain:
            style = declarations(css) if "background" in (css := attribute(up, "style")) else {}
            if value := style.get("background-color") or style.get("background") or attribute(up, "bgcolor").lower():
                backdrop = colour(value[:64])
                return backdrop is not None and "background-image" not in style and same_colour(foreground, backdrop)
            if up.tag in ("pre", "code", "a", "button") or "background-image" in style:
                return False
        if not same_colour(foreground, WHITE) or len(node.text()) < 20:
            return False
        # A class may bring any background from a sheet that was not fetched.
        if any("class" in up.attrs for up in chain) and not _stands_among_prose(node):
            return False
        return not any(map(self._sheet.paints, chain))

    def _remove_unreadable(self, node: LexborNode, hiding: Hiding) -> bool:
        """Size and colour are inherited, so only text that no inner element could have restyled goes."""
        if hiding.property == "color" and not self._blends_in(node, hiding):
            return False
        if self._is_overridden(node, hiding):
            return False
        restyled = bool(hiding.selector) and self._sheet.restyles_inside(hiding)
        noticed, pending = False, [node]
        while pending:
            for child in list(pending.pop().iter(include_text=True)):
                if child.is_text_node and not child.is_empty_text_node:
                    noticed = noticed or _is_notable(node, hiding, child.text_content or "")
                    detach(child)
                elif child.is_element_node and not (restyled or _may_restyle(child, hiding.property)):
                    pending.append(child)
        return noticed


def _inline_verdict(css: str, backdrops: set[Colour], sheet: StyleSheet) -> Hiding | None:
    style = sheet.resolved(declarations(css)) if "var(" in css else declarations(css)
    foreground = colour(style.get("color", "")[:64])
    name = hidden_by(style) or (
        "color" if foreground and any(same_colour(foreground, backdrop) for backdrop in backdrops) else None
    )
    return Hiding(name, style) if name else None


def _stands_among_prose(node: LexborNode) -> bool:
    """Whether `node` shares its background with a fair amount of text in the page's usual, surely dark, colour."""
    if node.parent is None or len(attribute(node, "class").split()) > 1:
        return False
    near = filter(None, (previous_element(node), next_element(node)))
    plain = [
        each.text() for each in near if each.tag == "p" and not each.attributes and each.css_first("[style]") is None
    ]
    return sum(map(len, (*plain, node.parent.text(deep=False, strip=True)))) >= 60


def _sets(node: LexborNode, variable: str) -> bool:
    return any(f"{variable}:" in attribute(up, "style") for up in (node, *ancestors(node, 16)))


def _may_restyle(node: LexborNode, name: str) -> bool:
    return "class" in node.attrs or node.tag in ("a", "li", "button") or name[:4] in attribute(node, "style")


def _fades_in(node: LexborNode, hiding: Hiding) -> bool:
    if hiding.property not in ("opacity", "visibility", "transform"):
        return False
    # A custom element waits for its definition, and a styled section for the reader to scroll to it.
    if (
        "-" in (node.tag or "")
        or "slot" in node.attrs
        or ("class" in node.attrs and node.css_first("h1, h2, h3") is not None)
    ):
        return True
    style = " ".join(name for name in hiding.style if name != hiding.property)
    return _ANIMATED.search(f"{style} {' '.join(node.attrs)} {names_of(node)}") is not None


def _is_stand_in(node: LexborNode, hiding: Hiding, text: str) -> bool:
    """Hidden text that says what a picture shows: a formula's source, or the "Yes" behind a table's tick."""
    if (formula := node.css_first("math")) is not None:
        return len(formula.text().strip()) == len(text.strip())
    if node.tag in ("annotation", "script"):
        return True
    if hiding.property != "clip" or len(text) > 40 or len(text.split()) > 2:
        return False
    cell = next((up for up in ancestors(node, 3) if up.tag == "td"), None)
    return cell is not None and cell.text().strip() == text.strip()


def _is_notable(node: LexborNode, hiding: Hiding, text: str) -> bool:
    """Nearly every page hides a menu or a label for screen readers, and a note on every page says nothing."""
    if hiding.property == "clip" and len(text) < 40:
        return False
    if not _LETTERS.search(text or attribute(node, "alt")) or OVERLAY.search(names_of(node)):
        return False
    return all(up.tag not in _CHROME for up in (node, *ancestors(node, 12)))


def remove_invisible_characters(body: LexborNode, text: str) -> bool:
    """Clean every text node, given all their `text`. Return whether the characters could have spelt something."""
    if not has_invisible(text):
        return False
    nodes = [node for node in body.traverse(include_text=True, skip_empty=True) if node.is_text_node]
    for node in nodes:
        own = node.text_content or ""
        if not (own.isascii() and own.isprintable()) and has_invisible(own):
            check_time()
            node.replace_with(strip_invisible(own))
    return smuggles_text(text)
