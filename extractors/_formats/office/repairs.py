"""Edits a file before anydoc reads it, where that library would falsify, lose or leak something.

It joins an exponent to its base, shows hidden text, runs slides together, and drops filtered rows and formulas.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import unescape

from lxml import etree

from extractors._formats.office.package import Element, Package
from extractors._markup import as_exponent, escape, is_exponent

SLIDE_START, HIDDEN_SLIDE = "\ue000slide", "\ue000hidden"

_OFF = ("0", "false", "off")
_LEAST_HALF_POINTS = 4
_HIDDEN_LINE = re.compile(rb"""(<(?:\w+:)?(?:row|col)\s[^<>]*?)\shidden=["'](?:1|true)["']""")
_FORMULA_WITHOUT_VALUE = re.compile(
    rb"""
    <c \s (?P<attributes>[^<>]*+) >
    <f (?:\s[^<>]*+)? > (?P<formula>[^<]++) </f>
    (?: <v\s*/> | <v></v> )? </c>
    """,
    re.VERBOSE,
)
_RAISED_IN_BOOK = re.compile(rb"(?P<tag><sup(?:\s[^<>]*+)?>)(?P<text>[^<]{1,60})(?=</sup>(?P<next>.?))")
_RAISED_POSITION = re.compile(r"super|[1-9]")
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"


@dataclass(slots=True)
class Omissions:
    """What anydoc's Markdown will not show."""

    had_hidden_text: bool = False
    hidden_sheets: list[str] = field(default_factory=list)
    only_sheet: str = ""
    """The name of a workbook's one sheet, as Markdown. anydoc names sheets only where there are several."""

    def notes(self) -> list[str]:
        notes = ["Hidden text was removed."] if self.had_hidden_text else []
        if self.hidden_sheets:
            notes.append(f"These sheets are hidden, and were left out: {', '.join(self.hidden_sheets[:20])}.")
        return notes


def repair_package(package: Package, kind: str, omissions: Omissions) -> None:
    if kind == "docx":
        _repair_word(package, omissions)
    elif kind == "pptx":
        _repair_slides(package)
    elif kind == "xlsx":
        _repair_workbook(package, omissions)
    elif kind == "epub":
        _repair_book(package)
    else:
        _repair_open_document(package, omissions)


def _holding(package: Package, pattern: str, *signs: bytes) -> list[str]:
    """Most parts need no repair, and are not parsed."""
    return [name for name in package.names(pattern) if any(map(package.read(name).__contains__, signs))]


def _attribute(element: Element | None, name: str) -> str:
    """In whichever namespace: strict and transitional files have different ones."""
    attributes = {} if element is None else element.attrib
    return next((str(value) for key, value in attributes.items() if key.rpartition("}")[2] == name), "")


def _mark_raised(runs: Iterable[Element]) -> None:
    """`runs` hold their text in `t`. One exponent may be cut into several of them."""
    groups: list[list[Element]] = []
    for run in runs:
        if groups and run.getprevious() is groups[-1][-1]:
            groups[-1].append(run)
        else:
            groups.append([run])
    for group in groups:
        texts = [text for run in group for text in run.findall("{*}t")]
        following = group[-1].getnext()
        whole = "".join(text.text or "" for text in texts)
        for text in texts:
            text.text = ""
        if texts:
            texts[0].text = as_exponent(whole, "" if following is None else following.findtext("{*}t") or "")


def _is_superscript(run: Element) -> bool:
    return _attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript"


def _repair_word(package: Package, omissions: Omissions) -> None:
    tiny = (b':sz w:val="%d"' % size for size in range(_LEAST_HALF_POINTS))
    for name in _holding(package, r"word/(?:document\d*|footnotes|endnotes)\.xml", b"superscript", b"vanish", *tiny):
        with package.editing(name) as root:
            for run in list(root.iter("{*}r")):
                vanish, size = run.find("{*}rPr/{*}vanish"), _attribute(run.find("{*}rPr/{*}sz"), "val")
                is_hidden = vanish is not None and _attribute(vanish, "val") not in _OFF
                if is_hidden or (len(size) == 1 and size.isdecimal() and int(size) < _LEAST_HALF_POINTS):
                    for text in run.findall("{*}t"):
                        omissions.had_hidden_text |= bool((text.text or "").strip())
                        run.remove(text)
            _mark_raised(filter(_is_superscript, root.iter("{*}r")))


def _repair_slides(package: Package) -> None:
    for name in package.names(r"ppt/slides/[^/]+\.xml"):
        with package.editing(name) as slide:
            runs = slide.iter("{*}r")
            _mark_raised(run for run in runs if _RAISED_POSITION.match(_attribute(run.find("{*}rPr"), "baseline")))
            if (shapes := slide.find("{*}cSld/{*}spTree")) is None:
                continue
            # A slide's title must follow its mark, wherever it stands among the shapes.
            for holder in shapes.findall("{*}sp/{*}nvSpPr/{*}nvPr/{*}ph"):
                if holder.get("type") in ("title", "ctrTitle"):
                    shapes.insert(0, next(holder.iterancestors("{*}sp")))
            own = etree.QName(slide).namespace
            mark = SLIDE_START + (HIDDEN_SLIDE if slide.get("show") in _OFF else "")
            steps = [(own, "sp"), (own, "txBody"), (_DRAWING, "p"), (_DRAWING, "r"), (_DRAWING, "t")]
            shapes.insert(0, _nested(steps, mark))


def _nested(names: list[tuple[str | None, str]], text: str) -> Element:
    """Elements inside each other, by namespace and name, around `text`."""
    outermost = innermost = etree.Element(etree.QName(*names[0]))
    for name in names[1:]:
        innermost = etree.SubElement(innermost, etree.QName(*name))
    innermost.text = text
    return outermost


def _repair_workbook(package: Package, omissions: Omissions) -> None:
    sheets = list(package.parse("xl/workbook.xml").iter("{*}sheet")) if package.names(r"xl/workbook\.xml") else []
    shown = [escape(sheet.get("name", "")) for sheet in sheets if sheet.get("state", "visible") == "visible"]
    omissions.hidden_sheets = [sheet.get("name", "") for sheet in sheets if sheet.get("state", "visible") != "visible"]
    omissions.only_sheet = shown[0] if len(shown) == 1 else ""
    for name in _holding(package, r"xl/sharedStrings\.xml", b"superscript"):
        with package.editing(name) as root:
            _mark_raised(filter(_is_superscript, root.iter("{*}r")))
    # A sheet can be very large, so its text is edited, and no tree is built.
    for name in _holding(
        package, r"xl/worksheets/[^/]+\.xml", b" hidden=", b"</f><v/", b"</f><v />", b"</f><v><", b"</f></c>"
    ):
        package.write(name, _FORMULA_WITHOUT_VALUE.sub(_formula_as_text, _HIDDEN_LINE.sub(rb"\1", package.read(name))))


def _formula_as_text(found: re.Match[bytes]) -> bytes:
    """A program that writes a workbook leaves the values for Excel to work out. `str` marks an empty result."""
    if b't="' in found["attributes"].replace(b't="n"', b""):
        return found[0]
    attributes = found["attributes"].replace(b't="n"', b"")
    return b'<c %s t="inlineStr"><is><t>=%s</t></is></c>' % (attributes, found["formula"])


def _repair_book(package: Package) -> None:
    for name in _holding(package, r".+\.x?html?", b"<sup"):
        package.write(name, _RAISED_IN_BOOK.sub(_raised_in_book, package.read(name)))


def _raised_in_book(found: re.Match[bytes]) -> bytes:
    text = unescape(found["text"].decode(errors="replace"))
    if not is_exponent(text):
        return found[0]
    return found["tag"] + as_exponent(text, found["next"].decode(errors="replace")).encode()


def _repair_open_document(package: Package, omissions: Omissions) -> None:
    named_styles = list(package.parse("styles.xml").iter("{*}style")) if package.read("styles.xml") else []
    signs = (b"text-position", b'display="none"', b"draw:page ", b"draw:page>", b"uperscript")
    for name in _holding(package, r"content\.xml", *signs):
        with package.editing(name) as root:
            styles = [*named_styles, *root.iter("{*}style")]
            looks = {_attribute(style, "name"): style.find("{*}text-properties") for style in styles}
            for element in list(root.iter("{*}span", "{*}p")):
                look = looks.get(_attribute(element, "style-name"))
                if _attribute(look, "display") == "none":
                    omissions.had_hidden_text |= bool("".join(element.itertext()).strip())
                    element.text, element[:] = "", []
                elif _RAISED_POSITION.match(_attribute(look, "text-position")):
                    element.text = as_exponent(element.text or "", element.tail or "")
            for page in root.iterfind("{*}body/{*}presentation/{*}page"):
                draw = etree.QName(page).namespace
                steps = [(draw, "frame"), (draw, "text-box"), (root.nsmap.get("text"), "p")]
                page.insert(0, _nested(steps, SLIDE_START))
