"""anydoc runs slides together. A mark is put at the start of each, and becomes its heading afterwards."""

import re

from lxml import etree

from extractors._formats.office.elements import OFF, attribute, mark_lowered, mark_raised, nested
from extractors._formats.office.package import Package

SLIDE_START, HIDDEN_SLIDE = "\ue000slide", "\ue000hidden"

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_ABOVE_BASELINE = re.compile("[1-9]")
_MARKED_SLIDE = re.compile(
    rf"""
    ^(?: -[ ] | \#\#[ ] )? {SLIDE_START} (?P<hidden>{HIDDEN_SLIDE})? \n*
    (?: \#\#[ ] (?!{SLIDE_START}) (?P<title>.*) )?
    """,
    re.MULTILINE | re.VERBOSE,
)


def repair_slides(package: Package) -> None:
    for name in package.names(r"ppt/slides/[^/]+\.xml"):
        with package.editing(name) as slide:
            rises = {run: attribute(run.find("{*}rPr"), "baseline") for run in slide.iter("{*}r")}
            mark_raised(run for run, rise in rises.items() if _ABOVE_BASELINE.match(rise))
            mark_lowered(run for run, rise in rises.items() if rise.startswith("-"))
            if (shapes := slide.find("{*}cSld/{*}spTree")) is None:
                continue
            # A slide's title must follow its mark, wherever it stands among the shapes.
            for holder in shapes.findall("{*}sp/{*}nvSpPr/{*}nvPr/{*}ph"):
                if holder.get("type") in ("title", "ctrTitle"):
                    shapes.insert(0, next(holder.iterancestors("{*}sp")))
            own = etree.QName(slide).namespace
            mark = SLIDE_START + (HIDDEN_SLIDE if slide.get("show") in OFF else "")
            steps = [(own, "sp"), (own, "txBody"), (_DRAWING, "p"), (_DRAWING, "r"), (_DRAWING, "t")]
            shapes.insert(0, nested(steps, mark))


def number_slides(markdown: str) -> str:
    number = 0

    def heading(found: re.Match[str]) -> str:
        nonlocal number
        number += 1
        name = f"## Slide {number}{' (hidden)' if found['hidden'] else ''}"
        return f"{name}: {found['title']}" if found["title"] else f"{name}\n\n"

    return _MARKED_SLIDE.sub(heading, markdown)
