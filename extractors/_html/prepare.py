"""From bytes to the tree that a person could read, with the page's metadata."""

from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._errors import NoContent
from extractors._html.css.cascade import Cascade
from extractors._html.css.page_styles import read_styles
from extractors._html.elements.stand_ins import fill_read_only_fields, show_read_only_fields, show_stand_ins
from extractors._html.limits import MAX_TEXT, paced, refuse, time_limit
from extractors._html.metadata.declared import Declarations
from extractors._html.metadata.fields import Metadata, read_metadata
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.shadow import ShadowTrees
from extractors._html.parsing.tree import attribute, detach, parse
from extractors._html.visibility.folds import Folds
from extractors._html.visibility.hiding import Hider, remove_invisible_characters
from extractors._html.visibility.reveal import (
    link_gist,
    restore_addresses,
    reveal,
    unwrap_accordion_heads,
    unwrap_page_form,
)
from extractors._html.visibility.surroundings import Surroundings
from extractors._html.visibility.tabs import find_toggles, label_panels, pair_tabs
from extractors._html.visibility.verdicts import find_hidden
from extractors._urls import resolve_page
from extractors.text import html_as_utf8

HIDDEN_NOTE = "Some text that the page hides from people was removed."
TABS_NOTE = "Some tabs are empty until scripts fill them, so their content is missing."

_MAX_PHRASES = 500


class Cleaned(NamedTuple):
    text: str
    css: str
    cascade: Cascade
    notes: tuple[str, ...]
    beside_hidden: frozenset[str]


@dataclass(frozen=True, slots=True)
class Prepared:
    body: LexborNode
    title: str
    base_url: str
    metadata: Metadata
    declared: Declarations
    text: str
    """All the text of `body`, before selection."""
    css: str
    cascade: Cascade
    notes: tuple[str, ...]
    beside_hidden: frozenset[str]
    """Phrases that stood next to hidden text."""
    is_all_content: bool = False
    """`body` came from the page's data, and has no menus to select from."""

    def notes_on(self, markdown: str) -> tuple[str, ...]:
        """The notes for what was written of the page. Text that was hidden elsewhere on it is not worth one."""
        stood_in_it = len(self.beside_hidden) > _MAX_PHRASES or any(each in markdown for each in self.beside_hidden)
        return (HIDDEN_NOTE, *self.notes) if stood_in_it else self.notes


def prepare(body: bytes, url: str, content_type: str) -> Prepared:
    return prepare_html(html_as_utf8(body, content_type), url)


def prepare_html(html: str | bytes, url: str) -> Prepared:
    tree = parse(html)
    if (body := tree.body) is None:
        frames = [resolve_page(url, attribute(frame, "src")) for frame in tree.css("frame[src]")[:5]]
        raise NoContent(f"The page only shows other pages in frames. Read those: {' '.join(filter(None, frames))}")
    with time_limit():
        index, shadows = reveal(tree, body)
        declared = Declarations(index, url)
        text, css, cascade, notes, beside_hidden = clean(body, index, shadows)
        metadata = read_metadata(declared, body, index, url, text)
    return Prepared(
        body, metadata.title or "", declared.base_url, metadata, declared, text, css, cascade, notes, beside_hidden
    )


def prepare_fragment(html: str) -> LexborNode | None:
    tree = parse(f"<body>{html}")
    if tree.body is not None:
        with time_limit():
            clean(tree.body, *reveal(tree, tree.body), is_fragment=True)
    return tree.body


def clean(body: LexborNode, index: ElementIndex, shadows: ShadowTrees, *, is_fragment: bool = False) -> Cleaned:
    """Open what a person could open, and remove what none could see."""
    fields = [node for node in index.with_attribute("readonly") if node.tag == "input"]
    buttons = index.with_tag("button")
    show_stand_ins(body, index)
    fill_read_only_fields(fields)
    cascade, css = read_styles(index, shadows, is_fragment=is_fragment)
    verdicts = find_hidden(cascade)
    _remove_never_shown(index)
    toggles = find_toggles(index)
    tabs = pair_tabs(body, toggles, buttons, index)
    folds = Folds(index, toggles, [panel for _, panel in tabs])
    surroundings = Surroundings()
    Hider(body, index, folds, surroundings).remove(verdicts)
    complete = label_panels(tabs + folds.found_tabs, index)
    unwrap_accordion_heads(buttons, folds.titles)
    show_read_only_fields(fields)
    restore_addresses(index.with_class({"__cf_email__"}))
    text = body.text()
    if len(text) > MAX_TEXT:
        refuse(f"more than {MAX_TEXT:,} characters of text")
    unwrap_page_form(index.with_tag("form"), len(text))
    remove_invisible_characters(body, text, surroundings)
    return Cleaned(text, css, cascade, () if complete else (TABS_NOTE,), surroundings.phrases())


def _remove_never_shown(index: ElementIndex) -> None:
    for node in paced(index.with_tag("script")):
        get = node.attrs.get
        if source := get("src"):
            if "gist." in source:
                link_gist(node, source)
        elif (get("type") or "").startswith("math/tex"):
            continue
        detach(node)
    for node in index.with_tag("style", "noscript", "template", "title", "noembed", "noframes"):
        detach(node)
    for node in paced(index.with_tag("iframe", "canvas", "object")):
        for fallback in list(node.iter(include_text=True)):
            if fallback.tag != "img":
                detach(fallback)
