"""Decides whether two texts that touch in the source are one word, or are drawn apart by a style.

`<span>Row 1</span><span>48 kg</span>` must not read as "Row 148 kg", nor `<b>S</b>pecific` as "S pecific". The style
decides where it is known. Most sheets are linked and never fetched, so the markup and the words decide the rest.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from extractors._html.elements.currency import AMOUNT, CENTS, CENTS_WORDS, CURRENCIES, CURRENCY, decimal_mark_after
from extractors._html.elements.nodes import class_words, classes, short_text
from extractors._html.elements.sheets import OwnSheets
from extractors._html.elements.styling import Style, effect_on, has_gap, is_block, lays_out_children, style_of
from extractors._html.parsing.tree import children
from extractors._patterns import lazy_pattern

NEVER_APART = frozenset(" \n\t\xa0.,;:)")
"""The commonest of the characters before which no space is ever put, so that asking can be skipped."""
ENDS_A_FIELD = ".,:;!?%)]>★€£₽°*"
_SIGNS = "-−+#(~≈±"
_OPENS_A_FIELD = lazy_pattern(
    r"""
      \[\] [^\W\d]             # Go's slice
    | \* [A-Z]                 # and its pointer
    | ["'] [\w-]+ ["'] [ ] \|  # a choice of literals
    | \( [^()]* \) [ ] =>      # a function's type
    | -- [a-z]                 # an option
    | / [\w{:]+ /              # a path
    """,
    re.VERBOSE,
)
_EXPONENT = lazy_pattern(r"[-−+]?\d{1,3}|[a-z]")
_RAISED_WORDS = frozenset({"sup", "superscript", "supscript", "exponent", "raised", "hochgestellt"})
_LIKELY_RAISED_WORDS = frozenset({"exp", "power", "pow", "up", "super", "hoch"})
_HTTP_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "DEL", "OPTIONS"})
_CASELESS_LETTER = "क"
_DEEPEST = 8
_MOST_SEARCHES = 50
_CODE_TAGS = frozenset({"code", "tt", "var", "kbd", "samp"})
_SYNOPSIS_TAGS = _CODE_TAGS | {"em", "i"}
_ROW_TAGS = frozenset({"div", "li", "dt", "dd", "td", "th", "summary", "a", "h2", "h3", "h4", "h5", "h6"})
_STRUCK_TAGS = frozenset({"s", "del", "strike"})
_FIELD_TAGS = frozenset({"time", "data", "output", "label", "button"})
_FIELD_WORDS = frozenset(
    "badge pill chip tag label count counter num date time price value unit type meta status required optional "  # noqa: SIM905
    "deprecated rating score author caption subtitle credit attribution citation classifier clipped offscreen".split()
)
_GAP_WORDS = frozenset({"icon", "fa", "br", "separator", "sep", "divider", "dot", "bullet", "spacer", "space", "bg"})
_TYPE_NAME = lazy_pattern(
    r"""
      str (?:ing)? | integer | u? int \d* | number | float \d* | double | decimal | bool (?:ean)? | object
    | dict | array | enum | uuid | timestamp | datetime | function | nullable | required | optional | deprecated
    | any | [ui] (?: size | 8 | 16 | 32 | 64 ) | f32 | f64 | void | unknown | bigint | varchar | readonly
    """,
    re.VERBOSE,
)
# The classes of a run of text that differs from the next only in its looks.
_RUN_CLASS = lazy_pattern(
    r"""
      [cst]\d+ | \w*TextRun | CharOverride-\d+ | calibre\d* | ql-.* | Apple-.* | Spell\w+ | GramE  # editors
    | (?: .*[-_] )? (?: highlight(?:ed)? | hl | hit | match | mark | searchword )  # search results
    | (?: .*[-_] )? (?: bold | italic | underline | colou?r | accent | gradient | drop-?cap | initial | caps )
    | token | hljs-.* | pre | (?: kw | sy | me | br | nu )\d  # highlighters
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COLOUR_CLASS = lazy_pattern(r"(?:dark:)?text-(?:[a-z]+-\d+|white|black|primary|secondary)|red|green|blue|orange|white")
_WORD = lazy_pattern(r"[^\W_]+")
_FIGURE = lazy_pattern(r"\d[\d.,]{0,12}+(?<![.,])[kKM%]?")
_LAST_WORD = lazy_pattern(r"[^\W_]*\Z")
_UNSPACED_SCRIPTS = (("\u0e00", "\u0eff"), ("\u3000", "\u30ff"), ("\u3400", "\u9fff"), ("\uff00", "\uffef"))


class Edge(NamedTuple):
    text: str
    elements: list[LexborNode]
    """Those that end, or start, exactly where the texts meet. The outermost is first."""


class Junction(NamedTuple):
    left: Edge
    right: Edge
    parent: LexborNode
    has_icon: bool
    """A picture without text stands between the two."""


class Spacing:
    def __init__(self, root: LexborNode, sheets: OwnSheets) -> None:
        self._root, self._sheets = root, sheets
        self._searches = 0

    @cached_property
    def _text(self) -> str:
        return self._root.text(separator=" ").lower()

    @cached_property
    def _whole_words(self) -> frozenset[str]:
        """The words that stand somewhere on the page in one piece."""
        return frozenset(_WORD.findall(self._text))

    def before(self, node: LexborNode, text: str) -> str:
        """What to write between `node`, whose text is `text`, and the text that it touches."""
        is_signed = text[0] in _SIGNS and text[1:2].isdigit()
        is_signed = is_signed or (not text[0].isalnum() and len(text) > 2 and _OPENS_A_FIELD.match(text) is not None)
        if not (text[0].isalnum() or text[0] in CURRENCIES or is_signed) or (junction := _junction(node, text)) is None:
            return ""
        position = self._script_position(junction)
        if position == "super":
            return _decimal_mark(junction, is_raised=True) or "^"
        if position == "sub" and junction.left.text[-1].isdigit():
            return "_"
        if is_signed:
            return " " if self._is_signed_field(junction) else ""
        return _decimal_mark(junction) or (" " if self._are_apart(junction) else "")

    def _script_position(self, junction: Junction) -> str:
        """Where a class's name or a sheet puts the text. Only one as short as an exponent is worth asking about."""
        left, right = junction.left, junction.right
        if not (right.elements and len(right.text) < 6 and _EXPONENT.fullmatch(right.text)):
            return ""
        if not (left.text[-1].isalnum() or left.text[-1] == ")"):
            return ""
        if any(each.tag == "a" or _is_script(each) or _is_field(each) for each in right.elements):
            return ""
        words = frozenset().union(*map(class_words, right.elements))
        # Beside another element, `power` or `exp` may name a field.
        if words & _RAISED_WORDS or (words & _LIKELY_RAISED_WORDS and (not left.elements or left.text == "10")):
            return "super"
        if "sub" in words and not left.elements:
            return "sub"
        return next(filter(None, map(self._sheets.script_position, right.elements)), "")

    def _is_signed_field(self, junction: Junction) -> bool:
        """`Berlin` and `-3°`, or `GET` and `/v1/pets`, but not the parts of a date, an address or a call."""
        left, right = junction.left, junction.right
        if not (left.elements and right.elements and (left.text[-1].isalnum() or left.text[-1] in "%°)€")):
            return False
        if any(map(_is_script, right.elements)) or any(map(_is_run, (left.elements[0], right.elements[0]))):
            return False
        if _is_styled_apart(junction, style_of):
            return True
        if right.text[0] not in _SIGNS or not right.text[1].isdigit():
            return right.text[0] != "/" or left.text.strip().upper() in _HTTP_METHODS
        is_joined = right.text[0] in "-(" and right.text[1:].rstrip(")").replace("-", "").isdigit()
        is_joined = is_joined and (right.text[0] == "-") == left.text[-1].isdigit()
        is_joined = is_joined or _is_script(junction.parent) or (len(left.text) == 1 and left.text.isalpha())
        return not (is_joined or _is_in_sentence(junction) or left.elements[0].tag in _SYNOPSIS_TAGS)

    def _are_apart(self, junction: Junction) -> bool:
        left, right = junction.left, junction.right
        last = left.text[-1]
        if not (last.isalnum() or last in ENDS_A_FIELD) or any(map(_is_script, right.elements)):
            return False
        if any(map(_is_script, left.elements)):
            # A formula goes on after its script, as in H2O, but a phrase that follows one is a new one.
            return bool(right.elements) and len(_first_word(right.text)) > 3 and " " in right.text.strip()
        if junction.has_icon or any(each.tag in _STRUCK_TAGS for each in left.elements if right.elements):
            return True
        if _is_one_character_of_a_word(junction):
            return False
        if last in ".," and right.text[0].isdigit() and not left.text[-2:-1].isalpha():
            return _is_a_mark_after_a_sentence(junction)
        if _is_styled_apart(junction, style_of) or (_looks_apart(junction) and not self._is_known_word(junction)):
            return True
        if not (self._sheets.are_whole or (left.elements and right.elements)) and _is_a_figure_of_its_own(junction):
            return True
        return last.isalnum() and self._sheets.exist and _is_styled_apart(junction, self._sheets.box)

    def _is_known_word(self, junction: Junction) -> bool:
        before, after = _last_word(junction.left.text), _first_word(junction.right.text)
        if not (before[-1:].isalpha() and after):
            return False
        # A few searches of the text cost less than a list of all its words.
        word, self._searches = (before + after).lower(), self._searches + 1
        return (self._searches > _MOST_SEARCHES or word in self._text) and word in self._whole_words


def _junction(node: LexborNode, text: str) -> Junction | None:
    opened = [node] if node.is_element_node else []
    has_icon = False
    for _ in range(_DEEPEST):
        for before in islice(_earlier_siblings(node), _DEEPEST):
            if left := _ending(before):
                if node.parent is None or not (left.elements or opened or has_icon):
                    return None
                return Junction(left, Edge(_marks_as_letters(text), opened[::-1]), node.parent, has_icon)
            has_icon = has_icon or _is_icon(before)
        if node.parent is None:
            break
        node = node.parent
        opened.append(node)
    return None


def _marks_as_letters(text: str) -> str:
    """Vowel signs and accents are no letters to Python, yet they end most words in Hindi or Thai."""
    if text.isascii():
        return text
    return "".join([_CASELESS_LETTER if unicodedata.category(each)[0] == "M" else each for each in text[:200]])


def _earlier_siblings(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.prev
    while sibling is not None:
        yield sibling
        sibling = sibling.prev


def _ending(node: LexborNode) -> Edge | None:
    """The last text in `node`, with the elements that it ends."""
    closed: list[LexborNode] = []
    for _ in range(_DEEPEST):
        if text := node.text_content:
            return Edge(_marks_as_letters(text[-200:]), closed)
        child = node.last_child if node.is_element_node and node.tag != "svg" else None
        while child is not None and (child.tag == "svg" or (child.first_child is None and not child.text_content)):
            child = child.prev
        if child is None:
            break
        closed.append(node)
        node = child
    return None


def _is_icon(node: LexborNode) -> bool:
    if not node.is_element_node:
        return False
    if node.tag not in ("i", "span"):
        return node.tag in ("svg", "input", "img")
    style = style_of(node)
    is_spacer = has_gap(style, "left") or has_gap(style, "right") or ("width" in style and style["width"][0] != "0")
    return is_spacer or not _GAP_WORDS.isdisjoint(class_words(node))


def _is_script(node: LexborNode) -> bool:
    return node.tag in ("sup", "sub") or (effect := effect_on(node)).is_raised or effect.is_lowered


def _last_word(text: str) -> str:
    found = _LAST_WORD.search(text[-40:])
    return found[0] if found else ""


def _first_word(text: str) -> str:
    found = _WORD.match(text[:40])
    return found[0] if found else ""


def _is_one_character_of_a_word(junction: Junction) -> bool:
    """A drop cap floats, and animated letters or digits are flex items, yet neither stands apart."""
    left, right = junction.left, junction.right
    if (
        len(left.text.strip()) > 1
        or _TYPE_NAME.fullmatch(_first_word(right.text))
        or any(map(_is_field, right.elements))
    ):
        return False
    if left.elements and right.elements and _is_among_fields(junction):
        return False
    if left.text[-1].isalpha():
        is_alike = right.text[0].islower() or len(right.text.strip()) == 1
        return is_alike or (not right.elements and right.text[0].isalpha())
    names = [[classes(each) for each in side.elements] for side in (left, right)]
    return len(right.text.strip()) == 1 and names[0] == names[1]


def _is_a_mark_after_a_sentence(junction: Junction) -> bool:
    """`It was 212.` and a note's `1` are no decimal number, though `$49.` and `99` are one."""
    left, right = junction.left, junction.right
    if left.elements or not right.elements or not right.text.isdigit() or CURRENCY.search(left.text[-12:]):
        return False
    if any(_is_run(each) or CENTS_WORDS & class_words(each) for each in right.elements):
        return False
    after = right.elements[0].next
    ends_sentence = after is None or not (after.text_content or "").lstrip()[:1].islower()
    return ends_sentence and any(each.tag == "a" or _is_named(each) for each in right.elements) and " " in left.text


def _is_among_fields(junction: Junction) -> bool:
    """Whether a figure is one of a row whose other parts are more than a character, as in `S`, `1`, `4`, `10`."""
    if not junction.right.text[0].isdigit() or short_text(junction.parent) is None:
        return False
    parts = children(junction.parent)
    return len(parts) > 2 and any(len(part.text().strip()) > 1 for part in parts)


def _is_styled_apart(junction: Junction, read_style: Callable[[LexborNode], Style]) -> bool:
    if lays_out_children(read_style(junction.parent)):
        return True
    for side, facing in ((junction.left, "right"), (junction.right, "left")):
        for element in side.elements:
            style = read_style(element)
            if is_block(style) or style.get("float") in ("left", "right"):
                return True
            # Code and highlights are padded within a word, too.
            is_padded_run = element.tag in (*_CODE_TAGS, "mark") or (
                _is_run(element) and f"margin-{facing}" not in style
            )
            if has_gap(style, facing) and not is_padded_run:
                return True
    return False


def _looks_apart(junction: Junction) -> bool:
    """Guess from the markup and the characters on either side."""
    left, right = junction.left, junction.right
    last, first = left.text[-1], right.text[0]
    before, after = _last_word(left.text), _first_word(right.text)
    if not (left.elements and right.elements):
        if _joins_two_phrases(junction):
            return True
        is_field = any(map(_is_field, left.elements + right.elements)) and not _is_in_sentence(junction)
        return is_field and last.isalnum() and not (first.islower() and len(after) < 3)
    outer = left.elements[0], right.elements[0]
    if all(each.tag == "a" for each in outer) and outer[0].attrs.get("href") == outer[1].attrs.get("href"):
        return not (last.isalpha() and first.islower())
    if last.isalnum() and all(each.tag == "kbd" or _is_custom_box(each) for each in outer):
        return True
    # A synopsis is spelt as one word of literal and variable parts.
    if all(each.tag in _SYNOPSIS_TAGS for each in outer) and any(each.tag in _CODE_TAGS for each in outer):
        is_type = _TYPE_NAME.fullmatch(right.text) or (len(before) > 3 and before.islower() and after.istitle())
        return len(before) > 1 and bool(is_type)
    if _starts_a_phrase(left.text, right.text) or (outer[1].tag == "small" and len(before) > 2 and after.islower()):
        return True
    if _is_in_sentence(junction) or all(map(_is_run, outer)):
        return False
    if last == ">" and "<" in left.text[1:] and len(after) > 3:
        return True  # A generic type ends here.
    if not last.isalnum():
        # `Weight:` and `(12)` end a field, but `std::` and `12:` do not.
        return left.text[-2:-1].isalpha() and last in ":!?*" if last in ".,:;!?>*" else len(left.text) > 1
    if last.isdigit():
        if first in CURRENCIES:
            return False
        # A short unit or an ordinal's ending belongs to its number.
        if not first.isalpha() or len(after) > 2:
            return True
        return first.isupper() and (
            bool(right.text[len(after) :].strip()) or len(list(islice(junction.parent.iter(), 6))) > 5
        )
    if first.isdigit():
        return len(before) > 1 or _is_among_fields(junction)
    if len(after) > 1 and (_TYPE_NAME.fullmatch(after) or any(map(_is_field, left.elements + right.elements))):
        return True
    if last.islower() and first.isupper() and " " in left.text.strip():
        return True
    if len(before) < 2 or len(after) < 2:
        return False
    is_marked = all(any(map(_is_named, side.elements)) for side in (left, right)) or _are_bare_fields(junction)
    return is_marked and not (_is_unspaced(first) or any(map(_is_run, outer)) or _is_a_sentence(junction.parent))


def _are_bare_fields(junction: Junction) -> bool:
    """Plain spans that are all of a short row. Nobody would cut a word into spans that look the same."""
    left, right = junction.left, junction.right
    outer = left.elements[0], right.elements[0]
    is_a_term = junction.parent.tag == "dt" and outer[0].tag != outer[1].tag
    if not (is_a_term or any(each.tag == "span" for each in outer)) or any(each.attributes for each in outer):
        return False
    return junction.parent.tag in _ROW_TAGS and len(f"{left.text} {right.text}".split()) < 7


def _joins_two_phrases(junction: Junction) -> bool:
    """A capital after a small letter, where an element of several words starts or ends: `<b>Free returns</b>Our`."""
    left, right = junction.left, junction.right
    inside = left if left.elements else right
    if not inside.elements or " " not in inside.text.strip() or any(map(_is_run, inside.elements)):
        return False
    before, after = _last_word(left.text), _first_word(right.text)
    return before[-1:].islower() and (len(before) > 3 or before.islower()) and len(after) > 2 and after[0].isupper()


def _is_a_figure_of_its_own(junction: Junction) -> bool:
    """A number in an element, which touches bare text: `<b>12</b>posts`, or `<span class="step">1</span>48 kg`."""
    left, right = junction.left, junction.right
    figure = left if left.elements else right
    if not figure.elements or not _FIGURE.fullmatch(figure.text) or any(map(_is_run, figure.elements)):
        return False
    word = _first_word(right.text) if figure is left else _last_word(left.text)
    if word.isdigit():
        return any(each.tag == "small" or _is_named(each) for each in figure.elements)
    if figure is left and word.istitle() and len(word) > 1:
        return True
    return len(word) > 3 and word.isalpha() and not _is_unspaced(word[0]) and not _is_in_sentence(junction)


def _is_unspaced(character: str) -> bool:
    return any(low <= character <= high for low, high in _UNSPACED_SCRIPTS)


def _starts_a_phrase(left: str, right: str) -> bool:
    """`Price` before `Stock`, or `Total:` before `$5`."""
    if not (right[0].isupper() or right[0] in CURRENCIES):
        return False
    if left[-1] == ".":
        # It takes two phrases, since `System.` and `Console` are one name.
        return " " in left and " " in right.rstrip()
    if right[0] in CURRENCIES:
        # The sign may close an amount, or follow the letters of a country.
        return not left[-1].isupper() and (right.strip() not in CURRENCIES or not left[-1].isdigit())
    if left[-1].isdigit():
        return len(_first_word(right)) != 1
    ending = left[-2:] if left[-1].isalpha() else left[-3:-1] if left[-1] in ":?!" else ""
    return len(ending) == 2 and ending.isalpha() and ending.islower()


def _is_in_sentence(junction: Junction) -> bool:
    """Whether the elements stand among bare words, or are themselves stretches of a paragraph."""
    left, right = junction.left, junction.right
    before = left.elements[0].prev if left.elements else None
    after = right.elements[0].next if right.elements else None
    bare = [(node.text_content or "")[:200] for node in (before, after) if node is not None]
    bare += [side.text[:200] for side in (left, right) if not side.elements]
    if len(" ".join(bare).split()) > 2:
        return not any(map(_is_field, right.elements if left.elements else ()))
    return junction.parent.tag == "p" and len(f"{left.text} {right.text[:200]}".split()) > 8


def _is_a_sentence(node: LexborNode) -> bool:
    text = short_text(node, " ") if node.tag == "p" else ""
    return text is None or len(text.split()) > 5 or text.endswith((".", "!", "?"))


def _is_run(node: LexborNode) -> bool:
    """Whether an editor or a highlighter made the element, only to style a stretch of text."""
    attributes = node.attributes
    if names := classes(node):
        return any(map(_RUN_CLASS.fullmatch, names[:8]))
    return node.tag in ("font", "mark", "u") or "style" in attributes or "lang" in attributes


def _is_custom_box(node: LexborNode) -> bool:
    """A custom element is there to be styled, and nearly always as a box."""
    return "-" in (node.tag or "") and not (node.tag or "").endswith(("text", "span"))


def _is_named(node: LexborNode) -> bool:
    return not all(map(_COLOUR_CLASS.fullmatch, classes(node)))


def _is_field(node: LexborNode) -> bool:
    return node.tag in _FIELD_TAGS or not (_FIELD_WORDS.isdisjoint(class_words(node)) or _is_run(node))


def _decimal_mark(junction: Junction, *, is_raised: bool = False) -> str:
    """Shops draw a price's cents small, in place of a decimal mark."""
    left, right = junction.left, junction.right
    if not (left.text[-1].isdigit() and right.elements and (cents := CENTS.fullmatch(right.text.strip()))):
        return ""
    if (amount := AMOUNT.search(left.text[-24:])) is None:
        return ""
    whole = short_text(junction.parent) or ""
    has_currency = amount["currency"] or cents["currency"] or (len(whole) < 20 and CURRENCY.search(whole))
    sign = left.elements[0].prev if left.elements else None
    has_currency = has_currency or (sign is not None and CURRENCY.fullmatch(short_text(sign) or ""))
    after = right.elements[0].next or junction.parent.next
    is_price = has_currency or "price" in class_words(junction.parent) or cents[0] == "00"
    is_price = is_price or (after is not None and CURRENCY.match((after.text_content or "").lstrip()))
    is_cents = any(not CENTS_WORDS.isdisjoint(class_words(each)) for each in right.elements)
    # A currency sign in an element of its own shows that the parts of one amount are styled.
    is_amount = has_currency or "price" in class_words(junction.parent)
    is_in_parts = is_amount and CURRENCY.sub("", whole).strip() == left.text.strip() + right.text.strip()
    is_cents = is_cents or (bool(is_price) and not left.elements and not any(map(_is_field, right.elements)))
    if not (is_cents or is_in_parts or (is_price and (is_raised or any(map(_is_script, right.elements))))):
        return ""
    return decimal_mark_after(amount)
