"""Takes the hidden text out of a Word file, and marks its exponents and subscripts."""

import re
from typing import NamedTuple

from extractors._formats.office.elements import OFF, attribute, mark_lowered, mark_raised
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.package import Element, Package

_LEAST_HALF_POINTS = 4
_TEXT_PARTS = r"word/(?:document\d*|footnotes|endnotes)\.xml"
_SIGNS = (b"superscript", b"subscript", b"vanish", *(b':sz w:val="%d"' % size for size in range(_LEAST_HALF_POINTS)))
_DEEPEST_STYLE = 20
_RAISED_OR_LOWERED = re.compile(rb"\x48\x2a[\x01\x02]")
"""The property sprmCIss of [MS-DOC]."""


class _Look(NamedTuple):
    is_hidden: bool = False
    is_tiny: bool = False
    is_raised: bool = False
    is_lowered: bool = False


class _Styles:
    def __init__(self, package: Package) -> None:
        names = package.names_holding(r"word/styles\.xml", *_SIGNS)
        styles = package.parse(names[0]).iter("{*}style") if names else ()
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._lineages = {name: self._lineage(name) for name in self._by_id}

    def signs(self) -> list[bytes]:
        """Of a text that uses styles, if any of them hides or raises it."""
        return [b"Style "] if any(any(_look(lineage)) for lineage in self._lineages.values()) else []

    def looks_in(self, root: Element) -> dict[Element, _Look]:
        """Of each run that has any properties, its own or its paragraph's."""
        named = {each: attribute(each.find("{*}pPr/{*}pStyle"), "val") for each in root.iter("{*}p")}
        looks = {}
        for run in root.iter("{*}r"):
            layers = self._lineages.get(named.get(next(run.iterancestors("{*}p"), None), ""), [])
            if own := list(run.iterchildren("{*}rPr")):
                layers = [*layers, *self._lineages.get(attribute(own[0].find("{*}rStyle"), "val"), ()), *own]
            if layers:
                looks[run] = _look(layers)
        return looks

    def _lineage(self, name: str) -> list[Element]:
        """The run properties of a style, after those of the styles that it is based on."""
        lineage: list[Element] = []
        for _ in range(_DEEPEST_STYLE):
            if (style := self._by_id.get(name)) is None:
                break
            lineage[:0] = style.findall("{*}rPr")
            name = attribute(style.find("{*}basedOn"), "val")
        return lineage


def _look(layers: list[Element]) -> _Look:
    """Later properties override earlier ones."""
    look = _Look()
    for properties in layers:
        for setting in properties.iterchildren("{*}vanish", "{*}sz", "{*}vertAlign"):
            value = attribute(setting, "val")
            if setting.tag.endswith("vanish"):
                look = look._replace(is_hidden=value not in OFF)
            elif setting.tag.endswith("sz"):
                look = look._replace(is_tiny=value in map(str, range(_LEAST_HALF_POINTS)))
            else:
                look = look._replace(is_raised=value == "superscript", is_lowered=value == "subscript")
    return look


def repair_word(package: Package, omissions: Omissions) -> None:
    styles = _Styles(package)
    for name in package.names_holding(_TEXT_PARTS, *_SIGNS, *styles.signs()):
        with package.editing(name) as root:
            looks = styles.looks_in(root)
            for run, look in looks.items():
                for text in run.findall("{*}t") if look.is_hidden or look.is_tiny else ():
                    omissions.had_hidden_text |= bool((text.text or "").strip())
                    run.remove(text)
            mark_raised(run for run, look in looks.items() if look.is_raised)
            mark_lowered(run for run, look in looks.items() if look.is_lowered)


def inspect_old_word_file(body: bytes, omissions: Omissions) -> None:
    omissions.may_join_scripts = _RAISED_OR_LOWERED.search(body) is not None
