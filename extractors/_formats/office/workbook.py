"""Keeps the filtered rows and the formulas of an Excel file, and finds the names of its sheets."""

import re

from extractors._formats.office.elements import attribute, mark_lowered, mark_raised
from extractors._formats.office.omissions import Omissions
from extractors._formats.office.package import Package

_HIDDEN_LINE = re.compile(rb"""(<(?:\w+:)?(?:row|col)\s[^<>]*?)\shidden=["'](?:1|true)["']""")
_FORMULA_WITHOUT_VALUE = re.compile(
    rb"""
    <c \s (?P<attributes>[^<>]*+) >
    <f (?:\s[^<>]*+)? > (?P<formula>[^<]++) </f>
    (?: <v\s*/> | <v></v> )? </c>
    """,
    re.VERBOSE,
)
_PARTS_WITH_TEXT = r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml"
_SHEET_SIGNS = (b" hidden=", b"</f><v/", b"</f><v />", b"</f><v><", b"</f></c>")

# Records of the old binary format, by [MS-XLS]. Each starts with its type and its length.
_ROW_RECORD = re.compile(rb"\x08\x02\x10\x00 .{8} \x00\x00 .{2} (?P<flags>.) \x01", re.VERBOSE | re.DOTALL)
_COLUMN_RECORD = re.compile(rb"\x7d\x00\x0c\x00 .\x00 .[\x00\x01] .{4} (?P<flags>.)", re.VERBOSE | re.DOTALL)
_SHEET_RECORD = re.compile(
    rb"\x85\x00 (?P<size>.)\x00 .{4} (?P<state>[\x00-\x02]) \x00 (?P<letters>.) (?P<is_wide>[\x00\x01])",
    re.VERBOSE | re.DOTALL,
)
_RAISED_OR_LOWERED_FONT = re.compile(
    rb"\x31\x00 .\x00 .{6} (?P<weight>\x90\x01|\xbc\x02) (?P<position>[\x01\x02])\x00", re.VERBOSE | re.DOTALL
)
_ROW_IS_HIDDEN, _COLUMN_IS_HIDDEN = 0x20, 0x01
_BYTES_BEFORE_NAME = 8


def repair_workbook(package: Package, omissions: Omissions) -> None:
    for name in package.names(r"xl/workbook\.xml"):
        for sheet in package.parse(name).iter("{*}sheet"):
            omissions.add_sheet(sheet.get("name", ""), is_hidden=sheet.get("state", "visible") != "visible")
    for name in package.names_holding(_PARTS_WITH_TEXT, b'"superscript"', b'"subscript"'):
        with package.editing(name) as root:
            positions = {run: attribute(run.find("{*}rPr/{*}vertAlign"), "val") for run in root.iter("{*}r")}
            mark_raised(run for run, position in positions.items() if position == "superscript")
            mark_lowered(run for run, position in positions.items() if position == "subscript")
    # A sheet can be very large, so these more usual repairs build no tree.
    for name in package.names_holding(r"xl/worksheets/[^/]+\.xml", *_SHEET_SIGNS):
        package.write(name, _FORMULA_WITHOUT_VALUE.sub(_formula_as_text, _HIDDEN_LINE.sub(rb"\1", package.read(name))))


def repair_old_workbook(body: bytes, omissions: Omissions) -> bytes:
    """Only flags change, so the file that holds the records need not be taken apart."""
    for sheet in _SHEET_RECORD.finditer(body):
        is_wide = sheet["is_wide"] == b"\x01"
        name = body[sheet.end() : sheet.end() + ord(sheet["letters"]) * (2 if is_wide else 1)]
        if ord(sheet["size"]) == _BYTES_BEFORE_NAME + len(name):
            text = name.decode("utf-16-le" if is_wide else "latin-1", "replace")
            omissions.add_sheet(text, is_hidden=sheet["state"] != b"\x00")
    omissions.may_join_scripts = _RAISED_OR_LOWERED_FONT.search(body) is not None
    repaired = bytearray(body)
    for pattern, is_hidden in ((_ROW_RECORD, _ROW_IS_HIDDEN), (_COLUMN_RECORD, _COLUMN_IS_HIDDEN)):
        for record in pattern.finditer(body):
            repaired[record.start("flags")] &= ~is_hidden
    return bytes(repaired)


def _formula_as_text(found: re.Match[bytes]) -> bytes:
    """A program that writes a workbook leaves the values for Excel to work out. `str` marks an empty result."""
    if b't="' in found["attributes"].replace(b't="n"', b""):
        return found[0]
    attributes = found["attributes"].replace(b't="n"', b"")
    return b'<c %s t="inlineStr"><is><t>=%s</t></is></c>' % (attributes, found["formula"])
