"""Where no style is known, guesses from the markup and the words whether two texts that touch are two fields."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._html.elements.currency import CENTS_WORDS, CURRENCIES, CURRENCY
from extractors._html.elements.junctions import Junction, first_word, is_field, is_run, last_word
from extractors._html.elements.nodes import class_words, classes, short_text
from extractors._html.parsing.tree import children
from extractors._patterns import lazy_pattern

CODE_TAGS = frozenset({"code", "tt", "var", "kbd", "samp"})
SYNOPSIS_TAGS = CODE_TAGS | {"em", "i"}
_ROW_TAGS = frozenset({"div", "li", "dt", "dd", "td", "th", "summary", "a", "h2", "h3", "h4", "h5", "h6"})
_TYPE_NAME = lazy_pattern(
    r"""
      str (?:ing)? | integer | u? int \d* | number | float \d* | double | decimal | bool (?:ean)? | object
    | dict | array | enum | uuid | timestamp | datetime | function | nullable | required | optional | deprecated
    | any | [ui] (?: size | 8 | 16 | 32 | 64 ) | f32 | f64 | void | unknown | bigint | varchar | readonly
    """,
    re.VERBOSE,
)
_COLOUR_CLASS = lazy_pattern(r"(?:dark:)?text-(?:[a-z]+-\d+|white|black|primary|secondary)|red|green|blue|orange|white")
_FIGURE = lazy_pattern(r"\d[\d.,]{0,12}+(?<![.,])[kKM%]?")
_UNSPACED_SCRIPTS = (("\u0e00", "\u0eff"), ("\u3000", "\u30ff"), ("\u3400", "\u9fff"), ("\uff00", "\uffef"))


def is_one_character_of_a_word(junction: Junction) -> bool:
    """A drop cap floats, and animated letters or digits are flex items, yet neither stands apart."""
    left, right = junction.left, junction.right
    if len(left.text.strip()) > 1 or _TYPE_NAME.fullmatch(first_word(right.text)) or any(map(is_field, right.elements)):
        return False
    if left.elements and right.elements and _is_among_fields(junction):
        return False
    if left.text[-1].isalpha():
        is_alike = right.text[0].islower() or len(right.text.strip()) == 1
        return is_alike or (not right.elements and right.text[0].isalpha())
    names = [[classes(each) for each in side.elements] for side in (left, right)]
    return len(right.text.strip()) == 1 and names[0] == names[1]


def is_a_mark_after_a_sentence(junction: Junction) -> bool:
    """`It was 212.` and a note's `1` are no decimal number, though `$49.` and `99` are one."""
    left, right = junction.left, junction.right
    if left.elements or not right.elements or not right.text.isdigit() or CURRENCY.search(left.text[-12:]):
        return False
    if any(is_run(each) or CENTS_WORDS & class_words(each) for each in right.elements):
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


def looks_apart(junction: Junction) -> bool:
    """Guess from the markup and the characters on either side."""
    left, right = junction.left, junction.right
    last, first = left.text[-1], right.text[0]
    before, after = last_word(left.text), first_word(right.text)
    if not (left.elements and right.elements):
        if _joins_two_phrases(junction):
            return True
        has_field = any(map(is_field, left.elements + right.elements)) and not is_in_sentence(junction)
        return has_field and last.isalnum() and not (first.islower() and len(after) < 3)
    outer = left.elements[0], right.elements[0]
    if all(each.tag == "a" for each in outer) and outer[0].attrs.get("href") == outer[1].attrs.get("href"):
        return not (last.isalpha() and first.islower())
    if last.isalnum() and all(each.tag == "kbd" or _is_custom_box(each) for each in outer):
        return True
    # A synopsis is spelt as one word of literal and variable parts.
    if all(each.tag in SYNOPSIS_TAGS for each in outer) and any(each.tag in CODE_TAGS for each in outer):
        is_type = _TYPE_NAME.fullmatch(right.text) or (len(before) > 3 and before.islower() and after.istitle())
        return len(before) > 1 and bool(is_type)
    if _starts_a_phrase(left.text, right.text) or (outer[1].tag == "small" and len(before) > 2 and after.islower()):
        return True
    if is_in_sentence(junction) or all(map(is_run, outer)):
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
    if len(after) > 1 and (_TYPE_NAME.fullmatch(after) or any(map(is_field, left.elements + right.elements))):
        return True
    if last.islower() and first.isupper() and " " in left.text.strip():
        return True
    if len(before) < 2 or len(after) < 2:
        return False
    is_marked = all(any(map(_is_named, side.elements)) for side in (left, right)) or _are_bare_fields(junction)
    return is_marked and not (_is_unspaced(first) or any(map(is_run, outer)) or _is_a_sentence(junction.parent))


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
    if not inside.elements or " " not in inside.text.strip() or any(map(is_run, inside.elements)):
        return False
    before, after = last_word(left.text), first_word(right.text)
    return before[-1:].islower() and (len(before) > 3 or before.islower()) and len(after) > 2 and after[0].isupper()


def is_a_figure_of_its_own(junction: Junction) -> bool:
    """A number in an element, which touches bare text: `<b>12</b>posts`, or `<span class="step">1</span>48 kg`."""
    left, right = junction.left, junction.right
    figure = left if left.elements else right
    if not figure.elements or not _FIGURE.fullmatch(figure.text) or any(map(is_run, figure.elements)):
        return False
    word = first_word(right.text) if figure is left else last_word(left.text)
    if word.isdigit():
        return any(each.tag == "small" or _is_named(each) for each in figure.elements)
    if figure is left and word.istitle() and len(word) > 1:
        return True
    return len(word) > 3 and word.isalpha() and not _is_unspaced(word[0]) and not is_in_sentence(junction)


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
        return len(first_word(right)) != 1
    ending = left[-2:] if left[-1].isalpha() else left[-3:-1] if left[-1] in ":?!" else ""
    return len(ending) == 2 and ending.isalpha() and ending.islower()


def is_in_sentence(junction: Junction) -> bool:
    """Whether the elements stand among bare words, or are themselves stretches of a paragraph."""
    left, right = junction.left, junction.right
    before = left.elements[0].prev if left.elements else None
    after = right.elements[0].next if right.elements else None
    bare = [(node.text_content or "")[:200] for node in (before, after) if node is not None]
    bare += [side.text[:200] for side in (left, right) if not side.elements]
    if len(" ".join(bare).split()) > 2:
        return not any(map(is_field, right.elements if left.elements else ()))
    return junction.parent.tag == "p" and len(f"{left.text} {right.text[:200]}".split()) > 8


def _is_a_sentence(node: LexborNode) -> bool:
    text = short_text(node, " ") if node.tag == "p" else ""
    return text is None or len(text.split()) > 5 or text.endswith((".", "!", "?"))


def _is_custom_box(node: LexborNode) -> bool:
    """A custom element is there to be styled, and nearly always as a box."""
    return "-" in (node.tag or "") and not (node.tag or "").endswith(("text", "span"))


def _is_named(node: LexborNode) -> bool:
    return not all(map(_COLOUR_CLASS.fullmatch, classes(node)))
