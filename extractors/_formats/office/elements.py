"""Reads and edits the XML of office files."""

from collections.abc import Iterable

from lxml import etree

from extractors._formats.office import subscripts
from extractors._formats.office.package import Element
from extractors._markup import as_exponent

OFF = ("0", "false", "off")


def attribute(element: Element | None, name: str) -> str:
    """In whichever namespace: strict and transitional files have different ones."""
    attributes = {} if element is None else element.attrib
    return next((str(value) for key, value in attributes.items() if key.rpartition("}")[2] == name), "")


def mark_raised(runs: Iterable[Element]) -> None:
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


def mark_lowered(runs: Iterable[Element]) -> None:
    for run in runs:
        for text in run.findall("{*}t"):
            text.text = subscripts.marked(text.text or "")


def nested(names: list[tuple[str | None, str]], text: str) -> Element:
    """Elements inside each other, by namespace and name, around `text`."""
    outermost = innermost = etree.Element(etree.QName(*names[0]))
    for name in names[1:]:
        innermost = etree.SubElement(innermost, etree.QName(*name))
    innermost.text = text
    return outermost
