"""Takes what is hidden out of an OpenDocument file, and marks its exponents and slides."""

import re

from lxml import etree

from extractors._formats.office import subscripts
from extractors._formats.office.elements import attribute, nested
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.package import Element, Package
from extractors._formats.office.slides import SLIDE_START
from extractors._markup import as_exponent

_RAISED_POSITION = re.compile(r"super|[1-9]")
_LOWERED_POSITION = re.compile(r"sub|-[1-9]")
_SIGNS = (b"text-position", b'display="none"', b"uperscript", b":presentation>", b":spreadsheet")
_PRESENTATION = "urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"


def repair_open_document(package: Package, omissions: Omissions) -> None:
    named_styles = list(package.parse("styles.xml").iter("{*}style")) if package.read("styles.xml") else []
    any_hides = any(attribute(style.find("{*}text-properties"), "display") == "none" for style in named_styles)
    for name in package.names(r"content\.xml") if any_hides else package.names_holding(r"content\.xml", *_SIGNS):
        with package.editing(name) as root:
            styles = {attribute(style, "name"): style for style in [*named_styles, *root.iter("{*}style")]}
            _repair_text(root, styles, omissions)
            _remove_hidden_sheets(root, styles, omissions)
            _mark_slides(root)


def _repair_text(root: Element, styles: dict[str, Element], omissions: Omissions) -> None:
    looks = {name: style.find("{*}text-properties") for name, style in styles.items()}
    for element in list(root.iter("{*}span", "{*}p")):
        if (look := looks.get(attribute(element, "style-name"))) is None:
            continue
        if attribute(look, "display") == "none":
            omissions.had_hidden_text |= bool("".join(element.itertext()).strip())
            element.text, element[:] = "", []
        elif _RAISED_POSITION.match(attribute(look, "text-position")):
            element.text = as_exponent(element.text or "", element.tail or "")
        elif _LOWERED_POSITION.match(attribute(look, "text-position")):
            element.text = subscripts.marked(element.text or "")


def _remove_hidden_sheets(root: Element, styles: dict[str, Element], omissions: Omissions) -> None:
    looks = {name: style.find("{*}table-properties") for name, style in styles.items()}
    for sheet in root.findall("{*}body/{*}spreadsheet/{*}table"):
        is_hidden = attribute(looks.get(attribute(sheet, "style-name")), "display") == "false"
        omissions.add_sheet(attribute(sheet, "name"), is_hidden=is_hidden)
        if is_hidden:
            sheet.getparent().remove(sheet)


def _mark_slides(root: Element) -> None:
    for page in root.iterfind("{*}body/{*}presentation/{*}page"):
        draw = etree.QName(page).namespace
        mark = nested([(draw, "frame"), (draw, "text-box"), (root.nsmap.get("text"), "p")], SLIDE_START)
        # anydoc writes a slide's titles before all else, so the mark must be one too.
        mark.set(etree.QName(_PRESENTATION, "class"), "title")
        page.insert(0, mark)
