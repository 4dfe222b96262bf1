"""Text that is out of sight but stands for something in sight: a footnote's pop-up, or a price as it is spoken.

These are shown before hidden text is removed, which would leave a bare mark or a price without its decimal point.
"""

from selectolax.lexbor import LexborNode

from extractors._html.elements.nodes import class_words, neighbour, short_text
from extractors._html.limits import paced
from extractors._html.parsing.index import ElementIndex
from extractors._html.parsing.tree import ancestors, attribute, detach
from extractors._patterns import lazy_pattern

_NOTE_CLASSES = ("note", "Note", "fn", "tooltip", "popover", "annotation")
_NOTE_WORDS = frozenset({"footnote", "footnotes", "sidenote", "endnote", "marginnote"})
_SPOKEN_CLASSES = ("sr-only", "ffscreen", "isually", "screen-reader")
_INLINE = frozenset({"span", "sup", "a", "button", "label", "small", "cite"})
_POP_UP_WORDS = frozenset({"footnote", "sidenote", "note", "tooltip", "popup", "popover", "content", "body", "text"})
_LIKELY_NOTE_WORDS = frozenset({"note", "fn", "fnote", "fnref", "noteref", "tooltip", "popover", "annotation"})
_POP_UP_TAGS = frozenset({"span", "small", "cite", "aside"})
_OWN_NOTE_ATTRIBUTES = ("data-footnote", "data-footnote-content", "data-sidenote")
_NOTE_ATTRIBUTES = (
    *(*_OWN_NOTE_ATTRIBUTES, "data-note", "data-content", "data-bs-content"),
    *("data-tooltip", "data-tip", "data-tippy-content", "data-original-title", "data-text", "title"),
)
_MARK = lazy_pattern(r"[\[(]?(?P<label>[注註※*]?\d{1,3}|※|[*†‡]{1,3}|[a-z])[\])]?")
_AMOUNT = lazy_pattern(r"\D{0,20}(?P<number>\d[\d.,\s]{0,12}[.,]\d\d)\D{0,8}")
_DRAWN_AMOUNT = lazy_pattern(r"(?P<before>\D*)\d[\d.,\s]*(?P<sign>€)?\d+(?P<after>\D*)")
_TAG = lazy_pattern(r"<[^<>]*>")
_TEXT_FIELDS = ("", "text", "url", "email")
_MAX_NOTES = 500


def show_stand_ins(body: LexborNode, index: ElementIndex) -> None:
    notes: dict[int, tuple[LexborNode, LexborNode | str]] = {}
    for node in paced(index.with_class_like(*_SPOKEN_CLASSES)):
        if node.tag in _INLINE:
            _prefer_spoken_amount(node)
    for node in paced(index.with_class_like(*_NOTE_CLASSES)):
        may_be_marked = node.tag in _INLINE and len(notes) < _MAX_NOTES
        if may_be_marked and (mark := _mark_in(node)) is not None and (note := _note_of(mark, node)):
            notes.setdefault(mark.mem_id, (mark, note))
    for node in paced(index.with_attribute(*_OWN_NOTE_ATTRIBUTES)[:_MAX_NOTES]):
        if node.tag in _INLINE and not short_text(node) and (text := _note_in_attributes([node])):
            node.insert_before(mark := node.parser.create_node("span"), move=True)
            mark.insert_child("*")
            notes[mark.mem_id] = (mark.first_child or mark, text)
    _keep_formula_titles(index)
    page_text = body.text() if notes else ""
    for mark, note in paced(notes.values()):
        # An attribute often repeats a note that stands on the page.
        if not isinstance(note, str) or note.strip()[-40:] not in page_text:
            _write_note(mark, note)


def show_pop_up(hidden: LexborNode) -> bool:
    """Write a hidden element as a note if it is tied to a footnote's mark, whatever their classes. Say if it was."""
    if hidden.tag not in _POP_UP_TAGS or (wrapper := hidden.parent) is None:
        return False
    before = neighbour(hidden, after=False)
    if before is not None and before.tag == "input":
        before = neighbour(before, after=False)
    is_wrapped = wrapper.tag in _INLINE and bool(wrapper.attributes) and _follows_text(wrapper)
    if not (before is not None or is_wrapped) or not _is_a_remark(hidden):
        return False
    is_named = not _NOTE_WORDS.isdisjoint(class_words(hidden) | (class_words(wrapper) if is_wrapped else set()))
    if before is None or (before.tag == "label" and before.first_child is None):
        # A style sheet counts the marks.
        if is_named:
            _write_note(None, hidden)
        return is_named
    mark = _text_in(before)
    if mark is None or (before.is_element_node and short_text(before) != (mark.text_content or "").strip()):
        return False
    is_tied = before.is_element_node and (attribute(hidden, "role") == "tooltip" or "popover" in hidden.attrs)
    is_tied = is_tied or (before.is_element_node and _names(before, hidden))
    is_a_note = (is_tied and _follows_text(before)) or (is_wrapped and neighbour(before, after=False) is None)
    if is_a_note:
        _write_note(mark, hidden)
    return is_a_note


def _names(mark: LexborNode, note: LexborNode) -> bool:
    return bool(note.id) and any((value or "").removeprefix("#") == note.id for value in mark.attributes.values())


def _follows_text(node: LexborNode) -> bool:
    """A mark clings to a word or its full stop. A number after a space or a currency sign is a figure."""
    before = node.prev
    if before is not None and before.tag in ("b", "strong", "i", "em", "a", "q"):
        before = before.last_child
    return before is not None and (before.text_content or " ")[-1] not in " \n\t\xa0$€£"


def _is_a_remark(node: LexborNode) -> bool:
    text = node.text()
    return len(text) < 2000 and sum(map(str.isalpha, text)) > 7


def _keep_formula_titles(index: ElementIndex) -> None:
    """MathJax's drawings on a server keep their source in a title, which is removed with all others."""
    for title in index.with_tag("title"):
        if (title.id or "").startswith("MathJax-SVG") and (drawing := title.parent) is not None:
            drawing.attrs["data-latex"] = title.text()


def fill_read_only_fields(fields: list[LexborNode]) -> None:
    """Make each value its field's text, so that a hidden field is removed as any hidden text is."""
    for field in paced(fields):
        if (value := attribute(field, "value").strip()) and attribute(field, "type").lower() in _TEXT_FIELDS:
            field.insert_child(value)


def show_read_only_fields(fields: list[LexborNode]) -> None:
    """A field that cannot be edited is there to be copied: a command, an address, a key. It becomes code."""
    for field in paced(fields):
        if field.parent is not None and (value := field.text()):
            code = field.parser.create_node("code")
            code.insert_child(f" {value} ")
            field.insert_before(code, move=True)
            detach(field)


def _prefer_spoken_amount(spoken: LexborNode) -> None:
    """Shops draw an amount in parts, and give screen readers the whole. It counts only if its digits are the same."""
    if (amount := _AMOUNT.fullmatch(short_text(spoken) or "")) is None:
        return
    for drawn in filter(None, (neighbour(spoken, after=True), neighbour(spoken, after=False))):
        if drawn.is_element_node and _digits(shown := short_text(drawn) or "") == _digits(amount[0]):
            if parts := _DRAWN_AMOUNT.fullmatch(shown):
                for part in list(drawn.iter(include_text=True)):
                    detach(part)
                drawn.insert_child(parts["before"] + amount["number"] + (parts["sign"] or "") + parts["after"])
            detach(spoken)
            return


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _text_in(node: LexborNode) -> LexborNode | None:
    """The text node that `node` is or opens with, if it reads as a footnote's mark."""
    mark: LexborNode | None = node
    for _ in range(4):
        if mark is None or mark.is_text_node:
            break
        mark = mark.first_child
        if mark is not None and not mark.is_element_node and not (mark.text_content or "").strip():
            mark = neighbour(mark, after=True)
    return mark if mark is not None and _MARK.fullmatch((mark.text_content or "").strip()) else None


def _mark_in(node: LexborNode) -> LexborNode | None:
    """The text node of the mark that `node` opens with. It must follow something, unlike a listed note's number."""
    if (mark := _text_in(node)) is None:
        return None
    words = class_words(node)
    is_likely = node.tag == "sup" or not _LIKELY_NOTE_WORDS.isdisjoint(words)
    for each in (node, *ancestors(node, 3)):
        if each.tag not in _INLINE:
            break
        if neighbour(each, after=False) is not None:
            # A mere "note" may be any remark on a number, unless the number closely follows a word.
            return mark if words & _NOTE_WORDS or (_follows_text(each) and is_likely) else None
    return None


def _note_of(mark: LexborNode, marked: LexborNode) -> LexborNode | str | None:
    """The element beside the mark that holds its note, or else the note's text from an attribute."""
    chain = [mark]
    while len(chain) < 6 and neighbour(chain[-1], after=True) is None:
        if (parent := chain[-1].parent) is None or parent.tag not in _INLINE:
            break
        chain.append(parent)
    after = neighbour(chain[-1], after=True)
    if after is not None and after.tag == "input":
        after = neighbour(after, after=True)
    if after is not None and after.tag in _POP_UP_TAGS and len(after.text().strip()) > 5:
        is_inside = after.parent is not None and after.parent.mem_id == marked.mem_id
        if is_inside or class_words(after) & _POP_UP_WORDS or not {"role", "hidden", "popover"}.isdisjoint(after.attrs):
            return after
    elements = [*chain[1:], marked]
    if any(attribute(each, "href").partition("#")[2] for each in elements):
        return None
    return _note_in_attributes(elements)


def _note_in_attributes(elements: list[LexborNode]) -> str | None:
    values = (_TAG.sub("", attribute(each, name)) for each in elements for name in _NOTE_ATTRIBUTES)
    return next((value for value in values if len(value.split()) > 3), None)


def _write_note(mark: LexborNode | None, note: LexborNode | str) -> None:
    place = mark.parent if mark is not None and isinstance(note, str) else note
    if not isinstance(place, LexborNode) or place.parent is None:
        return
    shown = place.parser.create_node("span")
    shown.attrs["class"] = "sidenote"
    if isinstance(note, str):
        shown.insert_child(note)
    else:
        for child in list(note.iter(include_text=True)):
            shown.insert_child(child, move=True)
        for repeated in shown.css(".ltx_note_mark, .ltx_tag_note"):
            detach(repeated)
    # A note that stayed inside a superscript would be taken for an exponent.
    raised = next((each for each in ancestors(place, 2) if each.tag == "sup"), place)
    raised.insert_after(shown, move=True)
    if not isinstance(note, str):
        detach(note)
    if mark is not None and mark.parent is not None and (label := _MARK.fullmatch((mark.text_content or "").strip())):
        is_control = mark.parent.tag == "button" or (mark.parent.tag == "a" and mark.next is None)
        (mark.parent if is_control else mark).replace_with(f"[{label['label']}]")
