"""Finds the elements whose text a browser would not paint. This is the one judge, for plain and rendered pages."""

from collections.abc import Callable
from typing import NamedTuple

from extractors._html.css.cascade import Cascade, Element
from extractors._html.limits import paced
from extractors._html.visibility import boxes, legibility, offscreen
from extractors._html.visibility.candidates import Technique, find_candidates

TEXT_ONLY = frozenset({Technique.FONT_SIZE, Technique.COLOUR})
"""These leave pictures as they are."""


class Unpainted(NamedTuple):
    """The verdict that an element's text is not painted."""

    element: Element
    technique: Technique
    spared: list[Element]
    """The elements inside that the technique does not reach."""


_TESTS: dict[Technique, Callable[[Element], boxes.Spared]] = {
    Technique.DISPLAY: boxes.not_displayed,
    Technique.CLIP: boxes.clipped,
    Technique.CONTENT_VISIBILITY: boxes.contents_skipped,
    Technique.CLIP_PATH: boxes.clipped_by_path,
    Technique.SIZE: boxes.collapsed,
    Technique.OFFSET: offscreen.off_screen,
    Technique.EDGE: offscreen.past_edge,
    Technique.INDENT: offscreen.indented_away,
    Technique.VISIBILITY: boxes.invisible,
    Technique.OPACITY: boxes.transparent,
    Technique.SCALE: boxes.shrunk,
    Technique.FONT_SIZE: legibility.too_small,
    Technique.COLOUR: legibility.blends_in,
}


def find_hidden(cascade: Cascade) -> list[Unpainted]:
    """The tree must be whole, since selectors count siblings."""
    verdicts = []
    for element, techniques in paced(find_candidates(cascade).items()):
        # A rule that hides the whole page is one that a script lifts.
        if element.tag in ("html", "head", "body") or not _has_content(element):
            continue
        for technique in sorted(techniques - TEXT_ONLY if element.tag == "img" else techniques):
            if (spared := _TESTS[technique](element)) is not None:
                verdicts.append(Unpainted(element, technique, spared))
                if technique is Technique.CLIP:
                    break
    return verdicts


def _has_content(element: Element) -> bool:
    node = element.node
    if node.first_child is None:
        return element.tag == "img"
    return (
        node.first_child.is_text_node
        or bool(node.text(strip=True))
        or node.css_first("img, iframe, video, audio") is not None
    )
