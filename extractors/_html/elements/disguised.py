"""Text whose characters are not the ones that a reader sees: a font replaces them, or a script soon would."""

from selectolax.lexbor import LexborNode

from extractors._html.elements.builder import Builder, Visit, as_usual
from extractors._html.elements.nodes import short_text
from extractors._patterns import lazy_pattern

_SURE_COUNTS = ("data-to-value", "data-count-to", "data-counter-value", "data-purecounter-end")
COUNTER_ATTRIBUTES = (*_SURE_COUNTS, "data-count", "data-counter", "data-number", "data-to", "data-stop", "data-target")

_SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuwxyzDFGLPQSWXY£³¹´¸®¬¥»Ö·",
    "αβχδεφγηιϕκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤≥≠×÷→←∞≈√•",
)
_FINAL_COUNT = lazy_pattern(r"\d[\d.,]{0,15}")


def symbols(node: LexborNode, out: Builder) -> Visit | None:
    """Word processors write `μ` as an `m` in the font Symbol, and `10 μm` must not read as `10 mm`."""
    child = node.first_child
    text = child.text_content if child is not None and child.next is None else None
    if text is None or len(text.strip()) > 3:
        return as_usual(node, out)
    out.text(text.translate(_SYMBOL_FONT))
    return None


def final_count(attributes: dict[str, str | None]) -> str:
    """The other attributes hold ids and offsets too, so they count only on an element that is named a counter."""
    is_named = "counter" in (attributes.get("class") or "").lower()
    values = filter(None, map(attributes.get, COUNTER_ATTRIBUTES if is_named else _SURE_COUNTS))
    return next(filter(_FINAL_COUNT.fullmatch, values), "")


def counter(node: LexborNode, out: Builder) -> Visit | None:
    """A figure that a script counts up to is served as zero."""
    if short_text(node) != "0":
        return as_usual(node, out)
    count = final_count(node.attributes)
    if node.tag == "span":
        out.space_before(node, count)
        out.text(count)
    else:
        out.start_block()
        out.text(count)
        out.block_boundary()
    return None
