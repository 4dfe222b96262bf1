"""Decides whether two texts that touch in the source are one word, or are drawn apart by a style.

`<span>Row 1</span><span>48 kg</span>` must not read as "Row 148 kg", nor `<b>S</b>pecific` as "S pecific". The style
decides where it is known. Most sheets are linked and never fetched, so the markup and the words decide the rest.
"""

import re
from collections.abc import Callable
from functools import cached_property

from selectolax.lexbor import LexborNode

from extractors._html.elements.cents import decimal_mark
from extractors._html.elements.currency import CURRENCIES
from extractors._html.elements.fields import (
    CODE_TAGS,
    SYNOPSIS_TAGS,
    is_a_figure_of_its_own,
    is_a_mark_after_a_sentence,
    is_in_sentence,
    is_one_character_of_a_word,
    looks_apart,
)
from extractors._html.elements.junctions import (
    WORD,
    Junction,
    first_word,
    is_field,
    is_run,
    is_script,
    junction_before,
    last_word,
)
from extractors._html.elements.nodes import class_words
from extractors._html.elements.sheets import OwnSheets
from extractors._html.elements.styling import Style, has_gap, is_block, lays_out_children, style_of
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
_MOST_SEARCHES = 50
_STRUCK_TAGS = frozenset({"s", "del", "strike"})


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
        return frozenset(WORD.findall(self._text))

    def before(self, node: LexborNode, text: str) -> str:
        """What to write between `node`, whose text is `text`, and the text that it touches."""
        is_signed = text[0] in _SIGNS and text[1:2].isdigit()
        is_signed = is_signed or (not text[0].isalnum() and len(text) > 2 and _OPENS_A_FIELD.match(text) is not None)
        if (
            not (text[0].isalnum() or text[0] in CURRENCIES or is_signed)
            or (junction := junction_before(node, text)) is None
        ):
            return ""
        position = self._script_position(junction)
        if position == "super":
            return decimal_mark(junction, is_raised=True) or "^"
        if position == "sub" and junction.left.text[-1].isdigit():
            return "_"
        if is_signed:
            return " " if self._is_signed_field(junction) else ""
        return decimal_mark(junction) or (" " if self._are_apart(junction) else "")

    def _script_position(self, junction: Junction) -> str:
        """Where a class's name or a sheet puts the text. Only one as short as an exponent is worth asking about."""
        left, right = junction.left, junction.right
        if not (right.elements and len(right.text) < 6 and _EXPONENT.fullmatch(right.text)):
            return ""
        if not (left.text[-1].isalnum() or left.text[-1] == ")"):
            return ""
        if any(each.tag == "a" or is_script(each) or is_field(each) for each in right.elements):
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
        if any(map(is_script, right.elements)) or any(map(is_run, (left.elements[0], right.elements[0]))):
            return False
        if _is_styled_apart(junction, style_of):
            return True
        if right.text[0] not in _SIGNS or not right.text[1].isdigit():
            return right.text[0] != "/" or left.text.strip().upper() in _HTTP_METHODS
        is_joined = right.text[0] in "-(" and right.text[1:].rstrip(")").replace("-", "").isdigit()
        is_joined = is_joined and (right.text[0] == "-") == left.text[-1].isdigit()
        is_joined = is_joined or is_script(junction.parent) or (len(left.text) == 1 and left.text.isalpha())
        return not (is_joined or is_in_sentence(junction) or left.elements[0].tag in SYNOPSIS_TAGS)

    def _are_apart(self, junction: Junction) -> bool:
        left, right = junction.left, junction.right
        last = left.text[-1]
        if not (last.isalnum() or last in ENDS_A_FIELD) or any(map(is_script, right.elements)):
            return False
        if any(map(is_script, left.elements)):
            # A formula goes on after its script, as in H2O, but a phrase that follows one is a new one.
            return bool(right.elements) and len(first_word(right.text)) > 3 and " " in right.text.strip()
        if junction.has_icon or any(each.tag in _STRUCK_TAGS for each in left.elements if right.elements):
            return True
        if is_one_character_of_a_word(junction):
            return False
        if last in ".," and right.text[0].isdigit() and not left.text[-2:-1].isalpha():
            return is_a_mark_after_a_sentence(junction)
        if _is_styled_apart(junction, style_of) or (looks_apart(junction) and not self._is_known_word(junction)):
            return True
        if not (self._sheets.are_whole or (left.elements and right.elements)) and is_a_figure_of_its_own(junction):
            return True
        return last.isalnum() and self._sheets.exist and _is_styled_apart(junction, self._sheets.box)

    def _is_known_word(self, junction: Junction) -> bool:
        before, after = last_word(junction.left.text), first_word(junction.right.text)
        if not (before[-1:].isalpha() and after):
            return False
        # A few searches of the text cost less than a list of all its words.
        word, self._searches = (before + after).lower(), self._searches + 1
        return (self._searches > _MOST_SEARCHES or word in self._text) and word in self._whole_words


def _is_styled_apart(junction: Junction, read_style: Callable[[LexborNode], Style]) -> bool:
    if lays_out_children(read_style(junction.parent)):
        return True
    for side, facing in ((junction.left, "right"), (junction.right, "left")):
        for element in side.elements:
            style = read_style(element)
            if is_block(style) or style.get("float") in ("left", "right"):
                return True
            # Code and highlights are padded within a word, too.
            is_padded_run = element.tag in (*CODE_TAGS, "mark") or (is_run(element) and f"margin-{facing}" not in style)
            if has_gap(style, facing) and not is_padded_run:
                return True
    return False
